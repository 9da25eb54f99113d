//! How much of the server one account may take at a time, so that no account can hurt another.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use serene_core::bot::command::Refusal;
use serene_core::library::{AccountId, OWNER, subscriptions};
use serene_core::storage::{StoreError, Transaction};
use serene_transport::env::Pool;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{Objection, Result, Service, ServiceError};
use crate::app::lock;

/// Of the readers' threads, of which there are at least twice as many.
const THREADS: usize = 2;
/// Any more, and an account could fill a commit that others wait for.
const WRITES_AT_ONCE: usize = 4;
/// Adds wait for no turn at a host, so only this bounds them.
const ADDS_AT_ONCE: usize = 16;

#[derive(Clone)]
pub(super) struct Share {
    threads: Arc<Semaphore>,
    content: Arc<Semaphore>,
    writer: Arc<Semaphore>,
    adds: Arc<Semaphore>,
    /// Held during an import, so that two cannot both fit under the limit on feeds.
    pub importing: Arc<tokio::sync::Mutex<()>>,
    /// Held for as long as an upload is in memory.
    uploading: Arc<tokio::sync::Mutex<()>>,
}

#[derive(Default)]
pub(super) struct Shares(Mutex<HashMap<AccountId, Share>>);

impl Service {
    /// Asks a question of the library, on one of the account's threads.
    pub(super) async fn read<T: Send + 'static, E: Into<ServiceError>>(
        &self,
        account: AccountId,
        question: impl FnOnce(&Transaction) -> Result<T, E> + Send + 'static,
    ) -> Result<T> {
        let turn = self.share(account).threads.acquire_owned().await;
        // The turn goes with the work, which may go on after its caller has hung up.
        self.store
            .read(move |tx| (question(tx).map_err(Into::into), turn).0)
            .await
    }

    /// The same for entries' content, which can be large. These go one at a time, so a request
    /// that holds its content and asks something more never waits while others pile up theirs.
    pub(super) async fn read_content<T: Send + 'static, E: Into<ServiceError>>(
        &self,
        account: AccountId,
        question: impl FnOnce(&Transaction) -> Result<T, E> + Send + 'static,
    ) -> Result<T> {
        let turn = self.share(account).content.acquire_owned().await;
        self.read(account, move |tx| (question(tx), turn).0).await
    }

    /// Changes the library for the account, and ends when that is durable.
    pub(super) async fn write<T: Send + 'static, E: Into<ServiceError>>(
        &self,
        account: AccountId,
        work: impl FnOnce(&mut Transaction) -> Result<T, E> + Send + 'static,
    ) -> Result<T> {
        let turn = self.share(account).writer.acquire_owned().await;
        self.store
            .write(move |tx| (work(tx).map_err(Into::into), turn).0)
            .await
    }

    /// Runs work that takes a while on a thread that may block.
    pub(super) async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.store
            .env()
            .run(Pool::Bulk, work)
            .await
            .map_err(StoreError::from)?
    }

    /// A turn to add a feed, if the account has room for one.
    pub(super) async fn turn_to_add(&self, account: AccountId) -> Result<OwnedSemaphorePermit> {
        let turn = self.turn_to_fetch(account)?;
        self.ensure_room(account, 0).await?;
        Ok(turn)
    }

    /// A turn to have an address checked.
    pub(super) fn turn_to_fetch(&self, account: AccountId) -> Result<OwnedSemaphorePermit> {
        Ok((self.share(account).adds.try_acquire_owned()).or(Err(Refusal::Busy))?)
    }

    /// Waits until the account has no other large upload in memory.
    pub async fn turn_to_upload(&self, account: AccountId) -> tokio::sync::OwnedMutexGuard<()> {
        self.share(account).uploading.lock_owned().await
    }

    /// Refuses if `more` feeds, and the adds that are under way, would pass the account's limit.
    pub(super) async fn ensure_room(&self, account: AccountId, more: usize) -> Result<()> {
        if account == OWNER {
            return Ok(());
        }
        let adding = ADDS_AT_ONCE - self.share(account).adds.available_permits();
        let feeds = self.read(account, move |tx| subscriptions::feeds_of(tx, account));
        let (has, most) = (feeds.await?.len(), self.config.max_feeds);
        if has + adding + more <= most {
            return Ok(());
        }
        let wanted = has + adding + more;
        Err(ServiceError::Conflict(Objection::TooManyFeeds {
            most,
            wanted,
        }))
    }

    pub(super) fn share(&self, account: AccountId) -> Share {
        let new = || Share {
            threads: Arc::new(Semaphore::new(THREADS)),
            content: Arc::new(Semaphore::new(1)),
            writer: Arc::new(Semaphore::new(WRITES_AT_ONCE)),
            adds: Arc::new(Semaphore::new(ADDS_AT_ONCE)),
            importing: Arc::default(),
            uploading: Arc::default(),
        };
        lock(&self.shares.0)
            .entry(account)
            .or_insert_with(new)
            .clone()
    }
}
