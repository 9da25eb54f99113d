//! Leaving a feed in such a way that it can be undone.

use serde::{Deserialize, Serialize};

use super::entries::index::FeedIndex;
use super::subscriptions::{self, SUBSCRIPTIONS, SubscriptionRow};
use super::upkeep::erasure;
use super::view::ViewRow;
use super::{AccountId, SubscriptionSettings, feeds, options, rules};
use crate::address::{Address, Typed};
use crate::bot::records::FeedId;
use crate::bot::store::FEEDS;
use crate::storage::{Result, Transaction};

/// All that a subscription was.
#[derive(Serialize, Deserialize)]
pub struct Departure {
    feed: FeedId,
    address: Address,
    row: SubscriptionRow,
    views: Vec<(FeedId, ViewRow)>,
    was_dormant: bool,
}

impl Departure {
    /// `None` if there is no such subscription, or if leaving it may erase its entries at once.
    pub fn of(tx: &Transaction, account: AccountId, feed: FeedId) -> Result<Option<Departure>> {
        let Some(row) = tx.get(SUBSCRIPTIONS, (account, feed))? else {
            return Ok(None);
        };
        let mut views = Vec::new();
        for stored in row.stored_feeds(feed) {
            if !erasure::has_grace(&tx.need(FEEDS, stored)?) {
                return Ok(None);
            }
            views.push((stored, ViewRow::of(tx, account, stored)?));
        }
        Ok(Some(Departure {
            feed,
            address: feeds::address(tx, feed)?,
            row,
            views,
            was_dormant: FeedIndex::of(tx, feed)?.dormant,
        }))
    }

    /// What to import, for the bot to want the feed again.
    pub fn outline(&self) -> (Typed, SubscriptionSettings) {
        (self.address.clone().into(), self.row.settings.clone())
    }

    /// Once the account subscribes again, gives it back its entries and their marks.
    pub fn undo(mut self, tx: &mut Transaction, account: AccountId) -> Result<()> {
        if !tx.has(SUBSCRIPTIONS, (account, self.feed))? {
            return Ok(());
        }
        // The account could see these entries a moment ago, so no fetch has to prove that it may.
        if !self.was_dormant {
            subscriptions::resume(tx, self.feed)?;
        }
        for (stored, mut view) in self.views {
            // Stars and labels outlived the subscription, and may have changed since.
            let current = ViewRow::of(tx, account, stored)?;
            // A feed that it had inherited may belong to another subscription by now.
            let is_taken = current.inherited_by.is_some_and(|other| other != self.feed)
                || tx.has(SUBSCRIPTIONS, (account, stored))?;
            if stored != self.feed && is_taken {
                self.row.inherited.retain(|feed| *feed != stored);
                continue;
            }
            view.marks.retain(|mark, _| !mark.keeps());
            let kept = current.marks.into_iter().filter(|(mark, _)| mark.keeps());
            view.marks.extend(kept);
            view.reachable = current.reachable;
            view.save(tx, account, stored)?;
            rules::view_restored(tx, account, stored)?;
        }
        tx.put(SUBSCRIPTIONS, (account, self.feed), &self.row)?;
        options::follow(tx, account, self.feed)
    }
}
