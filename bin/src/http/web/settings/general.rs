//! The page of settings, changing one's password and signing out.

use crate::app::{Credential, ServiceError};
use askama::Template;
use axum::extract::Form;
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;

use crate::http::web::guard::Guess;
use crate::http::web::guard::cookies;
use crate::http::web::language::{Language, Translate, t};
use crate::http::web::problem::{self, Problem, Result};
use crate::http::web::reader::Reader;
use crate::http::web::view::{Spot, When};

#[derive(Template)]
#[template(path = "settings/general.html")]
struct General<'a> {
    reader: &'a Reader,
    sessions: Vec<Credential>,
    /// Whether it has tokens, webhooks or shared lists.
    has_tokens: bool,
    error: Option<Problem>,
}

#[derive(Deserialize)]
pub struct Passwords {
    current: String,
    password: String,
    #[serde(default)]
    revoke_tokens: bool,
}

#[derive(Deserialize)]
pub struct Ending {
    /// Without it, every other session ends.
    id: Option<u64>,
}

pub async fn show(reader: Reader) -> Result {
    page(&reader, None).await
}

/// It counts as a guess, or a stolen session could find out the password here.
pub async fn change_password(reader: Reader, Form(form): Form<Passwords>) -> Result {
    let changed = async {
        let guess = Guess::begin(reader.service(), &reader.account.name, reader.client).await?;
        let (service, keep) = (reader.service(), Some(reader.session));
        let changed = service.change_password(
            reader.id(),
            &form.current,
            &form.password,
            keep,
            form.revoke_tokens,
        );
        changed.await.map_err(|error| match error {
            ServiceError::WrongPassword => Problem::invalid(t("password-current-wrong")),
            error => error.into(),
        })?;
        guess.was_right(service).await?;
        Ok(())
    };
    match changed.await {
        Ok(()) => Ok(reader.done("/settings", t("password-changed"))),
        Err(problem) => page(&reader, Some(problem)).await,
    }
}

pub async fn end_sessions(reader: Reader, Form(ending): Form<Ending>) -> Result {
    let (service, account) = (reader.service(), reader.id());
    match ending.id {
        Some(id) => service.revoke_session(account, id).await?,
        None => {
            service
                .revoke_sessions(account, Some(reader.session))
                .await?
        }
    }
    Ok(reader.done("/settings", t("sessions-ended")))
}

pub async fn sign_out(reader: Reader) -> Result {
    reader
        .service()
        .revoke_session(reader.id(), reader.session)
        .await?;
    let cookie = cookies::SESSION.write("", &reader.origin);
    Ok((cookie, Redirect::to("/sign-in")).into_response())
}

async fn page(reader: &Reader, error: Option<Problem>) -> Result {
    let sessions = reader.service().sessions(reader.id()).await?;
    let general = General {
        reader,
        sessions,
        has_tokens: !reader.service().tokens(reader.id()).await?.is_empty()
            || reader.service().has_outlets(reader.id()).await?,
        error,
    };
    let page = reader.show(t("settings"), Spot::Settings, &general).await?;
    Ok(problem::answer(page, general.error.as_ref()))
}
