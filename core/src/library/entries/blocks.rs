//! Entries' headers and bodies, compressed together in blocks.
//!
//! A block holds some entries of one feed, and never changes. It is one zstd frame of the headers
//! and then the bodies, so the words that an excerpt shares with its body are stored once. The frame
//! is flushed after the headers, and follows their two lengths, so a list reads only the start of it.
//! It is stored in pieces of one page, since redb rounds a longer value up to a power of two.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{Read, Write};
use std::ops::Range;

use serde::{Deserialize, Serialize};
use url::Url;
use zstd::zstd_safe::{CCtx, CParameter, DCtx, ResetDirective};

use super::index::{FeedIndex, IndexEntry};
use crate::bot::records::FeedId;
use crate::content::{self, Content, Direction, Enclosure};
use crate::storage::{FirstField, Raw, Result, StoreError, Table, Transaction, Value};
use crate::time::Wall;

/// By feed, block and piece.
pub const BLOCKS: Table<((FeedId, u32), u32), Raw> = Table::new("blocks");

/// Showing one entry decompresses this much, unless the entry alone is longer.
const BLOCK_BYTES: usize = 64 << 10;
const BLOCK_ENTRIES: usize = 128;
/// A page, less the key, the checksums and redb's own bytes.
const PIECE_BYTES: usize = 4056;
const COMPRESSION_LEVEL: i32 = 1;
/// With that level's own, smaller table, the first headers are forgotten before their bodies come.
const HASH_BITS: u32 = 15;
/// Shorter matches cost a tenth of the time, and save a hundredth of the space.
const SHORTEST_MATCH: u32 = 7;
/// The decompressed blocks that one reader keeps at hand.
const CACHE_BYTES: usize = 4 << 20;
/// Reading ahead takes this many pieces of a block at most, which hold any of the usual length.
const PIECES_AHEAD: usize = BLOCK_BYTES.div_ceil(PIECE_BYTES);
const EXCERPT_CHARS: usize = 240;
/// The length of the headers, compressed and plain.
const LENGTHS_BYTES: usize = 2 * size_of::<u32>();

thread_local! {
    /// Setting one up costs a tenth of what a block does.
    static COMPRESSOR: RefCell<CCtx<'static>> = RefCell::default();
    static DECOMPRESSOR: RefCell<DCtx<'static>> = RefCell::default();
}

/// All of an entry but its content, as its publisher last sent it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct EntryHeader {
    /// First, so that it can be decoded alone.
    pub url: Option<Url>,
    pub title: Option<String>,
    pub author: Option<String>,
    pub published: Option<Wall>,
    pub updated: Option<Wall>,
    pub image: Option<Url>,
    pub enclosures: Vec<Enclosure>,
    pub language: Option<String>,
    pub direction: Option<Direction>,
    pub excerpt: String,
    /// The id that the publisher gave it.
    pub guid: Option<String>,
    pub categories: Vec<String>,
    pub comments: Option<Url>,
}

/// An entry's header and body, serialised.
pub struct Encoded([Vec<u8>; 2]);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Header,
    Body,
}

impl Encoded {
    pub fn new(
        entry: content::Entry,
        language: Option<&str>,
        direction: Option<Direction>,
    ) -> Result<Encoded> {
        let header = EntryHeader {
            url: entry.url,
            title: entry.title,
            author: entry.author,
            published: entry.published,
            updated: entry.updated,
            image: entry.image,
            enclosures: entry.enclosures,
            language: language.map(str::to_owned),
            direction,
            excerpt: entry.content.excerpt(EXCERPT_CHARS),
            guid: entry.id,
            categories: entry.categories,
            comments: entry.comments,
        };
        let mut parts = [512, entry.content.bytes() + 16].map(Vec::with_capacity);
        header.encode(&mut parts[0])?;
        entry.content.encode(&mut parts[1])?;
        Ok(Encoded(parts))
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }
}

/// A compressed block that has no number yet.
#[derive(Clone, Serialize, Deserialize)]
pub struct Block {
    pub bytes: Vec<u8>,
    is_small: bool,
}

/// Compresses entries into as many blocks as they need.
#[derive(Default)]
pub struct BlockWriter {
    blocks: Vec<Block>,
    /// The headers and the bodies of the open block, each after its length.
    parts: [Vec<u8>; 2],
    entries: usize,
}

impl BlockWriter {
    /// Says which of the blocks the entry is in, counting from 0, and in which slot.
    pub fn push(&mut self, entry: Encoded) -> Result<(u32, u8)> {
        if self.entries == BLOCK_ENTRIES || self.open_bytes() + entry.bytes() > BLOCK_BYTES {
            self.close_block()?;
        }
        for (part, bytes) in self.parts.iter_mut().zip(entry.0) {
            if self.entries == 1 {
                // Growing by steps would copy it several times.
                part.reserve(BLOCK_BYTES.saturating_sub(part.len()));
            }
            part.extend((bytes.len() as u32).to_le_bytes());
            part.extend(bytes);
        }
        self.entries += 1;
        Ok((self.blocks.len() as u32, (self.entries - 1) as u8))
    }

