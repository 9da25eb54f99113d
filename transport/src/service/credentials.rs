//! Sessions and API tokens.

use std::time::Duration;

use serene_core::records::AccountId;

use super::{Caller, Credential, Issued, Result, Service};

impl Service {
    /// A session ends when it has not been used for this long.
    pub const SESSION_LIFETIME: Duration = Duration::from_hours(30 * 24);

    /// For a caller that has already proved who it is. `label` describes the browser.
    pub async fn create_session(&self, account: AccountId, label: &str) -> Result<Issued> {
        todo!()
    }

    /// Whose session this is, unless it is unknown, revoked or expired.
    pub async fn session(&self, secret: &str) -> Result<Option<Caller>> {
        todo!()
    }

    pub async fn sessions(&self, account: AccountId) -> Result<Vec<Credential>> {
        todo!()
    }

    pub async fn revoke_session(&self, account: AccountId, id: u64) -> Result<()> {
        todo!()
    }

    /// Ends every session but `keep`.
    pub async fn revoke_sessions(&self, account: AccountId, keep: Option<u64>) -> Result<()> {
        todo!()
    }

    pub async fn create_token(&self, account: AccountId, name: &str) -> Result<Issued> {
        todo!()
    }

    /// Whose API token this is, unless it is unknown or revoked.
    pub async fn token(&self, secret: &str) -> Result<Option<Caller>> {
        todo!()
    }

    pub async fn tokens(&self, account: AccountId) -> Result<Vec<Credential>> {
        todo!()
    }

    pub async fn revoke_token(&self, account: AccountId, id: u64) -> Result<()> {
        todo!()
    }
}
