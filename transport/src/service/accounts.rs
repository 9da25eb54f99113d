//! Accounts and their passwords.

use serene_core::records::AccountId;

use super::{Account, Result, Service};

impl Service {
    /// The shortest password, in characters.
    pub const MIN_PASSWORD: usize = 8;

    pub async fn account(&self, id: AccountId) -> Result<Account> {
        todo!()
    }

    /// Names match in any case. The owner's is `owner`.
    pub async fn account_named(&self, name: &str) -> Result<Account> {
        todo!()
    }

    pub async fn accounts(&self, by: AccountId) -> Result<Vec<Account>> {
        todo!()
    }

    pub async fn add_account(&self, by: AccountId, name: &str, password: &str) -> Result<Account> {
        todo!()
    }

    /// Removes the account with its subscriptions, marks, sessions and tokens.
    pub async fn remove_account(&self, by: AccountId, account: AccountId) -> Result<()> {
        todo!()
    }

    /// Sets any account's password, and ends all its sessions.
    pub async fn set_password(
        &self,
        by: AccountId,
        account: AccountId,
        password: &str,
    ) -> Result<()> {
        todo!()
    }

    /// Changes one's own password, and ends every session but `keep`.
    pub async fn change_password(
        &self,
        account: AccountId,
        old: &str,
        new: &str,
        keep: Option<u64>,
    ) -> Result<()> {
        todo!()
    }

    /// The account, if this is its password. An unknown name takes just as long to refuse.
    pub async fn verify_password(&self, name: &str, password: &str) -> Result<Account> {
        todo!()
    }

    /// A new one-time secret that sets the owner's password, or `None` if there is a password.
    /// It replaces any earlier one.
    pub async fn setup_token(&self) -> Result<Option<String>> {
        todo!()
    }

    pub async fn is_setup_token(&self, token: &str) -> Result<bool> {
        todo!()
    }

    /// Spends the token on the owner's first password.
    pub async fn finish_setup(&self, token: &str, password: &str) -> Result<Account> {
        todo!()
    }
}
