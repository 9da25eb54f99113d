//! An account's feeds and folders.

use serene_core::address::{Address, Typed};
use serene_core::bot::command::{Command, Reply};
use serene_core::bot::records::{AccountId, FeedId, SubscriptionSettings};
use serene_core::content::opml::{self, Outline};
use url::Url;

use super::{
    Added, FEEDS_PER_COMMIT, Folder, Icon, ImportReport, Missing, Progress, Result, Service,
    ServiceError, Skipped, Subscription, SubscriptionEdit, WRONG_REPLY, one_line,
};
use crate::db::{Access, Snapshot, StoreError};
use crate::env::Pool;

/// Of a title or a folder's name, in characters.
const MAX_NAME: usize = 512;
const AMBIGUOUS: &str =
    "several feeds have that address, with different passwords; name one by its id";

impl Service {
    /// F9. With `offer_choices`, a page that declares several feeds adds none and lists them.
    pub async fn add(
        &self,
        account: AccountId,
        address: &str,
        filing: SubscriptionSettings,
        offer_choices: bool,
    ) -> Result<Added> {
        let (typed, filing) = (Typed::parse(address)?, tidy(filing)?);
        self.subscribe(account, typed, filing, offer_choices).await
    }

    /// Subscribes to the feeds of an OPML file, without a request. `progress` hears of each commit.
    pub async fn import(
        &self,
        account: AccountId,
        opml: Vec<u8>,
        mut progress: impl FnMut(Progress) + Send,
    ) -> Result<ImportReport> {
        let (feeds, mut report) = self.read_opml(opml).await?;
        let total = feeds.len() as u64;
        let mut feeds = feeds.into_iter().map(filed).peekable();
        progress(Progress { done: 0, total });
        while feeds.peek().is_some() {
            let feeds = feeds.by_ref().take(FEEDS_PER_COMMIT).collect();
            let Reply::Subscribed(subscribed) =
                self.bot.ask(Command::Import { account, feeds }).await?
            else {
                return Err(WRONG_REPLY);
            };
            let already = subscribed.iter().filter(|feed| feed.already).count() as u64;
            report.already += already;
            report.added += subscribed.len() as u64 - already;
            progress(Progress {
                done: report.added + report.already,
                total,
            });
        }
        Ok(report)
    }

    /// The account's subscriptions as OPML, with the credentials in their addresses.
    pub async fn export(&self, account: AccountId) -> Result<String> {
        self.store
            .read(move |rows| {
                Ok(opml::write(
                    "SereneReader subscriptions",
                    &rows.outlines(account)?,
                ))
            })
            .await
    }

    /// Unsubscribes, and returns what the subscription was. Starred entries stay, even if the
    /// feed is private and is erased.
    pub async fn remove(&self, account: AccountId, feed: FeedId) -> Result<Subscription> {
        let subscription = self.subscription(account, feed).await?;
        let feeds = vec![subscription.id];
        self.bot
            .ask(Command::Unsubscribe { account, feeds })
            .await?;
        self.clear_up_after(vec![subscription.id]).await;
        Ok(subscription)
    }

    /// Renames a subscription, moves it to another folder, or both.
    pub async fn refile(
        &self,
        account: AccountId,
        feed: FeedId,
        change: SubscriptionEdit,
    ) -> Result<Subscription> {
        let change = SubscriptionEdit {
            title: change.title.as_deref().map(title).transpose()?,
            folder: change.folder.as_deref().map(folder).transpose()?,
        };
        let refiled = self
            .store
            .write(move |edit| edit.refile(account, feed, change));
        Ok(refiled.await?.ok_or(Missing::Feed)?)
    }

    /// The subscription that `feed` names: an id, or an address with or without its credentials.
    pub async fn resolve(&self, account: AccountId, feed: &str) -> Result<FeedId> {
        Ok(self
            .find_feed(Access::Subscribed(account), feed)
            .await?
            .ok_or(Missing::Feed)?)
    }

    pub async fn subscription(&self, account: AccountId, feed: FeedId) -> Result<Subscription> {
        let found = self
            .store
            .read(move |rows| rows.subscription(account, feed));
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
        Ok(self
            .store
            .read(move |rows| rows.subscriptions(account, after, limit))
            .await?)
    }

    /// In the order of their names. A folder exists for as long as a feed is in it.
    pub async fn folders(&self, account: AccountId) -> Result<Vec<Folder>> {
        Ok(self.store.read(move |rows| rows.folders(account)).await?)
    }

