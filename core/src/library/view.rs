//! One stored feed as one account sees it. Every list, look-up and mark goes through a [`View`].

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::catalogue::CATALOGUE;
use super::entries::arrivals::Location;
use super::entries::index::{FEED_INDEXES, FeedIndex, Seqs};
use super::merge::ALIASES;
use super::subscriptions::{SUBSCRIPTIONS, SubscriptionRow};
use super::{AccountId, EntryId, Mark};
use crate::bot::records::FeedId;
use crate::storage::{Result, Table, Transaction};
use crate::time::{Time, Wall};

/// By account and stored feed. A view with nothing in it has no row.
pub const VIEWS: Table<(AccountId, FeedId), ViewRow> = Table::new("views");
/// The same keys the other way round.
pub const VIEWERS: Table<(FeedId, AccountId), ()> = Table::new("viewers");

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ViewRow {
    /// The subscription that shows these entries, if that is to another feed.
    pub inherited_by: Option<FeedId>,
    /// From before a move that the account came after, or replaced by the same entry elsewhere.
    pub excluded: Seqs,
    pub marks: BTreeMap<Mark, Seqs>,
    /// Whatever was ever starred or labelled stays within reach, so that removing that can be undone.
    pub reachable: Seqs,
    /// When the subscription began, and what the feed listed then. Retention counts from that moment.
    pub welcome: Option<(Time, Seqs)>,
    /// What the account called the feed when it left.
    pub name: Option<String>,
    /// It shows no entry from this seq on, since its subscription is paused or has moved away.
    #[serde(default)]
    pub until: Option<u32>,
    /// The latest entries that the account got later than they were stored, and when it got them.
    #[serde(default)]
    pub revealed: Option<(Range<u32>, Wall)>,
    /// If the account has rules, the seqs from this one on are withheld until those have seen them.
    #[serde(default)]
    pub judged: Option<u32>,
}

impl ViewRow {
    pub fn of(tx: &Transaction, account: AccountId, feed: FeedId) -> Result<ViewRow> {
        Ok(tx.get(VIEWS, (account, feed))?.unwrap_or_default())
    }

    /// Reads at once what getting and saving each of these rows takes.
    pub fn read_ahead(tx: &Transaction, account: AccountId, feeds: &[FeedId]) -> Result<()> {
        tx.read_ahead(VIEWS, feeds.iter().map(|feed| (account, *feed)))?;
        tx.read_ahead(VIEWERS, feeds.iter().map(|feed| (*feed, account)))
    }

    pub fn save(mut self, tx: &mut Transaction, account: AccountId, feed: FeedId) -> Result<()> {
        self.marks.retain(|_, seqs| !seqs.is_empty());
        if self == ViewRow::default() {
            delete(tx, account, feed);
            return Ok(());
        }
        for seqs in self.marks.values_mut().chain([&mut self.excluded]) {
            seqs.optimize();
        }
        if !tx.has(VIEWERS, (feed, account))? {
            tx.put(VIEWERS, (feed, account), &())?;
        }
        tx.put(VIEWS, (account, feed), &self)
    }

    pub fn has(&self, mark: Mark, seq: u32) -> bool {
        self.marks.get(&mark).is_some_and(|seqs| seqs.contains(seq))
    }

    pub fn marked(&self, mark: Mark) -> Seqs {
        self.marks.get(&mark).cloned().unwrap_or_default()
    }

    pub fn set(&mut self, mark: Mark, seqs: &Seqs, on: bool) {
        let marked = self.marks.entry(mark).or_default();
        if !on {
            *marked -= seqs;
            return;
        }
        *marked |= seqs;
        if mark.keeps() {
            self.reachable |= seqs;
        }
    }

    /// The entries that its marks save from retention and erasure.
    pub fn kept(&self) -> Seqs {
        let keeping = self.marks.iter().filter(|(mark, _)| mark.keeps());
        keeping.fold(Seqs::new(), |all, (_, seqs)| all | seqs)
    }

    pub fn reveal(&mut self, seqs: Range<u32>, now: Wall) {
        if !seqs.is_empty() {
            self.revealed = Some((seqs, now));
        }
    }

    /// When an entry that was stored at `stored` reached the account.
    pub fn arrival(&self, seq: u32, stored: Wall) -> Wall {
        let revealed = self
            .revealed
            .as_ref()
            .filter(|(seqs, _)| seqs.contains(&seq));
        revealed.map_or(stored, |(_, at)| stored.max(*at))
    }

