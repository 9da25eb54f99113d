//! One feed's entries, in the order they arrived. An entry's position in that order is its *place*.
//!
//! Sets of entries (stored, read, starred) are bitmaps of places, so a new entry costs nothing per
//! subscriber and counting reads no entry. What is kept per entry is kept in chunks of places.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use roaring::RoaringBitmap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serene_core::bot::policy;
use serene_core::bot::records::{AccountId, FeedId, UrlKey};
pub(super) use serene_core::content::Identity;
use serene_core::content::{Match, match_identities};
use serene_core::time::Wall;

use super::error::{Result, StoreError};
use super::model::EntryId;
use super::schema::{IDENTITIES, LINES, SHELVES};
use super::table::{Edit, Rows, Table};

pub(super) type Places = RoaringBitmap;

/// A chunk of identities just fits a page.
pub(super) const CHUNK: u32 = 64;
/// An entry is recognised among this many of its feed's latest, which bounds a refresh's work.
const MEMORY: u32 = 4 * policy::FEED_MAX_ENTRIES as u32;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Shelf {
    /// Changes whenever the same response could have another effect.
    pub revision: u64,
    /// The places given out so far.
    pub len: u32,
    /// The entries that have not been removed.
    pub live: Places,
    /// F6: the entries that came only from an earlier address.
    pub foreign: Places,
    /// One for each chunk.
    pub spans: Vec<Span>,
    pub last_arrival: Option<Wall>,
    /// Sorted.
    pub subscribers: Vec<AccountId>,
    /// The accounts that have a row of stars for this feed. Sorted.
    pub starred_by: Vec<AccountId>,
    pub merged_into: Option<FeedId>,
    /// Whether a subscriber may still hold entries of a feed that merged into this one.
    pub has_heirs: bool,
}

/// Enough of a chunk of lines to tell whether a list needs to read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Span {
    pub earliest: Wall,
    pub latest: Wall,
    pub last_id: EntryId,
}

/// What lists need of an entry.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Line {
    pub id: EntryId,
    /// Fixed on arrival, so that cursors stay valid.
    pub date: Wall,
    /// The [`tag`] of its article page.
    pub page: Option<u32>,
}

/// A short stand-in for a key, where mistaking one for another costs only a second look.
pub(super) fn tag(UrlKey([a, b, c, d, ..]): UrlKey) -> u32 {
    u32::from_be_bytes([a, b, c, d])
}

/// The keys that have this [`tag`].
pub(super) fn keys_with(tag: u32) -> RangeInclusive<UrlKey> {
    let first = u128::from(tag) << 96;
    UrlKey(first.to_be_bytes())..=UrlKey((first | (u128::MAX >> 32)).to_be_bytes())
}

impl Shelf {
    pub fn of(rows: &impl Rows, feed: FeedId) -> Result<Shelf> {
        Ok(rows.get(SHELVES, feed)?.unwrap_or_default())
    }

    /// Gives the next place to an entry.
    pub fn push(&mut self, line: &Line) {
        let Line { id, date, .. } = *line;
        match self.spans.get_mut((self.len / CHUNK) as usize) {
            Some(span) => {
                span.earliest = span.earliest.min(date);
                span.latest = span.latest.max(date);
                span.last_id = id;
            }
            None => self.spans.push(Span {
                earliest: date,
                latest: date,
                last_id: id,
            }),
        }
        self.live.insert(self.len);
        self.len += 1;
    }

    /// How many of the places have an id up to `id`.
    pub fn places_through(&self, rows: &impl Rows, feed: FeedId, id: EntryId) -> Result<u32> {
        let chunk = self.spans.partition_point(|span| span.last_id <= id);
        if chunk == self.spans.len() {
            return Ok(self.len);
        }
        let lines = rows.need(LINES, (feed, chunk as u32))?;
        Ok(chunk as u32 * CHUNK + lines.partition_point(|line| line.id <= id) as u32)
    }

