//! One request to a reader's own service, such as a webhook (O1). It consults no robots.txt and
//! follows no redirect, so what it carries reaches the origin that the reader named and no other.

use std::collections::BTreeMap;
use std::time::Duration;

use url::Url;

use super::{Fetch, FetchError, FetchSpec, Host, Response, Wait, WaitPolicy};
use crate::bot::command::{Call, CallResponse};
use crate::bot::http::{Failure, FailureKind, Request};
use crate::bot::lane::{Kind, Lane, Limits};
use crate::bot::policy;
use crate::bot::protocol::{ParseAs, Parsed};
use crate::bot::reason::Reason;
use crate::bot::records::{AddressRecord, Key, Redirects, Subject, UrlKey, Validators};
use crate::bot::runtime::{Cx, Held};
use crate::time::Time;

const LANE: Lane = Lane::FirstAdd;
/// How long a call queues behind others before its caller is told to come back.
const PATIENCE: Duration = policy::FEED_TIME_LIMIT;
/// For a call whose answer is its status alone.
const STATUS_ONLY: Limits = Limits {
    max_bytes: 0,
    cut_off: true,
    time: policy::SMALL_TIME_LIMIT,
};

/// When each caller that has just sent a request may send its next.
#[derive(Default)]
pub struct Callers(BTreeMap<u64, Time>);

impl Callers {
    fn next_turn(&self, caller: u64) -> Time {
        self.0.get(&caller).copied().unwrap_or(Time(0))
    }

    /// False if it is too soon.
    fn take_turn(&mut self, caller: u64, now: Time) -> bool {
        self.0.retain(|_, next| now < *next);
        let is_due = !self.0.contains_key(&caller);
        self.0.entry(caller).or_insert(now + policy::CALL_SPACING);
        is_due
    }
}

pub async fn call(cx: &Cx, call: Call) -> Result<CallResponse, FetchError> {
    let url = call.address.public();
    let spec = FetchSpec {
        subject: Subject::Service,
        lane: LANE,
        wait_policy: WaitPolicy::Until(cx.time() + PATIENCE),
        validators: Validators::default(),
        address: None,
    };
    let mut fetch = Fetch::new(cx, spec, Redirects::start(url.clone()));
    let reads_body = call.reads_body;
    let Response { head, body, .. } = fetch.send_call(call.caller, request(call, url)).await?;
    let body = match body.filter(|_| reads_body) {
        None => Vec::new(),
        Some(body) => match body.parse(ParseAs::Bytes).await {
            Parsed::Bytes(bytes) => bytes,
            Parsed::Failed(failure) => return Err(FetchError::Failed(failure)),
            _ => {
                let failure = Failure::new(FailureKind::Broken, "the answer could not be read");
                return Err(FetchError::Failed(failure));
            }
        },
    };
    let status = head.status;
    Ok(CallResponse { status, body })
}

fn request(call: Call, url: Url) -> Request {
    let mut request = Request::plain(url, LANE, Kind::Service);
    if !call
        .headers
        .iter()
        .any(|(name, _)| *name == "authorization")
    {
        request.authorization = call.address.authorization_for(&request.url);
    }
    if !call.reads_body {
        request.limits = STATUS_ONLY;
    }
    (request.method, request.headers, request.body) = (call.method, call.headers, call.body);
    request
}

impl Fetch {
    async fn send_call(&mut self, caller: u64, request: Request) -> Result<Response, FetchError> {
        let (cx, wait_policy) = (&self.cx.clone(), self.spec.wait_policy);
        let pace = Subject::Service.pace(None);
        let origin = Key::Address(service_key(&request.url, "/"));
        let _alone = wait_policy.queue_for(cx, cx.lock(origin)).await?;
        let host = Host::load(cx, &request.url).await;
        let endpoint = service_key(&request.url, request.url.path());
        let endpoint: Held<AddressRecord> = cx.load(endpoint).or_default().await;
        // A `Retry-After` binds its own path in full, and the rest of the host as a hold.
        let asked_wait = || {
            let retry_after = endpoint.get().retry_after.filter(|it| cx.time() < *it);
            let retry_after = retry_after.map(|until| Wait {
                until,
                reason: Reason::RetryAfter,
            });
            let waits = [host.record.get().wait(pace, cx.time()), retry_after];
            waits.into_iter().flatten().max_by_key(|wait| wait.until)
        };
        let slot = loop {
            if let Some(wait) = asked_wait() {
                return Err(wait.into());
            }
            let turn = cx.callers.borrow().next_turn(caller);
            cx.sleep_until(turn).await;
            let slot = wait_policy.take_slot(cx, LANE, &host, pace).await?;
            self.declare_intent(host.key);
            cx.committed().await;

            // The world went on during the commit.
            let may_go = !cx.is_stopping() && slot.wait().is_none() && asked_wait().is_none();
            if may_go && cx.callers.borrow_mut().take_turn(caller, cx.time()) {
                break slot;
            }
        };
        let response = slot.send(request).await?;
        if let Some(wait) = response.head.retry_after(cx.now().wall) {
            endpoint.edit().retry_after = Some(cx.time() + wait);
        }
        Ok(response)
    }
}

/// Names a path of a service. No feed's address has a fragment, so none shares the row.
fn service_key(url: &Url, path: &str) -> UrlKey {
    let mut url = url.clone();
    url.set_path(path);
    url.set_query(None);
    url.set_fragment(Some("service"));
    UrlKey::of(&url)
}
