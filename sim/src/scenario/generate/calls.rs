//! Draws what readers send to their own services, which share sites and faults with the feeds.

use super::Draw;
use crate::scenario::{READERS, UserAction};
use crate::time::{MINUTE, SECOND};

impl Draw {
    /// A few bursts, as when many entries match a webhook at once.
    pub(super) fn calls(&mut self) {
        while self.one_in(3) {
            let (mut at, reader) = (self.moment(), self.rng.usize(..READERS));
            let gaps = self.pick(&[&[0][..], &[0, SECOND, 2 * MINUTE]]);
            for _ in 0..self.pick(&[2, 14]) {
                at += self.pick(gaps);
                let site = self.rng.usize(..self.scenario.web.sites.len());
                let reader = (reader + usize::from(self.one_in(8))) % READERS;
                self.ask(at, UserAction::Call { reader, site });
            }
        }
    }
}
