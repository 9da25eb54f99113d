//! Labels and saved searches: the lists that a reader makes.

use askama::Template;
use axum::extract::{Form, Path};
use serde::Deserialize;

use crate::app::{LabelId, Overview, RuleId, Scope, ServiceError};
use crate::http::web::language::{Translate, t};
use crate::http::web::problem::{self, Problem, Result};
use crate::http::web::reader::Reader;
use crate::http::web::view::{Spot, query};

#[derive(Template)]
#[template(path = "rules/collections.html")]
struct Page<'a> {
    reader: &'a Reader,
    overview: &'a Overview,
    error: Option<Problem>,
}

#[derive(Deserialize)]
pub struct Name {
    name: String,
}

#[derive(Deserialize)]
pub struct NewSearch {
    name: String,
    q: String,
}

pub async fn show(reader: Reader) -> Result {
    page(&reader, None).await
}

async fn page(reader: &Reader, error: Option<Problem>) -> Result {
    let page = Page {
        reader,
        overview: reader.overview(&Scope::All).await?,
        error,
    };
    let shown = reader
        .show(t("labels-and-searches"), Spot::Rules, &page)
        .await?;
    Ok(problem::answer(shown, page.error.as_ref()))
}

async fn renamed(reader: &Reader, outcome: std::result::Result<(), ServiceError>) -> Result {
    match outcome {
        Ok(()) => Ok(reader.done("/labels", t("collection-renamed"))),
        Err(error) => page(reader, Some(error.into())).await,
    }
}

pub async fn rename_label(
    reader: Reader,
    Path(id): Path<LabelId>,
    Form(new): Form<Name>,
) -> Result {
    renamed(
        &reader,
        reader
            .service()
            .rename_label(reader.id(), id, &new.name)
            .await,
    )
    .await
}

pub async fn delete_label(reader: Reader, Path(id): Path<LabelId>) -> Result {
    reader.service().delete_label(reader.id(), id).await?;
    Ok(reader.done("/labels", t("label-deleted")))
}

pub async fn save_search(reader: Reader, Form(new): Form<NewSearch>) -> Result {
    match (reader.service().save_search(reader.id(), &new.name, &new.q)).await {
        Ok(search) => Ok(reader.done(format!("/?saved={}&show=all", search.id), t("search-saved"))),
        // The reader goes back to their search, which an error on another page would lose.
        Err(error) => {
            let search = format!("/search{}", query([("q", Some(new.q))]));
            Ok(reader.done(search, Problem::from(error).detail))
        }
    }
}

pub async fn rename_search(
    reader: Reader,
    Path(id): Path<RuleId>,
    Form(new): Form<Name>,
) -> Result {
    renamed(
        &reader,
        reader
            .service()
            .rename_search(reader.id(), id, &new.name)
            .await,
    )
    .await
}

pub async fn remove_search(reader: Reader, Path(id): Path<RuleId>) -> Result {
    reader.service().remove_search(reader.id(), id).await?;
    Ok(reader.done("/labels", t("search-removed")))
}
