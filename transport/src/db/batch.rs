//! Getting a response's entries ready, on any core, so that the one writer has little left to do.

use serene_core::bot::records::{FeedId, UrlKey};
use serene_core::content::{Feed, Match, identify};
use serene_core::time::Wall;
use url::Url;

use super::Store;
use super::error::Result;
use super::pack::{Body, Pack};
use super::shelf::{Identity, Known, Shelf, place_of, tag};

pub struct Prepared {
    pub batch: Batch,
    /// Entries that were not stored before.
    pub new_entries: u32,
    /// P7: the pages to read for preview images, without those of entries that retention removed.
    pub pages: Vec<Url>,
}

/// A feed's entries, ready for the writer.
pub struct Batch {
    /// The feed, and the revision of its shelf, on which the batch is known to have no effect.
    pub(super) settled: Option<(FeedId, u64)>,
    /// Those that seem new, oldest first, then the rest.
    pub(super) items: Vec<Item>,
    /// The bodies of those that seem new.
    pub(super) packs: Vec<Pack>,
    /// The others' bodies. Unchanged ones are rarely written, but only the writer can know: the
    /// feed may move, merge or lose its preview first.
    pub(super) rest: Vec<Body>,
}

pub(super) struct Item {
    pub identity: Identity,
    pub date: Wall,
    pub page: Option<u32>,
}

struct Sighting {
    identity: Identity,
    verdict: Match<u32>,
}

impl Batch {
    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        let packs = self.packs.iter().map(|pack| pack.compressed.len());
        let rest = self
            .rest
            .iter()
            .map(|body| size_of::<Body>() + body.encoded_len());
        size_of_val(self.items.as_slice()) + packs.chain(rest).sum::<usize>()
    }
}

impl Store {
    /// Tells a feed's new entries from those that `known` has, and compresses them. Blocks.
    pub fn prepare(&self, known: Option<FeedId>, mut feed: Feed) -> Result<Prepared> {
        let now = self.now().wall;
        let (shelf, identities) = match known {
            Some(id) => self.shared.with_snapshot(|rows| {
                let shelf = Shelf::of(rows, id)?;
                shelf
                    .identities(rows, id)
                    .map(|identities| (shelf, identities))
            })?,
            None => Default::default(),
        };
        let stored = Known::new(identities);
        let offered = identify(&feed.entries);
        let verdicts = stored.verdicts(offered.iter().copied());
        let sightings = offered.into_iter().zip(verdicts);
        let sightings =
            Vec::from_iter(sightings.map(|(identity, verdict)| Sighting { identity, verdict }));

        let is_removed = |seen: &Sighting| {
            place_of(seen.verdict).is_some_and(|place| !shelf.live.contains(place))
        };
        let is_wanted = |seen: &Sighting| seen.verdict != Match::Repeated && !is_removed(seen);
        let has_effect = |seen: &Sighting| match seen.verdict {
            Match::Unchanged(place) if !shelf.foreign.contains(place) => false,
            _ => is_wanted(seen),
        };
        let settled = known.filter(|_| !sightings.iter().any(has_effect));

        let all = sightings.into_iter().zip(std::mem::take(&mut feed.entries));
        let (wanted, mut entries): (Vec<_>, Vec<_>) = all.partition(|(seen, _)| is_wanted(seen));
        entries.retain(|(seen, _)| is_removed(seen));
        let sightings: Vec<_>;
        (sightings, feed.entries) = wanted.into_iter().unzip();
        let pages = feed.preview_pages(now);
        // Feeds list their newest first, which decides between equal dates.
        entries.extend(sightings.into_iter().zip(feed.entries).rev());
        entries.sort_by_key(|(seen, entry)| (seen.verdict != Match::New, entry.sort_time(now)));

        let new_entries = entries.partition_point(|(seen, _)| seen.verdict == Match::New);
        let items = entries.iter().map(|(seen, entry)| Item {
            identity: seen.identity,
            date: entry.sort_time(now),
            page: entry.page().map(|page| tag(UrlKey::of(&page))),
        });
        let items = items.collect();
        let mut bodies = entries
            .into_iter()
            .map(|(_, entry)| Body::new(entry, feed.language.clone()));
        let batch = Batch {
            settled: settled.map(|feed| (feed, shelf.revision)),
            items,
            packs: Pack::fill(bodies.by_ref().take(new_entries).map(Some))?,
            rest: bodies.collect(),
        };
        Ok(Prepared {
            batch,
            new_entries: new_entries as u32,
            pages,
        })
    }
}
