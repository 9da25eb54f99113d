//! All of an account's entries with their marks, for its archive.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use url::Url;

use super::entries::blocks::BlockReader;
use super::entries::index::{IndexReader, Seqs};
use super::imports::IMPORTS;
use super::subscriptions::{self, SUBSCRIPTIONS};
use super::view::{VIEWS, View};
use super::{AccountId, Effect, Label, Mark, feeds, labels};
use crate::address::Address;
use crate::bot::records::FeedId;
use crate::bot::store::FEEDS;
use crate::content::Entry;
use crate::content::exports::{Item, Origin, Overruled};
use crate::storage::{Result, Transaction};

const PART_ENTRIES: usize = 1_000;
const PART_BYTES: usize = 4 << 20;

/// Goes through the entries a part at a time, each of which may come from a newer snapshot.
pub struct Entries {
    account: AccountId,
    /// The stored feeds that are left, and the next seq of the first.
    feeds: VecDeque<FeedId>,
    seq: u32,
    /// Where imported entries came from.
    imported: BTreeMap<FeedId, Option<Url>>,
    /// How many entries there were at the start.
    pub total: u64,
    /// How many were left out because they are damaged.
    pub damaged: u64,
}

impl Entries {
    pub fn new(tx: &Transaction, account: AccountId) -> Result<Entries> {
        let imported = tx.under(IMPORTS, account)?;
        let imported = imported.map(|row| row.map(|((_, feed), row)| (feed, row.address)));
        let imported: BTreeMap<_, _> = imported.collect::<Result<_>>()?;
        let mut feeds = BTreeSet::from_iter(subscriptions::feeds_of(tx, account)?);
        feeds.extend(tx.keys_under(VIEWS, account)?);
        let mut total = 0;
        for &feed in &feeds {
            total += seqs(&View::of(tx, account, feed)?).len();
        }
        Ok(Entries {
            account,
            feeds: feeds.into_iter().collect(),
            seq: 0,
            imported,
            total,
            damaged: 0,
        })
    }

    /// The next part, which is empty at the end.
    pub fn next(&mut self, tx: &Transaction) -> Result<Vec<(Origin, Item)>> {
        let labels = labels::all(tx, self.account)?;
        let (mut index, mut blocks) = (IndexReader::default(), BlockReader::default());
        let mut part = Vec::new();
        while let Some(&feed) = self.feeds.front() {
            let view = View::of(tx, self.account, feed)?;
            let origin = self.origin(tx, &view)?;
            for seq in seqs(&view).range(self.seq..) {
                if part.len() == PART_ENTRIES || !part.is_empty() && blocks.bytes_read > PART_BYTES
                {
                    self.seq = seq;
                    return Ok(part);
                }
                let stored = index.get(tx, feed, seq).and_then(|entry| {
                    Ok((
                        entry.date,
                        blocks.header(tx, feed, &entry)?,
                        blocks.body(tx, feed, &entry)?,
                    ))
                });
                let Some((date, header, content)) = tx.unless_damaged(stored)? else {
                    self.damaged += 1;
                    continue;
                };
                let overruled = overruled(&view, seq, &labels);
                let labels = labels
                    .iter()
                    .filter(|label| view.row.has(Mark::Label(label.id), seq));
                let item = Item {
                    entry: Entry {
                        id: header.guid,
                        url: header.url,
                        title: header.title,
                        author: header.author,
                        // An entry without a date keeps its place in the lists.
                        published: header
                            .published
                            .or(header.updated.is_none().then_some(date)),
                        updated: header.updated,
                        content,
                        image: header.image,
                        enclosures: header.enclosures,
                        categories: header.categories,
                        comments: header.comments,
                    },
                    read: Some(view.row.has(Mark::Read, seq)),
                    starred: view.row.has(Mark::Starred, seq),
                    labels: labels.map(|label| label.name.clone()).collect(),
                    overruled,
                    ..Item::default()
                };
                part.push((origin.clone(), item));
            }
            self.feeds.pop_front();
            self.seq = 0;
        }
        Ok(part)
    }

    fn origin(&self, tx: &Transaction, view: &View) -> Result<Origin> {
        let feed = view.listed_as();
        let record = tx.need(FEEDS, feed)?;
        let name = match tx.get(SUBSCRIPTIONS, (self.account, feed))? {
            Some(row) => row.settings.title,
            None => view.row.name.clone(),
        };
        let address = self.imported.get(&feed).cloned().flatten();
        Ok(Origin {
            title: Some(feeds::title(name, &record)),
            address: Address::new(address.unwrap_or_else(|| record.address.public())).ok(),
            site_url: record.site_url,
            ..Origin::default()
        })
    }
}

fn overruled(view: &View, seq: u32, labels: &[Label]) -> Vec<Overruled> {
    let marks = view.row.marks.iter().filter(|(_, seqs)| seqs.contains(seq));
    Vec::from_iter(marks.filter_map(|(mark, _)| match mark {
        Mark::Refused(Effect::Hidden) => Some(Overruled::Hide),
        Mark::Refused(Effect::Read) => Some(Overruled::Read),
        Mark::Refused(Effect::Starred) => Some(Overruled::Star),
        Mark::Refused(Effect::Label(id)) => {
            let label = labels.iter().find(|label| label.id == *id)?;
            Some(Overruled::Label(label.name.clone()))
        }
        _ => None,
    }))
}

fn seqs(view: &View) -> Seqs {
    view.row.kept() & &view.index.live | view.subscribed()
}
