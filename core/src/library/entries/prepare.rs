//! Getting a response's entries ready, on any core, so that the one writer has little left to do.

use serde::{Deserialize, Serialize};
use url::Url;

use super::blocks::{Block, BlockWriter, Encoded};
use super::identities::Known;
use super::index::{FeedIndex, IndexReader, tag};
use crate::bot::records::{FeedId, UrlKey};
use crate::content::{Entry, Feed, Identity, Match, identify};
use crate::library::imports::clues::Clues;
use crate::library::{duplicates, full_text};
use crate::storage::{Result, Transaction};
use crate::time::Wall;

pub struct Prepared {
    pub delivery: Delivery,
    /// Entries that were not stored before.
    pub new_entries: u32,
    /// The pages to read for preview images (P7), without those of entries that retention removed.
    pub pages: Vec<Url>,
    /// The pages to read for their articles, if a subscriber wants that (A1).
    pub articles: Vec<Url>,
    pub owner_allows_articles: bool,
}

/// A response's entries, ready for the writer.
#[derive(Clone, Serialize, Deserialize)]
pub struct Delivery {
    /// The feed, and the revision of its index, for which the items' verdicts hold.
    pub(super) judged_for: Option<(FeedId, u64)>,
    /// In the order of the response.
    pub(super) items: Vec<Item>,
    pub(super) blocks: Vec<Block>,
    /// False if the response was cut short, so that it does not show what the feed has dropped.
    pub(super) complete: bool,
    /// Whether another feed has the link of one of its entries.
    pub(super) may_repeat: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Item {
    pub identity: Identity,
    pub verdict: Match<u32>,
    pub date: Option<Wall>,
    pub page: Option<u32>,
    /// What finds its imported twins, if it may be new.
    pub clues: Option<Clues>,
    /// Which of the blocks it is in, and where; oldest first. It is in none if it is not needed.
    pub slot: Option<(u32, u8)>,
}

impl Delivery {
    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        let blocks = self.blocks.iter().map(|block| block.bytes.len());
        size_of_val(self.items.as_slice()) + blocks.sum::<usize>()
    }
}

/// Tells a response's new and changed entries from those that `known` has, and compresses them.
/// After a move it compresses them all, since they may turn out to belong to another feed.
pub fn prepare(
    tx: &Transaction,
    known: Option<FeedId>,
    moved: bool,
    mut feed: Feed,
) -> Result<Prepared> {
    let now = tx.now().wall;
    let (index, stored) = match known {
        Some(id) => {
            let index = FeedIndex::of(tx, id)?;
            if let Some(last) = index.len.checked_sub(1) {
                // Damage that the writer would meet must fail the refresh, or its validators
                // would be stored without its entries.
                IndexReader::default().get(tx, id, last)?;
            }
            let stored = Known::of(tx, id, &index)?;
            (index, stored)
        }
        None => Default::default(),
    };
    let identities = identify(&feed.entries);
    let verdicts = stored.verdicts(&identities);
    let item = |((entry, identity), verdict): ((&Entry, Identity), Match<u32>)| Item {
        identity,
        verdict,
        date: entry.date(),
        page: entry.page().map(|page| tag(UrlKey::of(&page))),
        clues: (moved || !matches!(verdict, Match::Unchanged(_))).then(|| Clues::of_entry(entry)),
        slot: None,
    };
    let mut items = Vec::from_iter(feed.entries.iter().zip(identities).zip(verdicts).map(item));

    let is_wanted = |item: &Item| match item.verdict {
        Match::Repeated => false,
        verdict => moved || verdict.stored().is_none_or(|seq| index.live.contains(seq)),
    };
    let positions = Vec::from_iter((0..items.len()).filter(|&at| is_wanted(&items[at])));
    let mut wanted = items.iter().map(is_wanted);
    feed.entries.retain(|_| wanted.next() == Some(true));
    let pages = feed.preview_pages(now);
    let wants_articles = known.map_or(Ok(false), |feed| full_text::is_wanted(tx, feed));
    let wants_articles = tx.unless_damaged(wants_articles)? == Some(true);
    let articles = if wants_articles {
        feed.article_pages(now)
    } else {
        Vec::new()
    };

    // Feeds list their newest first, which decides between equal dates.
    let mut wanted = Vec::from_iter(positions.into_iter().zip(&mut feed.entries).rev());
    wanted.retain(|(at, _)| moved || !matches!(items[*at].verdict, Match::Unchanged(_)));
    wanted.sort_by_key(|(_, entry)| entry.sort_time(now));
    let mut blocks = BlockWriter::default();
    for (at, entry) in wanted {
        let encoded = Encoded::new(
            std::mem::take(entry),
            feed.language.as_deref(),
            feed.direction,
        )?;
        items[at].slot = Some(blocks.push(encoded)?);
    }
    let new_entries = items.iter().filter(|item| item.verdict == Match::New);
    let links = new_entries
        .clone()
        .filter_map(|item| Some(item.clues?.link()));
    let may_repeat = match known.filter(|_| index.len > 0) {
        Some(feed) => duplicates::is_any_shared(tx, feed, links)?,
        None => false,
    };
    Ok(Prepared {
        new_entries: new_entries.count() as u32,
        delivery: Delivery {
            judged_for: known.map(|feed| (feed, index.revision)),
            items,
            blocks: blocks.finish()?,
            complete: feed.complete,
            may_repeat,
        },
        pages,
        articles,
        owner_allows_articles: wants_articles && full_text::owner_allows(tx)?,
    })
}
