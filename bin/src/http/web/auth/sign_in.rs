//! Signing in with a name and password.

use crate::app::OWNER;
use askama::Template;
use axum::Extension;
use axum::extract::{Form, Query};
use axum::response::IntoResponse;
use serde::Deserialize;

use super::Guest;
use crate::http::web::guard::{Back, Guess, Onward};
use crate::http::web::language::{Translate, t};
use crate::http::web::problem::{self, Problem, Result};

#[derive(Template)]
#[template(path = "auth/sign_in.html")]
struct SignIn<'a> {
    csrf: &'a str,
    back: &'a Back,
    name: &'a str,
    is_set_up: bool,
    /// The address to sign in at, if a session's cookie might not be kept here.
    elsewhere: Option<&'a str>,
    error: Option<Problem>,
}

#[derive(Deserialize)]
pub struct Claim {
    name: String,
    password: String,
    #[serde(default)]
    back: Back,
}

pub async fn form(Extension(guest): Extension<Guest>, Query(onward): Query<Onward>) -> Result {
    if guest.is_signed_in().await? {
        return Ok(onward.back.go().into_response());
    }
    page(&guest, &onward.back, "", None).await
}

pub async fn submit(Extension(guest): Extension<Guest>, Form(claim): Form<Claim>) -> Result {
    let name = claim.name.trim();
    let verified = async {
        let guess = Guess::begin(guest.service(), name, guest.client).await?;
        let account = guest
            .service()
            .verify_password(name, &claim.password)
            .await?;
        guess.was_right(guest.service()).await?;
        Ok(account)
    };
    match verified.await {
        Ok(account) => guest.let_in(account.id, &claim.back).await,
        Err(problem) => page(&guest, &claim.back, name, Some(problem)).await,
    }
}

async fn page(guest: &Guest, back: &Back, name: &str, error: Option<Problem>) -> Result {
    let body = SignIn {
        csrf: &guest.csrf,
        back,
        name,
        elsewhere: Some(guest.origin.as_str()).filter(|origin| {
            origin
                .strip_prefix("https://")
                .is_some_and(|host| host != guest.host)
        }),
        is_set_up: guest.service().account(OWNER).await?.has_password,
        error,
    };
    Ok(problem::answer(
        guest.show(t("sign-in"), &body)?,
        body.error.as_ref(),
    ))
}
