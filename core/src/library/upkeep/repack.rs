//! Rewriting blocks: to drop the entries that have changed or gone, and because entries mostly
//! arrive one at a time, and compress far better together.

use std::collections::{BTreeMap, BTreeSet};

use super::erasure::Selection;
use super::{Chore, ROWS_PER_STEP, Step, write_each};
use crate::bot::records::FeedId;
use crate::library::entries::blocks::{self, Block, BlockReader, BlockWriter};
use crate::library::entries::index::{
    FEED_INDEXES, FeedIndex, INDEX_CHUNKS, IndexEntry, IndexReader, entries_of, set_in_chunks,
};
use crate::storage::{Result, Transaction, after};

/// A feed's small blocks are joined once it has this many, so that an entry is rewritten few times.
const SMALL_BLOCKS: usize = 6;
/// One step reads about this much, which bounds its memory and its commit.
const STEP_BYTES: usize = 4 << 20;

/// New blocks for some of a feed's old ones.
struct Repacked {
    feed: FeedId,
    old_blocks: Vec<u32>,
    /// Each entry that was in them as it was then, and where it is among the new ones.
    entries: Vec<(u32, IndexEntry, (u32, u8))>,
    blocks: Vec<Block>,
}

/// Repacks every feed that needs it.
pub fn chore() -> Chore {
    let mut last = None;
    for_feeds(move |tx| {
        let (mut feeds, mut has_read) = (Vec::new(), false);
        for row in tx.range(FEED_INDEXES, after(last))?.take(ROWS_PER_STEP) {
            if let Some((feed, index)) = tx.unless_damaged(row)? {
                feeds.extend((!untidy_blocks(&index).is_empty()).then_some(feed));
                (last, has_read) = (Some(feed), true);
            }
        }
        Ok(has_read.then_some(feeds))
    })
}

/// Repacks erased feeds, whose other entries would else stay beside the starred ones.
pub fn stale_blocks_of(mut selection: Selection) -> Chore {
    for_feeds(move |tx| selection.next_erased(tx))
}

fn for_feeds(
    mut more: impl FnMut(&Transaction) -> Result<Option<Vec<FeedId>>> + Send + 'static,
) -> Chore {
    // Each feed comes with the block to go on from, so that the chore ends whatever its commits do.
    let mut queue: Vec<(FeedId, u32)> = Vec::new();
    Box::new(move |tx| {
        if queue.is_empty() {
            let Some(feeds) = more(tx)? else {
                return Ok(None);
            };
            queue.extend(feeds.into_iter().rev().map(|feed| (feed, 0)));
        }
        let (mut reader, mut repacked) = (BlockReader::default(), Vec::new());
        while reader.bytes_read < STEP_BYTES
            && let Some((feed, from)) = queue.pop()
        {
            if let Some(Some((one, rest))) =
                tx.unless_damaged(repack(tx, &mut reader, feed, from))?
            {
                queue.extend(rest.map(|from| (feed, from)));
                repacked.push(one);
            }
        }
        Ok(Some(if repacked.is_empty() {
            Step::Continue
        } else {
            write_each(repacked, store)
        }))
    })
}

fn untidy_blocks(index: &FeedIndex) -> BTreeSet<u32> {
    if index.stale_blocks.is_empty() && index.small_blocks.len() < SMALL_BLOCKS {
        return BTreeSet::new();
    }
    &index.stale_blocks | &index.small_blocks
}

/// Also gives the block to go on from, if the step is full before the feed is done.
fn repack(
    tx: &Transaction,
    reader: &mut BlockReader,
    feed: FeedId,
    from: u32,
) -> Result<Option<(Repacked, Option<u32>)>> {
    let index = FeedIndex::of(tx, feed)?;
    let untidy = untidy_blocks(&index).split_off(&from);
    if untidy.is_empty() {
        return Ok(None);
    }
    let mut by_block = BTreeMap::from_iter(untidy.into_iter().map(|block| (block, Vec::new())));
    for (seq, entry) in entries_of(tx, feed)? {
        if let Some(members) = by_block
            .get_mut(&entry.block)
            .filter(|_| index.live.contains(seq))
        {
            members.push((seq, entry));
        }
    }
    let (mut writer, mut old_blocks, mut entries) =
        (BlockWriter::default(), Vec::new(), Vec::new());
    while reader.bytes_read < STEP_BYTES
        && let Some((block, members)) = by_block.pop_first()
    {
        old_blocks.push(block);
        for (seq, entry) in members {
            entries.push((seq, entry, writer.push(reader.encoded(tx, feed, &entry)?)?));
        }
    }
    let blocks = writer.finish()?;
    let repacked = Repacked {
        feed,
        old_blocks,
        entries,
        blocks,
    };
    Ok(Some((repacked, by_block.into_keys().next())))
}

/// No entry ever moves into an old block, so all that can have happened meanwhile is that some left.
fn store(tx: &mut Transaction, repacked: Repacked) -> Result<()> {
    let Repacked {
        feed,
        old_blocks,
        entries,
        blocks,
    } = repacked;
    let mut index = FeedIndex::of(tx, feed)?;
    let first = blocks::store(tx, feed, &mut index, blocks)?.start;
    let (mut reader, mut moved) = (IndexReader::default(), BTreeMap::new());
    for (seq, before, (block, slot)) in entries {
        let block = first + block;
        if index.live.contains(seq) && reader.get(tx, feed, seq)? == before {
            moved.insert(
                seq,
                IndexEntry {
                    block,
                    slot,
                    ..before
                },
            );
        } else {
            index.stale_blocks.insert(block);
        }
    }
    set_in_chunks(tx, INDEX_CHUNKS, feed, moved)?;
    for block in old_blocks {
        blocks::delete(tx, feed, &mut index, block)?;
    }
    index.save(tx, feed)
}
