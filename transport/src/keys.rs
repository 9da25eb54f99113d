//! The signing keys and the database that holds them, which other nodes may write too.

use std::time::Duration;

use serene_core::storage::{META, Raw, StoreError, Transaction};
use serene_core::time::Now;

use crate::db::Store;
use crate::http::identity::{Directory, Identity, KEYS_BLOB, KeyError, KeyInfo, Keyring};
use crate::node::NodeError;

/// In a cluster a new key waits this much longer, since other nodes serve the directory without it
/// until its commit, and their timelines may be a little ahead of ours.
const ROTATION_MARGIN: Duration = Duration::from_mins(10);
/// A rotation whose commit comes later than this would eat into that margin.
const ROTATION_TIME_LIMIT: Duration = Duration::from_mins(1);
const OVERTAKEN: &str = "another node was rotating them, or the database was slow; try again";

#[derive(Clone)]
pub struct Keys {
    keyring: Keyring,
    store: Store,
}

impl Keys {
    /// Makes the first key if there is none.
    pub(crate) async fn open(identity: Identity, store: Store) -> Result<Keys, NodeError> {
        let stored = match store.read(stored).await? {
            Some(stored) => stored,
            None => {
                let first = Keyring::first_keys(store.now())?;
                // Of nodes that start together, the first to commit decides.
                let keep_or_store = |tx: &mut Transaction| match stored(tx)? {
                    Some(stored) => Ok(stored),
                    None => put(tx, first.clone()).map(|()| first),
                };
                store.write(keep_or_store).await?
            }
        };
        let keyring = Keyring::open(identity, &stored)?;
        Ok(Keys { keyring, store })
    }

    /// The keys as this node last saw them.
    pub fn keyring(&self) -> &Keyring {
        &self.keyring
    }

    /// The response for the key directory, with every key that any node has stored.
    pub async fn directory(&self) -> Result<Directory, NodeError> {
        self.reload().await?;
        Ok(self.keyring.directory(self.store.now()).await)
    }

    /// The published keys, oldest first.
    pub async fn list(&self) -> Result<Vec<KeyInfo>, NodeError> {
        self.reload().await?;
        Ok(self.keyring.list(self.store.now()))
    }

    /// Publishes a new key, which signs once cached directories have expired.
    pub async fn rotate(&self) -> Result<Vec<KeyInfo>, NodeError> {
        let (store, now) = (self.store.clone(), self.store.now());
        let Some(before) = self.reload().await? else {
            let save = async move |blob| store.write(|tx| put(tx, blob)).await;
            return Ok(self.keyring.rotate(now, save).await?);
        };
        let save = async move |blob| {
            let replace = move |tx: &mut Transaction| {
                let is_prompt = tx.now().time <= now.time + ROTATION_TIME_LIMIT;
                if stored(tx)? != Some(before) || !is_prompt {
                    return Err(OVERTAKEN.into());
                }
                Ok(put(tx, blob)?)
            };
            store
                .write::<_, Box<dyn std::error::Error + Send + Sync>>(replace)
                .await
        };
        let time = now.time + ROTATION_MARGIN;
        self.keyring.rotate(Now { time, ..now }, save).await?;
        Ok(self.keyring.list(self.store.now()))
    }

    /// Takes over what another node may have stored, and gives that. A single machine has no need.
    async fn reload(&self) -> Result<Option<Vec<u8>>, NodeError> {
        if !self.store.is_remote() {
            return Ok(None);
        }
        let stored = self.store.read(stored).await?.ok_or(KeyError::Damaged)?;
        self.keyring.reload(&stored)?;
        Ok(Some(stored))
    }
}

pub(crate) fn stored(tx: &Transaction) -> Result<Option<Vec<u8>>, StoreError> {
    Ok(tx.get(META, KEYS_BLOB.to_owned())?.map(|Raw(blob)| blob))
}

fn put(tx: &mut Transaction, blob: Vec<u8>) -> Result<(), StoreError> {
    tx.put(META, KEYS_BLOB.to_owned(), &Raw(blob))
}
