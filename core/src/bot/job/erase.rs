//! Erasing feeds that nobody needs, and deleting rows that say nothing any more.
//!
//! An erased feed's row stays, with nothing in it but its waits. So its id is not given out again,
//! and a reader who gives the same address once more finds those waits: see [`Feed::at_or_create`].

use super::feed::Feed;
use super::{article, demand, host};
use crate::address::Address;
use crate::bot::command::{Answer, Erasure, Reply};
use crate::bot::records::{
    AddressRecord, Change, FeedIcon, FeedRecord, HostRecord, IconRecord, Key, PageRecord,
    PageState, RobotsRecord, UrlKey, Validators,
};
use crate::bot::runtime::{Cx, Record};

pub async fn erase(cx: &Cx, erasures: Vec<Erasure>) -> Answer {
    demand::heed_releases(cx).await;
    let loads: Vec<_> = erasures.iter().map(|one| cx.load(one.feed)).collect();
    for (erasure, load) in erasures.into_iter().zip(loads) {
        let (id, stored) = (erasure.feed, load.ready().await);
        // A fetch that is in flight stores its outcome first, with any wait that it brings.
        let _lock = cx.lock(Key::Feed(id)).await;
        article::erase_pages(cx, &erasure.pages).await;
        let is_unneeded = |feed: &Feed| {
            !feed.is_subscribed() && !feed.get().listed && feed.get().claims == erasure.claims
        };
        if let Some(feed) = Feed::of(cx, id, &stored).filter(is_unneeded) {
            let address = feed.get().address.clone();
            let named = [Some(address.public()), feed.get().site_url.clone()];
            feed.edit(|record| record.erase(erasure.keep_name));
            cx.record(Change::Erased { feed: id, address });
            for url in named.iter().flatten() {
                host::forget_name(cx, url).await;
            }
        }
    }
    Ok(Reply::Done)
}

/// Each row is judged again here, since a job may have revived it after it was picked.
pub async fn prune(cx: &Cx, keys: Vec<Key>) -> Answer {
    for key in keys {
        let now = cx.time();
        match key {
            Key::Address(key) => {
                unlink_if_erased(cx, key).await;
                delete_if(cx, key, |row: &AddressRecord| row.is_spent(now)).await;
            }
            Key::Host(key) => delete_if(cx, key, |row: &HostRecord| row.is_spent(cx.now())).await,
            Key::Robots(key) => delete_if(cx, key, |row: &RobotsRecord| row.is_spent(now)).await,
            Key::Page(key) => {
                let is_done = |row: &PageRecord| matches!(row.state, PageState::Done { .. });
                delete_if(cx, key, |row| is_done(row) || row.is_spent(now)).await;
            }
            Key::Icon(key) => delete_if(cx, key, |row: &IconRecord| row.next_check <= now).await,
            _ => {}
        }
    }
    Ok(Reply::Done)
}

async fn delete_if<T: Record>(cx: &Cx, id: T::Id, is_spent: impl FnOnce(&T) -> bool) {
    let stored = cx.load::<T>(id).ready().await;
    if stored.get().is_some_and(|row| is_spent(&row)) {
        stored.delete_unless_held();
    }
}

/// The hash of an erased address goes too, since a password or token could be guessed against it.
async fn unlink_if_erased(cx: &Cx, key: UrlKey) {
    let row = cx.load::<AddressRecord>(key).or_default().await;
    let feed = Feed::at(cx, &row).await;
    if feed.is_some_and(|feed| feed.get().is_forgettable(cx.time())) {
        row.edit().feed = None;
        cx.committed().await;
    }
}

impl FeedRecord {
    fn erase(&mut self, keep_name: bool) {
        if keep_name {
            let host = self.address.expose().host_str().map(str::to_owned);
            self.title = self.title.take().or(host);
            self.icon.declared = None;
        } else {
            (self.title, self.site_url, self.icon) = (None, None, FeedIcon::default());
        }
        self.address = Address::erased();
        self.unlearn();
        (self.validators, self.last_success) = (Validators::default(), None);
        // The error's own words may name the site.
        let outcome = self.history.0.last().map(|attempt| attempt.outcome);
        self.last_error = (self.last_error.take().and(outcome)).map(|outcome| outcome.to_string());
    }
}
