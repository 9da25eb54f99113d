//! Changing a subscription in place: its address and password, a pause, and its place in Unread.

use serene_core::address::{Address, Typed};
use serene_core::bot::records::FeedId;
use serene_core::library::options::{self, Terms};
use serene_core::library::{
    AccountId, Subscription, SubscriptionEdit, SubscriptionSettings, feeds, subscriptions,
};
use serene_core::storage::Transaction;
use serene_transport::driver::Added;

use super::subscriptions::tidy;
use super::{Missing, Objection, Result, Service, ServiceError};

/// A field that is `None` stays. It has no `Debug`, so that no log can show the password.
#[derive(Default)]
pub struct FeedChange {
    pub filing: SubscriptionEdit,
    pub url: Option<String>,
    /// An empty name takes the password away too.
    pub username: Option<String>,
    pub password: Option<String>,
    pub paused: Option<bool>,
    pub keep_out_of_unread: Option<bool>,
    pub full_text: Option<bool>,
}

impl FeedChange {
    /// Whether it can make the bot send a request.
    pub fn fetches(&self) -> bool {
        self.readdresses() || self.paused == Some(false)
    }

    fn readdresses(&self) -> bool {
        self.url.is_some() || self.username.is_some() || self.password.is_some()
    }

    /// A name and password go along within their origin, as they do when a feed redirects.
    fn address(&self, old: &Address) -> Result<Typed> {
        let mut typed = match &self.url {
            Some(url) => Typed::parse(url)?,
            None => Typed {
                address: old.clone(),
                fallback: None,
            },
        };
        let is_plain = !typed.address.has_credentials();
        let mut address =
            (old.moved_to(typed.address.expose()).filter(|_| is_plain)).unwrap_or(typed.address);
        if self.username.is_some() || self.password.is_some() {
            address =
                address.with_credentials(self.username.as_deref(), self.password.as_deref())?;
        }
        if self.password.is_some() && self.username.is_none() && address.username().is_empty() {
            return Err(ServiceError::Invalid(Objection::PasswordWithoutName));
        }
        // A password is sent in the clear only if the reader wrote `http` themselves.
        typed.fallback.take_if(|_| address.has_credentials());
        Ok(Typed { address, ..typed })
    }
}

impl Service {
    /// A new address is checked as an add is, and if that fails nothing changes. The subscription
    /// then has the id of the feed that is there. Other accounts are not affected.
    pub async fn change_feed(
        &self,
        account: AccountId,
        feed: FeedId,
        change: FeedChange,
    ) -> Result<Subscription> {
        let SubscriptionEdit { title, folder } = change.filing.clone();
        tidy(SubscriptionSettings { title, folder })?;
        let mut feed = self.subscription(account, feed).await?.id;
        if change.readdresses() {
            feed = self.readdress(account, feed, &change).await?;
        }
        if let Some(on) = change.keep_out_of_unread {
            self.write(account, move |tx| {
                options::keep_out_of_unread(tx, account, feed, on)
            })
            .await?;
        }
        if let Some(on) = change.full_text {
            self.write(account, move |tx| options::full_text(tx, account, feed, on))
                .await?;
        }
        if let Some(paused) = change.paused {
            self.set_paused(account, vec![feed], paused).await?;
        }
        self.refile(account, feed, change.filing).await
    }

    /// Passes over the feeds that are not the account's. Those that resume are due at once.
    pub async fn set_paused(
        &self,
        account: AccountId,
        ids: Vec<FeedId>,
        paused: bool,
    ) -> Result<()> {
        if paused {
            let pause = move |tx: &mut Transaction| {
                (ids.iter()).try_for_each(|&feed| options::pause(tx, account, feed).map(drop))
            };
            self.write(account, pause).await?;
            // If the bot is stopping, it heeds the release at its next start.
            drop(self.bot.release().await);
            return Ok(());
        }
        let claims = move |tx: &Transaction| {
            let mut claims = Vec::new();
            for feed in ids {
                if let Some(feed) =
                    feeds::subscription(tx, account, feed)?.filter(|feed| feed.options.paused)
                {
                    let claim = subscriptions::claim(account, SubscriptionSettings::default())?;
                    claims.push((Typed::from(feeds::address(tx, feed.id)?), claim));
                }
            }
            Ok::<_, ServiceError>(claims)
        };
        self.bot.import(self.read(account, claims).await?).await?;
        Ok(())
    }

    /// The name that the feed's address holds, if it holds one.
    pub async fn feed_username(&self, account: AccountId, feed: FeedId) -> Result<String> {
        let feed = self.subscription(account, feed).await?.id;
        Ok(self
            .read(account, move |tx| feeds::address(tx, feed))
            .await?
            .username())
    }

    async fn readdress(
        &self,
        account: AccountId,
        feed: FeedId,
        change: &FeedChange,
    ) -> Result<FeedId> {
        let old = self
            .read(account, move |tx| feeds::address(tx, feed))
            .await?;
        let typed = change.address(&old)?;
        if typed.address == old {
            return Ok(feed);
        }
        let _turn = self.turn_to_fetch(account)?;
        let terms = Terms {
            replaces: Some(feed),
            ..Terms::default()
        };
        let claim = subscriptions::claim_on(account, SubscriptionSettings::default(), terms)?;
        self.note_namesakes(account, Some(feed)).await?;
        let Added::Feed(new) = self.bot.add(typed, claim, false).await? else {
            return Err(Missing::Feed.into());
        };
        self.let_go_of(vec![feed]).await;
        Ok(new)
    }
}
