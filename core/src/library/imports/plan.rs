//! Deciding what becomes of each entry of an export. This only reads, so it holds up no writer.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::clues::{self, Clues, Held, Imported};
use super::{IMPORTS, SEEN, adopt, feeds_from, origin_key, url_key};
use crate::bot::records::FeedId;
use crate::bot::store::FEEDS;
use crate::content::exports::{Export, Origin, Overruled};
use crate::library::entries::arrivals::Location;
use crate::library::entries::index::{IndexReader, Seqs};
use crate::library::subscriptions::{self, SUBSCRIPTIONS};
use crate::library::view::{VIEWS, View, Views};
use crate::library::{AccountId, EntryId, Mark, feeds, last_entry};
use crate::storage::{Result, Transaction, Value};

/// What an import did with the entries of an export.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// Those that came, whether they were stored or gave their marks to an entry that was here.
    pub entries: u64,
    pub starred: u64,
    pub unread: u64,
    pub labelled: u64,
    /// Those that an earlier import had brought, which were left as they are.
    pub already: u64,
    /// Of those that came, the ones that no list shows until their feed is subscribed to.
    pub waiting: u64,
}

pub struct Plan {
    pub(super) account: AccountId,
    pub(super) sources: Vec<Source>,
    /// One for each entry of the export, in order. `None` where it repeats an earlier one.
    pub(super) wanted: Vec<Option<Wanted>>,
    /// The names that [`Wanted::labels`] count in.
    pub(super) labels: Vec<String>,
    /// The greatest id when the account's entries were looked through.
    pub(super) horizon: EntryId,
    /// The delivered entries that have a clue in common with the export, and no twin in it so far.
    single: BTreeMap<FeedId, Vec<(u32, Clues)>>,
    keys: Vec<u64>,
}

/// An origin, and where its entries go.
pub(super) struct Source {
    pub origin: Origin,
    pub subscription: Option<FeedId>,
    /// The feed to store them under, once there is one.
    pub feed: Option<FeedId>,
}

pub(super) struct Wanted {
    pub source: usize,
    pub entry: Imported,
    pub read: bool,
    pub starred: bool,
    pub labels: Vec<usize>,
    /// Those that the reader has taken off it.
    pub overruled_labels: Vec<usize>,
    /// Names it and its marks in [`SEEN`].
    pub hash: u64,
    pub fate: Fate,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Store,
    /// The account has it, so only its marks are set.
    Mark {
        id: EntryId,
        /// It is read, but the reader has had no chance to read it, so it may become unread.
        is_untouched: bool,
    },
    /// An earlier import brought it.
    Leave(EntryId),
}

/// Delivered entries that may have an imported twin which no refresh has looked for.
pub struct Latecomers {
    account: AccountId,
    by_feed: BTreeMap<FeedId, Vec<(u32, Clues)>>,
}

/// One of the account's entries.
struct Candidate {
    at: Location,
    is_imported: bool,
    is_untouched: bool,
}

impl Plan {
    /// The account's subscriptions after `serial` are those that this import has made.
    pub fn new(tx: &Transaction, account: AccountId, export: &Export, serial: u64) -> Result<Plan> {
        let mut plan = Plan {
            account,
            sources: sources(tx, account, &export.origins)?,
            wanted: Vec::with_capacity(export.entries as usize),
            labels: Vec::new(),
            horizon: last_entry(tx)?,
            single: BTreeMap::new(),
            keys: Vec::new(),
        };
        plan.list(tx, export)?;
        plan.find(tx, serial)?;
        Ok(plan)
    }