    /// Where a new subscriber starts: only what the feed still lists is unread.
    pub fn begin(&mut self, index: &FeedIndex, now: Time) {
        self.excluded |= &index.foreign;
        self.name = None;
        self.set(
            Mark::Read,
            &(&index.live - &index.listed - &self.reachable),
            true,
        );
        self.welcome = (!index.listed.is_empty()).then(|| (now, index.listed.clone()));
    }
}

pub fn delete(tx: &mut Transaction, account: AccountId, feed: FeedId) {
    tx.delete(VIEWS, (account, feed));
    tx.delete(VIEWERS, (feed, account));
}

/// Every account's view of a stored feed.
pub fn rows_of(tx: &Transaction, feed: FeedId) -> Result<Vec<ViewRow>> {
    let keys = tx
        .keys_under(VIEWERS, feed)?
        .into_iter()
        .map(|account| (account, feed));
    Ok(tx.get_many(VIEWS, keys)?.into_iter().flatten().collect())
}

pub struct View {
    pub feed: FeedId,
    pub index: FeedIndex,
    pub row: ViewRow,
    /// The subscription that it belongs to, if any, and what that subscription shows of it.
    pub subscription: Option<FeedId>,
    pub held: Seqs,
    /// What the subscription has besides: entries that rules hide, or have yet to see.
    pub hidden: Seqs,
    pub unjudged: Seqs,
}

impl View {
    pub fn new(feed: FeedId, index: FeedIndex, row: ViewRow, is_subscribed: bool) -> View {
        let subscription = row.inherited_by.or(is_subscribed.then_some(feed));
        let mut held = Seqs::new();
        if subscription.is_some() && (!index.dormant || row.until.is_some()) {
            held = &index.live - &row.excluded;
            if let Some(until) = row.until {
                held.remove_range(until..);
            }
            if !index.expired.is_empty() {
                let welcome = row.welcome.iter().map(|(_, seqs)| seqs);
                held -= welcome.fold(&index.expired - row.kept(), |expired, seqs| expired - seqs);
            }
        }
        let mut unjudged = Seqs::new();
        if let Some(judged) = row.judged {
            unjudged.extend(held.range(judged..));
            held.remove_range(judged..);
        }
        let hidden = row.hidden() & &held;
        held -= &hidden;
        View {
            hidden,
            unjudged,
            feed,
            index,
            row,
            subscription,
            held,
        }
    }

    /// The account's view of the entries that are stored under `feed`.
    pub fn of(tx: &Transaction, account: AccountId, feed: FeedId) -> Result<View> {
        let (index, row) = (FeedIndex::of(tx, feed)?, ViewRow::of(tx, account, feed)?);
        Ok(View::new(
            feed,
            index,
            row,
            tx.has(SUBSCRIPTIONS, (account, feed))?,
        ))
    }

    /// The views of all the stored feeds that these subscriptions show, in the same order.
    pub fn all_of(
        tx: &Transaction,
        account: AccountId,
        subscriptions: &[(FeedId, SubscriptionRow)],
    ) -> Result<Vec<View>> {
        let feeds = subscriptions
            .iter()
            .flat_map(|(feed, row)| row.stored_feeds(*feed));
        let feeds = Vec::from_iter(feeds);
        let indexes = tx.get_many(FEED_INDEXES, feeds.iter().copied())?;
        let rows = tx.get_many(VIEWS, feeds.iter().map(|feed| (account, *feed)))?;
        let view = |(feed, (index, row)): (FeedId, (Option<_>, Option<_>))| {
            View::new(
                feed,
                index.unwrap_or_default(),
                row.unwrap_or_default(),
                true,
            )
        };
        Ok(Vec::from_iter(
            feeds
                .into_iter()
                .zip(indexes.into_iter().zip(rows))
                .map(view),
        ))
    }

    /// Reads at once what [`View::of`] needs for each of these feeds.
    pub fn read_ahead(tx: &Transaction, account: AccountId, feeds: &[FeedId]) -> Result<()> {
        let keys = || feeds.iter().map(|feed| (account, *feed));
        tx.read_ahead(FEED_INDEXES, feeds.iter().copied())?;
        tx.read_ahead(VIEWS, keys())?;
        tx.read_ahead(SUBSCRIPTIONS, keys())
    }

