//! What the sync protocols ask beyond what the web reader does.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use serene_core::bot::records::FeedId;
use serene_core::library::credentials::{self, SecretHash};
use serene_core::library::sequence::{self, Listing, Names};
use serene_core::library::{
    AccountId, EntryRef, Filter, Icon, Label, Page, Scope, feeds, labels, subscriptions,
};
use serene_core::storage::{StoreError, Transaction};
use serene_core::time::Time;
use sha2::Sha256;

use super::entries::missing;
use super::{Missing, Result, Service, secret};
use crate::app::scratch::{Note, NoteKind};

/// The folders that lately had the same name as a label, and until when each is remembered.
const NAMESAKES: Note<BTreeMap<String, Time>> = Note::new(NoteKind::Namesakes);
/// An app may go on showing a folder for days after it has gone.
const NAMESAKES_KEPT_FOR: Duration = Duration::from_hours(7 * 24);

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

    pub async fn sync_names(&self, account: AccountId) -> Result<Names> {
        self.read(account, move |tx| sequence::names(tx, account))
            .await
    }

    /// Google Reader has one name for folders and labels, and a folder comes first.
    async fn label_unless_folder(&self, account: AccountId, name: &str) -> Result<Option<Label>> {
        let name = name.to_owned();
        let find = move |tx: &Transaction| match labels::named(tx, account, &name)? {
            Some(_) if subscriptions::has_any(tx, account, &Scope::Folder(name))? => Ok(None),
            label => Ok::<_, super::ServiceError>(label),
        };
        self.read(account, find).await
    }

    /// Keeps the entries of the folder, else the label, else the saved search of this name.
    pub async fn narrow_to_tag(
        &self,
        account: AccountId,
        filter: &mut Filter,
        name: String,
    ) -> Result<()> {
        let folder = Scope::Folder(name.clone());
        let scope = folder.clone();
        if self
            .read(account, move |tx| {
                subscriptions::has_any(tx, account, &scope)
            })
            .await?
        {
            filter.scope = folder;
        } else if let Some(label) = self.label_unless_folder(account, &name).await? {
            filter.label = Some(label.id);
        } else {
            filter.search = Some(
                self.search_named(account, &name)
                    .await?
                    .ok_or(Missing::Folder)?,
            );
        }
        Ok(())
    }

    /// Call it before a change that may end one feed's folder, or any folder. An app that still
    /// shows the folder may then remove it, and that must not remove a label of the same name.
    pub(super) async fn note_namesakes(
        &self,
        account: AccountId,
        only: Option<FeedId>,
    ) -> Result<()> {
        let namesakes = self
            .read(account, move |tx| namesakes(tx, account, only))
            .await?;
        if namesakes.is_empty() {
            return Ok(());
        }
        let note = move |tx: &mut Transaction| {
            let (mut noted, until) = (noted(tx, account)?, tx.now().time + NAMESAKES_KEPT_FOR);
            noted.extend(namesakes.into_iter().map(|name| (name, until)));
            NAMESAKES.put(tx, account, noted, NAMESAKES_KEPT_FOR)
        };
        Ok(self.scratch.write(note).await?)
    }

    /// Renames a folder or a label, or removes it if `to` is empty.
    pub async fn rename_tag(&self, account: AccountId, from: &str, to: &str) -> Result<()> {
        let noted = self.scratch.read(move |tx| noted(tx, account));
        let was_folder = noted.await?.contains_key(from);
        let label = self.label_unless_folder(account, from).await?;
        let Some(Label { id, .. }) = label.filter(|_| !was_folder) else {
            return self.rename_folder(account, from, to).await;
        };
        match to {
            "" => self.delete_label(account, id).await,
            name => self.rename_label(account, id, name).await,
        }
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

/// Those of the folders whose name a label has too, in any letter case.
fn namesakes(tx: &Transaction, account: AccountId, only: Option<FeedId>) -> Result<Vec<String>> {
    let labels = labels::all(tx, account)?.into_iter();
    let labels = BTreeSet::from_iter(labels.map(|label| label.name.to_lowercase()));
    let mut folders = match only {
        _ if labels.is_empty() => Vec::new(),
        Some(feed) => {
            Vec::from_iter(feeds::subscription(tx, account, feed)?.and_then(|it| it.folder))
        }
        None => Vec::from_iter(feeds::folders(tx, account)?.into_iter().map(|it| it.name)),
    };
    folders.retain(|name| labels.contains(&name.to_lowercase()));
    Ok(folders)
}

fn noted(tx: &Transaction, account: AccountId) -> Result<BTreeMap<String, Time>, StoreError> {
    let mut noted = NAMESAKES.get(tx, account)?.unwrap_or_default();
    noted.retain(|_, until| tx.now().time < *until);
    Ok(noted)
}

fn signer(key: SecretHash, feed: FeedId) -> Hmac<Sha256> {
    let signer = Hmac::new_from_slice(&key).expect("a key may have any length");
    signer.chain_update(format!("icon {feed}"))
}
