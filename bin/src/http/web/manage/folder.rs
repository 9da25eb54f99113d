//! Renaming a folder.

use crate::app::{Missing, ServiceError};
use askama::Template;
use axum::extract::{Form, Query};
use serde::Deserialize;

use crate::http::web::language::{Translate, t};
use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;
use crate::http::web::view::Spot;

#[derive(Template)]
#[template(path = "manage/folder.html")]
struct Rename<'a> {
    reader: &'a Reader,
    name: &'a str,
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
    if !reader.folders().await?.contains(&name.as_str()) {
        return Err(ServiceError::from(Missing::Folder).into());
    }
    let rename = Rename {
        reader: &reader,
        name: &name,
    };
    reader.show(t("folder-title"), Spot::Feeds, &rename).await
}

pub async fn rename(
    reader: Reader,
    Query(folder): Query<Folder>,
    Form(new): Form<NewName>,
) -> Result {
    let service = reader.service();
    service
        .rename_folder(reader.id(), &folder.name, new.to.trim())
        .await?;
    Ok(reader.done("/feeds", t("saved")))
}