    /// Moves a folder's feeds to the folder `to`, or out of any if that is empty.
    pub async fn rename_folder(&self, account: AccountId, from: &str, to: &str) -> Result<()> {
        let (from, to) = (
            from.to_owned(),
            Some(folder(to)?).filter(|name| !name.is_empty()),
        );
        let renamed = self
            .store
            .write(move |edit| edit.rename_folder(account, &from, to));
        Ok(renamed.await?.then_some(()).ok_or(Missing::Folder)?)
    }

    /// The icon of a subscription, of a catalogue feed, or of a starred entry's feed.
    pub async fn icon(&self, account: AccountId, feed: FeedId) -> Result<Icon> {
        let found = self.store.read(move |rows| rows.icon(account, feed));
        Ok(found.await?.ok_or(Missing::Icon)?)
    }

    pub(super) async fn subscribe(
        &self,
        account: AccountId,
        typed: Typed,
        filing: SubscriptionSettings,
        offer_choices: bool,
    ) -> Result<Added> {
        match self
            .bot
            .ask(Command::Add {
                account,
                typed,
                filing,
                offer_choices,
            })
            .await?
        {
            Reply::Choices(links) => Ok(Added::Choices(links)),
            Reply::Subscribed(feeds) => {
                let added = *feeds.first().ok_or(WRONG_REPLY)?;
                let subscription = Box::new(self.subscription(account, added.feed).await?);
                Ok(Added::Subscribed {
                    subscription,
                    already: added.already,
                })
            }
            _ => Err(WRONG_REPLY),
        }
    }

    /// The feeds of a file, and a report of what it holds besides.
    pub(super) async fn read_opml(&self, file: Vec<u8>) -> Result<(Vec<Outline>, ImportReport)> {
        let list = self.store.env().run(Pool::Read, move || opml::read(&file));
        let list = list.await.map_err(StoreError::from)?;
        let list = list.map_err(|error| ServiceError::Invalid(error.to_string()))?;
        let describe = |opml::Skipped {
                            line,
                            title,
                            reason,
                        }| Skipped {
            what: match title {
                Some(title) => format!("line {line} ({title})"),
                None => format!("line {line}"),
            },
            reason: reason.to_string(),
        };
        let report = ImportReport {
            skipped: list.skipped.into_iter().map(describe).collect(),
            cut_short: !list.complete,
            garbled: list.garbled,
            ..ImportReport::default()
        };
        Ok((list.feeds, report))
    }

    /// The feed that an id or an address names, among those that `access` reaches.
    pub(super) async fn find_feed(&self, access: Access, name: &str) -> Result<Option<FeedId>> {
        if let Ok(id) = name.trim().parse() {
            return Ok(self
                .store
                .read(move |rows| rows.feed_by_id(access, FeedId(id)))
                .await?);
        }
        let Typed { address, fallback } = Typed::parse(name)?;
        let find = move |rows: &Snapshot| {
            for address in std::iter::once(address).chain(fallback) {
                match rows.feeds_at(access, &address)?[..] {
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

/// Exporters give a feed's address for a title that they lack. Kept, it would hide the feed's own
/// title for good, and show any password in it wherever the feed is named.
fn filed(outline: Outline) -> (Address, SubscriptionSettings) {
    let Outline {
        address,
        title,
        folder,
        ..
    } = outline;
    let title = title.filter(|title| Url::parse(title).ok().as_ref() != Some(address.expose()));
    (address, SubscriptionSettings { title, folder })
}

fn title(text: &str) -> Result<String> {
    one_line(text, "title", MAX_NAME)
}

pub(super) fn folder(text: &str) -> Result<String> {
    one_line(text, "name of a folder", MAX_NAME)
}

pub(super) fn tidy(filing: SubscriptionSettings) -> Result<SubscriptionSettings> {
    let is_given = |text: &String| !text.is_empty();
    Ok(SubscriptionSettings {
        title: filing
            .title
            .as_deref()
            .map(title)
            .transpose()?
            .filter(is_given),
        folder: filing
            .folder
            .as_deref()
            .map(folder)
            .transpose()?
            .filter(is_given),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn s2_an_imported_title_that_is_only_the_address_is_dropped() {
        let file = b"<opml><body>\
            <outline text='https://ann:secret@a.example' xmlUrl='https://ann:secret@a.example'/>\
            <outline text='Re: b.example' xmlUrl='https://b.example/'/></body></opml>";
        let feeds = opml::read(file).unwrap().feeds.into_iter();
        let titles = Vec::from_iter(feeds.map(|feed| filed(feed).1.title));
        assert_eq!(titles, [None, Some("Re: b.example".into())]);
    }
}
