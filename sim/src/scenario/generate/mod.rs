//! Draws a scenario from a seed. Each seed has its own mix of faults, and ends with a calm.

mod actions;
mod articles;
mod calls;
mod episodes;
mod hosts;
mod reading;
mod rules;

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::{Scenario, Step, Stop};
use crate::publisher::{Fault, FaultKind, Landing, Redirect, Scope, WireFault};
use crate::time::{DAY, HOUR, MINUTE, Millis, SECOND};
use crate::web::{Feed, Freshness, Habit, Protocol, Site, Web};

/// Longer than the longest backoff, so that every feed that may be fetched falls due in it.
const CALM: Millis = 26 * HOUR;

/// How large a scenario is.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub feeds: usize,
    /// How long faults go on.
    pub storm: Millis,
}

impl Shape {
    /// A few feeds for a few hours: as much as is cheap with a real network stack and database.
    pub fn brief(seed: u64) -> Shape {
        let mut rng = Rng::with_seed(!seed);
        Shape {
            feeds: rng.usize(1..=4),
            storm: [HOUR, 3 * HOUR, 8 * HOUR, 27 * HOUR][rng.usize(..4)],
        }
    }

    /// A run of `days` in all.
    pub fn long(feeds: usize, days: u64) -> Shape {
        Shape {
            feeds,
            storm: (days * DAY).saturating_sub(CALM).max(HOUR),
        }
    }
}

struct Draw {
    rng: Rng,
    shape: Shape,
    scenario: Scenario,
}

impl Scenario {
    pub fn generate(seed: u64, shape: Shape) -> Scenario {
        let scenario = Scenario {
            seed,
            end: shape.storm + CALM,
            ..Scenario::default()
        };
        let mut draw = Draw {
            rng: Rng::with_seed(seed),
            shape,
            scenario,
        };
        draw.web();
        // Random faults that last for days would mask most of what an episode aims at.
        let is_aimed = draw.rng.bool();
        draw.faults(if is_aimed {
            0..=shape.feeds / 2 + 1
        } else {
            shape.feeds..=2 * shape.feeds + 4
        });
        let free = draw.subscriptions();
        draw.actions(&free);
        let episodes = shape.feeds + 2 + (shape.storm / (3 * DAY)) as usize;
        for _ in 0..if is_aimed { episodes } else { 1 } {
            draw.episode(&free);
        }
        draw.reading(&free);
        draw.rules();
        draw.articles();
        draw.hosts();
        draw.calls();
        draw.fate();
        draw.scenario.steps.sort_by_key(|(at, _)| *at);
        draw.scenario
    }
}

impl Draw {
    fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(..odds) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    /// A time in the storm. Things happen in clusters, because that is where they collide.
    fn moment(&mut self) -> Millis {
        let steps = &self.scenario.steps;
        let near = self.rng.choice(steps).map(|(at, _)| *at);
        let reach = self.pick(&[40, SECOND, 20 * SECOND, 20 * MINUTE]);
        match near {
            Some(at) if self.rng.bool() => at + self.rng.u64(..reach),
            _ => self.rng.u64(..self.shape.storm),
        }
    }

    fn web(&mut self) {
        use Protocol::{Http, Http2, HttpClose, Https};
        let mut web = Web::default();
        let sites = self.rng.usize(1..=3).max(self.shape.feeds / 3);
        for number in 0..sites {
            let shares = number > 0 && self.one_in(4);
            web.sites.push(Site {
                host: if shares { web.host(number - 1) } else { number },
                protocol: self.pick(&[Http, Http, Http, HttpClose, Https, Http2]),
                icon: self.pick(&[Some(0), Some(0), Some(0), Some(1), Some(2), None]),
            });
        }
        let pace = if self.shape.storm > 2 * DAY { 8 } else { 1 };
        for number in 0..self.shape.feeds {
            let (site, elsewhere) = (self.rng.usize(..sites), self.rng.usize(..sites));
            let articles = self.pick(&[None, None, None, Some(site), Some(site), Some(elsewhere)]);
            let how = self.pick(&[
                Freshness::MaxAge,
                Freshness::Expires,
                Freshness::Ttl,
                Freshness::Aged,
                Freshness::Cancelled,
            ]);
            let span = self.pick(&[5 * MINUTE, 2 * HOUR, 9 * HOUR, 3 * DAY]);
            let mirrors = number > 0 && self.one_in(6);
            let period = self.pick(&[3 * HOUR, 7 * HOUR, 20 * HOUR, 5 * DAY]);
            let period = match self.rng.u32(..60) {
                0 | 1 => 25 * MINUTE,
                2 => HOUR,
                _ => period,
            } * pace;
            let silence = self.pick(&[self.shape.storm / 3, self.scenario.end]) / period;
            let habit = match self.rng.u32(..8) {
                0 => Habit::Silent(silence as u32),
                1..5 => Habit::Punctual,
                _ => Habit::Backdated,
            };
            web.feeds.push(Feed {
                site,
                blog: if mirrors {
                    web.feeds[number - 1].blog
                } else {
                    number
                },
                period,
                habit,
                window: if self.one_in(80) {
                    53
                } else {
                    self.rng.u32(1..=3)
                },
                articles,
                declares_icon: self.one_in(4),
                private: self.one_in(8),
                etag: !self.one_in(4),
                last_modified: self.rng.bool(),
                freshness: self.one_in(3).then_some((how, span)),
                restless: self.one_in(4),
            });
        }
        self.scenario.web = web;
    }

