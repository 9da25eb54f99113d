//! Storing a response's entries (F8). This runs in the one writer, so it only points at blocks.

use std::collections::BTreeMap;

use super::arrivals::Arrival;
use super::identities::{IDENTITIES, Known, Stored};
use super::index::{
    CHUNK, FEED_INDEXES, FeedIndex, INDEX_CHUNKS, IndexEntry, IndexReader, Seqs, set_in_chunks,
};
use super::prepare::{Delivery, Item};
use super::{blocks, log};
use crate::bot::records::FeedId;
use crate::content::{Identity, Match};
use crate::library::state::State;
use crate::library::{EntryId, duplicates, imports, merge};
use crate::storage::{Result, Transaction};

/// What a response does to its feed.
#[derive(Default)]
struct Plan {
    /// Oldest first.
    new: Vec<Item>,
    changed: BTreeMap<u32, Item>,
    /// The stored entries that it lists.
    listed: Seqs,
    /// Those of its blocks that hold an entry which is not needed after all.
    wasteful_blocks: Vec<u32>,
}

/// Reads at once the rows that new entries of these feeds are added to.
pub fn read_ahead(tx: &Transaction, feeds: &[FeedId]) -> Result<()> {
    tx.read_ahead(FEED_INDEXES, feeds.iter().copied())?;
    // Whatever fails here fails again for its own feed.
    let last_chunk = |&feed| Some((feed, FeedIndex::of(tx, feed).ok()?.len / CHUNK));
    let chunks = Vec::from_iter(feeds.iter().filter_map(last_chunk));
    tx.read_ahead(INDEX_CHUNKS, chunks.iter().copied())?;
    tx.read_ahead(IDENTITIES, chunks)
}

/// With `moved`, these are the first entries from the feed's new address.
pub fn ingest(
    tx: &mut Transaction,
    feed: FeedId,
    mut delivery: Delivery,
    moved: bool,
) -> Result<()> {
    let mut index = FeedIndex::of(tx, feed)?;
    if delivery.judged_for != Some((feed, index.revision)) {
        let offered = Vec::from_iter(delivery.items.iter().map(|item| item.identity));
        let verdicts = Known::of(tx, feed, &index)?.verdicts(&offered);
        (delivery.items.iter_mut().zip(verdicts))
            .for_each(|(item, verdict)| item.verdict = verdict);
    }
    let mut plan = Plan::new(&index, delivery.items, moved);
    if !delivery.complete && !moved {
        plan.listed |= &index.listed;
    }
    let has_content = !plan.new.is_empty() || !plan.changed.is_empty();
    if !has_content && plan.listed == index.listed && !moved {
        return Ok(());
    }
    if moved {
        merge::set_aside(tx, feed, &mut index, &plan.listed)?;
    }
    index.listed = plan.listed;
    index.revision += 1;
    let new = (index.len..).zip(&plan.new);
    let clues = Vec::from_iter(new.filter_map(|(seq, item)| Some((seq, item.clues?))));
    let mut added = Vec::new();
    if has_content {
        let first_block = blocks::store(tx, feed, &mut index, delivery.blocks)?.start;
        let wasteful = plan.wasteful_blocks.iter();
        index
            .stale_blocks
            .extend(wasteful.map(|block| first_block + block));
        update(tx, feed, &mut index, first_block, plan.changed, moved)?;
        added = append(tx, feed, &mut index, first_block, plan.new)?;
    }
    index.save(tx, feed)?;
    if index.has_inherited {
        merge::replace_inherited(tx, feed, &added)?;
    }
    if delivery.may_repeat && !moved {
        let new = index.len - added.len() as u32..index.len;
        let folded = tx.attempt(|tx| duplicates::fold_new(tx, feed, new));
        tx.unless_damaged(folded)?;
    }
    imports::on_delivery(tx, feed, &clues)
}

