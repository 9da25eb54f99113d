//! An account's feeds and folders.

use std::time::Duration;

use serene_core::address::{Address, Typed};
use serene_core::bot::records::FeedId;
use serene_core::content::opml::{self, Outline};
use serene_core::library::feeds::{self, Access};
use serene_core::library::folders::{self, Renamed, Spellings};
use serene_core::library::upkeep::Upkeep;
use serene_core::library::{
    AccountId, Folder, Icon, Subscription, SubscriptionEdit, SubscriptionSettings, subscriptions,
};
use serene_core::storage::Transaction;
use serene_transport::driver;

use super::{Added, Missing, Objection, Result, Service, ServiceError, one_line};
use crate::app::scratch::{Note, NoteKind};

const TITLE_MAX_CHARS: usize = 512;
const FOLDER_NAME: &str = "name of a folder";
/// The feeds that a page with a password last offered, each with that password.
const CHOICES: Note<Vec<Address>> = Note::new(NoteKind::FeedChoices);
const CHOICES_KEPT_FOR: Duration = Duration::from_hours(1);

const AMBIGUOUS: &str =
    "several feeds have that address, with different passwords; name one by its id";

impl Service {
    /// Checks a feed and subscribes to it (F9). With `offer_choices`, a page that declares several feeds adds none and lists them.
    pub async fn add(
        &self,
        account: AccountId,
        address: &str,
        settings: SubscriptionSettings,
        offer_choices: bool,
    ) -> Result<Added> {
        let (typed, settings) = (Typed::parse(address)?, tidy(settings)?);
        // Choices are shown without the page's password, so the one that is picked gets it back.
        let offered = self.scratch.read(move |tx| CHOICES.get(tx, account));
        let offered = offered.await?.unwrap_or_default();
        let is_picked = |choice: &&Address| choice.public() == *typed.address.expose();
        let picked = offered.iter().find(is_picked).cloned();
        let typed = picked.map_or(typed, Typed::from);
        let page = typed.address.clone();
        let added = self
            .subscribe(account, typed, settings, offer_choices)
            .await?;
        let choices = match &added {
            Added::Choices(links) if page.has_credentials() => {
                Vec::from_iter(links.iter().filter_map(|link| page.moved_to(&link.url)))
            }
            _ => Vec::new(),
        };
        if choices != offered {
            let note =
                move |tx: &mut Transaction| CHOICES.put(tx, account, choices, CHOICES_KEPT_FOR);
            self.scratch.write(note).await?;
        }
        Ok(added)
    }

    /// The account's subscriptions as OPML, with the credentials in their addresses.
    pub async fn export(&self, account: AccountId) -> Result<String> {
        let write = |outlines: Vec<Outline>| opml::write("SereneReader subscriptions", &outlines);
        self.read(account, move |tx| feeds::outlines(tx, account).map(write))
            .await
    }

    /// Unsubscribes, and returns what the subscription was. Starred entries stay, even when the
    /// feed is erased.
    pub async fn remove(&self, account: AccountId, feed: FeedId) -> Result<Subscription> {
        let subscription = self.subscription(account, feed).await?;
        self.note_namesakes(account, Some(feed)).await?;
        let left = self
            .write(account, move |tx| {
                subscriptions::unsubscribe(tx, account, feed)
            })
            .await?;
        self.let_go_of(left).await;
        Ok(subscription)
    }

    /// Has the bot release the feeds that an account has just left, and clears up after them.
    pub(super) async fn let_go_of(&self, left: Vec<FeedId>) {
        // If the bot is stopping, it heeds the release at its next start.
        drop(self.bot.release().await);
        self.clear_up(Upkeep::after_leaving(left)).await;
    }

    /// Renames a subscription, moves it to another folder, or both.
    pub async fn refile(
        &self,
        account: AccountId,
        feed: FeedId,
        change: SubscriptionEdit,
    ) -> Result<Subscription> {
        let mut change = SubscriptionEdit {
            title: change.title.as_deref().map(title).transpose()?,
            folder: change.folder.as_deref().map(folder).transpose()?,
        };
        if change.folder.is_some() {
            self.note_namesakes(account, Some(feed)).await?;
        }
        let edit = move |tx: &mut Transaction| {
            if let Some(name) = &mut change.folder {
                *name = Spellings::of(tx, account)?.spell(name);
            }
            subscriptions::edit(tx, account, feed, change)?;
            feeds::subscription(tx, account, feed)
        };
        Ok(self.write(account, edit).await?.ok_or(Missing::Feed)?)
    }

    /// The subscription that `feed` names: an id, or an address with or without its credentials.
    pub async fn resolve(&self, account: AccountId, feed: &str) -> Result<FeedId> {
        Ok(self
            .find_feed(Access::Subscribed(account), feed)
            .await?
            .ok_or(Missing::Feed)?)
    }

