//! Storing a feed that was read: its entries, validators, next refresh, pages and new address,
//! all in one commit (F2, F6).

use std::mem;

use super::article::Pages;
use super::feed::Feed;
use super::icon;
use super::outcome::Success;
use crate::address::Address;
use crate::bot::fetch::Fetch;
use crate::bot::lane::Lane;
use crate::bot::reason::Outcome;
use crate::bot::records::{AddressRecord, Change, Validators};
use crate::bot::runtime::{Cx, Held};

/// What was requested.
pub enum Source {
    /// The caller holds its lock.
    Feed(Feed),
    Address(Address),
}

/// Gives the feed that the response turned out to belong to.
pub async fn deliver(cx: &Cx, source: Source, fetch: &Fetch, success: Success) -> Feed {
    let attempt = fetch.attempt(success.outcome());
    let wants_pages = |feed: &Feed| feed.is_subscribed() || attempt.lane == Lane::FirstAdd;
    let is_wanted = !matches!(&source, Source::Feed(feed) if !wants_pages(feed));
    let links = success
        .document
        .as_ref()
        .map(|(summary, _)| &summary.pages[..]);
    let pages = Pages::load(cx, links.filter(|_| is_wanted).unwrap_or_default()).await;

    // Nothing below waits after it has changed a row. If the response turns out to belong to a
    // feed that another job is fetching, both are stored: the store matches each entry as it writes.
    let feed = match (source, fetch.new_address()) {
        (Source::Feed(feed), None) => feed,
        (Source::Feed(feed), Some(address)) => relocate(cx, feed, address, attempt.outcome).await,
        (Source::Address(address), moved) => find_or_create(cx, moved.unwrap_or(address)).await,
    };

    let (now, jitter) = (cx.now(), cx.jitter());
    let Success {
        head,
        was_conditional,
        document,
    } = success;
    feed.conclude(attempt, |record| {
        if let Some((summary, body)) = document {
            cx.record(Change::Entries {
                feed: feed.id,
                fetch: body.keep(),
            });
            if summary.complete {
                record
                    .validators
                    .replace(&head, summary.body_hash, was_conditional);
            } else {
                record.validators = Validators::default();
            }
            record.ttl = summary.ttl;
            record.describe(*summary, now.time);
        } else {
            record.validators.renew(&head);
        }
        let has_news = matches!(attempt.outcome, Outcome::Entries(1..));
        record.succeed(now.time, has_news, head.freshness(now.wall), jitter);
        if has_news {
            record.keep_for_previews();
        }
        // A first add searches for the icon itself, under rules of its own (C2).
        if attempt.lane == Lane::Scheduled {
            icon::queue_if_due(record, now.time);
        }
    });
    // The last subscriber may have left while the rows were loading.
    if wants_pages(&feed) {
        pages.queue(cx);
    }
    feed
}

/// The feed at `address`. The caller may change it before anything else runs.
pub async fn find_or_create(cx: &Cx, address: Address) -> Feed {
    let row = cx.load::<AddressRecord>(address.key()).or_default().await;
    Feed::at_or_create(cx, address, &row).await
}

/// Gives the feed that now has `address`: `feed`, or the one that it is merged into.
async fn relocate(cx: &Cx, feed: Feed, address: Address, outcome: Outcome) -> Feed {
    let old_key = feed.get().address.key();
    let (old, new) = (cx.load(old_key), cx.load(address.key()));
    let old: Held<AddressRecord> = old.or_default().await;
    let new: Held<AddressRecord> = new.or_default().await;
    let occupant = Feed::at(cx, &new).await;
    old.edit().feed = None;
    if let Some(into) = occupant {
        into.revive(address, &new);
        merge(cx, &feed, &into);
        cx.settle(feed.id, outcome);
        return into;
    }
    new.edit().feed = Some(feed.id);
    feed.edit(|record| record.address = address);
    cx.record(Change::Moved { feed: feed.id });
    feed
}

fn merge(cx: &Cx, from: &Feed, into: &Feed) {
    let (mut subscribers, mut category) = (Vec::new(), None);
    from.edit(|record| {
        subscribers = mem::take(&mut record.subscribers);
        category = record.category.take();
        record.merged_into = Some(into.id);
    });
    cx.record(Change::Merged {
        from: from.id,
        into: into.id,
    });
    if category.is_some() {
        cx.record(Change::Listed {
            feed: from.id,
            listed: false,
        });
        cx.record(Change::Listed {
            feed: into.id,
            listed: true,
        });
    }
    into.edit(|record| {
        record.subscribers.extend(subscribers);
        record.subscribers.sort_unstable();
        record.subscribers.dedup();
        record.category = record.category.take().or(category);
    });
}
