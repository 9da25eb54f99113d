//! Feeds' icons. Apps fetch them without signing in, and an open address would tell strangers what
//! is read here. So each address is signed for one token and one feed, and ends with that token.

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serene_core::bot::records::FeedId;

use crate::app::{App, Service};
use crate::http::api::input::Path;
use crate::http::api::problem::Result;
use crate::http::api::token::Caller;

pub fn address(origin: &str, caller: &Caller, feed: FeedId) -> String {
    let ticket = Service::icon_ticket(caller.id(), caller.credential, &caller.secret, feed);
    format!("{origin}/reader/icons/{ticket}")
}

pub async fn serve(State(app): State<App>, Path(ticket): Path<String>) -> Result<Response> {
    let icon = app.service.icon_by_ticket(&ticket).await?;
    Ok(([(CONTENT_TYPE, icon.media_type)], icon.bytes).into_response())
}
