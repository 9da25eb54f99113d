//! Read marks and stars.

use std::collections::BTreeMap;

use serene_core::bot::records::{AccountId, FeedId};

use super::error::Result;
use super::model::EntryId;
use super::query::Filter;
use super::schema::{ACCOUNTS, SUBSCRIPTIONS};
use super::shelf::{LineReader, Places};
use super::source::{Selected, Sources, select};
use super::table::{Edit, Rows};

/// Places, by the subscription that they belong to and the feed that they are stored under.
type Grouped = BTreeMap<(Option<FeedId>, FeedId), Places>;

impl Edit<'_> {
    /// Says how many of `ids` the account may open.
    pub(crate) fn set_read(
        &mut self,
        account: AccountId,
        ids: &[EntryId],
        read: bool,
    ) -> Result<u64> {
        let grouped = self.group(account, ids)?;
        for (&(subscription, feed), places) in &grouped {
            self.mark(account, subscription, feed, places, read)?;
        }
        Ok(grouped.values().map(Places::len).sum())
    }

    /// Says how many of `ids` the account may open.
    pub(crate) fn set_starred(
        &mut self,
        account: AccountId,
        ids: &[EntryId],
        starred: bool,
    ) -> Result<u64> {
        let grouped = self.group(account, ids)?;
        for (&(_, feed), places) in &grouped {
            self.star(account, feed, places, starred)?;
        }
        Ok(grouped.values().map(Places::len).sum())
    }

    /// Says how many were unread; `None` if the filter's scope is not the account's.
    pub(crate) fn mark_all_read(
        &mut self,
        account: AccountId,
        filter: &Filter,
    ) -> Result<Option<u64>> {
        let Some(selection) = select(self, account, filter)? else {
            return Ok(None);
        };
        let (mut count, mut lines) = (0, LineReader::default());
        for Selected { source, mut places } in selection {
            places &= &source.unread;
            if filter.since.or(filter.until).is_some() {
                for place in places.clone() {
                    if !filter.admits(lines.get(self, source.feed, place)?.date) {
                        places.remove(place);
                    }
                }
            }
            count += places.len();
            self.mark(account, source.subscription, source.feed, &places, true)?;
        }
        Ok(Some(count))
    }

    fn group(&self, account: AccountId, ids: &[EntryId]) -> Result<Grouped> {
        let (mut sources, mut grouped) = (Sources::new(account), Grouped::new());
        // A request may still be under way when its account is removed.
        if !self.has(ACCOUNTS, account)? {
            return Ok(grouped);
        }
        for &id in ids {
            if let Some((at, source)) = sources.locate(self, id)? {
                let places = grouped.entry((source.subscription, source.feed));
                places.or_default().insert(at.place());
            }
        }
        Ok(grouped)
    }

    /// Only a subscription keeps read marks.
    fn mark(
        &mut self,
        account: AccountId,
        subscription: Option<FeedId>,
        feed: FeedId,
        places: &Places,
        read: bool,
    ) -> Result<()> {
        let Some(subscription) = subscription.filter(|_| !places.is_empty()) else {
            return Ok(());
        };
        let mut row = self.need(SUBSCRIPTIONS, (account, subscription))?;
        for holding in row.holdings_mut().filter(|holding| holding.feed == feed) {
            if read {
                holding.read |= places;
            } else {
                holding.read -= places;
            }
        }
        self.put_subscription(account, row)
    }
}
