//! Requests to a feed's hub (W1), and the hub's calls to us (W2).

use super::feed::Feed;
use crate::bot::command::{Answer, Refusal, Reply};
use crate::bot::fetch::{Fetch, FetchError, FetchSpec, Response, WaitPolicy};
use crate::bot::lane::Lane;
use crate::bot::reason::Outcome;
use crate::bot::records::{FeedId, Key, Subject, Validators};
use crate::bot::runtime::Cx;
use crate::bot::schedule::Turn;
use crate::bot::websub::{Callback, HubCall, HubRecord};

/// One turn sends one request, to subscribe, renew or unsubscribe.
pub async fn take_turn(cx: Cx, mut turn: Turn, id: FeedId) {
    let stored = cx.load(id).ready().await;
    let feed = Feed::of(&cx, id, &stored).expect("every slot comes from a feed's row");
    let is_due = (feed.get().slot.hub).is_some_and(|(_, due)| due <= cx.time());
    let websub = cx.policy.websub.as_ref().filter(|_| is_due);
    let prepare = |websub| feed.edit_hub(|hub| hub.prepare(websub, id, cx.now()))?;
    let Some(request) = websub.and_then(prepare) else {
        return;
    };
    let spec = FetchSpec {
        subject: Subject::Hub(id),
        lane: Lane::Scheduled,
        wait_policy: WaitPolicy::Turn(turn.host),
        validators: Validators::default(),
        address: None,
    };
    let mut fetch = Fetch::new(&cx, spec, request.hop.clone());
    fetch.form = Some(request.form.clone());
    let is_awaited = || (feed.get().hub.as_ref()).is_some_and(|hub| hub.awaits(&request));
    let result = fetch.run_in(&mut turn, is_awaited).await;
    let is_awaited = is_awaited();
    feed.edit_hub(|hub| {
        if !fetch.sent {
            hub.withdraw(&request);
        }
        if let Ok(response) = &result
            && let Some(wait) = response.head.retry_after(cx.now().wall)
        {
            hub.wait_at_least(cx.time() + wait);
        }
        if is_awaited {
            settle(&cx, hub, &fetch, result);
        }
    });
    drop(fetch);
    cx.committed().await;
}

fn settle(cx: &Cx, hub: &mut HubRecord, fetch: &Fetch, result: Result<Response, FetchError>) {
    let error = match result {
        Ok(response) if response.head.is_success() || response.head.status == 303 => None,
        Ok(response) => Some(Outcome::Status(response.head.status).to_string()),
        Err(FetchError::Failed(failure)) => Some(failure.message),
        Err(FetchError::Disallowed(until)) => {
            hub.wait_at_least(until);
            Some(Outcome::Disallowed.to_string())
        }
        Err(FetchError::Deferred(_)) => return hub.resume_at(fetch.resumption()),
    };
    hub.attempted(cx.time(), error, cx.jitter());
}

pub async fn answer(cx: &Cx, callback: Callback, call: HubCall) -> Answer {
    let Callback { feed: id, token } = callback;
    let stored = cx.load(id).ready().await;
    let feed = Feed::of(cx, id, &stored).filter(|_| cx.policy.websub.is_some());
    let feed = feed.ok_or(Refusal::Unknown)?;
    let hub = feed.get().hub.clone().ok_or(Refusal::Unknown)?;
    let secret = hub.secret_for(&token).ok_or(Refusal::Unknown)?;
    let now = cx.time();
    match (call, hub.is_wanted()) {
        (HubCall::Subscribe { topic, lease }, true) if topic == *hub.topic() => {
            feed.edit_hub(|hub| hub.confirm(now, lease));
        }
        (HubCall::Unsubscribe { topic }, false) if topic == *hub.topic() => {
            feed.edit_hub(HubRecord::confirm_end);
        }
        (HubCall::Denied, _) => drop(feed.edit_hub(|hub| hub.deny(now))),
        (HubCall::PushBegins, true) => return Ok(Reply::Secret(secret.clone())),
        // A refresh that has yet to begin answers this push too, so a flood writes nothing.
        (HubCall::Pushed, true)
            if hub.push_due().is_some() && cx.try_lock(Key::Feed(id)).is_some() => {}
        (HubCall::Pushed, true) => {
            feed.edit_hub(|hub| hub.push(now));
            feed.edit(|record| record.heed_push());
        }
        _ => return Err(Refusal::Unknown),
    }
    Ok(Reply::Done)
}

impl Feed {
    pub(super) fn edit_hub<T>(&self, change: impl FnOnce(&mut HubRecord) -> T) -> Option<T> {
        let mut outcome = None;
        self.edit(|record| outcome = record.hub.as_deref_mut().map(change));
        outcome
    }
}
