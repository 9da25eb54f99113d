//! Whole hosts: their rate limits, the operator's orders, and the bot's own outage.

use super::{Story, imported};
use crate::publisher::{
    Advice, DialFault, FaultKind, Landing, Limiter, RetryAfter, Scope, StatusFault,
};
use crate::run::Run;
use crate::scenario::{Scenario, Stop, UserAction};
use crate::time::{DAY, HOUR, MINUTE, Millis, NEVER, SECOND};
use crate::web::Freshness::MaxAge;
use crate::web::{Feed, Resource, Site};

const fn one_in(window: Millis, advice: Advice) -> FaultKind {
    FaultKind::Limit(Limiter {
        requests: 1,
        window,
        advice,
    })
}

const fn control(paused: bool, delay: Millis) -> UserAction {
    UserAction::Control {
        host: 0,
        paused,
        delay,
    }
}

/// A feed on each of these sites, however many there are.
fn spread(sites: &[usize], end: Millis) -> Scenario {
    let mut scenario = imported(sites, end);
    let hosts = 0..=sites.iter().copied().max().unwrap_or(0);
    let site = |host| Site {
        host,
        icon: Some(0),
        ..Site::default()
    };
    scenario.web.sites = hosts.map(site).collect();
    scenario
}

/// One feed, which one host of the platform redirects to another.
fn referred(end: Millis) -> Scenario {
    let scenario = spread(&[3], end).with(|web| web.feeds[0] = Feed::plain(0, 2));
    scenario.redirect(0, &[(302, Some(3))], Landing::Content)
}

/// The operator refreshes every feed each hour, so that they always come in a crowd.
fn crowded(scenario: Scenario) -> Scenario {
    let hours = 1..scenario.end / HOUR;
    hours.fold(scenario, |it, hour| {
        it.ask(hour * HOUR, UserAction::RefreshAll)
    })
}

impl Run {
    fn responses(&self, status: u16) -> usize {
        let responses = self.log.exchanges.iter().flat_map(|it| &it.response);
        responses.filter(|it| it.status == status).count()
    }
}

