//! Sessions and API tokens.

use std::time::Duration;

use serene_core::bot::records::AccountId;

use super::{Caller, Credential, Issued, Missing, Result, Service, ServiceError, one_line, secret};
use crate::db::CredentialKind::{self, Session, Token};
use crate::db::{self, Edit};

const MAX_LABEL: usize = 200;
/// Of each kind, per account. A further session ends the one that was used longest ago.
const MAX_CREDENTIALS: usize = 100;

impl Service {
    /// A session ends when it has not been used for this long.
    pub const SESSION_LIFETIME: Duration = db::SESSION_LIFETIME;

    /// For a caller that has already proved who it is. `label` describes the browser.
    pub async fn create_session(&self, account: AccountId, label: &str) -> Result<Issued> {
        let label = label
            .chars()
            .filter(|c| !c.is_control())
            .take(MAX_LABEL)
            .collect();
        self.issue(account, Session, label).await
    }

    /// Whose session this is, unless it is unknown, revoked or expired.
    pub async fn session(&self, secret: &str) -> Result<Option<Caller>> {
        self.caller(Session, secret).await
    }

    pub async fn sessions(&self, account: AccountId) -> Result<Vec<Credential>> {
        Ok(self
            .store
            .read(move |rows| rows.credentials(account, Session))
            .await?)
    }

    pub async fn revoke_session(&self, account: AccountId, id: u64) -> Result<()> {
        self.revoke(account, Session, id).await
    }

    /// Ends every session but `keep`.
    pub async fn revoke_sessions(&self, account: AccountId, keep: Option<u64>) -> Result<()> {
        let revoke = move |edit: &mut Edit| edit.revoke(account, Session, |id| Some(id) != keep);
        Ok(self.store.write(revoke).await.map(drop)?)
    }

    pub async fn create_token(&self, account: AccountId, name: &str) -> Result<Issued> {
        self.issue(
            account,
            Token,
            one_line(name, "name of a token", MAX_LABEL)?,
        )
        .await
    }

    /// Whose API token this is, unless it is unknown or revoked.
    pub async fn token(&self, secret: &str) -> Result<Option<Caller>> {
        self.caller(Token, secret).await
    }

    pub async fn tokens(&self, account: AccountId) -> Result<Vec<Credential>> {
        Ok(self
            .store
            .read(move |rows| rows.credentials(account, Token))
            .await?)
    }

    pub async fn revoke_token(&self, account: AccountId, id: u64) -> Result<()> {
        self.revoke(account, Token, id).await
    }

    async fn issue(
        &self,
        account: AccountId,
        kind: CredentialKind,
        label: String,
    ) -> Result<Issued> {
        let (secret, hash) = secret::generate()?;
        let add = move |edit: &mut Edit| {
            let existing = edit.credentials(account, kind)?;
            if existing.len() >= MAX_CREDENTIALS {
                if kind == Token {
                    let why = format!(
                        "an account has at most {MAX_CREDENTIALS} tokens; revoke one first"
                    );
                    return Ok(Err(ServiceError::Conflict(why)));
                }
                let stalest = existing.iter().min_by_key(|session| session.last_used);
                edit.revoke(account, kind, |id| {
                    stalest.is_some_and(|session| session.id == id)
                })?;
            }
            let added = edit.add_credential(account, kind, hash, label)?;
            Ok(added.ok_or(Missing::Account.into()))
        };
        let credential = self.store.write(add).await??;
        Ok(Issued { credential, secret })
    }

    async fn caller(&self, kind: CredentialKind, secret: &str) -> Result<Option<Caller>> {
        let hash = secret::hash(secret);
        let found = self.store.read(move |rows| rows.caller(kind, hash)).await?;
        if let Some((caller, true)) = &found {
            let (account, id) = (caller.account.id, caller.credential);
            self.store
                .write(move |edit| edit.note_use(account, id))
                .await?;
        }
        Ok(found.map(|(caller, _)| caller))
    }

    async fn revoke(&self, account: AccountId, kind: CredentialKind, id: u64) -> Result<()> {
        let revoked = self
            .store
            .write(move |edit| edit.revoke(account, kind, |other| other == id));
        Ok(revoked.await?.then_some(()).ok_or(Missing::Credential)?)
    }
}
