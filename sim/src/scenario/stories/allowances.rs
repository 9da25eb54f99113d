//! Odd courses that break no rule, each of which the auditor once took for a fault.

use super::{Story, imported, web};
use crate::publisher::FaultKind::{Content, Dial, Limit, Redirect as Redirected, Status, Wire};
use crate::publisher::StatusFault::{Fixed, Throttle};
use crate::publisher::{
    Advice, ContentFault, DialFault, Landing, Limiter, Redirect, RetryAfter, Scope, WireFault,
};
use crate::scenario::Mark::{Labelled, Read, Starred};
use crate::scenario::{Scenario, Step, Stop, UserAction};
use crate::time::{DAY, HOUR, MINUTE, NEVER, SECOND};
use crate::web::{Freshness, Post, Resource};

const FEED: Resource = Resource::Feed(0);

pub const STORIES: &[Story] = &[
    Story {
        name: "a-rule-s-label-yields-in-a-merge-and-retention-then-takes-the-entry",
        scenario: || Scenario {
            retention: Some(12 * HOUR),
            ..imported(&[0, 1], 3 * DAY)
                .with(|web| web.feeds[1].blog = 0)
                .then(MINUTE, Step::Browse { reader: 0, feed: 1 })
                .then(2 * MINUTE, Step::Browse { reader: 0, feed: 0 })
                .set_mark(3 * MINUTE, 0, Labelled, false)
                .add_rule(4 * MINUTE, Labelled)
                .redirect(HOUR, &[(301, None)], Landing::Feed(1))
        },
        moral: |run| run.opened(0, run.log.markings[0].id).is_none(),
    },
    Story {
        name: "an-old-entry-of-the-catalogue-that-a-newcomer-labels-is-read",
        scenario: || Scenario {
            retention: Some(6 * HOUR),
            ..imported(&[0], 3 * DAY)
                .add_rule(2 * MINUTE, Labelled)
                .ask(3 * MINUTE, UserAction::Vet(0))
                .import(DAY, 1, 0)
                .then(DAY + HOUR, Step::Browse { reader: 0, feed: 0 })
                .mark(DAY + 2 * HOUR, 1, Labelled)
        },
        moral: |run| {
            (run.opened(1, run.log.markings[0].id)).is_some_and(|it| it.marks.contains(&Read))
        },
    },
    Story {
        name: "what-retention-took-comes-back-read-from-a-new-address",
        scenario: || Scenario {
            retention: Some(15 * HOUR),
            ..imported(&[0], 3 * DAY)
                .with(|web| (web.feeds[0].period, web.feeds[0].etag) = (99 * DAY, false))
                .stop(HOUR, Stop::Clean, 0)
                .fault(
                    Scope::Feed(0),
                    DAY..58 * HOUR,
                    Content(ContentFault::CutShort),
                )
                .redirect(DAY, &[(301, None)], Landing::Content)
        },
        moral: |run| run.shown() == [("ok", 2)],
    },
    Story {
        name: "a-page-that-retention-forgot-is-read-again-for-another-feed",
        scenario: || Scenario {
            retention: Some(6 * HOUR),
            ..web(&[0, 1, 1], 3 * DAY)
                .with(|web| (web.feeds[0].period, web.feeds[0].articles) = (99 * DAY, Some(0)))
                .with(|web| web.feeds[2].blog = 0)
                .import(0, 0, 0)
                .redirect(HOUR, &[(301, None)], Landing::Feed(1))
                .import(2 * DAY, 0, 2)
        },
        moral: |run| run.times(Resource::Article(Post { blog: 0, number: 0 }), DAY) == [0, 2],
    },
    Story {
        name: "an-old-id-brings-back-an-entry-that-a-merge-had-left-out",
        scenario: || Scenario {
            retention: Some(6 * HOUR),
            ..imported(&[0, 1], 3 * DAY)
                .with(|web| (web.feeds[0].period, web.feeds[1].blog) = (99 * DAY, 0))
                .add_rule(MINUTE, Labelled)
                .then(DAY, Step::Browse { reader: 0, feed: 1 })
                .set_mark(DAY + MINUTE, 0, Labelled, false)
                .redirect(DAY + HOUR, &[(301, None)], Landing::Feed(1))
                .mark(2 * DAY, 0, Starred)
        },
        moral: |run| run.shown() == [("ok", 4)],
    },
    Story {
        name: "old-validators-do-not-vouch-for-a-response-that-a-kill-lost",
        scenario: || {
            imported(&[0], 3 * DAY)
                .slow_disk(HOUR + SECOND..HOUR + MINUTE)
                .fault(
                    Scope::Feed(0),
                    HOUR..HOUR + SECOND,
                    Wire(WireFault::Slow(2 * SECOND)),
                )
                .ask(MINUTE, UserAction::Vet(0))
                .ask(2 * MINUTE, UserAction::Remove { reader: 0, feed: 0 })
                .add(HOUR, 0)
                .import(HOUR, 0, 0)
                .stop(HOUR + 3 * SECOND, Stop::Kill, 0)
        },
        moral: |run| run.statuses(FEED).starts_with(&[200, 200, 200, 304]),
    },
    Story {
        name: "a-refresh-that-a-crawl-delay-draws-out-is-not-yet-answered",
        scenario: || {
            imported(&[0, 0, 0], 10 * MINUTE)
                .robots(0, 0..NEVER, "User-agent: *\nCrawl-delay: 50\n")
                .ask(9 * MINUTE, UserAction::RefreshAll)
        },
        moral: |run| run.log.asks.last().is_some_and(|ask| ask.answer.is_none()),
    },
    Story {
        name: "a-redirect-that-waits-goes-on-though-a-stranger-s-account-is-removed",
        scenario: || redirected_to_a_held_host(UserAction::StartOver(1)),
        moral: |run| {
            run.statuses(Resource::Feed(1)).starts_with(&[200, 200]) && run.shown().len() == 1
        },
    },
    Story {
        name: "a-redirect-that-waits-is-dropped-with-its-last-subscriber",
        scenario: || redirected_to_a_held_host(UserAction::Remove { reader: 0, feed: 0 }),
        moral: |run| run.statuses(Resource::Feed(1)).starts_with(&[200, 304]),
    },
    Story {
        name: "pages-that-a-removed-account-s-add-queued-wait-for-the-next-delivery",
        scenario: || {
            (web(&[0], 3 * DAY).with(|web| web.feeds[0].articles = Some(1)))
                .fault(Scope::Feed(0), 0..SECOND, Wire(WireFault::Slow(3 * SECOND)))
                .ask(
                    0,
                    UserAction::Add {
                        reader: 1,
                        feed: 0,
                        by_page: false,
                    },
                )
                .ask(0, UserAction::StartOver(1))
                .add(5 * SECOND, 0)
        },
        moral: |run| {
            (0..3).any(|number| run.times(Resource::Article(Post { blog: 0, number }), HOUR) != [0])
        },
    },
    Story {
        name: "time-lost-to-a-clock-still-counts-after-another-feed-s-redirect",
        scenario: || {
            imported(&[0, 1], 3 * DAY)
                .with(|web| web.feeds[1].freshness = Some((Freshness::MaxAge, DAY)))
                .down(HOUR..9 * HOUR, Stop::Clean)
                .then(2 * HOUR, Step::JumpClock(-400 * DAY.cast_signed()))
                .fault(Scope::Feed(1), HOUR..10 * HOUR, Status(Fixed(502)))
                .redirect(HOUR, &[(301, None)], Landing::Feed(1))
                .fault(Scope::Feed(0), 10 * HOUR..NEVER, Status(Fixed(410)))
        },
        moral: |run| run.times(Resource::Feed(1), HOUR).contains(&32),
    },
    Story {
        name: "time-lost-to-a-clock-still-counts-after-a-vetting-that-fails",
        scenario: || {
            imported(&[0], 2 * DAY)
                .with(|web| web.feeds[0].freshness = Some((Freshness::MaxAge, DAY)))
                .down(HOUR..9 * HOUR, Stop::Clean)
                .then(2 * HOUR, Step::JumpClock(-400 * DAY.cast_signed()))
                .fault(Scope::Feed(0), 25 * HOUR..27 * HOUR, Status(Fixed(500)))
                .ask(26 * HOUR, UserAction::Vet(0))
        },
        moral: |run| run.times(FEED, HOUR) == [0, 26, 32],
    },
    Story {
        name: "an-erased-feed-forgets-its-failures-though-another-is-redirected-to-it",
        scenario: || {
            imported(&[0, 1], 36 * DAY)
                .fault(Scope::Feed(1), HOUR..NEVER, Status(Fixed(500)))
                .redirect(DAY, &[(301, None)], Landing::Feed(1))
                .ask(2 * DAY, UserAction::Remove { reader: 0, feed: 1 })
                .import(35 * DAY, 0, 1)
        },
        moral: |run| {
            let hours = run.times(Resource::Feed(1), HOUR).into_iter();
            hours.filter(|hour| *hour == 35 * 24).count() >= 3
        },
    },
    Story {
        name: "a-refresh-waits-for-an-add-whose-redirect-reaches-nobody",
        scenario: || {
            imported(&[0], 2 * MINUTE)
                .redirect(0, &[(302, Some(1))], Landing::Content)
                .fault(Scope::Site(1), 0..NEVER, Dial(DialFault::Partition))
                .add(20, 0)
        },
        moral: |run| run.times(FEED, 10 * SECOND).starts_with(&[0, 2]),
    },
    Story {
        name: "a-block-stands-if-the-feed-is-left-while-a-retry-s-redirect-waits",
        scenario: || {
            let detour = Redirected(Redirect {
                hops: vec![(302, Some(1))],
                landing: Landing::Content,
            });
            let throttle = Status(Throttle(429, RetryAfter::Seconds(MINUTE)));
            imported(&[0], 3 * DAY)
                .robots(1, 0..DAY, "User-agent: SereneReader\nDisallow: /\n")
                .fault(Scope::Feed(0), 0..SECOND, throttle)
                .fault(Scope::Feed(0), SECOND..HOUR, detour)
                .redirect(HOUR, &[(302, None)], Landing::Content)
                .ask(2 * HOUR, UserAction::Retry(0))
                .ask(
                    2 * HOUR + SECOND * 9,
                    UserAction::Remove { reader: 0, feed: 0 },
                )
                .import(3 * HOUR, 0, 0)
        },
        moral: |run| run.times(FEED, HOUR).starts_with(&[0, 0, 2, 24]),
    },
    Story {
        name: "a-redirect-that-waits-for-its-host-then-fails-on-a-retry-after",
        scenario: || {
            let throttle = Status(Throttle(429, RetryAfter::Seconds(2 * DAY)));
            (web(&[0, 1, 1], 3 * DAY).import(0, 0, 1).import(0, 0, 2))
                .fault(Scope::Feed(1), HOUR..2 * HOUR, throttle)
                .redirect(HOUR, &[(301, None)], Landing::Feed(1))
                .ask(HOUR, UserAction::Retry(1))
                .ask(HOUR + MINUTE, UserAction::RefreshAll)
                .import(HOUR + 2 * MINUTE, 0, 0)
        },
        moral: |run| (run.times(FEED, 15 * MINUTE)).starts_with(&[4, 9]),
    },
    Story {
        name: "a-call-need-not-heed-the-limit-of-a-response-that-broke-off",
        scenario: || {
            let limit = Limit(Limiter {
                requests: 1,
                window: MINUTE,
                advice: Advice::Remaining,
            });
            (imported(&[0], 3 * DAY).fault(Scope::Feed(0), 0..SECOND, Wire(WireFault::Drip)))
                .fault(Scope::Feed(0), 0..SECOND, limit)
                .ask(70 * SECOND, UserAction::Call { reader: 0, site: 0 })
        },
        moral: |run| run.times(Resource::Service(0), SECOND) == [70],
    },
    Story {
        name: "a-retry-after-just-before-a-kill-may-still-set-a-page-s-rest",
        scenario: || {
            let (asking, bare) = (Throttle(429, RetryAfter::Seconds(SECOND)), Fixed(429));
            (imported(&[0], 3 * DAY).with(|web| web.feeds[0].articles = Some(1)))
                .with(|web| (web.feeds[0].window, web.feeds[0].etag) = (1, false))
                .fault(Scope::Pages(1), 0..SECOND, Status(asking))
                .fault(Scope::Pages(1), SECOND..HOUR, Status(bare))
                .stop(SECOND, Stop::Kill, 0)
        },
        moral: |run| {
            run.statuses(Resource::Article(Post { blog: 0, number: 0 }))
                == [429, 429, 429, 429, 200]
        },
    },
    Story {
        name: "a-refused-hop-that-a-stop-put-off-waits-out-a-vetting-s-retry-after",
        scenario: || {
            let throttle = Status(Throttle(503, RetryAfter::Seconds(HOUR)));
            let vetted = MINUTE..MINUTE + SECOND;
            imported(&[0], 3 * DAY)
                .fault(Scope::Feed(0), vetted.clone(), throttle)
                .fault(
                    Scope::Feed(0),
                    MINUTE..2 * MINUTE,
                    Wire(WireFault::Slow(3 * SECOND)),
                )
                .redirect(0, &[(302, None)], Landing::PrivateAddress)
                .ask(vetted.start, UserAction::Vet(0))
                .ask(vetted.end, UserAction::Retry(0))
                .stop(vetted.end + 3 * SECOND, Stop::Clean, 0)
        },
        moral: |run| run.times(FEED, 30 * MINUTE).starts_with(&[0, 0, 0, 3]),
    },
    Story {
        name: "a-start-that-stores-nothing-adds-to-the-time-lost-to-a-clock",
        scenario: || {
            imported(&[0], 40 * HOUR)
                .down(MINUTE..8 * HOUR, Stop::Kill)
                .down(HOUR..3 * HOUR, Stop::DiskError)
                .then(9 * HOUR, Step::JumpClock(-400 * DAY.cast_signed()))
        },
        moral: |run| run.times(Resource::Robots(0), HOUR)[1] >= 33,
    },
    Story {
        name: "labelled-copies-are-apart-once-their-feeds-were-left",
        scenario: || {
            let remove = |feed| UserAction::Remove { reader: 0, feed };
            web(&[1, 0], 3 * DAY)
                .with(|web| web.feeds[1].blog = 0)
                .import(0, 1, 0)
                .import(MINUTE, 0, 1)
                .add_rule(2 * MINUTE, Labelled)
                .import(3 * MINUTE, 0, 0)
                .then(4 * MINUTE, Step::Browse { reader: 0, feed: 0 })
                .ask(HOUR, remove(0))
                .ask(HOUR + MINUTE, remove(1))
                .import(HOUR + 2 * MINUTE, 0, 1)
                .import(HOUR + 3 * MINUTE, 0, 0)
                .mark(2 * DAY, 0, Read)
        },
        moral: |run| {
            let labelled = &run.log.views[run.log.views.len() - 1].accounts[0].labelled;
            labelled
                .iter()
                .any(|it| it.post.number == 0 && !it.marks.contains(&Read))
        },
    },
];

/// Feed 0 moves to feed 1, whose host is held for an hour. Before that ends, its reader imports feed 1.
fn redirected_to_a_held_host(meanwhile: UserAction) -> Scenario {
    let throttle = Status(Throttle(429, RetryAfter::Seconds(HOUR)));
    web(&[0, 1], 3 * DAY)
        .import(0, 0, 0)
        .fault(Scope::Robots(1), 0..90 * MINUTE, throttle)
        .redirect(MINUTE, &[(301, None)], Landing::Feed(1))
        .ask(50 * MINUTE, UserAction::Retry(0))
        .ask(70 * MINUTE, meanwhile)
        .import(80 * MINUTE, 0, 1)
}
