//! Publishers: how each request is answered, and every way that the answer can go wrong.
//!
//! Nothing here does I/O, so the turmoil world and the leap mode share it.

mod content;
mod limiter;
mod redirect;
mod render;
mod robots;
mod status;
mod unhandled;
mod validators;
mod wire;

use std::collections::BTreeMap;
use std::ops::Range;

use fastrand::Rng;

pub use self::content::ContentFault;
use self::limiter::Usage;
pub use self::limiter::{Advice, Limiter};
pub use self::redirect::{Landing, MERGE, PRIVATE_ADDRESS, PRIVATE_NAME, Redirect};
pub use self::render::{preview_image, render};
pub use self::robots::RobotsFile;
pub use self::status::{RetryAfter, StatusFault};
pub use self::unhandled::{Link, Unhandled};
pub use self::validators::ValidatorFault;
pub use self::wire::{DialFault, WireFault};
use crate::log::{Log, Request, Response};
use crate::time::{Millis, http_date, wall};
use crate::web::{Resource, Web, is_on_platform};

#[derive(Clone, Debug)]
pub struct Fault {
    pub scope: Scope,
    pub during: Range<Millis>,
    pub kind: FaultKind,
}

/// The requests that a fault affects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Site(usize),
    /// This feed, on whichever site.
    Feed(usize),
    Pages(usize),
    Icons(usize),
    Robots(usize),
    /// Every host of the platform, together.
    Platform,
}

#[derive(Clone, Debug)]
pub enum FaultKind {
    Status(StatusFault),
    Validators(ValidatorFault),
    Content(ContentFault),
    Redirect(Redirect),
    Robots(RobotsFile),
    Dial(DialFault),
    Wire(WireFault),
    Limit(Limiter),
    Unhandled(Unhandled),
}

/// What a publisher does about one request.
pub struct Behaviour {
    pub delay: Millis,
    /// `None` is silence.
    pub response: Option<Response>,
}

pub struct Publishers {
    pub web: Web,
    faults: Vec<Fault>,
    by_scope: BTreeMap<Scope, Vec<usize>>,
    /// For each fault, when it last met a request and how many it has met.
    met: Vec<(Option<Millis>, u64)>,
    usage: BTreeMap<usize, Usage>,
}

/// One request, as a fault sees it.
struct Visit<'a> {
    now: Millis,
    /// The publisher's own wall clock.
    wall: i64,
    web: &'a Web,
    request: &'a Request,
    resource: Resource,
}

impl FaultKind {
    /// Every fault, by family, with details drawn from `rng`.
    pub fn families(rng: &mut Rng, sites: usize) -> [Vec<FaultKind>; 7] {
        fn family<T>(faults: Vec<T>, kind: fn(T) -> FaultKind) -> Vec<FaultKind> {
            faults.into_iter().map(kind).collect()
        }
        [
            family(StatusFault::all(rng), FaultKind::Status),
            family(ValidatorFault::ALL.into(), FaultKind::Validators),
            family(ContentFault::ALL.into(), FaultKind::Content),
            family(Redirect::all(rng, sites), FaultKind::Redirect),
            family(RobotsFile::all(rng), FaultKind::Robots),
            family(DialFault::ALL.into(), FaultKind::Dial),
            [
                family(WireFault::all(rng), FaultKind::Wire),
                family(Unhandled::ALL.into(), FaultKind::Unhandled),
            ]
            .concat(),
        ]
    }

    pub fn name(&self) -> &'static str {
        match self {
            FaultKind::Status(fault) => fault.name(),
            FaultKind::Validators(fault) => fault.name(),
            FaultKind::Content(fault) => fault.name(),
            FaultKind::Redirect(fault) => fault.name(),
            FaultKind::Robots(file) => file.name,
            FaultKind::Dial(fault) => fault.name(),
            FaultKind::Wire(fault) => fault.name(),
            FaultKind::Limit(limiter) => limiter.advice.name(),
            FaultKind::Unhandled(fault) => fault.name(),
        }
    }
}

impl Publishers {
    pub fn new(web: Web, faults: Vec<Fault>) -> Publishers {
        let mut by_scope = BTreeMap::<_, Vec<_>>::new();
        for (number, fault) in faults.iter().enumerate() {
            by_scope.entry(fault.scope).or_default().push(number);
        }
        let met = vec![(None, 0); faults.len()];
        Publishers {
            web,
            faults,
            by_scope,
            met,
            usage: BTreeMap::new(),
        }
    }

    /// What stands in the way of a new connection to a host.
    pub fn dial(&self, now: Millis, host: usize) -> Option<DialFault> {
        (self.active(now, Scope::Site(host))).find_map(|number| match self.faults[number].kind {
            FaultKind::Dial(fault) => Some(fault),
            _ => None,
        })
    }

