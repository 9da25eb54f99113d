//! Delivering webhooks, signed as Standard Webhooks says. They are requests to a reader's own service (O1).

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use serene_core::bot::command::{Call, Refusal};
use serene_core::bot::http::Method;
use serene_core::library::webhooks::{self, Delivery, Trigger, Webhook};
use serene_core::library::{AccountId, Article, EntryId};
use serene_core::query::Query;
use serene_core::storage::{StoreError, Transaction};
use serene_core::time::Wall;
use sha2::Sha256;
use tokio::task::{AbortHandle, JoinSet};

use super::{Result, Service, ServiceError};

/// A busy bot commits many times a second, and mostly for other accounts.
const PAUSE_BETWEEN_LOOKS: Duration = Duration::from_millis(250);
/// A longer wait is taken in parts, since a test that succeeds ends it.
const LONGEST_SLEEP: Duration = Duration::from_secs(30);
/// A position that has passed over this many events is stored, so that a restart need not.
const UNSTORED_MAX: u64 = 10_000;

/// What a webhook's task remembers between its steps.
#[derive(Default)]
struct Position {
    key: [u8; 32],
    query: Option<Arc<Query>>,
    position: u64,
}

impl Service {
    /// Gives every webhook a task. It ends only with the store.
    pub async fn deliver_webhooks(&self) {
        let (mut changes, mut tasks) = (self.watch(), JoinSet::new());
        let mut running = BTreeMap::<(AccountId, u32), AbortHandle>::new();
        loop {
            changes.mark_unchanged();
            while tasks.try_join_next().is_some() {}
            match self.store.read(webhooks::keys).await {
                Ok(keys) => {
                    running.retain(|key, task| {
                        let stays = keys.binary_search(key).is_ok() && !task.is_finished();
                        if !stays {
                            task.abort();
                        }
                        stays
                    });
                    for (account, id) in keys {
                        let start = || tasks.spawn(self.clone().keep_delivering(account, id));
                        running.entry((account, id)).or_insert_with(start);
                    }
                }
                Err(StoreError::Closed) => return,
                Err(error) => {
                    tracing::warn!(%error, "the webhooks could not be read");
                    self.sleep_for(LONGEST_SLEEP).await;
                    continue;
                }
            }
            self.sleep_for(PAUSE_BETWEEN_LOOKS).await;
            if changes.changed().await.is_err() {
                return;
            }
        }
    }

    async fn keep_delivering(self, account: AccountId, id: u32) {
        let (mut changes, mut place) = (self.watch(), Position::default());
        loop {
            changes.mark_unchanged();
            match self.deliver_next(account, id, &mut place).await {
                Ok(Some(wait)) => self.sleep_for(wait.min(LONGEST_SLEEP)).await,
                Ok(None) => {
                    self.sleep_for(PAUSE_BETWEEN_LOOKS).await;
                    if changes.changed().await.is_err() {
                        return;
                    }
                }
                Err(
                    ServiceError::NotFound(_)
                    | ServiceError::Refused(_)
                    | ServiceError::Store(StoreError::Closed),
                ) => return,
                Err(error) => {
                    tracing::warn!(%error, account = account.0, id, "a webhook could not be served");
                    self.sleep_for(LONGEST_SLEEP).await;
                }
            }
        }
    }

    /// Says how long to wait before the next step, or `None` if that is until something happens.
    async fn deliver_next(
        &self,
        account: AccountId,
        id: u32,
        place: &mut Position,
    ) -> Result<Option<Duration>> {
        let webhook = self.webhook(account, id).await?;
        let backoff = webhook.next_try.since(self.now().time);
        if !backoff.is_zero() {
            return Ok(Some(backoff));
        }
        if place.key != webhook.key {
            let text = webhook.query.clone();
            let parse = move |_: &Transaction| {
                Ok::<_, StoreError>(text.map(|text| Arc::new(Query::parse(&text))))
            };
            let query = self.read(account, parse).await?;
            *place = Position {
                key: webhook.key,
                query,
                position: webhook.position,
            };
        }
        let (on, query, start) = (webhook.on, place.query.clone(), place.position);
        let look = move |tx: &Transaction| webhooks::look(tx, account, on, query.as_deref(), start);
        let look = self.read_content(account, look).await?;
        let Some((article, at)) = look.event else {
            place.position = look.position;
            if look.position >= webhook.position + UNSTORED_MAX {
                self.record(account, &webhook, look.position, None).await?;
            }
            return Ok(look.more.then_some(Duration::ZERO));
        };
        let kind = match on {
            Trigger::New => "entry.created",
            Trigger::Starred => "entry.starred",
        };
        let (entry, body) = (article.entry.id, message(kind, at, describe(article)));
        let attempt = match self
            .post(account, &webhook, look.position, body, Some(entry))
            .await
        {
            Ok(attempt) => attempt,
            Err(Refusal::Wait { until, .. }) => {
                return Ok(Some(until.since(self.now().wall).max(PAUSE_BETWEEN_LOOKS)));
            }
            Err(Refusal::Busy) => return Ok(Some(PAUSE_BETWEEN_LOOKS)),
            Err(refusal) => return Err(refusal.into()),
        };
        if attempt.ok {
            place.position = look.position;
        }
        self.record(account, &webhook, place.position, Some(attempt))
            .await?;
        Ok(Some(Duration::ZERO))
    }