impl Plan {
    fn new(index: &FeedIndex, items: Vec<Item>, moved: bool) -> Plan {
        let mut plan = Plan::default();
        for mut item in items {
            // Whoever ran the old address must have no say in what the new one's readers see, so
            // after a move every entry is written afresh, and none counts as removed.
            if let Some(seq) = item.verdict.stored().filter(|_| moved) {
                let is_live = index.live.contains(seq);
                item.verdict = if is_live {
                    Match::Changed(seq)
                } else {
                    Match::New
                };
            }
            plan.listed.extend(item.verdict.stored());
            match (item.verdict, item.slot) {
                (_, None) => {}
                (Match::New, Some(_)) => plan.new.push(item),
                (Match::Changed(seq), Some(_)) if index.live.contains(seq) => {
                    plan.changed.insert(seq, item);
                }
                (_, Some((block, _))) => plan.wasteful_blocks.push(block),
            }
        }
        plan.new.sort_by_key(|item| item.slot);
        plan
    }
}

impl Item {
    fn point(&self, entry: &mut IndexEntry, first_block: u32) {
        let (block, slot) = self.slot.unwrap_or_default();
        (entry.page, entry.block, entry.slot) = (self.page, first_block + block, slot);
    }
}

fn update(
    tx: &mut Transaction,
    feed: FeedId,
    index: &mut FeedIndex,
    first_block: u32,
    changed: BTreeMap<u32, Item>,
    moved: bool,
) -> Result<()> {
    let (mut entries, mut identities) = (BTreeMap::new(), BTreeMap::new());
    let (mut reader, now) = (IndexReader::default(), tx.now().wall);
    for (seq, item) in changed {
        let mut entry = reader.get(tx, feed, seq)?;
        index.stale_blocks.insert(entry.block);
        item.point(&mut entry, first_block);
        if moved {
            entry.date = item
                .date
                .filter(|date| *date <= now)
                .unwrap_or(entry.arrived);
            index.note_date(seq, entry.date);
        }
        entries.insert(seq, entry);
        identities.insert(seq, Some(Stored(item.identity)));
    }
    log::note_edits(tx, &Vec::from_iter(entries.values().map(|entry| entry.id)))?;
    set_in_chunks(tx, INDEX_CHUNKS, feed, entries)?;
    set_in_chunks(tx, IDENTITIES, feed, identities)
}

/// Gives the seq and the identity of each new entry.
pub(super) fn append(
    tx: &mut Transaction,
    feed: FeedId,
    index: &mut FeedIndex,
    first_block: u32,
    new: Vec<Item>,
) -> Result<Vec<(u32, Identity)>> {
    if new.is_empty() {
        return Ok(Vec::new());
    }
    let (count, arrived) = (new.len() as u64, tx.now().wall);
    let state = State::update(tx, |state| {
        state.last_entry.0 += count;
        state.entries += count;
    })?;
    let first_id = state.last_entry.0 - count + 1;
    let arrival = Arrival {
        first: EntryId(first_id),
        feed,
        first_seq: index.len,
        count: count as u32,
        at: tx.now(),
    };
    arrival.store(tx)?;
    let (mut entries, mut added) = (BTreeMap::new(), Vec::new());
    for (id, item) in (first_id..).map(EntryId).zip(new) {
        let mut entry = IndexEntry {
            id,
            // A missing or future date must not pin an entry to the top of every list.
            date: item.date.map_or(arrived, |date| date.min(arrived)),
            arrived,
            page: None,
            block: 0,
            slot: 0,
        };
        item.point(&mut entry, first_block);
        let seq = index.push(&entry);
        index.listed.insert(seq);
        entries.insert(seq, entry);
        added.push((seq, item.identity));
    }
    set_in_chunks(tx, INDEX_CHUNKS, feed, entries)?;
    let identities = added
        .iter()
        .map(|&(seq, identity)| (seq, Some(Stored(identity))));
    set_in_chunks(tx, IDENTITIES, feed, identities.collect())?;
    Ok(added)
}
