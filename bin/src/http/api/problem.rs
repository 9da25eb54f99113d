//! Every error, as an RFC 9457 problem document.

use std::fmt::Display;
use std::time::Duration;

use crate::app::ServiceError;
use axum::Json;
use axum::extract::rejection::{JsonRejection, PathRejection, QueryRejection};
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serene_core::bot::command::Refusal;
use serene_core::storage::StoreError;
use serene_core::time::Wall;
use utoipa::ToSchema;

pub const MEDIA_TYPE: &str = "application/problem+json";

pub type Result<T, E = Problem> = std::result::Result<T, E>;

/// Why a request was refused (RFC 9457).
#[derive(Debug, Serialize, ToSchema)]
pub struct Problem {
    /// Always `about:blank`: the status says what sort of problem this is.
    r#type: &'static str,
    title: &'static str,
    status: u16,
    /// The cause and the remedy, for a person.
    detail: String,
    /// Seconds to wait before trying again, as in the `Retry-After` header.
    #[serde(skip_serializing_if = "Option::is_none")]
    retry_after: Option<u64>,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl Display) -> Problem {
        Problem {
            r#type: "about:blank",
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            detail: detail.to_string(),
            retry_after: None,
        }
    }

    pub fn bad_request(detail: impl Display) -> Problem {
        Problem::new(StatusCode::BAD_REQUEST, detail)
    }

    pub fn too_soon(wait: Duration, detail: impl Display) -> Problem {
        Problem {
            retry_after: Some(wait.as_secs() + 1),
            ..Problem::new(StatusCode::TOO_MANY_REQUESTS, detail)
        }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).expect("it was made from a status");
        let wait = self.retry_after.map(|seconds| [(RETRY_AFTER, seconds)]);
        (status, wait, [(CONTENT_TYPE, MEDIA_TYPE)], Json(self)).into_response()
    }
}

impl From<ServiceError> for Problem {
    fn from(error: ServiceError) -> Problem {
        let status = match &error {
            ServiceError::Invalid(_) => StatusCode::BAD_REQUEST,
            ServiceError::Conflict(_) => StatusCode::CONFLICT,
            ServiceError::NotFound(_) => StatusCode::NOT_FOUND,
            ServiceError::WrongPassword | ServiceError::OwnerOnly => StatusCode::FORBIDDEN,
            ServiceError::Refused(refusal) => match refusal {
                Refusal::Wait { until, .. } => {
                    let now = Wall(jiff::Timestamp::now().as_millisecond());
                    return Problem::too_soon(until.since(now), error);
                }
                Refusal::Busy => return Problem::too_soon(Duration::ZERO, error),
                Refusal::Blocked | Refusal::Paused | Refusal::Failed(..) => {
                    StatusCode::UNPROCESSABLE_ENTITY
                }
                Refusal::Unknown => StatusCode::NOT_FOUND,
                Refusal::Stopping | Refusal::NoNode => StatusCode::SERVICE_UNAVAILABLE,
            },
            ServiceError::Store(StoreError::Unavailable(_)) => {
                let detail = "the server cannot reach its database just now; try again in a moment";
                return Problem::new(StatusCode::SERVICE_UNAVAILABLE, detail);
            }
            ServiceError::Store(_) => {
                tracing::error!(%error, "an API request failed");
                let detail = "the server could not use its database; its log has the cause";
                return Problem::new(StatusCode::INTERNAL_SERVER_ERROR, detail);
            }
        };
        Problem::new(status, error)
    }
}

impl From<JsonRejection> for Problem {
    fn from(rejection: JsonRejection) -> Problem {
        Problem::bad_request(rejection.body_text())
    }
}

impl From<PathRejection> for Problem {
    fn from(rejection: PathRejection) -> Problem {
        Problem::bad_request(rejection.body_text())
    }
}

impl From<QueryRejection> for Problem {
    fn from(rejection: QueryRejection) -> Problem {
        Problem::bad_request(rejection.body_text())
    }
}

pub async fn no_such_route() -> Problem {
    let detail = "there is no such route; docs/api.md and /api/v1/openapi.json list them";
    Problem::new(StatusCode::NOT_FOUND, detail)
}

pub async fn no_such_method(method: Method) -> Problem {
    let detail = format!("this route does not take {method}; the Allow header says what it takes");
    Problem::new(StatusCode::METHOD_NOT_ALLOWED, detail)
}
