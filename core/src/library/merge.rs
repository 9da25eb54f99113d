//! What becomes of entries and marks when a feed moves to a new address (F6).
//!
//! No entry is copied. A subscription goes on showing the stored feeds that it had, and where the
//! same entry is in two of them, one replaces the other: it takes over the marks, and the old id
//! leads to it.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use super::catalogue::CATALOGUE;
use super::entries::identities::{IDENTITIES, Known, Stored};
use super::entries::index::{FeedIndex, IndexReader, Seqs, set_in_chunks};
use super::subscriptions::{self, SUBSCRIBERS, SUBSCRIPTIONS, SubscriptionRow};
use super::upkeep::erasure::{self, Urgency};
use super::view::{VIEWERS, View, ViewRow};
use super::{AccountId, EntryId, Mark, duplicates, options, renames, rules};
use crate::bot::records::FeedId;
use crate::content::{Identity, match_identities};
use crate::query::Field;
use crate::storage::{Result, Table, Transaction};

/// The entry that took the place of another, for one account.
pub const ALIASES: Table<(AccountId, EntryId), EntryId> = Table::new("aliases");
/// Entries that a feed's readers hold from elsewhere, and that it has not delivered so far. So a
/// new entry finds its twin by one look-up, however many readers and former feeds there are.
pub const INHERITED: Table<((FeedId, EntryKey), StoredAt), Stored> = Table::new("inherited");

/// A feed may give all its entries one id. Past this many, a twin shows twice rather than have
/// each be compared with each in the one writer.
const MOST_UNDER_ONE_KEY: usize = 32;

type EntryKey = [u8; 16];
/// A feed, and a seq in it.
type StoredAt = (FeedId, u32);

/// For two stored feeds, the seqs of each entry that is in both.
#[derive(Default)]
pub struct Twins(BTreeMap<(FeedId, FeedId), Vec<(u32, u32)>>);

impl Twins {
    pub fn of(&mut self, tx: &Transaction, old: FeedId, new: FeedId) -> Result<&[(u32, u32)]> {
        let known = |feed| Known::of(tx, feed, &FeedIndex::of(tx, feed)?);
        Ok(match self.0.entry((old, new)) {
            Entry::Occupied(pairs) => pairs.into_mut(),
            Entry::Vacant(pairs) => {
                let offered = known(old)?;
                let verdicts = known(new)?.verdicts(&offered.identities);
                let both = offered.seqs.into_iter().zip(verdicts);
                pairs.insert(
                    both.filter_map(|(seq, twin)| Some((seq, twin.stored()?)))
                        .collect(),
                )
            }
        })
    }
}

/// After a move within one feed, keeps from later subscribers all that the new address does not list.
pub fn set_aside(
    tx: &mut Transaction,
    feed: FeedId,
    index: &mut FeedIndex,
    listed: &Seqs,
) -> Result<()> {
    let unlisted = (0..index.len).collect::<Seqs>() - listed;
    for (seq, identity) in Known::of(tx, feed, index)?.iter() {
        if unlisted.contains(seq) {
            tx.put(
                INHERITED,
                ((feed, identity.key.0), (feed, seq)),
                &Stored(identity),
            )?;
            index.has_inherited = true;
        }
    }
    // So nothing that the old address planted can pass for an entry of the new one.
    let forgotten = (&unlisted - &index.foreign)
        .into_iter()
        .map(|seq| (seq, None));
    set_in_chunks(tx, IDENTITIES, feed, forgotten.collect())?;
    index.foreign = unlisted;
    Ok(())
}

/// Moves the subscribers of `from` to `into`.
pub fn merge(tx: &mut Transaction, from: FeedId, into: FeedId) -> Result<()> {
    FeedIndex::update(tx, from, |index| index.merged_into = Some(into))?;
    if let Some(category) = tx.get(CATALOGUE, from)? {
        tx.delete(CATALOGUE, from);
        if !tx.has(CATALOGUE, into)? {
            tx.put(CATALOGUE, into, &category)?;
        }
    }
    let (mut twins, mut inherited) = (Twins::default(), BTreeSet::new());
    for account in subscriptions::subscribers(tx, from)? {
        inherited.extend(transfer(tx, account, from, into, &mut twins)?);
    }
    for feed in inherited {
        await_twins(tx, feed, into, &mut twins)?;
    }
    for (key, at, identity) in take_awaited(tx, from)? {
        tx.put(INHERITED, ((into, key), at), &identity)?;
        FeedIndex::update(tx, into, |index| index.has_inherited = true)?;
    }
    erasure::review(tx, from, None, Urgency::Usual)?;
    subscriptions::release_if_unwanted(tx, into, None, Urgency::Usual)
}

