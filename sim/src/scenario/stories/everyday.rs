//! The promises, one situation at a time.

use super::{Story, imported, web};
use crate::audit::Check;
use crate::publisher::FaultKind::{Dial, Redirect as Redirected, Status, Wire};
use crate::publisher::StatusFault::{Fixed, RateLimit, Throttle};
use crate::publisher::{DialFault, Landing, Redirect, RetryAfter, Scope, WireFault};
use crate::scenario::{Step, Stop, UserAction};
use crate::time::{DAY, HOUR, MINUTE, NEVER, SECOND};
use crate::web::{Post, Protocol, Resource, Web};

const FEED: Resource = Resource::Feed(0);
const PAGE: Resource = Resource::Article(Post { blog: 0, number: 2 });

/// Has the feed deliver the same imageless entries with every refresh. Their pages are on site 1.
fn keep_linking(web: &mut Web) {
    let feed = &mut web.feeds[0];
    (feed.articles, feed.period, feed.etag) = (Some(1), 99 * DAY, false);
}

pub const STORIES: &[Story] = &[
    Story {
        name: "an-imported-page-leads-past-a-dead-feed-to-a-live-one",
        scenario: || web(&[0], 10 * MINUTE).ask(0, UserAction::ImportPage { reader: 0, feed: 0 }),
        moral: |run| {
            let asked = [Resource::Home(0), Resource::OldFeed(0), Resource::Feed(0)];
            asked.map(|resource| run.statuses(resource)) == [[200], [404], [200]]
                && run.shown() == [("ok", 3)]
        },
    },
    Story {
        name: "a-rate-limited-host-recovers",
        scenario: || {
            imported(&[0, 0, 0], 2 * HOUR).fault(
                Scope::Site(0),
                0..10 * MINUTE,
                Status(RateLimit(MINUTE)),
            )
        },
        moral: |run| run.statuses(FEED).starts_with(&[429, 200]) && run.shown() == [("ok", 3); 3],
    },
    Story {
        name: "a-retry-after-outlives-a-power-cut",
        scenario: || {
            imported(&[0, 1], 4 * HOUR)
                .fault(
                    Scope::Feed(0),
                    0..MINUTE,
                    Status(Throttle(503, RetryAfter::Date(3 * HOUR))),
                )
                .fault(
                    Scope::Site(0),
                    0..NEVER,
                    Wire(WireFault::SkewedDate(-900_000_000)),
                )
                .stop(MINUTE, Stop::PowerCut, 2)
        },
        moral: |run| run.log.outages.len() == 1 && run.times(FEED, HOUR) == [0, 3],
    },
    Story {
        name: "a-crawl-delay-outlives-a-kill",
        scenario: || {
            imported(&[0, 0], 5 * MINUTE)
                .robots(0, 0..NEVER, "User-agent: *\nCrawl-delay: 60\n")
                .stop(10 * SECOND, Stop::Kill, 1)
        },
        moral: |run| run.log.outages.len() == 1 && run.times(Resource::Feed(1), MINUTE) == [1],
    },
    Story {
        name: "a-clock-set-back-strands-nothing",
        scenario: || {
            imported(&[0], 2 * HOUR)
                .then(MINUTE, Step::JumpClock(-400 * DAY.cast_signed()))
                .stop(MINUTE, Stop::Clean, 0)
        },
        moral: |run| run.statuses(FEED) == [200, 304],
    },
    Story {
        name: "a-full-disk-stops-the-bot-and-loses-nothing",
        scenario: || imported(&[0], 2 * HOUR).stop(59 * MINUTE, Stop::DiskError, 1),
        moral: |run| run.log.outages.len() == 1 && run.shown() == [("ok", 3)],
    },
    Story {
        name: "a-silent-host-delays-no-other",
        scenario: || {
            imported(&[0, 0, 1], 5 * MINUTE).fault(
                Scope::Site(0),
                0..NEVER,
                Dial(DialFault::Partition),
            )
        },
        moral: |run| {
            run.times(Resource::Feed(2), SECOND) == [0]
                && run.shown() == [("failing", 0), ("failing", 0), ("ok", 3)]
        },
    },
    Story {
        name: "a-blocked-feed-resumes-by-itself",
        scenario: || {
            imported(&[0], 3 * DAY).robots(
                0,
                0..30 * HOUR,
                "User-agent: SereneReader\nDisallow: /\n",
            )
        },
        moral: |run| {
            run.times(Resource::Robots(0), DAY).starts_with(&[0, 1, 2])
                && run.times(FEED, DAY).starts_with(&[2])
        },
    },
    Story {
        name: "a-silent-robots-txt-allows-fetching-and-is-read-again",
        scenario: || {
            imported(&[0], 5 * HOUR).fault(Scope::Robots(0), 0..MINUTE, Wire(WireFault::Silence))
        },
        moral: |run| {
            run.statuses(Resource::Robots(0)) == [0, 404]
                && run.times(FEED, MINUTE).starts_with(&[0])
        },
    },
    Story {
        name: "a-crawl-delay-outlasts-a-failing-robots-txt",
        scenario: || {
            imported(&[0, 0], 3 * DAY)
                .robots(0, 0..NEVER, "User-agent: *\nCrawl-delay: 60\n")
                .fault(Scope::Robots(0), HOUR..NEVER, Status(Fixed(500)))
                .ask(2 * DAY, UserAction::RefreshAll)
        },
        moral: |run| {
            let minutes = [0, 1]
                .map(|feed| run.times(Resource::Feed(feed), MINUTE))
                .concat();
            let refreshed = 2 * DAY / MINUTE;
            run.statuses(Resource::Robots(0)).starts_with(&[200, 500])
                && minutes.contains(&refreshed)
                && minutes.contains(&(refreshed + 1))
        },
    },
    Story {
        name: "a-feed-moves-to-another-host",
        scenario: || {
            let redirect = Redirect {
                hops: vec![(301, Some(1))],
                landing: Landing::Content,
            };
            (imported(&[0], 4 * HOUR).with(|web| web.sites[1].protocol = Protocol::Http2)).fault(
                Scope::Feed(0),
                MINUTE..NEVER,
                Redirected(redirect),
            )
        },
        moral: |run| {
            run.statuses(FEED).starts_with(&[200, 301, 200, 304]) && run.shown() == [("ok", 3)]
        },
    },
    Story {
        name: "two-feeds-become-one",
        scenario: || {
            let redirect = Redirect {
                hops: vec![(308, None)],
                landing: Landing::Feed(1),
            };
            imported(&[0, 1], 4 * HOUR).fault(Scope::Feed(0), MINUTE..NEVER, Redirected(redirect))
        },
        moral: |run| run.statuses(FEED) == [200, 308] && run.shown() == [("ok", 6)],
    },
    Story {
        name: "a-redirect-to-the-intranet-is-refused",
        scenario: || {
            let redirect = Redirect {
                hops: vec![(301, None)],
                landing: Landing::PrivateName,
            };
            imported(&[0], 20 * MINUTE).fault(Scope::Feed(0), 0..NEVER, Redirected(redirect))
        },
        moral: |run| run.statuses(FEED) == [301, 301] && run.shown() == [("failing", 0)],
    },
    Story {
        name: "a-gone-feed-is-tried-monthly-until-it-returns",
        scenario: || {
            imported(&[0], 61 * DAY).fault(Scope::Feed(0), 0..45 * DAY, Status(Fixed(410)))
        },
        moral: |run| run.times(FEED, DAY).starts_with(&[0, 30, 60]) && run.shown()[0].0 == "ok",
    },
    Story {
        name: "a-busy-page-gets-four-tries-and-a-week-of-rest",
        scenario: || {
            imported(&[0], 9 * DAY)
                .with(keep_linking)
                .fault(Scope::Pages(1), 0..DAY, Status(Fixed(500)))
                .fault(
                    Scope::Pages(1),
                    0..MINUTE,
                    Status(Throttle(503, RetryAfter::Absent)),
                )
        },
        moral: |run| run.statuses(PAGE) == [503, 503, 500, 500, 200],
    },
    Story {
        name: "a-missing-page-is-remembered-for-a-month",
        scenario: || {
            imported(&[0], 33 * DAY).with(keep_linking).fault(
                Scope::Pages(1),
                0..DAY,
                Status(Fixed(404)),
            )
        },
        moral: |run| run.times(PAGE, 30 * DAY) == [0, 1] && run.statuses(PAGE) == [404, 200],
    },
    Story {
        name: "an-endless-page-is-cut-off-and-still-gives-its-image",
        scenario: || {
            imported(&[0], MINUTE).with(keep_linking).fault(
                Scope::Pages(1),
                0..NEVER,
                Wire(WireFault::Endless),
            )
        },
        moral: |run| run.statuses(PAGE) == [200] && run.findings.judged[&Check::PreviewStored] == 3,
    },
    Story {
        name: "readers-who-preview-at-once-share-a-fetch",
        scenario: || {
            (0..3).fold(
                web(&[0], 3 * HOUR).ask(0, UserAction::Vet(0)),
                |scenario, _| scenario.ask(MINUTE, UserAction::Preview(0)),
            )
        },
        moral: |run| {
            run.times(FEED, MINUTE) == [0, 1]
                && run.log.asks.iter().all(|ask| ask.answer == Some(Ok(())))
        },
    },
    Story {
        name: "a-preview-that-failed-is-not-repeated-at-once",
        scenario: || {
            let vetted = web(&[0], 25 * MINUTE).ask(0, UserAction::Vet(0));
            let failing = vetted.fault(Scope::Feed(0), MINUTE..NEVER, Status(Fixed(500)));
            [1, 5, 20].into_iter().fold(failing, |scenario, minutes| {
                scenario.ask(minutes * MINUTE, UserAction::Preview(0))
            })
        },
        moral: |run| run.times(FEED, MINUTE) == [0, 1, 20],
    },
    Story {
        name: "a-slow-icon-does-not-hold-up-an-add",
        scenario: || {
            web(&[0], MINUTE)
                .add(0, 0)
                .fault(Scope::Icons(0), 0..NEVER, Wire(WireFault::Drip))
        },
        moral: |run| run.log.asks[0].end < 6 * SECOND && run.shown() == [("ok", 3)],
    },
    Story {
        name: "a-new-key-waits-for-cached-directories",
        scenario: || {
            (imported(&[0], 36 * HOUR).with(|web| web.sites[0].protocol = Protocol::Https))
                .then(MINUTE, Step::RotateKey)
                .stop(HOUR, Stop::Kill, 4)
        },
        moral: |run| {
            let newest = run.log.directories.last().and_then(|(_, keys)| keys.get(1));
            let input = run
                .log
                .exchanges
                .last()
                .and_then(|last| last.request.headers.get("signature-input"));
            newest
                .zip(input)
                .is_some_and(|(key, input)| input.contains(&key.id))
        },
    },
    Story {
        name: "an-erased-feed-is-read-anew-but-its-pages-are-not",
        scenario: || {
            let private =
                |web: &mut Web| (web.feeds[0].private, web.feeds[0].articles) = (true, Some(1));
            (web(&[0], 2 * HOUR).with(private))
                .add(0, 0)
                .ask(10 * MINUTE, UserAction::Remove { reader: 0, feed: 0 })
                .add(90 * MINUTE, 0)
        },
        moral: |run| {
            run.statuses(Resource::Feed(0)) == [200, 200]
                && run.statuses(Resource::Article(Post { blog: 0, number: 0 })) == [200]
        },
    },
];
