//! Searching an account's entries. An index may propose the candidates, but only this decides.

use std::collections::BTreeMap;

use super::entries::arrivals::Location;
use super::entries::index::Seqs;
use super::lists::{Sorting, page_of};
use super::matching::{Bound, Candidate, Matcher};
use super::selection::{Selected, select_with_left};
use super::view::Views;
use super::{AccountId, Cursor, EntryId, EntryQuery, EntryRef, Filter, Page, rules};
use crate::bot::records::FeedId;
use crate::query::{Field, Node, Problem, Query};
use crate::storage::{Result, Transaction};
use crate::time::Wall;

/// One call judges no further entry once it has read this much.
const STEP_BYTES: usize = 16 << 20;

/// The entries whose rows are read at a time, if the first few did not fill a page.
const READ_AHEAD: usize = 250;

/// The entries that a search may find, judged by all but their words.
pub struct Candidates {
    account: AccountId,
    filter: Filter,
    by_feed: BTreeMap<FeedId, usize>,
    selection: Vec<Selected>,
}

impl Candidates {
    /// `None` if the filter's scope is not the account's. A search of everything includes what
    /// the account has kept of feeds that it left.
    pub fn of(
        tx: &Transaction,
        account: AccountId,
        filter: &Filter,
        query: &Query,
    ) -> Result<Option<Candidates>> {
        let Some(mut selection) = select_with_left(tx, account, filter)? else {
            return Ok(None);
        };
        let mut matcher = Matcher::new(tx, account)?;
        matcher.read_ahead(
            query.root(),
            selection.iter().map(|it| (&it.view, &it.seqs)),
        )?;
        for Selected { view, seqs } in &mut selection {
            *seqs = matcher.narrow(
                &mut Candidate::new(view),
                query.root(),
                std::mem::take(seqs),
                Bound::Upper,
            )?;
        }
        selection.retain(|selected| !selected.seqs.is_empty());
        let by_feed = selection
            .iter()
            .map(|selected| selected.view.feed)
            .zip(0..)
            .collect();
        let filter = filter.clone();
        Ok(Some(Candidates {
            account,
            filter,
            by_feed,
            selection,
        }))
    }

    /// Whether the entry that is stored at this place is one.
    pub fn contains(&self, feed: FeedId, seq: u32, date: Wall) -> bool {
        self.seqs(feed).is_some_and(|seqs| seqs.contains(seq)) && self.filter.admits(date)
    }

    fn seqs(&self, feed: FeedId) -> Option<&Seqs> {
        self.by_feed.get(&feed).map(|&at| &self.selection[at].seqs)
    }

    /// Some of them in the order of a list, for a search that no index helps with.
    pub fn page(&self, tx: &Transaction, list: &EntryQuery) -> Result<Vec<Cursor>> {
        let entries = page_of(tx, self.account, &self.selection, list, Sorting::Date)?
            .items
            .into_iter();
        Ok(entries
            .map(|EntryRef { date, id, .. }| Cursor { date, id })
            .collect())
    }

    /// The first `limit` of `proposed` that match. If it stops before their end, the page's
    /// `next` is the last one that it judged.
    pub fn judge(
        &self,
        tx: &Transaction,
        query: &Query,
        proposed: &[Cursor],
        limit: usize,
    ) -> Result<Page<EntryRef>> {
        let mut matcher = Matcher::new(tx, self.account)?;
        let mut candidates = BTreeMap::new();
        let (mut items, mut next) = (Vec::new(), None);
        let (mut read, mut round) = (0, limit.min(READ_AHEAD));
        for (judged, &place) in (1..).zip(proposed) {
            if judged > read {
                let ids = proposed[read..].iter().take(round).map(|it| it.id);
                matcher.read_entries_ahead(Location::all_of(tx, &Vec::from_iter(ids))?)?;
                (read, round) = (read + round, READ_AHEAD);
            }
            if let Some(at) = tx.unless_damaged(Location::of(tx, place.id))?.flatten()
                && let Some(Selected { view, seqs }) =
                    self.by_feed.get(&at.feed).map(|&at| &self.selection[at])
                && seqs.contains(at.seq)
            {
                let candidate = candidates
                    .entry(at.feed)
                    .or_insert_with(|| Candidate::new(view));
                if let Some(entry) = tx.unless_damaged(matcher.turn_to(candidate, at.seq))?
                    && matcher.matches(candidate, query.root())?
                {
                    let (id, feed, date, arrived) =
                        (entry.id, view.listed_as(), entry.date, entry.arrived);
                    items.push(EntryRef {
                        id,
                        feed,
                        date,
                        arrived,
                    });
                }
            }
            if judged < proposed.len()
                && (items.len() == limit || matcher.bytes_read() >= STEP_BYTES)
            {
                next = Some(place);
                break;
            }
        }
        let horizon = rules::horizon(tx, self.account)?;
        Ok(Page {
            items,
            next,
            horizon,
        })
    }
}

/// Whether the account may open the entry, and it matches.
pub fn matches(tx: &Transaction, account: AccountId, query: &Query, id: EntryId) -> Result<bool> {
    let mut views = Views::new(account);
    let Some(at) = views.locate(tx, id)? else {
        return Ok(false);
    };
    let (mut matcher, mut candidate) = (
        Matcher::new(tx, account)?,
        Candidate::new(views.get(tx, at.feed)?),
    );
    matcher.turn_to(&mut candidate, at.seq)?;
    matcher.matches(&mut candidate, query.root())
}

/// The likely reason that a search found nothing, if there is one besides the entries' words.
pub fn why_empty(tx: &Transaction, account: AccountId, query: &Query) -> Result<Option<Problem>> {
    if let Some(problem) = query.why_empty() {
        return Ok(Some(problem.clone()));
    }
    let selection = select_with_left(tx, account, &Filter::default())?.unwrap_or_default();
    let views = Vec::from_iter(selection.iter().map(|selected| &selected.view));
    let mut matcher = Matcher::new(tx, account)?;
    matcher.read_ahead(
        query.root(),
        selection.iter().map(|it| (&it.view, &it.seqs)),
    )?;
    for test in query.root().conditions() {
        let problem = match test {
            Node::Name(Field::Folder, name) => Problem::NoSuchFolder(name.clone()),
            Node::Name(_, name) => Problem::NoSuchLabel(name.clone()),
            Node::FeedId(_) | Node::Words(Field::Feed, _) => Problem::NoSuchFeed,
            _ => continue,
        };
        if !matcher.knows_of(&views, test)? {
            return Ok(Some(problem));
        }
    }
    Ok(query
        .contradicts_itself(tx.now().wall)
        .then_some(Problem::Contradiction))
}
