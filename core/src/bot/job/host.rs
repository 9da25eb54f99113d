//! An operator looks at one host, pauses or slows it, or has its robots.txt read again (H7).

use std::collections::BTreeSet;

use url::Url;

use super::feed::Feed;
use crate::bot::fetch::{self, Host, WaitPolicy, robots_address};
use crate::bot::hosts::{HostChange, HostName, HostReport, RobotsReport};
use crate::bot::lane::{Kind, Lane};
use crate::bot::policy;
use crate::bot::records::{
    Controls, FeedId, FeedRecord, FeedState, HostKey, HostRecord, RobotsRecord, Slot, UrlKey,
};
use crate::bot::runtime::{Cx, Event, Held};

/// Feeds whose rows are loaded together.
const FEEDS_AT_ONCE: usize = 4096;

pub async fn change(cx: &Cx, name: &HostName, change: HostChange) {
    let key = name.key();
    let record = cx.load::<HostRecord>(key).or_default().await;
    {
        let mut record = record.edit();
        record.name = Some(name.to_string());
        let controls = &mut record.controls;
        controls.paused = change.paused.unwrap_or(controls.paused);
        controls.delay = (change.delay.or(controls.delay)).filter(|delay| !delay.is_zero());
        cx.schedule.borrow_mut().note_pause(key, controls.paused);
    }
    cx.notify(Event::HostChanged(key));
    if change.reread_robots {
        reread_robots(cx, name).await;
    }
    // Work that was put off finds out for itself what it must wait for now.
    cx.schedule.borrow_mut().reconsider(key);
    cx.notify(Event::Progress);
}

/// A file that cannot be read now, as while the host is paused, is read before the next request.
async fn reread_robots(cx: &Cx, name: &HostName) {
    let files = robots_files(cx, name, &feeds_at(cx, name.key(), |_| true)).await;
    for (_, file) in &files {
        file.edit().expires = cx.time();
    }
    let wait_policy = WaitPolicy::Until(cx.time() + policy::PREVIEW_PATIENCE);
    for (url, _) in &files {
        drop(fetch::consult_robots(cx, url, Lane::Scheduled, wait_policy).await);
    }
    // A blocked feed waits for the old file to expire, and it now has.
    let blocked = feeds_at(cx, name.key(), |slot| slot.state == FeedState::Blocked);
    for chunk in blocked.chunks(FEEDS_AT_ONCE) {
        for feed in load_feeds(cx, chunk).await {
            if feed.get().slot.state == FeedState::Blocked {
                feed.edit(|record| record.block(cx.time()));
            }
        }
        cx.committed().await;
    }
}

/// An erased feed must not leave its host's name behind, unless the operator has a setting for it.
pub async fn forget_name(cx: &Cx, url: &Url) {
    let record = cx.load::<HostRecord>(HostKey::of(url)).or_default().await;
    if record.get().name.is_some() && record.get().controls == Controls::default() {
        record.edit().name = None;
    }
}

pub async fn report(cx: &Cx, name: &HostName) -> HostReport {
    let feeds = feeds_at(cx, name.key(), |_| true);
    let files = robots_files(cx, name, &feeds).await;
    let host = Host::load(cx, name.url()).await;
    let (record, now) = (host.record.get(), cx.now());
    let robots = files.into_iter().map(|(url, file)| {
        let file = file.get();
        RobotsReport {
            url,
            expires: now.wall_at(file.expires),
            in_force: file.in_force,
            crawl_delay: file.rules.crawl_delay(Kind::Page),
            names_us: file.rules.names_us(),
            rules: file.rules.lines().collect(),
        }
    });
    let hold = record.holds.first().filter(|hold| now.time < hold.until);
    let domain = fetch::domain_of(name.url()).map(str::to_owned);
    HostReport {
        name: name.to_string(),
        controls: record.controls,
        last_request: record.last_request.map(|at| now.wall_at(at)),
        hold_until: hold.map(|hold| now.wall_at(hold.until)),
        pace: record.pace.gap(now.time),
        domain_pace: domain.zip(host.domain_gap()),
        spares_pages: record.sampling.is_sparing(),
        concurrency: cx.policy.concurrency(host.key),
        robots: robots.collect(),
        days: record.activity.recent(now.wall).collect(),
        feeds,
    }
}

fn feeds_at(cx: &Cx, host: HostKey, wanted: fn(&Slot) -> bool) -> Vec<FeedId> {
    let schedule = cx.schedule.borrow();
    let here = (schedule.slots()).filter(|(_, slot)| slot.host == host && wanted(slot));
    here.map(|(id, _)| id).collect()
}

async fn load_feeds(cx: &Cx, ids: &[FeedId]) -> Vec<Feed> {
    let loads: Vec<_> = ids.iter().map(|id| cx.load::<FeedRecord>(*id)).collect();
    let mut feeds = Vec::with_capacity(ids.len());
    for (id, load) in ids.iter().zip(loads) {
        feeds.extend(Feed::of(cx, *id, &load.ready().await));
    }
    feeds
}

/// The files that we hold for the host: at the usual ports, and at those of its first feeds.
async fn robots_files(
    cx: &Cx,
    name: &HostName,
    feeds: &[FeedId],
) -> Vec<(Url, Held<RobotsRecord>)> {
    let feeds = load_feeds(cx, &feeds[..feeds.len().min(FEEDS_AT_ONCE)]).await;
    let of_feeds = feeds.iter().map(|feed| feed.get().next_hop().url);
    let origins = name.usual_origins().chain(of_feeds);
    let addresses: BTreeSet<Url> = origins.map(|url| robots_address(&url)).collect();
    let mut files = Vec::new();
    for url in addresses {
        let file = cx.load(UrlKey::of(&url)).ready().await.existing();
        files.extend(file.map(|file| (url, file)));
    }
    files
}
