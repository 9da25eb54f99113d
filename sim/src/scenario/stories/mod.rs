//! Named scenarios. Each is audited like any other, and says besides what must come of it.

mod allowances;
mod articles;
mod everyday;
mod hosts;
mod reading;
mod regressions;
mod rules;
mod schedule;

use std::ops::Range;

use super::{Scenario, Step, Stop, UserAction};
use crate::publisher::{Fault, FaultKind, Landing, Redirect, RobotsFile, Scope};
use crate::run::{Mode, Run};
use crate::time::{DAY, Millis, NEVER};
use crate::web::{Feed, Resource, Site, Web};

#[derive(Clone, Copy)]
pub struct Story {
    pub name: &'static str,
    scenario: fn() -> Scenario,
    /// What shows that the story took the course that its name tells.
    pub moral: fn(&Run) -> bool,
}

pub fn all() -> impl Iterator<Item = Story> {
    everyday::STORIES
        .iter()
        .chain(reading::STORIES)
        .chain(rules::STORIES)
        .chain(articles::STORIES)
        .chain(schedule::STORIES)
        .chain(hosts::STORIES)
        .chain(regressions::STORIES)
        .chain(allowances::STORIES)
        .copied()
}

impl Story {
    /// One that lasts for three days or more is played in the leap mode.
    pub fn play(&self) -> Run {
        let scenario = (self.scenario)();
        let (feeds, days) = (scenario.web.feeds.len(), scenario.end / DAY);
        let mode = if days > 2 {
            Mode::Leap { feeds, days }
        } else {
            Mode::World
        };
        mode.run(scenario)
    }
}

/// A run until `end`, with a plain feed on each of these sites and no subscriber yet.
fn web(sites: &[usize], end: Millis) -> Scenario {
    let site = |host| Site {
        host,
        icon: Some(0),
        ..Site::default()
    };
    let web = Web {
        sites: (0..2).map(site).collect(),
        feeds: (sites.iter().enumerate())
            .map(|(number, &site)| Feed::plain(number, site))
            .collect(),
    };
    Scenario {
        web,
        end,
        ..Scenario::default()
    }
}

/// The same, with every feed imported at the start.
fn imported(sites: &[usize], end: Millis) -> Scenario {
    web(sites, end).ask(
        0,
        UserAction::Import {
            reader: 0,
            feeds: (0..sites.len()).collect(),
        },
    )
}

impl Scenario {
    fn with(mut self, change: fn(&mut Web)) -> Scenario {
        change(&mut self.web);
        self
    }

    fn fault(mut self, scope: Scope, during: Range<Millis>, kind: FaultKind) -> Scenario {
        self.faults.push(Fault {
            scope,
            during,
            kind,
        });
        self
    }

    fn robots(self, site: usize, during: Range<Millis>, text: &str) -> Scenario {
        self.fault(
            Scope::Robots(site),
            during,
            FaultKind::Robots(RobotsFile::new("robots.txt: rules", text)),
        )
    }

    fn then(mut self, at: Millis, step: Step) -> Scenario {
        self.steps.push((at, step));
        self
    }

    fn ask(self, at: Millis, action: UserAction) -> Scenario {
        self.then(at, Step::Ask(action))
    }

    fn add(self, at: Millis, feed: usize) -> Scenario {
        self.ask(
            at,
            UserAction::Add {
                reader: 0,
                feed,
                by_page: false,
            },
        )
    }

    /// The bot is back a second later.
    fn stop(self, at: Millis, how: Stop, after: u32) -> Scenario {
        self.then(
            at,
            Step::Stop {
                how,
                after,
                downtime: 1000,
            },
        )
    }

    fn down(self, during: Range<Millis>, how: Stop) -> Scenario {
        let stop = Step::Stop {
            how,
            after: 0,
            downtime: during.end - during.start,
        };
        self.then(during.start, stop)
    }

    fn slow_disk(mut self, during: Range<Millis>) -> Scenario {
        self.slow_disk.push(during);
        self
    }

    /// From `since` on, feed 0 answers with these redirects.
    fn redirect(self, since: Millis, hops: &[(u16, Option<usize>)], landing: Landing) -> Scenario {
        let hops = hops.to_vec();
        let redirect = FaultKind::Redirect(Redirect { hops, landing });
        self.fault(Scope::Feed(0), since..NEVER, redirect)
    }
}

impl Run {
    /// When each request for a resource came, and its status: 0 if it got none.
    fn requests(&self, resource: Resource) -> impl Iterator<Item = (Millis, u16)> {
        let web = &self.scenario.web;
        let exchanges = self.log.exchanges.iter();
        (exchanges.filter(move |exchange| web.resource(&exchange.request.place) == Some(resource)))
            .map(|exchange| {
                (
                    exchange.at,
                    exchange
                        .response
                        .as_ref()
                        .map_or(0, |response| response.status),
                )
            })
    }

    fn statuses(&self, resource: Resource) -> Vec<u16> {
        self.requests(resource).map(|(_, status)| status).collect()
    }

    /// The same requests' times, in whole units.
    fn times(&self, resource: Resource, unit: Millis) -> Vec<u64> {
        self.requests(resource).map(|(at, _)| at / unit).collect()
    }

    /// The state and the number of entries of each subscription, at the end.
    fn shown(&self) -> Vec<(&str, usize)> {
        let last = self
            .log
            .views
            .last()
            .into_iter()
            .flat_map(|view| &view.subscriptions);
        last.map(|shown| (shown.state, shown.entries.len()))
            .collect()
    }
}
