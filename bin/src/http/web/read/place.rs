//! Which list the reader is in. It travels in the query, to articles too, so they can lead back.

use crate::app::{
    Cursor, Entry, EntryId, EntryQuery, EntryRef, Filter, LabelId, Order, Page, RuleId, Scope,
    ServiceError,
};
use serde::Deserialize;
use serene_core::bot::records::FeedId;

use crate::app::search::Hits;
use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;
use crate::http::web::view::{Spot, counts, query};

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Show {
    #[default]
    Unread,
    All,
    Starred,
    /// In the order of their reading.
    Recent,
}

impl Show {
    /// Whether the list is of whatever the feeds bring, as opposed to what the reader picked out.
    pub fn is_timeline(self) -> bool {
        matches!(self, Show::Unread | Show::All)
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct ListParams {
    pub feed: Option<FeedId>,
    pub folder: Option<String>,
    pub label: Option<LabelId>,
    /// A saved search.
    pub saved: Option<RuleId>,
    pub show: Show,
    /// What was searched for.
    pub q: Option<String>,
    /// The catalogue feed that is being previewed.
    pub preview: Option<FeedId>,
    /// Without it, the order is the one that this browser prefers.
    pub oldest_first: Option<bool>,
}

/// Where a later page of a list starts, and the newest entry when its first page was loaded.
#[derive(Default, Deserialize)]
pub struct Position {
    after: Option<String>,
    pub up_to: Option<EntryId>,
}

impl ListParams {
    pub fn showing(&self, show: Show) -> ListParams {
        ListParams {
            show,
            ..self.clone()
        }
    }

    pub fn filter(&self) -> Filter {
        let scope = match (self.feed, &self.folder) {
            (Some(feed), _) => Scope::Feed(feed),
            (None, Some(folder)) => Scope::FolderTree(folder.clone()),
            (None, None) => Scope::All,
        };
        Filter {
            scope,
            read: (self.show == Show::Unread && self.q.is_none()).then_some(false),
            starred: (self.show == Show::Starred).then_some(true),
            label: self.label,
            search: self.saved,
            ..Filter::default()
        }
    }

    pub fn order(&self, reader: &Reader) -> Order {
        match self.oldest_first {
            _ if self.q.is_some() => Order::Newest,
            Some(true) => Order::Oldest,
            Some(false) => Order::Newest,
            None => reader.preferences.order(),
        }
    }

    /// The same list in the same order, whatever the reader comes to prefer in another tab.
    pub fn pinned(&self, reader: &Reader) -> ListParams {
        ListParams {
            oldest_first: Some(self.order(reader) == Order::Oldest),
            ..self.clone()
        }
    }

    pub fn spot(&self) -> Spot {
        match (&self.q, self.preview) {
            (Some(_), _) => Spot::Search,
            (None, Some(_)) => Spot::Discover,
            (None, None) => (self.label.map(Spot::Label))
                .or(self.saved.map(Spot::SavedSearch))
                .unwrap_or_else(|| Spot::Entries(self.filter().scope, self.show)),
        }
    }

    /// The name by which the script knows this list's unread count.
    pub fn count_name(&self) -> String {
        match (self.label, self.saved) {
            (Some(label), _) => format!("label:{}", label.0),
            (None, Some(search)) => format!("saved:{search}"),
            (None, None) => counts::name(&self.filter().scope),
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
            order: self.order(reader),
            after: position
                .after
                .as_deref()
                .map(str::parse)
                .transpose()
                .map_err(ServiceError::from)?,
            ..EntryQuery::default()
        };
        query.filter.up_to = position.up_to;
        let mut hits = match self.q.is_none() && self.show != Show::Recent {
            true => Hits {
                page: reader.entries(query).await?,
                indexing: false,
            },
            false => self.entries(reader, query).await?,
        };
        hits.page.horizon = position.up_to.unwrap_or(hits.page.horizon);
        Ok(hits)
    }

    /// The entry that follows `entry` in this list.
    pub async fn next(&self, reader: &Reader, entry: &Entry) -> Result<Option<Entry>> {
        let query = EntryQuery {
            filter: self.filter(),
            order: self.order(reader),
            after: Some(entry.cursor()),
            limit: 1,
        };
        Ok(self
            .entries(reader, query)
            .await?
            .page
            .items
            .into_iter()
            .next())
    }

    /// Asks for the first entries that `filter` selects, in this list's order.
    pub fn start(&self, reader: &Reader, filter: Filter, limit: usize) -> EntryQuery {
        EntryQuery {
            filter,
            order: self.order(reader),
            after: None,
            limit,
        }
    }

    /// The ids of such a page, as far as the entry at `through`.
    pub fn ids(
        &self,
        reader: &Reader,
        page: Page<EntryRef>,
        through: Option<Cursor>,
    ) -> Page<EntryId> {
        let order = self.order(reader);
        let is_within = |cursor: &Cursor| match through {
            Some(through) if order == Order::Oldest => *cursor <= through,
            Some(through) => *cursor >= through,
            None => true,
        };
        let cursors = page.items.iter().map(|it| Cursor {
            date: it.date,
            id: it.id,
        });
        Page {
            items: cursors.take_while(is_within).map(|it| it.id).collect(),
            next: page.next.filter(is_within),
            horizon: page.horizon,
        }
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
            None if self.show == Show::Recent => Hits {
                page: recently_read(reader, query.after).await?,
                indexing: false,
            },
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
            Show::Recent => Some("recent".into()),
        };
        query([
            ("feed", self.feed.map(|feed| feed.to_string())),
            ("folder", self.folder.clone()),
            ("label", self.label.map(|label| label.0.to_string())),
            ("saved", self.saved.map(|search| search.to_string())),
            ("show", show),
            ("q", self.q.clone()),
            ("preview", self.preview.map(|feed| feed.to_string())),
            ("after", after.map(|cursor| cursor.to_string())),
            ("up_to", up_to.map(|id| id.to_string())),
            ("oldest_first", self.oldest_first.map(|is| is.to_string())),
        ])
    }
}

/// All that was read before the entry at `after`. The history is short enough for one page.
async fn recently_read(reader: &Reader, after: Option<Cursor>) -> Result<Page<Entry>> {
    let mut ids = reader.service().recently_read(reader.id()).await?;
    let at = after.and_then(|after| ids.iter().position(|id| *id == after.id));
    ids.drain(..at.map_or(0, |at| at + 1));
    let mut items = reader.service().entries_by_id(reader.id(), ids).await?;
    items.retain(|entry| entry.read);
    let horizon = EntryId::default();
    Ok(Page {
        items,
        next: None,
        horizon,
    })
}