/// Moves one account from `from` to `into`, at its own wish.
pub fn move_one(
    tx: &mut Transaction,
    account: AccountId,
    from: FeedId,
    into: FeedId,
) -> Result<()> {
    let mut twins = Twins::default();
    let inherited = transfer(tx, account, from, into, &mut twins)?;
    (inherited.into_iter()).try_for_each(|feed| await_twins(tx, feed, into, &mut twins))
}

/// Turns one subscription into a subscription to `into`, with its entries and marks. Gives the
/// stored feeds that it brought and still shows.
fn transfer(
    tx: &mut Transaction,
    account: AccountId,
    from: FeedId,
    into: FeedId,
    twins: &mut Twins,
) -> Result<Vec<FeedId>> {
    options::take_back(tx, account, into)?;
    let old = tx.need(SUBSCRIPTIONS, (account, from))?;
    tx.delete(SUBSCRIPTIONS, (account, from));
    tx.delete(SUBSCRIBERS, (from, account));
    rules::feed_moved(tx, account, from, into)?;
    renames::follow(tx, account, Field::Feed, |id| {
        (id.parse() == Ok(from.0)).then(|| into.to_string())
    })?;
    if !old.options.paused {
        options::end_pause(tx, account, into)?;
    }
    let had = tx.get(SUBSCRIPTIONS, (account, into))?;
    let is_newcomer = had.is_none();
    let mut row = had.unwrap_or_else(|| SubscriptionRow {
        inherited: Vec::new(),
        ..old.clone()
    });
    row.opened |= old.opened;
    row.settings.title = row.settings.title.or(old.settings.title.clone());
    row.settings.folder = row.settings.folder.or(old.settings.folder.clone());
    if is_newcomer {
        subscriptions::begin(tx, account, into, &row)?;
    }
    let mut brought = Vec::new();
    for feed in old.stored_feeds(from) {
        let mut view = ViewRow::of(tx, account, feed)?;
        view.inherited_by = Some(into);
        view.save(tx, account, feed)?;
        for held in row.stored_feeds(into) {
            let pairs = twins.of(tx, feed, held)?;
            replace(
                tx,
                account,
                (feed, held),
                pairs,
                is_newcomer && held == into,
            )?;
        }
        let view = View::of(tx, account, feed)?;
        if view.subscribed().is_empty() {
            duplicates::leave(tx, account, feed)?;
            view.row.left(None).save(tx, account, feed)?;
            erasure::review(tx, feed, Some(account), Urgency::Usual)?;
        } else {
            row.inherited.push(feed);
            brought.push(feed);
        }
    }
    tx.put(SUBSCRIPTIONS, (account, into), &row)?;
    options::follow(tx, account, into)?;
    Ok(brought)
}

/// Notes the entries of `old` that `new` does not have, in case it delivers them later.
pub fn await_twins(
    tx: &mut Transaction,
    old: FeedId,
    new: FeedId,
    twins: &mut Twins,
) -> Result<()> {
    let index = FeedIndex::of(tx, old)?;
    let single = &index.live
        - twins
            .of(tx, old, new)?
            .iter()
            .map(|pair| pair.0)
            .collect::<Seqs>();
    for (seq, identity) in Known::of(tx, old, &index)?
        .iter()
        .filter(|(seq, _)| single.contains(*seq))
    {
        tx.put(
            INHERITED,
            ((new, identity.key.0), (old, seq)),
            &Stored(identity),
        )?;
    }
    FeedIndex::update(tx, new, |index| index.has_inherited = true)
}

/// Deletes the notes of what `feed` might yet deliver, and gives them.
pub fn take_awaited(
    tx: &mut Transaction,
    feed: FeedId,
) -> Result<Vec<(EntryKey, StoredAt, Stored)>> {
    let first = ((feed, [0; 16]), (FeedId(0), 0));
    let last = ((feed, [u8::MAX; 16]), (FeedId(u64::MAX), u32::MAX));
    let rows = tx
        .range(INHERITED, first..=last)?
        .collect::<Result<Vec<_>>>()?;
    rows.iter().for_each(|(key, _)| tx.delete(INHERITED, *key));
    Ok(Vec::from_iter(
        rows.into_iter()
            .map(|(((_, key), at), identity)| (key, at, identity)),
    ))
}