    fn list(&mut self, tx: &Transaction, export: &Export) -> Result<()> {
        let folders = feeds::folders(tx, self.account)?;
        let is_folder = |name: &String| folders.iter().any(|folder| folder.name == *name);
        let (mut first, mut links, mut labels) =
            (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        for mut item in export.batches.iter().flat_map(|batch| batch.items()) {
            let (source, clues) = (item.origin, Clues::of_item(&item));
            let origin = &self.sources[source].origin;
            item.labels
                .retain(|name| !(origin.labels_hold_folders && is_folder(name)));
            let mut bytes = Vec::new();
            (origin_key(origin), clues).encode(&mut bytes)?;
            // FreshRSS has a star both in its file of stars and in that of its feed.
            let at = *first.entry(xxh3_64(&bytes)).or_insert(self.wanted.len());
            (item.read, item.starred, item.labels.clone()).encode(&mut bytes)?;
            self.wanted.push(None);
            let wanted = self.wanted[at].get_or_insert_with(|| {
                *links.entry((source, clues.link())).or_insert(0) += 1;
                self.keys.extend(clues.keys());
                Wanted {
                    source,
                    entry: Imported {
                        clues,
                        shares_link: false,
                        since: tx.now().wall,
                    },
                    read: item.read != Some(false),
                    starred: false,
                    labels: Vec::new(),
                    overruled_labels: Vec::new(),
                    hash: xxh3_64(&bytes),
                    fate: Fate::Store,
                }
            });
            wanted.starred |= item.starred;
            let mut number = |name: String| match labels.entry(name) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    self.labels.push(new.key().clone());
                    *new.insert(self.labels.len() - 1)
                }
            };
            wanted
                .labels
                .extend(item.labels.into_iter().map(&mut number));
            for overruled in item.overruled {
                if let Overruled::Label(name) = overruled {
                    wanted.overruled_labels.push(number(name));
                }
            }
        }
        for wanted in self.wanted.iter_mut().flatten() {
            wanted.entry.shares_link = links[&(wanted.source, wanted.entry.clues.link())] > 1;
        }
        self.keys.sort_unstable();
        Ok(())
    }

    fn is_of_interest(&self, clues: &Clues) -> bool {
        clues
            .keys()
            .any(|key| self.keys.binary_search(&key).is_ok())
    }

    /// The account's entries that have a clue in common with the export.
    fn candidates(&mut self, tx: &Transaction, serial: u64) -> Result<(Vec<Candidate>, Vec<Held>)> {
        let account = self.account;
        let imported = BTreeSet::from_iter(
            tx.keys_under(IMPORTS, account)?
                .into_iter()
                .map(|(_, feed)| feed),
        );
        let mut feeds = imported.clone();
        feeds.extend(subscriptions::feeds_of(tx, account)?);
        feeds.extend(tx.keys_under(VIEWS, account)?);
        let (mut candidates, mut held, mut index) =
            (Vec::new(), Vec::new(), IndexReader::default());
        for feed in feeds {
            let (view, is_imported) = (View::of(tx, account, feed)?, imported.contains(&feed));
            let seqs = match is_imported {
                true => &view.index.live - &view.row.excluded,
                false => &view.row.reachable & &view.index.live | view.subscribed(),
            };
            if seqs.is_empty() {
                continue;
            }
            let (subscription, sites) = (view.subscription, adopt::sites_of(tx, feed)?);
            let row = tx.get(SUBSCRIPTIONS, (account, view.listed_as()))?;
            for (seq, clues) in adopt::clues_of(tx, feed, &seqs)? {
                if !self.is_of_interest(&clues) {
                    continue;
                }
                // An entry that the rules have yet to see takes no marks, so it is met at the end.
                if view.unjudged.contains(seq) {
                    self.single.entry(feed).or_default().push((seq, clues));
                } else {
                    let entry = index.get(tx, feed, seq)?;
                    // A newcomer starts with all read that the feed no longer lists.
                    let is_untouched = view.row.has(Mark::Read, seq)
                        && row.as_ref().is_some_and(|row| {
                            row.serial > serial
                                || entry.arrived < row.since.wall
                                    && !view.index.listed.contains(seq)
                        });
                    let at = Location {
                        id: entry.id,
                        feed,
                        seq,
                    };
                    candidates.push(Candidate {
                        at,
                        is_imported,
                        is_untouched,
                    });
                    held.push(Held {
                        clues,
                        subscription,
                        sites,
                    });
                }
            }
        }
        Ok((candidates, held))
    }

    /// Looks for each wanted entry among the account's own.
    fn find(&mut self, tx: &Transaction, serial: u64) -> Result<()> {
        if self.wanted.is_empty() {
            return Ok(());
        }
        let mut seen = Vec::new();
        for row in tx.under(SEEN, self.account)? {
            seen.extend(row?.1);
        }
        seen.sort_unstable();
        let was_seen = |wanted: &Wanted| seen.binary_search(&wanted.hash).is_ok();
        let (mut candidates, mut held) = self.candidates(tx, serial)?;
        // What came before may be in another subscription by now, as when its feed has moved.
        for is_anywhere in [false, true] {
            let is_open = |wanted: &&mut Wanted| {
                wanted.fate == Fate::Store && (!is_anywhere || was_seen(wanted))
            };
            let mut open = Vec::from_iter(self.wanted.iter_mut().flatten().filter(is_open));
            let imported = Vec::from_iter(open.iter().map(|wanted| {
                (
                    self.sources[wanted.source]
                        .subscription
                        .filter(|_| !is_anywhere),
                    wanted.entry,
                )
            }));
            let mut is_taken = vec![false; held.len()];
            for (old, new) in clues::pair(&imported, &held) {
                let Candidate {
                    at, is_untouched, ..
                } = candidates[new];
                let is_resubscribed = || -> Result<bool> {
                    let row = held[new]
                        .subscription
                        .map(|feed| tx.need(SUBSCRIPTIONS, (self.account, feed)));
                    Ok(row.transpose()?.is_some_and(|row| row.serial > serial))
                };
                open[old].fate = match was_seen(open[old]) && !is_resubscribed()? {
                    true => Fate::Leave(at.id),
                    false => Fate::Mark {
                        id: at.id,
                        is_untouched,
                    },
                };
                is_taken[new] = true;
            }
            let all = candidates.into_iter().zip(held).zip(is_taken);
            (candidates, held) = all
                .filter_map(|(both, is_taken)| (!is_taken).then_some(both))
                .unzip();
        }
        for (
            Candidate {
                at, is_imported, ..
            },
            entry,
        ) in candidates.into_iter().zip(held)
        {
            if !is_imported {
                self.single
                    .entry(at.feed)
                    .or_default()
                    .push((at.seq, entry.clues));
            }
        }
        Ok(())
    }

    pub fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        for wanted in self.wanted.iter().flatten() {
            if matches!(wanted.fate, Fate::Leave(_)) {
                tally.already += 1;
                continue;
            }
            let is_shown =
                wanted.starred || !wanted.labels.is_empty() || wanted.fate != Fate::Store;
            tally.entries += 1;
            tally.starred += u64::from(wanted.starred);
            tally.unread += u64::from(!wanted.read);
            tally.labelled += u64::from(!wanted.labels.is_empty());
            tally.waiting +=
                u64::from(!is_shown && self.sources[wanted.source].subscription.is_none());
        }
        tally
    }

    /// The entries that were delivered while the import was being stored. Call this at its end.
    pub fn latecomers(mut self, tx: &Transaction) -> Result<Latecomers> {
        let (mut views, mut arrived) = (Views::new(self.account), BTreeMap::<FeedId, Seqs>::new());
        let own = BTreeSet::from_iter(
            tx.keys_under(IMPORTS, self.account)?
                .into_iter()
                .map(|(_, feed)| feed),
        );
        for at in Location::after(tx, self.horizon)? {
            let at = at?;
            if !own.contains(&at.feed) && views.get(tx, at.feed)?.subscription.is_some() {
                arrived.entry(at.feed).or_default().insert(at.seq);
            }
        }
        for (feed, seqs) in arrived {
            let mut entries = adopt::clues_of(tx, feed, &seqs)?;
            entries.retain(|(_, clues)| self.is_of_interest(clues));
            self.single.entry(feed).or_default().extend(entries);
        }
        let (account, by_feed) = (self.account, self.single);
        Ok(Latecomers { account, by_feed })
    }
}

