//! What a feed's last subscriber leaves behind: queued pages (F1) and, if the feed has credentials,
//! all that nobody has starred (S2).
//!
//! The store finds these, but the engine changes the rows of feeds and of queued pages, since it
//! may be holding them.

use std::collections::{BTreeMap, BTreeSet};

use serene_core::bot::command::Abandoned;
use serene_core::bot::records::{AddressRecord, FeedId, Key, PageRecord, UrlKey};

use super::Store;
use super::error::Result;
use super::ingest::removable;
use super::schema::{ADDRESSES, ALIASES, FEEDS, IDENTITIES, LINES, PAGE_QUEUE, PAGES, STARS};
use super::shelf::{Places, Shelf, keys_with, tag};
use super::source::successor;
use super::table::{Edit, Rows, Snapshot};

/// Whether the feed has a subscriber, or has merged into one that has.
fn is_read(rows: &impl Rows, feed: FeedId) -> Result<bool> {
    let shelf = Shelf::of(rows, successor(rows, feed)?)?;
    Ok(!shelf.subscribers.is_empty())
}

/// Whether the feed is erased, and neither a star nor a wait needs its address to lead to it.
fn is_finished(rows: &impl Rows, feed: FeedId) -> Result<bool> {
    let record = rows.need(FEEDS, feed)?;
    Ok(record.address.is_erased()
        && record.title.is_none()
        && !record.has_waits(rows.now().time)
        && Shelf::of(rows, feed)?.len == 0)
}

/// The pages that a feed's entries link to, and now and then another with the same [`tag`].
fn linked_pages(rows: &impl Rows, feed: FeedId) -> Result<Vec<(UrlKey, PageRecord)>> {
    let mut pages = Vec::new();
    for row in rows.under(LINES, feed)? {
        for link in row?.1.into_iter().filter_map(|line| line.page) {
            for page in rows.range(PAGES, keys_with(link))? {
                pages.push(page?);
            }
        }
    }
    Ok(pages)
}

impl Snapshot {
    /// The private feeds that have something left to erase.
    pub(crate) fn abandoned(&self) -> Result<Vec<Abandoned>> {
        let private = self.range(ALIASES, ..)?.map(|row| Ok(row?.0.1));
        let mut feeds = Vec::new();
        for feed in private.collect::<Result<BTreeSet<FeedId>>>()? {
            if is_read(self, feed)? {
                continue;
            }
            let (record, shelf) = (self.need(FEEDS, feed)?, Shelf::of(self, feed)?);
            let unstarred = removable(self, feed, &shelf, shelf.live.clone())?;
            let starred = unstarred != shelf.live;
            let has_traces = !starred && (shelf.len > 0 || record.title.is_some());
            if !record.address.is_erased() || !unstarred.is_empty() || has_traces {
                feeds.push(Abandoned { feed, starred });
            }
        }
        Ok(feeds)
    }

    /// The queued pages that `feeds` link to, and no feed with a subscriber does.
    pub(crate) fn unwanted_pages(&self, feeds: &[FeedId]) -> Result<Vec<UrlKey>> {
        let mut queued = BTreeMap::<u32, BTreeSet<UrlKey>>::new();
        for &feed in feeds {
            if self.count(PAGE_QUEUE)? == 0 || is_read(self, feed)? {
                continue;
            }
            for (key, page) in linked_pages(self, feed)? {
                if page.place().is_some() {
                    queued.entry(tag(key)).or_default().insert(key);
                }
            }
        }
        let mut chunks = self.range(LINES, ..)?;
        while !queued.is_empty()
            && let Some(((feed, _), lines)) = chunks.next().transpose()?
        {
            for link in lines.into_iter().filter_map(|line| line.page) {
                if queued.contains_key(&link) && is_read(self, feed)? {
                    queued.remove(&link);
                }
            }
        }
        Ok(queued.into_values().flatten().collect())
    }
}

impl Store {
    /// Deletes the hashes of erased feeds' addresses, against which a password could be guessed.
    pub(crate) async fn forget_erased_addresses(&self) -> Result<()> {
        let find = |rows: &Snapshot| -> Result<_> {
            let mut finished = Vec::new();
            for row in rows.range(ALIASES, ..)? {
                let ((address, feed), ()) = row?;
                finished.extend(is_finished(rows, feed)?.then_some((address, feed)));
            }
            Ok(finished)
        };
        let finished = self.read(find).await?;
        if finished.is_empty() {
            return Ok(());
        }
        self.write(|edit| {
            (finished.into_iter()).try_for_each(|(address, feed)| edit.forget(address, feed))
        })
        .await
    }
}

impl Edit<'_> {
    /// Forgets the entries that nobody has starred, so that a new subscription stores them again.
    pub(super) fn erase(&mut self, feed: FeedId, address: Option<UrlKey>) -> Result<()> {
        if let Some(address) = address {
            self.put(ALIASES, (address, feed), &())?;
        }
        // It may have found a subscriber, and merged, while the engine waited for its fetch.
        if is_read(self, feed)? {
            return Ok(());
        }
        for (key, mut page) in linked_pages(self, feed)? {
            page.erase();
            self.put(PAGES, key, &page)?;
        }
        self.remove_entries(feed, Shelf::of(self, feed)?.live)?;
        let shelf = Shelf::of(self, feed)?;
        if !shelf.live.is_empty() {
            let removed = (0..shelf.len).collect::<Places>() - shelf.live;
            return self.forget_identities(feed, &removed);
        }
        for chunk in self.keys_under(LINES, feed)? {
            self.delete(LINES, (feed, chunk))?;
            self.delete(IDENTITIES, (feed, chunk))?;
        }
        for account in shelf.starred_by {
            self.delete(STARS, (account, feed))?;
        }
        let mut empty = Shelf {
            revision: shelf.revision + 1,
            merged_into: shelf.merged_into,
            ..Shelf::default()
        };
        self.put_shelf(feed, &mut empty)
    }

    fn forget(&mut self, address: UrlKey, feed: FeedId) -> Result<()> {
        if !is_finished(self, feed)? {
            return Ok(());
        }
        self.delete(ALIASES, (address, feed))?;
        let row = self.get(ADDRESSES, address)?;
        let Some(row) = row.filter(|row| row.feed == Some(feed)) else {
            return Ok(());
        };
        let row = AddressRecord { feed: None, ..row };
        if row.is_spent(self.now().time) {
            return self.delete_row(Key::Address(address));
        }
        self.put(ADDRESSES, address, &row)
    }
}
