//! Pages that are read for their full articles.

use super::{Story, imported, web};
use crate::publisher::{FaultKind, Landing, Scope, StatusFault, WireFault};
use crate::scenario::{Mark, Scenario, Setting, Step, Stop, UserAction};
use crate::time::{DAY, HOUR, MINUTE, Millis, SECOND};
use crate::web::{Post, Resource};

const PAGE: Resource = Resource::Article(Post { blog: 0, number: 0 });

pub const STORIES: &[Story] = &[
    Story {
        name: "a-page-is-read-once-more-for-its-article-once-the-owner-allows-that",
        scenario: || {
            (imported(&[0], 10 * MINUTE).with(|web| web.feeds[0].articles = Some(1)))
                .want_article(MINUTE)
                .set(2 * MINUTE, Setting::AllowArticles(true))
                .want_article(3 * MINUTE)
                .want_article(4 * MINUTE)
        },
        moral: |run| run.times(PAGE, MINUTE) == [0, 3],
    },
    Story {
        name: "a-feed-s-articles-are-read-only-while-the-owner-allows-that",
        scenario: || {
            (imported(&[0], 3 * DAY).set(MINUTE, Setting::FeedArticles { feed: 0, on: true }))
                .set(DAY, Setting::AllowArticles(true))
                .set(2 * DAY, Setting::AllowArticles(false))
        },
        moral: |run| {
            let page = |number| Resource::Article(Post { blog: 0, number });
            [1, 8, 14].map(|number| run.statuses(page(number)).len()) == [0, 1, 0]
        },
    },
    Story {
        name: "an-article-that-fails-costs-its-entry-no-image",
        scenario: || {
            let failure = FaultKind::Status(StatusFault::Fixed(500));
            imported(&[0], 3 * DAY)
                .with(|web| (web.feeds[0].articles, web.feeds[0].window) = (Some(1), 2))
                .with(|web| web.feeds[0].etag = false)
                .fault(Scope::Pages(1), MINUTE..9 * HOUR, failure)
                .set(0, Setting::AllowArticles(true))
                .want_article(2 * MINUTE)
        },
        moral: |run| {
            let entries = &run.log.views[run.log.views.len() - 1].subscriptions[0].entries;
            run.statuses(PAGE).len() > 5 && entries.last().is_some_and(|first| first.has_image)
        },
    },
    Story {
        name: "housekeeping-keeps-the-image-of-a-page-whose-article-failed",
        scenario: || {
            let failure = FaultKind::Status(StatusFault::Fixed(404));
            imported(&[0], 70 * DAY)
                .with(|web| (web.feeds[0].articles, web.feeds[0].window) = (Some(1), 1))
                .with(|web| web.feeds[0].period = 99 * DAY)
                .fault(Scope::Pages(1), MINUTE..HOUR, failure)
                .set(0, Setting::AllowArticles(true))
                .want_article(2 * MINUTE)
        },
        moral: |run| {
            let entries = &run.log.views[run.log.views.len() - 1].subscriptions[0].entries;
            run.statuses(PAGE) == [200, 404] && entries.iter().all(|entry| entry.has_image)
        },
    },
    Story {
        name: "an-article-outlives-the-feed-that-its-entry-has-moved-from",
        scenario: || {
            imported(&[0, 1], 35 * DAY)
                .with(|web| web.feeds[1].blog = 0)
                .with(|web| web.feeds.iter_mut().for_each(|feed| feed.period = 99 * DAY))
                .set(0, Setting::AllowArticles(true))
                .want_article(2 * MINUTE)
                .redirect(HOUR, &[(301, None)], Landing::Feed(1))
                .want_article_again(34 * DAY)
        },
        moral: |run| run.times(PAGE, MINUTE) == [2],
    },
    Story {
        name: "a-starred-entry-keeps-its-article-when-its-feed-is-erased",
        scenario: || {
            imported(&[0], 35 * DAY)
                .with(|web| web.feeds[0].period = 99 * DAY)
                .set(0, Setting::AllowArticles(true))
                .want_article(2 * MINUTE)
                .browse_and_mark(3 * MINUTE, 0, Mark::Starred)
                .ask(HOUR, UserAction::Remove { reader: 0, feed: 0 })
                .import(33 * DAY, 0, 0)
                .want_article_again(34 * DAY)
        },
        moral: |run| run.times(PAGE, MINUTE) == [2],
    },
    Story {
        name: "a-refresh-that-seems-another-feed-s-redirect-queues-its-own-articles",
        scenario: || {
            let slow = FaultKind::Wire(WireFault::Slow(3 * SECOND));
            web(&[0, 0], 3 * DAY)
                .set(0, Setting::AllowArticles(true))
                .redirect(0, &[(301, None)], Landing::Feed(1))
                .fault(Scope::Feed(0), 0..SECOND, slow)
                .slow_disk(2 * SECOND..4 * SECOND)
                .import(0, 1, 0)
                .stop(5 * SECOND, Stop::Kill, 0)
                .import(10 * SECOND, 0, 1)
                .robots(0, 0..HOUR, "User-agent: *\nCrawl-delay: 30\n")
                .set(14 * SECOND, Setting::FeedArticles { feed: 1, on: true })
        },
        moral: |run| run.times(Resource::Article(Post { blog: 1, number: 0 }), 5 * MINUTE) == [0],
    },
];

impl Scenario {
    /// That of the first feed's oldest entry.
    fn want_article(self, at: Millis) -> Scenario {
        (self.then(at, Step::Browse { reader: 0, feed: 0 })).want_article_again(at + SECOND)
    }

    fn want_article_again(self, at: Millis) -> Scenario {
        let (reader, nth_latest) = (0, 0);
        self.then(at, Step::WantArticle { reader, nth_latest })
    }
}
