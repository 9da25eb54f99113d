//! Who is calling. No route of the API or of the sync protocol answers without a token.

use crate::app::Account;
use axum::Extension;
use axum::extract::rejection::ExtensionRejection;
use axum::extract::{FromRequestParts, Request, State};
use axum::http::header::{
    AUTHORIZATION, CACHE_CONTROL, CONTENT_SECURITY_POLICY, WWW_AUTHENTICATE, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serene_core::library::AccountId;

use super::problem::{Problem, Result};
use crate::app::limit::Limit;
use crate::app::{App, ServiceError};

/// The holder of a valid token. It has no `Debug`, so that no log can show the secret.
#[derive(Clone)]
pub struct Caller {
    pub account: Account,
    /// The id of the token.
    pub credential: u64,
    pub secret: String,
}

impl Caller {
    pub fn id(&self) -> AccountId {
        self.account.id
    }

    /// Counts a request against one of the limits that the web reader shares.
    pub async fn take_turn(&self, app: &App, limit: Limit) -> Result<()> {
        let turn = app.service.scratch.take_turn(limit, self.id().0).await;
        turn.map_err(ServiceError::from)?.map_err(|wait| {
            let detail = "this account is adding or importing too quickly; \
                          wait as Retry-After says, and send many feeds in one file";
            Problem::too_soon(wait, detail)
        })
    }
}

impl FromRequestParts<App> for Caller {
    type Rejection = ExtensionRejection;

    async fn from_request_parts(
        parts: &mut Parts,
        app: &App,
    ) -> Result<Caller, ExtensionRejection> {
        Ok(Extension::from_request_parts(parts, app).await?.0)
    }
}

pub async fn bearer(State(app): State<App>, request: Request, next: Next) -> Response {
    admit(&app, "Bearer", "", request, next).await
}

/// Passes on a request with the header `Authorization: {scheme} {label}TOKEN`.
pub async fn admit(
    app: &App,
    scheme: &str,
    label: &str,
    mut request: Request,
    next: Next,
) -> Response {
    let refuse = |detail: &str| {
        let problem = Problem::new(StatusCode::UNAUTHORIZED, detail);
        ([(WWW_AUTHENTICATE, scheme)], problem).into_response()
    };
    let header = request.headers().get(AUTHORIZATION);
    let secret = header
        .and_then(|value| value.to_str().ok()?.split_once(' '))
        .filter(|(given, _)| given.eq_ignore_ascii_case(scheme))
        .and_then(|(_, rest)| rest.trim().strip_prefix(label));
    let Some(secret) = secret else {
        return refuse(&format!(
            "send the header `Authorization: {scheme} {label}TOKEN`; `serene token create` makes a token"
        ));
    };
    match identify(app, secret).await {
        Ok(Some(caller)) => {
            request.extensions_mut().insert(caller);
            next.run(request).await
        }
        Ok(None) => {
            refuse("that token is wrong or was revoked; `serene token create` makes another")
        }
        Err(problem) => problem.into_response(),
    }
}

pub async fn identify(app: &App, secret: &str) -> Result<Option<Caller>> {
    let holder = app.service.token(secret).await?;
    Ok(holder.map(|holder| Caller {
        account: holder.account,
        credential: holder.credential,
        secret: secret.to_owned(),
    }))
}

/// No cache may keep an answer, and no browser may run one, such as an SVG icon.
pub async fn keep_private(mut response: Response) -> Response {
    for (name, value) in [
        (CACHE_CONTROL, "no-store"),
        (CONTENT_SECURITY_POLICY, "default-src 'none'; sandbox"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ] {
        let value = HeaderValue::from_static(value);
        response.headers_mut().insert(name, value);
    }
    response
}
