//! An article that several of an account's feeds carry is unread once.
//!
//! The entry that came first stays unread, and each later copy is marked as read, as by a rule.
//! Copies have the same link, but for tracking parameters. Since a post about an article may link
//! to it as well, they must also have the same title, or nearly, and dates that are close.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

use super::entries::arrivals::Location;
use super::entries::blocks::{self, BlockReader, EntryHeader, Part};
use super::entries::index::{FEED_INDEXES, FeedIndex, IndexReader, Seqs};
use super::subscriptions::SUBSCRIBERS;
use super::view::{View, ViewRow, Views};
use super::{AccountId, Effect, EntryId, Mark, RuleId};
use crate::bot::records::FeedId;
use crate::content::permalink;
use crate::query::Words;
use crate::storage::{Result, Table, Transaction};
use crate::time::Wall;

/// By the hash of a link: the latest entry of each feed that has it.
pub(super) const LINKS: Table<u64, Vec<Place>> = Table::new("links");
/// For each entry of an account that has copies, where those are.
pub(super) const COPIES: Table<(AccountId, Place), Vec<Place>> = Table::new("copies");

/// Owns the read marks of copies, as a rule would.
const FOLDING: RuleId = RuleId(0);
const FOLDED: Mark = Mark::ByRule(FOLDING, Effect::Read);
const FEEDS_PER_LINK: usize = 64;
/// For more entries than this, reading all of an account's copies costs less than asking for each.
const LOOKED_UP_MAX: u64 = 2_000;
/// One response's new entries times its subscribers.
const FOLDED_AT_ONCE: usize = 500;
/// The new entries whose headers are read at a time.
const READ_AT_ONCE: usize = 500;
/// Further apart than this, a page has been used again for another post.
const DATES_APART_MAX: Duration = Duration::from_hours(14 * 24);

/// A stored feed, and a seq in it.
pub(super) type Place = (FeedId, u32);

/// What tells whether two entries are one article.
struct Likeness {
    id: EntryId,
    link: Option<String>,
    title: Option<String>,
    date: Option<Wall>,
}

#[derive(Default)]
pub(super) struct LinkReader {
    index: IndexReader,
    blocks: BlockReader,
}

impl LinkReader {
    fn likeness(&mut self, tx: &Transaction, (feed, seq): Place) -> Result<Likeness> {
        let entry = self.index.get(tx, feed, seq)?;
        let EntryHeader {
            url,
            title,
            published,
            updated,
            ..
        } = self.blocks.header(tx, feed, &entry)?;
        let (link, date) = (url.as_ref().map(permalink), published.or(updated));
        Ok(Likeness {
            id: entry.id,
            link,
            title,
            date,
        })
    }

    /// The keys in [`LINKS`] of those of these entries that are still stored and have a link.
    fn keys(&mut self, tx: &Transaction, places: &[Location]) -> Result<Vec<(Location, u64)>> {
        let feeds = BTreeSet::from_iter(places.iter().map(|at| at.feed));
        tx.read_ahead(FEED_INDEXES, feeds.iter().copied())?;
        let mut stored = Vec::new();
        for run in places.chunk_by(|one, next| one.feed == next.feed) {
            let index = tx.unless_damaged(FeedIndex::of(tx, run[0].feed))?;
            let live = index.unwrap_or_default().live;
            stored.extend(run.iter().filter(|at| live.contains(at.seq)));
        }
        let (entries, mut keys) = (self.index.all(tx, stored)?, Vec::new());
        let blocks = entries.iter().map(|(at, entry)| (at.feed, entry.block));
        blocks::read_ahead(tx, &blocks.collect(), Part::Header)?;
        for (at, entry) in entries {
            let link = tx.unless_damaged(self.blocks.link(tx, at.feed, &entry))?;
            keys.extend(link.flatten().map(|link| (at, key_of(&permalink(&link)))));
        }
        Ok(keys)
    }

