//! Entries: format 1's shelves, lines and packs become indexes and blocks.

use std::ops::Bound;

use super::Old;
use super::rows::{self, convert, decode};
use crate::bot::records::FeedId;
use crate::content::{self, Identity};
use crate::library::EntryId;
use crate::library::entries::arrivals::Arrival;
use crate::library::entries::blocks::{self, BlockWriter, Encoded, frames};
use crate::library::entries::identities::{IDENTITIES, Stored};
use crate::library::entries::index::{CHUNK, FeedIndex, INDEX_CHUNKS, IndexEntry};
use crate::storage::{Direction, Key, KeyRange, Result, Snapshot, StoreError, Transaction};

/// A pack held one entry of a response of up to 64 MiB, so a greater length is damage.
const LONGEST_PACK: usize = 1 << 30;

pub fn index(tx: &mut Transaction, old: Old) -> Result<()> {
    let shelf: rows::Shelf = old.value()?;
    let mut index = FeedIndex {
        revision: shelf.revision,
        len: shelf.len,
        // What the feed lists was not stored, so until its next response that is everything.
        listed: &shelf.live - &shelf.foreign,
        live: shelf.live,
        spans: convert(&shelf.spans)?,
        last_arrival: shelf.last_arrival,
        merged_into: shelf.merged_into,
        ..FeedIndex::default()
    };
    index.save(tx, old.key()?)
}

pub fn arrival(tx: &mut Transaction, old: Old) -> Result<()> {
    let head: rows::PackHead = old.value()?;
    let arrival = Arrival {
        first: old.key()?,
        feed: head.feed,
        first_seq: head.first_place,
        count: head.count,
        at: head.arrived,
    };
    arrival.store(tx)
}

/// One chunk of a feed's lines, with its identities and bodies. Both formats have chunks of 64.
pub fn chunk(tx: &mut Transaction, old: Old) -> Result<()> {
    let (key @ (feed, chunk), lines): ((FeedId, u32), Vec<rows::Line>) = (old.key()?, old.value()?);
    let identities = old.database.get("identities", old.key)?.unwrap_or_default();
    let identities: Vec<Option<rows::Identity>> = decode(&identities)?;
    let mut identities = Vec::from_iter(identities.iter().map(|old| old.as_ref().map(identity)));
    let mut index = FeedIndex::of(tx, feed)?;
    let (mut packs, mut writer, mut entries) =
        (Packs::new(old.database), BlockWriter::default(), Vec::new());
    for ((seq, line), identity) in (chunk * CHUNK..).zip(lines).zip(&mut identities) {
        let mut indexed = IndexEntry {
            id: line.id,
            date: line.date,
            arrived: line.date,
            page: line.page,
            block: u32::MAX,
            slot: 0,
        };
        if index.live.contains(seq)
            && let Some((body, head)) = tx.unless_damaged(packs.body(line.id))?
        {
            indexed.arrived = head.arrived.wall;
            let language = body.language.clone();
            let entry = entry(body)?;
            *identity = identity.map(|Stored(old)| Stored(old.refreshed(&entry)));
            let (block, slot) = writer.push(Encoded::new(entry, language.as_deref(), None)?)?;
            (indexed.block, indexed.slot) = (index.blocks + block, slot);
        }
        index.note_arrival(seq, indexed.arrived);
        entries.push(indexed);
    }
    blocks::store(tx, feed, &mut index, writer.finish()?)?;
    tx.put(INDEX_CHUNKS, key, &entries)?;
    tx.put(IDENTITIES, key, &identities)?;
    index.save(tx, feed)
}

fn identity(old: &rows::Identity) -> Stored {
    let traits = old.traits.map(u32::to_le_bytes);
    let parts = [
        &old.key[..],
        &old.whole.to_le_bytes(),
        traits.as_flattened(),
        &old.rank.to_le_bytes(),
    ]
    .concat();
    Stored(Identity::from_bytes(std::array::from_fn(|at| parts[at])))
}

fn entry(body: rows::Body) -> Result<content::Entry> {
    Ok(content::Entry {
        url: body.url,
        title: body.title,
        author: body.author,
        published: body.published,
        updated: body.updated,
        image: body.image,
        enclosures: convert(&body.enclosures)?,
        content: convert(&body.content)?,
        ..content::Entry::default()
    })
}

/// Reads the bodies of format 1, and keeps the last pack at hand.
struct Packs<'a> {
    database: &'a dyn Snapshot,
    open: Option<(EntryId, rows::PackHead, Vec<u8>)>,
}

impl<'a> Packs<'a> {
    fn new(database: &'a dyn Snapshot) -> Packs<'a> {
        Packs {
            database,
            open: None,
        }
    }

    fn body(&mut self, id: EntryId) -> Result<(rows::Body, &rows::PackHead)> {
        let holds_it = |(first, head, _): &(EntryId, rows::PackHead, _)| {
            (first.0..first.0 + u64::from(head.count)).contains(&id.0)
        };
        let pack = match self.open.take().filter(holds_it) {
            Some(pack) => pack,
            None => self.read(id)?,
        };
        let (first, head, plain) = &*self.open.insert(pack);
        let frame = frames(plain).nth((id.0 - first.0) as usize);
        Ok((decode(frame.unwrap_or_default())?, head))
    }

    fn read(&self, id: EntryId) -> Result<(EntryId, rows::PackHead, Vec<u8>)> {
        let lost = || StoreError::damaged(format_args!("entry {id} has no body"));
        let up_to_it = KeyRange(Bound::Unbounded, Bound::Included(id.to_bytes()));
        let mut packs = self
            .database
            .range("packs", up_to_it, Direction::Backward)?;
        let (key, head) = packs.next().ok_or_else(lost)??;
        let (first, head): (_, rows::PackHead) = (
            EntryId::take(&mut &key[..]).ok_or_else(lost)?,
            decode(&head)?,
        );
        let pieces = KeyRange(
            Bound::Included(key),
            Bound::Included((first, u32::MAX).to_bytes()),
        );
        let mut compressed = Vec::new();
        for piece in self.database.range("pieces", pieces, Direction::Forward)? {
            compressed.extend(piece?.1);
        }
        let plain = blocks::decompress(&compressed, head.bytes.min(LONGEST_PACK));
        Ok((first, head, plain.ok_or_else(lost)?))
    }
}
