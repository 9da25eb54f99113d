//! Storing what a [`Plan`] has decided, a batch of the export at a time.

use std::collections::{BTreeMap, BTreeSet};

use super::adopt::AWAITED;
use super::clues::Imported;
use super::plan::{Fate, Plan};
use super::{IMPORTS, ImportRow, SEEN, inherit, origin_key, read_older};
use crate::bot::command::Placeholder;
use crate::bot::records::FeedId;
use crate::content::exports::{Item, Overruled};
use crate::library::entries::imported::{self, Packed};
use crate::library::entries::index::{Seqs, successor};
use crate::library::upkeep::erasure;
use crate::library::view::ViewRow;
use crate::library::{AccountId, Effect, EntryId, LabelId, Mark, accounts, marks};
use crate::storage::{Result, Transaction};
use crate::time::Wall;

/// What one commit of an import stores.
pub struct Parcel {
    account: AccountId,
    groups: Vec<Group>,
    /// For entries that the account has already.
    marks: BTreeMap<(Mark, bool), Vec<EntryId>>,
    /// Subscriptions, and the date before which their entries are read.
    read_before: Vec<(FeedId, Wall)>,
    spared: BTreeSet<EntryId>,
    hashes: Vec<u64>,
}

/// Entries of one origin.
struct Group {
    feed: FeedId,
    key: u64,
    row: ImportRow,
    subscription: Option<FeedId>,
    packed: Packed,
    entries: Vec<(Imported, Vec<Mark>)>,
}

impl Plan {
    /// The labels that the entries have.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The origins that need a feed to store their entries under.
    fn homeless(&self) -> BTreeSet<usize> {
        let stored = self
            .wanted
            .iter()
            .flatten()
            .filter(|wanted| wanted.fate == Fate::Store);
        let sources = stored.map(|wanted| wanted.source);
        sources
            .filter(|&source| self.sources[source].feed.is_none())
            .collect()
    }

    /// What to ask the bot for, which alone gives out the ids of feeds.
    pub fn placeholders(&self) -> Vec<Placeholder> {
        let describe = |source: usize| {
            let origin = &self.sources[source].origin;
            let address = origin.address.as_ref().map(|address| address.expose());
            let host = origin
                .site_url
                .as_ref()
                .or(address)
                .and_then(|url| url.host_str());
            Placeholder {
                title: (origin.title.clone()).unwrap_or_else(|| host.unwrap_or("Imported").into()),
                site_url: origin.site_url.clone(),
            }
        };
        self.homeless().into_iter().map(describe).collect()
    }

    /// Takes the bot's answer to [`Plan::placeholders`].
    pub fn use_feeds(&mut self, feeds: Vec<FeedId>) {
        for (source, feed) in self.homeless().into_iter().zip(feeds) {
            self.sources[source].feed = Some(feed);
        }
    }

    /// The subscriptions of the origins that say what else was read.
    pub fn read_before(&self) -> impl Iterator<Item = (FeedId, Wall)> {
        (self.sources.iter())
            .filter_map(|source| source.subscription.zip(source.origin.read_before))
    }

    /// Marks as read what these subscriptions have from before those dates, unless the export has it.
    pub fn mark_older(&self, read_before: Vec<(FeedId, Wall)>) -> Parcel {
        let found = self
            .wanted
            .iter()
            .flatten()
            .filter_map(|wanted| match wanted.fate {
                Fate::Mark { id, .. } | Fate::Leave(id) => Some(id),
                Fate::Store => None,
            });
        Parcel {
            read_before,
            spared: found.collect(),
            ..Parcel::new(self.account)
        }
    }

