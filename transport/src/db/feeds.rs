//! Feeds as readers meet them: in their own lists, in the catalogue, and by address.

use serene_core::address::{self, Address};
use serene_core::bot::command::BotStatus;
use serene_core::bot::records::{AccountId, FeedId, FeedRecord, UrlKey};
use serene_core::content::icon_type;
use serene_core::content::opml::Outline;
use url::Url;

use super::error::Result;
use super::model::{Folder, Icon, Listing, Status, Subscription, SubscriptionEdit};
use super::pack::{BodyReader, Location};
use super::query::Filter;
use super::schema::{
    ACCOUNTS, ADDRESSES, ALIASES, CATALOGUE, FEEDS, IMAGES, LINES, PAGE_QUEUE, STARS, SUBSCRIPTIONS,
};
use super::shelf::{CHUNK, tag};
use super::source::{Selected, Source, select, successor};
use super::subscription::SubscriptionRow;
use super::table::{Edit, Raw, Rows, Snapshot};

/// Which feeds a name may stand for.
#[derive(Clone, Copy)]
pub(crate) enum Access {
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

fn describe(rows: &impl Rows, row: SubscriptionRow) -> Result<Subscription> {
    let (mut entries, mut unread, mut last_arrival) = (0, 0, None);
    for source in Source::all_of(rows, &row) {
        let source = source?;
        entries += source.held.len();
        unread += source.unread.len();
        last_arrival = last_arrival.max(source.shelf.last_arrival);
    }
    let feed = rows.need(FEEDS, row.own.feed)?;
    Ok(Subscription {
        id: row.own.feed,
        url: feed.address.public(),
        title: title(row.filing.title, &feed),
        folder: row.filing.folder,
        site_url: feed.site_url,
        state: feed.slot.state,
        failures: feed.failures,
        last_error: feed.last_error,
        next_fetch: rows.now().wall_at(feed.next_fetch),
        reason: feed.reason,
        icon: feed.icon.shown,
        unread,
        entries,
        last_arrival,
    })
}

impl Snapshot {
    pub(crate) fn subscription(
        &self,
        account: AccountId,
        feed: FeedId,
    ) -> Result<Option<Subscription>> {
        let row = self.get(SUBSCRIPTIONS, (account, successor(self, feed)?))?;
        row.map(|row| describe(self, row)).transpose()
    }

    pub(crate) fn subscriptions(
        &self,
        account: AccountId,
        after: Option<FeedId>,
        limit: usize,
    ) -> Result<Vec<Subscription>> {
        let first = FeedId(after.map_or(0, |feed| feed.0.saturating_add(1)));
        let rows = self.range(
            SUBSCRIPTIONS,
            (account, first)..=(account, FeedId(u64::MAX)),
        )?;
        rows.take(limit).map(|row| describe(self, row?.1)).collect()
    }

    pub(crate) fn subscribed_feeds(&self, account: AccountId) -> Result<Vec<FeedId>> {
        self.keys_under(SUBSCRIPTIONS, account)
    }

    pub(crate) fn folders(&self, account: AccountId) -> Result<Vec<Folder>> {
        let mut counts = std::collections::BTreeMap::<String, (u64, u64)>::new();
        for row in self.under(SUBSCRIPTIONS, account)? {
            let (_, row) = row?;
            if let Some(name) = row.filing.folder.clone() {
                let (feeds, unread) = counts.entry(name).or_default();
                *feeds += 1;
                for source in Source::all_of(self, &row) {
                    *unread += source?.unread.len();
                }
            }
        }
        let folders = counts.into_iter().map(|(name, (feeds, unread))| Folder {
            name,
            feeds,
            unread,
        });
        let mut folders = Vec::from_iter(folders);
        folders.sort_by_cached_key(|folder| folder.name.to_lowercase());
        Ok(folders)
    }

    /// The account's subscriptions, with the credentials in their addresses.
    pub(crate) fn outlines(&self, account: AccountId) -> Result<Vec<Outline>> {
        let outline = |row: Result<(_, SubscriptionRow)>| {
            let (_, SubscriptionRow { filing, own, .. }) = row?;
            let feed = self.need(FEEDS, own.feed)?;
            Ok(Outline {
                address: feed.address,
                title: filing.title.or(feed.title),
                folder: filing.folder,
                site_url: feed.site_url,
            })
        };
        self.under(SUBSCRIPTIONS, account)?.map(outline).collect()
    }

    /// The feed that `feed` is now, if `access` reaches it.
    pub(crate) fn feed_by_id(&self, access: Access, feed: FeedId) -> Result<Option<FeedId>> {
        let feed = successor(self, feed)?;
        let is_subscribed = |account| self.has(SUBSCRIPTIONS, (account, feed));
        let is_reached = match access {
            Access::Subscribed(account) => is_subscribed(account)?,
            Access::Listed => self.has(CATALOGUE, feed)?,
            Access::SubscribedOrListed(account) => {
                is_subscribed(account)? || self.has(CATALOGUE, feed)?
            }
            Access::Any => self.has(FEEDS, feed)?,
        };
        Ok(is_reached.then_some(feed))
    }

