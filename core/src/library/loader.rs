//! Entries put together for one account: the header, the account's marks, the feed and the image.
//!
//! An entry that is damaged is left out of a list, and is an error when it alone is asked for.

use std::collections::{BTreeMap, BTreeSet, btree_map};

use url::Url;

use super::entries::arrivals::Location;
use super::entries::blocks::{self, BlockReader, EntryHeader, Part};
use super::entries::index::{IndexEntry, IndexReader};
use super::subscriptions::SUBSCRIPTIONS;
use super::view::Views;
use super::{
    AccountId, Arrivals, Article, Cursor, Entry, EntryId, EntryRef, Mark, Page, Placement, feeds,
    full_text, last_entry,
};
use crate::bot::records::{FeedId, UrlKey};
use crate::bot::store::{FEEDS, PAGES};
use crate::content::Base;
use crate::storage::{Result, Transaction};

/// An answer takes no further entry once it has read this much.
const ANSWER_BYTES: usize = 16 << 20;
/// Nor once its content comes to this much, since that is copied several times on its way out.
const CONTENT_BYTES: usize = 4 << 20;
/// How much is read for arrivals, which a stream keeps in memory until its consumer takes them.
const ARRIVALS_BYTES: usize = 1 << 20;
/// How many of everyone's entries one call for arrivals looks at.
const ARRIVALS_SCANNED: usize = 20_000;

/// The entries whose rows are read at a time.
const READ_AHEAD: usize = 250;

/// How a feed is named beside its entries.
#[derive(Clone)]
struct FeedLabel {
    title: String,
    site_url: Option<Url>,
    icon: Option<UrlKey>,
    placement: Option<Placement>,
}

pub struct EntryLoader<'t> {
    tx: &'t Transaction<'t>,
    views: Views,
    labels: BTreeMap<FeedId, FeedLabel>,
    index: IndexReader,
    blocks: BlockReader,
    /// What sanitising has added to the bytes that were read.
    growth: usize,
    content_bytes: usize,
    /// The entries that are about to be loaded, until their rows have been read ahead.
    upcoming: Vec<EntryId>,
}

/// Loads one entry, unless the account may not open it.
pub type Load<'t, T> = fn(&mut EntryLoader<'t>, EntryId) -> Result<Option<T>>;

