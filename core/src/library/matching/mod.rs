//! Which of an account's entries a [`Query`](crate::query::Query) matches, reading no more than it must.
//!
//! What the account's marks and feeds decide is worked out for a whole view at once, as bitmaps.
//! Then each entry that is left is read: its header and, only if that settles nothing, its content.

mod sets;

pub(super) use self::sets::{Bound, fixed_parts};
use super::entries::arrivals::Location;
use super::entries::blocks::{self, BlockReader, Part};
use super::entries::index::{IndexEntry, IndexReader};
use super::subscriptions::SUBSCRIPTIONS;
use super::view::View;
use super::{AccountId, Label, Mark, feeds, full_text, labels};
use crate::bot::store::FEEDS;
use crate::query::{Facts, Field, Node};
use crate::storage::{Result, Transaction};

/// The fields that come from the entry itself.
const ENTRY_FIELDS: [Field; 6] = [
    Field::Title,
    Field::Author,
    Field::Url,
    Field::Category,
    Field::Comments,
    Field::Text,
];

pub(super) struct Matcher<'t> {
    tx: &'t Transaction<'t>,
    account: AccountId,
    labels: Vec<Label>,
    index: IndexReader,
    blocks: BlockReader,
}

/// One view, with what has been read so far of its feed and of one of its entries.
pub(super) struct Candidate<'v> {
    view: &'v View,
    facts: Facts,
    /// With its seq.
    entry: Option<(u32, IndexEntry)>,
}

impl<'v> Candidate<'v> {
    pub fn new(view: &'v View) -> Candidate<'v> {
        let mut facts = Facts::default();
        facts.feed = Some(view.listed_as().0);
        Candidate {
            view,
            facts,
            entry: None,
        }
    }
}

impl<'t> Matcher<'t> {
    pub fn new(tx: &'t Transaction<'t>, account: AccountId) -> Result<Matcher<'t>> {
        Ok(Matcher {
            tx,
            account,
            labels: labels::all(tx, account)?,
            index: IndexReader::default(),
            blocks: BlockReader::default(),
        })
    }

    pub fn bytes_read(&self) -> usize {
        self.blocks.bytes_read
    }

    /// Reads at once what judging each of these entries takes.
    pub fn read_entries_ahead(&mut self, places: Vec<Location>) -> Result<()> {
        let keys = places.iter().map(|at| (self.account, at.feed));
        self.tx.read_ahead(SUBSCRIPTIONS, keys)?;
        let entries = self.index.all(self.tx, places)?;
        let blocks = entries.iter().map(|(at, entry)| (at.feed, entry.block));
        blocks::read_ahead(self.tx, &blocks.collect(), Part::Body)
    }

    /// Makes the candidate stand for one entry of its view.
    pub fn turn_to(&mut self, candidate: &mut Candidate, seq: u32) -> Result<IndexEntry> {
        let Candidate { view, facts, .. } = candidate;
        let entry = self.index.get(self.tx, view.feed, seq)?;
        ENTRY_FIELDS
            .into_iter()
            .for_each(|field| facts.forget(field));
        facts.read = Some(view.row.has(Mark::Read, seq));
        facts.starred = Some(view.row.has(Mark::Starred, seq));
        (facts.date, facts.arrived) = (Some(entry.date), Some(entry.arrived));
        let labels = self
            .labels
            .iter()
            .filter(|label| view.row.has(Mark::Label(label.id), seq));
        facts.set(Field::Label, labels.map(|label| &label.name));
        candidate.entry = Some((seq, entry));
        Ok(entry)
    }

    /// Whether the candidate's entry matches. One that is damaged matches nothing.
    pub fn matches(&mut self, candidate: &mut Candidate, node: &Node) -> Result<bool> {
        loop {
            if let Some(matches) = candidate.facts.decide(node, self.tx.now().wall) {
                return Ok(matches);
            }
            let learnt = self.learn_more(candidate, node);
            if self.tx.unless_damaged(learnt)? != Some(true) {
                return Ok(false);
            }
        }
    }

    /// Reads the cheapest thing that is still unknown, and says whether there was one.
    fn learn_more(&mut self, candidate: &mut Candidate, node: &Node) -> Result<bool> {
        let reads_feed = || node.tests().into_iter().any(sets::is_about_feed);
        if !candidate.facts.knows(Field::Feed) && reads_feed() {
            return self.learn_feed(candidate).map(|()| true);
        }
        let Candidate { view, facts, entry } = candidate;
        let Some((seq, entry)) = entry.filter(|_| !facts.knows(Field::Text)) else {
            return Ok(false);
        };
        if facts.knows(Field::Title) {
            let mut texts = vec![self.blocks.body(self.tx, view.feed, &entry)?.text()];
            // Whether somebody else has had the article fetched must make no difference.
            if entry.page.is_some() && self.wants_full_text(view, seq)? {
                texts.extend(full_text::text(
                    self.tx,
                    &mut self.blocks,
                    view.feed,
                    &entry,
                )?);
            }
            facts.set(Field::Text, texts);
        } else {
            let header = self.blocks.header(self.tx, view.feed, &entry)?;
            facts.set(Field::Title, header.title);
            facts.set(Field::Author, header.author);
            facts.set(Field::Url, header.url.as_ref().map(crate::query::readable));
            facts.set(
                Field::Comments,
                header.comments.as_ref().map(crate::query::readable),
            );
            facts.set(Field::Category, header.categories);
        }
        Ok(true)
    }

    fn wants_full_text(&self, view: &View, seq: u32) -> Result<bool> {
        let key = (self.account, view.listed_as());
        // The entries of one feed often follow each other.
        self.tx.read_ahead(SUBSCRIPTIONS, [key])?;
        let row = self.tx.get(SUBSCRIPTIONS, key)?;
        Ok(view.row.has(Mark::FullText, seq) || row.is_some_and(|row| row.options.full_text))
    }

    fn learn_feed(&self, Candidate { view, facts, .. }: &mut Candidate) -> Result<()> {
        let record = self.tx.need(FEEDS, view.listed_as())?;
        let (own_title, folder) = match self
            .tx
            .get(SUBSCRIPTIONS, (self.account, view.listed_as()))?
        {
            Some(row) => (row.settings.title, row.settings.folder),
            None => (view.row.name.clone(), None),
        };
        facts.set(
            Field::Feed,
            [
                feeds::title(own_title, &record),
                record.address.public().into(),
            ],
        );
        facts.set(Field::Folder, folder);
        Ok(())
    }

    /// Whether the account has something that a test of feeds, folders or labels names.
    pub fn knows_of(&mut self, views: &[&View], test: &Node) -> Result<bool> {
        if !sets::is_about_feed(test) {
            return Ok(self.labels_named(test).next().is_some());
        }
        for view in views {
            if self.matches(&mut Candidate::new(view), test)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn labels_named(&self, test: &Node) -> impl Iterator<Item = &Label> {
        self.labels.iter().filter(move |label| {
            let mut facts = Facts::default();
            facts.set(Field::Label, [&label.name]);
            facts.decide(test, self.tx.now().wall) == Some(true)
        })
    }
}
