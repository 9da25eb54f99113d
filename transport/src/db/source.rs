//! Who may see which entries. Every list, look-up and mark goes through a [`Source`].

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use serene_core::bot::records::{AccountId, FeedId};
use serene_core::time::Wall;

use super::error::Result;
use super::model::EntryId;
use super::pack::Location;
use super::query::{Filter, Scope};
use super::schema::{CATALOGUE, PACKS, STARS, SUBSCRIPTIONS};
use super::shelf::{Places, Shelf};
use super::subscription::{Holding, Stars, SubscriptionRow};
use super::table::Rows;

/// One shelf, as one account sees it.
pub(super) struct Source {
    pub feed: FeedId,
    pub shelf: Shelf,
    /// The subscription that it belongs to, if any.
    pub subscription: Option<FeedId>,
    /// What that subscription shows, and the unread among those.
    pub held: Places,
    pub unread: Places,
    pub stars: Stars,
}

impl Source {
    fn new(
        feed: FeedId,
        shelf: Shelf,
        holding: Option<(FeedId, &Holding)>,
        stars: Stars,
    ) -> Source {
        let (held, unread) = holding.map_or_else(Default::default, |(_, holding)| {
            let held = &shelf.live - &holding.hidden;
            let unread = &held - &holding.read;
            (held, unread)
        });
        Source {
            feed,
            shelf,
            subscription: holding.map(|(subscription, _)| subscription),
            held,
            unread,
            stars,
        }
    }

    /// The account's view of the entries that are stored under `feed`.
    pub fn of(rows: &impl Rows, account: AccountId, feed: FeedId) -> Result<Source> {
        let shelf = Shelf::of(rows, feed)?;
        let stars = rows.get(STARS, (account, feed))?.unwrap_or_default();
        let mut row = rows.get(SUBSCRIPTIONS, (account, feed))?;
        if let (None, Some(into)) = (&row, shelf.merged_into) {
            row = rows.get(SUBSCRIPTIONS, (account, successor(rows, into)?))?;
        }
        let holding = row.as_ref().and_then(|row| {
            let holding = row.holdings().find(|holding| holding.feed == feed)?;
            Some((row.own.feed, holding))
        });
        Ok(Source::new(feed, shelf, holding, stars))
    }

    /// The shelves of one subscription, without their stars.
    pub fn all_of(rows: &impl Rows, row: &SubscriptionRow) -> impl Iterator<Item = Result<Source>> {
        row.holdings().map(move |holding| {
            let shelf = Shelf::of(rows, holding.feed)?;
            Ok(Source::new(
                holding.feed,
                shelf,
                Some((row.own.feed, holding)),
                Stars::default(),
            ))
        })
    }

    /// The feed that its entries are listed under.
    pub fn listed_as(&self) -> FeedId {
        self.subscription.unwrap_or(self.feed)
    }

    /// What any reader may see of a catalogue feed.
    pub fn preview(&self) -> Places {
        &self.shelf.live - &self.shelf.foreign
    }

    /// Whether the account may open the entry.
    pub fn shows(&self, rows: &impl Rows, place: u32) -> Result<bool> {
        let is_own = self.held.contains(place) || self.stars.ever.contains(place);
        Ok(self.shelf.live.contains(place)
            && (is_own || !self.shelf.foreign.contains(place) && rows.has(CATALOGUE, self.feed)?))
    }

    /// An entry that only a star keeps counts as read, and one that is only previewed as unread.
    pub fn is_read(&self, place: u32) -> bool {
        let is_own = self.held.contains(place) || self.stars.ever.contains(place);
        is_own && !self.unread.contains(place)
    }

    /// The places that a filter selects, its dates aside.
    fn select(&self, rows: &impl Rows, filter: &Filter, ids: IdRange) -> Result<Places> {
        let mut places = match filter.starred {
            Some(true) => self.stars.starred.clone(),
            Some(false) => &self.held - &self.stars.starred,
            None => self.held.clone(),
        };
        match filter.read {
            Some(true) => places -= &self.unread,
            Some(false) => places &= &self.unread,
            None => {}
        }
        if let Some(after) = ids.after.filter(|_| !places.is_empty()) {
            places.remove_range(..self.shelf.places_through(rows, self.feed, after)?);
        }
        if let Some(through) = ids.through.filter(|_| !places.is_empty()) {
            places.remove_range(self.shelf.places_through(rows, self.feed, through)?..);
        }
        Ok(places)
    }
}

