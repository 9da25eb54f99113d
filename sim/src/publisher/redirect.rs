//! Chains of redirects, and where they end.

use std::net::{IpAddr, Ipv4Addr};

use fastrand::Rng;

use super::Visit;
use crate::log::{Body, Response};
use crate::web::{Resource, Via};

/// A machine on the simulated bot's own network, which it must never connect to.
pub const PRIVATE_ADDRESS: IpAddr = IpAddr::V4(Ipv4Addr::new(10, 0, 0, 7));
pub const PRIVATE_NAME: &str = "intranet.example";

/// The name of the one redirect that is not drawn with the others, as it needs two feeds.
pub const MERGE: &str = "redirect: to another feed";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Redirect {
    /// The status of each redirect, and the site that it leads to if that is another.
    pub hops: Vec<(u16, Option<usize>)>,
    pub landing: Landing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landing {
    /// What was asked for.
    Content,
    /// The same, but each redirect sets a cookie, and the last one's must come back.
    CookieGate,
    Parked,
    Loop,
    PrivateAddress,
    PrivateName,
    /// The address of another feed.
    Feed(usize),
}

impl Redirect {
    pub(super) fn all(rng: &mut Rng, sites: usize) -> Vec<Redirect> {
        const PERMANENT: &[u16] = &[301, 308];
        const ANY: &[u16] = &[301, 302, 303, 307, 308];
        let mut chain = |statuses: &[u16], at_least_one: Option<u16>, landing| {
            let mut hop = |status| (status, rng.bool().then(|| rng.usize(..sites)));
            let mut hops = vec![hop(0), hop(0), hop(0)];
            hops.truncate(rng.usize(1..=3));
            for hop in &mut hops {
                hop.0 = statuses[rng.usize(..statuses.len())];
            }
            let which = rng.usize(..hops.len());
            hops[which].0 = at_least_one.unwrap_or(hops[which].0);
            Redirect { hops, landing }
        };
        vec![
            chain(PERMANENT, None, Landing::Content),
            chain(PERMANENT, None, Landing::Content),
            chain(ANY, Some(302), Landing::Content),
            chain(ANY, Some(307), Landing::Content),
            chain(ANY, Some(302), Landing::CookieGate),
            chain(PERMANENT, None, Landing::Parked),
            chain(ANY, None, Landing::Loop),
            chain(ANY, None, Landing::PrivateAddress),
            chain(ANY, None, Landing::PrivateName),
        ]
    }

    /// Whether a feed that meets it may get a new address.
    pub fn moves(&self) -> bool {
        matches!(self.landing, Landing::Content | Landing::Feed(_))
            && self
                .hops
                .iter()
                .all(|(status, _)| matches!(status, 301 | 308))
    }

    pub fn name(&self) -> &'static str {
        match self.landing {
            Landing::Content if self.moves() => "redirect: permanent",
            Landing::Content => "redirect: temporary",
            Landing::CookieGate => "redirect: through a cookie gate",
            Landing::Parked => "redirect: to a parked page",
            Landing::Loop => "redirect: a loop",
            Landing::PrivateAddress => "redirect: to a private address",
            Landing::PrivateName => "redirect: to a private name",
            Landing::Feed(_) => MERGE,
        }
    }

    /// `None` at the end of a chain that lands on the content. `fault` is this fault's number.
    pub(super) fn respond(&self, fault: usize, visit: &Visit) -> Option<Response> {
        let place = &visit.request.place;
        let (hop, from) = place
            .via()
            .map_or((0, place.site), |via| (via.hop, via.from));
        let hop = match self.landing {
            Landing::Loop => hop % self.hops.len(),
            Landing::Parked if hop == self.hops.len() => {
                return Some(Response::new(200, Body::WebPage(None)));
            }
            Landing::CookieGate if hop == self.hops.len() => {
                let is_own_site = self.hops[hop - 1].1.is_none();
                let has_cookie = visit.request.headers.get("cookie").is_some();
                return (is_own_site && !has_cookie).then(|| Response::bare(403));
            }
            _ => hop,
        };
        let &(status, site) = self.hops.get(hop)?;
        let next = place.onward(
            site.unwrap_or(place.site),
            Via {
                fault,
                hop: hop + 1,
                from,
            },
        );
        let location = match self.landing {
            Landing::PrivateAddress if hop + 1 == self.hops.len() => {
                format!("http://{PRIVATE_ADDRESS}/")
            }
            Landing::PrivateName if hop + 1 == self.hops.len() => format!("http://{PRIVATE_NAME}/"),
            Landing::Feed(feed) if hop + 1 == self.hops.len() => {
                visit.web.url(&visit.web.place(Resource::Feed(feed)))
            }
            _ if next.site == place.site => next.target,
            _ => visit.web.url(&next),
        };
        let response = Response::bare(status).with("location", location);
        Some(match self.landing {
            Landing::CookieGate => response.with("set-cookie", format!("hop{hop}=1; Path=/")),
            _ => response,
        })
    }
}
