//! A driver with a map for a disk and a script for a network. It leaps from event to event.

use std::collections::{BTreeMap, BTreeSet};

use serene_core::address::Typed;
use serene_core::bot::Engine;
use serene_core::bot::command::{Answer, BotStatus, Command, Explanation, Reply};
use serene_core::bot::hosts::{HostChange, HostName, HostReport};
use serene_core::bot::http::{FetchId, Request};
use serene_core::bot::lane::Kind;
use serene_core::bot::policy::Policy;
use serene_core::bot::protocol::{Input, Output, Parsed, Restored, Ticket};
use serene_core::bot::records::{
    Change, Claim, FeedId, FeedRecord, HostKey, Key, PageQueue, Releases, Row,
};
use serene_core::time::{Now, Time, Wall};

use crate::script::{Script, status};

/// The engine knows no accounts, so here a reader is the one byte of their claims.
pub const ANN: u8 = 1;
pub const BEN: u8 = 2;
/// 2026-01-01T00:00:00Z, at time zero.
pub const EPOCH: i64 = 1_767_225_600_000;

pub struct Sent {
    pub at: u64,
    /// When the response came, or the bot was killed.
    pub ended: u64,
    pub request: Request,
    pub script: Script,
    /// Whether the bot had the time to store the response.
    pub heard: bool,
    /// Whether its host had nothing else due within a second.
    pub was_last: bool,
}

enum Event {
    Input(Box<Input>),
    Durable(Vec<Change>),
}

impl Event {
    fn input(input: Input) -> Event {
        Event::Input(Box::new(input))
    }
}

pub type Intercept = Box<dyn FnMut(u64, &Request) -> Option<Script>>;

pub struct World {
    pub now: u64,
    pub policy: Policy,
    pub commit_millis: u64,
    /// Given the time and a request, may answer in place of its route.
    pub intercept: Intercept,
    pub log: Vec<Sent>,
    pub disk: BTreeMap<Key, Row>,
    /// Every committed change that is no row.
    pub facts: Vec<Change>,
    /// What the library would keep.
    pub subscribers: BTreeMap<FeedId, BTreeSet<u8>>,
    releases: BTreeMap<FeedId, u64>,
    engine: Engine,
    routes: BTreeMap<String, Script>,
    events: BTreeMap<(u64, u64), Event>,
    bodies: BTreeMap<FetchId, Parsed>,
    answers: BTreeMap<Ticket, Answer>,
    counter: u64,
}

impl World {
    pub fn new() -> World {
        World::with(|_| ())
    }

    pub fn with(change: impl FnOnce(&mut Policy)) -> World {
        let mut policy = Policy::default();
        change(&mut policy);
        let mut world = World {
            now: 0,
            engine: Engine::new(policy.clone(), 0),
            policy,
            commit_millis: 1,
            intercept: Box::new(|_, _| None),
            log: Vec::new(),
            disk: BTreeMap::new(),
            facts: Vec::new(),
            subscribers: BTreeMap::new(),
            releases: BTreeMap::new(),
            routes: BTreeMap::new(),
            events: BTreeMap::new(),
            bodies: BTreeMap::new(),
            answers: BTreeMap::new(),
            counter: 0,
        };
        world.kill_for(0);
        world
    }

    /// Any other address answers 404.
    pub fn serve(&mut self, url: &str, script: Script) {
        self.routes.insert(url.to_owned(), script);
    }

