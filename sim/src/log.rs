//! Everything that could be seen from outside the bot. It outlives the bot's crashes.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::ops::Range;
use std::sync::Arc;

use crate::publisher::DialFault;
use crate::scenario::{Mark, Rule, Setting, Stop, TroubleKind, UserAction};
use crate::time::{Millis, NEVER};
use crate::web::{Place, Post};

/// The addresses that the bot's operator gave to each lane.
pub const SCHEDULED_SOURCES: [IpAddr; 3] = [
    IpAddr::V4(Ipv4Addr::new(192, 0, 2, 1)),
    IpAddr::V4(Ipv4Addr::new(192, 0, 2, 2)),
    IpAddr::V6(Ipv6Addr::new(0x2001, 0xdb8, 0xb07, 0, 0, 0, 0, 1)),
];
pub const FIRST_ADD_SOURCE: IpAddr = IpAddr::V4(Ipv4Addr::new(192, 0, 2, 10));
pub const ADMIN_SOURCE: IpAddr = IpAddr::V4(Ipv4Addr::new(192, 0, 2, 20));

/// The header in which a call to a service names its reader, as a token would.
pub const CALLER_HEADER: &str = "x-reader";

/// The lane that a source address claims. The audit of demand checks the claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lane {
    Scheduled,
    FirstAdd,
    Admin,
}

/// Each list is in order of time.
#[derive(Clone, Debug, Default)]
pub struct Log {
    /// Whether requests crossed a network. If not, they have no User-Agent or signature.
    pub wired: bool,
    pub exchanges: Vec<Exchange>,
    pub failed_connects: Vec<FailedConnect>,
    pub turned_away: Vec<TurnedAway>,
    pub asks: Vec<Ask>,
    pub outages: Vec<Outage>,
    /// What befell a cluster. The auditor knows it only as outages and lapses.
    pub strikes: Vec<Strike>,
    /// Further moments at which a cluster may have counted an attempt as failed, as after a crash.
    pub lapses: Vec<Millis>,
    /// How long after a jump of the clock a node may still go by the old one.
    pub clock_lag: Millis,
    pub slow_commits: Vec<Range<Millis>>,
    /// When the bot's wall clock was set, and by how much.
    pub clock_jumps: Vec<(Millis, i64)>,
    /// The bot's key directory, whenever a verifier read it.
    pub directories: Vec<(Millis, Vec<PublicKey>)>,
    pub views: Vec<View>,
    pub markings: Vec<Marking>,
    pub settings: Vec<SettingChange>,
    /// How long the operator keeps entries, if not for good.
    pub retention: Option<Millis>,
    /// Panics, hangs, and databases that would not open or whose rows disagree.
    pub breakdowns: Vec<(Millis, String)>,
    /// How often each fault took effect.
    pub fired: BTreeMap<&'static str, u64>,
    pub end: Millis,
}

#[derive(Clone, Debug)]
pub struct Exchange {
    /// When the request arrived.
    pub at: Millis,
    /// When the last byte left, or the connection ended.
    pub end: Millis,
    pub request: Request,
    /// `None` if not even a status was sent.
    pub response: Option<Response>,
    /// Whether the body was sent to its end.
    pub complete: bool,
    /// The bytes sent of a body without end.
    pub poured: usize,
    /// Whether the bot accepted a certificate that it should not have.
    pub impostor: bool,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub place: Place,
    pub source: IpAddr,
    pub headers: Headers,
}

#[derive(Clone, Debug)]
pub struct Response {
    pub status: u16,
    pub headers: Headers,
    pub body: Body,
    pub delivery: Delivery,
}

