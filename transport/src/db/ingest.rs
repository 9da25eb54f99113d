//! Putting entries on a shelf, changing them there, and taking them off.

use std::collections::BTreeMap;

use serene_core::bot::records::FeedId;
use serene_core::content::Match;

use super::batch::{Batch, Item};
use super::error::Result;
use super::model::EntryId;
use super::pack::{Body, Pack, PackHead};
use super::schema::{IDENTITIES, LINES, STARS};
use super::shelf::{Known, Line, LineReader, Places, Shelf, place_of};
use super::table::{Edit, Rows};

/// A stored entry's place, and what it becomes.
type Update = (u32, Item, Option<Body>);

impl Edit<'_> {
    /// F8. The match that counts is made here, where nothing else can change the shelf.
    pub(super) fn ingest(&mut self, feed: FeedId, batch: Batch) -> Result<()> {
        let mut shelf = Shelf::of(self, feed)?;
        if batch.settled == Some((feed, shelf.revision)) {
            return Ok(());
        }
        let Batch {
            items,
            mut packs,
            rest,
            ..
        } = batch;
        let stored = Known::new(shelf.identities(self, feed)?);
        let verdicts = stored.verdicts(items.iter().map(|item| item.identity));

        let packed = items.len() - rest.len();
        let as_foreseen = (0..)
            .zip(&verdicts)
            .all(|(index, &verdict)| (verdict == Match::New) == (index < packed));
        let mut bodies: Vec<Option<Body>> = Vec::new();
        if as_foreseen {
            bodies.resize_with(packed, || None);
        } else {
            for pack in &packs {
                bodies.extend(pack.open()?.bodies()?);
            }
        }
        bodies.extend(rest.into_iter().map(Some));

        let (mut new, mut new_bodies, mut updates) = (Vec::new(), Vec::new(), Vec::new());
        for ((item, body), verdict) in items.into_iter().zip(bodies).zip(verdicts) {
            if verdict == Match::New {
                new.push(item);
                new_bodies.push(body);
            } else if let Some(place) = place_of(verdict)
                && shelf.live.contains(place)
                // Whoever ran the old address must have no say in what the new one's readers see.
                && (verdict == Match::Changed(place) || shelf.foreign.contains(place))
            {
                updates.push((place, item, body));
            }
        }
        if new.is_empty() && updates.is_empty() {
            return Ok(());
        }
        if !as_foreseen {
            packs = Pack::fill(new_bodies)?;
        }

        let redelivered =
            updates.iter().map(|(place, ..)| *place).collect::<Places>() & &shelf.foreign;
        shelf.foreign -= &redelivered;
        self.reveal(feed, &shelf, &redelivered)?;
        self.update(feed, updates)?;
        self.append(feed, &mut shelf, &new, &packs)?;
        shelf.revision += 1;
        self.notable = true;
        self.put_shelf(feed, &mut shelf)?;
        if shelf.has_heirs {
            self.drop_inherited_copies(feed, &shelf)?;
        }
        Ok(())
    }

    fn append(
        &mut self,
        feed: FeedId,
        shelf: &mut Shelf,
        new: &[Item],
        packs: &[Pack],
    ) -> Result<()> {
        let head = PackHead {
            feed,
            first_place: shelf.len,
            count: 0,
            arrived: self.now(),
            bytes: 0,
        };
        self.put_packs(EntryId(self.state.last_entry.0 + 1), head, packs)?;
        let (mut lines, mut identities) = (BTreeMap::new(), BTreeMap::new());
        for item in new {
            self.state.last_entry.0 += 1;
            self.state.entries += 1;
            let line = Line {
                id: self.state.last_entry,
                date: item.date,
                page: item.page,
            };
            lines.insert(shelf.len, line);
            identities.insert(shelf.len, Some(item.identity));
            shelf.push(&line);
            shelf.last_arrival = Some(head.arrived.wall);
        }
        self.set_places(LINES, feed, lines)?;
        self.set_places(IDENTITIES, feed, identities)
    }

    fn update(&mut self, feed: FeedId, mut updates: Vec<Update>) -> Result<()> {
        updates.sort_unstable_by_key(|(place, ..)| *place);
        let mut reader = LineReader::default();
        let (mut lines, mut identities, mut bodies) =
            (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        for (place, Item { identity, page, .. }, body) in updates {
            let line = reader.get(self, feed, place)?;
            if line.page != page {
                lines.insert(place, Line { page, ..line });
                self.state.pages_unlinked = true;
            }
            identities.insert(place, Some(identity));
            bodies.insert(line.id, body);
        }
        self.set_places(LINES, feed, lines)?;
        self.set_places(IDENTITIES, feed, identities)?;
        self.replace_bodies(bodies)
    }

    /// Removes those of `places` that nobody has starred, and says which those were. Their
    /// identities stay, so they do not come back as new.
    pub(super) fn remove_entries(&mut self, feed: FeedId, places: Places) -> Result<Places> {
        let mut shelf = Shelf::of(self, feed)?;
        let places = removable(self, feed, &shelf, places)?;
        if places.is_empty() {
            return Ok(places);
        }
        let mut reader = LineReader::default();
        let bodies = places
            .iter()
            .map(|place| Ok((reader.get(self, feed, place)?.id, None)));
        let bodies = bodies.collect::<Result<_>>()?;
        self.replace_bodies(bodies)?;
        shelf.live -= &places;
        shelf.revision += 1;
        self.state.entries -= places.len();
        self.state.pages_unlinked = true;
        self.notable = true;
        self.put_shelf(feed, &mut shelf)?;
        Ok(places)
    }

    /// D1. These entries are forgotten altogether, so that the next preview stores them again.
    pub(super) fn expire_preview(&mut self, feed: FeedId) -> Result<()> {
        let shelf = Shelf::of(self, feed)?;
        // Those who took a merged feed's entries with them are still reading them.
        if shelf.merged_into.is_some() {
            return Ok(());
        }
        let removed = self.remove_entries(feed, shelf.live)?;
        self.forget_identities(feed, &removed)
    }

    /// Lets removed entries come back as new.
    pub(super) fn forget_identities(&mut self, feed: FeedId, removed: &Places) -> Result<()> {
        let forgotten = removed.iter().map(|place| (place, None));
        self.set_places(IDENTITIES, feed, forgotten.collect())
    }
}

/// Those of `places` that are stored and that nobody has starred.
pub(super) fn removable(
    rows: &impl Rows,
    feed: FeedId,
    shelf: &Shelf,
    mut places: Places,
) -> Result<Places> {
    places &= &shelf.live;
    for &account in &shelf.starred_by {
        places -= rows.need(STARS, (account, feed))?.starred;
    }
    Ok(places)
}
