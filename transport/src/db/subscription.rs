//! What an account holds of a feed, and what becomes of that when the feed moves or merges (F6).

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use serde::{Deserialize, Serialize};
use serene_core::bot::records::{AccountId, FeedId, SubscriptionSettings};

use super::error::Result;
use super::schema::{STARS, SUBSCRIPTIONS};
use super::shelf::{Known, Places, Shelf, place_of, set_member};
use super::table::{Edit, Rows};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SubscriptionRow {
    pub filing: SubscriptionSettings,
    pub own: Holding,
    /// The entries of feeds that merged into this one while the account subscribed to them.
    pub inherited: Vec<Holding>,
}

/// An account's view of one shelf.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Holding {
    pub feed: FeedId,
    /// From before a move that the account came after, or shown from another shelf.
    pub hidden: Places,
    pub read: Places,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Stars {
    pub starred: Places,
    /// These stay within the account's reach, so that taking a star away can be undone.
    pub ever: Places,
}

impl SubscriptionRow {
    pub fn holdings(&self) -> impl Iterator<Item = &Holding> {
        std::iter::once(&self.own).chain(&self.inherited)
    }

    pub fn holdings_mut(&mut self) -> impl Iterator<Item = &mut Holding> {
        std::iter::once(&mut self.own).chain(&mut self.inherited)
    }

    fn new(feed: FeedId, shelf: &Shelf, filing: SubscriptionSettings) -> SubscriptionRow {
        let own = Holding {
            feed,
            hidden: shelf.foreign.clone(),
            read: Places::new(),
        };
        SubscriptionRow {
            filing,
            own,
            inherited: Vec::new(),
        }
    }
}