pub const STORIES: &[Story] = &[
    Story {
        name: "a-feed-that-is-tried-once-a-day-gets-past-a-limit-that-robots-txt-uses-up",
        scenario: || {
            let broken = FaultKind::Status(StatusFault::Fixed(500));
            imported(&[0], 8 * DAY)
                .fault(Scope::Feed(0), 0..4 * DAY, broken)
                .fault(
                    Scope::Site(0),
                    4 * DAY..NEVER,
                    one_in(MINUTE, Advice::Nothing),
                )
        },
        moral: |run| {
            let statuses = run.statuses(Resource::Feed(0));
            (statuses.windows(4)).any(|it| it == [500, 429, 429, 200])
        },
    },
    Story {
        name: "a-limit-of-one-a-minute-is-learnt",
        scenario: || {
            let limit = one_in(MINUTE, Advice::Nothing);
            crowded(imported(&[0; 6], 3 * DAY)).fault(Scope::Site(0), 0..NEVER, limit)
        },
        moral: |run| (1..20).contains(&run.responses(429)) && run.responses(304) > 300,
    },
    Story {
        name: "a-robots-txt-that-is-read-again-and-again-does-not-use-up-the-limit",
        scenario: || {
            let refusal = FaultKind::Status(StatusFault::Throttle(429, RetryAfter::PastDate));
            (imported(&[0], 3 * DAY).fault(Scope::Robots(0), 0..NEVER, refusal)).fault(
                Scope::Site(0),
                0..NEVER,
                one_in(MINUTE, Advice::RetryAfter),
            )
        },
        moral: |run| {
            let statuses = run.statuses(Resource::Feed(0));
            statuses.iter().filter(|status| **status == 429).count() * 10 < statuses.len()
        },
    },
    Story {
        name: "a-retry-that-waits-goes-once-the-operator-lifts-the-delay",
        scenario: || {
            (imported(&[0], 10 * MINUTE).ask(MINUTE, control(false, 5 * MINUTE)))
                .ask(4 * MINUTE, UserAction::Retry(0))
                .ask(250 * SECOND, control(false, 0))
        },
        moral: |run| run.times(Resource::Feed(0), SECOND) == [0, 250],
    },
    Story {
        name: "an-imported-page-whose-feeds-our-outage-hid-may-be-read-again-soon",
        scenario: || {
            let offline = FaultKind::Dial(DialFault::Offline);
            let scenario = spread(&[0, 1, 2, 3, 4], 3 * DAY)
                .with(|web| web.feeds.push(Feed::plain(5, 0)))
                .robots(0, 0..NEVER, "User-agent: *\nCrawl-delay: 30\n")
                .ask(HOUR, UserAction::ImportPage { reader: 0, feed: 5 })
                .ask(63 * MINUTE, UserAction::RefreshAll)
                .ask(72 * MINUTE, UserAction::RefreshAll);
            (0..5).fold(scenario, |it, host| {
                let during = HOUR + SECOND..70 * MINUTE;
                it.fault(Scope::Site(host), during, offline.clone())
            })
        },
        moral: |run| run.times(Resource::Home(5), 15 * MINUTE) == [4, 4],
    },
    Story {
        name: "a-delay-that-is-ordered-during-a-crawl-delay-draws-it-out",
        scenario: || {
            (imported(&[0, 0], 30 * MINUTE).robots(0, 0..NEVER, "User-agent: *\nCrawl-delay: 30\n"))
                .ask(10 * SECOND, control(false, 5 * MINUTE))
        },
        moral: |run| run.times(Resource::Feed(1), MINUTE) == [5],
    },
    Story {
        name: "a-platform-s-hosts-share-one-limit",
        scenario: || {
            let limit = one_in(10 * SECOND, Advice::RetryAfter);
            crowded(spread(&[2, 3, 4], 3 * DAY)).fault(Scope::Platform, 0..NEVER, limit)
        },
        moral: |run| (2..20).contains(&run.responses(429)) && run.responses(304) > 150,
    },
    Story {
        name: "a-redirect-to-a-sibling-that-shares-the-limit-keeps-its-pace",
        scenario: || {
            let limit = one_in(10 * SECOND, Advice::RetryAfter);
            referred(10 * DAY).fault(Scope::Platform, HOUR..NEVER, limit)
        },
        moral: |run| (2..20).contains(&run.responses(429)) && run.responses(304) > 100,
    },
    Story {
        name: "a-robots-file-that-a-sibling-s-redirect-gets-refused-teaches-no-pace",
        scenario: || {
            let limit = one_in(10 * SECOND, Advice::RetryAfter);
            (referred(10 * DAY).with(|web| web.feeds[0].freshness = Some((MaxAge, 2 * HOUR))))
                .fault(Scope::Platform, SECOND..NEVER, limit)
        },
        moral: |run| run.statuses(Resource::Robots(3)).len() > 20 && run.responses(304) > 20,
    },
    Story {
        name: "a-platform-s-pace-also-holds-a-request-that-was-already-waiting",
        scenario: || {
            let refusal = FaultKind::Status(StatusFault::Fixed(429));
            let mut scenario = spread(&[2, 3, 2, 2], 3 * DAY);
            scenario.steps.clear();
            (scenario.fault(Scope::Feed(0), 0..NEVER, refusal.clone()))
                .fault(Scope::Feed(1), 0..NEVER, refusal)
                .ask(0, UserAction::Vet(0))
                .import(100 * SECOND, 0, 2)
                .import(101 * SECOND, 0, 3)
                .ask(150 * SECOND, UserAction::Vet(1))
        },
        moral: |run| run.times(Resource::Feed(3), 10 * SECOND)[0] == 21,
    },
    Story {
        name: "a-host-that-states-its-limit-refuses-nothing",
        scenario: || {
            let limit = one_in(20 * SECOND, Advice::Remaining);
            imported(&[0; 4], 5 * MINUTE).fault(Scope::Site(0), 0..NEVER, limit)
        },
        moral: |run| run.responses(429) == 0 && run.statuses(Resource::Feed(3)) == [200],
    },
    Story {
        name: "a-pause-outlives-a-kill",
        scenario: || {
            imported(&[0, 0], 4 * HOUR)
                .ask(MINUTE, control(true, 0))
                .stop(2 * MINUTE, Stop::Kill, 0)
                .ask(30 * MINUTE, UserAction::Retry(0))
                .ask(3 * HOUR, control(false, 10 * MINUTE))
        },
        moral: |run| {
            let second = |feed| run.times(Resource::Feed(feed), MINUTE)[1];
            (second(0).min(second(1)), second(0).max(second(1))) == (180, 190)
        },
    },
    Story {
        name: "pages-that-all-refuse-us-are-sampled",
        scenario: || {
            imported(&[0], 10 * MINUTE)
                .with(|web| (web.feeds[0].articles, web.feeds[0].window) = (Some(1), 50))
                .fault(
                    Scope::Pages(1),
                    0..NEVER,
                    FaultKind::Status(StatusFault::Fixed(403)),
                )
        },
        moral: |run| run.responses(403) == 12,
    },
    Story {
        name: "feeds-catch-up-after-our-own-outage",
        scenario: || {
            let offline = FaultKind::Dial(DialFault::Offline);
            let scenario = spread(&[0, 1, 2, 3, 4], 7 * HOUR).stop(4 * HOUR, Stop::Kill, 0);
            (0..5).fold(scenario, |it, host| {
                it.fault(Scope::Site(host), 30 * MINUTE..6 * HOUR, offline.clone())
            })
        },
        moral: |run| {
            let mut shown = run.log.views.iter().flat_map(|view| &view.subscriptions);
            let is_prompt = |feed| run.times(Resource::Feed(feed), 10 * MINUTE)[1] == 36;
            shown.all(|feed| feed.state == "ok") && (0..5).all(is_prompt)
        },
    },
    Story {
        name: "a-host-that-blocks-us-is-remembered-and-so-witnesses-our-outage",
        scenario: || {
            let offline = FaultKind::Dial(DialFault::Offline);
            let blocked = "User-agent: SereneReader\nDisallow: /\n";
            let mut scenario = spread(&[0, 1, 2, 3, 4], 3 * DAY).robots(0, 0..NEVER, blocked);
            // This makes housekeeping come between the two reads of robots.txt.
            scenario.retention = Some(DAY);
            (0..5).fold(scenario, |it, host| {
                it.fault(Scope::Site(host), DAY..36 * HOUR, offline.clone())
            })
        },
        moral: |run| {
            (1..5).all(|feed| (run.times(Resource::Feed(feed), 10 * MINUTE)).contains(&(36 * 6)))
        },
    },
];
