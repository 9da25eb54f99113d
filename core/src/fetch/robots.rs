//! Having an origin's robots.txt at hand: read once for all who wait, then kept (R1, R5).

use url::Url;

use super::pacing::Pace;
use super::wire::Response;
use super::{Patience, Setback};
use crate::http::{Failure, FailureKind, Request};
use crate::lane::{Kind, Lane};
use crate::policy;
use crate::protocol::{Digest, Recipe};
use crate::records::{HostKey, HostRecord, Key, RobotsRecord, Trail, UrlKey};
use crate::robots::Rules;
use crate::runtime::{Cx, Held, Stored};
use crate::time::Time;

enum Reading {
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

    fn after(last: Option<&RobotsRecord>, reading: Reading, now: Time) -> RobotsRecord {
        let last_rules = || last.map(|last| last.rules.clone()).unwrap_or_default();
        let (lifetime, rules, in_force) = match reading {
            Reading::Good(rules) => (policy::ROBOTS_LIFETIME, rules, true),
            Reading::TooManyRequests => (policy::ROBOTS_RETRY, last_rules(), true),
            Reading::Unreadable => (policy::ROBOTS_RETRY, last_rules(), false),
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
    patience: Patience,
) -> Result<Held<RobotsRecord>, Setback> {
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
    let _lock = patience.queue_for(cx, cx.lock(Key::Robots(key))).await?;
    if let Some(record) = fresh() {
        return Ok(record);
    }
    // Boxed, so that the many jobs that find the file fresh do not carry the state of a read.
    let reading = Box::pin(read(cx, Trail::start(address), lane, patience)).await?;
    let record = RobotsRecord::after(stored.get().as_deref(), reading, cx.time());
    Ok(stored.put(record))
}

/// Its hops consult no robots.txt themselves, or two hosts could wait on each other.
async fn read(
    cx: &Cx,
    mut trail: Trail,
    lane: Lane,
    patience: Patience,
) -> Result<Reading, Setback> {
    let kind = Kind::Robots;
    let pace = Pace {
        kind,
        page: None,
        crawl_delay: None,
    };
    loop {
        let host = HostKey::of(&trail.url);
        let record = cx.load::<HostRecord>(host).or_default().await;
        let wire = patience
            .open_wire(cx, lane, (host, &record), pace, false)
            .await?;
        let response = match wire
            .send(Request::plain(trail.url.clone(), lane, kind))
            .await
        {
            Ok(response) => response,
            // Nothing was learnt about the site, so nothing is remembered.
            Err(failure) if is_our_doing(&failure, &trail) => return Err(Setback::of(cx, failure)),
            Err(_) => return Ok(Reading::Unreadable),
        };
        match trail.follow(&response.head) {
            Some(Ok(next)) => trail = next,
            Some(Err(_)) => return Ok(Reading::Unreadable),
            None => return Ok(cx.held_up_by(judge(response)).await),
        }
    }
}

fn is_our_doing(failure: &Failure, trail: &Trail) -> bool {
    failure.kind == FailureKind::Local || failure.kind == FailureKind::Refused && trail.hops == 0
}

async fn judge(response: Response) -> Reading {
    match (response.head.status, response.body) {
        (_, Some(body)) => match body.digest(Recipe::Robots).await {
            Digest::Robots(rules) => Reading::Good(rules),
            _ => Reading::Unreadable,
        },
        (429, _) => Reading::TooManyRequests,
        (400..=499, _) => Reading::Good(Rules::default()),
        _ => Reading::Unreadable,
    }
}
