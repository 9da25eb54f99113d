use super::*;
use crate::log::{FIRST_ADD_SOURCE, FailedConnect, Outage};
use crate::publisher::DialFault;
use crate::scenario::Stop;
use crate::time::{HOUR, MINUTE};

const fn control(paused: bool, delay: Millis) -> UserAction {
    UserAction::Control {
        host: 0,
        paused,
        delay,
    }
}

pub const CASES: &[Case] = &[
    (Check::Hold, |sketch, bad| {
        sketch.get(0, ICON, status(503).with("retry-after", "600"));
        sketch.get(early(bad, 10 * MINUTE), FEED, posts(0..1));
    }),
    (Check::Hold, |sketch, bad| {
        let used_up = status(404).with("x-ratelimit-remaining", "0.0");
        sketch.get(0, ICON, used_up.with("x-ratelimit-reset", "600"));
        sketch.get(early(bad, 10 * MINUTE), FEED, posts(0..1));
    }),
    (Check::PaceLearnt, |sketch, bad| {
        for number in 0..100 {
            let is_refused = number % if bad { 4 } else { 20 } == 0;
            let response = status(if is_refused { 429 } else { 404 });
            let response = response.with("ratelimit-policy", "\"all\";q=1;w=60");
            sketch.get(number * HOUR, FEED, response);
        }
    }),
    (Check::Paused, |sketch, bad| {
        sketch.ask(MINUTE, control(true, 0));
        sketch.ask(HOUR, control(false, 0));
        sketch
            .get(early(bad, HOUR), ICON, status(404))
            .request
            .source = FIRST_ADD_SOURCE;
    }),
    (Check::Slowed, |sketch, bad| {
        sketch.ask(0, control(false, HOUR));
        sketch.get(0, FEED, posts(0..1));
        sketch
            .get(early(bad, HOUR), ICON, status(404))
            .request
            .source = FIRST_ADD_SOURCE;
    }),
    (Check::PagesSampled, |sketch, bad| {
        sketch.get(0, FEED, posts(0..30));
        for number in 0..if bad { 14 } else { 11 } {
            let page = Resource::Article(Post { number, ..POST });
            sketch.get(MINUTE * u64::from(number + 1), page, status(403));
        }
    }),
    (Check::CatchesUp, |sketch, bad| {
        go_offline(sketch);
        sketch.get(
            2 * HOUR + if bad { 40 } else { 30 } * MINUTE,
            FEED,
            posts(0..1),
        );
    }),
    (Check::CatchesUp, |sketch, bad| {
        go_offline(sketch);
        let down = 90 * MINUTE;
        sketch.ask(down - SECOND, UserAction::StartOver(0));
        sketch.log.asks[1].answer = bad.then_some(Ok(()));
        sketch.log.outages.push(Outage {
            how: Stop::Kill,
            from: down,
            down,
            up: 2 * HOUR - 10,
        });
    }),
    (Check::CatchesUp, |sketch, bad| {
        go_offline(sketch);
        let broken = sketch.get(SECOND, FEED, posts(0..1));
        broken.complete = false;
        broken.end = if bad { 2 * SECOND } else { MINUTE };
        sketch.get(10 * SECOND, ICON, status(404));
    }),
];

/// Five hosts that have answered cannot be reached after an hour, nor the first of them after two.
fn go_offline(sketch: &mut Sketch) {
    let site = |host| Site {
        host,
        ..Site::default()
    };
    sketch.web.sites = (0..5).map(site).collect();
    for host in 0..5 {
        sketch.get(0, Resource::Robots(host), status(404));
    }
    let failures = (0..5).map(|host| (HOUR, host)).chain([(2 * HOUR, 0)]);
    let failures = failures.map(|(at, host)| FailedConnect {
        at,
        host: Some(host),
        cause: DialFault::Offline.name(),
    });
    sketch.log.failed_connects.extend(failures);
}