impl<'t> EntryLoader<'t> {
    pub fn new(tx: &'t Transaction<'t>, account: AccountId) -> EntryLoader<'t> {
        EntryLoader {
            tx,
            views: Views::new(account),
            labels: BTreeMap::new(),
            index: IndexReader::default(),
            blocks: BlockReader::default(),
            growth: 0,
            content_bytes: 0,
            upcoming: Vec::new(),
        }
    }

    /// An entry as lists show it. This reads no content.
    pub fn entry(&mut self, id: EntryId) -> Result<Option<Entry>> {
        self.read_ahead(Part::Header)?;
        let at = self.views.locate(self.tx, id)?;
        at.map(|at| self.entry_at(at)).transpose()
    }

    /// An entry with its content, sanitised.
    pub fn article(&mut self, id: EntryId) -> Result<Option<Article>> {
        self.read_ahead(Part::Body)?;
        let Some(at) = self.views.locate(self.tx, id)? else {
            return Ok(None);
        };
        let entry = self.entry_at(at)?;
        let indexed = self.index.get(self.tx, at.feed, at.seq)?;
        let before = self.blocks.bytes_read;
        let base = entry.url.as_ref().map_or(Base::Feed, |_| Base::Page);
        let body = self.blocks.body(self.tx, at.feed, &indexed)?;
        let content = body.sanitize_as(at.id.0, base);
        self.growth += (content.as_str().len()).saturating_sub(self.blocks.bytes_read - before);
        let full = match self.wants_full_text(at)? {
            true => full_text::of(self.tx, &indexed, entry.url.as_ref())?,
            false => None,
        };
        let full = full.map(|full| full.sanitize_as(at.id.0, Base::Page));
        self.growth += full.as_ref().map_or(0, |full| full.as_str().len());
        let (content, original) = match full {
            Some(full) => (full, Some(content)),
            None => (content, None),
        };
        self.content_bytes += content.as_str().len();
        Ok(Some(Article {
            entry,
            content,
            original,
        }))
    }

    /// As [`EntryLoader::article`], and what else is then asked about the entry is at hand.
    pub fn open(&mut self, id: EntryId) -> Result<Option<Article>> {
        self.upcoming = vec![id];
        self.article(id)
    }

    /// Those of `ids` that the account may open, or only the first of them if they are very long.
    pub fn many<T>(&mut self, ids: &[EntryId], load: Load<'t, T>) -> Result<Vec<T>> {
        Ok(self.until_full(ids, load)?.0)
    }

    /// Fills in a page, which ends early if its entries are very long.
    pub fn page<T>(&mut self, page: Page<EntryRef>, load: Load<'t, T>) -> Result<Page<T>> {
        let ids = Vec::from_iter(page.items.iter().map(|entry| entry.id));
        let (items, taken) = self.until_full(&ids, load)?;
        let last = page.items[..taken]
            .last()
            .filter(|_| taken < page.items.len());
        let cut_at = last.map(|&EntryRef { date, id, .. }| Cursor { date, id });
        Ok(Page {
            items,
            next: cut_at.or(page.next),
            horizon: page.horizon,
        })
    }

    /// Up to `limit` of the account's entries with an id greater than `after`.
    pub fn arrivals(&mut self, after: EntryId, limit: usize) -> Result<Arrivals> {
        let (tx, last) = (self.tx, last_entry(self.tx)?);
        let (mut articles, mut through) = (Vec::new(), last);
        for (scanned, at) in (1..).zip(Location::after(tx, after)?) {
            let Some(at) = tx.unless_damaged(at)? else {
                continue;
            };
            let view = self.views.get(tx, at.feed)?;
            if view.unjudged.contains(at.seq) {
                // The commit in which the rules have seen it is news, so the caller will ask again.
                let (through, more) = (EntryId(at.id.0 - 1), false);
                return Ok(Arrivals {
                    articles,
                    through,
                    more,
                });
            }
            if view.held.contains(at.seq) {
                articles.extend(tx.unless_damaged(self.article(at.id))?.flatten());
            }
            if articles.len() >= limit || scanned >= ARRIVALS_SCANNED || self.holds(ARRIVALS_BYTES)
            {
                through = at.id;
                break;
            }
        }
        let more = through < last;
        Ok(Arrivals {
            articles,
            through,
            more,
        })
    }

    /// Also says how many of the ids it got through.
    fn until_full<T>(&mut self, ids: &[EntryId], load: Load<'t, T>) -> Result<(Vec<T>, usize)> {
        let (mut items, mut taken) = (Vec::new(), 0);
        for &id in ids {
            if taken % READ_AHEAD == 0 {
                self.upcoming = ids[taken..].iter().take(READ_AHEAD).copied().collect();
            }
            let loaded = load(self, id);
            items.extend(self.tx.unless_damaged(loaded)?.flatten());
            taken += 1;
            if self.holds(ANSWER_BYTES) || self.content_bytes >= CONTENT_BYTES {
                break;
            }
        }
        Ok((items, taken))
    }

    /// Reads the rows of the upcoming entries, with one request for each kind.
    fn read_ahead(&mut self, part: Part) -> Result<()> {
        let (tx, ids) = (self.tx, std::mem::take(&mut self.upcoming));
        let (mut places, mut feeds) = (Vec::new(), Vec::new());
        for at in self.views.read_ahead(tx, &ids)? {
            let view = tx.unless_damaged(self.views.get(tx, at.feed))?;
            if let Some(view) = view.filter(|view| view.index.live.contains(at.seq)) {
                places.push(at);
                feeds.push(view.listed_as());
            }
        }
        let account = self.views.account;
        tx.read_ahead(SUBSCRIPTIONS, feeds.iter().map(|feed| (account, *feed)))?;
        tx.read_ahead(FEEDS, feeds)?;
        let entries = self.index.all(tx, places)?;
        let blocks = BTreeSet::from_iter(entries.iter().map(|(at, entry)| (at.feed, entry.block)));
        blocks::read_ahead(tx, &blocks, part)?;

        let (mut pages, mut articles, before) = (Vec::new(), Vec::new(), self.blocks.bytes_read);
        for (at, entry) in entries {
            let header = tx.unless_damaged(self.blocks.header(tx, at.feed, &entry))?;
            if let Some(header) = header
                && let Some(page) = page_of(&entry, &header)
            {
                pages.extend(header.image.is_none().then_some(page));
                let is_wanted = part == Part::Body
                    && tx.unless_damaged(self.wants_full_text(at))? == Some(true);
                articles.extend(is_wanted.then_some(page));
            }
            if self.holds(ANSWER_BYTES) {
                break;
            }
        }
        // They are counted when their entries are loaded.
        self.blocks.bytes_read = before;
        tx.read_ahead(PAGES, pages)?;
        full_text::read_ahead(tx, articles)
    }

    fn wants_full_text(&mut self, at: Location) -> Result<bool> {
        let view = self.views.get(self.tx, at.feed)?;
        let (has_asked, feed) = (view.row.has(Mark::FullText, at.seq), view.listed_as());
        Ok(has_asked || (self.label(feed)?.placement).is_some_and(|it| it.options.full_text))
    }

    fn holds(&self, bytes: usize) -> bool {
        self.blocks.bytes_read + self.growth >= bytes
    }

    fn entry_at(&mut self, at: Location) -> Result<Entry> {
        let tx = self.tx;
        let indexed = self.index.get(tx, at.feed, at.seq)?;
        let header = self.blocks.header(tx, at.feed, &indexed)?;
        let image = match page_of(&indexed, &header).filter(|_| header.image.is_none()) {
            Some(page) => (tx.get(PAGES, page)?).and_then(|page| page.image().cloned()),
            None => header.image,
        };
        let feed = self.views.get(tx, at.feed)?.listed_as();
        let label = self.label(feed)?;
        let row = &self.views.get(tx, at.feed)?.row;
        let labels = row.marks.keys().filter(|mark| row.has(**mark, at.seq));
        Ok(Entry {
            id: at.id,
            feed,
            feed_title: label.title,
            feed_site_url: label.site_url,
            feed_icon: label.icon,
            placement: label.placement,
            guid: header.guid,
            url: header.url,
            comments: header.comments,
            title: header.title,
            author: header.author,
            categories: header.categories,
            published: header.published,
            updated: header.updated,
            arrived: row.arrival(at.seq, indexed.arrived),
            date: indexed.date,
            image,
            excerpt: header.excerpt,
            language: header.language,
            direction: header.direction,
            enclosures: header.enclosures,
            read: row.has(Mark::Read, at.seq),
            starred: row.has(Mark::Starred, at.seq),
            labels: labels.filter_map(|mark| mark.label()).collect(),
        })
    }

    fn label(&mut self, feed: FeedId) -> Result<FeedLabel> {
        Ok(match self.labels.entry(feed) {
            btree_map::Entry::Occupied(label) => label.get().clone(),
            btree_map::Entry::Vacant(label) => {
                let record = self.tx.need(FEEDS, feed)?;
                let row = self.tx.get(SUBSCRIPTIONS, (self.views.account, feed))?;
                let placement = row.as_ref().map(|row| Placement {
                    folder: row.settings.folder.clone(),
                    options: row.options,
                });
                let own = match row {
                    Some(row) => row.settings.title,
                    None => self.views.get(self.tx, feed)?.row.name.clone(),
                };
                let new = FeedLabel {
                    title: feeds::title(own, &record),
                    site_url: record.site_url,
                    icon: record.icon.shown,
                    placement,
                };
                label.insert(new).clone()
            }
        })
    }
}

fn page_of(entry: &IndexEntry, header: &EntryHeader) -> Option<UrlKey> {
    let page = full_text::page_of(entry, header.url.as_ref());
    page.as_ref().map(UrlKey::of)
}
