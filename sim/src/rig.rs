//! The engine on a disk that takes no time, against servers that the caller plays.
//!
//! Replays of posting times and runs with hubs need no crashes in mid-commit, but years of requests.

use std::collections::BTreeMap;

use serene_core::address::Typed;
use serene_core::bot::Engine;
use serene_core::bot::command::{Answer, Command, Reply};
use serene_core::bot::http::{FetchId, Head, Request};
use serene_core::bot::policy::Policy;
use serene_core::bot::protocol::{FeedSummary, Input, Output, ParseAs, Parsed, Restored, Ticket};
use serene_core::bot::records::{Change, Claim, FeedId, Key, Releases, Row};
use serene_core::time::{Now, Time, Wall};

use crate::time::{DAY, Millis, wall};

/// How many posts a feed lists.
pub const WINDOW: usize = 25;
/// How long every exchange takes.
pub const LATENCY: Millis = 200;

pub trait Servers {
    fn serve(&mut self, now: Millis, request: &Request) -> Served;
}

pub struct Served {
    pub head: Head,
    pub parsed: Parsed,
    /// Of a feed: how many posts it has ever had.
    posted: usize,
}

pub struct Rig {
    pub now: Millis,
    policy: Policy,
    engine: Engine,
    rows: BTreeMap<Key, Row>,
    releases: BTreeMap<FeedId, u64>,
    /// How many of each feed's posts are stored or have been missed.
    stored: BTreeMap<FeedId, usize>,
    in_flight: BTreeMap<(Millis, FetchId), Served>,
    bodies: BTreeMap<FetchId, Served>,
    answer: Option<Answer>,
}

/// Time zero is a Monday, at 00:00 UTC.
pub fn wall_at(at: Millis) -> Wall {
    Wall(wall(6 * DAY + at, 0))
}

impl Served {
    pub fn status(status: u16) -> Served {
        Served {
            head: Head {
                status,
                ..Head::default()
            },
            parsed: Parsed::Unreadable("nothing".into()),
            posted: 0,
        }
    }

    /// A feed with an ETag, and the latest of `posts` with their dates.
    pub fn feed(posts: &[Millis], now: Millis, request: &Request, about: FeedSummary) -> Served {
        let posted = posts.partition_point(|&at| at <= now);
        let etag = Some(format!("\"{posted}\"").into_bytes());
        if request.if_none_match == etag {
            return Served::status(304);
        }
        let listed = posts[posted.saturating_sub(WINDOW)..posted].iter();
        let summary = FeedSummary {
            dates: listed.map(|&at| Some(wall_at(at))).collect(),
            complete: true,
            ..about
        };
        Served {
            head: Head {
                etag,
                ..Served::status(200).head
            },
            parsed: Parsed::Feed(Box::new(summary)),
            posted,
        }
    }
}

impl Rig {
    pub fn start(now: Millis, policy: Policy, seed: u64) -> Rig {
        let mut rig = Rig {
            now,
            engine: Engine::new(policy.clone(), seed),
            policy,
            rows: BTreeMap::new(),
            releases: BTreeMap::new(),
            stored: BTreeMap::new(),
            in_flight: BTreeMap::new(),
            bodies: BTreeMap::new(),
            answer: None,
        };
        rig.tell(Input::Restored(Restored::Done));
        rig
    }

    /// Loses all that is not committed, and starts again at `up`.
    pub fn kill_until(&mut self, up: Millis) {
        self.now = up;
        self.engine = Engine::new(self.policy.clone(), up);
        self.in_flight.clear();
        self.bodies.clear();
        for row in self.rows.clone() {
            self.tell(Input::Restored(match row {
                (Key::Feed(id), Row::Feed(feed)) => Restored::Feeds(vec![(id, feed.slot)]),
                (Key::Intent(id), Row::Intent(intent)) => Restored::Intents(vec![(id, intent)]),
                _ => continue,
            }));
        }
        self.tell(Input::Restored(Restored::Done));
    }

    /// For commands that send no request, and so take no time.
    pub fn ask(&mut self, command: Command, servers: &mut impl Servers) -> Answer {
        self.tell(Input::Asked(Ticket(0), command));
        self.work(servers);
        self.answer.take().expect("the engine answers at once")
    }

