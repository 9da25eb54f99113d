//! Finding a feed's icon (C1 to C3).

use url::Url;

use super::feed::Feed;
use crate::address;
use crate::bot::fetch::{Fetch, FetchError, FetchSpec, Response, WaitPolicy};
use crate::bot::http::FailureKind;
use crate::bot::lane::{Kind, Lane};
use crate::bot::policy;
use crate::bot::protocol::{FeedSummary, ParseAs, Parsed};
use crate::bot::reason::{Attempt, Outcome};
use crate::bot::records::{
    Change, FeedId, FeedRecord, History, HostKey, IconRecord, Key, Redirects, Subject, UrlKey,
    Validators,
};
use crate::bot::runtime::{Cx, Held};
use crate::bot::schedule::Turn;
use crate::time::Time;

/// Queues a search in the scheduled lane, if it is time for one.
pub fn queue_if_due(record: &mut FeedRecord, now: Time) {
    if record.icon.search_after <= now && record.slot.icon_host.is_none() {
        record.slot.icon_host = record.icon_addresses().first().map(HostKey::of);
    }
}

/// One turn checks one address; the search then goes back to a queue, or ends.
pub async fn take_turn(cx: Cx, mut turn: Turn, id: FeedId) {
    let stored = cx.load(id).ready().await;
    let feed = Feed::of(&cx, id, &stored).expect("every slot comes from a feed's row");
    let mut next = next_to_check(&cx, &feed, Lane::Scheduled).await;
    if let Some(icon) = next.as_ref().filter(|icon| host_of(icon) == turn.host) {
        let _lock = cx.lock(Key::Icon(key_of(icon))).await;
        if icon.get().is_due(Lane::Scheduled, cx.time()) {
            let mut fetch = begin(&cx, icon, Lane::Scheduled, WaitPolicy::Turn(turn.host));
            let result = fetch.run_in(&mut turn, || feed.is_established()).await;
            cx.passes.borrow_mut().count_request(Kind::Icon, fetch.sent);
            settle(&cx, icon, &fetch, result).await;
        }
        next = next_to_check(&cx, &feed, Lane::Scheduled).await;
    }
    let host = next.as_ref().map(host_of);
    if feed.get().slot.icon_host != host {
        feed.edit(|record| record.slot.icon_host = host);
    }
    cx.committed().await;
}

/// Searches while the reader waits, and leaves to the scheduled lane what takes too long.
pub async fn at_first_add(cx: &Cx, feed: &Feed) {
    let deadline = cx.time() + policy::ICON_ADD_PATIENCE;
    let wait_policy = WaitPolicy::Until(deadline);
    while let Some(icon) = next_to_check(cx, feed, Lane::FirstAdd).await {
        let lock = cx.until(deadline, cx.lock(Key::Icon(key_of(&icon)))).await;
        let mut goes_on = lock.is_some() && cx.time() < deadline;
        if goes_on && icon.get().is_due(Lane::FirstAdd, cx.time()) {
            let mut fetch = begin(cx, &icon, Lane::FirstAdd, wait_policy);
            let wanted = || feed.is_established() && cx.time() < deadline;
            let result = fetch.run(wanted).await;
            goes_on = match &result {
                Err(FetchError::Deferred(_)) => false,
                // Our own haste says nothing about the icon.
                Err(FetchError::Failed(failure)) => failure.kind != FailureKind::Timeout,
                _ => true,
            };
            if goes_on {
                settle(cx, &icon, &fetch, result).await;
            } else {
                suspend(&icon, &fetch);
            }
        }
        if !goes_on {
            let host = host_of(&icon);
            return feed.edit(|record| record.slot.icon_host = Some(host));
        }
    }
}

/// The first address that is due for a check. If what is stored decides the search, stores that.
async fn next_to_check(cx: &Cx, feed: &Feed, lane: Lane) -> Option<Held<IconRecord>> {
    // Erasing a feed forgets which icon it named, and an import may revive it before it is read.
    if !feed.is_established() {
        return None;
    }
    let addresses = feed.get().icon_addresses();
    let loads: Vec<_> = addresses
        .iter()
        .map(|url| cx.load(UrlKey::of(url)))
        .collect();
    let (mut found, mut search_after) = (None, Time(u64::MAX));
    for (url, load) in addresses.into_iter().zip(loads) {
        let icon = load
            .ready()
            .await
            .or_insert_with(|| IconRecord::unchecked(url));
        let (is_image, next_check) = (icon.get().found, icon.get().next_check);
        if icon.get().is_due(lane, cx.time()) {
            return Some(icon);
        }
        if is_image {
            (found, search_after) = (Some(key_of(&icon)), next_check);
            break;
        }
        search_after = search_after.min(next_check);
    }
    if feed.is_established() {
        feed.edit(|record| {
            record.icon.shown = found.or(record.icon.shown);
            record.icon.search_after = search_after;
        });
    }
    None
}

