//! Changing many subscriptions at once.

use serene_core::bot::records::FeedId;
use serene_core::library::departure::Departure;
use serene_core::library::folders::Spellings;
use serene_core::library::{AccountId, SubscriptionEdit, subscriptions};
use serene_core::storage::Transaction;

use super::subscriptions::folder;
use super::{Result, Service};

impl Service {
    /// Files feeds under `to`, or under no folder if that is empty, and says how many there were.
    pub async fn move_feeds(
        &self,
        account: AccountId,
        feeds: Vec<FeedId>,
        to: &str,
    ) -> Result<u64> {
        let to = folder(to)?;
        let edit = move |tx: &mut Transaction| -> Result<_> {
            let change = SubscriptionEdit {
                folder: Some(Spellings::of(tx, account)?.spell(&to)),
                ..SubscriptionEdit::default()
            };
            let mut moved = 0;
            for feed in feeds {
                moved += u64::from(subscriptions::edit(tx, account, feed, change.clone())?);
            }
            Ok(moved)
        };
        self.note_namesakes(account, None).await?;
        self.write(account, edit).await
    }

    /// Whether [`Service::leave`] would leave this feed.
    pub async fn can_undo_leaving(&self, account: AccountId, feed: FeedId) -> Result<bool> {
        let departure = self.read(account, move |tx| Departure::of(tx, account, feed));
        Ok(departure.await?.is_some())
    }

    /// Unsubscribes from those of `feeds` that [`Service::come_back`] can restore.
    pub async fn leave(&self, account: AccountId, feeds: Vec<FeedId>) -> Result<Vec<Departure>> {
        let leave = move |tx: &mut Transaction| -> Result<_> {
            let (mut departures, mut left) = (Vec::new(), Vec::new());
            for feed in feeds {
                if let Some(departure) = Departure::of(tx, account, feed)? {
                    departures.push(departure);
                    left.extend(subscriptions::unsubscribe(tx, account, feed)?);
                }
            }
            Ok((departures, left))
        };
        self.note_namesakes(account, None).await?;
        let (departures, left) = self.write(account, leave).await?;
        self.let_go_of(left).await;
        Ok(departures)
    }

    pub async fn come_back(&self, account: AccountId, departures: Vec<Departure>) -> Result<()> {
        let _alone = self.share(account).importing.lock_owned().await;
        self.ensure_room(account, departures.len()).await?;
        let claim = |(typed, settings)| Ok((typed, subscriptions::claim(account, settings)?));
        let claims = departures.iter().map(Departure::outline).map(claim);
        self.bot.import(claims.collect::<Result<_>>()?).await?;
        let undo = move |tx: &mut Transaction| {
            (departures.into_iter()).try_for_each(|departure| departure.undo(tx, account))
        };
        self.write(account, undo).await?;
        // A feed that was paused is released again.
        drop(self.bot.release().await);
        Ok(())
    }
}