    /// Compresses the export's entries from number `first` on. `labels` are those of
    /// [`Plan::labels`], as far as they could be made.
    pub fn parcel(
        &self,
        first: usize,
        items: Vec<Item>,
        labels: &[Option<LabelId>],
    ) -> Result<Parcel> {
        let mut parcel = Parcel::new(self.account);
        let mut stored = BTreeMap::<usize, Vec<_>>::new();
        let wanted = items.into_iter().zip(&self.wanted[first..]);
        for (item, wanted) in wanted.filter_map(|(item, wanted)| Some((item, wanted.as_ref()?))) {
            let mut marks = Vec::from_iter(
                wanted
                    .labels
                    .iter()
                    .filter_map(|&at| labels[at].map(Mark::Label)),
            );
            marks.extend(wanted.read.then_some(Mark::Read));
            marks.extend(wanted.starred.then_some(Mark::Starred));
            let overruled = item.overruled.iter().filter_map(|it| match it {
                Overruled::Hide => Some(Effect::Hidden),
                Overruled::Read => Some(Effect::Read),
                Overruled::Star => Some(Effect::Starred),
                Overruled::Label(_) => None,
            });
            let taken_off = wanted.overruled_labels.iter();
            let taken_off = taken_off.filter_map(|&at| labels[at].map(Effect::Label));
            marks.extend(overruled.chain(taken_off).map(Mark::Refused));
            match wanted.fate {
                Fate::Leave(_) => continue,
                Fate::Mark { id, is_untouched } => {
                    let unread = (!wanted.read && is_untouched).then_some((Mark::Read, false));
                    for change in marks.into_iter().map(|mark| (mark, true)).chain(unread) {
                        parcel.marks.entry(change).or_default().push(id);
                    }
                }
                Fate::Store => {
                    let entry = (item.entry, (wanted.entry, marks));
                    stored.entry(wanted.source).or_default().push(entry);
                }
            }
            parcel.hashes.push(wanted.hash);
        }
        for (source, mut entries) in stored {
            let source = &self.sources[source];
            entries.sort_by_key(|(entry, _)| entry.date());
            let (contents, entries): (Vec<_>, _) = entries.into_iter().unzip();
            parcel.groups.push(Group {
                feed: source.feed.expect("`use_feeds` gave each origin a feed"),
                key: origin_key(&source.origin),
                row: ImportRow {
                    address: source
                        .origin
                        .address
                        .as_ref()
                        .map(|address| address.public()),
                },
                subscription: source.subscription,
                packed: imported::pack(contents)?,
                entries,
            });
        }
        Ok(parcel)
    }
}

impl Parcel {
    fn new(account: AccountId) -> Parcel {
        Parcel {
            account,
            groups: Vec::new(),
            marks: BTreeMap::new(),
            read_before: Vec::new(),
            spared: BTreeSet::new(),
            hashes: Vec::new(),
        }
    }

    pub fn store(self, tx: &mut Transaction) -> Result<()> {
        let account = self.account;
        if !accounts::exists(tx, account)? {
            return Ok(());
        }
        for (feed, before) in self.read_before {
            let feed = successor(tx, feed)?;
            read_older(tx, account, feed, before, |id| self.spared.contains(&id))?;
        }
        for ((mark, on), ids) in self.marks {
            marks::set(tx, account, &ids, mark, on)?;
        }
        for group in self.groups {
            group.store(tx, account)?;
        }
        if !self.hashes.is_empty() {
            let number = tx.keys_under(SEEN, account)?.len() as u64;
            tx.put(SEEN, (account, number), &self.hashes)?;
        }
        Ok(())
    }
}

impl Group {
    fn store(self, tx: &mut Transaction, account: AccountId) -> Result<()> {
        let feed = self.feed;
        if !tx.has(IMPORTS, (account, (self.key, feed)))? {
            erasure::call_off(tx, feed)?;
        }
        tx.put(IMPORTS, (account, (self.key, feed)), &self.row)?;
        let mut marked = BTreeMap::<Mark, Seqs>::new();
        for (seq, (entry, marks)) in imported::store(tx, feed, self.packed)?.zip(self.entries) {
            for key in entry.clues.keys() {
                tx.put(AWAITED, (key, (feed, seq)), &(account, entry))?;
            }
            for mark in marks {
                marked.entry(mark).or_default().insert(seq);
            }
        }
        let mut view = ViewRow::of(tx, account, feed)?;
        marked
            .iter()
            .for_each(|(mark, seqs)| view.set(*mark, seqs, true));
        view.save(tx, account, feed)?;
        match self.subscription {
            Some(subscription) => {
                let subscription = successor(tx, subscription)?;
                inherit(tx, account, feed, subscription)
            }
            None => Ok(()),
        }
    }
}
