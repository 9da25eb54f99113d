//! One pass over the index.
//!
//! Hits come in the order of every other list, never by relevance: a score would shift between
//! pages, and would depend on what other accounts read.

use std::collections::BinaryHeap;

use crate::app::{Cursor, EntryId, Order};
use serene_core::bot::records::FeedId;
use serene_core::query::Node;
use serene_core::time::Wall;
use tantivy::query::EnableScoring;
use tantivy::{Result, Searcher};

use super::index::{DATE, ID, SEQ, SOURCE};
use super::query;

#[derive(Clone, Copy)]
pub struct Scan {
    pub order: Order,
    pub after: Option<Cursor>,
    pub limit: usize,
}

/// Sorts as the list does, first to last.
type Rank = (i64, u64);

impl Scan {
    /// The first entries that may match, of those that `admits` lets in by their feed and seq.
    pub fn run(
        &self,
        searcher: &Searcher,
        node: &Node,
        admits: impl Fn(FeedId, u32, Wall) -> bool,
    ) -> Result<Vec<Cursor>> {
        let query = query::proposals(node, searcher.schema());
        let weight = query.weight(EnableScoring::disabled_from_searcher(searcher))?;
        let after = self.after.map(|at| self.rank((at.date.0, at.id.0)));

        let mut segments = Vec::new();
        for segment in searcher.segment_readers() {
            let dates = segment.fast_fields().i64(DATE)?;
            let ends = [dates.min_value(), dates.max_value()].map(|date| self.rank((date, 0)).0);
            segments.push((ends[0].min(ends[1]), segment, dates));
        }
        segments.sort_by_key(|&(first_date, ..)| first_date);

        let mut best = BinaryHeap::<Rank>::new();
        let mut matches = Vec::new();
        for (first_date, segment, dates) in segments {
            if self.cutoff(&best).is_some_and(|last| last.0 < first_date) {
                break;
            }
            matches.clear();
            weight.for_each_no_score(segment, &mut |docs| matches.extend_from_slice(docs))?;
            // Later documents tend to be newer. Meeting the best first leaves the heap in peace.
            if self.order == Order::Newest {
                matches.reverse();
            }
            let ids = segment.fast_fields().u64(ID)?;
            let sources = segment.fast_fields().u64(SOURCE)?;
            let seqs = segment.fast_fields().u64(SEQ)?;
            for &doc in matches.iter().filter(|&&doc| !segment.is_deleted(doc)) {
                let Some((date, id)) = dates.first(doc).zip(ids.first(doc)) else {
                    continue;
                };
                let rank = self.rank((date, id));
                if after.is_none_or(|after| after < rank)
                    && self.cutoff(&best).is_none_or(|last| rank < last)
                    && let Some((feed, seq)) = sources.first(doc).zip(seqs.first(doc))
                    && admits(FeedId(feed), seq as u32, Wall(date))
                {
                    best.push(rank);
                    if best.len() > self.limit {
                        best.pop();
                    }
                }
            }
        }
        let cursor = |rank| {
            let (date, id) = self.rank(rank);
            let (date, id) = (Wall(date), EntryId(id));
            Cursor { date, id }
        };
        Ok(best.into_sorted_vec().into_iter().map(cursor).collect())
    }

    /// Turns a date and id into a rank, and back.
    fn rank(&self, (date, id): (i64, u64)) -> Rank {
        match self.order {
            Order::Oldest => (date, id),
            Order::Newest => (!date, !id),
        }
    }

    /// The rank that a hit must beat, once there are enough.
    fn cutoff(&self, best: &BinaryHeap<Rank>) -> Option<Rank> {
        best.peek().copied().filter(|_| best.len() == self.limit)
    }
}
