//! Accounts and their passwords. Only a password's hash is stored.

use serde::{Deserialize, Serialize};

use super::credentials::{self, CredentialKind, SecretHash};
use super::state::State;
use super::subscriptions::{self, SUBSCRIPTIONS};
use super::upkeep::erasure::{self, Urgency};
use super::view::{self, VIEWS};
use super::{Account, AccountId, OWNER, labels, merge, rules};
use crate::bot::records::FeedId;
use crate::storage::{Result, Table, Transaction, Unread};
use crate::time::Wall;

pub(crate) const ACCOUNTS: Table<AccountId, AccountRow> = Table::new("accounts");
/// By the name in lower case.
pub(crate) const ACCOUNT_NAMES: Table<String, AccountId> = Table::new("account_names");
/// Accounts that have been removed, and whose feeds and marks are still being deleted.
pub(super) const REMOVED_ACCOUNTS: Table<AccountId, ()> = Table::new("removed_accounts");

/// The feeds of a removed account that one commit deals with.
const FEEDS_PER_COMMIT: usize = 1_000;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct AccountRow {
    pub name: String,
    /// In the PHC string format.
    pub password: Option<String>,
    pub created: Wall,
}

impl AccountRow {
    fn describe(&self, id: AccountId) -> Account {
        Account {
            id,
            name: self.name.clone(),
            has_password: self.password.is_some(),
            created: self.created,
        }
    }
}

pub fn get(tx: &Transaction, id: AccountId) -> Result<Option<Account>> {
    Ok(tx.get(ACCOUNTS, id)?.map(|row| row.describe(id)))
}

/// A request may still be under way when its account is removed, so each write asks this.
pub fn exists(tx: &Transaction, id: AccountId) -> Result<bool> {
    tx.has(ACCOUNTS, id)
}

pub fn all(tx: &Transaction) -> Result<Vec<Account>> {
    let rows = tx.range(ACCOUNTS, ..)?;
    rows.map(|row| row.map(|(id, row)| row.describe(id)))
        .collect()
}

/// An account, and the hash of its password. Names match in any case.
pub fn named(tx: &Transaction, name: &str) -> Result<Option<(Account, Option<String>)>> {
    let Some(id) = tx.get(ACCOUNT_NAMES, name.to_lowercase())? else {
        return Ok(None);
    };
    let row = tx.need(ACCOUNTS, id)?;
    Ok(Some((row.describe(id), row.password)))
}

/// `None` if the name is taken.
pub fn add(tx: &mut Transaction, name: &str, password: Option<String>) -> Result<Option<Account>> {
    if tx.has(ACCOUNT_NAMES, name.to_lowercase())? {
        return Ok(None);
    }
    let id = AccountId(State::update(tx, |state| state.last_account += 1)?.last_account);
    let row = AccountRow {
        name: name.to_owned(),
        password,
        created: tx.now().wall,
    };
    tx.put(ACCOUNTS, id, &row)?;
    tx.put(ACCOUNT_NAMES, name.to_lowercase(), &id)?;
    Ok(Some(row.describe(id)))
}

/// Ends the account, its password, sessions and tokens at once. The rest may be too much for one
/// commit, so [`Upkeep`](super::upkeep::Upkeep) deletes it, after a restart if need be.
pub fn remove(tx: &mut Transaction, account: AccountId) -> Result<()> {
    if let Some(row) = tx.get(ACCOUNTS, account)? {
        tx.delete(ACCOUNT_NAMES, row.name.to_lowercase());
        tx.delete(ACCOUNTS, account);
    }
    credentials::delete_all(tx, account)?;
    super::outlets::account_removed(tx, account)?;
    tx.put(REMOVED_ACCOUNTS, account, &())
}

/// Deletes some more of what a removed account had.
pub(super) fn continue_removal(tx: &mut Transaction, account: AccountId) -> Result<()> {
    let some_feeds = |tx: &Transaction, table: Table<(AccountId, FeedId), Unread>| {
        let rows = tx.under(table, account)?.take(FEEDS_PER_COMMIT);
        rows.map(|row| Ok(row?.0)).collect::<Result<Vec<_>>>()
    };
    let subscribed = some_feeds(tx, SUBSCRIPTIONS.read_as())?;
    for &feed in &subscribed {
        subscriptions::end(tx, account, feed, Urgency::AtOnce)?;
    }
    if subscribed.len() == FEEDS_PER_COMMIT {
        return Ok(());
    }
    let viewed = some_feeds(tx, VIEWS.read_as())?;
    for &feed in &viewed {
        view::delete(tx, account, feed);
        erasure::review(tx, feed, Some(account), Urgency::AtOnce)?;
    }
    if viewed.len() < FEEDS_PER_COMMIT {
        erasure::hasten(tx, account)?;
        tx.delete_under(merge::ALIASES, account)?;
        super::imports::delete_all(tx, account)?;
        tx.delete_under(labels::LABELS, account)?;
        tx.delete(super::history::HISTORY, account);
        rules::account_removed(tx, account)?;
        tx.delete_under(super::duplicates::COPIES, account)?;
        tx.delete_under(super::stars::STARS, account)?;
        tx.delete(REMOVED_ACCOUNTS, account);
    }
    Ok(())
}

/// Ends every session but `keep`, and spends the set-up token if this is the owner.
pub fn set_password(
    tx: &mut Transaction,
    id: AccountId,
    password: String,
    keep: Option<u64>,
) -> Result<Option<Account>> {
    let Some(mut row) = tx.get(ACCOUNTS, id)? else {
        return Ok(None);
    };
    row.password = Some(password);
    tx.put(ACCOUNTS, id, &row)?;
    credentials::revoke(tx, id, CredentialKind::Session, |session| {
        Some(session) != keep
    })?;
    if id == OWNER {
        State::update(tx, |state| state.setup_token = None)?;
    }
    Ok(Some(row.describe(id)))
}

pub fn is_setup_token(tx: &Transaction, hash: SecretHash) -> Result<bool> {
    Ok(State::of(tx)?.setup_token == Some(hash))
}

/// Says whether it was set, which it is only while the owner has no password.
pub fn set_setup_token(tx: &mut Transaction, hash: SecretHash) -> Result<bool> {
    let is_needed = tx.need(ACCOUNTS, OWNER)?.password.is_none();
    State::update(tx, |state| state.setup_token = is_needed.then_some(hash))?;
    Ok(is_needed)
}

/// Spends the set-up token on the owner's first password.
pub fn finish_setup(
    tx: &mut Transaction,
    token: SecretHash,
    password: String,
) -> Result<Option<Account>> {
    if !is_setup_token(tx, token)? {
        return Ok(None);
    }
    set_password(tx, OWNER, password, None)
}