    pub async fn subscription(&self, account: AccountId, feed: FeedId) -> Result<Subscription> {
        let found = self.read(account, move |tx| feeds::subscription(tx, account, feed));
        Ok(found.await?.ok_or(Missing::Feed)?)
    }

    /// All of them, in the order of their ids.
    pub async fn subscriptions(&self, account: AccountId) -> Result<Vec<Subscription>> {
        self.subscriptions_after(account, None, usize::MAX).await
    }

    /// The same in pages, for lists too long to hold at once.
    pub async fn subscriptions_after(
        &self,
        account: AccountId,
        after: Option<FeedId>,
        limit: usize,
    ) -> Result<Vec<Subscription>> {
        self.read(account, move |tx| {
            feeds::subscriptions(tx, account, after, limit)
        })
        .await
    }

    /// In the order of their names. A folder exists for as long as a feed is in it.
    pub async fn folders(&self, account: AccountId) -> Result<Vec<Folder>> {
        self.read(account, move |tx| feeds::folders(tx, account))
            .await
    }

    /// Renames a folder with its subfolders, or removes it if `to` is empty.
    pub async fn rename_folder(&self, account: AccountId, from: &str, to: &str) -> Result<()> {
        let (from, to) = (
            from.to_owned(),
            Some(folder(to)?).filter(|name| !name.is_empty()),
        );
        self.note_namesakes(account, None).await?;
        let renamed = self.write(account, move |tx| folders::rename(tx, account, &from, to));
        match renamed.await? {
            Renamed::Done => Ok(()),
            Renamed::NoSuchFolder => Err(Missing::Folder.into()),
            Renamed::TooLong => Err(ServiceError::Invalid(Objection::TooLong {
                what: FOLDER_NAME,
                most: folders::MAX_CHARS,
            })),
        }
    }

    /// The icon of a subscription, of a catalogue feed, or of a starred entry's feed.
    pub async fn icon(&self, account: AccountId, feed: FeedId) -> Result<Icon> {
        let found = self.read(account, move |tx| feeds::icon(tx, account, feed));
        Ok(found.await?.ok_or(Missing::Icon)?)
    }

    pub(super) async fn subscribe(
        &self,
        account: AccountId,
        typed: Typed,
        mut settings: SubscriptionSettings,
        offer_choices: bool,
    ) -> Result<Added> {
        let _turn = self.turn_to_add(account).await?;
        let before = self.read(account, subscriptions::last_serial).await?;
        if let Some(name) = &mut settings.folder {
            let spellings = self.read(account, move |tx| Spellings::of(tx, account));
            *name = spellings.await?.spell(name);
        }
        let claim = subscriptions::claim(account, settings)?;
        let feed = match self.bot.add(typed, claim, offer_choices).await? {
            driver::Added::Choices(links) => return Ok(Added::Choices(links)),
            driver::Added::Feed(feed) => feed,
        };
        self.catch_up_with_rules(account).await?;
        let subscription = Box::new(self.subscription(account, feed).await?);
        let ids = [subscription.id];
        let made = self.read(account, move |tx| {
            subscriptions::count_made_after(tx, account, &ids, before)
        });
        let already = made.await? == 0;
        Ok(Added::Subscribed {
            subscription,
            already,
        })
    }

    /// The feed that an id or an address names, among those that `access` reaches.
    pub(super) async fn find_feed(&self, access: Access, name: &str) -> Result<Option<FeedId>> {
        if let Ok(id) = name.trim().parse() {
            return Ok(self
                .store
                .read(move |tx| feeds::by_id(tx, access, FeedId(id)))
                .await?);
        }
        let Typed { address, fallback } = Typed::parse(name)?;
        let find = move |tx: &Transaction| {
            for address in std::iter::once(address).chain(fallback) {
                match feeds::at(tx, access, &address)?[..] {
                    [] => {}
                    [feed] => return Ok(Some(feed)),
                    _ => return Err(ServiceError::Invalid(AMBIGUOUS.into())),
                }
            }
            Ok(None)
        };
        self.store.read(find).await
    }
}

fn title(text: &str) -> Result<String> {
    one_line(text, "title", TITLE_MAX_CHARS)
}

pub(super) fn folder(text: &str) -> Result<String> {
    one_line(text, FOLDER_NAME, folders::MAX_CHARS)
}

pub(super) fn tidy(settings: SubscriptionSettings) -> Result<SubscriptionSettings> {
    let is_given = |text: &String| !text.is_empty();
    Ok(SubscriptionSettings {
        title: settings
            .title
            .as_deref()
            .map(title)
            .transpose()?
            .filter(is_given),
        folder: settings
            .folder
            .as_deref()
            .map(folder)
            .transpose()?
            .filter(is_given),
    })
}
