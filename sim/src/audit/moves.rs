//! F6: where a feed lives.

use super::evidence::Evidence;
use super::fetch::Fetch;
use super::{Check, Findings};
use crate::log::Lane;
use crate::web::{Place, Resource};

/// The addresses that a feed may have. There are none once it has surely merged into another.
pub struct Homes {
    feed: usize,
    pub places: Vec<Place>,
}

impl Homes {
    pub fn new(evidence: &Evidence, feed: usize) -> Homes {
        Homes {
            feed,
            places: vec![evidence.web.place(Resource::Feed(feed))],
        }
    }

    pub fn learn(&mut self, evidence: &Evidence, fetch: &Fetch) {
        let (first, last) = (fetch.first().place(), fetch.last().place());
        let stays_private = !evidence.web.feeds[self.feed].private || first.site == last.site;
        let moved = fetch.is_permanent_until(fetch.hops.len() - 1) && fetch.listing().is_some();
        if moved && stays_private && evidence.is_own(self.feed, fetch) {
            if evidence.is_kept(self.feed, fetch) {
                self.places.clear();
            }
            if evidence.web.resource(last) == Some(fetch.resource) {
                self.places.push(last.clone());
            }
        }
    }
}

pub fn audit(evidence: &Evidence, findings: &mut Findings) {
    for feed in evidence.feeds() {
        let mut homes = Homes::new(evidence, feed);
        for fetch in evidence.of(Resource::Feed(feed)) {
            if fetch.lane == Lane::Scheduled && evidence.is_own(feed, fetch) {
                let at_home = homes.places.contains(fetch.first().place());
                findings
                    .on(fetch.first())
                    .expect(Check::Address, at_home, || {
                        format!("its address is one of {:?}", homes.places)
                    });
            }
            homes.learn(evidence, fetch);
        }
    }
}
