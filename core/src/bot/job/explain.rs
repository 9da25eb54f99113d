//! When the next request is, and which rule says so.

use std::time::Duration;

use url::Url;

use super::feed::Feed;
use crate::address;
use crate::bot::command::{Answer, BotStatus, Explanation, Refusal, Reply};
use crate::bot::fetch::{Host, Pace, Wait, robots_address};
use crate::bot::lane::{Kind, Lane};
use crate::bot::reason::Reason;
use crate::bot::records::{
    FeedId, FeedState, History, IconRecord, PageRecord, PageState, RobotsRecord, Subject, UrlKey,
};
use crate::bot::runtime::Cx;
use crate::time::Time;

pub async fn status(cx: &Cx) -> BotStatus {
    let mut status = cx.schedule.borrow_mut().status(cx.time());
    cx.traffic.borrow().add_to(&mut status);
    status.pass = cx.passes.borrow().newest();
    status.offline_since = cx.offline_since();
    let is_between_passes = !cx.policy.background && status.pass.is_none();
    if is_between_passes && status.feeds_due > 0 && status.offline_since.is_none() {
        status.lateness = lateness_between_passes(cx).await;
    }
    status
}

/// With no daemon and no pass, nothing is queued, so the stored waits have to tell.
async fn lateness_between_passes(cx: &Cx) -> Duration {
    let (now, mut lateness) = (cx.time(), Duration::ZERO);
    let overdue = cx.schedule.borrow().most_overdue(now);
    for (due, id) in overdue {
        if now.since(due) <= lateness {
            break;
        }
        if let Ok(feed) = Feed::find(cx, id).await {
            let url = feed.get().next_hop().url;
            let (host, pace) = host_of(cx, Subject::Feed(id), &url).await;
            let free = (host.wait(Lane::Scheduled, pace, due)).map_or(due, |wait| wait.until);
            lateness = lateness.max(now.since(free));
        }
    }
    lateness
}

pub async fn feed(cx: &Cx, id: FeedId) -> Answer {
    let feed = Feed::find(cx, id).await?;
    if feed.is_erased() {
        return Err(Refusal::Unknown);
    }
    let record = feed.get().clone();
    let (url, state) = (record.address.public(), record.slot.state.name());
    let mut explanation = about(
        url,
        Kind::Feed,
        state,
        Reason::NoSubscriber,
        &record.history,
    );
    explanation.last_error.clone_from(&record.last_error);
    if record.slot.subscribed {
        let own = Wait {
            until: record.next_fetch,
            reason: record.reason,
        };
        explanation.wait(
            cx,
            at_host(cx, Subject::Feed(feed.id), &record.next_hop().url, own).await,
        );
    }
    let next = (explanation.next_fetch).filter(|_| record.slot.state == FeedState::Ok);
    explanation.forecast = next.map(|next| record.forecast(cx, next));
    explanation.hub = (record.hub).map(|hub| hub.status(cx.policy.websub.as_ref(), cx.time()));
    Ok(Reply::Explained(explanation))
}

pub async fn url(cx: &Cx, url: Url) -> Answer {
    let url = address::fetchable(url).ok_or(Refusal::Unknown)?;
    let key = UrlKey::of(&url);
    let (page, icon) = (cx.load::<PageRecord>(key), cx.load::<IconRecord>(key));
    let page = page.ready().await.get().map(|page| page.clone());
    let icon = icon.ready().await.get().map(|icon| icon.clone());
    Ok(Reply::Explained(match (page, icon) {
        // The row's own address may have been erased.
        (Some(page), _) => of_page(cx, key, PageRecord { url, ..page }).await,
        (None, Some(icon)) => of_icon(cx, icon),
        (None, None) => return Err(Refusal::Unknown),
    }))
}

async fn of_page(cx: &Cx, key: UrlKey, page: PageRecord) -> Explanation {
    let (state, reason, until) = match page.state {
        PageState::Done { .. } => ("done", Reason::PageDone, None),
        PageState::Queued { .. } if !cx.policy.previews => ("queued", Reason::PreviewsOff, None),
        PageState::Queued {
            failures: 0, due, ..
        } => ("queued", Reason::PageQueued, Some(due)),
        PageState::Queued { due, .. } => ("retrying", Reason::PageRetry, Some(due)),
        PageState::Resting { until, reason } => match reason {
            Reason::PageFailed => ("failed", reason, Some(until)),
            Reason::PageDisallowed => ("blocked", reason, Some(until)),
            Reason::PageSkipped => ("skipped", reason, None),
            _ => ("resting", reason, Some(until)),
        },
    };
    let mut explanation = about(page.url.clone(), Kind::Page, state, reason, &page.history);
    if let Some(until) = until {
        let own = Wait { until, reason };
        explanation.wait(
            cx,
            at_host(cx, Subject::Page(key), &page.next_hop().url, own).await,
        );
    }
    explanation
}

fn of_icon(cx: &Cx, icon: IconRecord) -> Explanation {
    let (state, reason) = if icon.found {
        ("found", Reason::IconKept)
    } else {
        ("missing", Reason::IconMissing)
    };
    let mut explanation = about(icon.url, Kind::Icon, state, reason, &icon.history);
    explanation.wait(
        cx,
        Wait {
            until: icon.next_check,
            reason,
        },
    );
    explanation
}

fn about(url: Url, kind: Kind, state: &str, reason: Reason, history: &History) -> Explanation {
    let last_failure = history
        .0
        .last()
        .filter(|attempt| !attempt.outcome.is_success());
    Explanation {
        url,
        kind,
        state: state.to_owned(),
        next_fetch: None,
        reason,
        last_error: last_failure.map(|attempt| attempt.outcome.to_string()),
        history: history.0.clone(),
        forecast: None,
        hub: None,
    }
}

impl Explanation {
    fn wait(&mut self, cx: &Cx, wait: Wait) {
        let next = (wait.until < Time::NEVER).then(|| wait.until.max(cx.time()));
        self.next_fetch = next.map(|next| cx.now().wall_at(next));
        self.reason = wait.reason;
    }
}

/// The subject's `own` wait, or its host's if that is longer. Where the host spaces our requests,
/// a feed also waits for those that go before it.
async fn at_host(cx: &Cx, subject: Subject, url: &Url, own: Wait) -> Wait {
    let (host, pace) = host_of(cx, subject, url).await;
    let now = cx.time();
    let mut wait = host.wait(Lane::Scheduled, pace, now);
    if let Some(pause) = wait.filter(|wait| wait.reason == Reason::Paused) {
        return pause;
    }
    if let (Subject::Feed(feed), Some((gap, reason))) = (subject, host.spacing(pace)) {
        for due in cx.schedule.borrow().due_ahead_of(feed) {
            let until = wait.map_or(now, |wait| wait.until).max(due) + gap;
            wait = Some(Wait { until, reason });
        }
    }
    let wait = wait.filter(|wait| own.until < wait.until).unwrap_or(own);
    let reason = match cx.offline_since() {
        Some(_) if own.until <= now => Reason::Offline,
        // The rule that makes up most of the wait is the one to name.
        _ if wait.until.since(own.until) < own.until.since(now) => own.reason,
        _ => wait.reason,
    };
    Wait { reason, ..wait }
}

async fn host_of(cx: &Cx, subject: Subject, url: &Url) -> (Host, Pace) {
    let robots = cx.load::<RobotsRecord>(UrlKey::of(&robots_address(url)));
    let (host, robots) = (Host::load(cx, url).await, robots.ready().await);
    let delay = robots
        .get()
        .and_then(|robots| robots.rules.crawl_delay(subject.kind()));
    (host, subject.pace(delay))
}