    pub fn finish(mut self) -> Result<Vec<Block>> {
        let is_small = self.open_bytes() < BLOCK_BYTES / 2 && self.entries < BLOCK_ENTRIES / 2;
        self.close_block()?;
        if let Some(last) = self.blocks.last_mut() {
            last.is_small = is_small;
        }
        Ok(self.blocks)
    }

    fn open_bytes(&self) -> usize {
        self.parts.iter().map(Vec::len).sum()
    }

    fn close_block(&mut self) -> Result<()> {
        if std::mem::take(&mut self.entries) == 0 {
            return Ok(());
        }
        let [headers, bodies] = &self.parts;
        let bytes = COMPRESSOR.with_borrow_mut(|context| compress(context, headers, bodies))?;
        self.parts.iter_mut().for_each(Vec::clear);
        self.blocks.push(Block {
            bytes,
            is_small: false,
        });
        Ok(())
    }
}

fn compress(context: &mut CCtx<'static>, headers: &[u8], bodies: &[u8]) -> Result<Vec<u8>> {
    let reset = context.reset(ResetDirective::SessionOnly);
    reset.or(Err(StoreError::Bug))?;
    let plain_bytes = headers.len() + bodies.len();
    let mut block = Vec::with_capacity(BLOCK_BYTES.min(plain_bytes));
    block.extend([0; LENGTHS_BYTES]);
    let mut frame = zstd::Encoder::with_context(block, context);
    frame.set_parameter(CParameter::CompressionLevel(COMPRESSION_LEVEL))?;
    frame.set_parameter(CParameter::HashLog(HASH_BITS))?;
    frame.set_parameter(CParameter::MinMatch(SHORTEST_MATCH))?;
    frame.set_pledged_src_size(Some(plain_bytes as u64))?;
    frame.write_all(headers)?;
    frame.flush()?;
    let lengths = [frame.get_ref().len() - LENGTHS_BYTES, headers.len()];
    frame.write_all(bodies)?;
    let mut block = frame.finish()?;
    let lengths = lengths.map(|length| (length as u32).to_le_bytes());
    block[..LENGTHS_BYTES].copy_from_slice(lengths.as_flattened());
    block.shrink_to_fit();
    Ok(block)
}

/// Stores blocks under the feed's next numbers, and gives those numbers.
pub fn store(
    tx: &mut Transaction,
    feed: FeedId,
    index: &mut FeedIndex,
    blocks: Vec<Block>,
) -> Result<Range<u32>> {
    let first = index.blocks;
    for block in blocks {
        for (number, piece) in (0..).zip(block.bytes.chunks(PIECE_BYTES)) {
            tx.put(BLOCKS, ((feed, index.blocks), number), &Raw(piece.to_vec()))?;
        }
        index
            .small_blocks
            .extend(block.is_small.then_some(index.blocks));
        index.blocks += 1;
    }
    Ok(first..index.blocks)
}

pub fn delete(tx: &mut Transaction, feed: FeedId, index: &mut FeedIndex, block: u32) -> Result<()> {
    index.small_blocks.remove(&block);
    index.stale_blocks.remove(&block);
    tx.delete_under(BLOCKS, (feed, block))
}

/// Reads headers and bodies, and keeps the latest blocks at hand.
#[derive(Default)]
pub struct BlockReader {
    parts: BTreeMap<(FeedId, u32, Part), Vec<u8>>,
    cached_bytes: usize,
    /// The length of all the headers and bodies read so far.
    pub bytes_read: usize,
}

impl BlockReader {
    pub fn header(
        &mut self,
        tx: &Transaction,
        feed: FeedId,
        entry: &IndexEntry,
    ) -> Result<EntryHeader> {
        EntryHeader::decode(self.slot(tx, feed, entry, Part::Header)?)
    }

    /// The header's link, without the cost of the rest.
    pub fn link(
        &mut self,
        tx: &Transaction,
        feed: FeedId,
        entry: &IndexEntry,
    ) -> Result<Option<Url>> {
        let FirstField(link) = Value::decode(self.slot(tx, feed, entry, Part::Header)?)?;
        Ok(link)
    }

    pub fn body(&mut self, tx: &Transaction, feed: FeedId, entry: &IndexEntry) -> Result<Content> {
        Content::decode(self.slot(tx, feed, entry, Part::Body)?)
    }

    pub fn encoded(
        &mut self,
        tx: &Transaction,
        feed: FeedId,
        entry: &IndexEntry,
    ) -> Result<Encoded> {
        let mut read = |part| self.slot(tx, feed, entry, part).map(<[u8]>::to_vec);
        Ok(Encoded([read(Part::Header)?, read(Part::Body)?]))
    }

