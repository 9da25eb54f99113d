//! The articles that were read from entries' pages (A1). One is stored once, for all who link to it.

use url::Url;

use super::entries::blocks::{self, BlockReader};
use super::entries::index::{IndexEntry, IndexReader, entries_of, tag};
use super::entries::log;
use super::subscriptions::{self, SUBSCRIPTIONS};
use super::view::Views;
use super::{AccountId, EntryId};
use crate::address::fetchable;
use crate::bot::reason::Reason;
use crate::bot::records::{ArticleState, FeedId, PageState, UrlKey};
use crate::bot::store::PAGES;
use crate::content::Content;
use crate::storage::{Batch, Raw, Result, StoreError, Table, Transaction, Unread, Value};

/// By the key of the page, compressed.
const ARTICLES: Table<UrlKey, Raw> = Table::new("articles");
/// It has its row while the owner has full articles turned on (A2).
const OWNER_ALLOWS: Table<(), ()> = Table::new("full_text");

/// An article can be long, so no more than this many are read before they are needed.
const ARTICLES_AHEAD: usize = 50;

/// How things stand with the article of one entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    /// No fetched feed has given it a link.
    NoPage,
    /// The page may be read, for the sake of this stored feed.
    Unread(Url, FeedId),
    Waiting,
    Stored,
    /// The page was read, and has no article.
    NotFound,
    /// The page is left alone for now, for this reason.
    Resting(Reason),
}

impl Standing {
    /// Why there will be no article for now, if so.
    pub fn failure(&self) -> Option<String> {
        Some(match self {
            Standing::Stored | Standing::Waiting | Standing::Unread(..) => return None,
            Standing::NoPage => "no feed that you subscribe to has given this entry a link".into(),
            Standing::NotFound => {
                "no article was found in the page; it may need a script or a sign-in".into()
            }
            Standing::Resting(reason) => reason.to_string(),
        })
    }
}

pub fn owner_allows(tx: &Transaction) -> Result<bool> {
    tx.has(OWNER_ALLOWS, ())
}

pub fn set_owner_allows(tx: &mut Transaction, on: bool) -> Result<()> {
    if on {
        return tx.put(OWNER_ALLOWS, (), &());
    }
    tx.delete(OWNER_ALLOWS, ());
    Ok(())
}

/// Whether a subscriber has turned full articles on for the feed.
pub(super) fn is_wanted(tx: &Transaction, feed: FeedId) -> Result<bool> {
    let keys = subscriptions::subscribers(tx, feed)?
        .into_iter()
        .map(|account| (account, feed));
    let mut rows = tx.get_many(SUBSCRIPTIONS, keys)?.into_iter().flatten();
    Ok(rows.any(|row| row.options.full_text && !row.options.paused))
}

/// Gets an article ready for the writer.
pub fn pack(content: &Content) -> Result<Vec<u8>> {
    let mut plain = Vec::new();
    content.encode(&mut plain)?;
    Ok(zstd::bulk::compress(
        &plain,
        zstd::DEFAULT_COMPRESSION_LEVEL,
    )?)
}

/// Stores a page's article, and has the entries of `feeds` that link to it indexed again.
pub(super) fn store(
    tx: &mut Transaction,
    page: UrlKey,
    feeds: &[FeedId],
    packed: Vec<u8>,
) -> Result<()> {
    tx.put(ARTICLES, page, &Raw(packed))?;
    let mut ids = Vec::new();
    for &feed in feeds {
        let entries = entries_of(tx, feed)?.into_iter().map(|(_, entry)| entry);
        ids.extend(
            entries
                .filter(|entry| entry.page == Some(tag(page)))
                .map(|entry| entry.id),
        );
    }
    log::note_edits(tx, &ids)
}

pub(super) fn is_stored(tx: &Transaction, page: UrlKey) -> Result<bool> {
    tx.has(ARTICLES, page)
}

pub(super) fn delete(tx: &mut Transaction, page: UrlKey) {
    // A row that cannot be read is there all the same.
    if is_stored(tx, page).unwrap_or(true) {
        tx.delete(ARTICLES, page);
    }
}

pub(super) fn is_news(batch: &Batch) -> bool {
    batch.touches(ARTICLES)
}

/// An imported entry has no page, whatever it links to.
pub(super) fn page_of(entry: &IndexEntry, link: Option<&Url>) -> Option<Url> {
    entry.page.and(link.cloned()).and_then(fetchable)
}

pub(super) fn read_ahead(tx: &Transaction, pages: Vec<UrlKey>) -> Result<()> {
    tx.read_ahead(ARTICLES, pages.into_iter().take(ARTICLES_AHEAD))
}

/// The article of an entry with this link. One that is damaged counts as absent.
pub(super) fn of(
    tx: &Transaction,
    entry: &IndexEntry,
    link: Option<&Url>,
) -> Result<Option<Content>> {
    let unpack = |page: Url| -> Result<Option<Content>> {
        let Some(Raw(packed)) = tx.get(ARTICLES, UrlKey::of(&page))? else {
            return Ok(None);
        };
        let length = zstd::zstd_safe::get_frame_content_size(&packed)
            .ok()
            .flatten();
        let plain = length.and_then(|length| blocks::decompress(&packed, length as usize));
        let plain = plain.ok_or_else(|| StoreError::damaged("an article is incomplete"))?;
        Content::decode(&plain).map(Some)
    };
    let found = page_of(entry, link).map_or(Ok(None), unpack);
    Ok(tx.unless_damaged(found)?.flatten())
}

/// The words of an entry's article, for search.
pub(super) fn text(
    tx: &Transaction,
    blocks: &mut BlockReader,
    feed: FeedId,
    entry: &IndexEntry,
) -> Result<Option<String>> {
    let link = blocks.header(tx, feed, entry)?.url;
    Ok(of(tx, entry, link.as_ref())?.map(|article| article.text()))
}

pub(super) fn has_any(tx: &Transaction) -> Result<bool> {
    let first = tx.range(ARTICLES.read_as::<Unread>(), ..)?.next();
    Ok(first.is_some())
}

/// `None` if the account may not open the entry.
pub fn standing(tx: &Transaction, account: AccountId, id: EntryId) -> Result<Option<Standing>> {
    let mut views = Views::new(account);
    let Some(at) = views.locate(tx, id)? else {
        return Ok(None);
    };
    let entry = IndexReader::default().get(tx, at.feed, at.seq)?;
    let link = BlockReader::default().header(tx, at.feed, &entry)?.url;
    let view = views.get(tx, at.feed)?;
    // A preview of a catalogue feed fetches no page (D1), and neither does a feed that was left (F1).
    let is_subscribed = view.subscribed().contains(at.seq);
    let Some(url) = page_of(&entry, link.as_ref()) else {
        return Ok(Some(Standing::NoPage));
    };
    let page = tx.get(PAGES, UrlKey::of(&url))?;
    Ok(Some(match page.map(|page| (page.article, page.state)) {
        Some((ArticleState::Stored, _)) => Standing::Stored,
        _ if !is_subscribed => Standing::NoPage,
        Some((ArticleState::NotFound, _)) => Standing::NotFound,
        Some((ArticleState::Wanted { .. }, PageState::Queued { .. })) => Standing::Waiting,
        Some((_, PageState::Resting { until, reason })) if tx.now().time < until => {
            Standing::Resting(reason)
        }
        _ => Standing::Unread(url, view.listed_as()),
    }))
}