    /// Loses all that is not committed, and starts again after `downtime`.
    pub fn kill_for(&mut self, downtime: u64) {
        let stored_by = self.now.saturating_sub(2 * self.commit_millis + 2);
        for sent in self.log.iter_mut().filter(|sent| sent.ended >= stored_by) {
            (sent.ended, sent.heard) = (sent.ended.min(self.now), false);
        }
        self.now += downtime;
        self.events.clear();
        self.bodies.clear();
        self.engine = Engine::new(self.policy.clone(), self.counter);
        for (key, row) in self.disk.clone() {
            self.handle(Input::Restored(match (key, row) {
                (Key::Feed(id), Row::Feed(feed)) => Restored::Feeds(vec![(id, feed.slot)]),
                (Key::Intent(id), Row::Intent(intent)) => Restored::Intents(vec![(id, intent)]),
                (Key::Host(host), Row::Host(record)) => Restored::Hosts(vec![(host, *record)]),
                (_, Row::Page(page)) => Restored::PageHosts(
                    page.queue_position()
                        .map(|(host, _, due)| (host, due))
                        .into_iter()
                        .collect(),
                ),
                _ => continue,
            }));
        }
        self.handle(Input::Restored(Restored::Done));
    }

    pub fn handle(&mut self, input: Input) {
        self.engine.handle(self.clocks(), input);
    }

    pub fn send(&mut self, command: Command) -> Ticket {
        self.counter += 1;
        self.handle(Input::Asked(Ticket(self.counter), command));
        Ticket(self.counter)
    }

    pub fn answer(&mut self, ticket: Ticket) -> Answer {
        self.run_until(|world| world.answers.contains_key(&ticket));
        self.answers.remove(&ticket).unwrap()
    }

    pub fn ask(&mut self, command: Command) -> Answer {
        let ticket = self.send(command);
        self.answer(ticket)
    }

    pub fn run_for(&mut self, millis: u64) {
        let end = self.now + millis;
        while self.step(end) {}
        self.now = end;
    }

    pub fn run_until(&mut self, holds: impl Fn(&World) -> bool) {
        let end = self.now + 400 * crate::script::DAY;
        loop {
            self.drain();
            if holds(self) {
                return;
            }
            assert!(self.step(end), "waited in vain");
        }
    }

    /// Runs until `url` has been requested `count` times in all, and the last outcome is stored.
    pub fn run_until_count(&mut self, url: &str, count: usize) {
        self.run_until(|world| world.count(url) >= count);
        let ended = self.requests(url).last().unwrap().ended;
        self.run_for(ended.saturating_sub(self.now) + 10);
    }

    fn clocks(&self) -> Now {
        Now {
            time: Time(self.now),
            wall: Wall(EPOCH + self.now as i64),
        }
    }

    fn step(&mut self, end: u64) -> bool {
        self.drain();
        let event = self.events.first_key_value().map(|((at, _), _)| *at);
        let wake = self.engine.next_wake().map(|wake| wake.0);
        let Some(next) = event
            .into_iter()
            .chain(wake)
            .min()
            .filter(|next| *next <= end)
        else {
            assert!(
                event.is_some() || self.bodies.is_empty(),
                "a body was never released"
            );
            return false;
        };
        self.now = self.now.max(next);
        self.counter += 1;
        assert!(self.counter < 500_000, "the engine never goes idle");
        if event == Some(next) {
            match self.events.pop_first().unwrap().1 {
                Event::Input(input) => self.handle(*input),
                Event::Durable(changes) => {
                    changes.into_iter().for_each(|change| self.apply(change));
                    self.handle(Input::Committed);
                }
            }
        }
        true
    }

    fn after(&mut self, millis: u64, event: Event) {
        self.counter += 1;
        assert!(self.counter < 500_000, "the engine never goes idle");
        self.events.insert((self.now + millis, self.counter), event);
    }

    fn drain(&mut self) {
        while let Some(output) = self.engine.poll(self.clocks()) {
            match output {
                Output::Load(keys) => {
                    let rows = keys.into_iter().map(|key| (key, self.load(key))).collect();
                    self.after(0, Event::input(Input::Loaded(rows)));
                }
                Output::Commit(changes) => self.after(self.commit_millis, Event::Durable(changes)),
                Output::Reply(ticket, answer) => drop(self.answers.insert(ticket, answer)),
                Output::Fetch(permit) => self.fetch(permit.id, permit.request),
                Output::Parse(id, _) => {
                    self.after(1, Event::input(Input::Parsed(id, self.bodies[&id].clone())));
                }
                Output::Discard(id) => drop(self.bodies.remove(&id).unwrap()),
            }
        }
    }

