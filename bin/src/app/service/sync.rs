//! What the sync protocols ask beyond what the web reader does.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use serene_core::bot::records::FeedId;
use serene_core::library::credentials::{self, SecretHash};
use serene_core::library::sequence::{self, Listing, Names};
use serene_core::library::{
    AccountId, EntryId, EntryRef, Icon, Label, Mark, Page, Scope, labels, subscriptions,
};
use serene_core::storage::Transaction;
use sha2::Sha256;

use super::entries::missing;
use super::{Missing, Result, Service, secret};

impl Service {
    pub async fn listed(&self, account: AccountId, listing: Listing) -> Result<Page<EntryRef>> {
        let missing = missing(&listing.query.filter);
        let page = self.read(account, move |tx| sequence::page(tx, account, &listing));
        Ok(page.await?.ok_or(missing)?)
    }

    pub async fn count_listed(&self, account: AccountId, listing: Listing) -> Result<u64> {
        self.read(account, move |tx| sequence::count(tx, account, &listing))
            .await
    }

    /// Marks every page of a list as read.
    pub async fn mark_listed_read(&self, account: AccountId, mut listing: Listing) -> Result<()> {
        if *listing.query.filter.read.get_or_insert(false) {
            return Ok(());
        }
        loop {
            let page = self.listed(account, listing.clone()).await?;
            let ids = page.items.iter().map(|entry| entry.id).collect();
            self.set_read(account, ids, true).await?;
            listing.query.after = page.next;
            if page.next.is_none() {
                return Ok(());
            }
        }
    }

    pub async fn has_kept_entries(&self, account: AccountId) -> Result<bool> {
        self.read(account, move |tx| sequence::has_kept(tx, account))
            .await
    }

    pub async fn sync_names(&self, account: AccountId, feeds: Vec<FeedId>) -> Result<Names> {
        self.read(account, move |tx| sequence::names(tx, account, feeds))
            .await
    }

    /// Google Reader has one name for folders and labels, and a folder comes first.
    pub async fn label_unless_folder(
        &self,
        account: AccountId,
        name: &str,
    ) -> Result<Option<Label>> {
        let name = name.to_owned();
        let find = move |tx: &Transaction| match labels::named(tx, account, &name)? {
            Some(_) if subscriptions::has_any(tx, account, &Scope::Folder(name))? => Ok(None),
            label => Ok::<_, super::ServiceError>(label),
        };
        self.read(account, find).await
    }

    /// Puts a label on entries, and makes it if need be, or takes it off them.
    pub async fn set_label_named(
        &self,
        account: AccountId,
        ids: Vec<EntryId>,
        name: &str,
        on: bool,
    ) -> Result<u64> {
        let name = super::subscriptions::folder(name)?;
        let find = move |tx: &mut Transaction| match on {
            true => labels::find_or_create(tx, account, &name),
            false => labels::named(tx, account, &name),
        };
        match self.write(account, find).await? {
            Some(label) => self.set_mark(account, ids, Mark::Label(label.id), on).await,
            None => Ok(0),
        }
    }

    /// Renames a folder or a label, or removes it if `to` is empty.
    pub async fn rename_tag(&self, account: AccountId, from: &str, to: &str) -> Result<()> {
        let Some(Label { id, .. }) = self.label_unless_folder(account, from).await? else {
            return self.rename_folder(account, from, to).await;
        };
        let to = super::subscriptions::folder(to)?;
        let change = move |tx: &mut Transaction| match &*to {
            "" => labels::delete(tx, account, id),
            name => labels::rename(tx, account, id, name),
        };
        let taken =
            || super::ServiceError::Conflict("another label has that name; choose another".into());
        self.write(account, change)
            .await?
            .then_some(())
            .ok_or_else(taken)
    }

    /// Opens one feed's icon and nothing else, for as long as the token lasts.
    pub fn icon_ticket(account: AccountId, credential: u64, token: &str, feed: FeedId) -> String {
        let signature = signer(secret::hash(token), feed).finalize().into_bytes();
        let signature = BASE64_URL_SAFE_NO_PAD.encode(signature);
        format!("{}.{credential}.{feed}.{signature}", account.0)
    }

    pub async fn icon_by_ticket(&self, ticket: &str) -> Result<Icon> {
        let parse = || {
            let mut parts = ticket.splitn(4, '.');
            let mut number = || parts.next()?.parse().ok();
            let names = (AccountId(number()?), number()?, FeedId(number()?));
            Some((names, BASE64_URL_SAFE_NO_PAD.decode(parts.next()?).ok()?))
        };
        let ((account, credential, feed), signature) = parse().ok_or(Missing::Icon)?;
        let key = self
            .store
            .read(move |tx| credentials::hash_of(tx, account, credential));
        let signer = signer(key.await?.ok_or(Missing::Icon)?, feed);
        signer.verify_slice(&signature).or(Err(Missing::Icon))?;
        self.icon(account, feed).await
    }
}

fn signer(key: SecretHash, feed: FeedId) -> Hmac<Sha256> {
    let signer = Hmac::new_from_slice(&key).expect("a key may have any length");
    signer.chain_update(format!("icon {feed}"))
}
