//! Which full articles outlive an erasure.
//!
//! An article holds its page's address, so it goes when that is erased. But a page is shared by all
//! entries that link to it, and one that somebody still has holds the same address anyway.

use std::collections::BTreeSet;

use super::{ROWS_PER_STEP, erasure};
use crate::address::fetchable;
use crate::bot::command::Erasure;
use crate::bot::records::{FeedId, UrlKey};
use crate::library::entries::blocks::BlockReader;
use crate::library::entries::index::{FEED_INDEXES, entries_of, keys_with};
use crate::library::full_text;
use crate::storage::{Result, Transaction, Unread, after};

/// Goes through every feed's entries, unless the erasures would delete no article.
pub(super) struct ArticleSearch {
    erasures: Vec<Erasure>,
    /// The pages with an article for which no entry has been found so far.
    doomed: BTreeSet<UrlKey>,
    spared: BTreeSet<UrlKey>,
    last: Option<FeedId>,
}

impl ArticleSearch {
    pub fn new(tx: &Transaction, erasures: Vec<Erasure>) -> Result<ArticleSearch> {
        let mut doomed = BTreeSet::new();
        if tx.unless_damaged(full_text::has_any(tx))? != Some(false) {
            for &page in erasures.iter().flat_map(|erasure| &erasure.pages) {
                let is_stored = tx.unless_damaged(full_text::is_stored(tx, page))?;
                doomed.extend((is_stored == Some(true)).then_some(page));
            }
        }
        Ok(ArticleSearch {
            erasures,
            doomed,
            spared: BTreeSet::new(),
            last: None,
        })
    }

    /// Reads the next feeds, and says whether there were any to read.
    pub fn step(&mut self, tx: &Transaction) -> Result<bool> {
        let before = self.last;
        if !self.doomed.is_empty() {
            let rows = tx.range(FEED_INDEXES.read_as::<Unread>(), after(before))?;
            for row in rows.take(ROWS_PER_STEP) {
                if let Some((feed, Unread)) = tx.unless_damaged(row)? {
                    tx.unless_damaged(self.read(tx, feed))?;
                    self.last = Some(feed);
                }
            }
        }
        Ok(self.last != before)
    }

    fn read(&mut self, tx: &Transaction, feed: FeedId) -> Result<()> {
        let mut entries = entries_of(tx, feed)?;
        let may_be_doomed = |tag| self.doomed.range(keys_with(tag)).next().is_some();
        entries.retain(|(_, entry)| entry.page.is_some_and(may_be_doomed));
        if entries.is_empty() {
            return Ok(());
        }
        let (staying, mut blocks) = (erasure::staying_entries(tx, feed)?, BlockReader::default());
        for (_, entry) in entries.iter().filter(|(seq, _)| staying.contains(*seq)) {
            let page = blocks.link(tx, feed, entry)?.and_then(fetchable);
            (self.spared).extend(page.and_then(|page| self.doomed.take(&UrlKey::of(&page))));
        }
        Ok(())
    }

    /// The erasures, without the pages whose articles stay.
    pub fn finish(mut self) -> Vec<Erasure> {
        for erasure in &mut self.erasures {
            erasure.pages.retain(|page| !self.spared.contains(page));
        }
        self.erasures
    }
}
