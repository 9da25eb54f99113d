//! All of one account's subscriptions and views, read with three requests.

use std::collections::BTreeMap;

use super::AccountId;
use super::entries::index::FEED_INDEXES;
use super::subscriptions::{SUBSCRIPTIONS, SubscriptionRow};
use super::view::{VIEWS, View, ViewRow};
use crate::bot::records::FeedId;
use crate::storage::{Result, Transaction};

pub(super) struct Holdings {
    pub subscriptions: BTreeMap<FeedId, SubscriptionRow>,
    /// Those of the subscriptions, and those of the feeds that were left.
    pub views: Vec<View>,
}

impl Holdings {
    pub fn of(tx: &Transaction, account: AccountId) -> Result<Holdings> {
        let subscriptions: BTreeMap<_, _> =
            tx.under(SUBSCRIPTIONS, account)?.collect::<Result<_>>()?;
        let mut rows: BTreeMap<_, ViewRow> = tx.under(VIEWS, account)?.collect::<Result<_>>()?;
        for &feed in subscriptions.keys() {
            rows.entry(feed).or_default();
        }
        let indexes = tx.get_many(FEED_INDEXES, rows.keys().copied())?;
        let views = rows.into_iter().zip(indexes).map(|((feed, row), index)| {
            let is_subscribed = subscriptions.contains_key(&feed);
            View::new(feed, index.unwrap_or_default(), row, is_subscribed)
        });
        Ok(Holdings {
            views: views.collect(),
            subscriptions,
        })
    }

    /// Whether the list of all unread entries has this view's.
    pub fn is_in_unread(&self, view: &View) -> bool {
        let row = view.subscription.and_then(|it| self.subscriptions.get(&it));
        row.is_some_and(|row| !row.options.keep_out_of_unread)
    }
}