    /// The feed at exactly this address or, failing that, those that add credentials to it.
    pub(crate) fn feeds_at(&self, access: Access, address: &Address) -> Result<Vec<FeedId>> {
        if let Some(feed) = self
            .get(ADDRESSES, address.key())?
            .and_then(|record| record.feed)
            && let Some(feed) = self.feed_by_id(access, feed)?
        {
            return Ok(vec![feed]);
        }
        let mut feeds = Vec::new();
        for feed in self.keys_under(ALIASES, address.key())? {
            feeds.extend(self.feed_by_id(access, feed)?);
        }
        feeds.sort_unstable();
        feeds.dedup();
        Ok(feeds)
    }

    pub(crate) fn feed_address(&self, feed: FeedId) -> Result<Address> {
        Ok(self.need(FEEDS, feed)?.address)
    }

    pub(crate) fn icon(&self, account: AccountId, feed: FeedId) -> Result<Option<Icon>> {
        let feed = match self.feed_by_id(Access::SubscribedOrListed(account), feed)? {
            Some(feed) => feed,
            None if self.has(STARS, (account, feed))? => feed,
            None => return Ok(None),
        };
        let shown = self.need(FEEDS, feed)?.icon.shown;
        let image = shown.map(|icon| self.get(IMAGES, icon)).transpose()?;
        Ok(image.flatten().and_then(|Raw(bytes)| {
            let media_type = icon_type(&bytes)?.to_owned();
            Some(Icon { media_type, bytes })
        }))
    }

    /// Whether the bot would try `url` for the icon of one of the account's feeds or the catalogue's (C1).
    pub(crate) fn is_icon_of(&self, account: AccountId, url: &Url) -> Result<bool> {
        let key = UrlKey::of(url);
        let mut feeds = self.subscribed_feeds(account)?;
        feeds.extend(self.listed_feeds()?);
        for feed in feeds {
            let feed = self.need(FEEDS, feed)?;
            if feed.icon.shown == Some(key) || feed.icon_addresses().contains(url) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether one of the account's entries links to `page`.
    pub(crate) fn is_page_of(&self, account: AccountId, page: &Url) -> Result<bool> {
        let (wanted, mut bodies) = (Some(tag(UrlKey::of(page))), BodyReader::default());
        for Selected { source, places } in
            select(self, account, &Filter::default())?.unwrap_or_default()
        {
            for row in self.under(LINES, source.feed)? {
                let ((_, chunk), lines) = row?;
                for (place, line) in (chunk * CHUNK..).zip(lines) {
                    if line.page == wanted
                        && places.contains(place)
                        && let Some(at) = Location::of(self, line.id)?
                        && bodies
                            .get(self, &at)?
                            .url
                            .and_then(address::fetchable)
                            .as_ref()
                            == Some(page)
                    {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    fn listed_feeds(&self) -> Result<Vec<FeedId>> {
        self.range(CATALOGUE, ..)?.map(|row| Ok(row?.0)).collect()
    }

    /// Describes a feed that is in the catalogue.
    pub(crate) fn listing(&self, account: AccountId, id: FeedId) -> Result<Listing> {
        let feed = self.need(FEEDS, id)?;
        Ok(Listing {
            id,
            url: feed.address.public(),
            title: title(None, &feed),
            category: feed.category.unwrap_or_default(),
            site_url: feed.site_url,
            icon: feed.icon.shown,
            subscribed: self.has(SUBSCRIPTIONS, (account, id))?,
        })
    }

    pub(crate) fn catalogue(&self, account: AccountId) -> Result<Vec<Listing>> {
        let listings = self
            .listed_feeds()?
            .into_iter()
            .map(|feed| self.listing(account, feed));
        let mut listings = listings.collect::<Result<Vec<_>>>()?;
        listings.sort_by_cached_key(|one| (one.category.to_lowercase(), one.title.to_lowercase()));
        Ok(listings)
    }

    /// Adds what the install holds, in counts that take no scan.
    pub(crate) fn status(&self, bot: BotStatus) -> Result<Status> {
        Ok(Status {
            bot,
            entries: self.state().entries,
            accounts: self.count(ACCOUNTS)?,
            subscriptions: self.count(SUBSCRIPTIONS)?,
            catalogue: self.count(CATALOGUE)?,
            icons: self.count(IMAGES)?,
            pages_queued: self.count(PAGE_QUEUE)?,
        })
    }
}

impl Edit<'_> {
    pub(crate) fn refile(
        &mut self,
        account: AccountId,
        feed: FeedId,
        change: SubscriptionEdit,
    ) -> Result<Option<Subscription>> {
        let Some(mut row) = self.get(SUBSCRIPTIONS, (account, successor(self, feed)?))? else {
            return Ok(None);
        };
        for (field, text) in [
            (&mut row.filing.title, change.title),
            (&mut row.filing.folder, change.folder),
        ] {
            if let Some(text) = text {
                *field = Some(text).filter(|text| !text.is_empty());
            }
        }
        self.put_subscription(account, row.clone())?;
        describe(self, row).map(Some)
    }

    /// Says whether there was such a folder.
    pub(crate) fn rename_folder(
        &mut self,
        account: AccountId,
        from: &str,
        to: Option<String>,
    ) -> Result<bool> {
        let mut filed = Vec::new();
        for row in self.under(SUBSCRIPTIONS, account)? {
            filed.extend(Some(row?.1).filter(|row| row.filing.folder.as_deref() == Some(from)));
        }
        let exists = !filed.is_empty();
        for mut row in filed {
            row.filing.folder.clone_from(&to);
            self.put_subscription(account, row)?;
        }
        Ok(exists)
    }
}
