//! What stands beside each of a reader's pages: the feeds, labels and saved searches, with their
//! unread counts. It takes the same few requests however many there are.

use std::collections::{BTreeMap, BTreeSet};

use super::holdings::Holdings;
use super::labels::{self, LabelCount};
use super::lists::{Sorting, page_of};
use super::options::FeedOptions;
use super::rules::saved::{self, SavedSearch};
use super::{AccountId, EntryQuery, EntryRef, Page, Scope, feeds, hosts, selection};
use crate::bot::records::{FeedId, FeedState, UrlKey};
use crate::bot::store::{FEEDS, TROUBLED_FEEDS};
use crate::storage::{Result, Transaction};
use crate::time::Wall;

/// An account with more feeds than this has only those of the folder in use named. A folder with
/// more has only those with unread entries named.
pub const NAMED_FEEDS: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overview {
    /// In the order of their ids.
    pub feeds: Vec<FeedCount>,
    pub labels: Vec<LabelCount>,
    pub searches: Vec<SavedSearch>,
    /// Since when the bot has taken this server to be offline.
    pub offline_since: Option<Wall>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FeedCount {
    pub id: FeedId,
    pub folder: Option<String>,
    pub options: FeedOptions,
    pub state: FeedState,
    pub unread: u64,
    /// Only if it is one of those that are named.
    pub name: Option<FeedName>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FeedName {
    pub title: String,
    pub icon: Option<UrlKey>,
}

impl Overview {
    /// `in_use` is what the reader is looking at. Without it, no feed is named.
    pub fn of(tx: &Transaction, account: AccountId, in_use: Option<&Scope>) -> Result<Overview> {
        Overview::count(tx, account, &Holdings::of(tx, account)?, in_use)
    }

    /// With one page of a list, for which the account's views are not read again. The page is
    /// `None` if its scope is not the account's.
    pub fn with_page(
        tx: &Transaction,
        account: AccountId,
        in_use: Option<&Scope>,
        query: &EntryQuery,
    ) -> Result<(Overview, Option<Page<EntryRef>>)> {
        let holdings = Holdings::of(tx, account)?;
        let overview = Overview::count(tx, account, &holdings, in_use)?;
        let selection = selection::select_among(tx, account, holdings, &query.filter)?;
        let page = selection.map(|it| page_of(tx, account, &it, query, Sorting::Date));
        Ok((overview, page.transpose()?))
    }

    fn count(
        tx: &Transaction,
        account: AccountId,
        holdings: &Holdings,
        in_use: Option<&Scope>,
    ) -> Result<Overview> {
        let uncounted = holdings.subscriptions.iter().map(|(&id, row)| FeedCount {
            id,
            folder: row.settings.folder.clone(),
            options: row.options,
            state: FeedState::Ok,
            unread: 0,
            name: None,
        });
        let mut feeds = Vec::from_iter(uncounted);
        // A feed's own row is long, so it is read only for its name or if it may not be well.
        let mut doubtful = BTreeSet::new();
        for view in &holdings.views {
            if let Some(id) = view.subscription
                && let Ok(at) = feeds.binary_search_by_key(&id, |feed| feed.id)
            {
                feeds[at].unread += view.unread();
                doubtful.extend((view.index.len == 0 || view.index.dormant).then_some(id));
            }
        }
        let troubled = tx.get_many(TROUBLED_FEEDS, feeds.iter().map(|feed| feed.id))?;
        let troubled = feeds.iter().zip(troubled);
        doubtful.extend(troubled.filter_map(|(feed, row)| row.map(|()| feed.id)));
        let named = in_use.map(|scope| named(&feeds, scope)).unwrap_or_default();
        let wanted = &doubtful | &named;
        let records = tx.get_many(FEEDS, wanted.iter().copied())?;
        let records = BTreeMap::from_iter(wanted.into_iter().zip(records));
        for (feed, row) in feeds.iter_mut().zip(holdings.subscriptions.values()) {
            if let Some(Some(record)) = records.get(&feed.id) {
                feed.state = record.slot.state;
                feed.name = named.contains(&feed.id).then(|| FeedName {
                    title: feeds::title(row.settings.title.clone(), record),
                    icon: record.icon.shown,
                });
            }
        }
        let rows = holdings.views.iter().map(|view| &view.row);
        Ok(Overview {
            feeds,
            labels: labels::count(labels::all(tx, account)?, rows),
            searches: saved::count(tx, account, holdings)?,
            offline_since: hosts::offline_since(tx)?,
        })
    }
}

fn named(feeds: &[FeedCount], in_use: &Scope) -> BTreeSet<FeedId> {
    let is_current = |feed: &FeedCount| in_use.feed() == Some(feed.id);
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for feed in feeds {
        (folders.entry(feed.folder.as_deref()).or_default()).push(feed);
    }
    folders.retain(|folder, group| {
        feeds.len() <= NAMED_FEEDS
            || folder.is_none()
            || *folder == in_use.folder()
            || group.iter().copied().any(is_current)
    });
    for group in folders.values_mut().filter(|it| it.len() > NAMED_FEEDS) {
        group.retain(|feed| feed.unread > 0 || is_current(feed));
    }
    folders.values().flatten().map(|feed| feed.id).collect()
}
