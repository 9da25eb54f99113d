//! One feed's entries, in the order they arrived. An entry's position in that order is its `seq`.
//!
//! Sets of entries (stored, read, starred) are bitmaps of seqs, so a new entry costs nothing per
//! subscriber and counting reads no entry. What is kept per entry is kept in chunks.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use roaring::RoaringBitmap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::arrivals::Location;
use crate::bot::records::{FeedId, UrlKey};
use crate::library::EntryId;
use crate::storage::{Result, StoreError, Table, Transaction};
use crate::time::Wall;

pub const FEED_INDEXES: Table<FeedId, FeedIndex> = Table::new("feed_indexes");
pub const INDEX_CHUNKS: Table<(FeedId, u32), Vec<IndexEntry>> = Table::new("index_chunks");

pub type Seqs = RoaringBitmap;

/// The entries in one chunk. That many identities fit a page.
pub const CHUNK: u32 = 64;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FeedIndex {
    /// Changes whenever the same response could have another effect.
    pub revision: u64,
    /// The seqs given out so far.
    pub len: u32,
    /// The entries that have not been removed.
    pub live: Seqs,
    /// Those of the feed's latest response.
    pub listed: Seqs,
    /// Those that came only from an earlier address, which later subscribers never see.
    pub foreign: Seqs,
    /// Those that are past the retention period, and stay only for newcomers and for those who marked them.
    pub expired: Seqs,
    /// One for each chunk.
    pub spans: Vec<Span>,
    pub last_arrival: Option<Wall>,
    /// The block numbers given out so far.
    pub blocks: u32,
    /// Blocks with room for more, and blocks that hold an entry which has changed or gone.
    pub small_blocks: BTreeSet<u32>,
    pub stale_blocks: BTreeSet<u32>,
    pub merged_into: Option<FeedId>,
    /// Whether some of its readers hold entries from elsewhere that it may yet deliver too.
    pub has_inherited: bool,
    /// It shows nothing until a fetch proves that its address still gives these entries.
    pub dormant: bool,
}

/// Enough of a chunk to tell whether a list needs to read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub earliest: Wall,
    pub latest: Wall,
    pub last_id: EntryId,
    /// The earliest and the latest of its arrivals.
    #[serde(default)]
    pub arrived: (Wall, Wall),
}

/// What sorts an entry, and where the rest of it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct IndexEntry {
    pub id: EntryId,
    /// It does not follow the publisher's edits, so that cursors stay valid.
    pub date: Wall,
    pub arrived: Wall,
    /// The [`tag`] of its article page.
    pub page: Option<u32>,
    pub block: u32,
    pub slot: u8,
}

pub fn seqs_of(chunk: u32) -> Range<u32> {
    chunk * CHUNK..(chunk + 1) * CHUNK
}

/// A short stand-in for a key, where mistaking one for another costs only a second look.
pub fn tag(UrlKey([a, b, c, d, ..]): UrlKey) -> u32 {
    u32::from_be_bytes([a, b, c, d])
}

/// The keys that have this [`tag`].
pub fn keys_with(tag: u32) -> RangeInclusive<UrlKey> {
    let first = u128::from(tag) << 96;
    UrlKey(first.to_be_bytes())..=UrlKey((first | (u128::MAX >> 32)).to_be_bytes())
}

impl FeedIndex {
    pub fn of(tx: &Transaction, feed: FeedId) -> Result<FeedIndex> {
        Ok(tx.get(FEED_INDEXES, feed)?.unwrap_or_default())
    }

    pub fn save(&mut self, tx: &mut Transaction, feed: FeedId) -> Result<()> {
        for seqs in [
            &mut self.live,
            &mut self.listed,
            &mut self.foreign,
            &mut self.expired,
        ] {
            seqs.optimize();
        }
        tx.put(FEED_INDEXES, feed, self)
    }

    pub fn update(
        tx: &mut Transaction,
        feed: FeedId,
        change: impl FnOnce(&mut FeedIndex),
    ) -> Result<()> {
        let mut index = FeedIndex::of(tx, feed)?;
        change(&mut index);
        index.save(tx, feed)
    }

    /// Gives the next seq to an entry.
    pub fn push(&mut self, entry: &IndexEntry) -> u32 {
        let (seq, IndexEntry { id, date, .. }) = (self.len, *entry);
        match self.spans.get_mut((seq / CHUNK) as usize) {
            Some(span) => span.last_id = id,
            None => self.spans.push(Span {
                earliest: date,
                latest: date,
                last_id: id,
                arrived: (entry.arrived, entry.arrived),
            }),
        }
        self.note_date(seq, date);
        self.note_arrival(seq, entry.arrived);
        self.live.insert(seq);
        self.len += 1;
        self.last_arrival = Some(entry.arrived);
        seq
    }

