use super::*;
use crate::time::{HOUR, MINUTE};

/// Four attempts on the published schedule. Gives the time of the last.
fn round(sketch: &mut Sketch, from: Millis, first: Response) -> Millis {
    sketch.get(from, PAGE, first);
    for offset in [30, 90, 210] {
        sketch.get(from + offset * SECOND, PAGE, status(500));
    }
    from + 210 * SECOND
}

fn image() -> Response {
    Response::new(200, Body::Image)
}

pub const CASES: &[Case] = &[
    (Check::PageOnce, |sketch, bad| {
        sketch.get(
            0,
            PAGE,
            if bad {
                Response::new(200, Body::Article(POST))
            } else {
                status(500)
            },
        );
        sketch.get(90 * DAY, PAGE, status(500));
    }),
    (Check::PageOnTime, |sketch, bad| {
        sketch.get(MINUTE, FEED, posts(0..1));
        sketch.get(MINUTE + SECOND, PAGE, status(500));
        sketch.get(
            MINUTE + if bad { 45 * SECOND } else { 33 * SECOND },
            PAGE,
            status(404),
        );
    }),
    (Check::PreviewStored, |sketch, bad| {
        sketch.get(0, PAGE, Response::new(200, Body::Article(POST)));
        sketch.view(HOUR, "ok", &[(POST, !bad)]);
    }),
    (Check::PageRemembered, |sketch, bad| {
        sketch.get(0, PAGE, status(404));
        sketch.get(early(bad, 30 * DAY), PAGE, status(404));
    }),
    (Check::PageRetry, |sketch, bad| {
        for at in [0, 30 * SECOND, early(bad, 90 * SECOND)] {
            sketch.get(at, PAGE, status(408));
        }
    }),
    (Check::PageRest, |sketch, bad| {
        let first = round(sketch, 0, status(500));
        let second = round(sketch, first + HOUR, status(500));
        sketch.get(early(bad, second + 2 * HOUR), PAGE, status(500));
    }),
    (Check::PageThrottled, |sketch, bad| {
        let last = round(sketch, 0, status(503));
        sketch.get(early(bad, last + 7 * DAY), PAGE, status(500));
    }),
    (Check::PageRedelivered, |sketch, bad| {
        sketch.get(0, PAGE, status(404));
        sketch.get(31 * DAY, FEED, posts(u32::from(bad)..2));
        sketch.get(32 * DAY, PAGE, status(404));
    }),
    (Check::PageQueued, |sketch, bad| {
        sketch.get(0, FEED, posts(0..50 + u32::from(bad)));
        sketch.get(MINUTE, PAGE, status(404));
    }),
    (Check::PageQueued, |sketch, bad| {
        sketch.get(0, FEED, posts(0..1));
        sketch.get(if bad { 8 * DAY } else { 6 * DAY }, PAGE, status(404));
    }),
    (Check::IconOrder, |sketch, bad| {
        sketch.get(0, FEED, posts(0..1));
        sketch.get(SECOND, ICON, if bad { image() } else { status(404) });
        sketch.get(2 * SECOND, Resource::SiteIcon { site: 0, rank: 1 }, image());
    }),
    (Check::IconSought, |sketch, bad| {
        sketch.get(MINUTE, FEED, posts(0..1));
        sketch.get(if bad { HOUR } else { MINUTE + SECOND }, ICON, image());
    }),
    (Check::IconRecheck, |sketch, bad| {
        sketch.get(0, ICON, if bad { image() } else { status(404) });
        sketch.get(7 * DAY, ICON, image());
    }),
    (Check::IconConditional, |sketch, bad| {
        sketch.get(0, ICON, image().with("etag", "a"));
        sketch
            .get(30 * DAY, ICON, image())
            .sending(if bad { "accept" } else { "if-none-match" }, "a");
    }),
];