    pub fn respond(&mut self, now: Millis, request: &Request, log: &mut Log) -> Behaviour {
        let site = request.place.site;
        let mut behaviour = Behaviour {
            delay: 0,
            response: None,
        };
        if self.dial(now, self.web.host(site)) == Some(DialFault::Partition) {
            log.fire(DialFault::Partition.name());
            return behaviour;
        }
        let Some(resource) = self.web.resource(&request.place) else {
            behaviour.response = Some(Response::bare(404));
            return behaviour;
        };
        let active = self.faults_on(now, resource, site);
        let limiter = (active.iter()).find_map(|&number| match self.faults[number].kind {
            FaultKind::Limit(limiter) => Some((number, limiter)),
            _ => None,
        });
        limiter.inspect(|(_, limiter)| log.fire(limiter.advice.name()));
        let wire = active
            .iter()
            .find_map(|&number| match self.faults[number].kind {
                FaultKind::Wire(fault) => Some(fault),
                _ => None,
            });
        let wall = wall(now, wire.map_or(0, WireFault::skew));
        let visit = Visit {
            now,
            wall,
            web: &self.web,
            request,
            resource,
        };
        let mut serve = || {
            refusal(&self.faults, &mut self.met, &active, &visit, log)
                .unwrap_or_else(|| answer(&self.faults, &active, &visit, log))
        };
        let response = match limiter {
            Some((number, limiter)) => {
                limiter.respond(self.usage.entry(number).or_default(), now, serve)
            }
            None => serve(),
        };
        behaviour.response = Some(response.with("date", http_date(wall)));
        if let Some(fault) = wire
            && fault.apply(&mut behaviour)
        {
            log.fire(fault.name());
        }
        behaviour
    }

    /// The numbers of the faults that a request to `site` meets, the narrowest first.
    fn faults_on(&self, now: Millis, resource: Resource, site: usize) -> Vec<usize> {
        let narrow = match resource {
            Resource::Feed(feed) | Resource::Home(feed) | Resource::OldFeed(feed) => {
                Some(Scope::Feed(feed))
            }
            Resource::Article(_) => Some(Scope::Pages(site)),
            Resource::DeclaredIcon(_) | Resource::SiteIcon { .. } => Some(Scope::Icons(site)),
            Resource::Robots(_) => Some(Scope::Robots(site)),
            Resource::Service(_) => None,
        };
        let shared = is_on_platform(self.web.host(site)).then_some(Scope::Platform);
        let scopes = narrow.into_iter().chain([Scope::Site(site)]).chain(shared);
        scopes.flat_map(|scope| self.active(now, scope)).collect()
    }

    /// The numbers of the faults in force, the latest listed first.
    fn active(&self, now: Millis, scope: Scope) -> impl Iterator<Item = usize> {
        let numbers = self
            .by_scope
            .get(&scope)
            .into_iter()
            .flatten()
            .rev()
            .copied();
        numbers.filter(move |&number| self.faults[number].during.contains(&now))
    }
}

/// The response of the first fault that turns the request away.
fn refusal(
    faults: &[Fault],
    met: &mut [(Option<Millis>, u64)],
    active: &[usize],
    visit: &Visit,
    log: &mut Log,
) -> Option<Response> {
    active.iter().find_map(|&number| {
        let FaultKind::Status(fault) = faults[number].kind else {
            return None;
        };
        let (last, count) = met[number];
        met[number] = (Some(visit.now), count + 1);
        (fault.respond(visit, last, count)).inspect(|_| log.fire(fault.name()))
    })
}

fn answer(faults: &[Fault], active: &[usize], visit: &Visit, log: &mut Log) -> Response {
    // An address that a redirect gave out works for good, even after the fault has passed.
    let chain = visit.request.place.via().map(|via| via.fault);
    let chain = chain.as_ref().map_or(active, std::slice::from_ref);
    for &number in chain {
        if let Some(FaultKind::Redirect(redirect)) = faults.get(number).map(|fault| &fault.kind)
            && let Some(response) = redirect.respond(number, visit)
        {
            log.fire(redirect.name());
            return response;
        }
    }
    let mut validators = None;
    let mut response = content::serve(visit);
    for &number in active.iter().rev() {
        let kind = &faults[number].kind;
        match (kind, visit.resource) {
            (FaultKind::Robots(file), Resource::Robots(_)) => response = file.respond(),
            (FaultKind::Content(fault), _) if fault.apply(&mut response) => {}
            (FaultKind::Validators(fault), Resource::Feed(_)) => {
                validators = Some(*fault);
                continue;
            }
            _ => continue,
        }
        log.fire(kind.name());
    }
    if let Some(fault) = validators.filter(|fault| fault.shows_in(&response, visit)) {
        log.fire(fault.name());
    }
    validators::negotiate(validators, visit, response)
}
