//! Draws the switches for full articles, and the readers who ask for one.

use super::Draw;
use crate::scenario::{Setting, Step, UserAction};
use crate::time::{HOUR, MINUTE, Millis, SECOND};

const OWNER: usize = 0;

impl Draw {
    pub(super) fn articles(&mut self) {
        if !self.one_in(5) {
            return;
        }
        let (some, other) = (self.moment(), self.moment());
        let from = self.pick(&[0, 0, some.min(other)]);
        self.set(from, OWNER, Setting::AllowArticles(true));
        if self.one_in(3) {
            self.set(some.max(other), OWNER, Setting::AllowArticles(false));
        }
        let feed = self.rng.usize(..self.shape.feeds);
        let reader = self.first_reader_of(feed);
        if self.rng.bool() {
            let at = self.moment();
            let from = self.pick(&[MINUTE, at]);
            let until = from + self.pick(&[5 * HOUR, self.shape.storm / 4]);
            self.set(from, reader, Setting::FeedArticles { feed, on: true });
            self.set(until, reader, Setting::FeedArticles { feed, on: false });
        }
        for _ in 0..self.rng.u32(..3) {
            let at = self.moment();
            self.want_article(at, reader, feed);
        }
    }

    /// Often just after a refresh, while the page is being read for its image, and then once more.
    fn want_article(&mut self, mut at: Millis, reader: usize, feed: usize) {
        let period = self.scenario.web.feeds[self.scenario.web.feeds[feed].blog].period;
        if self.rng.bool() {
            at = at / period * period;
            self.ask(at, UserAction::Retry(feed));
            at += self.rng.u64(..300);
        }
        let nth_latest = self.pick(&[2, 2, 1, 0]);
        let again = at + self.pick(&[SECOND, MINUTE, 5 * HOUR]);
        self.scenario.steps.extend([
            (at, Step::Browse { reader, feed }),
            (at + 60, Step::WantArticle { reader, nth_latest }),
            (again, Step::WantArticle { reader, nth_latest }),
        ]);
    }
}
