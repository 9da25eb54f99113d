//! What went wrong, as a status and words for the reader.

use std::fmt::Display;
use std::time::Duration;

use crate::app::{Missing, ServiceError};
use askama::Template;
use axum::Extension;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE, RETRY_AFTER};
use axum::response::{AppendHeaders, IntoResponse, IntoResponseParts, Response};
use serde::{Deserialize, Serialize};
use serene_core::bot::command::Refusal;
use serene_core::storage::StoreError;

use super::language::bot::Words;
use super::language::objections::failure;
use super::language::{Message, Translate, t};
use super::view::words;

pub type Result<T = Response> = std::result::Result<T, Problem>;

/// As a response it is plain text, which the guard around the handler turns into a page.
#[derive(Clone, Debug, Template, Serialize, Deserialize)]
#[template(path = "problem.html")]
pub struct Problem {
    status: u16,
    pub detail: String,
    wait: Option<Duration>,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl Display) -> Problem {
        Problem {
            status: status.as_u16(),
            detail: detail.to_string(),
            wait: None,
        }
    }

    pub fn not_found() -> Problem {
        Problem::new(StatusCode::NOT_FOUND, t("no-page"))
    }

    /// What a form holds cannot be used.
    pub fn invalid(detail: impl Display) -> Problem {
        Problem::new(StatusCode::UNPROCESSABLE_ENTITY, detail)
    }

    /// `cause` is a sentence that says why there must be a `wait` before another try.
    pub fn wait(cause: Message, wait: Duration) -> Problem {
        let wait = wait + Duration::from_secs(1);
        let detail = t("try-again-in").with("cause", cause);
        Problem {
            status: StatusCode::TOO_MANY_REQUESTS.as_u16(),
            detail: detail.with("span", words::span(wait)).to_string(),
            wait: Some(wait),
        }
    }

    pub fn too_many_guesses(wait: Duration) -> Problem {
        Problem::wait(t("too-many-guesses"), wait)
    }

    fn ours(error: impl Display) -> Problem {
        tracing::error!(%error, "cannot answer a reader");
        Problem::new(StatusCode::INTERNAL_SERVER_ERROR, t("our-fault"))
    }

    /// The problem behind a failure that is no page yet. An extractor's own words are for
    /// programmers, so readers get ours.
    pub fn behind(response: &Response) -> Option<Problem> {
        let status = response.status();
        let media_type = response.headers().get(CONTENT_TYPE);
        let is_page = media_type.is_some_and(|name| name.as_bytes().starts_with(b"text/html"));
        if status.as_u16() < 400 || is_page {
            return None;
        }
        let ours = response.extensions().get().cloned();
        Some(ours.unwrap_or_else(|| Problem::new(status, t("not-understood"))))
    }

    pub fn title(&self) -> Message {
        match self.status() {
            StatusCode::NOT_FOUND => t("problem-not-found"),
            StatusCode::FORBIDDEN => t("problem-forbidden"),
            StatusCode::TOO_MANY_REQUESTS => t("problem-wait"),
            StatusCode::PAYLOAD_TOO_LARGE => t("problem-too-large"),
            status if status.is_server_error() => t("problem-ours"),
            _ => t("problem-other"),
        }
    }

    fn status(&self) -> StatusCode {
        StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }

    fn headers(&self) -> impl IntoResponseParts + use<> {
        AppendHeaders(self.wait.map(|wait| (RETRY_AFTER, wait.as_secs())))
    }

    /// Gives this problem's status to a page that tells of it.
    fn with(&self, page: Response) -> Response {
        (self.status(), self.headers(), page).into_response()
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
        self.with((Extension(self.clone()), self.detail.clone()).into_response())
    }
}

impl From<askama::Error> for Problem {
    fn from(error: askama::Error) -> Problem {
        Problem::ours(error)
    }
}

impl From<ServiceError> for Problem {
    fn from(error: ServiceError) -> Problem {
        match error {
            ServiceError::Store(StoreError::Unavailable(_)) => {
                Problem::new(StatusCode::SERVICE_UNAVAILABLE, t("database-away"))
            }
            ServiceError::Store(_) => Problem::ours(error),
            ServiceError::Refused(refusal) => refusal.into(),
            ServiceError::NotFound(missing) => missing.into(),
            ServiceError::Invalid(why) => Problem::invalid(why.words()),
            ServiceError::Conflict(why) => Problem::new(StatusCode::CONFLICT, why.words()),
            ServiceError::WrongPassword => Problem::new(StatusCode::FORBIDDEN, t("wrong-password")),
            ServiceError::OwnerOnly => Problem::new(StatusCode::FORBIDDEN, t("owner-only")),
        }
    }
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Problem {
        ServiceError::from(error).into()
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Problem {
        let unavailable = |detail| Problem::new(StatusCode::SERVICE_UNAVAILABLE, detail);
        match refusal {
            Refusal::Wait { until, reason } => {
                let cause = t("must-wait").with("reason", reason.words());
                Problem::wait(cause, until.since(super::view::now()))
            }
            Refusal::Busy => unavailable(t("refused-busy")),
            Refusal::Stopping => unavailable(t("refused-stopping")),
            Refusal::NoNode => unavailable(t("refused-no-node")),
            Refusal::Paused => Problem::invalid(t("refused-paused")),
            Refusal::Blocked => Problem::invalid(t("refused-blocked")),
            Refusal::Failed(outcome, detail) => Problem::invalid(failure(outcome, &detail)),
            Refusal::Unknown => Problem::invalid(t("missing-feed")),
        }
    }
}

impl From<Missing> for Problem {
    fn from(missing: Missing) -> Problem {
        let detail = match missing {
            Missing::Account => t("missing-account"),
            Missing::Feed => t("missing-feed"),
            Missing::Listing => t("missing-listing"),
            Missing::Folder => t("missing-folder"),
            Missing::Entry => t("missing-entry"),
            Missing::Credential => t("missing-credential"),
            Missing::SetupLink => t("missing-setup-link"),
            Missing::Rule | Missing::Webhook | Missing::SharedList => t("missing-already-gone"),
            Missing::Label => t("missing-label"),
            Missing::Search => t("missing-search"),
            _ => t("no-page"),
        };
        Problem::new(StatusCode::NOT_FOUND, detail)
    }
}
