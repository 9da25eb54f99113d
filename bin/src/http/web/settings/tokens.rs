//! Making, listing and revoking the tokens that apps and programs use.

use crate::app::{Credential, Issued};
use askama::Template;
use axum::extract::{Form, Path};
use serde::Deserialize;

use crate::http::web::language::{Translate, t};
use crate::http::web::problem::{self, Problem, Result};
use crate::http::web::reader::Reader;
use crate::http::web::view::{Spot, When};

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

pub async fn show(reader: Reader) -> Result {
    page(&reader, None, None).await
}

/// Answers with the page itself, so that the secret is in no address or cookie.
pub async fn make(reader: Reader, Form(purpose): Form<Purpose>) -> Result {
    match reader
        .service()
        .create_token(reader.id(), &purpose.name)
        .await
    {
        Ok(issued) => page(&reader, Some(issued), None).await,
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