/// After a refresh: a new entry may be one that some of the feed's readers hold from elsewhere.
pub fn replace_inherited(
    tx: &mut Transaction,
    feed: FeedId,
    added: &[(u32, Identity)],
) -> Result<()> {
    let mut pairs = BTreeMap::<FeedId, Vec<(u32, u32)>>::new();
    let mut look_ups = BTreeMap::new();
    for &(seq, identity) in added {
        let count = look_ups.entry(identity.key).or_insert(0);
        *count += 1;
        if *count > MOST_UNDER_ONE_KEY {
            continue;
        }
        let prefix = (feed, identity.key.0);
        let candidates = tx.under(INHERITED, prefix)?.take(MOST_UNDER_ONE_KEY);
        let mut candidates = candidates.collect::<Result<Vec<_>>>()?;
        candidates.retain(|(_, Stored(old))| {
            match_identities(&[identity], &[*old])[0].stored().is_some()
        });
        // Where a feed gives several entries one key, each replaces one entry of each former feed.
        candidates.dedup_by_key(|((old_feed, _), _)| *old_feed);
        for ((old_feed, old_seq), _) in candidates {
            tx.delete(INHERITED, (prefix, (old_feed, old_seq)));
            pairs.entry(old_feed).or_default().push((old_seq, seq));
        }
    }
    for (old, pairs) in pairs {
        let holders = if old == feed { SUBSCRIBERS } else { VIEWERS };
        for account in tx.keys_under(holders, old)? {
            replace(tx, account, (old, feed), &pairs, false)?;
        }
    }
    Ok(())
}

/// For one account, lets entries of `new` take the place of their twins in `old`. With `is_unseen`
/// the account has not had `new` before, so what it had read there counts for nothing.
fn replace(
    tx: &mut Transaction,
    account: AccountId,
    (old, new): (FeedId, FeedId),
    pairs: &[(u32, u32)],
    is_unseen: bool,
) -> Result<()> {
    let (mut from, to) = (View::of(tx, account, old)?, View::of(tx, account, new)?);
    if from.subscription.is_none() || from.subscription != to.subscription || from.is_dormant() {
        return Ok(());
    }
    let (mut marks, mut twins) = (BTreeMap::<Mark, Seqs>::new(), Seqs::new());
    let (mut old_index, mut new_index) = (IndexReader::default(), IndexReader::default());
    let (offered, mut passed_over) = (to.subscribed(), Seqs::new());
    let (held, mut apart) = (from.subscribed(), Seqs::new());
    tx.read_ahead(
        duplicates::COPIES,
        pairs.iter().map(|pair| (account, (old, pair.0))),
    )?;
    for &(seq, twin) in pairs.iter().filter(|pair| offered.contains(pair.1)) {
        if !(held.contains(seq) && duplicates::hand_over(tx, account, (old, seq), (new, twin))?) {
            apart.insert(seq);
        }
    }
    // A copy whose original it replaces, or is replaced by, must not leave the article read.
    from.row.unfold(&apart);
    for &(seq, twin) in pairs {
        // What came after a pause or a change of address was never the account's to read.
        let came_too_late = from.row.until.is_some_and(|until| until <= seq);
        // A pause shows no new entry, so the old one stays, and its twin must not follow it later.
        let is_held_back = to.row.until.is_some_and(|until| until <= twin);
        if is_held_back && !came_too_late && !from.row.excluded.contains(seq) {
            passed_over.insert(twin);
        }
        if came_too_late && !from.row.reachable.contains(seq)
            || !offered.contains(twin)
            || !from.row.excluded.insert(seq) && !from.row.reachable.contains(seq)
        {
            continue;
        }
        twins.insert(twin);
        from.row.reachable.remove(seq);
        // An entry that retention has taken away does not come back as unread.
        if !from.owns(seq) && !from.unjudged.contains(seq) {
            marks.entry(Mark::Read).or_default().insert(twin);
        }
        for (mark, seqs) in &mut from.row.marks {
            if seqs.remove(seq) {
                marks.entry(*mark).or_default().insert(twin);
            }
        }
        let ids = (
            old_index.get(tx, old, seq)?.id,
            new_index.get(tx, new, twin)?.id,
        );
        tx.put(ALIASES, (account, ids.0), &ids.1)?;
    }
    if twins.is_empty() && passed_over.is_empty() {
        return Ok(());
    }
    from.row.save(tx, account, old)?;
    // After a move within one feed, this is the row that has just been saved.
    let mut row = ViewRow::of(tx, account, new)?;
    row.excluded |= passed_over;
    row.unfold(&twins);
    if is_unseen {
        row.set(Mark::Read, &twins, false);
    }
    row.join(marks, &twins);
    row.save(tx, account, new)
}