    /// Whether it shows nothing until a fetch succeeds. One that has stopped keeps what it had.
    pub fn is_dormant(&self) -> bool {
        self.index.dormant && self.row.until.is_none()
    }

    /// The feed that its entries are listed under.
    pub fn listed_as(&self) -> FeedId {
        self.subscription.unwrap_or(self.feed)
    }

    /// All that the subscription has, whatever the rules make of it.
    pub fn subscribed(&self) -> Seqs {
        &self.held | &self.hidden | &self.unjudged
    }

    pub fn unread(&self) -> u64 {
        let read = self.row.marks.get(&Mark::Read);
        read.map_or(self.held.len(), |read| self.held.difference_len(read))
    }

    /// Whether the entry is the account's, through its subscription or a mark.
    pub fn owns(&self, seq: u32) -> bool {
        self.held.contains(seq)
            || self.hidden.contains(seq)
            || self.row.reachable.contains(seq) && self.index.live.contains(seq)
    }

    /// What any reader may see of a catalogue feed.
    pub fn preview(&self) -> Seqs {
        &self.index.live - &self.index.foreign
    }

    /// Whether the account may open the entry.
    fn shows(&self, tx: &Transaction, seq: u32) -> Result<bool> {
        let is_public = self.index.live.contains(seq) && !self.index.foreign.contains(seq);
        Ok(self.owns(seq) || is_public && tx.has(CATALOGUE, self.feed)?)
    }
}

/// One account's views, each read once.
pub struct Views {
    pub account: AccountId,
    by_feed: BTreeMap<FeedId, View>,
}

impl Views {
    pub fn new(account: AccountId) -> Views {
        let by_feed = BTreeMap::new();
        Views { account, by_feed }
    }

    pub fn get(&mut self, tx: &Transaction, feed: FeedId) -> Result<&View> {
        Ok(match self.by_feed.entry(feed) {
            Entry::Occupied(view) => view.into_mut(),
            Entry::Vacant(view) => view.insert(View::of(tx, self.account, feed)?),
        })
    }

    /// Reads at once what locating each of `ids` takes, and gives where they are stored.
    pub fn read_ahead(&self, tx: &Transaction, ids: &[EntryId]) -> Result<Vec<Location>> {
        let places = Location::all_of(tx, ids)?;
        let feeds = BTreeSet::from_iter(places.iter().map(|at| at.feed)).into_iter();
        let feeds = Vec::from_iter(feeds.filter(|feed| !self.by_feed.contains_key(feed)));
        View::read_ahead(tx, self.account, &feeds)?;
        Ok(places)
    }

    /// For each of `ids`, as [`Views::locate`].
    pub fn locate_each(
        &mut self,
        tx: &Transaction,
        ids: &[EntryId],
    ) -> Result<Vec<Option<Location>>> {
        self.read_ahead(tx, ids)?;
        ids.iter().map(|&id| self.locate(tx, id)).collect()
    }

    /// The seqs of those of `ids` that the account may open, by their stored feeds.
    pub fn locate_all(
        &mut self,
        tx: &Transaction,
        ids: &[EntryId],
    ) -> Result<BTreeMap<FeedId, Seqs>> {
        let mut by_feed = BTreeMap::<FeedId, Seqs>::new();
        for at in self.locate_each(tx, ids)?.into_iter().flatten() {
            by_feed.entry(at.feed).or_default().insert(at.seq);
        }
        Ok(by_feed)
    }

    /// Where an entry is, if the account may open it. The id of one that another has replaced
    /// leads to that other.
    pub fn locate(&mut self, tx: &Transaction, id: EntryId) -> Result<Option<Location>> {
        let (mut next, mut open) = (Some(id), None);
        // A feed that was left and joined again can show a replaced entry, so aliases may loop.
        let mut tried = Vec::new();
        while let Some(id) = next.filter(|id| !tried.contains(id)) {
            if let Some(at) = Location::of(tx, id)? {
                let view = self.get(tx, at.feed)?;
                if view.owns(at.seq) {
                    return Ok(Some(at));
                }
                // The account's own copy comes before one that is merely open to it.
                if open.is_none() && view.shows(tx, at.seq)? {
                    open = Some(at);
                }
            }
            tried.push(id);
            next = tx.get(ALIASES, (self.account, id))?;
        }
        Ok(open)
    }
}
