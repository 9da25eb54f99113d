//! Dropping the entries that damage has taken, so that the rest of their feed is whole again.

use std::collections::BTreeMap;

use super::arrivals::{Arrival, Location};
use super::blocks::{BLOCKS, BlockReader};
use super::identities::IDENTITIES;
use super::index::{CHUNK, FeedIndex, INDEX_CHUNKS, IndexEntry, Seqs, entries_of, set_in_chunks};
use super::removal;
use crate::bot::records::{FeedId, Validators};
use crate::bot::store::FEEDS;
use crate::library::EntryId;
use crate::library::check::Problems;
use crate::storage::{Result, StoreError, Transaction, Unread};
use crate::time::{Now, Time, Wall};

/// Stands where an entry's own row of the index is lost. No block has its number.
fn placeholder(id: EntryId) -> IndexEntry {
    IndexEntry {
        id,
        date: Wall(0),
        arrived: Wall(0),
        page: None,
        block: u32::MAX,
        slot: 0,
    }
}

/// Works out a lost [`FeedIndex`] from the feed's chunks.
pub fn rebuild_index(tx: &mut Transaction, feed: FeedId) -> Result<()> {
    let (mut index, mut blocks) = (FeedIndex::default(), BlockReader::default());
    for (seq, entry) in entries_of(tx, feed)? {
        while index.len < seq {
            index.push(&placeholder(entry.id));
        }
        index.push(&entry);
        // Entries that were removed long ago have no block any more, and are no loss.
        if blocks.header(tx, feed, &entry).is_err() {
            index.live.remove(seq);
        }
    }
    let all_blocks = ((feed, 0), 0)..=((feed, u32::MAX), u32::MAX);
    let last_block = tx.last(BLOCKS.read_as::<Unread>(), all_blocks)?;
    index.blocks = last_block.map_or(0, |(((_, block), _), _)| block + 1);
    index.listed = index.live.clone();
    if let Some(record) = tx.get(FEEDS, feed)? {
        (index.merged_into, index.dormant) = (record.merged_into, record.dormant);
    }
    index.save(tx, feed)
}

/// Reads each of the feed's entries, drops those that cannot be read, and says how many are left.
pub fn drop_lost(
    tx: &mut Transaction,
    feed: FeedId,
    mut index: FeedIndex,
    problems: &mut Problems,
) -> Result<u64> {
    let (mut lost, mut blocks) = (Seqs::new(), BlockReader::default());
    for (chunk, span) in (0..).zip(&index.spans) {
        let (first, key) = (chunk * CHUNK, (feed, chunk));
        let len = CHUNK.min(index.len - first) as usize;
        if !tx.has(IDENTITIES, key)? {
            problems.push(format!(
                "feed {feed} may show up to {len} of its entries a second time"
            ));
            tx.put(IDENTITIES, key, &vec![None; len])?;
        }
        let Some(entries) = tx.get(INDEX_CHUNKS, key)? else {
            let gone = (first..first + CHUNK).collect::<Seqs>() & &index.live;
            problems.push(format!(
                "{} entries of feed {feed}, up to entry {}, are lost",
                gone.len(),
                span.last_id
            ));
            tx.put(INDEX_CHUNKS, key, &vec![placeholder(span.last_id); len])?;
            lost |= gone;
            continue;
        };
        for (seq, entry) in (first..)
            .zip(entries)
            .filter(|(seq, _)| index.live.contains(*seq))
        {
            let header = blocks.header(tx, feed, &entry);
            match (header, blocks.body(tx, feed, &entry)) {
                (Ok(_), Ok(_)) => restore_arrival(tx, feed, seq, &entry, problems)?,
                (Err(error), _) | (_, Err(error)) if !matches!(error, StoreError::Damaged(_)) => {
                    return Err(error);
                }
                (header, _) => {
                    let title = header.ok().and_then(|header| header.title);
                    let title = title.map(|title| format!(" ({title})")).unwrap_or_default();
                    problems.push(format!("entry {} of feed {feed}{title} is lost", entry.id));
                    lost.insert(seq);
                }
            }
        }
    }
    if !lost.is_empty() {
        removal::remove(tx, feed, &mut index, &lost)?;
        index.save(tx, feed)?;
        // Those that the feed still lists then come back with its next refresh.
        let forgotten = BTreeMap::from_iter(lost.iter().map(|seq| (seq, None)));
        set_in_chunks(tx, IDENTITIES, feed, forgotten)?;
        let mut record = tx.need(FEEDS, feed)?;
        record.validators = Validators::default();
        tx.put(FEEDS, feed, &record)?;
    }
    Ok(index.live.len())
}

fn restore_arrival(
    tx: &mut Transaction,
    feed: FeedId,
    seq: u32,
    entry: &IndexEntry,
    problems: &mut Problems,
) -> Result<()> {
    let (id, wall) = (entry.id, entry.arrived);
    if Location::of(tx, id)? == Some(Location { id, feed, seq }) {
        return Ok(());
    }
    problems.push(format!("entry {id} could not be found by its id"));
    let age = tx.now().wall.since(wall).as_millis() as u64;
    let time = Time(tx.now().time.0.saturating_sub(age));
    let arrival = Arrival {
        first: id,
        feed,
        first_seq: seq,
        count: 1,
        at: Now { time, wall },
    };
    arrival.store(tx)
}
