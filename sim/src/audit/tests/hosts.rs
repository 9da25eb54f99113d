use super::*;
use crate::log::FIRST_ADD_SOURCE;
use crate::time::{HOUR, MINUTE};

const BLOCK: &str = "User-agent: SereneReader\nDisallow: /\n";
const KEEP_OUT: &str = "User-agent: *\nDisallow: /\n";

pub const CASES: &[Case] = &[
    // A limit that is used up holds the host only if its response came whole.
    (Check::Hold, |sketch, bad| {
        let used_up = posts(0..1).with("x-ratelimit-remaining", "0.0");
        sketch
            .get(0, FEED, used_up.with("x-ratelimit-reset", "9"))
            .complete = bad;
        sketch.get(SECOND, ICON, status(404));
    }),
    (Check::RobotsRead, |sketch, bad| {
        sketch.robots(0, "");
        sketch.get(if bad { DAY + MINUTE } else { DAY }, FEED, posts(0..1));
    }),
    (Check::RobotsKept, |sketch, bad| {
        sketch.robots(0, "");
        sketch.robots(early(bad, DAY), "");
    }),
    (Check::Disallow, |sketch, bad| {
        sketch.robots(0, KEEP_OUT);
        sketch.get(MINUTE, if bad { PAGE } else { FEED }, status(404));
    }),
    (Check::IconObeys, |sketch, bad| {
        sketch.robots(0, KEEP_OUT);
        let icon = sketch.get(MINUTE, ICON, status(404));
        if !bad {
            icon.request.source = FIRST_ADD_SOURCE;
        }
    }),
    (Check::Blocked, |sketch, bad| {
        sketch.robots(0, if bad { BLOCK } else { KEEP_OUT });
        sketch.get(MINUTE, FEED, posts(0..1));
    }),
    // R5: a 429 keeps the old rules in force, and a server error lifts them.
    (Check::Blocked, |sketch, bad| {
        sketch.robots(0, BLOCK);
        sketch.get(DAY, ROBOTS, status(if bad { 429 } else { 500 }));
        sketch.get(DAY + 2 * MINUTE, FEED, posts(0..1));
    }),
    (Check::CrawlDelay, |sketch, bad| {
        sketch.robots(0, "User-agent: *\nCrawl-delay: 600\n");
        sketch.get(MINUTE, ICON, status(404));
        sketch.get(2 * MINUTE, FEED, posts(0..1)).end = 3 * MINUTE;
        sketch.get(early(bad, 13 * MINUTE), PAGE, status(404));
    }),
    (Check::RobotsFailed, |sketch, bad| {
        sketch.get(0, ROBOTS, status(500));
        sketch.robots(early(bad, HOUR), "");
    }),
    (Check::HopObeys, |sketch, bad| {
        let (target, redirect) = sketch.redirect(302, 1, 1);
        sketch.get(0, FEED, redirect);
        sketch.get(100, Resource::Robots(usize::from(!bad)), status(404));
        sketch.get_at(200, target, posts(0..1));
    }),
    (Check::OneInFlight, |sketch, bad| {
        sketch.get(0, FEED, posts(0..1)).end = 5 * SECOND;
        sketch.get(early(bad, 5 * SECOND), ICON, status(404));
    }),
    (Check::PageSpacing, |sketch, bad| {
        sketch.get(0, PAGE, status(404));
        sketch.get(
            if bad { 900 } else { SECOND },
            Resource::Article(Post { number: 1, ..POST }),
            status(404),
        );
    }),
    (Check::Hold, |sketch, bad| {
        sketch.get(0, ICON, status(429).with("retry-after", "86400"));
        sketch.get(early(bad, HOUR), FEED, posts(0..1));
    }),
    (Check::Hold, |sketch, bad| {
        sketch.get(0, PAGE, status(429));
        sketch.get(30 * SECOND, if bad { ICON } else { PAGE }, status(404));
    }),
];