    fn fetch(&mut self, id: FetchId, request: Request) {
        let host = HostKey::of(&request.url);
        let mut intents = self
            .disk
            .range(Key::Intent(serene_core::bot::records::IntentId(0))..);
        let is_declared =
            intents.any(|(_, row)| matches!(row, Row::Intent(intent) if intent.host == host));
        assert!(
            is_declared || request.kind == Kind::Robots,
            "no durable intent for {}",
            request.url
        );
        let mut script = (self.intercept)(self.now, &request)
            .or_else(|| self.routes.get(request.url.as_str()).cloned())
            .unwrap_or_else(|| status(404));
        let limit = request.limits.time.as_millis() as u64;
        if script.millis > limit {
            script =
                crate::script::failure(serene_core::bot::http::FailureKind::Timeout).taking(limit);
        }
        if script.result.as_ref().is_ok_and(|head| head.is_success()) {
            self.bodies.insert(id, script.parsed.clone());
        }
        self.after(
            script.millis,
            Event::input(Input::Fetched(id, script.result.clone())),
        );
        let (at, ended, heard) = (self.now, self.now + script.millis, true);
        let was_last = self.engine.is_last_at_host(&request, Time(at + 1000));
        self.log.push(Sent {
            at,
            ended,
            request,
            script,
            heard,
            was_last,
        });
    }

    fn load(&self, key: Key) -> Option<Row> {
        if key == Key::Releases {
            return Some(Row::Releases(Releases(Vec::from_iter(
                self.releases.clone(),
            ))));
        }
        let Key::PageQueue(host) = key else {
            return self.disk.get(&key).cloned();
        };
        let first = |begun| {
            let places = self.disk.iter().filter_map(|row| match row {
                (Key::Page(key), Row::Page(page)) => Some((page.queue_position()?, *key)),
                _ => None,
            });
            let here = places.filter(|(place, _)| (place.0, place.1) == (host, begun));
            here.map(|(place, key)| (place.2, key)).min()
        };
        Some(Row::PageQueue(PageQueue {
            begun: first(true),
            waiting: first(false),
        }))
    }

    fn apply(&mut self, change: Change) {
        match change {
            Change::Put(key, row) => drop(self.disk.insert(key, row)),
            Change::Delete(key) => drop(self.disk.remove(&key)),
            fact => {
                match &fact {
                    Change::Entries { fetch, .. } | Change::IconImage { fetch, .. } => {
                        self.bodies.remove(fetch).unwrap();
                    }
                    Change::Claimed { feed, claim } => {
                        self.subscribers.entry(*feed).or_default().extend(&claim.0)
                    }
                    Change::ReleaseHeeded { feed, .. } => drop(self.releases.remove(feed)),
                    Change::Merged { from, into } => {
                        let moved = self.subscribers.remove(from).unwrap_or_default();
                        self.subscribers.entry(*into).or_default().extend(moved);
                    }
                    _ => {}
                }
                self.facts.push(fact);
            }
        }
    }
}

/// What readers do, and what tests look at.
impl World {
    pub fn add_as(&mut self, account: u8, url: &str) -> Answer {
        self.ask(add(account, url))
    }

    pub fn add(&mut self, url: &str) -> FeedId {
        first_feed(self.add_as(ANN, url))
    }

    pub fn import(&mut self, urls: &[impl AsRef<str>]) -> FeedId {
        let feed = |url: &str| (Typed::parse(url).unwrap(), Claim(vec![ANN]));
        let feeds = urls.iter().map(|url| feed(url.as_ref())).collect();
        first_feed(self.ask(Command::Import(feeds)))
    }

    /// Serves and imports one feed.
    pub fn follow(&mut self, url: &str, script: Script) -> FeedId {
        self.serve(url, script);
        self.import(&[url])
    }