    fn faults(&mut self, count: RangeInclusive<usize>) {
        let Shape { feeds, storm } = self.shape;
        let sites = self.scenario.web.sites.len();
        // Positions in `FaultKind::families`. Those with more to show come more often.
        let mut mix = vec![0, 0, 0, 1, 2, 3, 3, 4, 4, 5, 6, 6];
        self.rng.shuffle(&mut mix);
        mix.truncate(self.rng.usize(3..=12).max(feeds.min(12)));
        for _ in 0..self.rng.usize(count) {
            let families = FaultKind::families(&mut self.rng, sites);
            let family = self.pick(&mix);
            let kind = self.pick(&families[family]);
            let scope = self.scope(&kind);
            let start = if self.one_in(3) {
                0
            } else {
                self.rng.u64(..storm)
            };
            let lasts = self.pick(&[storm / 30, storm / 4, storm, storm]);
            let mut during = start..(start + lasts).min(storm);
            if matches!(kind, FaultKind::Robots(_)) && self.rng.bool() {
                during = 0..self.scenario.end;
            }
            self.scenario.faults.push(Fault {
                scope,
                during,
                kind,
            });
        }
        for feed in 0..feeds {
            if self.scenario.web.feeds[feed].private && self.rng.bool() {
                self.lure(feed);
            }
        }
    }

    /// Redirects a private feed to a neighbouring site, which is often another port on its host.
    fn lure(&mut self, feed: usize) {
        let web = &self.scenario.web;
        let site = web.feeds[feed].site;
        let neighbour = if web.host(site) == site {
            (site + 1) % web.sites.len()
        } else {
            web.host(site)
        };
        let hops = vec![(self.pick(&[301, 302]), Some(neighbour))];
        self.scenario.faults.push(Fault {
            scope: Scope::Feed(feed),
            during: 0..self.shape.storm,
            kind: FaultKind::Redirect(Redirect {
                hops,
                landing: Landing::Content,
            }),
        });
    }

    fn scope(&mut self, kind: &FaultKind) -> Scope {
        use Scope::{Feed, Icons, Pages, Robots, Site};
        let web = &self.scenario.web;
        let feed = self.rng.usize(..web.feeds.len());
        let (site, blog) = (web.feeds[feed].site, &web.feeds[web.feeds[feed].blog]);
        let pages = Pages(blog.articles.unwrap_or(site));
        let any = self.rng.usize(..web.sites.len());
        let host = web.host(any);
        match kind {
            FaultKind::Validators(_) => Feed(feed),
            FaultKind::Robots(_) => Robots(any),
            FaultKind::Dial(_) => Site(host),
            FaultKind::Content(_) => self.pick(&[Feed(feed), Feed(feed), pages, Icons(site)]),
            // A feed's limit is so high that passing it costs as much as a whole seed.
            FaultKind::Wire(WireFault::Endless | WireFault::Bomb) if !self.one_in(40) => {
                self.pick(&[pages, Icons(site), Robots(site)])
            }
            FaultKind::Redirect(_) => self.pick(&[
                Feed(feed),
                Feed(feed),
                Feed(feed),
                pages,
                Icons(site),
                Robots(site),
            ]),
            _ => self.pick(&[
                Feed(feed),
                Feed(feed),
                Site(any),
                pages,
                pages,
                Icons(site),
                Robots(site),
            ]),
        }
    }

    fn stop(&mut self, at: Millis) {
        use Stop::{Clean, DiskError, Kill, PowerCut};
        let reach = self.pick(&[1, 8, 40, 40]);
        let stop = Step::Stop {
            how: self.pick(&[
                Clean, Clean, Kill, Kill, Kill, PowerCut, PowerCut, DiskError,
            ]),
            after: self.rng.u32(..reach),
            downtime: self.pick(&[100, 100, 3 * SECOND, 2 * MINUTE, 2 * HOUR]),
        };
        self.scenario.steps.push((at, stop));
    }

    /// What befalls the bot itself.
    fn fate(&mut self) {
        let months = (self.shape.storm / (30 * DAY)) as u32;
        for _ in 0..self.pick(&[0, 1, 2, 3, 5]) + 4 * months {
            let at = self.moment();
            self.stop(at);
        }
        while self.one_in(4) {
            let size = self.pick(&[10 * MINUTE, 5 * HOUR, 400 * DAY]).cast_signed();
            let (at, jump) = (self.moment(), self.pick(&[size, -size]));
            self.scenario.steps.push((at, Step::JumpClock(jump)));
        }
        while self.one_in(4) {
            let at = self.moment();
            self.scenario.steps.push((at, Step::RotateKey));
        }
    }
}
