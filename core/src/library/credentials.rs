//! Sessions and API tokens. No secret is stored, only its hash.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::state::State;
use super::{AccountId, Caller, Credential, accounts};
use crate::storage::{Result, Table, Transaction};
use crate::time::{Now, Time};

pub(crate) const CREDENTIALS: Table<(AccountId, u64), CredentialRow> = Table::new("credentials");
pub(crate) const SECRETS: Table<SecretHash, (AccountId, u64)> = Table::new("secrets");
/// By the hash of a token's MD5 form. No other way in looks here, so that form opens Fever alone.
pub(super) const FEVER_KEYS: Table<SecretHash, (AccountId, u64)> = Table::new("fever_keys");

/// A session ends when it has not been used for this long.
pub const SESSION_LIFETIME: Duration = Duration::from_hours(30 * 24);
/// A use is written down at most this often, so that reading costs no commit.
const USE_PRECISION: Duration = Duration::from_hours(1);

pub type SecretHash = [u8; 32];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CredentialKind {
    Session,
    Token,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct CredentialRow {
    kind: CredentialKind,
    pub hash: SecretHash,
    label: String,
    created: Now,
    last_used: Option<Now>,
    #[serde(default)]
    pub fever_key: Option<SecretHash>,
}

impl CredentialRow {
    pub fn is_expired(&self, now: Time) -> bool {
        let last = self.last_used.unwrap_or(self.created);
        self.kind == CredentialKind::Session && last.time + SESSION_LIFETIME <= now
    }

    fn describe(self, id: u64) -> Credential {
        Credential {
            id,
            label: self.label,
            created: self.created.wall,
            last_used: self.last_used.map(|used| used.wall),
        }
    }
}

pub fn all(tx: &Transaction, account: AccountId, kind: CredentialKind) -> Result<Vec<Credential>> {
    let mut credentials = Vec::new();
    for row in tx.under(CREDENTIALS, account)? {
        let (id, row) = row?;
        if row.kind == kind && !row.is_expired(tx.now().time) {
            credentials.push(row.describe(id));
        }
    }
    Ok(credentials)
}

/// Whose secret this is, and whether its use is worth writing down.
pub fn caller(
    tx: &Transaction,
    kind: CredentialKind,
    hash: SecretHash,
) -> Result<Option<(Caller, bool)>> {
    holder(tx, kind, tx.get(SECRETS, hash)?)
}

/// The same for the hash of a Fever key.
pub fn fever_caller(tx: &Transaction, hash: SecretHash) -> Result<Option<(Caller, bool)>> {
    holder(tx, CredentialKind::Token, tx.get(FEVER_KEYS, hash)?)
}

/// Lets a token be found by its Fever key, which only whoever sees the token can work out.
pub fn set_fever_key(
    tx: &mut Transaction,
    account: AccountId,
    id: u64,
    hash: SecretHash,
) -> Result<()> {
    if let Some(mut row) = tx.get(CREDENTIALS, (account, id))?
        && row.fever_key.replace(hash).is_none()
    {
        tx.put(CREDENTIALS, (account, id), &row)?;
        tx.put(FEVER_KEYS, hash, &(account, id))?;
    }
    Ok(())
}

pub fn hash_of(tx: &Transaction, account: AccountId, id: u64) -> Result<Option<SecretHash>> {
    Ok(tx.get(CREDENTIALS, (account, id))?.map(|row| row.hash))
}

fn holder(
    tx: &Transaction,
    kind: CredentialKind,
    key: Option<(AccountId, u64)>,
) -> Result<Option<(Caller, bool)>> {
    let Some((account, credential)) = key else {
        return Ok(None);
    };
    let (row, now) = (tx.need(CREDENTIALS, (account, credential))?, tx.now().time);
    if row.kind != kind || row.is_expired(now) {
        return Ok(None);
    }
    let is_news = (row.last_used).is_none_or(|used| used.time + USE_PRECISION <= now)
        || kind == CredentialKind::Token && row.fever_key.is_none();
    let caller = |account| Caller {
        account,
        credential,
    };
    Ok(accounts::get(tx, account)?.map(|account| (caller(account), is_news)))
}

/// `None` if there is no such account.
pub fn add(
    tx: &mut Transaction,
    account: AccountId,
    kind: CredentialKind,
    hash: SecretHash,
    label: String,
) -> Result<Option<Credential>> {
    if !accounts::exists(tx, account)? {
        return Ok(None);
    }
    let id = State::update(tx, |state| state.last_credential += 1)?.last_credential;
    let row = CredentialRow {
        kind,
        hash,
        label,
        created: tx.now(),
        last_used: (kind == CredentialKind::Session).then_some(tx.now()),
        fever_key: None,
    };
    tx.put(CREDENTIALS, (account, id), &row)?;
    tx.put(SECRETS, hash, &(account, id))?;
    Ok(Some(row.describe(id)))
}

pub fn note_use(tx: &mut Transaction, account: AccountId, id: u64) -> Result<()> {
    if let Some(mut row) = tx.get(CREDENTIALS, (account, id))? {
        row.last_used = Some(tx.now());
        tx.put(CREDENTIALS, (account, id), &row)?;
    }
    Ok(())
}

/// Revokes those of a kind whose id is `chosen`, and says whether there were any.
pub fn revoke(
    tx: &mut Transaction,
    account: AccountId,
    kind: CredentialKind,
    chosen: impl Fn(u64) -> bool,
) -> Result<bool> {
    let mut doomed = all(tx, account, kind)?;
    doomed.retain(|credential| chosen(credential.id));
    for credential in &doomed {
        delete(tx, (account, credential.id))?;
    }
    Ok(!doomed.is_empty())
}

pub(super) fn delete_all(tx: &mut Transaction, account: AccountId) -> Result<()> {
    let ids = tx.keys_under(CREDENTIALS, account)?;
    ids.into_iter().try_for_each(|id| delete(tx, (account, id)))
}

pub(super) fn delete(tx: &mut Transaction, key: (AccountId, u64)) -> Result<()> {
    let row = tx.need(CREDENTIALS, key)?;
    tx.delete(SECRETS, row.hash);
    if let Some(hash) = row.fever_key {
        tx.delete(FEVER_KEYS, hash);
    }
    tx.delete(CREDENTIALS, key);
    Ok(())
}
