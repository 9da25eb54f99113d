//! The reader's languages. Its words are Fluent messages, in `bin/locales`.
//!
//! A request's language is kept with its task, so that whatever makes words can do so without
//! being handed it. A template says `{{ t("entry-count").with("count", total) }}`.

pub mod bot;
mod catalog;
mod message;
pub mod objections;
mod warnings;

use axum::extract::Request;
use axum::http::HeaderMap;
use axum::http::header::CONTENT_LANGUAGE;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

pub use self::message::{Message, Translate, t};
use super::guard::cookies;
pub use crate::http::bot::Language;

tokio::task_local! {
    static LANGUAGE: Language;
}

/// The language of the request that is being answered.
pub fn current() -> Language {
    LANGUAGE.try_get().unwrap_or_default()
}

/// Lets work that outlives its request go on in that request's language.
pub fn keep<Work: Future>(work: Work) -> impl Future<Output = Work::Output> {
    LANGUAGE.scope(current(), work)
}

/// The language that was chosen in this browser's settings, if one was.
pub fn chosen(headers: &HeaderMap) -> Option<Language> {
    Language::tagged(&cookies::LANGUAGE.read(headers)?)
}

/// Answers in the chosen language, or else in the one that the browser asks for.
pub async fn speak(asked: Language, request: Request, next: Next) -> Response {
    let language = chosen(request.headers()).unwrap_or(asked);
    let response = LANGUAGE.scope(language, next.run(request)).await;
    ([(CONTENT_LANGUAGE, language.words().tag)], response).into_response()
}
