//! What is stored about a feed's hub, and the steps of a subscription's life.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use url::form_urlencoded;

use super::{CALLBACK_PATH, HubLink, HubState, HubStatus, Secret, WebSub};
use crate::bot::backoff::{self, Jitter};
use crate::bot::policy;
use crate::bot::records::{FeedId, HostKey, Redirects};
use crate::time::{Now, Time};

/// What we assume of a hub that names no lease.
const UNSTATED_LEASE: Duration = Duration::from_hours(24);
/// A shorter lease counts as a failure, so that no hub has us renew without pause.
const SHORT_LEASE: Duration = Duration::from_mins(15);
/// The least wait after one such lease. It doubles with each further one.
const SHORT_LEASE_WAIT: Duration = Duration::from_secs(30);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HubRecord {
    link: HubLink,
    /// The link took another's place, and no later response has repeated it.
    is_unsettled: bool,
    /// Whether the feed has a subscriber.
    is_wanted: bool,
    /// From just before our first request until the hub has let us go.
    keys: Option<Keys>,
    /// When the next request to the hub goes, but never before `not_before`.
    due: Time,
    not_before: Time,
    /// Requests since the last good lease, or since the last subscriber came or left.
    attempts: u8,
    redirects: Option<Redirects>,
    error: Option<String>,
    lease_ends: Time,
    /// The latest push that no refresh has followed yet.
    pushed_at: Option<Time>,
    /// When a push may next cause a refresh.
    next_push: Time,
    has_announced: bool,
    /// How many entries in a row it must announce before we rely on it again.
    probation: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Keys {
    /// The callback, up to its token.
    prefix: String,
    token: Secret,
    secret: Secret,
}

/// Subscribing and unsubscribing (W1).
impl HubRecord {
    /// The record for what a feed now declares. A hub that it has left gets a 410 for its next push.
    pub(crate) fn declare(old: Option<Box<HubRecord>>, link: HubLink, now: Time) -> Box<HubRecord> {
        let (is_unsettled, not_before) = match old {
            Some(mut same) if same.link == link => {
                same.is_unsettled = false;
                return same;
            }
            // Some feeds name themselves differently every time.
            Some(old) if old.is_unsettled => (true, old.not_before.max(now + policy::BACKOFF_MAX)),
            Some(old) if old.link.hub == link.hub => (true, old.not_before),
            old => (old.is_some(), Time(0)),
        };
        Box::new(HubRecord {
            link,
            is_unsettled,
            is_wanted: true,
            keys: None,
            due: now,
            not_before,
            attempts: 0,
            redirects: None,
            error: None,
            lease_ends: Time(0),
            pushed_at: None,
            next_push: Time(0),
            has_announced: false,
            probation: 0,
        })
    }

    /// Follows the feed's subscribers, and gives the host and time of the next request.
    pub(crate) fn follow(&mut self, is_wanted: bool) -> Option<(HostKey, Time)> {
        if self.is_wanted != is_wanted {
            (self.is_wanted, self.due, self.attempts) = (is_wanted, Time(0), 0);
            (self.lease_ends, self.pushed_at) = (Time(0), None);
            (self.redirects, self.error) = (None, None);
        }
        let hop = self.redirects.as_ref().map_or(&self.link.hub, |it| &it.url);
        let has_business = is_wanted || self.keys.is_some();
        has_business.then(|| (HostKey::of(hop), self.due.max(self.not_before)))
    }

    /// The request that is due, with its form. Without one, we have given up unsubscribing.
    pub(crate) fn prepare(
        &mut self,
        websub: &WebSub,
        feed: FeedId,
        now: Now,
    ) -> Option<HubRequest> {
        if !self.is_wanted && self.attempts >= policy::HUB_FAREWELLS {
            self.keys = None;
            return None;
        }
        let prefix = callback_prefix(websub, feed);
        self.keys
            .take_if(|keys| self.is_wanted && keys.prefix != prefix);
        let is_first = self.keys.is_none();
        let derive = |purpose: &str| {
            let digest = Sha256::digest(format!("{} {purpose} {feed} {now:?}", websub.key.0));
            Secret(digest[..20].iter().map(|it| format!("{it:02x}")).collect())
        };
        let keys = self.keys.get_or_insert_with(|| Keys {
            prefix,
            token: derive("token"),
            secret: derive("secret"),
        });
        let mut form = form_urlencoded::Serializer::new(String::new());
        form.append_pair("hub.topic", self.link.topic.as_str());
        form.append_pair("hub.callback", &format!("{}{}", keys.prefix, keys.token.0));
        if self.is_wanted {
            form.append_pair("hub.mode", "subscribe");
            form.append_pair("hub.secret", &keys.secret.0);
            form.append_pair(
                "hub.lease_seconds",
                &policy::HUB_LEASE.as_secs().to_string(),
            );
        } else {
            form.append_pair("hub.mode", "unsubscribe");
        }
        Some(HubRequest {
            hop: (self.redirects.clone())
                .unwrap_or_else(|| Redirects::start(self.link.hub.clone())),
            form: form.finish(),
            is_first,
            stage: self.stage(),
        })
    }

    fn stage(&self) -> Stage {
        let token = self.keys.as_ref().map(|keys| keys.token.clone());
        Stage(token, self.is_wanted, self.lease_ends)
    }

    /// Whether nothing has overtaken the request, as a hub's confirmation may overtake its response.
    pub(crate) fn awaits(&self, request: &HubRequest) -> bool {
        self.stage() == request.stage
    }

    /// The request did not go. If it was the first, the hub has never heard of us.
    pub(crate) fn withdraw(&mut self, request: &HubRequest) {
        self.keys.take_if(|_| request.is_first);
    }

    pub(crate) fn resume_at(&mut self, redirects: Option<Redirects>) {
        self.redirects = redirects;
    }

    pub(crate) fn wait_at_least(&mut self, until: Time) {
        self.not_before = self.not_before.max(until);
    }

    /// A request has ended, in `error` or with the hub's promise to confirm. Unless it does, we try again.
    pub(crate) fn attempted(&mut self, now: Time, error: Option<String>, jitter: Jitter) {
        self.attempts = self.attempts.saturating_add(1);
        self.due = now + backoff::hub_backoff(policy::BACKOFF_FIRST, self.attempts, jitter);
        if !self.is_wanted && error.is_none() {
            self.attempts = policy::HUB_FAREWELLS;
        }
        (self.redirects, self.error) = (None, error);
    }

    /// The secret, if this is the token of our callback.
    pub(crate) fn secret_for(&self, token: &Secret) -> Option<&Secret> {
        // Digests are compared, so that the time taken says nothing of the token.
        let is_ours = |keys: &&Keys| Sha256::digest(&keys.token.0) == Sha256::digest(&token.0);
        self.keys.as_ref().filter(is_ours).map(|keys| &keys.secret)
    }

    pub(crate) fn is_wanted(&self) -> bool {
        self.is_wanted
    }

    pub(crate) fn topic(&self) -> &url::Url {
        &self.link.topic
    }

    pub(crate) fn confirm(&mut self, now: Time, lease: Option<Duration>) {
        let lease = lease.unwrap_or(UNSTATED_LEASE).min(policy::HUB_LEASE);
        let mut renewal = lease * 4 / 5;
        if lease < SHORT_LEASE {
            self.attempts = self.attempts.saturating_add(1);
            let least = backoff::hub_backoff(SHORT_LEASE_WAIT, self.attempts, Jitter::NONE);
            renewal = renewal.max(least);
        } else {
            self.attempts = 0;
        }
        (self.lease_ends, self.due) = (now + lease, now + renewal);
        (self.redirects, self.error) = (None, None);
    }

    pub(crate) fn confirm_end(&mut self) {
        self.keys = None;
    }

    pub(crate) fn deny(&mut self, now: Time) {
        (self.keys, self.lease_ends, self.redirects) = (None, Time(0), None);
        self.wait_at_least(now + policy::HUB_BACKOFF_MAX);
        self.error = Some("the hub refused the subscription".into());
    }
}

/// Pushes, and whether to rely on them (W2).
impl HubRecord {
    pub(crate) fn push(&mut self, now: Time) {
        self.pushed_at = Some(now);
    }

    /// When a push wants the feed refreshed.
    pub(crate) fn push_due(&self) -> Option<Time> {
        self.pushed_at.map(|at| at.max(self.next_push))
    }

    /// Judges the hub by a successful refresh.
    pub(crate) fn refreshed(&mut self, began: Time, now: Time, has_news: bool) {
        let was_announced = self.pushed_at.is_some();
        if was_announced {
            self.next_push = now + policy::PUSH_INTERVAL;
        }
        // A push that came during the request may be about a later version.
        self.pushed_at.take_if(|at| *at <= began);
        if has_news && was_announced {
            (self.has_announced, self.probation) = (true, self.probation.saturating_sub(1));
        } else if has_news && now < self.lease_ends {
            if self.probation < policy::HUB_PROBATION && self.attempts == 0 {
                // It may only have forgotten us.
                self.due = self.due.min(now);
            }
            self.probation = policy::HUB_PROBATION;
        }
    }

    /// Whether it has announced an entry yet.
    pub(crate) fn is_proven(&self) -> bool {
        self.has_announced
    }

    pub(crate) fn state(&self, websub: Option<&WebSub>, now: Time) -> HubState {
        let Some(websub) = websub else {
            return HubState::Off;
        };
        // After a change of `reader_url`, pushes go to the old address until the next request.
        let reaches_us = |keys: &Keys| keys.prefix.starts_with(&callback_root(websub));
        match (now < self.lease_ends, self.probation) {
            (true, 0) if self.keys.as_ref().is_some_and(reaches_us) => HubState::Reliable,
            (true, 1..) => HubState::Unreliable,
            _ => HubState::Waiting,
        }
    }

    pub(crate) fn status(&self, websub: Option<&WebSub>, now: Time) -> HubStatus {
        HubStatus {
            host: self.link.hub.host_str().unwrap_or_default().to_owned(),
            state: self.state(websub, now),
            error: self.error.clone(),
        }
    }
}

/// One request to a hub.
pub(crate) struct HubRequest {
    pub hop: Redirects,
    pub form: String,
    is_first: bool,
    stage: Stage,
}

/// The token, whether the subscription is wanted, and the end of its lease.
#[derive(PartialEq, Eq)]
struct Stage(Option<Secret>, bool, Time);

fn callback_root(websub: &WebSub) -> String {
    websub.reader_url.origin().ascii_serialization() + CALLBACK_PATH
}

fn callback_prefix(websub: &WebSub, feed: FeedId) -> String {
    format!("{}/{feed}/", callback_root(websub))
}