    fn slot(
        &mut self,
        tx: &Transaction,
        feed: FeedId,
        entry: &IndexEntry,
        part: Part,
    ) -> Result<&[u8]> {
        let key = (feed, entry.block, part);
        if !self.parts.contains_key(&key) {
            if self.cached_bytes > CACHE_BYTES {
                (self.parts, self.cached_bytes) = Default::default();
            }
            let plain = read_part(tx, feed, entry.block, part)?;
            self.cached_bytes += plain.len();
            self.parts.insert(key, plain);
        }
        let slot = frames(&self.parts[&key]).nth(entry.slot.into());
        let slot = slot.ok_or_else(|| incomplete(feed))?;
        self.bytes_read += slot.len();
        Ok(slot)
    }
}

/// Reads this part of all these blocks with two requests.
pub fn read_ahead(tx: &Transaction, blocks: &BTreeSet<(FeedId, u32)>, part: Part) -> Result<()> {
    tx.read_ahead(BLOCKS, blocks.iter().map(|&block| (block, 0)))?;
    let mut rest = Vec::new();
    for &block in blocks {
        let start = tx.unless_damaged(tx.get(BLOCKS, (block, 0)))?.flatten();
        if let Some(Raw(start)) = start.filter(|Raw(start)| start.len() == PIECE_BYTES) {
            let end = start_of_bodies(&start).filter(|_| part == Part::Header);
            let pieces = end.map_or(usize::MAX, |end| end.div_ceil(PIECE_BYTES));
            rest.extend((1..pieces.min(PIECES_AHEAD) as u32).map(|number| (block, number)));
        }
    }
    tx.read_ahead(BLOCKS, rest)
}

/// The length of a block's headers, compressed and plain.
fn lengths(bytes: &[u8]) -> Option<[usize; 2]> {
    let (lengths, _) = bytes.first_chunk::<LENGTHS_BYTES>()?.as_chunks();
    Some([lengths[0], lengths[1]].map(|length| u32::from_le_bytes(length) as usize))
}

fn start_of_bodies(bytes: &[u8]) -> Option<usize> {
    lengths(bytes).map(|[compressed, _]| LENGTHS_BYTES + compressed)
}

fn read_part(tx: &Transaction, feed: FeedId, block: u32, part: Part) -> Result<Vec<u8>> {
    let end_of_headers = |bytes: &[u8]| start_of_bodies(bytes).filter(|end| *end <= bytes.len());
    let key = |number| ((feed, block), number);
    let (mut bytes, mut rest) = (Vec::new(), None);
    for number in 0.. {
        if rest.is_none() && !tx.has_read_ahead(BLOCKS, key(number)) {
            rest = Some(tx.range(BLOCKS, key(number)..=key(u32::MAX))?);
        }
        let piece = match rest.as_mut().map(|rows| rows.next().transpose()) {
            Some(row) => (row?.filter(|row| row.0 == key(number))).map(|(_, piece)| piece),
            None => tx.get(BLOCKS, key(number))?,
        };
        let piece = piece.map(|Raw(piece)| piece).unwrap_or_default();
        bytes.extend_from_slice(&piece);
        if piece.len() < PIECE_BYTES || part == Part::Header && end_of_headers(&bytes).is_some() {
            break;
        }
    }
    let headers = end_of_headers(&bytes).zip(lengths(&bytes));
    let (end, [_, plain_bytes]) = headers.ok_or_else(|| incomplete(feed))?;
    let plain = match part {
        Part::Header => decompress_start(&bytes[LENGTHS_BYTES..end], plain_bytes),
        Part::Body => decompress_from(&bytes[LENGTHS_BYTES..], plain_bytes),
    };
    plain.ok_or_else(|| incomplete(feed))
}

/// A whole frame, which holds at most `length` bytes.
pub fn decompress(frame: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut plain = Vec::with_capacity(length);
    DECOMPRESSOR.with_borrow_mut(|context| context.decompress(&mut plain, frame).ok())?;
    Some(plain)
}

/// The first `length` bytes of a frame, whose end may be missing.
fn decompress_start(frame: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut plain = vec![0; length];
    DECOMPRESSOR.with_borrow_mut(|context| {
        context.reset(ResetDirective::SessionOnly).ok()?;
        let mut decoder = zstd::Decoder::with_context(frame, context);
        decoder.read_exact(&mut plain).ok()
    })?;
    Some(plain)
}

/// All but the first `start` bytes of a frame.
fn decompress_from(frame: &[u8], start: usize) -> Option<Vec<u8>> {
    let length = zstd::zstd_safe::get_frame_content_size(frame).ok()??;
    let mut plain = decompress(frame, length as usize)?;
    plain.drain(..start.min(plain.len()));
    Some(plain)
}

/// Splits bytes into the strings that each follow their length.
pub fn frames(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (length, after_length) = rest.split_first_chunk()?;
        let frame;
        (frame, rest) = after_length.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some(frame)
    })
}

fn incomplete(feed: FeedId) -> StoreError {
    StoreError::damaged(format_args!("a block of feed {feed} is incomplete"))
}
