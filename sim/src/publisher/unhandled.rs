//! Servers that turn a request away before they begin to handle it.

use super::{FaultKind, Publishers};
use crate::log::{Log, Request, TurnedAway};
use crate::time::{Millis, SECOND};

/// A request that comes this soon after one was turned away is its second try.
const SECOND_TRY: Millis = SECOND;

/// Over HTTP/1.1 the server closes the connection, and over HTTP/2 it resets the stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unhandled {
    /// Every request but a connection's first.
    Kept,
    /// Every request over HTTP/2, with `HTTP_1_1_REQUIRED`.
    Http2,
    /// Every request, second tries too.
    Always,
}

/// The connection that a request came on.
#[derive(Clone, Copy)]
pub struct Link {
    pub is_kept: bool,
    pub is_http2: bool,
}

pub struct Dismissal {
    pub fault: Unhandled,
    /// Whether the bot must take it for a failed attempt, which is logged as an exchange.
    pub is_failure: bool,
}

impl Unhandled {
    pub const ALL: [Unhandled; 3] = [Self::Kept, Self::Http2, Self::Always];

    pub fn name(self) -> &'static str {
        match self {
            Self::Kept => "wire: a kept connection takes no more requests",
            Self::Http2 => "wire: HTTP/1.1 is required",
            Self::Always => "wire: every request is turned away",
        }
    }

    fn strikes(self, link: Link) -> bool {
        match self {
            Self::Kept => link.is_kept,
            Self::Http2 => link.is_http2,
            Self::Always => true,
        }
    }
}

impl Publishers {
    /// Asked before [`Publishers::respond`], which a request that is turned away never reaches.
    pub fn turn_away(
        &self,
        now: Millis,
        request: &Request,
        link: Link,
        log: &mut Log,
    ) -> Option<Dismissal> {
        let place = &request.place;
        let faults = self.faults_on(now, self.web.resource(place)?, place.site);
        let fault = faults
            .into_iter()
            .find_map(|number| match self.faults[number].kind {
                FaultKind::Unhandled(fault) => Some(fault),
                _ => None,
            });
        let fault = fault.filter(|fault| fault.strikes(link))?;
        log.fire(fault.name());
        let recent = log.turned_away.iter().rev();
        // The bot does not remember a first try from before its latest start.
        let started = log.outages.last().map_or(0, |outage| outage.up);
        let mut recent =
            recent.take_while(|first| started <= first.at && now <= first.at + SECOND_TRY);
        let is_second_try = recent.any(|first| {
            let mut since = log.exchanges[first.exchanges_before..].iter();
            first.is_for(request) && !since.any(|exchange| first.is_for(&exchange.request))
        });
        // A new HTTP/1.1 connection that closes does not show that the request was left alone.
        let is_failure =
            fault == Unhandled::Always && (is_second_try || !link.is_kept && !link.is_http2);
        if !is_failure {
            log.turned_away.push(TurnedAway {
                at: now,
                request: request.clone(),
                exchanges_before: log.exchanges.len(),
            });
        }
        Some(Dismissal { fault, is_failure })
    }
}
