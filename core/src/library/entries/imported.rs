//! Adding entries that no response delivered. They are not listed, and lead to no article page.

use std::ops::Range;

use super::blocks::{self, Block, BlockWriter, Encoded};
use super::index::FeedIndex;
use super::ingest;
use super::prepare::Item;
use crate::bot::records::FeedId;
use crate::content::{Entry, Match, identify};
use crate::storage::{Result, Transaction};

pub struct Packed {
    items: Vec<Item>,
    blocks: Vec<Block>,
}

/// Compresses entries, which is no work for the writer.
pub fn pack(entries: Vec<Entry>) -> Result<Packed> {
    let (mut items, mut blocks) = (Vec::new(), BlockWriter::default());
    for (identity, entry) in identify(&entries).into_iter().zip(entries) {
        items.push(Item {
            identity,
            verdict: Match::New,
            date: entry.date(),
            page: None,
            clues: None,
            slot: Some(blocks.push(Encoded::new(entry, None, None)?)?),
        });
    }
    let blocks = blocks.finish()?;
    Ok(Packed { items, blocks })
}

/// Gives their seqs.
pub fn store(tx: &mut Transaction, feed: FeedId, packed: Packed) -> Result<Range<u32>> {
    let mut index = FeedIndex::of(tx, feed)?;
    let first = index.len;
    let first_block = blocks::store(tx, feed, &mut index, packed.blocks)?.start;
    ingest::append(tx, feed, &mut index, first_block, packed.items)?;
    index.listed.clear();
    index.revision += 1;
    index.save(tx, feed)?;
    Ok(first..index.len)
}
