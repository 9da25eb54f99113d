//! The log, sorted in the ways that the checks read it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::DISPATCH;
use super::articles::Wishes;
use super::controls::{self, Order};
use super::fetch::{Fetch, Hop};
use super::pace::Paces;
use super::readers::{Readers, may_be_left_at};
use super::robots::Knowledge;
use crate::log::{Lane, Listing, Log, Outage};
use crate::scenario::{Stop, UserAction};
use crate::time::{MINUTE, Millis};
use crate::web::{Post, Resource, Web};

/// The longest that the bot goes without storing the time.
const HEARTBEAT: Millis = 10 * MINUTE;

pub struct Evidence<'a> {
    pub web: &'a Web,
    pub log: &'a Log,
    pub fetches: Vec<Fetch<'a>>,
    pub readers: Readers<'a>,
    pub robots: Knowledge,
    pub orders: Vec<Order>,
    pub wishes: Wishes,
    pub paces: Paces,
    by_resource: BTreeMap<Resource, Vec<usize>>,
    /// For each host, its exchanges as the number of a fetch and of a hop in it.
    by_host: Vec<Vec<(usize, usize)>>,
    /// For each host, when an attempt may have failed without a request that says what for.
    mishaps: Vec<Vec<Millis>>,
    /// Each feed that may have moved to the address of another, with that other and when.
    pub merges: BTreeMap<usize, (usize, Millis)>,
    /// Feeds whose requests the log cannot tell apart.
    pub tangled: BTreeSet<usize>,
    first_offered: BTreeMap<Post, Millis>,
}

