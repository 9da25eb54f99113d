//! Changing who subscribes to what, which sends no request (F1, F9).

use std::collections::BTreeMap;

use super::feed::Feed;
use crate::address::Address;
use crate::bot::command::{Answer, Refusal, Reply, Subscribed};
use crate::bot::reason::Reason;
use crate::bot::records::{
    AccountId, AddressRecord, Change, FeedId, FeedRecord, SubscriptionSettings,
};
use crate::bot::runtime::{Cx, Event, Held};

pub fn subscribe(
    cx: &Cx,
    account: AccountId,
    feed: &Feed,
    filing: SubscriptionSettings,
) -> Result<Subscribed, Refusal> {
    if cx.closed_accounts.borrow().contains(&account) {
        return Err(Refusal::Failed("the account has been removed".into()));
    }
    let place = feed.get().subscribers.binary_search(&account);
    if let Err(index) = place {
        feed.edit(|record| record.subscribers.insert(index, account));
        cx.record(Change::Subscribed {
            account,
            feed: feed.id,
            filing,
        });
    }
    Ok(Subscribed {
        feed: feed.id,
        already: place.is_ok(),
    })
}

pub async fn import(
    cx: &Cx,
    account: AccountId,
    feeds: Vec<(Address, SubscriptionSettings)>,
) -> Answer {
    let loads: Vec<_> = feeds
        .iter()
        .map(|(address, _)| cx.load(address.key()))
        .collect();
    let mut rows: Vec<Held<AddressRecord>> = Vec::with_capacity(loads.len());
    for load in loads {
        rows.push(load.or_default().await);
    }
    let known = rows.iter().filter_map(|row| row.get().feed);
    let _loaded_together: BTreeMap<_, _> =
        known.map(|id| (id, cx.load::<FeedRecord>(id))).collect();

    let mut subscribed = Vec::with_capacity(feeds.len());
    for ((address, filing), row) in feeds.into_iter().zip(&rows) {
        let feed = Feed::at_or_create(cx, address, row).await;
        let (is_idle, is_healthy) = (!feed.is_subscribed(), feed.get().slot.state.is_healthy());
        // A feed that was failing when its last subscriber left still has its wait to sit out.
        if is_idle && is_healthy {
            feed.edit(|record| {
                (record.next_fetch, record.reason) = (cx.time(), Reason::Imported);
                record.wait_at_least(None);
            });
        }
        subscribed.push(subscribe(cx, account, &feed, filing)?);
    }
    Ok(Reply::Subscribed(subscribed))
}

pub async fn unsubscribe(cx: &Cx, account: AccountId, feeds: Vec<FeedId>) -> Answer {
    let _loaded_together: Vec<_> = feeds.iter().map(|id| cx.load::<FeedRecord>(*id)).collect();
    for id in feeds {
        let feed = Feed::find(cx, id).await?;
        let place = feed.get().subscribers.binary_search(&account);
        if let Ok(index) = place {
            feed.edit(|record| {
                record.subscribers.remove(index);
                record.keep_for_previews();
            });
            cx.record(Change::Unsubscribed {
                account,
                feed: feed.id,
            });
        }
    }
    // A pass may have been waiting for these feeds.
    cx.notify(Event::Progress);
    Ok(Reply::Done)
}
