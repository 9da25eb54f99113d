//! Signing in by a link. Its page posts a form, so that whatever only looks at links spends none.

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::IntoResponse;

use super::Guest;
use crate::http::web::guard::Back;
use crate::http::web::language::{Translate, t};
use crate::http::web::problem::{Problem, Result};

#[derive(Template)]
#[template(path = "auth/enter.html")]
struct Enter<'a> {
    csrf: &'a str,
}

pub async fn form(Extension(guest): Extension<Guest>, Path(token): Path<String>) -> Result {
    match guest.web.links.peek(&token) {
        Some(_) => guest.show(t("enter"), &Enter { csrf: &guest.csrf }),
        None if guest.is_signed_in().await? => Ok(Back::default().go().into_response()),
        None => Err(spent()),
    }
}

pub async fn submit(Extension(guest): Extension<Guest>, Path(token): Path<String>) -> Result {
    let account = guest.web.links.spend(&token).ok_or_else(spent)?;
    guest.let_in(account, &Back::default()).await
}

fn spent() -> Problem {
    let detail = t("enter-spent");
    Problem::new(StatusCode::NOT_FOUND, detail)
}
