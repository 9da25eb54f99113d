//! Renaming or removing a folder.

use crate::app::Missing;
use askama::Template;
use axum::extract::{Form, Query};
use serde::Deserialize;
use serene_core::library::folders;

use crate::http::web::language::{Translate, t};
use crate::http::web::problem::{self, Problem, Result};
use crate::http::web::reader::Reader;
use crate::http::web::view::Spot;

#[derive(Template)]
#[template(path = "manage/folder.html")]
struct Rename<'a> {
    reader: &'a Reader,
    name: &'a str,
    to: &'a str,
    error: Option<Problem>,
}

#[derive(Deserialize)]
pub struct Folder {
    name: String,
}

#[derive(Deserialize)]
pub struct NewName {
    to: String,
}

pub async fn form(reader: Reader, Query(Folder { name }): Query<Folder>) -> Result {
    page(&reader, &name, &name, None).await
}

/// An empty name removes the folder.
pub async fn rename(
    reader: Reader,
    Query(folder): Query<Folder>,
    Form(new): Form<NewName>,
) -> Result {
    let to = new.to.trim();
    match reader
        .service()
        .rename_folder(reader.id(), &folder.name, to)
        .await
    {
        Ok(()) if to.is_empty() => Ok(reader.done("/feeds", t("folder-removed"))),
        Ok(()) => Ok(reader.done("/feeds", t("saved"))),
        Err(error) => page(&reader, &folder.name, to, Some(error.into())).await,
    }
}

async fn page(reader: &Reader, name: &str, to: &str, error: Option<Problem>) -> Result {
    let known = reader.folders().await?;
    if !known.iter().any(|other| folders::is_within(other, name)) {
        return Err(Missing::Folder.into());
    }
    let rename = Rename {
        reader,
        name,
        to,
        error,
    };
    let page = reader.show(t("folder-title"), Spot::Feeds, &rename).await?;
    Ok(problem::answer(page, rename.error.as_ref()))
}
