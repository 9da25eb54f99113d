//! Start-up after a kill: a request that may have been sent counts as one that failed (H5).
//! That also slows down a feed that makes us crash.

use super::feed::Feed;
use super::outcome::Fault;
use super::{article, demand};
use crate::bot::backoff::Jitter;
use crate::bot::reason::{Attempt, Outcome};
use crate::bot::records::{
    Change, FeedRecord, HostRecord, IconRecord, Intent, IntentId, Key, Outage, PageRecord, Subject,
};
use crate::bot::runtime::{Cx, Phase};

pub async fn recover(cx: Cx, intents: Vec<(IntentId, Intent)>) {
    let outage = cx.load::<Outage>(()).or_default().await;
    cx.connectivity.borrow_mut().outage = outage.get().clone();
    let _loaded_together: Vec<_> = (intents.iter())
        .map(|(_, intent)| {
            let feed = match intent.subject {
                Subject::Feed(id) => Some(cx.load::<FeedRecord>(id)),
                _ => None,
            };
            (cx.load::<HostRecord>(intent.host), feed)
        })
        .collect();
    for (id, intent) in intents {
        count_as_failed(&cx, intent).await;
        cx.record(Change::Delete(Key::Intent(id)));
    }
    demand::heed_releases(&cx).await;
    // New intents will reuse these ids.
    cx.committed().await;
    if cx.phase.get() == Phase::Restoring {
        cx.phase.set(Phase::Running);
    }
}

async fn count_as_failed(cx: &Cx, intent: Intent) {
    let kind = intent.subject.kind();
    // The latest that the exchange can have ended. That margin stands in for jitter.
    let ended = cx.time().min(intent.at + kind.limits().time);
    let (outcome, jitter) = (Outcome::Interrupted, Jitter::NONE);
    let attempt = Attempt {
        at: cx.now().wall_at(intent.at),
        lane: intent.lane,
        millis: 0,
        outcome,
    };
    let host = cx.load::<HostRecord>(intent.host).or_default().await;
    host.edit().note_request(kind, ended);
    match intent.subject {
        Subject::Feed(id) => {
            if let Some(feed) = Feed::of(cx, id, &cx.load(id).ready().await) {
                let fault = Fault::new(outcome, outcome);
                feed.conclude(attempt, |record| record.fail(ended, &fault, jitter));
            }
        }
        Subject::Page(key) => {
            if let Some(page) = cx.load::<PageRecord>(key).ready().await.existing() {
                page.edit().history.push(attempt);
                page.edit().fail(ended, outcome, None, jitter);
                article::offer(cx, &page);
            }
        }
        Subject::Hub(id) => {
            if let Some(feed) = Feed::of(cx, id, &cx.load(id).ready().await) {
                feed.edit_hub(|hub| hub.attempted(ended, Some(outcome.to_string()), jitter));
            }
        }
        Subject::Icon(key) => {
            if let Some(icon) = cx.load::<IconRecord>(key).ready().await.existing() {
                icon.edit().checked(ended, attempt);
            }
        }
        Subject::Candidate | Subject::Service => {}
    }
}
