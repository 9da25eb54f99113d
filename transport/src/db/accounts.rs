//! Accounts, and the sessions and tokens that stand for them. No secret is stored, only its hash.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serene_core::bot::records::AccountId;
use serene_core::time::{Now, Time, Wall};

use super::error::Result;
use super::model::{Account, Caller, Credential, OWNER};
use super::schema::{ACCOUNT_NAMES, ACCOUNTS, CREDENTIALS, SECRETS, STARS};
use super::shelf::set_member;
use super::table::{Edit, Rows, Snapshot};

pub(crate) const SESSION_LIFETIME: Duration = Duration::from_hours(30 * 24);
/// A use is written down at most this often, so that reading costs no commit.
const USE_PRECISION: Duration = Duration::from_hours(1);

pub(crate) type SecretHash = [u8; 32];

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct AccountRow {
    pub name: String,
    /// In the PHC string format.
    password: Option<String>,
    created: Wall,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum CredentialKind {
    Session,
    Token,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct CredentialRow {
    kind: CredentialKind,
    pub hash: SecretHash,
    label: String,
    created: Now,
    last_used: Option<Now>,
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

fn credentials(
    rows: &impl Rows,
    account: AccountId,
    kind: CredentialKind,
) -> Result<Vec<Credential>> {
    let mut credentials = Vec::new();
    for row in rows.under(CREDENTIALS, account)? {
        let ((_, id), row) = row?;
        if row.kind == kind && !row.is_expired(rows.now().time) {
            credentials.push(row.describe(id));
        }
    }
    Ok(credentials)
}

impl Snapshot {
    pub(crate) fn account(&self, id: AccountId) -> Result<Option<Account>> {
        Ok(self.get(ACCOUNTS, id)?.map(|row| row.describe(id)))
    }

    pub(crate) fn accounts(&self) -> Result<Vec<Account>> {
        let rows = self.range(ACCOUNTS, ..)?;
        rows.map(|row| row.map(|(id, row)| row.describe(id)))
            .collect()
    }

    /// An account, and the hash of its password.
    pub(crate) fn account_named(&self, name: &str) -> Result<Option<(Account, Option<String>)>> {
        let Some(id) = self.get(ACCOUNT_NAMES, name.to_lowercase())? else {
            return Ok(None);
        };
        let row = self.need(ACCOUNTS, id)?;
        Ok(Some((row.describe(id), row.password)))
    }

    pub(crate) fn is_setup_token(&self, hash: SecretHash) -> bool {
        self.state().setup_token == Some(hash)
    }

    pub(crate) fn credentials(
        &self,
        account: AccountId,
        kind: CredentialKind,
    ) -> Result<Vec<Credential>> {
        credentials(self, account, kind)
    }

    /// Whose secret this is, and whether its use is worth writing down.
    pub(crate) fn caller(
        &self,
        kind: CredentialKind,
        hash: SecretHash,
    ) -> Result<Option<(Caller, bool)>> {
        let Some((account, credential)) = self.get(SECRETS, hash)? else {
            return Ok(None);
        };
        let (row, now) = (
            self.need(CREDENTIALS, (account, credential))?,
            self.now().time,
        );
        if row.kind != kind || row.is_expired(now) {
            return Ok(None);
        }
        let is_news = row
            .last_used
            .is_none_or(|used| used.time + USE_PRECISION <= now);
        let account = self.need(ACCOUNTS, account)?.describe(account);
        Ok(Some((
            Caller {
                account,
                credential,
            },
            is_news,
        )))
    }
}

impl Edit<'_> {
    /// `None` if the name is taken.
    pub(crate) fn add_account(
        &mut self,
        name: &str,
        password: Option<String>,
    ) -> Result<Option<Account>> {
        if self.has(ACCOUNT_NAMES, name.to_lowercase())? {
            return Ok(None);
        }
        self.state.last_account += 1;
        let id = AccountId(self.state.last_account);
        let row = AccountRow {
            name: name.to_owned(),
            password,
            created: self.now().wall,
        };
        self.put(ACCOUNTS, id, &row)?;
        self.put(ACCOUNT_NAMES, name.to_lowercase(), &id)?;
        Ok(Some(row.describe(id)))
    }

    /// For an account that subscribes to nothing any more.
    pub(crate) fn delete_account(&mut self, account: AccountId) -> Result<()> {
        if let Some(row) = self.get(ACCOUNTS, account)? {
            self.delete(ACCOUNT_NAMES, row.name.to_lowercase())?;
            self.delete(ACCOUNTS, account)?;
        }
        for id in self.keys_under(CREDENTIALS, account)? {
            self.delete_credential(account, id)?;
        }
        for feed in self.keys_under(STARS, account)? {
            self.delete(STARS, (account, feed))?;
            self.change_shelf(feed, |shelf| {
                set_member(&mut shelf.starred_by, account, false)
            })?;
        }
        Ok(())
    }

    /// Ends every session but `keep`, and spends the set-up token if this is the owner.
    pub(crate) fn set_password(
        &mut self,
        id: AccountId,
        password: String,
        keep: Option<u64>,
    ) -> Result<Option<Account>> {
        let Some(mut row) = self.get(ACCOUNTS, id)? else {
            return Ok(None);
        };
        row.password = Some(password);
        self.put(ACCOUNTS, id, &row)?;
        self.revoke(id, CredentialKind::Session, |session| Some(session) != keep)?;
        if id == OWNER {
            self.state.setup_token = None;
        }
        Ok(Some(row.describe(id)))
    }

    /// Says whether it was set, which it is only while the owner has no password.
    pub(crate) fn set_setup_token(&mut self, hash: SecretHash) -> Result<bool> {
        let is_needed = self.need(ACCOUNTS, OWNER)?.password.is_none();
        self.state.setup_token = is_needed.then_some(hash);
        Ok(is_needed)
    }

    pub(crate) fn finish_setup(
        &mut self,
        token: SecretHash,
        password: String,
    ) -> Result<Option<Account>> {
        if self.state.setup_token != Some(token) {
            return Ok(None);
        }
        self.set_password(OWNER, password, None)
    }

    pub(crate) fn credentials(
        &self,
        account: AccountId,
        kind: CredentialKind,
    ) -> Result<Vec<Credential>> {
        credentials(self, account, kind)
    }

    /// `None` if there is no such account.
    pub(crate) fn add_credential(
        &mut self,
        account: AccountId,
        kind: CredentialKind,
        hash: SecretHash,
        label: String,
    ) -> Result<Option<Credential>> {
        if !self.has(ACCOUNTS, account)? {
            return Ok(None);
        }
        self.state.last_credential += 1;
        let (id, created) = (self.state.last_credential, self.now());
        let row = CredentialRow {
            kind,
            hash,
            label,
            created,
            last_used: (kind == CredentialKind::Session).then_some(created),
        };
        self.put(CREDENTIALS, (account, id), &row)?;
        self.put(SECRETS, hash, &(account, id))?;
        Ok(Some(row.describe(id)))
    }

    pub(crate) fn note_use(&mut self, account: AccountId, id: u64) -> Result<()> {
        if let Some(mut row) = self.get(CREDENTIALS, (account, id))? {
            row.last_used = Some(self.now());
            self.put(CREDENTIALS, (account, id), &row)?;
        }
        Ok(())
    }

    /// Revokes those of a kind whose id is `chosen`, and says whether there were any.
    pub(crate) fn revoke(
        &mut self,
        account: AccountId,
        kind: CredentialKind,
        chosen: impl Fn(u64) -> bool,
    ) -> Result<bool> {
        let mut doomed = self.credentials(account, kind)?;
        doomed.retain(|credential| chosen(credential.id));
        for credential in &doomed {
            self.delete_credential(account, credential.id)?;
        }
        Ok(!doomed.is_empty())
    }

    pub(super) fn delete_credential(&mut self, account: AccountId, id: u64) -> Result<()> {
        let row = self.need(CREDENTIALS, (account, id))?;
        self.delete(SECRETS, row.hash)?;
        self.delete(CREDENTIALS, (account, id))?;
        // A stream that the credential opened must end.
        self.notable = true;
        Ok(())
    }
}
