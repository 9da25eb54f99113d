use super::*;
use crate::log::{ADMIN_SOURCE, FIRST_ADD_SOURCE, Outage};
use crate::scenario::Stop;
use crate::time::{HOUR, MINUTE, http_date, wall};

pub const CASES: &[Case] = &[
    (Check::Subscribed, |sketch, bad| {
        sketch.ask(
            HOUR,
            UserAction::Remove {
                reader: usize::from(!bad),
                feed: 0,
            },
        );
        sketch.get(2 * HOUR, FEED, posts(0..1));
    }),
    (Check::Validators, |sketch, bad| {
        sketch.get(0, FEED, posts(0..1).with("etag", "W/\"a\""));
        let tag = if bad { "\"a\"" } else { "W/\"a\"" };
        sketch
            .get(HOUR, FEED, status(304))
            .sending("if-none-match", tag);
    }),
    (Check::Validators, |sketch, bad| {
        let response = if bad {
            Response::new(200, Body::WebPage(None))
        } else {
            posts(0..1)
        };
        sketch.get(0, FEED, response.with("etag", "a"));
        sketch
            .get(HOUR, FEED, status(304))
            .sending("if-none-match", "a");
    }),
    (Check::Validators, |sketch, bad| {
        let (elsewhere, redirect) = sketch.redirect(302, 1, 1);
        sketch.get(0, FEED, redirect);
        let add = sketch.get(MINUTE, FEED, posts(0..1).with("etag", "a"));
        add.request.source = if bad { ADMIN_SOURCE } else { FIRST_ADD_SOURCE };
        let waited = sketch.get_at(HOUR, elsewhere, status(304));
        waited.sending("if-none-match", "a");
    }),
    (Check::Interval, |sketch, bad| {
        sketch.get(0, FEED, posts(0..1));
        sketch.get(early(bad, 15 * MINUTE), FEED, posts(0..1));
    }),
    (Check::Freshness, |sketch, bad| {
        sketch.get(0, FEED, posts(0..1).with("cache-control", "max-age=999999"));
        sketch.get(early(bad, DAY), FEED, posts(0..1));
    }),
    (Check::OnTime, |sketch, bad| {
        sketch.get(0, FEED, posts(0..1).with("cache-control", "max-age=999999"));
        sketch.log.end = DAY + if bad { MINUTE } else { 0 };
    }),
    (Check::OnTime, |sketch, bad| {
        let response = posts(0..1).with("cache-control", "max-age=86400");
        sketch.get(
            0,
            FEED,
            response.with("age", if bad { "86000" } else { "0" }),
        );
        sketch.log.end = 14 * HOUR;
    }),
    (Check::OnTime, |sketch, bad| {
        sketch.get(0, FEED, status(500));
        sketch.log.end = if bad { 17 * MINUTE } else { 16 * MINUTE };
    }),
    (Check::Backoff, |sketch, bad| {
        for at in [0, 15 * MINUTE, early(bad, 45 * MINUTE)] {
            sketch.get(at, FEED, status(500));
        }
    }),
    (Check::RetryAfter, |sketch, bad| {
        let skewed = |at| http_date(wall(at, -9_000_000_000));
        sketch.get(
            0,
            FEED,
            status(503)
                .with("date", skewed(0))
                .with("retry-after", skewed(DAY)),
        );
        sketch.ask(HOUR, UserAction::Retry(0));
        sketch.get(early(bad, DAY), FEED, posts(0..1));
    }),
    // A crash excuses a response that came just before it, and no earlier one.
    (Check::RetryAfter, |sketch, bad| {
        sketch.get(0, FEED, status(429).with("retry-after", "86400"));
        let down = if bad { 2 * SECOND } else { 500 };
        sketch.log.outages.push(Outage {
            how: Stop::Kill,
            from: down,
            down,
            up: MINUTE,
        });
        sketch.get(HOUR, FEED, posts(0..1));
    }),
    (Check::Address, |sketch, bad| {
        let (target, redirect) = sketch.redirect(if bad { 302 } else { 301 }, 1, 1);
        sketch.get(0, FEED, redirect);
        sketch.get_at(100, target.clone(), posts(0..1));
        sketch.get_at(HOUR, target, posts(0..1));
    }),
    (Check::MoveUnconditional, |sketch, bad| {
        let (target, redirect) = sketch.redirect(if bad { 308 } else { 307 }, 1, 1);
        sketch.get(0, FEED, redirect);
        sketch
            .get_at(100, target, status(304))
            .sending("if-none-match", "a");
    }),
    (Check::Gone, |sketch, bad| {
        sketch.get(0, FEED, status(410));
        sketch.get(early(bad, 30 * DAY), FEED, status(410));
    }),
    (Check::StoredOnce, |sketch, bad| {
        sketch.get(0, FEED, posts(0..1));
        sketch.view(HOUR, "ok", &[(POST, false); 2][..1 + usize::from(bad)]);
    }),
    (Check::NothingLost, |sketch, bad| {
        sketch.get(MINUTE, FEED, posts(0..1 + u32::from(bad)));
        sketch.view(HOUR, "ok", &[(POST, false)]);
    }),
    // A response may be lost in a crash, but not its entries without its validators.
    (Check::NothingLost, |sketch, bad| {
        sketch.get(MINUTE, FEED, posts(0..1).with("etag", "a"));
        let down = MINUTE + 10;
        sketch.log.outages.push(Outage {
            how: Stop::Kill,
            from: down,
            down,
            up: HOUR,
        });
        sketch.view(HOUR, "failing", &[]);
        sketch
            .get(2 * HOUR, FEED, status(500))
            .sending(if bad { "if-none-match" } else { "accept" }, "a");
    }),
    // The validators of a lost response can come again, through another feed's move.
    (Check::NothingLost, |sketch, bad| {
        sketch.get(0, FEED, posts(0..0).with("etag", "first"));
        sketch.get(MINUTE, FEED, posts(0..1).with("etag", "a"));
        let down = MINUTE + 10;
        sketch.log.outages.push(Outage {
            how: Stop::Kill,
            from: down,
            down,
            up: HOUR,
        });
        sketch.view(HOUR, "failing", &[]);
        let moved = status(301).with("location", sketch.web.url(&sketch.web.place(FEED)));
        sketch.get(HOUR + MINUTE, Resource::Feed(1), moved);
        let again = posts(0..1).with("etag", if bad { "b" } else { "a" });
        sketch.get(HOUR + MINUTE + 10, FEED, again);
        sketch
            .get(2 * HOUR, FEED, status(500))
            .sending("if-none-match", "a");
    }),
    (Check::FirstAdd, |sketch, bad| {
        sketch.get(0, FEED, if bad { posts(0..1) } else { status(404) });
        let add = UserAction::Add {
            reader: 1,
            feed: 0,
            by_page: false,
        };
        sketch.ask(HOUR, add);
        sketch.get(HOUR + 10, FEED, posts(0..1)).request.source = FIRST_ADD_SOURCE;
    }),
    (Check::FirstAdd, |sketch, bad| {
        sketch.get(0, FEED, posts(0..1));
        let feed = usize::from(!bad);
        sketch.get(MINUTE, FEED, posts(0..1));
        sketch.ask(
            HOUR,
            UserAction::Add {
                reader: 1,
                feed,
                by_page: false,
            },
        );
        sketch
            .get(HOUR + 10, Resource::Feed(feed), posts(0..1))
            .request
            .source = FIRST_ADD_SOURCE;
    }),
    (Check::Subscription, |sketch, bad| {
        sketch.view(HOUR, "new", &[]);
        sketch.log.views[0].subscriptions.retain(|_| !bad);
    }),
    (Check::AskedRarely, |sketch, bad| {
        sketch.get(0, FEED, posts(0..1).with("cache-control", "max-age=86400"));
        for at in [HOUR, early(bad, HOUR + 15 * MINUTE)] {
            sketch.ask(at, UserAction::Retry(0));
            sketch.get(
                at + 10,
                FEED,
                posts(0..1).with("cache-control", "max-age=86400"),
            );
        }
    }),
    (Check::StateShown, |sketch, bad| {
        sketch.get(MINUTE, FEED, status(500));
        sketch.view(2 * MINUTE, if bad { "ok" } else { "failing" }, &[]);
    }),
    (Check::PreviewOnce, |sketch, bad| {
        for at in [0, early(bad, 7 * DAY)] {
            sketch.ask(at, UserAction::Preview(1));
            sketch.get(at + 10, Resource::Feed(1), posts(0..1));
        }
    }),
    (Check::Vetted, |sketch, bad| {
        sketch.ask(0, UserAction::Vet(1));
        let response = if bad { status(404) } else { posts(0..1) };
        sketch.get(10, Resource::Feed(1), response).request.source = ADMIN_SOURCE;
    }),
];
