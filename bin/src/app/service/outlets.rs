//! What goes out to other tools: webhooks, shared lists and the log of stars.

use base64::prelude::{BASE64_STANDARD, Engine};
use serene_core::address::Typed;
use serene_core::library::shared_lists::{self, SharedList};
use serene_core::library::stars::{self, StarEvent};
use serene_core::library::webhooks::{self, Trigger, Webhook};
use serene_core::library::{AccountId, outlets};
use serene_core::query::Query;
use serene_core::storage::Transaction;

use super::{Missing, Objection, Result, Service, ServiceError, secret};

impl Service {
    /// Gives its id and its signing secret.
    pub async fn add_webhook(
        &self,
        account: AccountId,
        url: &str,
        on: Trigger,
        query: Option<&str>,
    ) -> Result<(u32, String)> {
        let address = Typed::parse(url)?.address;
        let query = match query.filter(|query| !query.trim().is_empty()) {
            Some(query) => Some(self.checked_query(account, query).await?),
            None => None,
        };
        let key = secret::random::<32>()?;
        let added = self.write(account, move |tx| {
            webhooks::add(tx, account, address, key, on, query)
        });
        let id = added
            .await?
            .ok_or(ServiceError::Conflict(Objection::TooManyWebhooks))?;
        Ok((id, format!("whsec_{}", BASE64_STANDARD.encode(key))))
    }

    pub async fn webhooks(&self, account: AccountId) -> Result<Vec<Webhook>> {
        self.read(account, move |tx| webhooks::all(tx, account))
            .await
    }

    pub async fn webhook(&self, account: AccountId, id: u32) -> Result<Webhook> {
        let found = self.read(account, move |tx| webhooks::get(tx, account, id));
        Ok(found.await?.ok_or(Missing::Webhook)?)
    }

    pub async fn remove_webhook(&self, account: AccountId, id: u32) -> Result<()> {
        let existed = self.write(account, move |tx| webhooks::remove(tx, account, id));
        Ok(existed.await?.then_some(()).ok_or(Missing::Webhook)?)
    }

    /// Gives its id, and the secret path at which the query's matches are an Atom feed.
    pub async fn share_list(&self, account: AccountId, query: &str) -> Result<(u32, String)> {
        let query = self.checked_query(account, query).await?;
        let (secret, hash) = secret::generate()?;
        let added = self.write(account, move |tx| {
            shared_lists::add(tx, account, query, hash)
        });
        let id = added
            .await?
            .ok_or(ServiceError::Conflict(Objection::TooManySharedLists))?;
        Ok((id, format!("/shared/{secret}")))
    }

    pub async fn shared_lists(&self, account: AccountId) -> Result<Vec<SharedList>> {
        self.read(account, move |tx| shared_lists::all(tx, account))
            .await
    }

    pub async fn revoke_shared_list(&self, account: AccountId, id: u32) -> Result<()> {
        let existed = self.write(account, move |tx| shared_lists::revoke(tx, account, id));
        Ok(existed.await?.then_some(()).ok_or(Missing::SharedList)?)
    }

    /// The list that a secret leads to, and whose it is.
    pub async fn shared_list(&self, secret: &str) -> Result<(AccountId, SharedList)> {
        let hash = secret::hash(secret);
        let found = self.store.read(move |tx| shared_lists::find(tx, hash));
        Ok(found.await?.ok_or(Missing::SharedList)?)
    }

    pub async fn has_outlets(&self, account: AccountId) -> Result<bool> {
        self.read(account, move |tx| outlets::has_any(tx, account))
            .await
    }

    /// The serial number of the account's latest star event.
    pub async fn last_star(&self, account: AccountId) -> Result<u64> {
        self.read(account, move |tx| stars::last(tx, account)).await
    }

    pub async fn stars_after(
        &self,
        account: AccountId,
        serial: u64,
        limit: usize,
    ) -> Result<Vec<(u64, StarEvent)>> {
        self.read(account, move |tx| stars::after(tx, account, serial, limit))
            .await
    }

    async fn checked_query(&self, account: AccountId, text: &str) -> Result<String> {
        let text = text.trim().to_owned();
        let check = move |_: &Transaction| match Query::strict(&text) {
            Ok(_) => Ok(text),
            Err(problem) => Err(ServiceError::Invalid(Objection::Query(problem))),
        };
        self.read(account, check).await
    }
}
