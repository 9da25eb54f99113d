//! Below an article: its labels, its copies in other feeds, and the rules that it suggests.

use askama::Template;
use axum::extract::{Form, Path};
use axum::response::IntoResponse;
use serde::Deserialize;
use serene_core::query::Field;

use crate::app::{Entry, EntryId, Label, Opened};
use crate::http::web::guard::Back;
use crate::http::web::language::Translate;
use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;

/// Some feeds give every entry dozens.
const CATEGORIES_SHOWN: usize = 8;

#[derive(Template)]
#[template(path = "rules/filing.html")]
pub struct Filing<'a> {
    reader: &'a Reader,
    entry: &'a Entry,
    /// The article's own address.
    back: String,
    /// All of the account's.
    labels: &'a [Label],
    copies: &'a [Entry],
    is_hidden: bool,
}

impl<'a> Filing<'a> {
    pub fn new(reader: &'a Reader, opened: &'a Opened, back: String) -> Filing<'a> {
        Filing {
            reader,
            entry: &opened.article.entry,
            back,
            labels: &opened.labels,
            copies: &opened.copies,
            is_hidden: !opened.hidden_by.is_empty(),
        }
    }

    fn has(&self, label: &Label) -> bool {
        self.entry.labels.contains(&label.id)
    }

    /// The author and the categories, each with the query that finds it.
    fn traits(&self) -> Vec<(&str, String)> {
        let author = self.entry.author.iter().map(|name| (name, Field::Author));
        let categories = self.entry.categories.iter().take(CATEGORIES_SHOWN);
        let traits = author.chain(categories.map(|name| (name, Field::Category)));
        traits
            .map(|(name, field)| (name.as_str(), field.phrase(name)))
            .collect()
    }
}

#[derive(Deserialize)]
pub struct Labelling {
    name: String,
    on: bool,
    #[serde(default)]
    back: Back,
}

pub async fn set_label(
    reader: Reader,
    Path(id): Path<EntryId>,
    Form(form): Form<Labelling>,
) -> Result {
    reader
        .service()
        .set_label(reader.id(), vec![id], &form.name, form.on)
        .await?;
    Ok(form.back.go().into_response())
}
