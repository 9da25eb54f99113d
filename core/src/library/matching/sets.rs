//! A query worked out for a whole view at once.

use super::{Candidate, ENTRY_FIELDS, Matcher};
use crate::library::entries::index::{CHUNK, Seqs};
use crate::library::{Mark, RuleId};
use crate::query::{Field, Node, Period};
use crate::storage::Result;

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
            Node::Date(period) => self.during(candidate, *period, false, seqs)?,
            Node::Arrived(period) => self.during(candidate, *period, true, seqs)?,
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

    fn during(
        &mut self,
        candidate: &Candidate,
        period: Period,
        by_arrival: bool,
        mut seqs: Seqs,
    ) -> Result<Seqs> {
        let (view, period) = (candidate.view, period.at(self.tx.now().wall));
        for (chunk, span) in (0..).zip(&view.index.spans) {
            let chunk = chunk * CHUNK..(chunk + 1) * CHUNK;
            if !by_arrival && period.contains(&span.earliest) && period.contains(&span.latest) {
                continue;
            }
            if !by_arrival && (span.latest < period.start || period.end <= span.earliest) {
                seqs.remove_range(chunk);
                continue;
            }
            for seq in Vec::from_iter(seqs.range(chunk)) {
                let entry = self
                    .tx
                    .unless_damaged(self.index.get(self.tx, view.feed, seq))?;
                let date = entry.map(|entry| {
                    if by_arrival {
                        entry.arrived
                    } else {
                        entry.date
                    }
                });
                if !date.is_some_and(|date| period.contains(&date)) {
                    seqs.remove(seq);
                }
            }
        }
        Ok(seqs)
    }
}