    /// The entries that the account has elsewhere, and that this one repeats. Only an entry from
    /// the backlog of a new subscription can repeat one that was stored later.
    pub fn originals(
        &mut self,
        tx: &Transaction,
        views: &mut Views,
        place: Place,
        is_backlog: bool,
    ) -> Result<Vec<Place>> {
        let own = self.likeness(tx, place)?;
        let others = own.key().map(|key| tx.get(LINKS, key)).transpose()?;
        let mut originals = Vec::new();
        for other in others.flatten().unwrap_or_default() {
            let subscription = views.get(tx, place.0)?.subscription;
            let view = views.get(tx, other.0)?;
            if view.subscription != subscription && view.subscribed().contains(other.1) {
                let likeness = self.likeness(tx, other)?;
                if (is_backlog || likeness.id < own.id) && likeness.is_same_as(&own) {
                    originals.push(other);
                }
            }
        }
        Ok(originals)
    }
}

fn key_of(permalink: &str) -> u64 {
    xxh3_64(permalink.as_bytes())
}

impl Likeness {
    fn key(&self) -> Option<u64> {
        self.link.as_deref().map(key_of)
    }

    fn is_same_as(&self, other: &Likeness) -> bool {
        let are_close = |(a, b): (Wall, Wall)| a.since(b).max(b.since(a)) <= DATES_APART_MAX;
        let titles = self.title.as_ref().zip(other.title.as_ref());
        self.link == other.link
            && self.date.zip(other.date).is_none_or(are_close)
            && titles.is_some_and(|(a, b)| is_same_title(a, b) || is_same_title(b, a))
    }
}

/// An aggregator puts the author or the site before or after a title, with a sign between.
fn is_same_title(title: &str, longer: &str) -> bool {
    let words = Words::of(title);
    let cuts = [": ", " - ", " – ", " — ", " | ", " ("]
        .map(|sign| [longer.split_once(sign), longer.rsplit_once(sign)]);
    let mut parts = cuts
        .into_iter()
        .flatten()
        .flatten()
        .flat_map(|(before, after)| [before, after]);
    // "Re: Tides" answers "Tides".
    let is_reply = longer
        .get(..3)
        .is_some_and(|start| start.eq_ignore_ascii_case("re:"));
    title == longer
        || !words.is_empty()
            && (Words::of(longer) == words
                || !is_reply && parts.any(|part| Words::of(part) == words))
}

/// New rows of [`LINKS`], to be stored together.
#[derive(Default)]
pub(super) struct NewLinks(BTreeMap<u64, Vec<Place>>);

impl NewLinks {
    /// The links of these new entries, and the ids of those whose link another feed has too.
    pub fn of(tx: &Transaction, new: &[Location]) -> Result<(NewLinks, BTreeSet<EntryId>)> {
        let (mut reader, mut keys) = (LinkReader::default(), Vec::new());
        for places in new.chunks(READ_AT_ONCE) {
            keys.extend(reader.keys(tx, places)?);
        }
        tx.read_ahead(LINKS, keys.iter().map(|(_, key)| *key))?;
        let (mut links, mut shared) = (NewLinks::default(), BTreeSet::new());
        for (at, key) in keys {
            shared.extend(links.add(tx, key, (at.feed, at.seq))?.then_some(at.id));
        }
        Ok((links, shared))
    }

    /// Says whether another feed has the link.
    fn add(&mut self, tx: &Transaction, key: u64, place: Place) -> Result<bool> {
        let mut places = match self.0.remove(&key) {
            Some(places) => places,
            None => tx
                .unless_damaged(tx.get(LINKS, key))?
                .flatten()
                .unwrap_or_default(),
        };
        places.retain(|other| other.0 != place.0);
        let is_shared = !places.is_empty();
        places.drain(..places.len().saturating_sub(FEEDS_PER_LINK - 1));
        places.push(place);
        self.0.insert(key, places);
        Ok(is_shared)
    }

