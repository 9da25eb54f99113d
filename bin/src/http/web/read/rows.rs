//! Entries as the rows of a list.

use crate::app::{Entry, Subscription};
use askama::Template;
use url::Url;

use super::Place;
use crate::http::web::language::{Translate, t};
use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;
use crate::http::web::view::{When, words};

#[derive(Template)]
#[template(path = "read/rows.html")]
pub struct Rows<'a> {
    reader: &'a Reader,
    /// Takes the place along to each article.
    query: String,
    items: Vec<Item<'a>>,
}

/// An entry, and the subscription that it comes from, unless it is a preview or an old star.
pub(super) struct Item<'a> {
    pub entry: &'a Entry,
    pub subscription: Option<&'a Subscription>,
}

impl<'a> Rows<'a> {
    pub async fn new(reader: &'a Reader, place: &Place, entries: &'a [Entry]) -> Result<Rows<'a>> {
        let feeds = reader.subscriptions().await?;
        Ok(Rows {
            reader,
            query: place.query(),
            items: entries
                .iter()
                .map(|entry| Item::new(entry, feeds))
                .collect(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }
}

impl<'a> Item<'a> {
    pub fn new(entry: &'a Entry, feeds: &'a [Subscription]) -> Item<'a> {
        let subscription = feeds.iter().find(|feed| feed.id == entry.feed);
        Item {
            entry,
            subscription,
        }
    }

    /// A short post often has no title, and then its words stand in.
    pub fn title(&self) -> String {
        match (&self.entry.title, self.entry.excerpt.as_str()) {
            (Some(title), _) => title.clone(),
            (None, "") => t("untitled").to_string(),
            (None, excerpt) => excerpt.into(),
        }
    }

    pub fn can_mark(&self) -> bool {
        self.subscription.is_some() || self.entry.starred
    }

    pub fn original(&self) -> Option<&'a Url> {
        words::web_address(self.entry.url.as_ref())
    }

    pub fn image(&self) -> Option<&'a Url> {
        words::web_address(self.entry.image.as_ref())
    }
}