impl<'a> Evidence<'a> {
    pub fn gather(web: &'a Web, log: &'a Log) -> Evidence<'a> {
        let crashes = log.outages.iter().filter(|outage| !is_orderly(outage));
        let crashes = (crashes.map(|outage| outage.down)).chain(log.lapses.iter().copied());
        let mut mishaps = vec![Vec::from_iter(crashes); web.sites.len()];
        for failed_connect in &log.failed_connects {
            if let Some(host) = failed_connect.host {
                mishaps[host].push(failed_connect.at);
            }
        }
        mishaps.iter_mut().for_each(|times| times.sort_unstable());
        let mut evidence = Evidence {
            web,
            log,
            fetches: Fetch::all(web, log),
            readers: Readers::default(),
            robots: Knowledge::default(),
            orders: controls::orders(log),
            wishes: Wishes::default(),
            paces: Paces::default(),
            by_resource: BTreeMap::new(),
            by_host: vec![Vec::new(); web.sites.len()],
            mishaps,
            merges: BTreeMap::new(),
            tangled: BTreeSet::new(),
            first_offered: BTreeMap::new(),
        };
        for number in 0..evidence.fetches.len() {
            evidence.index(number);
        }
        for hops in &mut evidence.by_host {
            hops.sort_by_key(|&(fetch, hop)| evidence.fetches[fetch].hops[hop].number);
        }
        for (resource, fetches) in &mut evidence.by_resource {
            fetches.sort_by_key(|&number| evidence.fetches[number].reaches(*resource).number);
        }
        evidence.readers = Readers::new(web, log, &evidence.merges);
        evidence.robots = Knowledge::new(&evidence);
        evidence.wishes = Wishes::new(&evidence);
        evidence.paces = Paces::new(&evidence);
        evidence
    }

    fn index(&mut self, number: usize) {
        let fetch = &self.fetches[number];
        for (index, hop) in fetch.hops.iter().enumerate() {
            self.by_host[self.web.host(hop.place().site)].push((number, index));
        }
        for post in fetch.listing().into_iter().flat_map(Listing::posts) {
            self.first_offered.entry(post).or_insert(fetch.start());
        }
        self.by_resource
            .entry(fetch.resource)
            .or_default()
            .push(number);
        if let Resource::Feed(feed) = fetch.resource
            && let Some(Resource::Feed(into)) = self.web.resource(fetch.last().place())
            && into != feed
        {
            // A hop that seems to have waited may be the other feed's own, if that was left meanwhile.
            let has_waited = fetch.start() + MINUTE < fetch.last().at;
            let was_left = |own: &Fetch| {
                may_be_left_at(self.log, into, own.start()..fetch.last().at).is_some()
            };
            let has_validators = |own: &Fetch| {
                own.sure
                    && own.succeeded()
                    && own.end() < fetch.last().at
                    && !(has_waited && was_left(own))
            };
            if !self.of(Resource::Feed(into)).any(has_validators) {
                self.tangled.extend([feed, into]);
            }
            self.merges.entry(feed).or_insert((into, fetch.last().at));
            self.by_resource
                .entry(Resource::Feed(into))
                .or_default()
                .push(number);
        }
    }

    /// The feeds whose fetches can be audited one by one.
    pub fn feeds(&self) -> impl Iterator<Item = usize> {
        // The feed of an imported page has the page's waits at first.
        let is_plain =
            |&feed: &usize| !self.tangled.contains(&feed) && !self.readers.page_was_imported(feed);
        (0..self.web.feeds.len()).filter(is_plain)
    }

    /// In order of arrival. For a feed, this includes the fetches of others that were redirected to it.
    pub fn of(&self, resource: Resource) -> impl DoubleEndedIterator<Item = &Fetch<'a>> + Clone {
        let numbers = self.by_resource.get(&resource).into_iter().flatten();
        numbers.map(|&number| &self.fetches[number])
    }

    pub fn resources(&self) -> impl Iterator<Item = Resource> {
        self.by_resource.keys().copied()
    }

    /// A host's exchanges in order of arrival, each as its fetch and its position there.
    pub fn at_host(&self, host: usize) -> impl Iterator<Item = (&Fetch<'a>, usize, Hop<'a>)> {
        self.by_host[host].iter().map(|&(fetch, index)| {
            let fetch = &self.fetches[fetch];
            (fetch, index, fetch.hops[index])
        })
    }

    /// The crashes, and the failed connections to a site's host, in a span.
    pub fn mishaps(&self, site: usize, span: Range<Millis>) -> &[Millis] {
        let times = &self.mishaps[self.web.host(site)];
        let first = times.partition_point(|&at| at < span.start);
        &times[first..times.partition_point(|&at| at < span.end).max(first)]
    }

    /// When the bot next ran for long enough to finish something that it could begin at `at`.
    pub fn next_chance(&self, at: Millis) -> Millis {
        self.log.outages.iter().fold(at, |at, outage| {
            if outage.from <= stored_by(self.log, at) {
                at.max(outage.up)
            } else {
                at
            }
        })
    }

    /// H5: the time that restarts in a span may have lost, because the wall clock was set back.
    pub fn time_lost(&self, span: Range<Millis>) -> Millis {
        let outages = self
            .log
            .outages
            .iter()
            .filter(|outage| span.contains(&outage.up));
        let set_back = |outage: &&Outage| {
            let unstored = outage.from.saturating_sub(HEARTBEAT)..=outage.up;
            self.log
                .clock_jumps
                .iter()
                .any(|(at, jump)| *jump < 0 && unstored.contains(at))
        };
        // A start that is cut short before its first commit stores no time.
        let since = |outage: &Outage| {
            let earlier = self.log.outages.iter().rev().filter(|it| it.up < outage.up);
            earlier.fold(outage.from, |from, it| {
                match from < stored_by(self.log, it.up) {
                    true => it.from,
                    false => from,
                }
            })
        };
        outages
            .filter(set_back)
            .map(|outage| outage.up - since(outage) + HEARTBEAT)
            .sum()
    }

    /// Whether retention may have taken a post's entry by `at`.
    pub fn may_have_expired(&self, post: Post, at: Millis) -> bool {
        let arrived = self.first_offered.get(&post).copied().unwrap_or(0);
        self.log.retention.is_some_and(|kept| arrived + kept <= at)
    }

    /// Whether a fetch of this feed is one whose result the feed keeps.
    pub fn is_own(&self, feed: usize, fetch: &Fetch) -> bool {
        fetch.resource == Resource::Feed(feed) && fetch.lane != Lane::Admin
    }

    /// Whether an import had the feed fetched while an add was checking it. Then either result may stand.
    pub fn has_rival(&self, feed: usize, fetch: &Fetch) -> bool {
        let overlaps = |other: &Fetch| {
            other.start() < fetch.end() + DISPATCH && fetch.start() < other.end() + DISPATCH
        };
        let mut imports = self
            .readers
            .asks(feed)
            .filter(|ask| matches!(ask.action, UserAction::Import { .. }));
        let mut adds = self
            .readers
            .asks(feed)
            .filter(|ask| matches!(ask.action, UserAction::Add { .. }));
        match fetch.lane {
            Lane::FirstAdd => adds.any(|add| {
                add.covers(fetch.start())
                    && imports
                        .clone()
                        .any(|import| add.at <= import.end && import.at <= fetch.end() + DISPATCH)
            }),
            _ => {
                imports.any(|import| {
                    import.at <= fetch.start()
                        && adds
                            .clone()
                            .any(|add| add.covers(import.at) || import.covers(add.at))
                }) && self
                    .of(Resource::Feed(feed))
                    .any(|other| other.lane == Lane::FirstAdd && overlaps(other))
            }
        }
    }

    /// Whether the result of a feed's fetch must have been stored: it came in time, and was wanted.
    pub fn is_kept(&self, feed: usize, fetch: &Fetch) -> bool {
        let span = fetch.start().saturating_sub(DISPATCH)..fetch.end() + DISPATCH;
        fetch.sure
            && self.is_own(feed, fetch)
            && !self.has_rival(feed, fetch)
            && match fetch.lane {
                Lane::Scheduled => !self.readers.left_during(feed, span),
                _ => self.readers.was_added(feed, fetch.start()),
            }
    }
}

/// Whether it was a clean stop, over so soon that it abandoned nothing.
pub fn is_orderly(outage: &Outage) -> bool {
    outage.how == Stop::Clean && outage.down < outage.from + 2 * DISPATCH
}

/// By when something that the bot learnt at `at` is on its disk, if no stop comes between.
pub fn stored_by(log: &Log, at: Millis) -> Millis {
    let first = log.slow_commits.partition_point(|slow| slow.end <= at);
    let mut stored = at + DISPATCH;
    for slow in &log.slow_commits[first..] {
        if stored < slow.start {
            break;
        }
        stored = slow.end + DISPATCH;
    }
    stored
}