fn key_of(icon: &Held<IconRecord>) -> UrlKey {
    UrlKey::of(&icon.get().url)
}

fn host_of(icon: &Held<IconRecord>) -> HostKey {
    HostKey::of(&icon.get().next_hop().url)
}

fn begin(cx: &Cx, icon: &Held<IconRecord>, lane: Lane, wait_policy: WaitPolicy) -> Fetch {
    let spec = FetchSpec {
        subject: Subject::Icon(key_of(icon)),
        lane,
        wait_policy,
        validators: icon.get().validators.clone(),
        address: None,
    };
    Fetch::new(cx, spec, icon.get().next_hop())
}

async fn settle(
    cx: &Cx,
    icon: &Held<IconRecord>,
    fetch: &Fetch,
    result: Result<Response, FetchError>,
) {
    let outcome = match result {
        Ok(response) if response.is_not_modified() => {
            icon.edit().validators.renew(&response.head);
            Outcome::NotModified
        }
        Ok(Response {
            head,
            body: Some(body),
            ..
        }) => match body.parse(ParseAs::Icon).await {
            Parsed::Icon => {
                cx.record(Change::IconImage {
                    icon: key_of(icon),
                    fetch: body.keep(),
                });
                let mut icon = icon.edit();
                icon.found = true;
                icon.validators.replace(&head, 0, false);
                Outcome::Image
            }
            Parsed::Failed(failure) => Outcome::Failed(failure.kind),
            _ => Outcome::NoImage,
        },
        Ok(response) => Outcome::Status(response.head.status),
        Err(FetchError::Failed(failure)) => Outcome::Failed(failure.kind),
        Err(FetchError::Disallowed(_)) => Outcome::Disallowed,
        Err(FetchError::Deferred(_)) => return suspend(icon, fetch),
    };
    icon.edit().checked(cx.time(), fetch.attempt(outcome));
}

/// Stores how far a check got, so that no redirect is asked for twice.
fn suspend(icon: &Held<IconRecord>, fetch: &Fetch) {
    if fetch.sent {
        icon.edit().redirects = fetch.resumption();
    }
}

impl IconRecord {
    fn unchecked(url: Url) -> IconRecord {
        IconRecord {
            url,
            found: false,
            next_check: Time(0),
            validators: Validators::default(),
            redirects: None,
            history: History::default(),
        }
    }

    /// C2: a miss that robots.txt caused says nothing to a lane that does not consult it.
    fn is_due(&self, lane: Lane, now: Time) -> bool {
        let last = self.history.0.last().map(|attempt| attempt.outcome);
        let is_untried = !self.found && last == Some(Outcome::Disallowed);
        self.next_check <= now || is_untried && !lane.consults_robots(Kind::Icon)
    }

    pub(crate) fn next_hop(&self) -> Redirects {
        (self.redirects.clone()).unwrap_or_else(|| Redirects::start(self.url.clone()))
    }

    /// A failed check leaves `found` as it was, and so keeps the old image.
    pub(crate) fn checked(&mut self, now: Time, attempt: Attempt) {
        let wait = if self.found {
            policy::ICON_RECHECK
        } else {
            policy::ICON_MISS_MEMORY
        };
        self.next_check = now + wait;
        self.redirects = None;
        self.history.push(attempt);
    }
}

impl FeedRecord {
    /// Takes over what a feed says of itself.
    pub(crate) fn describe(&mut self, summary: FeedSummary, now: Time) {
        let declared = summary.icon_url.and_then(address::fetchable);
        if self.icon.declared != declared {
            // Not at once, since some feeds name their icon differently every time.
            self.icon.search_after = (self.icon.search_after).min(now + policy::ICON_MISS_MEMORY);
        }
        self.icon.declared = declared;
        self.site_url = summary.site_url.and_then(address::fetchable);
        self.warnings = summary.warnings;
        self.title = summary.title.or(self.title.take());
    }
}
