//! Choosing how the reader looks and speaks in this browser.

use std::collections::HashMap;

use axum::extract::Form;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use crate::http::web::guard::{Back, cookies};
use crate::http::web::language::Language;
use crate::http::web::reader::Reader;
use crate::http::web::view::PREFERENCES;

/// Sets the one preference that the form names. The script leaves out `back`, and stays where it is.
pub async fn choose(reader: Reader, Form(form): Form<HashMap<String, String>>) -> Response {
    let language = form.get("language").map(|tag| {
        let code = Language::tagged(tag).map_or("", |language| language.words().code);
        (cookies::LANGUAGE, code)
    });
    let preference = PREFERENCES.iter().find_map(|preference| {
        let value = preference.option(form.get(preference.name)?);
        Some((preference.cookie, value))
    });
    let choice = language.or(preference);
    let cookie = choice.map(|(cookie, value)| cookie.write(value, &reader.origin));
    match form.get("back") {
        Some(back) => (cookie, Back::from(back.as_str()).go()).into_response(),
        None => (StatusCode::NO_CONTENT, cookie, ()).into_response(),
    }
}
