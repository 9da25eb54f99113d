//! Erasing a private feed that nobody subscribes to any more (S2).
//!
//! Its row stays, with nothing in it but its waits. So its id is not given out again, and a reader
//! who gives the same address once more finds those waits: see [`Feed::at_or_create`].

use super::feed::Feed;
use crate::address::Address;
use crate::bot::command::{Abandoned, Answer, Reply};
use crate::bot::records::{Change, FeedIcon, FeedRecord, Key, Validators};
use crate::bot::runtime::Cx;

pub async fn erase(cx: &Cx, feeds: Vec<Abandoned>) -> Answer {
    let loads: Vec<_> = feeds.iter().map(|one| cx.load(one.feed)).collect();
    for (Abandoned { feed: id, starred }, load) in feeds.into_iter().zip(loads) {
        let stored = load.ready().await;
        // A fetch that is in flight stores its outcome first, with any wait that it brings.
        let _lock = cx.lock(Key::Feed(id)).await;
        let Some(feed) = Feed::of(cx, id, &stored).filter(|feed| feed.get().is_abandoned()) else {
            continue;
        };
        let address = feed.get().address.clone();
        feed.edit(|record| record.erase(starred));
        cx.record(Change::Erased {
            feed: id,
            address: address.has_credentials().then(|| address.key()),
        });
    }
    Ok(Reply::Done)
}

impl FeedRecord {
    fn is_abandoned(&self) -> bool {
        let is_private = self.address.has_credentials() || self.address.is_erased();
        is_private && self.subscribers.is_empty()
    }

    fn erase(&mut self, starred: bool) {
        if starred {
            let host = self.address.expose().host_str().map(str::to_owned);
            self.title = self.title.take().or(host);
            self.icon.declared = None;
        } else {
            (self.title, self.site_url, self.icon) = (None, None, FeedIcon::default());
        }
        self.address = Address::erased();
        (self.validators, self.last_success) = (Validators::default(), None);
        // The error's own words may name the site.
        let outcome = self.history.0.last().map(|attempt| attempt.outcome);
        self.last_error = (self.last_error.take().and(outcome)).map(|outcome| outcome.to_string());
    }
}
