//! Feeds as readers meet them: in their own lists, and by id or address.

use std::collections::BTreeMap;

use url::Url;

use super::accounts::ACCOUNTS;
use super::catalogue::{self, CATALOGUE};
use super::entries::blocks::BlockReader;
use super::entries::index::{entries_of, successor, tag};
use super::holdings::Holdings;
use super::selection::{Selected, select};
use super::state::State;
use super::subscriptions::{self, SUBSCRIPTIONS, SubscriptionRow};
use super::view::{VIEWS, View};
use super::{AccountId, Filter, Folder, Icon, Scope, Status, Subscription};
use crate::address::{self, Address};
use crate::bot::command::BotStatus;
use crate::bot::records::{FeedId, FeedRecord, UrlKey};
use crate::bot::store::{ADDRESSES, FEEDS, ICON_IMAGES, PAGE_QUEUE, PRIVATE_FEEDS};
use crate::content::icon_type;
use crate::content::opml::Outline;
use crate::storage::{Raw, Result, StoreError, Transaction};

/// The subscriptions whose rows are held at a time, which bounds a long list's memory.
const FEEDS_AT_A_TIME: usize = 2_000;

/// Which feeds a name may stand for.
#[derive(Clone, Copy)]
pub enum Access {
    Subscribed(AccountId),
    Listed,
    SubscribedOrListed(AccountId),
    Any,
}

/// The reader's own name for a feed, else the feed's, else its host.
pub(super) fn title(own: Option<String>, feed: &FeedRecord) -> String {
    let host = || {
        feed.address
            .expose()
            .host_str()
            .unwrap_or_default()
            .to_owned()
    };
    own.or_else(|| feed.title.clone()).unwrap_or_else(host)
}

pub fn subscription(
    tx: &Transaction,
    account: AccountId,
    feed: FeedId,
) -> Result<Option<Subscription>> {
    let rows = subscriptions::in_scope(tx, account, &Scope::Feed(feed))?;
    Ok(describe(tx, account, &rows)?.pop())
}

/// Up to `limit` of the account's subscriptions, in the order of their ids.
pub fn subscriptions(
    tx: &Transaction,
    account: AccountId,
    after: Option<FeedId>,
    limit: usize,
) -> Result<Vec<Subscription>> {
    let first = FeedId(after.map_or(0, |feed| feed.0.saturating_add(1)));
    let rows = tx.range(
        SUBSCRIPTIONS,
        (account, first)..=(account, FeedId(u64::MAX)),
    )?;
    let rows = rows
        .take(limit)
        .map(|row| row.map(|((_, feed), row)| (feed, row)));
    let mut described = Vec::new();
    for rows in rows.collect::<Result<Vec<_>>>()?.chunks(FEEDS_AT_A_TIME) {
        described.extend(describe(tx, account, rows)?);
    }
    Ok(described)
}

fn describe(
    tx: &Transaction,
    account: AccountId,
    rows: &[(FeedId, SubscriptionRow)],
) -> Result<Vec<Subscription>> {
    let records = tx.get_many(FEEDS, rows.iter().map(|(feed, _)| *feed))?;
    let views = View::all_of(tx, account, rows)?;
    let views = views.chunk_by(|a, b| a.subscription == b.subscription);
    let mut described = Vec::with_capacity(rows.len());
    for (((id, row), record), views) in rows.iter().zip(records).zip(views) {
        let feed =
            record.ok_or_else(|| StoreError::damaged(format_args!("feed {id} is missing")))?;
        let shown = views.iter().filter(|view| !view.is_dormant());
        described.push(Subscription {
            id: *id,
            url: feed.address.public(),
            title: title(row.settings.title.clone(), &feed),
            folder: row.settings.folder.clone(),
            options: row.options,
            site_url: feed.site_url,
            state: feed.slot.state,
            failures: feed.failures,
            last_error: feed.last_error,
            warnings: feed.warnings,
            next_fetch: tx.now().wall_at(feed.next_fetch),
            reason: feed.reason,
            icon: feed.icon.shown,
            unread: views.iter().map(View::unread).sum(),
            entries: views.iter().map(|view| view.held.len()).sum(),
            latest: (shown.clone().flat_map(|view| &view.index.spans))
                .map(|span| span.latest)
                .max(),
            opened: row.opened || views.iter().any(|view| !view.row.reachable.is_empty()),
            last_arrival: shown.filter_map(|view| view.index.last_arrival).max(),
        });
    }
    Ok(described)
}

/// In the order of their names. A folder exists for as long as a feed is in it.
pub fn folders(tx: &Transaction, account: AccountId) -> Result<Vec<Folder>> {
    let holdings = Holdings::of(tx, account)?;
    let mut by_name = BTreeMap::<&str, (u64, u64)>::new();
    for view in &holdings.views {
        if let Some(feed) = view.subscription
            && let Some(row) = holdings.subscriptions.get(&feed)
            && let Some(name) = &row.settings.folder
        {
            let (feeds, unread) = by_name.entry(name).or_default();
            *feeds += u64::from(feed == view.feed);
            *unread += view.unread();
        }
    }
    let mut folders = Vec::from_iter(by_name.into_iter().map(|(name, (feeds, unread))| Folder {
        name: name.to_owned(),
        feeds,
        unread,
    }));
    folders.sort_by_cached_key(|folder| folder.name.to_lowercase());
    Ok(folders)
}