    pub fn import(&mut self, address: &str, servers: &mut impl Servers) -> FeedId {
        let typed = Typed::parse(address).expect("simulated addresses are valid");
        match self.ask(Command::Import(vec![(typed, Claim(Vec::new()))]), servers) {
            Ok(Reply::Subscribed(feeds)) => feeds[0],
            other => panic!("an import was answered with {other:?}"),
        }
    }

    /// The feed's last subscriber leaves.
    pub fn release(&mut self, id: FeedId, servers: &mut impl Servers) {
        if let Some(Row::Feed(feed)) = self.rows.get(&Key::Feed(id)) {
            self.releases.insert(id, feed.claims);
        }
        drop(self.ask(Command::Release, servers));
    }

    /// Does what is due, and then leaps to the next moment with work, or to `limit` if that is sooner.
    /// `limit` is asked after the work, which may have given the servers something to do.
    pub fn step<S: Servers>(&mut self, servers: &mut S, limit: impl Fn(&S) -> Millis) {
        while let Some(due) = (self.in_flight.first_entry()).filter(|it| it.key().0 <= self.now) {
            let ((_, id), served) = due.remove_entry();
            let head = served.head.clone();
            self.bodies
                .extend(head.is_success().then_some((id, served)));
            self.tell(Input::Fetched(id, Ok(head)));
        }
        self.work(servers);
        let response = self.in_flight.keys().next().map(|(at, _)| *at);
        let wake = self.engine.next_wake().map(|time| time.0);
        let next = response
            .into_iter()
            .chain(wake)
            .fold(limit(servers), Millis::min);
        self.now = self.now.max(next);
    }

    fn clocks(&self) -> Now {
        Now {
            time: Time(self.now),
            wall: wall_at(self.now),
        }
    }

    fn tell(&mut self, input: Input) {
        self.engine.handle(self.clocks(), input);
    }

    fn work(&mut self, servers: &mut impl Servers) {
        while let Some(output) = self.engine.poll(self.clocks()) {
            match output {
                Output::Load(keys) => {
                    let rows = keys.into_iter().map(|key| (key, self.load(key)));
                    self.tell(Input::Loaded(rows.collect()));
                }
                Output::Commit(changes) => {
                    changes.into_iter().for_each(|change| self.apply(change));
                    self.tell(Input::Committed);
                }
                Output::Fetch(permit) => {
                    let served = servers.serve(self.now, &permit.request);
                    self.in_flight
                        .insert((self.now + LATENCY, permit.id), served);
                }
                Output::Parse(id, parse_as) => {
                    self.tell(Input::Parsed(id, self.parse(id, parse_as)))
                }
                Output::Discard(id) => drop(self.bodies.remove(&id)),
                Output::Reply(_, answer) => self.answer = Some(answer),
            }
        }
    }

    fn load(&self, key: Key) -> Option<Row> {
        match key {
            Key::Releases => Some(Row::Releases(Releases(Vec::from_iter(
                self.releases.clone(),
            )))),
            _ => self.rows.get(&key).cloned(),
        }
    }

    fn parse(&self, id: FetchId, parse_as: ParseAs) -> Parsed {
        let Served { parsed, posted, .. } = &self.bodies[&id];
        let mut parsed = parsed.clone();
        if let (Parsed::Feed(summary), ParseAs::Feed { known, .. }) = (&mut parsed, parse_as) {
            let stored = known.and_then(|feed| self.stored.get(&feed)).unwrap_or(&0);
            summary.new_entries = (posted - stored).min(WINDOW) as u32;
        }
        parsed
    }

    fn apply(&mut self, change: Change) {
        match change {
            Change::Put(key, row) => drop(self.rows.insert(key, row)),
            Change::Delete(key) => drop(self.rows.remove(&key)),
            Change::ReleaseHeeded { feed, .. } => drop(self.releases.remove(&feed)),
            Change::Entries { feed, fetch, .. } => {
                let body = self.bodies.remove(&fetch);
                self.stored.extend(body.map(|body| (feed, body.posted)));
            }
            _ => {}
        }
    }
}
