//! What went wrong, as a status and words for the reader.

use std::time::Duration;

use crate::app::ServiceError;
use askama::Template;
use axum::body::to_bytes;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE, RETRY_AFTER};
use axum::response::{AppendHeaders, IntoResponse, IntoResponseParts, Response};
use serene_core::bot::command::Refusal;

use super::view::words;

pub type Result<T = Response> = std::result::Result<T, Problem>;

/// As a response it is plain text, which the guard around the handler turns into a page.
#[derive(Clone, Debug, Template)]
#[template(path = "problem.html")]
pub struct Problem {
    status: StatusCode,
    pub detail: String,
    wait: Option<Duration>,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl Into<String>) -> Problem {
        Problem {
            status,
            detail: detail.into(),
            wait: None,
        }
    }

    pub fn not_found() -> Problem {
        Problem::new(StatusCode::NOT_FOUND, "There is no page at this address.")
    }

    /// `cause` is why there must be a `wait` before another try.
    pub fn wait(cause: impl std::fmt::Display, wait: Duration) -> Problem {
        let wait = wait + Duration::from_secs(1);
        let (cause, span) = (words::sentence(cause), words::span(wait));
        Problem {
            status: StatusCode::TOO_MANY_REQUESTS,
            detail: format!("{cause} Try again in {span}."),
            wait: Some(wait),
        }
    }

    pub fn too_many_guesses(wait: Duration) -> Problem {
        Problem::wait("There have been too many wrong passwords.", wait)
    }

    fn ours(error: impl std::fmt::Display) -> Problem {
        tracing::error!(%error, "cannot answer a reader");
        let detail = "The fault is this server’s, and its log has the details. Try again later.";
        Problem::new(StatusCode::INTERNAL_SERVER_ERROR, detail)
    }

    /// Takes the text out of a failure that is no page yet: one of ours, or an extractor's.
    pub async fn take_from(response: &mut Response) -> Option<Problem> {
        let status = response.status();
        let media_type = response.headers().get(CONTENT_TYPE);
        let is_page = media_type.is_some_and(|name| name.as_bytes().starts_with(b"text/html"));
        if status.as_u16() < 400 || is_page {
            return None;
        }
        let text = to_bytes(std::mem::take(response.body_mut()), 1 << 16).await;
        let detail = match text.as_deref().map(String::from_utf8_lossy) {
            Ok(text) if !text.is_empty() => words::sentence(text),
            _ => "This address cannot be opened in that way.".into(),
        };
        Some(Problem::new(status, detail))
    }

    pub fn title(&self) -> &'static str {
        match self.status {
            StatusCode::NOT_FOUND => "Not found",
            StatusCode::FORBIDDEN => "Not allowed",
            StatusCode::TOO_MANY_REQUESTS => "Not just yet",
            StatusCode::PAYLOAD_TOO_LARGE => "Too large",
            status if status.is_server_error() => "Something went wrong",
            _ => "That did not work",
        }
    }

    fn headers(&self) -> impl IntoResponseParts + use<> {
        AppendHeaders(self.wait.map(|wait| (RETRY_AFTER, wait.as_secs())))
    }

    /// Gives this problem's status to a page that tells of it.
    fn with(&self, page: Response) -> Response {
        (self.status, self.headers(), page).into_response()
    }
}

/// A page with a form, which has the status of what was wrong with that form, if anything was.
pub fn answer(page: Response, problem: Option<&Problem>) -> Response {
    match problem {
        Some(problem) => problem.with(page),
        None => page,
    }
}

/// `response` with its status and headers, and the content of `page`.
pub fn redress(response: Response, page: Response) -> Response {
    let (mut parts, _) = response.into_parts();
    parts.headers.remove(CONTENT_TYPE);
    parts.headers.remove(CONTENT_LENGTH);
    (parts.status, parts.headers, page).into_response()
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        self.with(self.detail.clone().into_response())
    }
}

impl From<askama::Error> for Problem {
    fn from(error: askama::Error) -> Problem {
        Problem::ours(error)
    }
}

impl From<ServiceError> for Problem {
    fn from(error: ServiceError) -> Problem {
        let status = match &error {
            ServiceError::Store(_) => return Problem::ours(error),
            ServiceError::Refused(Refusal::Wait { until, reason }) => {
                return Problem::wait(reason, until.since(super::view::now()));
            }
            ServiceError::Refused(Refusal::Busy | Refusal::Stopping) => {
                StatusCode::SERVICE_UNAVAILABLE
            }
            ServiceError::Invalid(_) | ServiceError::Refused(_) => StatusCode::UNPROCESSABLE_ENTITY,
            ServiceError::Conflict(_) => StatusCode::CONFLICT,
            ServiceError::NotFound(_) => StatusCode::NOT_FOUND,
            ServiceError::WrongPassword | ServiceError::OwnerOnly => StatusCode::FORBIDDEN,
        };
        Problem::new(status, words::sentence(error))
    }
}
