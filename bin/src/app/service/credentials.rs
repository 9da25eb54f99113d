//! Sessions and API tokens.

use md5::{Digest, Md5};
use serene_core::library::credentials::CredentialKind::{self, Session, Token};
use serene_core::library::credentials::SecretHash;
use serene_core::library::{AccountId, Caller, Credential, accounts, credentials};
use serene_core::storage::Transaction;

use super::{Issued, Missing, Objection, Result, Service, ServiceError, one_line, secret};

const MAX_LABEL: usize = 200;
/// Of each kind, per account. A further session ends the one that was used longest ago.
const MAX_CREDENTIALS: usize = 100;

impl Service {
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
        self.read(account, move |tx| credentials::all(tx, account, Session))
            .await
    }

    pub async fn revoke_session(&self, account: AccountId, id: u64) -> Result<()> {
        self.revoke(account, Session, id).await
    }

    /// Ends every session but `keep`.
    pub async fn revoke_sessions(&self, account: AccountId, keep: Option<u64>) -> Result<()> {
        let is_other = move |id| Some(id) != keep;
        let revoked = self.write(account, move |tx| {
            credentials::revoke(tx, account, Session, is_other)
        });
        revoked.await.map(drop)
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
        self.read(account, move |tx| credentials::all(tx, account, Token))
            .await
    }

    pub async fn revoke_token(&self, account: AccountId, id: u64) -> Result<()> {
        self.revoke(account, Token, id).await
    }

    pub async fn revoke_tokens(&self, account: AccountId) -> Result<()> {
        let revoke = move |tx: &mut serene_core::storage::Transaction| {
            credentials::revoke(tx, account, CredentialKind::Token, |_| true)
        };
        self.write(account, revoke).await.map(drop)
    }

    async fn issue(
        &self,
        account: AccountId,
        kind: CredentialKind,
        label: String,
    ) -> Result<Issued> {
        let (secret, hash) = secret::generate()?;
        let token = secret.clone();
        let add = move |tx: &mut Transaction| {
            let existing = credentials::all(tx, account, kind)?;
            if existing.len() >= MAX_CREDENTIALS {
                if kind == Token {
                    return Err(ServiceError::Conflict(Objection::TooManyTokens(
                        MAX_CREDENTIALS,
                    )));
                }
                let stalest = existing.iter().min_by_key(|session| session.last_used);
                credentials::revoke(tx, account, kind, |id| {
                    stalest.is_some_and(|session| session.id == id)
                })?;
            }
            let added = credentials::add(tx, account, kind, hash, label)?;
            let added = added.ok_or(Missing::Account)?;
            if let (Token, Some(owner)) = (kind, accounts::get(tx, account)?) {
                credentials::set_fever_key(tx, account, added.id, fever_hash(&owner.name, &token))?;
            }
            Ok(added)
        };
        let credential = self.write(account, add).await?;
        Ok(Issued { credential, secret })
    }

    async fn caller(&self, kind: CredentialKind, secret: &str) -> Result<Option<Caller>> {
        let hash = secret::hash(secret);
        let found = self
            .store
            .read(move |tx| credentials::caller(tx, kind, hash))
            .await?;
        // A token that format 1 stored gets its Fever key at its next use.
        let is_token = found
            .as_ref()
            .filter(|(_, is_news)| *is_news && kind == Token);
        let fever_key = is_token.map(|(caller, _)| fever_hash(&caller.account.name, secret));
        self.note_use(found, fever_key).await
    }

    /// Whose Fever key this is: the MD5 of an account's name and one of its tokens.
    pub async fn fever_key(&self, key: &str) -> Result<Option<Caller>> {
        let hash = secret::hash(&key.trim().to_ascii_lowercase());
        let found = self
            .store
            .read(move |tx| credentials::fever_caller(tx, hash));
        self.note_use(found.await?, None).await
    }

    async fn note_use(
        &self,
        found: Option<(Caller, bool)>,
        fever_key: Option<SecretHash>,
    ) -> Result<Option<Caller>> {
        if let Some((caller, true)) = &found {
            let (account, id) = (caller.account.id, caller.credential);
            let note = move |tx: &mut Transaction| {
                credentials::note_use(tx, account, id)?;
                fever_key.map_or(Ok(()), |hash| {
                    credentials::set_fever_key(tx, account, id, hash)
                })
            };
            self.store.write(note).await?;
        }
        Ok(found.map(|(caller, _)| caller))
    }

    async fn revoke(&self, account: AccountId, kind: CredentialKind, id: u64) -> Result<()> {
        let revoked = self
            .store
            .write(move |tx| credentials::revoke(tx, account, kind, |other| other == id));
        Ok(revoked.await?.then_some(()).ok_or(Missing::Credential)?)
    }
}

fn fever_hash(name: &str, token: &str) -> SecretHash {
    let key = u128::from_be_bytes(Md5::digest(format!("{name}:{token}")).into());
    secret::hash(&format!("{key:032x}"))
}
