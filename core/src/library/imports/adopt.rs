//! Letting an entry that a feed delivered take the place of its imported twin.

use std::collections::{BTreeMap, BTreeSet};

use super::clues::{self, Clues, Held, Imported};
use crate::bot::records::FeedId;
use crate::bot::store::FEEDS;
use crate::library::entries::blocks::BlockReader;
use crate::library::entries::index::{IndexReader, Seqs};
use crate::library::entries::removal;
use crate::library::merge::ALIASES;
use crate::library::view::{View, Views};
use crate::library::{AccountId, Mark};
use crate::storage::{Result, Table, Transaction};

/// Everyone's imported entries, each under the keys of its clues. So a new entry finds its twins
/// by two look-ups, however many readers its feed has.
pub(crate) const AWAITED: Table<(u64, (FeedId, u32)), (AccountId, Imported)> =
    Table::new("awaited");

pub(super) fn clues_of(tx: &Transaction, feed: FeedId, seqs: &Seqs) -> Result<Vec<(u32, Clues)>> {
    let (mut index, mut blocks) = (IndexReader::default(), BlockReader::default());
    let mut all = Vec::new();
    for seq in seqs {
        let header = (index.get(tx, feed, seq)).and_then(|entry| blocks.header(tx, feed, &entry));
        all.extend(
            tx.unless_damaged(header)?
                .map(|header| (seq, Clues::of_header(&header))),
        );
    }
    Ok(all)
}

pub(super) fn sites_of(tx: &Transaction, feed: FeedId) -> Result<[u32; 2]> {
    let record = tx.need(FEEDS, feed)?;
    let address = record.address.expose();
    Ok([address, record.site_url.as_ref().unwrap_or(address)].map(clues::site))
}

/// Replaces the imported twins of these entries of `feed`, for one account or for all.
pub(super) fn replace(
    tx: &mut Transaction,
    only: Option<AccountId>,
    feed: FeedId,
    delivered: &[(u32, Clues)],
) -> Result<()> {
    if delivered.is_empty() || tx.range(AWAITED, ..)?.next().is_none() {
        return Ok(());
    }
    let mut by_account = BTreeMap::<AccountId, BTreeMap<(FeedId, u32), Imported>>::new();
    for key in BTreeSet::from_iter(delivered.iter().flat_map(|(_, clues)| clues.keys())) {
        for row in tx.under(AWAITED, key)? {
            if let Some((at, (account, imported))) = tx.unless_damaged(row)?
                && only.is_none_or(|only| only == account)
            {
                by_account.entry(account).or_default().insert(at, imported);
            }
        }
    }
    for (account, awaited) in by_account {
        let mut views = Views::new(account);
        let (mut places, mut imported) = (Vec::new(), Vec::new());
        for ((stored, seq), entry) in awaited {
            let view = views.get(tx, stored)?;
            if view.index.live.contains(seq) {
                places.push((stored, seq));
                imported.push((view.subscription, entry));
            }
        }
        let (view, sites) = (views.get(tx, feed)?, sites_of(tx, feed)?);
        let subscription = view.subscription;
        let subscribed = view.subscribed();
        let shown = delivered
            .iter()
            .filter(|(seq, _)| subscribed.contains(*seq));
        let (seqs, held): (Vec<u32>, Vec<Held>) = shown
            .map(|&(seq, clues)| {
                (
                    seq,
                    Held {
                        clues,
                        subscription,
                        sites,
                    },
                )
            })
            .unzip();
        let mut by_feed = BTreeMap::<FeedId, Vec<(u32, u32)>>::new();
        for (old, new) in clues::pair(&imported, &held) {
            let (stored, seq) = places[old];
            (imported[old].1.clues.keys()).for_each(|key| tx.delete(AWAITED, (key, (stored, seq))));
            by_feed.entry(stored).or_default().push((seq, seqs[new]));
        }
        for (stored, pairs) in by_feed {
            hand_over(tx, account, (stored, feed), &pairs)?;
        }
    }
    Ok(())
}

/// Moves the marks of imported entries to their twins, and removes them. Their ids lead to those.
fn hand_over(
    tx: &mut Transaction,
    account: AccountId,
    (old, new): (FeedId, FeedId),
    pairs: &[(u32, u32)],
) -> Result<()> {
    let (mut from, mut to) = (View::of(tx, account, old)?, View::of(tx, account, new)?.row);
    let (mut old_index, mut new_index) = (IndexReader::default(), IndexReader::default());
    for &(seq, twin) in pairs {
        let ids = (
            old_index.get(tx, old, seq)?.id,
            new_index.get(tx, new, twin)?.id,
        );
        tx.put(ALIASES, (account, ids.0), &ids.1)?;
    }
    let (replaced, twins): (Seqs, Seqs) = pairs.iter().copied().unzip();
    // The old reader knew better whether it was read than a guess by its date does.
    to.set(Mark::Read, &twins, false);
    for (mark, seqs) in &mut from.row.marks {
        let marked = pairs.iter().filter(|(seq, _)| seqs.contains(*seq));
        to.set(*mark, &marked.map(|(_, twin)| *twin).collect(), true);
        *seqs -= &replaced;
    }
    from.row.reachable -= &replaced;
    removal::remove(tx, old, &mut from.index, &replaced)?;
    from.index.save(tx, old)?;
    from.row.save(tx, account, old)?;
    to.save(tx, account, new)
}