/// Names are in lower case.
#[derive(Clone, Debug, Default)]
pub struct Headers(pub Vec<(Cow<'static, str>, String)>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Body {
    #[default]
    Empty,
    Feed(Listing),
    /// A web page that declares this feed, or none.
    WebPage(Option<usize>),
    /// The article page of this post.
    Article(Post),
    Image,
    Robots(Arc<str>),
    /// Far more spaces than any limit allows, compressed to almost nothing.
    Bomb,
}

/// A feed document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    pub blog: usize,
    pub numbers: Range<u32>,
    pub ttl: Option<Millis>,
    /// The document stops after its last whole entry.
    pub cut_short: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Delivery {
    #[default]
    Whole,
    /// A byte now and then, for as long as the bot listens.
    Drip,
    /// The connection breaks halfway.
    Reset,
    /// Spaces follow the body, for as long as the bot listens.
    Endless,
}

/// An attempt that failed before the request was sent, so that nobody knows what it was for.
#[derive(Clone, Debug)]
pub struct FailedConnect {
    pub at: Millis,
    /// `None` for a connection to an address that is not public.
    pub host: Option<usize>,
    pub cause: &'static str,
}

impl FailedConnect {
    pub fn was_offline(&self) -> bool {
        self.cause == DialFault::Offline.name()
    }
}

/// A request that its server never began to handle, and said so. It is no exchange.
#[derive(Clone, Debug)]
pub struct TurnedAway {
    pub at: Millis,
    pub request: Request,
    /// How many exchanges had begun by then.
    pub exchanges_before: usize,
}

#[derive(Clone, Debug)]
pub struct Ask {
    pub at: Millis,
    pub action: UserAction,
    /// When it was answered, or the bot went down.
    pub end: Millis,
    /// `None` if no answer came.
    pub answer: Option<Result<(), String>>,
}

#[derive(Clone, Debug)]
pub struct Outage {
    pub how: Stop,
    /// From when the bot was told to stop, or was struck.
    pub from: Millis,
    /// When it was gone.
    pub down: Millis,
    pub up: Millis,
}

#[derive(Clone, Debug)]
pub struct Strike {
    pub kind: TroubleKind,
    /// `None` for the database.
    pub node: Option<usize>,
    pub during: Range<Millis>,
}

#[derive(Clone, Debug)]
pub struct PublicKey {
    pub id: String,
    pub bytes: [u8; 32],
}

/// What readers are shown at one moment: after each restart, each visit, and at the end.
#[derive(Clone, Debug, Default)]
pub struct View {
    pub at: Millis,
    /// When the last reader had finished looking.
    pub until: Millis,
    pub subscriptions: Vec<Subscription>,
    /// By reader.
    pub accounts: Vec<Account>,
}

#[derive(Clone, Debug)]
pub struct Subscription {
    pub reader: usize,
    pub feed: usize,
    pub state: &'static str,
    pub unread: u64,
    /// Those of its hidden list come last.
    pub entries: Vec<Entry>,
}

/// What a reader is shown besides their subscriptions.
#[derive(Clone, Debug, Default)]
pub struct Account {
    pub id: u64,
    pub rules: BTreeSet<Rule>,
    /// If it had rules: the ids that were listed before those had seen the latest entries.
    pub glimpsed: Option<BTreeSet<u64>>,
    pub starred: Vec<Entry>,
    pub labelled: Vec<Entry>,
    /// What each id that any reader has noted leads this one to.
    pub opened: BTreeMap<u64, Option<Entry>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub id: u64,
    pub post: Post,
    pub has_image: bool,
    pub marks: BTreeSet<Mark>,
}

/// A reader's attempt to set or clear a mark.
#[derive(Clone, Debug)]
pub struct Marking {
    pub at: Millis,
    /// When it was answered, or the bot went down.
    pub end: Millis,
    pub reader: usize,
    pub id: u64,
    pub mark: Mark,
    pub on: bool,
    /// The position of the view that came with the answer, and whether the mark was accepted.
    pub outcome: Option<(usize, bool)>,
}

/// A reader's attempt to change a setting.
#[derive(Clone, Debug)]
pub struct SettingChange {
    pub at: Millis,
    /// When it was answered, or the bot went down.
    pub end: Millis,
    pub reader: usize,
    pub setting: Setting,
    /// The position of the view that came with the answer, and whether there was anything to change.
    pub outcome: Option<(usize, bool)>,
}

impl Log {
    pub fn close(&mut self, end: Millis, breakdowns: impl IntoIterator<Item = String>) {
        self.end = end;
        self.breakdowns
            .extend(breakdowns.into_iter().map(|what| (end, what)));
    }

    /// How far ahead the bot's wall clock was.
    pub fn skew_at(&self, at: Millis) -> i64 {
        let jumps = self.clock_jumps.iter().filter(|(when, _)| *when <= at);
        jumps.map(|(_, jump)| jump).sum()
    }

    /// Ends the visits that have had no answer.
    pub fn give_up_visits(&mut self, now: Millis) {
        for marking in self.markings.iter_mut().filter(|one| one.end == NEVER) {
            marking.end = now;
        }
        for change in self.settings.iter_mut().filter(|one| one.end == NEVER) {
            change.end = now;
        }
    }

    pub fn fire(&mut self, fault: &'static str) {
        *self.fired.entry(fault).or_default() += 1;
    }
}

impl View {
    /// The entry that a noted id leads a reader to, with the feed under which they have it.
    pub fn listed(&self, reader: usize, id: u64) -> Option<(usize, &Entry)> {
        let entry = self.accounts.get(reader)?.opened.get(&id)?.as_ref()?;
        let mut own = (self.subscriptions.iter()).filter(|shown| shown.reader == reader);
        let shown = own.find(|shown| shown.entries.iter().any(|one| one.id == entry.id))?;
        Some((shown.feed, entry))
    }
}

impl Exchange {
    /// A request that has only just arrived.
    pub fn begin(at: Millis, request: Request) -> Exchange {
        Exchange {
            at,
            end: at,
            request,
            response: None,
            complete: false,
            poured: 0,
            impostor: false,
        }
    }
}

impl TurnedAway {
    /// Whether `request` could be its second try.
    pub fn is_for(&self, request: &Request) -> bool {
        self.request.place == request.place && self.request.lane() == request.lane()
    }
}

impl Request {
    pub fn is_conditional(&self) -> bool {
        let validators = ["if-none-match", "if-modified-since"];
        validators
            .iter()
            .any(|name| self.headers.get(name).is_some())
    }

    pub fn lane(&self) -> Lane {
        match self.source {
            FIRST_ADD_SOURCE => Lane::FirstAdd,
            ADMIN_SOURCE => Lane::Admin,
            _ => Lane::Scheduled,
        }
    }
}

impl Response {
    pub fn new(status: u16, body: Body) -> Response {
        Response {
            status,
            headers: Headers::default(),
            body,
            delivery: Delivery::Whole,
        }
    }

    pub fn bare(status: u16) -> Response {
        Response::new(status, Body::Empty)
    }

    pub fn with(mut self, name: &'static str, value: impl Into<String>) -> Response {
        self.headers.add(name, value);
        self
    }
}

impl Headers {
    pub fn add(&mut self, name: impl Into<Cow<'static, str>>, value: impl Into<String>) {
        self.0.push((name.into(), value.into()));
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.0.iter().find(|(known, _)| known == name)?;
        Some(value)
    }
}

impl Listing {
    pub fn posts(&self) -> impl DoubleEndedIterator<Item = Post> + use<> {
        let blog = self.blog;
        self.numbers
            .clone()
            .map(move |number| Post { blog, number })
    }
}
