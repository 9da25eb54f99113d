//! Entries' bodies. Those that arrive together have consecutive ids, and are compressed together
//! in *packs*. A pack is stored in pieces of one page, since redb rounds a longer value up to a
//! power of two.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use serene_core::bot::records::FeedId;
use serene_core::content::{self, Content, Enclosure};
use serene_core::time::{Now, Wall};
use url::Url;

use super::error::{Result, StoreError};
use super::model::EntryId;
use super::schema::{PACKS, PIECES};
use super::table::{Edit, Raw, Rows};

/// Showing one entry decompresses this much, unless the entry alone is longer.
const PACK_BYTES: usize = 64 << 10;
const PACK_ENTRIES: u32 = 128;
/// A page, less the key and redb's own bytes.
const PIECE_BYTES: usize = 4064;
const COMPRESSION_LEVEL: i32 = 1;
/// The decompressed packs that one question keeps at hand.
const CACHE_BYTES: usize = 4 << 20;

/// An entry as its publisher last sent it.
#[derive(Serialize, Deserialize)]
pub(super) struct Body {
    pub url: Option<Url>,
    pub title: Option<String>,
    pub author: Option<String>,
    pub published: Option<Wall>,
    pub updated: Option<Wall>,
    pub image: Option<Url>,
    pub enclosures: Vec<Enclosure>,
    pub language: Option<String>,
    pub content: Content,
}

impl Body {
    pub fn new(entry: content::Entry, language: Option<String>) -> Body {
        Body {
            url: entry.url,
            title: entry.title,
            author: entry.author,
            published: entry.published,
            updated: entry.updated,
            image: entry.image,
            enclosures: entry.enclosures,
            language,
            content: entry.content,
        }
    }

