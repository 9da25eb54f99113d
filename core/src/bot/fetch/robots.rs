//! Having an origin's robots.txt at hand: read once for all who wait, then kept (R1, R5).

use url::Url;

use super::host::Host;
use super::host_slot::Response;
use super::pacing::{Pace, Wait};
use super::{FetchError, WaitPolicy};
use crate::bot::http::FailureKind;
use crate::bot::lane::{Kind, Lane};
use crate::bot::policy;
use crate::bot::protocol::{ParseAs, Parsed};
use crate::bot::reason::Reason;
use crate::bot::records::{Key, Redirects, RobotsRecord, UrlKey};
use crate::bot::robots::Rules;
use crate::bot::runtime::{Cx, Held, Stored};
use crate::time::Time;

enum RobotsOutcome {
    Good(Rules),
    TooManyRequests,
    Unreadable,
}

pub fn address_for(url: &Url) -> Url {
    let mut address = url.clone();
    address.set_path("/robots.txt");
    address.set_query(None);
    address
}

impl RobotsRecord {
    pub(crate) fn allows(&self, kind: Kind, url: &Url) -> bool {
        !self.in_force || self.rules.allows(kind, url)
    }

    fn after(last: Option<&RobotsRecord>, outcome: RobotsOutcome, now: Time) -> RobotsRecord {
        let last_rules = || last.map(|last| last.rules.clone()).unwrap_or_default();
        let (lifetime, rules, in_force) = match outcome {
            RobotsOutcome::Good(rules) => (policy::ROBOTS_LIFETIME, rules, true),
            RobotsOutcome::TooManyRequests => (policy::ROBOTS_RETRY, last_rules(), true),
            RobotsOutcome::Unreadable => (policy::ROBOTS_RETRY, last_rules(), false),
        };
        RobotsRecord {
            expires: now + lifetime,
            rules,
            in_force,
        }
    }
}

/// The robots.txt for `url`, which is read first unless the stored one is fresh.
pub async fn consult(
    cx: &Cx,
    url: &Url,
    lane: Lane,
    wait_policy: WaitPolicy,
) -> Result<Held<RobotsRecord>, FetchError> {
    let address = address_for(url);
    let key = UrlKey::of(&address);
    let stored: Stored<RobotsRecord> = cx.load(key).ready().await;
    let fresh = || {
        stored
            .existing()
            .filter(|held| cx.time() < held.get().expires)
    };
    if let Some(record) = fresh() {
        return Ok(record);
    }
    let _lock = wait_policy.queue_for(cx, cx.lock(Key::Robots(key))).await?;
    if let Some(record) = fresh() {
        return Ok(record);
    }
    // Boxed, so that the many jobs that find the file fresh do not carry the state of a read.
    let outcome = Box::pin(read(cx, Redirects::start(address), lane, wait_policy)).await?;
    let record = RobotsRecord::after(stored.get().as_deref(), outcome, cx.time());
    Ok(stored.put(record))
}

/// Its hops consult no robots.txt themselves, or two hosts could wait on each other.
async fn read(
    cx: &Cx,
    mut redirects: Redirects,
    lane: Lane,
    wait_policy: WaitPolicy,
) -> Result<RobotsOutcome, FetchError> {
    let kind = Kind::Robots;
    loop {
        let is_first_hop = redirects.hops == 0;
        let pace = Pace {
            kind,
            page: None,
            crawl_delay: None,
            within_host: false,
            // A read that has to wait starts again, so a paced hop would never be reached.
            is_paced: is_first_hop,
        };
        let host = Host::load(cx, &redirects.url).await;
        let slot = match wait_policy.take_slot(cx, lane, &host, pace).await {
            // Another host's pause must not stop this one for good.
            Err(wait) if wait.reason == Reason::Paused && !is_first_hop => {
                return Ok(RobotsOutcome::Unreadable);
            }
            slot => slot?,
        };
        let response = match slot.send(redirects.request(lane, kind)).await {
            Ok(response) => response,
            Err(FetchError::Failed(failure)) if failure.kind == FailureKind::Lost => {
                return Err(read_again(cx));
            }
            Err(FetchError::Failed(failure))
                if failure.kind != FailureKind::Refused || !is_first_hop =>
            {
                return Ok(RobotsOutcome::Unreadable);
            }
            // It was our own doing. Nothing was learnt about the site, so nothing is remembered.
            Err(error) => return Err(error),
        };
        match redirects.follow(&response.head, cx.now().wall) {
            Some(Ok(next)) => redirects = next,
            Some(Err(_)) => return Ok(RobotsOutcome::Unreadable),
            None => return cx.held_up_by(judge(cx, response)).await,
        }
    }
}

/// A response that we lost ourselves must not count as an unreadable file, which lifts its rules.
fn read_again(cx: &Cx) -> FetchError {
    Wait::breather(cx, Reason::Resources).into()
}

async fn judge(cx: &Cx, response: Response) -> Result<RobotsOutcome, FetchError> {
    Ok(match (response.head.status, response.body) {
        (_, Some(body)) => match body.parse(ParseAs::Robots).await {
            Parsed::Robots(rules) => RobotsOutcome::Good(rules),
            Parsed::Failed(failure) if failure.kind == FailureKind::Lost => {
                return Err(read_again(cx));
            }
            _ => RobotsOutcome::Unreadable,
        },
        (429, _) => RobotsOutcome::TooManyRequests,
        (400..=499, _) => RobotsOutcome::Good(Rules::default()),
        _ => RobotsOutcome::Unreadable,
    })
}