    /// Serves and imports `count` feeds on one host.
    pub fn follow_many(&mut self, host: &str, count: usize, script: &Script) -> FeedId {
        let urls: Vec<String> = (0..count)
            .map(|n| format!("https://{host}/feed{n}"))
            .collect();
        urls.iter().for_each(|url| self.serve(url, script.clone()));
        self.import(&urls)
    }

    pub fn remove(&mut self, account: u8, feed: FeedId) {
        self.remove_unheard(account, feed);
        self.ask(Command::Release).unwrap();
    }

    /// The library's commit alone, of which the engine has not been told.
    pub fn remove_unheard(&mut self, account: u8, feed: FeedId) {
        let feed = self.feed(feed).merged_into.unwrap_or(feed);
        let subscribers = self.subscribers.entry(feed).or_default();
        if subscribers.remove(&account) && subscribers.is_empty() {
            self.releases.insert(feed, self.feed(feed).claims);
        }
    }

    pub fn why(&mut self, command: Command) -> Explanation {
        match self.ask(command) {
            Ok(Reply::Explained(explanation)) => explanation,
            other => panic!("{other:?}"),
        }
    }

    pub fn host(&mut self, name: &str) -> HostReport {
        match self.ask(Command::ExplainHost(HostName::parse(name).unwrap())) {
            Ok(Reply::Host(report)) => *report,
            other => panic!("{other:?}"),
        }
    }

    pub fn change_host(&mut self, name: &str, change: HostChange) {
        let name = HostName::parse(name).unwrap();
        self.ask(Command::ChangeHost(name, change)).unwrap();
    }

    pub fn status(&mut self) -> BotStatus {
        match self.ask(Command::Status) {
            Ok(Reply::Status(status)) => status,
            other => panic!("{other:?}"),
        }
    }

    pub fn feed(&self, id: FeedId) -> &FeedRecord {
        match &self.disk[&Key::Feed(id)] {
            Row::Feed(feed) => feed,
            other => panic!("{other:?}"),
        }
    }

    pub fn requests(&self, prefix: &str) -> Vec<&Sent> {
        self.log
            .iter()
            .filter(|sent| sent.request.url.as_str().starts_with(prefix))
            .collect()
    }

    pub fn count(&self, prefix: &str) -> usize {
        self.requests(prefix).len()
    }

    pub fn last(&self, prefix: &str) -> &Request {
        &self.requests(prefix).last().unwrap().request
    }

    /// From the end of each request to the start of the next.
    pub fn gaps(&self, prefix: &str) -> Vec<u64> {
        let requests = self.requests(prefix);
        requests
            .windows(2)
            .map(|pair| pair[1].at.saturating_sub(pair[0].ended))
            .collect()
    }

    /// The same for all that R4 counts.
    pub fn counted_gaps(&self, prefix: &str) -> Vec<u64> {
        let mut requests = self.requests(prefix);
        requests.retain(|sent| sent.request.kind != Kind::Robots);
        requests
            .windows(2)
            .map(|pair| pair[1].at.saturating_sub(pair[0].ended))
            .collect()
    }
}

pub fn add(account: u8, url: &str) -> Command {
    Command::Add {
        typed: Typed::parse(url).unwrap(),
        claim: Claim(vec![account]),
        offer_choices: false,
    }
}

pub fn first_feed(answer: Answer) -> FeedId {
    match answer {
        Ok(Reply::Subscribed(feeds)) => feeds[0],
        other => panic!("{other:?}"),
    }
}

/// Each gap is its wait, plus no more than jitter and a few commits.
#[track_caller]
pub fn assert_waits(gaps: &[u64], waits: &[u64]) {
    assert_eq!(gaps.len(), waits.len(), "{gaps:?} against {waits:?}");
    for (gap, wait) in gaps.iter().zip(waits) {
        assert!(
            (*wait..=wait + wait / 10 + 50).contains(gap),
            "{gaps:?} against {waits:?}"
        );
    }
}
