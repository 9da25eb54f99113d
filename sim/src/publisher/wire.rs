//! Faults of the network and of the server under the site.

use fastrand::Rng;

use super::Behaviour;
use crate::log::{Body, Delivery};
use crate::time::{DAY, HOUR, Millis, SECOND};

/// These strike a whole host, before any request is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DialFault {
    Dns,
    /// The name resolves to a private address.
    Rebound,
    Refused,
    /// Nothing gets through, on connections that are already open either.
    Partition,
    BadCertificate,
    /// The bot's own network is down, so no name resolves. It strikes every host at once.
    Offline,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WireFault {
    Silence,
    Slow(Millis),
    Drip,
    Reset,
    Endless,
    Bomb,
    /// The server's clock is this far ahead.
    SkewedDate(i64),
}

impl DialFault {
    pub const ALL: [DialFault; 5] = [
        Self::Dns,
        Self::Rebound,
        Self::Refused,
        Self::Partition,
        Self::BadCertificate,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Dns => "wire: DNS failure",
            Self::Rebound => "wire: DNS gives a private address",
            Self::Refused => "wire: connection refused",
            Self::Partition => "wire: partition",
            Self::BadCertificate => "wire: bad certificate",
            Self::Offline => "wire: the bot is offline",
        }
    }
}

impl WireFault {
    pub(super) fn all(rng: &mut Rng) -> Vec<WireFault> {
        let skew = [HOUR, 40 * DAY][rng.usize(..2)].cast_signed();
        vec![
            Self::Silence,
            Self::Slow(rng.u64(SECOND..3 * SECOND)),
            Self::Slow(rng.u64(6 * SECOND..9 * SECOND)),
            Self::Drip,
            Self::Reset,
            Self::Endless,
            Self::Bomb,
            Self::SkewedDate(if rng.bool() { skew } else { -skew }),
        ]
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Silence => "wire: silence",
            Self::Slow(_) => "wire: a slow server",
            Self::Drip => "wire: drip",
            Self::Reset => "wire: reset mid-body",
            Self::Endless => "wire: endless body",
            Self::Bomb => "wire: compression bomb",
            Self::SkewedDate(_) => "wire: skewed Date",
        }
    }

    pub(super) fn skew(self) -> i64 {
        match self {
            Self::SkewedDate(skew) => skew,
            _ => 0,
        }
    }

    /// Says whether it changed anything.
    pub(super) fn apply(self, behaviour: &mut Behaviour) -> bool {
        let response = behaviour.response.as_mut();
        match (
            self,
            response.filter(|response| response.body != Body::Empty),
        ) {
            (Self::Silence, _) => behaviour.response = None,
            (Self::Slow(delay), _) => behaviour.delay = delay,
            (Self::SkewedDate(_), _) => {}
            (_, None) => return false,
            (Self::Drip, Some(response)) => response.delivery = Delivery::Drip,
            (Self::Reset, Some(response)) => response.delivery = Delivery::Reset,
            (Self::Endless, Some(response)) => response.delivery = Delivery::Endless,
            (Self::Bomb, Some(response)) => {
                response.body = Body::Bomb;
                response.headers.add("content-encoding", "gzip");
            }
        }
        true
    }
}