/// The account's subscriptions, with the credentials in their addresses.
pub fn outlines(tx: &Transaction, account: AccountId) -> Result<Vec<Outline>> {
    let rows = subscriptions::in_scope(tx, account, &Scope::All)?;
    let mut outlines = Vec::with_capacity(rows.len());
    let outline = |(feed, SubscriptionRow { settings, .. }): &(FeedId, SubscriptionRow)| {
        let (feed, settings) = (tx.need(FEEDS, *feed)?, settings.clone());
        Ok::<_, StoreError>(Outline {
            address: feed.address,
            fallback: None,
            title: settings.title.or(feed.title),
            folder: settings.folder,
            site_url: feed.site_url,
        })
    };
    for rows in rows.chunks(FEEDS_AT_A_TIME) {
        tx.read_ahead(FEEDS, rows.iter().map(|(feed, _)| *feed))?;
        for row in rows {
            outlines.push(outline(row)?);
        }
    }
    Ok(outlines)
}

/// The feed that `feed` is now, if `access` reaches it.
pub fn by_id(tx: &Transaction, access: Access, feed: FeedId) -> Result<Option<FeedId>> {
    let feed = successor(tx, feed)?;
    let is_subscribed = |account| tx.has(SUBSCRIPTIONS, (account, feed));
    let is_reached = match access {
        Access::Subscribed(account) => is_subscribed(account)?,
        Access::Listed => tx.has(CATALOGUE, feed)?,
        Access::SubscribedOrListed(account) => {
            is_subscribed(account)? || tx.has(CATALOGUE, feed)?
        }
        Access::Any => tx.has(FEEDS, feed)?,
    };
    Ok(is_reached.then_some(feed))
}

/// The feed at exactly this address or, failing that, those that add credentials to it.
pub fn at(tx: &Transaction, access: Access, address: &Address) -> Result<Vec<FeedId>> {
    if let Some(feed) = tx
        .get(ADDRESSES, address.key())?
        .and_then(|record| record.feed)
        && let Some(feed) = by_id(tx, access, feed)?
    {
        return Ok(vec![feed]);
    }
    let mut feeds = Vec::new();
    for feed in tx.keys_under(PRIVATE_FEEDS, address.key())? {
        feeds.extend(by_id(tx, access, feed)?);
    }
    feeds.sort_unstable();
    feeds.dedup();
    Ok(feeds)
}

pub fn address(tx: &Transaction, feed: FeedId) -> Result<Address> {
    Ok(tx.need(FEEDS, feed)?.address)
}

/// The icon of a subscription, of a catalogue feed, or of a starred entry's feed.
pub fn icon(tx: &Transaction, account: AccountId, feed: FeedId) -> Result<Option<Icon>> {
    let feed = match by_id(tx, Access::SubscribedOrListed(account), feed)? {
        Some(feed) => feed,
        None if tx.has(VIEWS, (account, feed))? => feed,
        None => return Ok(None),
    };
    let shown = tx.need(FEEDS, feed)?.icon.shown;
    let image = shown.map(|icon| tx.get(ICON_IMAGES, icon)).transpose()?;
    Ok(image.flatten().and_then(|Raw(bytes)| {
        let media_type = icon_type(&bytes)?.to_owned();
        Some(Icon { media_type, bytes })
    }))
}

/// Whether the bot would try `url` for the icon of one of the account's feeds or the catalogue's.
pub fn is_icon_of(tx: &Transaction, account: AccountId, url: &Url) -> Result<bool> {
    let key = UrlKey::of(url);
    for feed in [
        subscriptions::feeds_of(tx, account)?,
        catalogue::listed_feeds(tx)?,
    ]
    .concat()
    {
        let feed = tx.need(FEEDS, feed)?;
        if feed.icon.shown == Some(key) || feed.icon_addresses().contains(url) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether one of the account's entries links to `page`.
pub fn is_page_of(tx: &Transaction, account: AccountId, page: &Url) -> Result<bool> {
    let (wanted, mut blocks) = (Some(tag(UrlKey::of(page))), BlockReader::default());
    for Selected { view, seqs } in select(tx, account, &Filter::default())?.unwrap_or_default() {
        for (seq, entry) in entries_of(tx, view.feed)? {
            if entry.page == wanted && seqs.contains(seq) {
                let link = blocks.header(tx, view.feed, &entry)?.url;
                if link.and_then(address::fetchable).as_ref() == Some(page) {
                    return Ok(true);
                }
            }
        }
    }
    Ok(false)
}

/// What the install holds, in counts that take no scan.
pub fn status(tx: &Transaction, bot: BotStatus) -> Result<Status> {
    Ok(Status {
        bot,
        entries: State::of(tx)?.entries,
        accounts: tx.count(ACCOUNTS)?,
        subscriptions: tx.count(SUBSCRIPTIONS)?,
        catalogue: tx.count(CATALOGUE)?,
        icons: tx.count(ICON_IMAGES)?,
        pages_queued: tx.count(PAGE_QUEUE)?,
    })
}