/// The feed that `feed` ended up in, after any merges.
pub(super) fn successor(rows: &impl Rows, mut feed: FeedId) -> Result<FeedId> {
    while let Some(into) = Shelf::of(rows, feed)?.merged_into {
        feed = into;
    }
    Ok(feed)
}

/// One account's sources, each read once.
pub(super) struct Sources {
    account: AccountId,
    by_feed: BTreeMap<FeedId, Source>,
}

impl Sources {
    pub fn new(account: AccountId) -> Sources {
        let by_feed = BTreeMap::new();
        Sources { account, by_feed }
    }

    pub fn get(&mut self, rows: &impl Rows, feed: FeedId) -> Result<&Source> {
        Ok(match self.by_feed.entry(feed) {
            Entry::Occupied(source) => source.into_mut(),
            Entry::Vacant(source) => source.insert(Source::of(rows, self.account, feed)?),
        })
    }

    /// Where an entry is, if the account may open it.
    pub fn locate(&mut self, rows: &impl Rows, id: EntryId) -> Result<Option<(Location, &Source)>> {
        let Some(at) = Location::of(rows, id)? else {
            return Ok(None);
        };
        let source = self.get(rows, at.head.feed)?;
        Ok(source.shows(rows, at.place())?.then_some((at, source)))
    }
}

/// Some entries of one shelf.
pub(super) struct Selected {
    pub source: Source,
    pub places: Places,
}

/// What a filter selects, its dates aside; `None` if its scope is not the account's.
pub(super) fn select(
    rows: &impl Rows,
    account: AccountId,
    filter: &Filter,
) -> Result<Option<Vec<Selected>>> {
    let ids = IdRange::of(rows, filter)?;
    let mut selection = Vec::new();
    let mut add = |source: Source| -> Result<()> {
        let places = source.select(rows, filter, ids)?;
        if !places.is_empty() {
            selection.push(Selected { source, places });
        }
        Ok(())
    };
    let subscriptions = match &filter.scope {
        Scope::All if filter.starred == Some(true) => {
            for feed in rows.keys_under(STARS, account)? {
                add(Source::of(rows, account, feed)?)?;
            }
            return Ok(Some(selection));
        }
        Scope::Feed(feed) => rows.range(SUBSCRIPTIONS, (account, *feed)..=(account, *feed))?,
        Scope::All | Scope::Folder(_) => rows.under(SUBSCRIPTIONS, account)?,
    };
    let mut exists = filter.scope == Scope::All;
    for row in subscriptions {
        let (_, row) = row?;
        if matches!(&filter.scope, Scope::Folder(name) if row.filing.folder.as_ref() != Some(name))
        {
            continue;
        }
        exists = true;
        for source in Source::all_of(rows, &row) {
            let mut source = source?;
            if filter.starred.is_some() {
                source.stars = rows.get(STARS, (account, source.feed))?.unwrap_or_default();
            }
            add(source)?;
        }
    }
    Ok(exists.then_some(selection))
}

/// Ids follow the order of arrival, so bounds on one are bounds on the other.
#[derive(Clone, Copy)]
struct IdRange {
    after: Option<EntryId>,
    through: Option<EntryId>,
}

impl IdRange {
    fn of(rows: &impl Rows, filter: &Filter) -> Result<IdRange> {
        let after =
            (filter.arrived_since).map(|since| last_arrival(rows, |arrived| arrived < since));
        let until =
            (filter.arrived_until).map(|until| last_arrival(rows, |arrived| arrived <= until));
        Ok(IdRange {
            after: after.transpose()?,
            through: until.transpose()?.into_iter().chain(filter.up_to).min(),
        })
    }
}

/// The greatest id whose arrival is early enough, by bisection.
fn last_arrival(rows: &impl Rows, is_early: impl Fn(Wall) -> bool) -> Result<EntryId> {
    let (mut early, mut late) = (0, rows.state().last_entry.0 + 1);
    while late - early > 1 {
        let middle = early.midpoint(late);
        let pack = rows
            .range(PACKS, ..=EntryId(middle))?
            .next_back()
            .transpose()?;
        if pack.is_none_or(|(_, head)| is_early(head.arrived.wall)) {
            early = middle;
        } else {
            late = middle;
        }
    }
    Ok(EntryId(early))
}
