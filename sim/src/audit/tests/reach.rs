use super::*;
use crate::log::{CALLER_HEADER, TurnedAway};
use crate::time::HOUR;

fn call(sketch: &mut Sketch, at: Millis, site: usize, response: Response) -> &mut Exchange {
    sketch.ask(at, UserAction::Call { reader: 0, site });
    let exchange = sketch.get(at, Resource::Service(site), response);
    exchange.sending(CALLER_HEADER, "0")
}

/// The feed sets a cookie as it redirects to `site`. Gives the address that it leads to.
fn gate(sketch: &mut Sketch, site: usize) -> Place {
    let (target, redirect) = sketch.redirect(302, site, 1);
    sketch.get(0, FEED, redirect.with("set-cookie", "a=1; Path=/"));
    target
}

pub const CASES: &[Case] = &[
    (Check::CookieKept, |sketch, bad| {
        let target = gate(sketch, usize::from(bad));
        let hop = sketch.get_at(100, target, posts(0..1));
        hop.sending("cookie", "a=1");
    }),
    (Check::CookieKept, |sketch, bad| {
        gate(sketch, 0);
        let next_refresh = sketch.get(HOUR, FEED, posts(0..1));
        next_refresh.sending(if bad { "cookie" } else { "accept" }, "a=1");
    }),
    (Check::CookieReturned, |sketch, bad| {
        let target = gate(sketch, 0);
        let hop = sketch.get_at(100, target, posts(0..1));
        hop.sending(if bad { "accept" } else { "cookie" }, "a=1");
    }),
    (Check::Resent, |sketch, bad| {
        let second = sketch.get(if bad { HOUR } else { 100 }, FEED, posts(0..1));
        let request = second.request.clone();
        sketch.log.turned_away.push(TurnedAway {
            at: 0,
            request,
            exchanges_before: 0,
        });
    }),
    (Check::CallAsked, |sketch, bad| {
        let (target, redirect) = sketch.redirect(307, 1, 1);
        call(sketch, 0, 0, redirect);
        if bad {
            let followed = sketch.get_at(100, target, status(200));
            followed.sending(CALLER_HEADER, "0");
        }
    }),
    (Check::CallAlone, |sketch, bad| {
        call(sketch, 0, 0, status(200)).end = 5 * SECOND;
        call(sketch, SECOND, usize::from(!bad), status(200));
    }),
    (Check::CallRate, |sketch, bad| {
        for number in 0..12 {
            call(sketch, number * if bad { 50 } else { 200 }, 0, status(200));
        }
    }),
    (Check::CallWaits, |sketch, bad| {
        call(sketch, 0, 0, status(503).with("retry-after", "7200"));
        call(sketch, early(bad, 2 * HOUR), 0, status(200));
    }),
];