    pub fn store(self, tx: &mut Transaction) -> Result<()> {
        self.0
            .into_iter()
            .try_for_each(|(key, places)| tx.put(LINKS, key, &places))
    }
}

/// Keeps only those of a link's entries that are still stored.
pub(super) fn forget_removed(tx: &mut Transaction, key: u64) -> Result<()> {
    let mut stored = Vec::new();
    for (feed, seq) in tx.get(LINKS, key)?.unwrap_or_default() {
        stored.extend(
            FeedIndex::of(tx, feed)?
                .live
                .contains(seq)
                .then_some((feed, seq)),
        );
    }
    if stored.is_empty() {
        tx.delete(LINKS, key);
        return Ok(());
    }
    tx.put(LINKS, key, &stored)
}

/// Whether another feed than `feed` is known to have one of these links.
pub(super) fn is_any_shared(
    tx: &Transaction,
    feed: FeedId,
    links: impl Iterator<Item = u64>,
) -> Result<bool> {
    let rows = tx.unless_damaged(tx.get_many(LINKS, links.take(FOLDED_AT_ONCE)))?;
    let mut places = rows.into_iter().flatten().flatten().flatten();
    Ok(places.any(|(other, _)| other != feed))
}

/// Folds new entries in the commit that stores them, since an account without rules is shown them
/// at once. The writer does only so much. The rest is folded a moment later, when it is judged.
pub(super) fn fold_new(tx: &mut Transaction, feed: FeedId, seqs: Range<u32>) -> Result<()> {
    let (mut reader, most) = (LinkReader::default(), FOLDED_AT_ONCE / seqs.len().max(1));
    let accounts = tx.under(SUBSCRIBERS, feed)?.take(most);
    for (account, ()) in accounts.collect::<Result<Vec<_>>>()? {
        let mut views = Views::new(account);
        for seq in seqs.clone() {
            let originals = reader.originals(tx, &mut views, (feed, seq), false)?;
            if !originals.is_empty() {
                fold(tx, account, (feed, seq), &originals)?;
            }
        }
    }
    Ok(())
}

/// Makes `copy` a copy of the first of `originals` that the account is shown, and that is no copy.
pub(super) fn fold(
    tx: &mut Transaction,
    account: AccountId,
    copy: Place,
    originals: &[Place],
) -> Result<()> {
    let mut view = View::of(tx, account, copy.0)?;
    if !view.held.contains(copy.1) || tx.has(COPIES, (account, copy))? {
        return Ok(());
    }
    for &original in originals {
        let shown = View::of(tx, account, original.0)?;
        let mut group = tx.get(COPIES, (account, original))?.unwrap_or_default();
        // The same link twice in one feed is two posts.
        let has_own_feed = group.iter().any(|other| other.0 == copy.0);
        if has_own_feed || !shown.held.contains(original.1) || shown.row.has(FOLDED, original.1) {
            continue;
        }
        group.extend([original, copy]);
        put_group(tx, account, &group)?;
        view.row.act(FOLDING, Effect::Read, Seqs::from([copy.1]));
        return view.row.save(tx, account, copy.0);
    }
    Ok(())
}

/// The copies that the account's subscriptions have of these entries.
pub(super) fn copies_of(
    tx: &Transaction,
    account: AccountId,
    entries: &BTreeMap<FeedId, Seqs>,
) -> Result<BTreeMap<FeedId, Seqs>> {
    let mut places = Vec::new();
    if entries.values().map(Seqs::len).sum::<u64>() <= LOOKED_UP_MAX {
        let keys = entries.iter();
        let keys =
            keys.flat_map(|(&feed, seqs)| seqs.iter().map(move |seq| (account, (feed, seq))));
        places.extend(tx.get_many(COPIES, keys)?.into_iter().flatten().flatten());
    } else {
        for row in tx.under(COPIES, account)? {
            let ((feed, seq), others) = row?;
            if entries.get(&feed).is_some_and(|seqs| seqs.contains(seq)) {
                places.extend(others);
            }
        }
    }
    let mut copies = BTreeMap::<FeedId, Seqs>::new();
    for (feed, seq) in places {
        copies.entry(feed).or_default().insert(seq);
    }
    View::read_ahead(tx, account, &Vec::from_iter(copies.keys().copied()))?;
    for (&feed, seqs) in &mut copies {
        *seqs &= View::of(tx, account, feed)?.subscribed();
    }
    Ok(copies)
}

