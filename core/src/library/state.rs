//! The install's counters.

use serde::{Deserialize, Serialize};

use super::credentials::{CREDENTIALS, SecretHash};
use super::entries::index::FEED_INDEXES;
use super::stars::STARS;
use super::webhooks::WEBHOOKS;
use super::{EntryId, accounts, full_text, rules};
use crate::storage::{Batch, Result, Table, Transaction};
use crate::time::Time;

pub const STATE: Table<(), State> = Table::new("state");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    /// Tells this database from others, and from a restored copy of itself. Never zero.
    pub database: u64,
    pub last_entry: EntryId,
    pub entries: u64,
    pub last_edit: u64,
    /// The edits up to this one have been dropped from the log.
    pub trimmed_edit: u64,
    pub last_account: u64,
    pub last_credential: u64,
    #[serde(default)]
    pub last_subscription: u64,
    pub setup_token: Option<SecretHash>,
    pub last_housekeeping: Time,
    /// The last entry of format 1, whose id sync apps hold in its short form.
    #[serde(default)]
    pub last_plain_entry: EntryId,
}

impl State {
    pub fn of(tx: &Transaction) -> Result<State> {
        tx.need(STATE, ())
    }

    /// Stores a change, and gives the new state.
    pub fn update(tx: &mut Transaction, change: impl FnOnce(&mut State)) -> Result<State> {
        let mut state = State::of(tx)?;
        change(&mut state);
        tx.put(STATE, (), &state)?;
        Ok(state)
    }
}

/// Fills an empty database with what every install has.
pub fn initialize(tx: &mut Transaction) -> Result<()> {
    let state = State {
        database: tx.now().time.0 | 1,
        last_housekeeping: tx.now().time,
        ..State::default()
    };
    tx.put(STATE, (), &state)?;
    accounts::add(tx, "owner", None).map(drop)
}

/// Makes every position in the log invalid, after a restore or a repair has changed the past.
pub fn renew_database_id(tx: &mut Transaction, random: u64) -> Result<()> {
    State::update(tx, |state| state.database = random | 1).map(drop)
}

/// The greatest entry id so far.
pub fn last_entry(tx: &Transaction) -> Result<EntryId> {
    Ok(State::of(tx)?.last_entry)
}

/// Whether open streams should hear of this commit: entries changed, or a credential did.
pub fn is_news(batch: &Batch) -> bool {
    batch.touches(FEED_INDEXES)
        || rules::is_news(batch)
        || full_text::is_news(batch)
        || batch.touches(STARS)
        || batch.touches(WEBHOOKS)
        || batch.touches(CREDENTIALS)
}