impl Latecomers {
    pub fn replace_twins(self, tx: &mut Transaction) -> Result<()> {
        (self.by_feed.iter())
            .try_for_each(|(feed, entries)| adopt::replace(tx, Some(self.account), *feed, entries))
    }
}

/// Finds each origin's subscription: by its address or, if it has none, by its site.
fn sources(tx: &Transaction, account: AccountId, origins: &[Origin]) -> Result<Vec<Source>> {
    let (mut by_address, mut by_site) = (BTreeMap::new(), BTreeMap::new());
    for feed in subscriptions::feeds_of(tx, account)?
        .into_iter()
        .filter(|_| !origins.is_empty())
    {
        let record = tx.need(FEEDS, feed)?;
        // Where two subscriptions fit, neither is taken, and the entries are looked for in all.
        let note = |all: &mut BTreeMap<u64, Option<FeedId>>, url| {
            all.entry(url_key(url))
                .and_modify(|only| *only = None)
                .or_insert(Some(feed));
        };
        note(&mut by_address, record.address.expose());
        record
            .site_url
            .iter()
            .for_each(|site| note(&mut by_site, site));
    }
    let source = |origin: &Origin| {
        let key = origin_key(origin);
        let by_site = by_site.get(&key).filter(|_| origin.address.is_none());
        let mut subscription = by_address.get(&key).or(by_site).copied().flatten();
        let mut feed = None;
        for stored in feeds_from(tx, account, key)? {
            let view = View::of(tx, account, stored)?;
            // The subscription that has the earlier ones may have moved to another address since.
            subscription = subscription.or(view.subscription);
            if view.subscription == subscription && !view.index.live.is_empty() {
                feed = Some(stored);
            }
        }
        let origin = origin.clone();
        Ok(Source {
            origin,
            subscription,
            feed,
        })
    };
    origins.iter().map(source).collect()
}
