//! Tells the auditor of a cluster's troubles, in the terms that it knows from a single machine.
//!
//! Each trouble becomes an outage, during which the bot may be late and may lose a response. It
//! may still send requests, and is never allowed to be early.

use std::ops::Range;

use crate::log::{Delivery, Log, Outage, Strike};
use crate::scenario::{Stop, TroubleKind};
use crate::time::{MINUTE, Millis, SECOND};
use crate::web::Web;

/// Fetching goes on within this time after a node fails.
const RECOVERY: Millis = 2 * MINUTE;
/// By then a node that has come back has found out what it missed.
const RETURN: Millis = 20 * SECOND;
/// A request that was lost counts as having ended up to this much later than after a kill.
const LOSS_NOTICED: Millis = 30 * SECOND;
/// A node that cannot reach the database gets no permit after this long, so it has seen its clock since.
const CLOCK_LAG: Millis = MINUTE;

/// `given_up` has each ask that a node left without an answer, and when.
pub fn complete(log: &mut Log, web: &Web, given_up: &[(usize, Millis)]) {
    let mut spans = Vec::from_iter(log.strikes.iter().flat_map(|it| spans(it, &log.strikes)));
    spans.sort_by_key(|span| span.start);
    for Range { start, end } in spans {
        match log.outages.last_mut().filter(|last| start <= last.up) {
            Some(last) => last.up = last.up.max(end),
            None => log.outages.push(Outage {
                how: Stop::Kill,
                from: start,
                down: start,
                up: end,
            }),
        }
    }
    let edges = (log.strikes.iter()).flat_map(|strike| [strike.during.start, strike.during.end]);
    log.lapses = edges.flat_map(|at| [at, at + LOSS_NOTICED]).collect();
    log.clock_lag = CLOCK_LAG;
    // The leader may carry out such an ask all the same. Outside an outage, none may go unanswered.
    for &(number, at) in given_up {
        let mut outages = log.outages.iter();
        if let Some(outage) = outages.find(|outage| (outage.from..=outage.up).contains(&at)) {
            log.asks[number].end = outage.up;
        }
    }
    close_paused_connections(log, web);
}

/// While only one node is out, the other two must do without it.
fn spans(strike: &Strike, all: &[Strike]) -> Vec<Range<Millis>> {
    let Range { start, end } = strike.during;
    let is_near = |other: &&Strike| {
        other.during.start < end + RECOVERY && start < other.during.end + RECOVERY
    };
    let is_alone = all.iter().filter(is_near).count() == 1;
    // A leader that only the other nodes cannot reach keeps its lease.
    let can_be_replaced = strike.node.is_some() && strike.kind != TroubleKind::CutFromNodes;
    match is_alone && can_be_replaced {
        true => vec![start..start + RECOVERY, end..end + RETURN],
        false => std::iter::once(start..end + RECOVERY).collect(),
    }
}

/// A process that stands still cannot hang up, so its connections count as closed at their limits.
fn close_paused_connections(log: &mut Log, web: &Web) {
    let pauses = (log.strikes.iter()).filter(|strike| strike.kind == TroubleKind::Pause);
    for pause in pauses.map(|strike| &strike.during) {
        for exchange in
            (log.exchanges.iter_mut()).filter(|it| it.at < pause.end && pause.start < it.end)
        {
            let is_feed = (web.resource(&exchange.request.place)).is_some_and(|it| it.is_feed());
            let limit = match exchange.response.as_ref().map(|response| response.delivery) {
                Some(Delivery::Drip) if is_feed => MINUTE,
                None if is_feed => 20 * SECOND,
                Some(Delivery::Drip) | None => 15 * SECOND,
                Some(_) => continue,
            };
            exchange.end = exchange.end.min(exchange.at + limit);
        }
    }
}
