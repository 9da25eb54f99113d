//! Bugs that seeds have found, each cut down to what it needs.

use super::{Story, imported, web};
use crate::publisher::FaultKind::{Redirect as Redirected, Status, Wire};
use crate::publisher::StatusFault::{Fixed, Throttle};
use crate::publisher::{Landing, Redirect, RetryAfter, Scope, WireFault};
use crate::scenario::{Mark, Step, Stop, UserAction};
use crate::time::{DAY, HOUR, MINUTE, NEVER, SECOND};
use crate::web::{Freshness, Post, Resource};

const FEED: Resource = Resource::Feed(0);
const PAGE: Resource = Resource::Article(Post { blog: 0, number: 0 });
const CRAWL_DELAY: &str = "User-agent: *\nCrawl-delay: 60\n";

pub const STORIES: &[Story] = &[
    Story {
        name: "a-previewed-feed-gets-its-images-once-it-is-added",
        scenario: || {
            (web(&[0], 10 * MINUTE).with(|web| web.feeds[0].articles = Some(1)))
                .ask(0, UserAction::Vet(0))
                .ask(MINUTE, UserAction::Preview(0))
                .add(2 * MINUTE, 0)
        },
        moral: |run| run.times(PAGE, MINUTE) == [2],
    },
    Story {
        name: "an-import-during-an-add-does-not-void-the-add",
        scenario: || {
            (web(&[0], MINUTE).with(|web| web.feeds[0].declares_icon = true))
                .fault(Scope::Feed(0), 0..SECOND, Wire(WireFault::Slow(3 * SECOND)))
                .fault(Scope::Feed(0), SECOND..MINUTE, Wire(WireFault::Silence))
                .add(0, 0)
                .ask(
                    2 * SECOND,
                    UserAction::Import {
                        reader: 1,
                        feeds: vec![0],
                    },
                )
        },
        moral: |run| {
            run.statuses(Resource::DeclaredIcon(0)) == [200]
                && run.shown().iter().all(|(_, entries)| *entries == 3)
        },
    },
    Story {
        name: "a-previewed-feed-that-is-imported-is-refreshed-conditionally",
        scenario: || {
            let feeds = vec![0];
            web(&[0], 10 * MINUTE)
                .ask(0, UserAction::Vet(0))
                .ask(MINUTE, UserAction::Preview(0))
                .ask(2 * MINUTE, UserAction::Import { reader: 0, feeds })
        },
        moral: |run| {
            run.statuses(Resource::Feed(0))
                .starts_with(&[200, 200, 304])
        },
    },
    Story {
        name: "a-refused-retry-sends-no-hop-twice",
        scenario: || {
            let throttle = Status(Throttle(429, RetryAfter::Seconds(10 * MINUTE)));
            imported(&[0, 1, 0], 14 * MINUTE)
                .redirect(0, &[(302, Some(1)), (307, Some(0))], Landing::Content)
                .robots(1, 0..NEVER, CRAWL_DELAY)
                .fault(Scope::Feed(2), 0..MINUTE, throttle)
                .ask(10 * SECOND, UserAction::Retry(0))
        },
        moral: |run| run.statuses(FEED) == [302, 307, 200] && run.times(FEED, MINUTE) == [0, 1, 10],
    },
    Story {
        name: "a-retry-that-a-stop-interrupts-still-counts-as-a-failure",
        scenario: || {
            imported(&[0], 75 * MINUTE)
                .redirect(0, &[(308, None)], Landing::PrivateName)
                .fault(Scope::Feed(0), 0..NEVER, Wire(WireFault::Slow(SECOND)))
                .ask(20 * MINUTE, UserAction::Retry(0))
                .stop(20 * MINUTE + 500, Stop::Clean, 0)
        },
        moral: |run| run.statuses(FEED) == [308; 3],
    },
    Story {
        name: "a-redirect-waits-out-two-stops",
        scenario: || {
            imported(&[0], 130 * MINUTE)
                .redirect(0, &[(301, None)], Landing::PrivateAddress)
                .fault(Scope::Feed(0), 0..NEVER, Wire(WireFault::Slow(SECOND)))
                .down(700..2 * MINUTE, Stop::Clean)
                .down(MINUTE..2 * HOUR, Stop::Kill)
        },
        moral: |run| run.statuses(FEED) == [301] && run.shown() == [("failing", 0)],
    },
    Story {
        name: "a-round-of-retries-goes-on-after-a-long-stop",
        scenario: || {
            imported(&[0], 3 * HOUR)
                .with(|web| (web.feeds[0].private, web.feeds[0].articles) = (true, Some(1)))
                .fault(Scope::Pages(1), 0..NEVER, Status(Fixed(408)))
                .down(20 * SECOND..2 * HOUR, Stop::Clean)
        },
        moral: |run| run.times(PAGE, MINUTE) == [0, 120, 121, 123],
    },
    Story {
        name: "a-crawl-delay-is-remembered-through-months-without-a-request",
        scenario: || {
            let feeds = vec![0, 1];
            web(&[0, 0], 81 * DAY)
                .robots(0, 0..DAY, CRAWL_DELAY)
                .fault(Scope::Robots(0), DAY..NEVER, Status(Fixed(500)))
                .ask(0, UserAction::Vet(0))
                .ask(79 * DAY, UserAction::RefreshAll)
                .ask(80 * DAY, UserAction::Import { reader: 0, feeds })
        },
        moral: |run| run.times(Resource::Feed(1), MINUTE)[0] == 80 * DAY / MINUTE + 1,
    },
    Story {
        name: "a-gone-feed-stays-gone-after-a-block",
        scenario: || {
            imported(&[0], 40 * DAY)
                .fault(Scope::Feed(0), 0..DAY, Status(Fixed(410)))
                .fault(Scope::Feed(0), DAY..NEVER, Status(Fixed(500)))
                .robots(
                    0,
                    2 * DAY..3 * DAY,
                    "User-agent: SereneReader\nDisallow: /\n",
                )
                .ask(2 * DAY, UserAction::Retry(0))
        },
        moral: |run| run.times(FEED, DAY) == [0, 30] && run.shown() == [("gone", 0)],
    },
    Story {
        name: "a-move-that-arrives-late-starts-the-wait-of-the-feed-it-joins",
        scenario: || {
            let moved = Redirected(Redirect {
                hops: vec![(301, None)],
                landing: Landing::Feed(1),
            });
            imported(&[1, 1, 1, 1, 0], 3 * DAY)
                .with(|web| {
                    for feed in &mut web.feeds {
                        feed.freshness = Some((Freshness::MaxAge, 3 * DAY));
                    }
                })
                .robots(1, 0..NEVER, CRAWL_DELAY)
                .fault(Scope::Feed(4), HOUR..NEVER, moved)
                .ask(2 * HOUR, UserAction::RefreshAll)
        },
        moral: |run| run.times(Resource::Feed(1), MINUTE)[1..4] == [121, 124, 124 + DAY / MINUTE],
    },
    Story {
        name: "a-preview-of-entries-that-stars-had-kept-lasts-a-week",
        scenario: || {
            imported(&[0], 10 * DAY)
                .with(|web| (web.feeds[0].period, web.feeds[0].window) = (99 * DAY, 1))
                .browse_and_mark(MINUTE, 0, Mark::Starred)
                .ask(2 * MINUTE, UserAction::Remove { reader: 0, feed: 0 })
                .ask(8 * DAY, UserAction::Vet(0))
                .ask(8 * DAY + HOUR, UserAction::Preview(0))
                .ask(9 * DAY, UserAction::Preview(0))
        },
        moral: |run| run.times(FEED, DAY) == [0, 8, 8],
    },
    Story {
        name: "an-article-that-was-read-stays-read-when-its-first-feed-is-joined-again",
        scenario: || {
            (web(&[0, 1], 3 * DAY).import(0, 0, 0))
                .with(|web| (web.feeds[0].period, web.feeds[1].blog) = (99 * DAY, 0))
                .browse_and_mark(MINUTE, 0, Mark::Read)
                .import(2 * MINUTE, 0, 1)
                .then(3 * MINUTE, Step::Browse { reader: 0, feed: 1 })
                .ask(HOUR, UserAction::Remove { reader: 0, feed: 0 })
                .import(2 * HOUR, 0, 0)
        },
        moral: |run| {
            let shown = &run.log.views[run.log.views.len() - 1].subscriptions;
            shown.iter().map(|feed| feed.unread).sum::<u64>() == 2
        },
    },
    Story {
        name: "an-icon-s-redirect-that-an-add-cannot-wait-for-is-not-sent-twice",
        scenario: || {
            let detour = Redirected(Redirect {
                hops: vec![(302, None)],
                landing: Landing::Content,
            });
            (web(&[0], 3 * DAY).with(|web| web.feeds[0].declares_icon = true))
                .slow_disk(2 * SECOND..MINUTE)
                .fault(Scope::Icons(0), 0..HOUR, detour)
                .fault(
                    Scope::Icons(0),
                    0..SECOND,
                    Wire(WireFault::Slow(3 * SECOND)),
                )
                .add(0, 0)
        },
        moral: |run| run.statuses(Resource::DeclaredIcon(0)) == [302, 200],
    },
    Story {
        name: "an-add-stops-seeking-the-icon-of-a-feed-that-was-erased",
        scenario: || {
            let add = UserAction::Add {
                reader: 1,
                feed: 0,
                by_page: false,
            };
            (web(&[0], 3 * DAY).with(|web| web.feeds[0].declares_icon = true))
                .fault(Scope::Icons(0), 0..DAY, Wire(WireFault::Slow(3 * SECOND)))
                .ask(0, add)
                .import(SECOND, 1, 0)
                .ask(1500, UserAction::Retry(0))
                .ask(2 * SECOND, UserAction::StartOver(1))
                .fault(Scope::Feed(0), 2 * SECOND..MINUTE, Wire(WireFault::Silence))
                .import(2500, 1, 0)
        },
        moral: |run| run.statuses(Resource::DeclaredIcon(0)) == [200],
    },
    Story {
        name: "pages-that-robots-txt-had-closed-are-sampled-like-new-ones",
        scenario: || {
            imported(&[0], 32 * DAY)
                .with(|web| (web.feeds[0].articles, web.feeds[0].window) = (Some(1), 30))
                .with(|web| (web.feeds[0].period, web.feeds[0].etag) = (99 * DAY, false))
                .robots(1, 0..DAY, "User-agent: *\nDisallow: /\n")
                .fault(Scope::Pages(1), 0..NEVER, Status(Fixed(404)))
        },
        moral: |run| {
            let page = |number| Resource::Article(Post { blog: 0, number });
            (0..30)
                .flat_map(|number| run.statuses(page(number)))
                .count()
                == 11
        },
    },
];
