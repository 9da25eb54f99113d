//! The operator's pauses and delays hold at once, in every lane and across restarts (H7).

use std::ops::Range;

use super::evidence::Evidence;
use super::fetch::Hop;
use super::{Check, DISPATCH, Findings};
use crate::log::{Ask, Log};
use crate::scenario::UserAction;
use crate::time::{Millis, NEVER};

/// One order for a host, which stands until the next.
pub struct Order {
    pub host: usize,
    pub paused: bool,
    pub delay: Millis,
    /// When it may have been in force, and when it must have been.
    pub possible: Range<Millis>,
    certain: Range<Millis>,
}

pub fn orders(log: &Log) -> Vec<Order> {
    let asks = log.asks.iter().filter_map(|ask| match ask.action {
        UserAction::Control {
            host,
            paused,
            delay,
        } => Some((ask, host, paused, delay)),
        _ => None,
    });
    let asks: Vec<_> = asks.collect();
    let order = |(index, &(ask, host, paused, delay)): (usize, &(&Ask, _, _, _))| {
        let mut later =
            (asks[index + 1..].iter()).filter_map(|next| (next.1 == host).then_some(next.0));
        let next = later.clone().next().map_or(NEVER, |next| next.at);
        // Of two orders that were open together, on different nodes, either may come last.
        let replaced = later.find(|next| next.was_granted() && ask.end <= next.at);
        let has_rival =
            (asks[..index].iter()).any(|earlier| earlier.1 == host && ask.at < earlier.0.end);
        let granted = if ask.was_granted() && !has_rival {
            ask.end
        } else {
            NEVER
        };
        Order {
            host,
            paused,
            delay,
            possible: ask.at..replaced.map_or(log.end, |next| next.end),
            // A request that was on its way cannot be called back.
            certain: granted.saturating_add(DISPATCH)..next,
        }
    };
    asks.iter().enumerate().map(order).collect()
}

impl Evidence<'_> {
    /// The orders that may have been in force at a host at some time in a span.
    pub fn orders_at(&self, host: usize, span: Range<Millis>) -> impl Iterator<Item = &Order> {
        self.orders.iter().filter(move |order| {
            order.host == host
                && order.possible.start <= span.end
                && span.start <= order.possible.end
        })
    }
}

pub fn audit(evidence: &Evidence, findings: &mut Findings) {
    for order in &evidence.orders {
        let mut last: Option<Hop> = None;
        let mut requests = evidence.at_host(order.host);
        if order.paused {
            let sent = requests.find(|(.., hop)| order.certain.contains(&hop.at));
            match sent {
                Some((.., hop)) => findings.on(hop).require(Check::Paused, false),
                None => findings
                    .at(order.possible.start)
                    .require(Check::Paused, true),
            }
            continue;
        }
        for (fetch, index, hop) in requests.filter(|(fetch, ..)| !fetch.resource.is_robots()) {
            let stays =
                index > 0 && evidence.web.host(fetch.hops[index - 1].place().site) == order.host;
            if let Some(last) = last.replace(hop)
                && order.delay > 0
                && order.certain.contains(&hop.at)
                && !stays
            {
                let from = if last.is_sure(evidence.log) {
                    last.end
                } else {
                    last.at.saturating_sub(DISPATCH)
                };
                findings
                    .on(hop)
                    .after(last)
                    .not_before(Check::Slowed, from + order.delay);
            }
        }
    }
}
