//! A query worked out for a whole view at once.

use std::ops::RangeInclusive;

use super::{Candidate, ENTRY_FIELDS, Matcher};
use crate::bot::store::FEEDS;
use crate::library::entries::index::{INDEX_CHUNKS, Seqs};
use crate::library::periods::{self, Moment};
use crate::library::subscriptions::SUBSCRIPTIONS;
use crate::library::view::View;
use crate::library::{Mark, RuleId};
use crate::query::{Field, Node};
use crate::storage::Result;
use crate::time::Wall;

/// What to make of a test that needs an entry's words.
#[derive(Clone, Copy)]
pub enum Bound<'q> {
    /// Take it that the entry matches, so that no match is left out.
    Upper,
    Lower,
    /// Look it up in the sets that a saved search keeps for its [`fixed_parts`].
    Stored(RuleId, &'q [&'q Node]),
}

/// The largest parts of a query that depend on nothing but an entry's own words. Whether an entry
/// matches one is stored, while marks, feeds and dates are looked at afresh each time.
pub fn fixed_parts(node: &Node) -> Vec<&Node> {
    let is_fixed = |test: &Node| {
        test.field()
            .is_some_and(|field| ENTRY_FIELDS.contains(&field))
    };
    let tests = node.tests();
    match node {
        _ if !tests.is_empty() && tests.into_iter().all(is_fixed) => vec![node],
        Node::All(parts) | Node::Any(parts) => parts.iter().flat_map(fixed_parts).collect(),
        Node::Not(part) => fixed_parts(part),
        _ => Vec::new(),
    }
}

pub(super) fn is_about_feed(test: &Node) -> bool {
    matches!(test, Node::FeedId(_)) || matches!(test.field(), Some(Field::Feed | Field::Folder))
}

impl Matcher<'_> {
    /// Reads at once what [`Matcher::narrow`] needs for each of these parts of views.
    pub fn read_ahead<'v>(
        &self,
        node: &Node,
        among: impl Iterator<Item = (&'v View, &'v Seqs)> + Clone,
    ) -> Result<()> {
        let (tx, tests) = (self.tx, node.tests());
        if (tests.iter()).any(|test| matches!(test.field(), Some(Field::Feed | Field::Folder))) {
            let feeds = among.clone().map(|(view, _)| view.listed_as());
            tx.read_ahead(FEEDS, feeds.clone())?;
            tx.read_ahead(SUBSCRIPTIONS, feeds.map(|feed| (self.account, feed)))?;
        }
        let mut chunks = Vec::new();
        for (moment, period) in tests.into_iter().filter_map(|test| self.period_of(test)) {
            for (view, seqs) in among.clone() {
                chunks.extend(periods::undecided(view, seqs, moment, &period));
            }
        }
        tx.read_ahead(INDEX_CHUNKS, chunks)
    }

    fn period_of(&self, test: &Node) -> Option<(Moment, RangeInclusive<Wall>)> {
        let (moment, period) = match test {
            Node::Date(period) => (Moment::Date, period),
            Node::Arrived(period) => (Moment::Storing, period),
            _ => return None,
        };
        let period = period.at(self.tx.now().wall);
        Some((moment, period.start..=Wall(period.end.0.saturating_sub(1))))
    }

    /// Those of `seqs` that match, as far as that can be told without reading an entry.
    pub fn narrow(
        &mut self,
        candidate: &mut Candidate,
        node: &Node,
        mut seqs: Seqs,
        bound: Bound,
    ) -> Result<Seqs> {
        let row = &candidate.view.row;
        if seqs.is_empty() {
            return Ok(seqs);
        }
        if let Bound::Stored(rule, parts) = bound
            && let Some(part) = parts.iter().position(|part| std::ptr::eq(*part, node))
        {
            return Ok(seqs & row.marked(Mark::Matches(rule, part as u8)));
        }
        Ok(match node {
            Node::All(parts) => {
                for part in parts {
                    seqs = self.narrow(candidate, part, seqs, bound)?;
                }
                seqs
            }
            Node::Any(parts) => {
                let mut found = Seqs::new();
                for part in parts {
                    found |= self.narrow(candidate, part, &seqs - &found, bound)?;
                }
                found
            }
            Node::Not(part) => {
                let opposite = match bound {
                    Bound::Upper => Bound::Lower,
                    Bound::Lower => Bound::Upper,
                    stored @ Bound::Stored(..) => stored,
                };
                &seqs - self.narrow(candidate, part, seqs.clone(), opposite)?
            }
            Node::Read => seqs & row.marked(Mark::Read),
            Node::Starred => seqs & row.marked(Mark::Starred),
            _ if let Some((moment, period)) = self.period_of(node) => {
                periods::narrow(self.tx, candidate.view, seqs, moment, &period)?
            }
            _ if node.field() == Some(Field::Label) => {
                let marked = self
                    .labels_named(node)
                    .map(|label| row.marked(Mark::Label(label.id)));
                seqs & marked.fold(Seqs::new(), |all, marked| all | marked)
            }
            _ if is_about_feed(node) && self.matches(candidate, node)? => seqs,
            _ if !is_about_feed(node) && matches!(bound, Bound::Upper) => seqs,
            _ => Seqs::new(),
        })
    }
}
