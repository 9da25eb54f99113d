//! Which feeds are wanted (rule F1). Changing that sends no request.
//!
//! The bot does not know who wants a feed. An add or an import brings a [`Claim`], which the bot
//! hands back in the commit that makes the feed wanted. When a feed's last subscriber leaves, that
//! same commit stores a release, which the bot heeds at once or at its next start.

use std::collections::BTreeMap;

use super::feed::Feed;
use crate::address::{Address, Typed};
use crate::bot::command::{Answer, Placeholder, Reply};
use crate::bot::reason::Reason;
use crate::bot::records::{AddressRecord, Change, Claim, FeedRecord, Key, Releases};
use crate::bot::runtime::{Cx, Event, Held};

pub fn claim(cx: &Cx, feed: &Feed, claim: Claim) {
    feed.edit(FeedRecord::claim);
    let feed = feed.id;
    cx.record(Change::Claimed { feed, claim });
}

pub async fn import(cx: &Cx, feeds: Vec<(Typed, Claim)>) -> Answer {
    let loads: Vec<_> = feeds
        .iter()
        .map(|(typed, _)| cx.load(typed.address.key()))
        .collect();
    let mut rows: Vec<Held<AddressRecord>> = Vec::with_capacity(loads.len());
    for load in loads {
        rows.push(load.or_default().await);
    }
    let known = rows.iter().filter_map(|row| row.get().feed);
    let _loaded_together: BTreeMap<_, _> =
        known.map(|id| (id, cx.load::<FeedRecord>(id))).collect();

    let mut claimed = Vec::with_capacity(feeds.len());
    for ((Typed { address, fallback }, new_claim), row) in feeds.into_iter().zip(&rows) {
        let feed = Feed::at_or_create(cx, address, row).await;
        let (is_idle, is_healthy) = (!feed.is_subscribed(), feed.get().slot.state.is_healthy());
        // A feed that was failing when its last subscriber left still has its wait to sit out.
        if is_idle && is_healthy {
            feed.edit(|record| {
                (record.next_fetch, record.reason) = (cx.time(), Reason::Imported);
                record.wait_at_least(None);
            });
        }
        claim(cx, &feed, new_claim);
        // A reader who wrote `https` is never moved to `http` by another who wrote no scheme.
        if is_idle || fallback.is_none() {
            feed.edit(|record| record.set_fallback(fallback));
        }
        claimed.push(feed.id);
    }
    Ok(Reply::Subscribed(claimed))
}

pub async fn register(cx: &Cx, feeds: Vec<(Address, Claim)>) -> Answer {
    let mut claimed = Vec::with_capacity(feeds.len());
    for (address, claim) in feeds {
        let row: Held<AddressRecord> = cx.load(address.key()).or_default().await;
        let feed = Feed::at_or_create(cx, address, &row).await;
        feed.edit(|record| record.claims += 1);
        let feed = feed.id;
        cx.record(Change::Claimed { feed, claim });
        claimed.push(feed);
    }
    Ok(Reply::Subscribed(claimed))
}

pub fn reserve(cx: &Cx, feeds: Vec<Placeholder>) -> Answer {
    let create = |Placeholder { title, site_url }| {
        let mut record = FeedRecord::new(Address::erased(), None);
        (record.title, record.site_url) = (Some(title), site_url);
        Feed::insert(cx, record).id
    };
    Ok(Reply::Subscribed(feeds.into_iter().map(create).collect()))
}

/// Stops refreshing the feeds that have been released.
pub async fn heed_releases(cx: &Cx) {
    let _lock = cx.lock(Key::Releases).await;
    loop {
        let Releases(releases) = cx.load::<Releases>(()).or_default().await.get().clone();
        if releases.is_empty() {
            return;
        }
        let loads = Vec::from_iter(releases.iter().map(|(id, _)| cx.load(*id)));
        for ((id, claims), load) in releases.into_iter().zip(loads) {
            // After a later claim, that claim's own commit decides whether the feed is wanted.
            let feed = Feed::of(cx, id, &load.ready().await)
                .filter(|feed| feed.is_subscribed() && feed.get().claims == claims);
            if let Some(feed) = feed {
                feed.edit(FeedRecord::release);
                cx.record(Change::Dormant(id));
            }
            cx.record(Change::ReleaseHeeded { feed: id, claims });
        }
        // A pass may have been waiting for these feeds.
        cx.notify(Event::Progress);
        cx.committed().await;
    }
}

impl FeedRecord {
    pub(super) fn claim(&mut self) {
        self.slot.subscribed = true;
        self.claims += 1;
    }

    fn set_fallback(&mut self, fallback: Option<Address>) {
        if self.fallback.is_some() && self.alternatives.first() == self.fallback.as_ref() {
            (self.alternatives, self.redirects) = (Vec::new(), None);
        }
        self.fallback = fallback;
    }

    fn release(&mut self) {
        (self.slot.subscribed, self.dormant) = (false, true);
        self.keep_for_previews();
    }
}
