//! Checking an address that a reader or an operator has typed, outside the scheduled lane.

use super::feed::Feed;
use super::outcome::{Fault, FeedOutcome, Success};
use super::refresh;
use crate::address::{Address, Typed};
use crate::bot::command::Refusal;
use crate::bot::fetch::{Fetch, FetchSpec, Wait, WaitPolicy};
use crate::bot::http::FailureKind;
use crate::bot::lane::Lane;
use crate::bot::policy;
use crate::bot::reason::{Outcome, Reason};
use crate::bot::records::{AddressRecord, Key, Redirects, Subject};
use crate::bot::runtime::{Cx, Held, Lock};

/// These lanes wait for no turn, so only a quota bounds them.
const CHECKS_AT_ONCE: usize = 64;

/// One of the checks that may run at once.
pub struct Quota(Cx);

/// An address that nobody else is checking, with the feed that has it.
pub struct Candidate {
    pub address: Address,
    pub feed: Option<Feed>,
    row: Held<AddressRecord>,
    _lock: Lock,
}

pub enum Rejection {
    Refused(Refusal),
    Fault(Fault),
    /// No connection came about, so the address's `http` twin is worth a try.
    Unreachable(Fault),
}

impl Quota {
    pub fn take(cx: &Cx) -> Result<Quota, Refusal> {
        if cx.checks.get() >= CHECKS_AT_ONCE {
            return Err(Refusal::Busy);
        }
        cx.checks.update(|checks| checks + 1);
        Ok(Quota(cx.clone()))
    }
}

impl Drop for Quota {
    fn drop(&mut self) {
        self.0.checks.update(|checks| checks - 1);
    }
}

impl From<Rejection> for Refusal {
    fn from(rejection: Rejection) -> Refusal {
        match rejection {
            Rejection::Refused(refusal) => refusal,
            Rejection::Fault(fault) | Rejection::Unreachable(fault) => {
                Refusal::Failed(Some(fault.outcome), fault.message)
            }
        }
    }
}

/// Settles on the `http` twin of a bare address at once if that is a feed which we know, and the
/// `https` one is not.
pub async fn prefer_known(cx: &Cx, typed: Typed) -> Typed {
    let Some(plain) = typed.fallback.clone() else {
        return typed;
    };
    let is_known = async |address: &Address| {
        let row = cx.load::<AddressRecord>(address.key()).or_default().await;
        Feed::at(cx, &row)
            .await
            .is_some_and(|feed| feed.is_established())
    };
    if is_known(&plain).await && !is_known(&typed.address).await {
        return Typed {
            address: plain,
            fallback: None,
        };
    }
    typed
}

impl Candidate {
    pub async fn reserve(cx: &Cx, address: Address) -> Candidate {
        let lock = cx.lock(Key::Address(address.key())).await;
        let row = cx.load(address.key()).or_default().await;
        Candidate {
            feed: Feed::at(cx, &row).await,
            address,
            row,
            _lock: lock,
        }
    }

    /// Keeps other jobs from fetching the feed, if there is one.
    pub async fn lock_feed(&mut self, cx: &Cx) -> Option<Lock> {
        loop {
            let id = self.feed.as_ref()?.id;
            let lock = cx.lock(Key::Feed(id)).await;
            self.feed = Feed::at(cx, &self.row).await;
            if self.feed.as_ref().is_some_and(|feed| feed.id == id) {
                return Some(lock);
            }
        }
    }

    /// Fetches the address. Of a failure, only its `Retry-After` is stored (F9).
    pub async fn check(&self, cx: &Cx, lane: Lane) -> Result<(Fetch, Success), Rejection> {
        let refused = |wait| Rejection::Refused(cx.refusal(wait));
        let asked_to_wait = || {
            let of_feed = self.feed.as_ref().and_then(|feed| feed.get().retry_after);
            let until = of_feed.max(self.row.get().retry_after)?;
            let reason = Reason::RetryAfter;
            (cx.time() < until).then_some(Wait { until, reason })
        };
        if let Some(wait) = asked_to_wait() {
            return Err(refused(wait));
        }
        // Vetting stores nothing, so it has no use for what is stored.
        let known = self.feed.as_ref().filter(|_| lane == Lane::FirstAdd);
        known.inspect(|feed| refresh::expire_preview(cx, feed));
        let spec = FetchSpec {
            subject: Subject::Candidate,
            lane,
            wait_policy: WaitPolicy::Until(cx.time() + policy::FEED_TIME_LIMIT),
            validators: known
                .map(|feed| feed.get().validators_for_add())
                .unwrap_or_default(),
            address: Some(self.address.clone()),
        };
        let mut fetch = Fetch::new(cx, spec, Redirects::start(self.address.public()));
        let result = fetch.run(|| asked_to_wait().is_none()).await;
        let mut fault = match FeedOutcome::of(cx, &fetch, result, known.map(|feed| feed.id)).await {
            FeedOutcome::Success(success) => return Ok((fetch, success)),
            FeedOutcome::Blocked(_) => return Err(Rejection::Refused(Refusal::Blocked)),
            FeedOutcome::Deferred(wait) => return Err(refused(asked_to_wait().unwrap_or(wait))),
            FeedOutcome::Fault(fault) => fault,
        };
        if let Some(until) = fault.retry_after {
            // The fetch noted it for the hop that sent it. It binds the typed address too.
            self.row.edit().retry_after = Some(until);
            // An import may have made a feed of the address meanwhile.
            if let Some(feed) = Feed::at(cx, &self.row).await {
                feed.edit(|record| record.wait_at_least(Some(until)));
            }
            let wait = Wait {
                until,
                reason: Reason::RetryAfter,
            };
            fault.message = format!("{}: {}", fault.message, cx.refusal(wait));
        }
        Err(match (fault.outcome, fetch.redirects.hops) {
            (Outcome::Failed(FailureKind::Connect), 0) => Rejection::Unreachable(fault),
            _ => Rejection::Fault(fault),
        })
    }
}