    /// The identities that a refresh is matched against, removed entries' too, with their places.
    pub fn identities(&self, rows: &impl Rows, feed: FeedId) -> Result<Vec<(u32, Identity)>> {
        let mut identities = Vec::new();
        if self.len > 0 {
            let first = self.len.saturating_sub(MEMORY) / CHUNK;
            for row in rows.range(IDENTITIES, (feed, first)..=(feed, u32::MAX))? {
                let ((_, chunk), row) = row?;
                let places = (chunk * CHUNK..).zip(row);
                identities.extend(places.filter_map(|(place, identity)| Some((place, identity?))));
            }
        }
        Ok(identities)
    }
}

/// A feed's identities, and their places.
pub(super) struct Known(Vec<u32>, Vec<Identity>);

impl Known {
    pub fn new(identities: Vec<(u32, Identity)>) -> Known {
        let (places, identities) = identities.into_iter().unzip();
        Known(places, identities)
    }

    /// Which place, if any, each of `offered` has.
    pub fn verdicts(&self, offered: impl Iterator<Item = Identity>) -> Vec<Match<u32>> {
        let verdicts = match_identities(&Vec::from_iter(offered), &self.1).into_iter();
        verdicts
            .map(|found| found.map(|index| self.0[index]))
            .collect()
    }
}

/// The place that a verdict names.
pub(super) fn place_of(verdict: Match<u32>) -> Option<u32> {
    match verdict {
        Match::Changed(place) | Match::Unchanged(place) => Some(place),
        Match::New | Match::Repeated => None,
    }
}

/// Reads a feed's lines, and keeps the last chunk at hand.
#[derive(Default)]
pub(super) struct LineReader {
    key: Option<(FeedId, u32)>,
    lines: Vec<Line>,
}

impl LineReader {
    pub fn get(&mut self, rows: &impl Rows, feed: FeedId, place: u32) -> Result<Line> {
        let key = (feed, place / CHUNK);
        if self.key != Some(key) {
            self.lines = rows.need(LINES, key)?;
            self.key = Some(key);
        }
        let line = self.lines.get((place % CHUNK) as usize).copied();
        line.ok_or_else(|| StoreError::damaged(format_args!("feed {feed} lacks a line")))
    }
}

/// Adds to a sorted list, or removes from it.
pub(super) fn set_member(accounts: &mut Vec<AccountId>, account: AccountId, is_member: bool) {
    match (accounts.binary_search(&account), is_member) {
        (Err(index), true) => accounts.insert(index, account),
        (Ok(index), false) => _ = accounts.remove(index),
        _ => {}
    }
}

impl Edit<'_> {
    pub(super) fn put_shelf(&mut self, feed: FeedId, shelf: &mut Shelf) -> Result<()> {
        shelf.live.optimize();
        shelf.foreign.optimize();
        self.put(SHELVES, feed, shelf)
    }

    pub(super) fn change_shelf(
        &mut self,
        feed: FeedId,
        change: impl FnOnce(&mut Shelf),
    ) -> Result<()> {
        let mut shelf = Shelf::of(self, feed)?;
        change(&mut shelf);
        self.put_shelf(feed, &mut shelf)
    }

    /// Sets what a chunked table has at some places, each of them taken or the next free one.
    pub(super) fn set_places<T: Clone + Serialize + DeserializeOwned>(
        &mut self,
        table: Table<(FeedId, u32), Vec<T>>,
        feed: FeedId,
        values: BTreeMap<u32, T>,
    ) -> Result<()> {
        let values = Vec::from_iter(values);
        for run in values.chunk_by(|a, b| a.0 / CHUNK == b.0 / CHUNK) {
            let key = (feed, run[0].0 / CHUNK);
            let mut chunk = self.get(table, key)?.unwrap_or_default();
            for (place, value) in run {
                match chunk.get_mut((place % CHUNK) as usize) {
                    Some(taken) => *taken = value.clone(),
                    None => chunk.push(value.clone()),
                }
            }
            self.put(table, key, &chunk)?;
        }
        Ok(())
    }
}
