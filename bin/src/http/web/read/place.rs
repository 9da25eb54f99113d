//! Which list the reader is in. It travels in the query, to articles too, so they can lead back.

use crate::app::ServiceError;
use crate::app::{Cursor, Entry, EntryId, EntryQuery, Filter, Page, Scope};
use serde::Deserialize;
use serene_core::bot::records::FeedId;

use crate::app::search::Hits;
use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;
use crate::http::web::view::{Spot, query};

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Show {
    #[default]
    Unread,
    All,
    Starred,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Place {
    pub feed: Option<FeedId>,
    pub folder: Option<String>,
    pub show: Show,
    /// What was searched for.
    pub q: Option<String>,
    /// The catalogue feed that is being previewed.
    pub preview: Option<FeedId>,
}

/// Where a later page of a list starts, and the newest entry when its first page was loaded.
#[derive(Default, Deserialize)]
pub struct Position {
    after: Option<String>,
    pub up_to: Option<EntryId>,
}

impl Place {
    pub fn showing(&self, show: Show) -> Place {
        Place {
            show,
            ..self.clone()
        }
    }

    pub fn filter(&self) -> Filter {
        let scope = match (self.feed, &self.folder) {
            (Some(feed), _) => Scope::Feed(feed),
            (None, Some(folder)) => Scope::Folder(folder.clone()),
            (None, None) => Scope::All,
        };
        Filter {
            scope,
            read: (self.show == Show::Unread && self.q.is_none()).then_some(false),
            starred: (self.show == Show::Starred).then_some(true),
            ..Filter::default()
        }
    }

    pub fn spot(&self) -> Spot {
        match (&self.q, self.preview) {
            (Some(_), _) => Spot::Search,
            (None, Some(_)) => Spot::Discover,
            (None, None) => Spot::Entries(self.filter().scope, self.show),
        }
    }

    pub fn query(&self) -> String {
        self.query_from(None, None)
    }

    pub fn href(&self) -> String {
        match self.preview {
            Some(feed) => format!("/discover/{feed}"),
            None => format!("{}{}", self.path(), self.query()),
        }
    }

    /// The address of the page that follows `page`.
    pub fn after(&self, page: &Page<Entry>) -> Option<String> {
        let query = self.query_from(Some(page.next?), Some(page.horizon));
        Some(format!("{}{query}", self.path()))
    }

    /// One page of this list. All its pages share one horizon, so marking all as read from a later
    /// one spares what has since arrived on the first.
    pub async fn page(&self, reader: &Reader, position: &Position) -> Result<Hits> {
        let mut query = EntryQuery {
            filter: self.filter(),
            after: position
                .after
                .as_deref()
                .map(str::parse)
                .transpose()
                .map_err(ServiceError::from)?,
            ..EntryQuery::default()
        };
        query.filter.up_to = position.up_to;
        let mut hits = self.entries(reader, query).await?;
        hits.page.horizon = position.up_to.unwrap_or(hits.page.horizon);
        Ok(hits)
    }

    /// The entry that follows `entry` in this list.
    pub async fn next(&self, reader: &Reader, entry: &Entry) -> Result<Option<Entry>> {
        let query = EntryQuery {
            filter: self.filter(),
            after: Some(entry.cursor()),
            limit: 1,
            ..EntryQuery::default()
        };
        Ok(self.entries(reader, query).await?.page.items.pop())
    }

    async fn entries(&self, reader: &Reader, query: EntryQuery) -> Result<Hits> {
        Ok(match &self.q {
            Some(text) => {
                reader
                    .web
                    .app
                    .search
                    .find(reader.id(), text, &query)
                    .await?
            }
            None => Hits {
                page: reader.service().entries(reader.id(), query).await?,
                indexing: false,
            },
        })
    }

    fn path(&self) -> &'static str {
        if self.q.is_some() { "/search" } else { "/" }
    }

    fn query_from(&self, after: Option<Cursor>, up_to: Option<EntryId>) -> String {
        let show = match self.show {
            Show::Unread => None,
            Show::All => Some("all".into()),
            Show::Starred => Some("starred".into()),
        };
        query([
            ("feed", self.feed.map(|feed| feed.to_string())),
            ("folder", self.folder.clone()),
            ("show", show),
            ("q", self.q.clone()),
            ("preview", self.preview.map(|feed| feed.to_string())),
            ("after", after.map(|cursor| cursor.to_string())),
            ("up_to", up_to.map(|id| id.to_string())),
        ])
    }
}