/// Lets an entry take the place of its `old` twin among that one's copies. Says whether it did,
/// which it does not if it has copies already, or its feed has one of those.
pub(super) fn hand_over(
    tx: &mut Transaction,
    account: AccountId,
    old: Place,
    new: Place,
) -> Result<bool> {
    let Some(others) = tx.get(COPIES, (account, old))? else {
        return Ok(false);
    };
    if tx.has(COPIES, (account, new))? || others.iter().any(|other| other.0 == new.0) {
        return Ok(false);
    }
    tx.delete(COPIES, (account, old));
    put_group(tx, account, &[others, vec![new]].concat())?;
    Ok(true)
}

fn put_group(tx: &mut Transaction, account: AccountId, group: &[Place]) -> Result<()> {
    group.iter().try_for_each(|&place| {
        let others = Vec::from_iter(group.iter().copied().filter(|other| *other != place));
        tx.put(COPIES, (account, place), &others)
    })
}

/// Before the account leaves a stored feed: the next copy of each original there takes its place,
/// read or unread, so that later copies are folded into it.
pub(super) fn leave(tx: &mut Transaction, account: AccountId, feed: FeedId) -> Result<()> {
    let leaving = ViewRow::of(tx, account, feed)?;
    let rows = tx.range(COPIES, (account, (feed, 0))..=(account, (feed, u32::MAX)))?;
    for ((_, (_, seq)), others) in rows.collect::<Result<Vec<_>>>()? {
        tx.delete(COPIES, (account, (feed, seq)));
        for &place in &others {
            let rest = Vec::from_iter(others.iter().copied().filter(|other| *other != place));
            match rest.is_empty() {
                true => tx.delete(COPIES, (account, place)),
                false => tx.put(COPIES, (account, place), &rest)?,
            }
        }
        if let Some(&(heir, heir_seq)) = others.first().filter(|_| !leaving.has(FOLDED, seq)) {
            let (mut row, heir_seq) = (ViewRow::of(tx, account, heir)?, Seqs::from([heir_seq]));
            match leaving.has(Mark::Read, seq) {
                true => row.set(FOLDED, &heir_seq, false),
                false => row.unfold(&heir_seq),
            }
            row.save(tx, account, heir)?;
        }
    }
    Ok(())
}

impl ViewRow {
    /// Makes unread again those of `seqs` that are read only as copies.
    pub(super) fn unfold(&mut self, seqs: &Seqs) {
        let folded = self.marked(FOLDED) & seqs;
        self.set(FOLDED, &folded, false);
        self.set(Mark::Read, &(folded - self.by_rules(Effect::Read)), false);
    }
}

/// The other entries in which the account has the same article.
pub fn of(tx: &Transaction, account: AccountId, id: EntryId) -> Result<Vec<EntryId>> {
    let (mut views, mut index, mut ids) = (Views::new(account), IndexReader::default(), Vec::new());
    let Some(at) = views.locate(tx, id)? else {
        return Ok(ids);
    };
    let places = (tx.get(COPIES, (account, (at.feed, at.seq)))?).unwrap_or_default();
    View::read_ahead(tx, account, &Vec::from_iter(places.iter().map(|it| it.0)))?;
    IndexReader::read_ahead(tx, places.iter().copied())?;
    for (feed, seq) in places {
        if views.get(tx, feed)?.held.contains(seq) {
            ids.push(index.get(tx, feed, seq)?.id);
        }
    }
    Ok(ids)
}
