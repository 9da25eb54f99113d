//! The road that every request takes: robots.txt, the host's waits, a durable intent, the
//! exchange, and the same again for each redirect (R6).

mod call;
mod connectivity;
mod cookies;
mod diagnosis;
mod exchange;
mod host;
mod host_slot;
mod pacing;
mod rate_limit;
mod redirect;
mod retry_after;
mod robots;
mod validators;
mod wait_policy;

use std::time::Duration;

pub use self::call::{Callers, call};
pub use self::connectivity::Connectivity;
pub use self::cookies::Cookies;
pub use self::host::{Host, domain_of, name_of};
pub use self::host_slot::{Body, Response, Traffic};
pub use self::pacing::{Pace, Wait};
pub use self::robots::{address_for as robots_address, consult as consult_robots};
pub use self::wait_policy::WaitPolicy;
use crate::address::Address;
use crate::bot::http::{Failure, Method, Request};
use crate::bot::lane::{Kind, Lane};
use crate::bot::reason::{Attempt, Outcome, Reason};
use crate::bot::records::{
    Change, HostKey, Intent, IntentId, Key, Redirects, RobotsRecord, Row, Subject, UrlKey,
    Validators,
};
use crate::bot::runtime::Cx;
use crate::bot::schedule::{Contact, Turn};
use crate::time::Time;

/// What a job wants fetched.
pub struct FetchSpec {
    pub subject: Subject,
    pub lane: Lane,
    pub wait_policy: WaitPolicy,
    pub validators: Validators,
    /// The feed's address, for its credentials and its moves.
    pub address: Option<Address>,
}

/// Why a fetch ended without a response.
#[derive(Debug)]
pub enum FetchError {
    Failed(Failure),
    /// By a robots.txt that stands until then.
    Disallowed(Time),
    /// The next hop cannot go yet, or not in this turn. That is nobody's failure.
    Deferred(Wait),
}

/// One fetch, with all its hops. Dropping it withdraws its intent, so a job stores the outcome
/// and drops this without waiting in between: then one commit holds both.
pub struct Fetch {
    cx: Cx,
    spec: FetchSpec,
    pub redirects: Redirects,
    /// Whether any request went out, robots.txt aside.
    pub sent: bool,
    /// The feed's own address, if this fetch tries another in its place.
    pub in_place_of: Option<Address>,
    pub began: Time,
    /// With a form, each hop is a POST.
    pub form: Option<String>,
    /// A page's own retry after a refusal keeps its time, whatever pace that refusal taught (H6).
    pub is_throttled_retry: bool,
    intent: Option<IntentId>,
    last_exchange: Duration,
}

impl Subject {
    pub(crate) fn kind(self) -> Kind {
        match self {
            Subject::Feed(_) | Subject::Candidate => Kind::Feed,
            Subject::Page(_) => Kind::Page,
            Subject::Icon(_) => Kind::Icon,
            Subject::Service => Kind::Service,
            Subject::Hub(_) => Kind::Hub,
        }
    }

    pub(crate) fn pace(self, crawl_delay: Option<Duration>) -> Pace {
        Pace {
            kind: self.kind(),
            page: match self {
                Subject::Page(page) => Some(page),
                _ => None,
            },
            crawl_delay,
            within_host: false,
            is_paced: self != Subject::Service,
        }
    }
}

impl From<Wait> for FetchError {
    fn from(wait: Wait) -> FetchError {
        FetchError::Deferred(wait)
    }
}

impl Fetch {
    pub fn new(cx: &Cx, spec: FetchSpec, redirects: Redirects) -> Fetch {
        Fetch {
            cx: cx.clone(),
            spec,
            redirects,
            sent: false,
            in_place_of: None,
            began: cx.time(),
            form: None,
            is_throttled_retry: false,
            intent: None,
            last_exchange: Duration::ZERO,
        }
    }

    /// Follows the redirects to their end. `wanted` is asked at the last moment before each request.
    pub async fn run(&mut self, wanted: impl Fn() -> bool) -> Result<Response, FetchError> {
        let mut last_host = None;
        loop {
            let host = HostKey::of(&self.redirects.url);
            if matches!(self.spec.wait_policy, WaitPolicy::Turn(home) if home != host) {
                return Err(self.step_aside(Reason::Redirected));
            }
            self.heed_retry_after().await?;
            let response = self.hop(last_host == Some(host), &wanted).await?;
            self.note_retry_after(&response.head).await;
            // A 303 says that the form has been taken.
            if self.form.is_some() && response.head.status == 303 {
                return Ok(response);
            }
            let Some(next) = self.redirects.follow(&response.head, self.cx.now().wall) else {
                return Ok(response);
            };
            let next = next.map_err(FetchError::Failed)?;
            if host::are_siblings(&self.redirects.url, &next.url) {
                Host::load(&self.cx, &next.url).await.note_referral();
            }
            self.redirects = next;
            last_host = Some(host);
        }
    }

