//! Entries as the rows of a list.

use crate::app::{Entry, EntryId};
use askama::Template;
use axum::extract::Query;
use axum::response::Html;
use serde::Deserialize;
use serene_core::content::Direction;
use url::Url;

use super::ids::Ids;
use super::{ListParams, media};
use crate::http::web::language::{Translate, t};
use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;
use crate::http::web::view::{When, counts, words};

#[derive(Template)]
#[template(path = "read/rows.html")]
pub struct Rows<'a> {
    reader: &'a Reader,
    /// Takes the place along to each article.
    query: String,
    items: Vec<Item<'a>>,
    /// The list's horizon, if it offers to mark the entries above a row.
    horizon: Option<EntryId>,
}

#[derive(Deserialize)]
pub struct Wanted {
    ids: Ids,
    up_to: Option<EntryId>,
}

/// Rows alone, for the script to add to its list.
pub async fn show(
    reader: Reader,
    Query(place): Query<ListParams>,
    Query(wanted): Query<Wanted>,
) -> Result<Html<String>> {
    let entries = reader.service().entries_by_id(reader.id(), wanted.ids.0);
    let entries = entries.await?;
    let rows = Rows::new(&reader, &place, &entries);
    Ok(Html(rows.up_to(wanted.up_to).render()?))
}

/// An entry, as a row or an article shows it.
pub(super) struct Item<'a> {
    pub entry: &'a Entry,
}

impl<'a> Rows<'a> {
    pub fn new(reader: &'a Reader, place: &ListParams, entries: &'a [Entry]) -> Rows<'a> {
        Rows {
            reader,
            query: place.query(),
            horizon: None,
            items: entries.iter().map(|entry| Item { entry }).collect(),
        }
    }

    pub fn up_to(self, horizon: Option<EntryId>) -> Rows<'a> {
        Rows { horizon, ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }
}

impl<'a> Item<'a> {
    /// A short post often has no title, and then its words stand in.
    pub fn title(&self) -> String {
        match (&self.entry.title, self.entry.excerpt.as_str()) {
            (Some(title), _) => title.clone(),
            (None, "") => t("untitled").to_string(),
            (None, excerpt) => excerpt.into(),
        }
    }

    /// A text's first letter is only a guess at its direction, so the feed's language goes first.
    pub fn direction(&self) -> &'static str {
        let language = self.entry.language.as_deref();
        let direction = (self.entry.direction).or(language.and_then(Direction::of_language));
        direction.map_or("auto", Direction::as_str)
    }

    pub fn can_mark(&self) -> bool {
        self.entry.placement.is_some() || self.entry.starred || !self.entry.labels.is_empty()
    }

    pub fn original(&self) -> Option<&'a Url> {
        words::web_address(self.entry.url.as_ref())
    }

    /// A video has none, as its thumbnail would load from YouTube unasked.
    pub fn image(&self) -> Option<&'a Url> {
        words::web_address(self.entry.image.as_ref()).filter(|_| self.player().is_none())
    }

    pub fn player(&self) -> Option<String> {
        media::player(self.original()?)
    }

    /// The names of the unread counts that it is part of, one to a line.
    pub fn counted(&self) -> String {
        let placement = self.entry.placement.as_ref();
        let names =
            placement.map(|it| counts::names(self.entry.feed, it.folder.as_deref(), it.options));
        let mut names = names.unwrap_or_default();
        names.extend(
            self.entry
                .labels
                .iter()
                .map(|label| format!("label:{}", label.0)),
        );
        names.join("\n")
    }
}