impl Edit<'_> {
    pub(super) fn put_subscription(
        &mut self,
        account: AccountId,
        mut row: SubscriptionRow,
    ) -> Result<()> {
        for holding in row.holdings_mut() {
            holding.hidden.optimize();
            holding.read.optimize();
        }
        self.put(SUBSCRIPTIONS, (account, row.own.feed), &row)
    }

    pub(super) fn subscribe(
        &mut self,
        account: AccountId,
        feed: FeedId,
        filing: SubscriptionSettings,
    ) -> Result<()> {
        let mut shelf = Shelf::of(self, feed)?;
        if shelf.subscribers.binary_search(&account).is_ok() {
            return Ok(());
        }
        set_member(&mut shelf.subscribers, account, true);
        self.put_shelf(feed, &mut shelf)?;
        self.put_subscription(account, SubscriptionRow::new(feed, &shelf, filing))
    }

    pub(super) fn unsubscribe(&mut self, account: AccountId, feed: FeedId) -> Result<()> {
        self.delete(SUBSCRIPTIONS, (account, feed))?;
        self.change_shelf(feed, |shelf| {
            set_member(&mut shelf.subscribers, account, false)
        })
    }

    pub(super) fn moved(&mut self, feed: FeedId) -> Result<()> {
        self.change_shelf(feed, |shelf| {
            shelf.foreign.insert_range(0..shelf.len);
            shelf.revision += 1;
        })
    }

    /// Shows later subscribers the entries that have now come from the new address too.
    pub(super) fn reveal(&mut self, feed: FeedId, shelf: &Shelf, places: &Places) -> Result<()> {
        if places.is_empty() {
            return Ok(());
        }
        for &account in &shelf.subscribers {
            let mut row = self.need(SUBSCRIPTIONS, (account, feed))?;
            if !row.own.hidden.is_disjoint(places) {
                row.own.hidden -= places;
                self.put_subscription(account, row)?;
            }
        }
        Ok(())
    }

    pub(super) fn merge(&mut self, from: FeedId, into: FeedId) -> Result<()> {
        if from == into {
            return Ok(());
        }
        let mut heirs = Vec::new();
        self.change_shelf(from, |shelf| {
            heirs = std::mem::take(&mut shelf.subscribers);
            shelf.merged_into = Some(into);
        })?;
        let mut shelf = Shelf::of(self, into)?;
        let mut twins = Twins::new();
        for account in heirs {
            let old = self.need(SUBSCRIPTIONS, (account, from))?;
            self.delete(SUBSCRIPTIONS, (account, from))?;
            let had = self.get(SUBSCRIPTIONS, (account, into))?;
            let mut row = had.unwrap_or_else(|| {
                SubscriptionRow::new(into, &shelf, SubscriptionSettings::default())
            });
            row.filing.title = row.filing.title.or(old.filing.title);
            row.filing.folder = row.filing.folder.or(old.filing.folder);
            for mut brought in std::iter::once(old.own).chain(old.inherited) {
                if row.holdings().any(|held| held.feed == brought.feed) {
                    continue;
                }
                for held in row.holdings_mut() {
                    self.hide_copies(account, &mut brought, held, &mut twins)?;
                }
                if self.shows_any(&brought)? {
                    row.inherited.push(brought);
                }
            }
            shelf.has_heirs |= !row.inherited.is_empty();
            set_member(&mut shelf.subscribers, account, true);
            self.put_subscription(account, row)?;
        }
        // Moving stars has changed the stored shelf meanwhile.
        self.change_shelf(into, |stored| {
            (stored.subscribers, stored.has_heirs) = (shelf.subscribers, shelf.has_heirs);
            stored.merged_into = None;
        })
    }

    /// After a refresh: a feed may deliver an entry that its subscribers brought with them.
    pub(super) fn drop_inherited_copies(&mut self, feed: FeedId, shelf: &Shelf) -> Result<()> {
        let (mut twins, mut has_heirs) = (Twins::new(), false);
        for &account in &shelf.subscribers {
            let mut row = self.need(SUBSCRIPTIONS, (account, feed))?;
            if row.inherited.is_empty() {
                continue;
            }
            for mut brought in std::mem::take(&mut row.inherited) {
                self.hide_copies(account, &mut brought, &mut row.own, &mut twins)?;
                if self.shows_any(&brought)? {
                    row.inherited.push(brought);
                    has_heirs = true;
                }
            }
            self.put_subscription(account, row)?;
        }
        self.change_shelf(feed, |shelf| shelf.has_heirs = has_heirs)
    }

    fn shows_any(&self, holding: &Holding) -> Result<bool> {
        Ok(!Shelf::of(self, holding.feed)?
            .live
            .is_subset(&holding.hidden))
    }

    /// Hides the entries of `brought` that `held` shows too, and hands their marks over.
    fn hide_copies(
        &mut self,
        account: AccountId,
        brought: &mut Holding,
        held: &mut Holding,
        twins: &mut Twins,
    ) -> Result<()> {
        let (old, new) = (Shelf::of(self, brought.feed)?, Shelf::of(self, held.feed)?);
        let pairs = match twins.entry((brought.feed, held.feed)) {
            Entry::Occupied(pairs) => pairs.into_mut(),
            Entry::Vacant(pairs) => {
                let offered = old.identities(self, brought.feed)?;
                let stored = Known::new(new.identities(self, held.feed)?);
                let verdicts = stored.verdicts(offered.iter().map(|&(_, identity)| identity));
                let both = offered.iter().zip(verdicts);
                pairs.insert(
                    both.filter_map(|(&(place, _), twin)| Some((place, place_of(twin)?)))
                        .collect(),
                )
            }
        };
        let stars = self
            .get(STARS, (account, brought.feed))?
            .unwrap_or_default();
        let (mut unstar, mut star) = (Places::new(), Places::new());
        for &(place, twin) in &*pairs {
            if brought.hidden.contains(place)
                || held.hidden.contains(twin)
                || !new.live.contains(twin)
            {
                continue;
            }
            brought.hidden.insert(place);
            if brought.read.contains(place) || !old.live.contains(place) {
                held.read.insert(twin);
            }
            if stars.starred.contains(place) {
                unstar.insert(place);
                star.insert(twin);
            }
        }
        self.star(account, brought.feed, &unstar, false)?;
        self.star(account, held.feed, &star, true)
    }

    pub(super) fn star(
        &mut self,
        account: AccountId,
        feed: FeedId,
        places: &Places,
        starred: bool,
    ) -> Result<()> {
        if places.is_empty() {
            return Ok(());
        }
        let mut stars = self.get(STARS, (account, feed))?.unwrap_or_default();
        if starred {
            stars.starred |= places;
            stars.ever |= places;
        } else {
            stars.starred -= places;
        }
        self.put(STARS, (account, feed), &stars)?;
        self.change_shelf(feed, |shelf| {
            set_member(&mut shelf.starred_by, account, true)
        })
    }
}

/// For two feeds, the places of each entry that is in both.
type Twins = BTreeMap<(FeedId, FeedId), Vec<(u32, u32)>>;
