//! Making, listing and revoking the tokens that apps and programs use.

use crate::app::{Credential, Issued};
use askama::Template;
use axum::extract::{Form, Path, Query};
use axum::response::{IntoResponse, Redirect};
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

#[derive(Deserialize)]
pub struct Made {
    #[serde(default)]
    made: String,
}

pub async fn show(reader: Reader, Query(ticket): Query<Made>) -> Result {
    page(&reader, reader.web.issued.take(&reader, &ticket.made), None).await
}

/// The secret is in no address or cookie, and reloading the page that shows it makes no other.
pub async fn make(reader: Reader, Form(purpose): Form<Purpose>) -> Result {
    match reader
        .service()
        .create_token(reader.id(), &purpose.name)
        .await
    {
        Ok(issued) => {
            let ticket = reader.web.issued.leave(&reader, issued);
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
