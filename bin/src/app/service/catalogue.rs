//! Discover: the feeds that the owner has vetted, for every reader to preview.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::{StreamExt, stream};
use serene_core::address::Typed;
use serene_core::bot::command::Refusal;
use serene_core::bot::records::{FeedId, HostKey};
use serene_core::content::exports;
use serene_core::library::OWNER;
use serene_core::library::feeds::{self, Access};
use serene_core::library::folders::Spellings;
use serene_core::library::loader::EntryLoader;
use serene_core::library::{
    AccountId, Entry, Listing, Subscription, SubscriptionSettings, catalogue, lists,
};
use serene_core::storage::{StoreError, Transaction};

use super::subscriptions::{folder, tidy};
use super::{Added, ImportReport, Missing, Progress, Result, Service, ServiceError, owner_only};

const DEFAULT_CATEGORY: &str = "General";
/// Within the bot's quota for checks.
const HOSTS_AT_ONCE: usize = 8;

impl Service {
    /// By category, then title.
    pub async fn catalogue(&self, account: AccountId) -> Result<Vec<Listing>> {
        self.read(account, move |tx| catalogue::all(tx, account))
            .await
    }

    /// The catalogue feed that `feed` names, by id or address.
    pub async fn resolve_listing(&self, account: AccountId, feed: &str) -> Result<Listing> {
        let feed = self.find_feed(Access::Listed, feed).await?;
        self.listing(account, feed.ok_or(Missing::Listing)?).await
    }

    /// Vets a feed and lists it (D2). Without a category it goes under "General".
    pub async fn catalogue_add(
        &self,
        by: AccountId,
        address: &str,
        category: Option<&str>,
    ) -> Result<Listing> {
        owner_only(by)?;
        self.listing(by, self.vet(Typed::parse(address)?, category).await?)
            .await
    }

    /// Vets each feed of an OPML file, with its folder as its category. A refusal is a skip.
    pub async fn catalogue_import(
        &self,
        by: AccountId,
        opml: Vec<u8>,
        mut progress: impl FnMut(Progress) + Send,
    ) -> Result<ImportReport> {
        owner_only(by)?;
        let export = self
            .read_uploads(vec![("the file".into(), opml.into())])
            .await?;
        let (feeds, omissions) = (export.feeds, export.omissions);
        let mut report = ImportReport {
            omissions,
            ..ImportReport::default()
        };
        let listed: BTreeSet<FeedId> = self
            .catalogue(by)
            .await?
            .iter()
            .map(|listing| listing.id)
            .collect();
        let total = feeds.len() as u64;
        progress(Progress { done: 0, total });
        // Vetting waits for no crawl-delay, so one host's feeds at least go one after the other.
        let mut by_host = BTreeMap::<_, Vec<_>>::new();
        for feed in feeds {
            by_host
                .entry(HostKey::of(feed.address.expose()))
                .or_default()
                .push(feed);
        }
        let vet = |outline: exports::Subscription| async move {
            let (address, fallback) = (outline.address, outline.fallback);
            let what = address.to_string();
            let typed = Typed { address, fallback };
            (what, self.vet(typed, outline.folder.as_deref()).await)
        };
        let hosts: Vec<_> = by_host
            .into_values()
            .map(|feeds| stream::iter(feeds).then(vet).boxed())
            .collect();
        let (mut vetted, mut done) = (stream::iter(hosts).flatten_unordered(HOSTS_AT_ONCE), 0);
        while let Some((what, result)) = vetted.next().await {
            match result {
                Ok(feed) if listed.contains(&feed) => report.already += 1,
                Ok(_) => report.added += 1,
                Err(
                    error @ (ServiceError::Store(_)
                    | ServiceError::Refused(Refusal::Stopping | Refusal::NoNode)),
                ) => return Err(error),
                Err(reason) => report.omissions.skip(what, reason),
            }
            done += 1;
            progress(Progress { done, total });
        }
        Ok(report)
    }

    pub async fn catalogue_remove(&self, by: AccountId, feed: FeedId) -> Result<Listing> {
        owner_only(by)?;
        let listing = self.listing(by, feed).await?;
        self.bot.unlist(listing.id).await?;
        Ok(listing)
    }

    /// The newest entries of a catalogue feed, fetched if none are stored (D1).
    pub async fn preview(&self, account: AccountId, feed: FeedId) -> Result<Vec<Entry>> {
        let feed = self.listing(account, feed).await?.id;
        self.bot.preview(feed).await?;
        self.stored_preview(account, feed).await
    }

    /// Subscribes to a catalogue feed, filed under `folder`.
    pub async fn subscribe_listed(
        &self,
        account: AccountId,
        feed: FeedId,
        folder: Option<String>,
    ) -> Result<Subscription> {
        let address =
            move |tx: &Transaction| -> Result<_> { Ok(feeds::address(tx, listed(tx, feed)?)?) };
        let typed = Typed {
            address: self.read(account, address).await?,
            fallback: None,
        };
        let settings = tidy(SubscriptionSettings {
            folder,
            ..SubscriptionSettings::default()
        })?;
        match self.subscribe(account, typed, settings, false).await? {
            Added::Subscribed { subscription, .. } => Ok(*subscription),
            Added::Choices(_) => Err(StoreError::Bug.into()),
        }
    }

    /// What [`Service::preview`] has stored. It sends no request.
    pub async fn stored_preview(&self, account: AccountId, feed: FeedId) -> Result<Vec<Entry>> {
        let read = move |tx: &Transaction| -> Result<_> {
            let page = lists::preview(tx, account, listed(tx, feed)?)?;
            Ok(EntryLoader::new(tx, account)
                .page(page, EntryLoader::entry)?
                .items)
        };
        self.read(account, read).await
    }

    async fn listing(&self, account: AccountId, feed: FeedId) -> Result<Listing> {
        let read = move |tx: &Transaction| -> Result<_> {
            Ok(catalogue::listing(tx, account, listed(tx, feed)?)?)
        };
        self.read(account, read).await
    }

    async fn vet(&self, typed: Typed, category: Option<&str>) -> Result<FeedId> {
        let category = category
            .map(folder)
            .transpose()?
            .filter(|name| !name.is_empty());
        let category = category.unwrap_or_else(|| DEFAULT_CATEGORY.to_owned());
        let listings = self.catalogue(OWNER).await?.into_iter();
        let mut spellings: Spellings = listings.map(|listing| listing.category).collect();
        Ok(self.bot.vet(typed, spellings.spell(&category)).await?)
    }
}

fn listed(tx: &Transaction, feed: FeedId) -> Result<FeedId> {
    Ok(feeds::by_id(tx, Access::Listed, feed)?.ok_or(Missing::Listing)?)
}
