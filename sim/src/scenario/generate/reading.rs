//! Draws what readers do with their entries: browse, mark, leave, return and start over.

use super::Draw;
use crate::publisher::{FaultKind, Landing, Scope};
use crate::scenario::{Mark, READERS, Step, UserAction};
use crate::time::{DAY, HOUR, MINUTE, Millis, SECOND};

impl Draw {
    /// `free` are the feeds that readers may come and go from.
    pub(super) fn reading(&mut self, free: &[usize]) {
        let storm = self.shape.storm;
        if self.one_in(3) {
            self.scenario.retention = Some((storm / self.pick(&[3, 8])).max(HOUR));
        }
        for (feed, into, at) in self.moves() {
            self.read_through_move(feed, into, at);
        }
        for _ in 0..self.rng.u32(..3) {
            let (feed, at) = (self.rng.usize(..self.shape.feeds), self.moment());
            let reader = self.browse(at, feed);
            if free.contains(&feed) && self.rng.bool() {
                self.leave_marks_behind(at + MINUTE, reader, feed);
            }
        }
        if self.one_in(4) {
            let (at, reader) = (self.moment(), self.rng.usize(1..READERS));
            self.ask(at, UserAction::StartOver(reader));
            if self.one_in(3) {
                self.stop(at);
            }
            let feeds = self.rng.choice(free).into_iter().copied().collect();
            let back = self.soon_or_later(at);
            self.ask(back, UserAction::Import { reader, feeds });
        }
    }

    /// Each feed that may move, with the feed that it then merges into, and from when.
    pub(super) fn moves(&self) -> Vec<(usize, Option<usize>, Millis)> {
        let faults = self.scenario.faults.iter();
        let moves = faults.filter_map(|fault| match (fault.scope, &fault.kind) {
            (Scope::Feed(feed), FaultKind::Redirect(redirect)) if redirect.moves() => {
                let into = match redirect.landing {
                    Landing::Feed(into) => Some(into),
                    _ => None,
                };
                Some((feed, into, fault.during.start))
            }
            _ => None,
        });
        // Each look takes in every entry of every feed, so a large web gets no more than a small one.
        moves.take(2).collect()
    }

    /// Marks entries before a move, and sends the same ids again after it.
    fn read_through_move(&mut self, feed: usize, into: Option<usize>, at: Millis) {
        let reader = self.browse(at.saturating_sub(MINUTE), feed);
        if let Some(into) = into.filter(|_| self.rng.bool()) {
            self.browse(at.saturating_sub(MINUTE), into);
        }
        self.ask(at, UserAction::Retry(feed));
        let after = at + self.rng.u64(..400);
        if self.one_in(3) {
            self.stop(after);
        }
        let later = self.soon_or_later(at);
        self.mark(after, reader);
        self.mark(later, reader);
        if let Some(into) = into.filter(|_| later + DAY < self.shape.storm && self.rng.bool()) {
            self.leave_marks_behind(later + DAY, reader, into);
        }
    }

    pub(super) fn first_reader_of(&self, feed: usize) -> usize {
        let joiner = self.scenario.steps.iter().find_map(|(_, step)| match step {
            Step::Ask(action) if action.feeds().contains(&feed) => action.joiner(),
            _ => None,
        });
        joiner.unwrap_or(0)
    }

    /// Has the reader who joined a feed first note some of its ids, and mark them. Gives that reader.
    pub(super) fn browse(&mut self, at: Millis, feed: usize) -> usize {
        let reader = self.first_reader_of(feed);
        self.scenario
            .steps
            .push((at, Step::Browse { reader, feed }));
        for _ in 0..self.rng.u32(1..=3) {
            self.mark(at + SECOND, reader);
        }
        if self.one_in(6) {
            self.stop(at + SECOND);
        }
        reader
    }

    /// Now and then it is another reader who sends the id.
    fn mark(&mut self, at: Millis, reader: usize) {
        let reach = self.pick(&[3, 3, 9]);
        let mark = self.pick(&Mark::ALL[..3]);
        let step = Step::Mark {
            reader: (reader + usize::from(self.one_in(5))) % READERS,
            nth_latest: self.rng.usize(..reach),
            mark,
            on: !self.one_in(4),
        };
        self.scenario.steps.push((at, step));
    }

    fn leave_marks_behind(&mut self, at: Millis, reader: usize, feed: usize) {
        self.ask(at, UserAction::Remove { reader, feed });
        let (marked, back) = (self.soon_or_later(at), self.soon_or_later(at));
        self.mark(marked, reader);
        let feeds = vec![feed];
        self.ask(back, UserAction::Import { reader, feeds });
    }

    /// In a long run, that may be after a feed that was left `at` has been erased.
    fn soon_or_later(&mut self, at: Millis) -> Millis {
        let later = at + self.pick(&[20, MINUTE, 5 * HOUR, 32 * DAY]);
        later.min(self.shape.storm.max(at))
    }
}