    /// Sends an event that stands for no entry. If that succeeds, a backoff ends.
    pub async fn test_webhook(&self, account: AccountId, id: u32) -> Result<Delivery> {
        let (webhook, now) = (self.webhook(account, id).await?, self.now().wall);
        let body = message("test", now, json!({}));
        let attempt = self
            .post(account, &webhook, now.0.unsigned_abs(), body, None)
            .await?;
        self.record(account, &webhook, 0, Some(attempt.clone()))
            .await?;
        Ok(attempt)
    }

    /// The same `serial` gives the same `webhook-id`, so that a receiver can tell a repeat.
    async fn post(
        &self,
        account: AccountId,
        webhook: &Webhook,
        serial: u64,
        body: Vec<u8>,
        entry: Option<EntryId>,
    ) -> Result<Delivery, Refusal> {
        let at = self.now().wall;
        let name = sign(&webhook.key, &[b"id ", &serial.to_be_bytes()]);
        let id = format!("msg_{}", BASE64_URL_SAFE_NO_PAD.encode(&name[..18]));
        let timestamp = at.seconds().to_string();
        let call = Call {
            caller: account.0,
            method: Method::Post,
            address: webhook.address.clone(),
            headers: vec![
                ("content-type".into(), "application/json".to_owned()),
                (
                    "webhook-signature".into(),
                    signature(&webhook.key, &id, &timestamp, &body),
                ),
                ("webhook-id".into(), id),
                ("webhook-timestamp".into(), timestamp),
            ],
            body,
            reads_body: false,
        };
        let (ok, outcome) = match self.bot.call(Box::new(call)).await {
            Ok(response) => (
                (200..300).contains(&response.status),
                format!("HTTP {}", response.status),
            ),
            Err(
                refusal @ (Refusal::Wait { .. }
                | Refusal::Busy
                | Refusal::Stopping
                | Refusal::NoNode),
            ) => {
                return Err(refusal);
            }
            Err(refusal) => (false, refusal.to_string()),
        };
        Ok(Delivery {
            at,
            entry,
            ok,
            outcome,
        })
    }

    async fn record(
        &self,
        account: AccountId,
        webhook: &Webhook,
        position: u64,
        attempt: Option<Delivery>,
    ) -> Result<()> {
        let id = webhook.id;
        self.write(account, move |tx| {
            webhooks::record(tx, account, id, position, attempt)
        })
        .await
    }

    async fn sleep_for(&self, wait: Duration) {
        let clock = &self.store.env().clock;
        clock.sleep_until(clock.elapsed() + wait).await;
    }
}

fn sign(key: &[u8], parts: &[&[u8]]) -> Vec<u8> {
    let mut signer = Hmac::<Sha256>::new_from_slice(key).expect("a key may have any length");
    parts.iter().for_each(|part| signer.update(part));
    signer.finalize().into_bytes().to_vec()
}

fn signature(key: &[u8], id: &str, timestamp: &str, body: &[u8]) -> String {
    let signed = sign(key, &[format!("{id}.{timestamp}.").as_bytes(), body]);
    format!("v1,{}", BASE64_STANDARD.encode(signed))
}

fn message(kind: &str, at: Wall, data: Value) -> Vec<u8> {
    json!({"type": kind, "timestamp": at.to_string(), "data": data})
        .to_string()
        .into_bytes()
}

fn describe(Article { entry, content, .. }: Article) -> Value {
    json!({
        "id": entry.id,
        "feed": entry.feed,
        "feed_title": entry.feed_title,
        "url": entry.url,
        "title": entry.title,
        "author": entry.author,
        "categories": entry.categories,
        "published": entry.published.map(|time| time.to_string()),
        "date": entry.date.to_string(),
        "image": entry.image,
        "excerpt": entry.excerpt,
        "enclosures": entry.enclosures,
        "content": content,
    })
}