    /// Widens the span of `seq` to hold `date`.
    pub fn note_date(&mut self, seq: u32, date: Wall) {
        let span = &mut self.spans[(seq / CHUNK) as usize];
        (span.earliest, span.latest) = (span.earliest.min(date), span.latest.max(date));
    }

    /// The same for an arrival. Those of one chunk are noted in order.
    pub fn note_arrival(&mut self, seq: u32, at: Wall) {
        if let Some(Span { arrived, .. }) = self.spans.get_mut((seq / CHUNK) as usize) {
            *arrived = match seq % CHUNK {
                0 => (at, at),
                _ => (arrived.0.min(at), arrived.1.max(at)),
            };
        }
    }

    /// How many of the seqs have an id up to `id`.
    pub fn seqs_through(&self, tx: &Transaction, feed: FeedId, id: EntryId) -> Result<u32> {
        let Some(chunk) = self.chunk_after(id) else {
            return Ok(self.len);
        };
        let entries = tx.need(INDEX_CHUNKS, (feed, chunk))?;
        Ok(chunk * CHUNK + entries.partition_point(|entry| entry.id <= id) as u32)
    }

    /// The first chunk that has a greater id than `id`.
    pub fn chunk_after(&self, id: EntryId) -> Option<u32> {
        let chunk = self.spans.partition_point(|span| span.last_id <= id);
        (chunk < self.spans.len()).then_some(chunk as u32)
    }
}

/// The feed that `feed` ended up in, after any merges.
pub fn successor(tx: &Transaction, mut feed: FeedId) -> Result<FeedId> {
    while let Some(into) = FeedIndex::of(tx, feed)?.merged_into {
        feed = into;
    }
    Ok(feed)
}

/// All of a feed's entries with their seqs, removed ones too.
pub fn entries_of(tx: &Transaction, feed: FeedId) -> Result<Vec<(u32, IndexEntry)>> {
    let mut entries = Vec::new();
    for row in tx.under(INDEX_CHUNKS, feed)? {
        let (chunk, chunk_entries) = row?;
        entries.extend((chunk * CHUNK..).zip(chunk_entries));
    }
    Ok(entries)
}

/// Reads entries of the index, and keeps the last chunk at hand.
#[derive(Default)]
pub struct IndexReader {
    key: Option<(FeedId, u32)>,
    entries: Vec<IndexEntry>,
}

impl IndexReader {
    /// Reads the chunks of these feeds and seqs at once.
    pub fn read_ahead(
        tx: &Transaction,
        places: impl IntoIterator<Item = (FeedId, u32)>,
    ) -> Result<()> {
        let chunks = places.into_iter().map(|(feed, seq)| (feed, seq / CHUNK));
        tx.read_ahead(INDEX_CHUNKS, BTreeSet::from_iter(chunks))
    }

    /// The entries at those of `places` that are undamaged, for the price of one read.
    pub fn all(
        &mut self,
        tx: &Transaction,
        places: Vec<Location>,
    ) -> Result<Vec<(Location, IndexEntry)>> {
        IndexReader::read_ahead(tx, places.iter().map(|at| (at.feed, at.seq)))?;
        let mut entries = Vec::with_capacity(places.len());
        for at in places {
            let entry = tx.unless_damaged(self.get(tx, at.feed, at.seq))?;
            entries.extend(entry.map(|entry| (at, entry)));
        }
        Ok(entries)
    }

    pub fn get(&mut self, tx: &Transaction, feed: FeedId, seq: u32) -> Result<IndexEntry> {
        let key = (feed, seq / CHUNK);
        if self.key != Some(key) {
            self.entries = tx.need(INDEX_CHUNKS, key)?;
            self.key = Some(key);
        }
        let entry = self.entries.get((seq % CHUNK) as usize).copied();
        entry.ok_or_else(|| StoreError::damaged(format_args!("the index of feed {feed} is short")))
    }
}

/// Sets what a chunked table has at some seqs, each of them taken or the next free one.
pub fn set_in_chunks<T: Copy + Serialize + DeserializeOwned>(
    tx: &mut Transaction,
    table: Table<(FeedId, u32), Vec<T>>,
    feed: FeedId,
    values: BTreeMap<u32, T>,
) -> Result<()> {
    let values = Vec::from_iter(values);
    for run in values.chunk_by(|a, b| a.0 / CHUNK == b.0 / CHUNK) {
        let key = (feed, run[0].0 / CHUNK);
        let mut chunk = tx.get(table, key)?.unwrap_or_default();
        for &(seq, value) in run {
            match chunk.get_mut((seq % CHUNK) as usize) {
                Some(taken) => *taken = value,
                None => chunk.push(value),
            }
        }
        tx.put(table, key, &chunk)?;
    }
    Ok(())
}