    pub fn encoded_len(&self) -> usize {
        postcard::serialize_with_flavor(self, postcard::ser_flavors::Size::default()).unwrap_or(0)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct PackHead {
    pub feed: FeedId,
    pub first_place: u32,
    /// Removed entries count too.
    pub count: u32,
    pub arrived: Now,
    /// Its length once decompressed.
    pub bytes: usize,
}

impl PackHead {
    pub fn places(&self) -> Range<u32> {
        self.first_place..self.first_place + self.count
    }
}

/// Where an entry is stored.
#[derive(Clone, Copy, Debug)]
pub(super) struct Location {
    pub first: EntryId,
    pub head: PackHead,
    pub index: u32,
}

impl Location {
    /// It finds a removed entry too, for as long as its pack has others.
    pub fn of(rows: &impl Rows, id: EntryId) -> Result<Option<Location>> {
        let pack = rows.range(PACKS, ..=id)?.next_back().transpose()?;
        Ok(pack.and_then(|(first, head)| {
            let index = u32::try_from(id.0 - first.0).ok()?;
            (index < head.count).then_some(Location { first, head, index })
        }))
    }

    /// Those of the entries after `id`, in order.
    pub fn after(rows: &impl Rows, id: EntryId) -> Result<impl Iterator<Item = Result<Location>>> {
        let start = Location::of(rows, id)?.map_or(id, |at| at.first);
        let packs = rows.range(PACKS, start..)?;
        Ok(packs.flat_map(move |pack| match pack {
            Ok((first, head)) => {
                let all = (0..head.count).map(|index| Location { first, head, index });
                all.filter(|at| at.id() > id).map(Ok).collect()
            }
            Err(error) => vec![Err(error)],
        }))
    }

    pub fn id(&self) -> EntryId {
        EntryId(self.first.0 + u64::from(self.index))
    }

    pub fn place(&self) -> u32 {
        self.head.first_place + self.index
    }
}

/// Bodies, compressed. Decompressed, each is a length and that many bytes; none if it was removed.
pub(super) struct Pack {
    count: u32,
    bytes: usize,
    is_hollow: bool,
    pub compressed: Vec<u8>,
}

impl Pack {
    /// Compresses bodies into as many packs as they need.
    pub fn fill(bodies: impl IntoIterator<Item = Option<Body>>) -> Result<Vec<Pack>> {
        let mut packs = Vec::new();
        let mut bodies = bodies.into_iter().peekable();
        let mut plain = Vec::new();
        while bodies.peek().is_some() {
            let (mut count, mut is_hollow) = (0, true);
            plain.clear();
            let len = |body: &Option<Body>| body.as_ref().map_or(0, Body::encoded_len);
            while let Some(body) = bodies.next_if(|body| {
                count == 0 || count < PACK_ENTRIES && plain.len() + len(body) <= PACK_BYTES
            }) {
                let start = plain.len();
                plain.extend([0; 4]);
                if let Some(body) = body {
                    postcard::to_io(&body, &mut plain)?;
                    let len = (plain.len() - start - 4) as u32;
                    plain[start..start + 4].copy_from_slice(&len.to_le_bytes());
                    is_hollow = false;
                }
                count += 1;
            }
            let mut compressed = compress(&plain)?;
            compressed.shrink_to_fit();
            packs.push(Pack {
                count,
                bytes: plain.len(),
                is_hollow,
                compressed,
            });
        }
        Ok(packs)
    }

    pub fn open(&self) -> Result<Opened> {
        Opened::new(&self.compressed, self.bytes)
    }
}

fn compress(plain: &[u8]) -> io::Result<Vec<u8>> {
    thread_local! {
        /// Setting one up costs a tenth of what compressing a pack does.
        static COMPRESSOR: RefCell<zstd::bulk::Compressor<'static>> = RefCell::default();
    }
    COMPRESSOR.with_borrow_mut(|compressor| {
        compressor.set_compression_level(COMPRESSION_LEVEL)?;
        compressor.compress(plain)
    })
}

/// A pack, decompressed.
pub(super) struct Opened(Vec<u8>);

impl Opened {
    fn new(compressed: &[u8], bytes: usize) -> Result<Opened> {
        thread_local! {
            static DECOMPRESSOR: RefCell<zstd::bulk::Decompressor<'static>> = RefCell::default();
        }
        let plain = DECOMPRESSOR.with_borrow_mut(|it| it.decompress(compressed, bytes));
        plain.map(Opened).map_err(StoreError::damaged)
    }

    pub fn read(rows: &impl Rows, first: EntryId, head: &PackHead) -> Result<Opened> {
        let mut compressed = Vec::new();
        for row in rows.under(PIECES, first)? {
            let (_, Raw(piece)) = row?;
            compressed.extend(piece);
        }
        Opened::new(&compressed, head.bytes)
    }

    fn frames(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = self.0.as_slice();
        std::iter::from_fn(move || {
            let (len, after_len) = rest.split_first_chunk()?;
            let frame;
            (frame, rest) = after_len.split_at_checked(u32::from_le_bytes(*len) as usize)?;
            Some(frame)
        })
    }

    pub fn bodies(&self) -> Result<Vec<Option<Body>>> {
        let decode = |frame: &[u8]| (!frame.is_empty()).then(|| postcard::from_bytes(frame));
        self.frames()
            .map(|frame| Ok(decode(frame).transpose()?))
            .collect()
    }
}

/// Reads bodies, and keeps the latest packs at hand.
#[derive(Default)]
pub(super) struct BodyReader {
    packs: BTreeMap<EntryId, Opened>,
    cached_bytes: usize,
    /// The length of all the bodies read so far.
    pub bytes_read: usize,
}

impl BodyReader {
    /// The body of an entry that has not been removed.
    pub fn get(&mut self, rows: &impl Rows, at: &Location) -> Result<Body> {
        if !self.packs.contains_key(&at.first) {
            if self.cached_bytes > CACHE_BYTES {
                self.packs.clear();
                self.cached_bytes = 0;
            }
            self.cached_bytes += at.head.bytes;
            self.packs
                .insert(at.first, Opened::read(rows, at.first, &at.head)?);
        }
        let frame = self.packs[&at.first]
            .frames()
            .nth(at.index as usize)
            .unwrap_or_default();
        self.bytes_read += frame.len();
        Ok(postcard::from_bytes(frame)?)
    }
}

impl Edit<'_> {
    /// Stores packs under consecutive ids and places.
    pub(super) fn put_packs(
        &mut self,
        mut first: EntryId,
        mut head: PackHead,
        packs: &[Pack],
    ) -> Result<()> {
        for pack in packs {
            (head.count, head.bytes) = (pack.count, pack.bytes);
            if !pack.is_hollow {
                self.put(PACKS, first, &head)?;
                for (number, piece) in (0..).zip(pack.compressed.chunks(PIECE_BYTES)) {
                    self.put_bytes(PIECES, (first, number), piece)?;
                }
            }
            first.0 += u64::from(pack.count);
            head.first_place += pack.count;
        }
        Ok(())
    }

    /// Replaces the bodies of stored entries, or removes them.
    pub(super) fn replace_bodies(
        &mut self,
        mut new: BTreeMap<EntryId, Option<Body>>,
    ) -> Result<()> {
        self.log_edits(&Vec::from_iter(new.keys().copied()))?;
        while let Some(&id) = new.keys().next() {
            let lost = || StoreError::damaged(format_args!("entry {id} has no body"));
            let Location { first, head, .. } = Location::of(self, id)?.ok_or_else(lost)?;
            let old = Opened::read(self, first, &head)?.bodies()?;
            if old.len() != head.count as usize {
                return Err(lost());
            }
            let ids = (first.0..).map(EntryId);
            let packs = Pack::fill(ids.zip(old).map(|(id, old)| new.remove(&id).unwrap_or(old)))?;
            self.delete(PACKS, first)?;
            for number in self.keys_under(PIECES, first)? {
                self.delete(PIECES, (first, number))?;
            }
            self.put_packs(first, head, &packs)?;
        }
        Ok(())
    }
}
