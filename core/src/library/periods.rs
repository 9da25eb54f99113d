//! Which of a view's entries lie in a period. Spans decide that for most chunks, which stay unread.

use std::ops::RangeInclusive;

use super::entries::index::{CHUNK, INDEX_CHUNKS, IndexEntry, Seqs, Span, seqs_of};
use super::view::View;
use crate::bot::records::FeedId;
use crate::storage::{Result, Transaction};
use crate::time::Wall;

/// One of the times that an entry has.
#[derive(Clone, Copy)]
pub enum Moment {
    Date,
    Storing,
    /// When it reached the account, which may be after it was stored.
    Arrival,
}

impl Moment {
    pub fn of(self, view: &View, seq: u32, entry: &IndexEntry) -> Wall {
        match self {
            Moment::Date => entry.date,
            Moment::Storing => entry.arrived,
            Moment::Arrival => view.row.arrival(seq, entry.arrived),
        }
    }

    /// No entry of the chunk is earlier than the first of these, or later than the second.
    pub fn bounds(self, view: &View, chunk: u32, span: &Span) -> (Wall, Wall) {
        let (earliest, latest) = span.arrived;
        let (first, end) = (chunk * CHUNK, seqs_of(chunk).end.min(view.index.len));
        match (self, &view.row.revealed) {
            (Moment::Date, _) => (span.earliest, span.latest),
            (Moment::Arrival, Some((late, at))) if late.start <= first && end <= late.end => {
                (earliest.max(*at), latest.max(*at))
            }
            (Moment::Arrival, Some((late, at))) if late.start < end && first < late.end => {
                (earliest, latest.max(*at))
            }
            _ => (earliest, latest),
        }
    }
}

/// Each chunk that has any of `seqs`, and whether it lies in the period if its span tells.
fn chunks(
    view: &View,
    seqs: &Seqs,
    moment: Moment,
    period: &RangeInclusive<Wall>,
) -> impl Iterator<Item = (u32, Option<bool>)> {
    let spans = (0..).zip(&view.index.spans);
    let spans = spans.filter(|(chunk, _)| seqs.range_cardinality(seqs_of(*chunk)) > 0);
    spans.map(move |(chunk, span)| {
        let (earliest, latest) = moment.bounds(view, chunk, span);
        let is_inside = period.contains(&earliest) && period.contains(&latest);
        let is_outside = latest < *period.start() || *period.end() < earliest;
        (chunk, (is_inside || is_outside).then_some(is_inside))
    })
}

/// The keys of the chunks that [`narrow`] reads.
pub fn undecided(
    view: &View,
    seqs: &Seqs,
    moment: Moment,
    period: &RangeInclusive<Wall>,
) -> impl Iterator<Item = (FeedId, u32)> {
    let undecided = chunks(view, seqs, moment, period).filter(|(_, verdict)| verdict.is_none());
    undecided.map(|(chunk, _)| (view.feed, chunk))
}

/// Those of `seqs` that lie in the period. A damaged chunk's do not.
pub fn narrow(
    tx: &Transaction,
    view: &View,
    mut seqs: Seqs,
    moment: Moment,
    period: &RangeInclusive<Wall>,
) -> Result<Seqs> {
    for (chunk, verdict) in Vec::from_iter(chunks(view, &seqs, moment, period)) {
        let entries = match verdict {
            Some(true) => continue,
            Some(false) => None,
            None => tx.unless_damaged(tx.need(INDEX_CHUNKS, (view.feed, chunk)))?,
        };
        let Some(entries) = entries else {
            seqs.remove_range(seqs_of(chunk));
            continue;
        };
        for (seq, entry) in seqs_of(chunk).zip(entries) {
            if !period.contains(&moment.of(view, seq, &entry)) {
                seqs.remove(seq);
            }
        }
    }
    Ok(seqs)
}