    /// Runs the fetch in a job's turn, and then frees the host for its next job.
    pub async fn run_in(
        &mut self,
        turn: &mut Turn,
        wanted: impl Fn() -> bool,
    ) -> Result<Response, FetchError> {
        let result = self.run(wanted).await;
        if let Err(FetchError::Deferred(wait)) = &result
            && HostKey::of(&self.redirects.url) == turn.host
        {
            turn.postpone(wait.until);
        }
        turn.free_host(match &result {
            _ if !self.sent => Contact::NothingSent,
            Err(FetchError::Failed(failure)) if !failure.kind.had_response() => Contact::Unanswered,
            _ => Contact::Answered,
        });
        result
    }

    async fn hop(
        &mut self,
        within_host: bool,
        wanted: &impl Fn() -> bool,
    ) -> Result<Response, FetchError> {
        let cx = &self.cx.clone();
        let FetchSpec {
            subject,
            lane,
            wait_policy,
            ..
        } = self.spec;
        let kind = subject.kind();
        let robots_file = UrlKey::of(&robots_address(&self.redirects.url));
        let _loaded_together = cx.load::<RobotsRecord>(robots_file);
        let host = Host::load(cx, &self.redirects.url).await;
        loop {
            let (mut crawl_delay, mut robots_expire) = (None, None);
            if lane.consults_robots(kind) {
                let robots = robots::consult(cx, &self.redirects.url, lane, wait_policy).await?;
                let robots = robots.get();
                if !robots.allows(kind, &self.redirects.url) {
                    return Err(FetchError::Disallowed(robots.expires));
                }
                crawl_delay = robots.rules.crawl_delay(kind).filter(|_| !within_host);
                robots_expire = Some(robots.expires);
            }
            let pace = Pace {
                within_host,
                is_paced: !self.is_throttled_retry,
                ..subject.pace(crawl_delay)
            };
            let slot = wait_policy.take_slot(cx, lane, &host, pace).await?;
            self.declare_intent(host.key);
            cx.held_up_by(cx.committed()).await;

            // The world went on during the commit.
            if !wanted() {
                return Err(self.step_aside(Reason::NoSubscriber));
            }
            let robots_stale = robots_expire.is_some_and(|expires| expires <= cx.time());
            if robots_stale || cx.is_stopping() || slot.wait().is_some() {
                continue;
            }
            let began = cx.time();
            let result = slot.send(self.request()).await;
            self.last_exchange = cx.time().since(began);
            self.sent |= !matches!(result, Err(FetchError::Deferred(_)));
            return result;
        }
    }

    fn step_aside(&self, reason: Reason) -> FetchError {
        let until = self.cx.time();
        FetchError::Deferred(Wait { until, reason })
    }

    fn declare_intent(&mut self, host: HostKey) {
        let cx = &self.cx;
        let id = *self
            .intent
            .get_or_insert_with(|| cx.traffic.borrow_mut().next_intent());
        let intent = Intent {
            subject: self.spec.subject,
            host,
            lane: self.spec.lane,
            at: cx.time(),
        };
        cx.record(Change::Put(Key::Intent(id), Row::Intent(intent)));
    }

    fn request(&self) -> Request {
        let FetchSpec {
            subject,
            lane,
            validators,
            address,
            ..
        } = &self.spec;
        let mut request = self.redirects.request(*lane, subject.kind());
        // A move is judged by its body, so it must not be answered with a 304 (F6).
        if self.new_address().is_none() {
            request.if_none_match = validators.if_none_match();
            request
                .if_modified_since
                .clone_from(&validators.last_modified);
        }
        request.authorization =
            (address.as_ref()).and_then(|feed| feed.authorization_for(&request.url));
        if let Some(form) = &self.form {
            let content_type = "application/x-www-form-urlencoded";
            request
                .headers
                .push(("content-type".into(), content_type.into()));
            (request.method, request.body) = (Method::Post, form.clone().into());
        }
        if let (Kind::Icon, WaitPolicy::Until(deadline)) = (request.kind, self.spec.wait_policy) {
            request.limits.time = request.limits.time.min(deadline.since(self.cx.time()));
        }
        request
    }

    /// The address that the feed takes if the redirects end here, in a readable feed (F6).
    pub fn new_address(&self) -> Option<Address> {
        let old = self.spec.address.as_ref()?;
        let has_moved = self.redirects.hops > 0 && self.redirects.permanent;
        let moved = has_moved.then(|| old.moved_to(&self.redirects.url));
        let new = moved.flatten().unwrap_or_else(|| old.clone());
        (new != *self.in_place_of.as_ref().unwrap_or(old)).then_some(new)
    }

    /// What to store so that a deferred fetch goes on where it stopped.
    pub fn resumption(&self) -> Option<Redirects> {
        (self.redirects.hops > 0).then(|| self.redirects.clone())
    }

    pub fn attempt(&self, outcome: Outcome) -> Attempt {
        Attempt {
            at: self.cx.now().wall,
            lane: self.spec.lane,
            millis: u32::try_from(self.last_exchange.as_millis()).unwrap_or(u32::MAX),
            outcome,
        }
    }
}

impl Drop for Fetch {
    fn drop(&mut self) {
        if let Some(id) = self.intent {
            self.cx.record(Change::Delete(Key::Intent(id)));
        }
    }
}
