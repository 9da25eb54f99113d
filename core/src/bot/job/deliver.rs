//! Storing a feed that was read: its entries, validators, next refresh, pages and new address,
//! all in one commit (F2, F6).

use std::mem;

use super::article::Pages;
use super::feed::Feed;
use super::full_text::Articles;
use super::icon;
use super::outcome::Success;
use crate::address::Address;
use crate::bot::fetch::Fetch;
use crate::bot::lane::Lane;
use crate::bot::reason::Outcome;
use crate::bot::records::{AddressRecord, Change, FeedIcon, FeedId, Validators};
use crate::bot::runtime::{Cx, Held};

/// What was requested.
pub enum Source {
    /// The caller holds its lock.
    Feed(Feed),
    Address(Address),
}

/// What a new address did to the feed that was requested (F6).
#[derive(Clone, Copy, PartialEq, Eq)]
enum Relocation {
    Moved,
    MergedFrom(FeedId),
}

/// Gives the feed that the response turned out to belong to.
pub async fn deliver(cx: &Cx, source: Source, fetch: &Fetch, success: Success) -> Feed {
    let attempt = fetch.attempt(success.outcome());
    let is_for_reader = |feed: &Feed| feed.is_subscribed() || attempt.lane == Lane::FirstAdd;
    let had_subscriber = !matches!(&source, Source::Feed(feed) if !is_for_reader(feed));
    let links = success
        .document
        .as_ref()
        .map(|(summary, _)| &summary.pages[..]);
    let pages = Pages::load(cx, links.filter(|_| had_subscriber).unwrap_or_default()).await;
    let summary = success.document.as_ref().map(|(summary, _)| &**summary);
    let articles = Articles::load(cx, summary.filter(|_| had_subscriber)).await;

    // Nothing below waits after it has changed a row. If the response turns out to belong to a
    // feed that another job is fetching, both are stored: the store matches each entry as it writes.
    let (feed, relocation) = match (source, fetch.new_address()) {
        (Source::Feed(feed), None) => (feed, None),
        (Source::Feed(feed), Some(address)) => {
            let (feed, relocation) = relocate(cx, feed, address, attempt.outcome).await;
            (feed, Some(relocation))
        }
        (Source::Address(address), moved) => {
            (find_or_create(cx, moved.unwrap_or(address)).await, None)
        }
    };
    let is_wanted = is_for_reader(&feed);

    let now = cx.now();
    let Success {
        head,
        was_conditional,
        document,
    } = success;
    // They need not be new: a former reader's stars may have kept them all.
    let has_entries = (document.as_ref()).is_some_and(|(summary, _)| !summary.dates.is_empty());
    feed.conclude(attempt, |record| {
        record.learn(cx, fetch, &head, document.as_ref().map(|it| &*it.0));
        if let Some((summary, body)) = document {
            cx.record(Change::Entries {
                feed: feed.id,
                fetch: body.keep(),
                moved: relocation == Some(Relocation::Moved),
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
        if is_wanted && mem::take(&mut record.dormant) {
            cx.record(Change::Resumed(feed.id));
        }
        record.succeed(cx);
        if has_entries {
            record.keep_for_previews();
        }
        // A first add searches for the icon itself, under rules of its own (C2).
        if attempt.lane == Lane::Scheduled {
            icon::queue_if_due(record, now.time);
        }
    });
    // This follows the entries, so that the merge finds those that are in both feeds.
    if let Some(Relocation::MergedFrom(from)) = relocation {
        let into = feed.id;
        cx.record(Change::Merged { from, into });
    }
    if is_wanted {
        // First, so that a page which both queue keeps the image that it had.
        articles.queue(cx, feed.id);
        pages.queue(cx, feed.id);
    }
    feed
}

/// The feed at `address`. The caller may change it before anything else runs.
pub async fn find_or_create(cx: &Cx, address: Address) -> Feed {
    let row = cx.load::<AddressRecord>(address.key()).or_default().await;
    Feed::at_or_create(cx, address, &row).await
}

/// Gives the feed that now has `address`: `feed`, or the one that it is merged into.
async fn relocate(cx: &Cx, feed: Feed, address: Address, outcome: Outcome) -> (Feed, Relocation) {
    let old_key = feed.get().address.key();
    let (old, new) = (cx.load(old_key), cx.load(address.key()));
    let old: Held<AddressRecord> = old.or_default().await;
    let new: Held<AddressRecord> = new.or_default().await;
    let occupant = Feed::at(cx, &new).await;
    old.edit().feed = None;
    if let Some(into) = occupant {
        into.revive(address);
        merge(&feed, &into);
        cx.settle(feed.id, outcome);
        return (into, Relocation::MergedFrom(feed.id));
    }
    new.edit().feed = Some(feed.id);
    feed.edit(|record| {
        // Whoever ran the old address must have no say in what the new one's readers see.
        (record.title, record.icon) = (None, FeedIcon::default());
        record.unlearn();
        record.address = address;
    });
    (feed, Relocation::Moved)
}

fn merge(from: &Feed, into: &Feed) {
    let (mut subscribed, mut listed) = (false, false);
    from.edit(|record| {
        subscribed = mem::take(&mut record.slot.subscribed);
        listed = mem::take(&mut record.listed);
        record.merged_into = Some(into.id);
    });
    into.edit(|record| {
        if subscribed {
            record.claim();
        }
        record.listed |= listed;
    });
}
