//! Aims at the moments that random times almost never hit.
//!
//! An episode has a reader cause a request at a known time, and has the publisher answer it in a
//! known way. So the generator knows when the intent is committed, when the request is in flight,
//! and when the wait that follows expires. It then lets a few other things happen at those moments.

use std::ops::Range;

use super::Draw;
use crate::publisher::FaultKind::{self, Robots, Status, Validators, Wire};
use crate::publisher::StatusFault::{Fixed, Throttle};
use crate::publisher::{
    Fault, Landing, Redirect, RetryAfter, RobotsFile, Scope, ValidatorFault, WireFault,
};
use crate::scenario::{READERS, SLOW_COMMIT, UserAction};
use crate::time::{DAY, HOUR, MINUTE, Millis, SECOND};
use crate::web::Habit;

/// The most posts that a feed lists so that one of them outlasts its page's rest.
const MAX_WINDOW: u64 = 12;

/// A request, and the wait that its answer begins.
#[derive(Clone, Copy)]
struct Episode {
    feed: usize,
    /// The site that gives the answer: the feed's, or that of its pages.
    site: usize,
    start: Millis,
    wait: Millis,
    /// Whether the bot begins with a round of retries, which is over in minutes.
    has_round: bool,
}

impl Draw {
    /// `free` are the feeds that readers may come and go from.
    pub(super) fn episode(&mut self, free: &[usize]) {
        let Some(&feed) = self.rng.choice(free) else {
            return;
        };
        let episode = if self.one_in(3) {
            self.trouble_with_pages(feed)
        } else {
            self.trouble_with_feed(feed)
        };
        self.import(episode.start.saturating_sub(20 * MINUTE), feed);
        self.ask(episode.start, UserAction::Retry(feed));
        for _ in 0..self.rng.u32(2..=4) {
            let at = self.aim(episode);
            self.interfere(episode, at, free);
        }
    }

    fn trouble_with_feed(&mut self, feed: usize) -> Episode {
        let (start, asked) = (self.moment(), self.asked_wait());
        let (site, sites) = (
            self.scenario.web.feeds[feed].site,
            self.scenario.web.sites.len(),
        );
        let detour = FaultKind::Redirect(Redirect {
            hops: vec![(302, None), (307, Some(self.rng.usize(..sites)))],
            landing: Landing::Content,
        });
        let (kind, wait) = self.pick(&[
            (Status(Fixed(500)), 15 * MINUTE),
            (Status(Fixed(410)), 30 * DAY),
            (Status(Throttle(429, RetryAfter::Seconds(asked))), asked),
            (Status(Throttle(429, RetryAfter::Date(HOUR))), HOUR),
            (Status(Throttle(503, RetryAfter::Seconds(asked))), asked),
            (detour, 10 * SECOND),
        ]);
        let lasts = self.pick(&[MINUTE, wait + MINUTE]);
        self.fault(Scope::Feed(feed), start..start + lasts, kind);
        Episode {
            feed,
            site,
            start,
            wait,
            has_round: false,
        }
    }

    /// Begins when a post comes out, so that its page is new to the bot.
    fn trouble_with_pages(&mut self, feed: usize) -> Episode {
        let asked = self.asked_wait();
        let (status, wait) = self.pick(&[
            (Fixed(500), 4 * MINUTE),
            (Fixed(500), HOUR),
            (Fixed(403), 30 * DAY),
            (Fixed(404), 30 * DAY),
            (Throttle(429, RetryAfter::Seconds(asked)), asked),
            (Throttle(503, RetryAfter::Absent), 7 * DAY),
        ]);
        let feeds = &mut self.scenario.web.feeds;
        let blog = feeds[feed].blog;
        let blog = &mut feeds[blog];
        let site = *blog.articles.get_or_insert(blog.site);
        if let Habit::Silent(_) = blog.habit {
            blog.habit = Habit::Punctual;
        }
        let outlasting = wait.min(self.shape.storm) / blog.period + 2;
        blog.window = blog.window.max(outlasting.min(MAX_WINDOW) as u32);
        let latest = self.shape.storm.saturating_sub(wait) / blog.period;
        let published = blog.period * self.rng.u64(..=latest);
        let lasts = self.pick(&[5 * MINUTE, 2 * HOUR, 2 * HOUR]);
        self.fault(
            Scope::Pages(site),
            published..published + lasts,
            Status(status),
        );
        Episode {
            feed,
            site,
            start: published + SECOND,
            wait,
            has_round: wait < 30 * DAY,
        }
    }

    fn asked_wait(&mut self) -> Millis {
        self.pick(&[90 * SECOND, 40 * MINUTE, 3 * HOUR, 20 * HOUR])
    }

