//! Making, listing and revoking the tokens that apps and programs use.

use askama::Template;
use axum::extract::{Form, Path, Query};
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;

use crate::app::scratch::NoteKind;
use crate::app::{Credential, Issued};
use crate::http::web::handover::Handover;
use crate::http::web::language::{Translate, t};
use crate::http::web::problem::{self, Problem, Result};
use crate::http::web::reader::Reader;
use crate::http::web::view::{Spot, When};

/// A new token, until its page has shown it.
const NEW: Handover<Issued> = Handover::new(NoteKind::NewToken);

#[derive(Template)]
#[template(path = "settings/tokens.html")]
struct Tokens<'a> {
    reader: &'a Reader,
    tokens: Vec<Credential>,
    issued: Option<Issued>,
    error: Option<Problem>,
}

#[derive(Deserialize)]
pub struct Purpose {
    name: String,
}

#[derive(Deserialize)]
pub struct Made {
    #[serde(default)]
    made: String,
}

pub async fn show(reader: Reader, Query(ticket): Query<Made>) -> Result {
    page(&reader, NEW.take(&reader, &ticket.made).await?, None).await
}

/// The secret is in no address or cookie, and reloading the page that shows it makes no other.
pub async fn make(reader: Reader, Form(purpose): Form<Purpose>) -> Result {
    match reader
        .service()
        .create_token(reader.id(), &purpose.name)
        .await
    {
        Ok(issued) => {
            let ticket = NEW.leave(&reader, issued).await?;
            Ok(Redirect::to(&format!("/tokens?made={ticket}")).into_response())
        }
        Err(error) => page(&reader, None, Some(error.into())).await,
    }
}

pub async fn revoke(reader: Reader, Path(id): Path<u64>) -> Result {
    reader.service().revoke_token(reader.id(), id).await?;
    Ok(reader.done("/tokens", t("token-revoked")))
}

async fn page(reader: &Reader, issued: Option<Issued>, error: Option<Problem>) -> Result {
    let tokens = Tokens {
        reader,
        tokens: reader.service().tokens(reader.id()).await?,
        issued,
        error,
    };
    let page = reader.show(t("tokens"), Spot::Settings, &tokens).await?;
    Ok(problem::answer(page, tokens.error.as_ref()))
}
