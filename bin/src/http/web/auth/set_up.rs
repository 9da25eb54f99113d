//! Choosing the owner's first password, by the link that `serve` prints.

use crate::app::{Missing, OWNER, ServiceError};
use askama::Template;
use axum::Extension;
use axum::extract::{Form, Path};
use serde::Deserialize;

use super::Guest;
use crate::http::web::guard::Back;
use crate::http::web::language::{Translate, t};
use crate::http::web::problem::{self, Problem, Result};

#[derive(Template)]
#[template(path = "auth/set_up.html")]
struct SetUp<'a> {
    csrf: &'a str,
    name: String,
    error: Option<Problem>,
}

#[derive(Deserialize)]
pub struct Choice {
    password: String,
}

pub async fn form(Extension(guest): Extension<Guest>, Path(token): Path<String>) -> Result {
    page(&guest, &token, None).await
}

pub async fn submit(
    Extension(guest): Extension<Guest>,
    Path(token): Path<String>,
    Form(choice): Form<Choice>,
) -> Result {
    match guest.service().finish_setup(&token, &choice.password).await {
        Ok(owner) => guest.let_in(owner.id, &Back::default()).await,
        Err(error) => page(&guest, &token, Some(error.into())).await,
    }
}

async fn page(guest: &Guest, token: &str, error: Option<Problem>) -> Result {
    if !guest.service().is_setup_token(token).await? {
        return Err(ServiceError::from(Missing::SetupLink).into());
    }
    let body = SetUp {
        csrf: &guest.csrf,
        name: guest.service().account(OWNER).await?.name,
        error,
    };
    Ok(problem::answer(
        guest.show(t("welcome"), &body)?,
        body.error.as_ref(),
    ))
}