    /// One of an episode's moments. A short one is drawn out, so that the auditor can tell it apart.
    fn aim(&mut self, episode: Episode) -> Millis {
        let Episode { start, wait, .. } = episode;
        let wait = wait.min(self.shape.storm.saturating_sub(start)).max(SECOND);
        let since_start = match self.rng.u32(..6) {
            _ if episode.has_round && self.rng.bool() => self.rng.u64(..3 * MINUTE),
            // Inside the commit of the intent, or of the outcome.
            0 => {
                let slow = start..start + self.pick(&[1, 3]) * SLOW_COMMIT;
                self.scenario.slow_disk.push(slow);
                // A page's intent follows the two commits of its feed.
                let pages = 2 * SLOW_COMMIT * u64::from(episode.has_round);
                self.pick(&[0, pages, SLOW_COMMIT]) + self.rng.u64(..SLOW_COMMIT)
            }
            // While the request is in flight.
            1 => {
                let slow = Wire(WireFault::Slow(3 * SECOND));
                self.fault(Scope::Feed(episode.feed), start..start + MINUTE, slow);
                self.rng.u64(..4 * SECOND)
            }
            // Early in the wait, where holds are.
            2 => {
                let reach = self.pick(&[4 * MINUTE, 40 * MINUTE]);
                self.rng.u64(..reach.min(wait))
            }
            3 | 4 => self.rng.u64(..wait),
            // Just before the wait expires, or as it does.
            _ => wait - self.pick(&[wait / 20, SECOND, 0]) + self.rng.u64(..200),
        };
        start + since_start
    }

    fn interfere(&mut self, episode: Episode, at: Millis, free: &[usize]) {
        let feed = episode.feed;
        match self.rng.u32(..11) {
            0 | 1 | 10 => self.leave_and_return(episode, at),
            2 | 3 => self.ask_for_entries(at, feed),
            4..7 => self.throttle_another_lane(episode, at, free),
            7 | 8 => {
                let rules = self.pick(&["Disallow: /", "Disallow: /", "Crawl-delay: 30"]);
                let text = format!("User-agent: SereneReader\n{rules}\n");
                let file = Robots(RobotsFile::new(RobotsFile::CHANGED, text));
                self.fault(Scope::Robots(episode.site), at..at + MINUTE, file);
                self.ask_for_entries(at, feed);
            }
            _ => self.stop(at),
        }
    }

    fn leave_and_return(&mut self, Episode { feed, wait, .. }: Episode, at: Millis) {
        for reader in 0..READERS {
            self.ask(at, UserAction::Remove { reader, feed });
        }
        let back = at + self.pick(&[SECOND, 20 * SECOND, 3 * MINUTE, 3 * MINUTE, wait / 4]);
        let back = back.min(self.shape.storm);
        self.deliver_again(back, feed);
        if self.rng.bool() {
            self.add(back, feed);
        } else {
            self.import(back, feed);
        }
    }

    fn ask_for_entries(&mut self, at: Millis, feed: usize) {
        self.deliver_again(at, feed);
        self.ask(at, UserAction::Retry(feed));
    }

    /// A 200 in place of a 304 offers the feed's pages again.
    fn deliver_again(&mut self, at: Millis, feed: usize) {
        let unconditional = Validators(ValidatorFault::Absent);
        self.fault(Scope::Feed(feed), at..at + MINUTE, unconditional);
    }

    /// A vetting, which waits for nothing, is told at `at` to slow down. Then readers want more of the host.
    fn throttle_another_lane(&mut self, episode: Episode, at: Millis, free: &[usize]) {
        let web = &self.scenario.web;
        let is_neighbour = |feed: &usize| web.host(web.feeds[*feed].site) == web.host(episode.site);
        let neighbours: Vec<_> = free.iter().copied().filter(is_neighbour).collect();
        let Some(&vetted) = self.rng.choice(&neighbours) else {
            return;
        };
        let delay = 2 * SLOW_COMMIT;
        let sent = at.saturating_sub(delay);
        let wait = self.pick(&[
            RetryAfter::Absent,
            RetryAfter::Seconds(5 * SECOND),
            RetryAfter::Seconds(30 * MINUTE),
        ]);
        let throttle = Throttle(self.pick(&[429, 429, 429, 503]), wait);
        for kind in [Status(throttle), Wire(WireFault::Slow(delay))] {
            self.fault(Scope::Feed(vetted), sent..sent + SECOND, kind);
        }
        self.ask(sent, UserAction::Vet(vetted));
        let (later, wanted) = (at + self.pick(&[2, 90]) * SECOND, self.pick(&neighbours));
        self.ask(later, UserAction::Retry(wanted));
    }

    fn fault(&mut self, scope: Scope, during: Range<Millis>, kind: FaultKind) {
        self.scenario.faults.push(Fault {
            scope,
            during: during.start..during.end.min(self.shape.storm),
            kind,
        });
    }
}
