//! Signing in. The password is an API token, and the app goes on to send that same token.

use axum::Json;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::app::App;
use crate::http::api::problem::Result;
use crate::http::api::token::{self, Caller};
use crate::http::sync::form::Form;

/// Anyone may send this form, so it gets little room.
const MAX_SIGN_IN_BYTES: usize = 8 << 10;

const REFUSAL: &str = "Error=BadAuthentication\n\
                       Info=the password is an API token; `serene token create` makes one\n";

/// The token says whose it is, so any user name will do. It is too long to guess, so attempts need
/// no limit.
pub async fn sign_in(State(app): State<App>, request: Request) -> Result<Response> {
    let form = Form::read(request, MAX_SIGN_IN_BYTES).await?;
    let password = form.get("Passwd").unwrap_or_default();
    let Some(Caller { secret, .. }) = token::identify(&app, password.trim()).await? else {
        return Ok((StatusCode::UNAUTHORIZED, REFUSAL).into_response());
    };
    Ok(match form.get("output").as_deref() {
        Some("json") => {
            Json(json!({"SID": secret, "LSID": secret, "Auth": secret})).into_response()
        }
        _ => format!("SID={secret}\nLSID={secret}\nAuth={secret}\n").into_response(),
    })
}

pub async fn require(State(app): State<App>, request: Request, next: Next) -> Response {
    let mut response = token::admit(&app, "GoogleLogin", "auth=", request, next).await;
    if response.status() == StatusCode::UNAUTHORIZED {
        // This makes an app sign in again.
        let yes = HeaderValue::from_static("true");
        response
            .headers_mut()
            .insert("x-reader-google-bad-token", yes);
    }
    response
}

/// Apps send this back with each change, against forgery by cookie. No cookie counts here, so it
/// is never checked; and it is no secret, because apps put it in addresses. Google's had this length.
pub async fn token() -> String {
    "0".repeat(57)
}

pub async fn user_info(Caller { account, .. }: Caller) -> Json<Value> {
    let id = account.id.0.to_string();
    Json(json!({
        "userId": id,
        "userProfileId": id,
        "userName": account.name,
        "userEmail": account.name,
    }))
}
