//! Draws the rules that a reader makes, overrides and removes.

use super::Draw;
use crate::scenario::{Mark, Rule, Setting, Step};
use crate::time::{HOUR, MINUTE, Millis, SECOND};

impl Draw {
    pub(super) fn set(&mut self, at: Millis, reader: usize, setting: Setting) {
        self.scenario
            .steps
            .push((at, Step::Set { reader, setting }));
        if self.one_in(12) {
            self.stop(at);
        }
    }

    /// A feed that moves gets them more often, since its twins may have met different fates.
    pub(super) fn rules(&mut self) {
        let feed = match self.moves().first() {
            Some(&(feed, ..)) if self.rng.bool() => feed,
            _ if self.one_in(4) => self.rng.usize(..self.shape.feeds),
            _ => return,
        };
        let (reader, all) = (self.first_reader_of(feed), Vec::from_iter(Rule::all()));
        let mut rule = self.pick(&all);
        for _ in 0..self.rng.u32(1..=3) {
            let at = self.moment();
            let added = self.pick(&[0, at]);
            self.set(added, reader, Setting::AddRule(rule));
            let mut at = added + self.pick(&[MINUTE, 5 * HOUR]);
            if self.rng.bool() {
                self.overrule(at, reader, feed, rule.mark);
            }
            if self.rng.bool() {
                at = self.moment().max(at + MINUTE);
                let undo = self.rng.bool();
                self.set(at, reader, Setting::RemoveRule { rule, undo });
            }
            let same = self.rng.bool().then_some(rule.mark);
            let next = all
                .iter()
                .filter(|next| same.is_none_or(|mark| mark == next.mark));
            rule = self.pick(&Vec::from_iter(next.copied()));
        }
    }

    /// The reader takes a rule's mark off an entry, or makes it their own.
    fn overrule(&mut self, at: Millis, reader: usize, feed: usize, mark: Mark) {
        self.browse(at, feed);
        let step = Step::Mark {
            reader,
            nth_latest: self.rng.usize(..3),
            mark,
            on: mark != Mark::Hidden && self.one_in(3),
        };
        self.scenario.steps.push((at + 2 * SECOND, step));
    }
}
