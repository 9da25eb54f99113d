//! An account's webhooks, and how far each has got.
//!
//! Nothing is queued. A webhook is a position among the account's entries or stars, which moves on
//! only after a delivery has succeeded. So events go out in order, and at least once.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::loader::EntryLoader;
use super::outlets::{self, Outlet};
use super::{AccountId, Article, EntryId, accounts, last_entry, search, stars};
use crate::address::Address;
use crate::query::Query;
use crate::storage::{Result, Table, Transaction, Unread};
use crate::time::{Time, Wall};

pub(super) const WEBHOOKS: Table<(AccountId, u32), Webhook> = Table::new("webhooks");

/// For one account.
pub const MAX_WEBHOOKS: usize = 10;
const LOG_LENGTH: usize = 20;
const FIRST_RETRY: Duration = Duration::from_secs(5);
const LONGEST_RETRY: Duration = Duration::from_hours(1);
/// The events that one look passes over.
const EVENTS_PER_LOOK: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Trigger {
    New,
    Starred,
}

impl Trigger {
    pub fn name(self) -> &'static str {
        match self {
            Trigger::New => "new",
            Trigger::Starred => "starred",
        }
    }
}

/// It has no `Debug`, so that no log can show the key.
#[derive(Clone, Serialize, Deserialize)]
pub struct Webhook {
    pub id: u32,
    pub address: Address,
    pub key: [u8; 32],
    pub on: Trigger,
    pub query: Option<String>,
    /// The entry id or the star's serial number up to which it has delivered.
    pub position: u64,
    /// Failures in a row.
    pub failures: u32,
    pub next_try: Time,
    /// Oldest first.
    pub log: Vec<Delivery>,
}

/// One attempt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Delivery {
    pub at: Wall,
    /// `None` for a test.
    pub entry: Option<EntryId>,
    pub ok: bool,
    /// The answer's status, or why there was none.
    pub outcome: String,
}

/// What a webhook finds after its position.
pub struct Look {
    /// The entry to send, and when it arrived or was starred.
    pub event: Option<(Article, Wall)>,
    /// The position after that event, or after those that were passed over.
    pub position: u64,
    /// Whether to look again at once.
    pub more: bool,
}

pub fn all(tx: &Transaction, account: AccountId) -> Result<Vec<Webhook>> {
    tx.under(WEBHOOKS, account)?.map(|row| Ok(row?.1)).collect()
}

pub fn get(tx: &Transaction, account: AccountId, id: u32) -> Result<Option<Webhook>> {
    tx.get(WEBHOOKS, (account, id))
}

/// Every account's.
pub fn keys(tx: &Transaction) -> Result<Vec<(AccountId, u32)>> {
    let rows = tx.range(WEBHOOKS.read_as::<Unread>(), ..)?;
    rows.map(|row| Ok(row?.0)).collect()
}

/// It starts from now. `None` if it would be one more than [`MAX_WEBHOOKS`].
pub fn add(
    tx: &mut Transaction,
    account: AccountId,
    address: Address,
    key: [u8; 32],
    on: Trigger,
    query: Option<String>,
) -> Result<Option<u32>> {
    let ids = tx.keys_under(WEBHOOKS, account)?;
    if ids.len() >= MAX_WEBHOOKS || !accounts::exists(tx, account)? {
        return Ok(None);
    }
    let position = match on {
        Trigger::New => last_entry(tx)?.0,
        Trigger::Starred => stars::last(tx, account)?,
    };
    let id = outlets::next_id(tx, account, Outlet::Webhook, &ids)?;
    let webhook = Webhook {
        id,
        address,
        key,
        on,
        query,
        position,
        failures: 0,
        next_try: Time(0),
        log: Vec::new(),
    };
    tx.put(WEBHOOKS, (account, id), &webhook)?;
    Ok(Some(id))
}

/// Says whether there was such a webhook.
pub fn remove(tx: &mut Transaction, account: AccountId, id: u32) -> Result<bool> {
    let existed = tx.has(WEBHOOKS, (account, id))?;
    tx.delete(WEBHOOKS, (account, id));
    Ok(existed)
}

pub(super) fn rewrite_queries(
    tx: &mut Transaction,
    account: AccountId,
    rewrite: impl Fn(&str) -> Option<String>,
) -> Result<()> {
    for webhook in all(tx, account)? {
        if let query @ Some(_) = webhook.query.as_deref().and_then(&rewrite) {
            tx.put(
                WEBHOOKS,
                (account, webhook.id),
                &Webhook { query, ..webhook },
            )?;
        }
    }
    Ok(())
}

/// The least position among the webhooks on stars.
pub(super) fn slowest_star(tx: &Transaction, account: AccountId) -> Result<Option<u64>> {
    let on_stars = all(tx, account)?
        .into_iter()
        .filter(|webhook| webhook.on == Trigger::Starred);
    Ok(on_stars.map(|webhook| webhook.position).min())
}

/// The first event after `position` that the query lets through.
pub fn look(
    tx: &Transaction,
    account: AccountId,
    on: Trigger,
    query: Option<&Query>,
    mut position: u64,
) -> Result<Look> {
    let mut loader = EntryLoader::new(tx, account);
    for _ in 0..EVENTS_PER_LOOK {
        let (event, more) = match on {
            Trigger::New => {
                let mut arrivals = loader.arrivals(EntryId(position), 1)?;
                position = arrivals.through.0.max(position);
                let article = arrivals.articles.pop();
                (
                    article.map(|article| (article.entry.arrived, article)),
                    arrivals.more,
                )
            }
            Trigger::Starred => match stars::after(tx, account, position, 1)?.pop() {
                Some((serial, star)) => {
                    position = serial;
                    let ids = Vec::from_iter(star.starred.then_some(star.entry));
                    let article = loader.many(&ids, EntryLoader::article)?.pop();
                    (article.map(|article| (star.at, article)), true)
                }
                None => (None, false),
            },
        };
        if let Some((at, article)) = event
            && query.map_or(Ok(true), |query| {
                search::matches(tx, account, query, article.entry.id)
            })?
        {
            return Ok(Look {
                event: Some((article, at)),
                position,
                more: true,
            });
        }
        if !more {
            return Ok(Look {
                event: None,
                position,
                more,
            });
        }
    }
    Ok(Look {
        event: None,
        position,
        more: true,
    })
}

/// Stores how far a webhook has got, and the attempt that took it there or failed to.
pub fn record(
    tx: &mut Transaction,
    account: AccountId,
    id: u32,
    position: u64,
    attempt: Option<Delivery>,
) -> Result<()> {
    let Some(mut webhook) = get(tx, account, id)? else {
        return Ok(());
    };
    webhook.position = webhook.position.max(position);
    if let Some(attempt) = attempt {
        if attempt.ok {
            (webhook.failures, webhook.next_try) = (0, Time(0));
        } else if attempt.entry.is_some() {
            let wait = FIRST_RETRY.saturating_mul(2_u32.saturating_pow(webhook.failures));
            webhook.next_try = tx.now().time + wait.min(LONGEST_RETRY);
            webhook.failures = webhook.failures.saturating_add(1);
        }
        webhook.log.push(attempt);
        let excess = webhook.log.len().saturating_sub(LOG_LENGTH);
        webhook.log.drain(..excess);
    }
    tx.put(WEBHOOKS, (account, id), &webhook)
}
