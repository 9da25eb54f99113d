//! Taking entries out of a feed. Their bytes stay in their blocks until those are repacked.

use super::arrivals;
use super::blocks;
use super::identities::IDENTITIES;
use super::index::{FeedIndex, INDEX_CHUNKS, IndexReader, Seqs, entries_of, set_in_chunks};
use super::log;
use crate::bot::records::FeedId;
use crate::library::state::State;
use crate::storage::{Result, Transaction};

/// Removes stored entries. Their identities stay, so they do not come back as new.
pub fn remove(
    tx: &mut Transaction,
    feed: FeedId,
    index: &mut FeedIndex,
    seqs: &Seqs,
) -> Result<()> {
    if seqs.is_empty() {
        return Ok(());
    }
    let (mut reader, mut ids) = (IndexReader::default(), Vec::new());
    for seq in seqs {
        let entry = reader.get(tx, feed, seq)?;
        index.stale_blocks.insert(entry.block);
        ids.push(entry.id);
    }
    log::note_edits(tx, &ids)?;
    index.live -= seqs;
    index.expired -= seqs;
    index.revision += 1;
    State::update(tx, |state| {
        state.entries = state.entries.saturating_sub(seqs.len())
    })
    .map(drop)
}

/// Lets every removed entry come back as new.
pub fn forget_removed(tx: &mut Transaction, feed: FeedId, index: &mut FeedIndex) -> Result<()> {
    let removed = (0..index.len).filter(|seq| !index.live.contains(*seq));
    set_in_chunks(
        tx,
        IDENTITIES,
        feed,
        removed.map(|seq| (seq, None)).collect(),
    )?;
    index.revision += 1;
    Ok(())
}

/// Deletes every trace of a feed's entries, all of which have been removed.
pub fn clear(tx: &mut Transaction, feed: FeedId, index: &mut FeedIndex) -> Result<()> {
    let ids = entries_of(tx, feed)?.into_iter().map(|(_, entry)| entry.id);
    arrivals::forget(tx, feed, &Vec::from_iter(ids))?;
    for block in &index.stale_blocks | &index.small_blocks {
        blocks::delete(tx, feed, index, block)?;
    }
    tx.delete_under(INDEX_CHUNKS, feed)?;
    tx.delete_under(IDENTITIES, feed)?;
    *index = FeedIndex {
        revision: index.revision + 1,
        blocks: index.blocks,
        merged_into: index.merged_into,
        dormant: index.dormant,
        ..FeedIndex::default()
    };
    Ok(())
}
