//! Draws what befalls whole hosts: rate limits, the operator's pauses, pages that all refuse us,
//! and an outage of the bot's own network.

use std::ops::Range;

use super::Draw;
use crate::publisher::{Advice, DialFault, Fault, FaultKind, Limiter, Scope, StatusFault};
use crate::scenario::{Step, UserAction};
use crate::time::{HOUR, MINUTE, Millis, SECOND};
use crate::web::{Feed, PLATFORM, Site, is_on_platform};

impl Draw {
    pub(super) fn hosts(&mut self) {
        while self.one_in(4) {
            self.control();
        }
        match self.rng.u32(..20) {
            0 | 1 => self.rate_limit(),
            2 => self.refusing_pages(),
            3 => self.outage(),
            _ => {}
        }
    }

    /// Pauses or slows a host for a while, often just as a reader wants something of it.
    fn control(&mut self) {
        let site = self.rng.usize(..self.scenario.web.sites.len());
        let (host, start) = (self.scenario.web.host(site), self.moment());
        let (paused, delay) = self.pick(&[
            (true, 0),
            (true, 0),
            (false, 3 * SECOND),
            (false, 5 * MINUTE),
        ]);
        let end = start + self.pick(&[2 * SECOND, 20 * MINUTE, self.shape.storm / 3]);
        // It is lifted twice, in case the first order is lost to a crash.
        for (at, paused, delay) in [
            (start, paused, delay),
            (end, false, 0),
            (end + 3 * HOUR, false, 0),
        ] {
            let order = UserAction::Control {
                host,
                paused,
                delay,
            };
            self.scenario.steps.push((at, Step::Ask(order)));
        }
    }

    fn rate_limit(&mut self) {
        let site = self.rng.usize(..self.scenario.web.sites.len());
        let (scope, sites) = if self.rng.bool() || is_on_platform(self.scenario.web.host(site)) {
            self.grow_to(PLATFORM.end);
            (Scope::Platform, PLATFORM.chain(PLATFORM).collect())
        } else {
            (Scope::Site(site), vec![site; 5])
        };
        self.import_plain(sites);
        let limiter = Limiter {
            requests: self.pick(&[1, 1, 4]),
            window: self.pick(&[2, 20, 60]) * SECOND,
            advice: self.pick(&Advice::ALL),
        };
        self.strike(scope, 0..self.shape.storm, FaultKind::Limit(limiter));
    }

    fn refusing_pages(&mut self) {
        let site = self.rng.usize(..self.scenario.web.sites.len());
        let feed = self.import_plain([site]).start;
        let feed = &mut self.scenario.web.feeds[feed];
        (feed.articles, feed.window) = (Some(site), 32);
        let during = 0..self.shape.storm / self.pick(&[1, 4]);
        let refusal = FaultKind::Status(StatusFault::Fixed(403));
        self.strike(Scope::Pages(site), during, refusal);
    }

    fn outage(&mut self) {
        let first = self.scenario.web.sites.len();
        self.grow_to(first + 5);
        self.import_plain(first..first + 5);
        // The leap mode logs these with their requests, as if each had counted as a failure.
        (self.scenario.faults).retain(|fault| {
            !matches!(
                fault.kind,
                FaultKind::Dial(DialFault::Dns | DialFault::Refused)
            )
        });
        let start = self.moment();
        let end = start + self.pick(&[10 * MINUTE, 3 * HOUR, 20 * HOUR]);
        for host in 0..first + 5 {
            let during = start..end.min(self.shape.storm);
            self.strike(
                Scope::Site(host),
                during,
                FaultKind::Dial(DialFault::Offline),
            );
        }
    }

    /// Adds sites, each on a host of its own, until there are this many.
    fn grow_to(&mut self, count: usize) {
        let sites = &mut self.scenario.web.sites;
        let site = |host| Site {
            host,
            icon: Some(0),
            ..Site::default()
        };
        sites.extend((sites.len()..count).map(site));
    }

    /// Adds a feed on each of these sites, which a reader imports at the start.
    fn import_plain(&mut self, sites: impl IntoIterator<Item = usize>) -> Range<usize> {
        let feeds = &mut self.scenario.web.feeds;
        let first = feeds.len();
        feeds.extend(
            (first..)
                .zip(sites)
                .map(|(number, site)| Feed::plain(number, site)),
        );
        let added = first..feeds.len();
        let import = UserAction::Import {
            reader: 0,
            feeds: added.clone().collect(),
        };
        self.scenario.steps.push((0, Step::Ask(import)));
        added
    }

    fn strike(&mut self, scope: Scope, during: Range<Millis>, kind: FaultKind) {
        self.scenario.faults.push(Fault {
            scope,
            during,
            kind,
        });
    }
}
