//! Accounts and their passwords.

use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};
use serene_core::library::credentials::{self, CredentialKind};
use serene_core::library::upkeep::Upkeep;
use serene_core::library::{Account, AccountId, accounts, outlets};
use serene_core::storage::StoreError;

use super::{Missing, Objection, Result, Service, ServiceError, owner_only, secret};

const MAX_NAME: usize = 64;

impl Service {
    pub async fn account(&self, id: AccountId) -> Result<Account> {
        let account = self.store.read(move |tx| accounts::get(tx, id)).await?;
        Ok(account.ok_or(Missing::Account)?)
    }

    /// Names match in any case. The owner's is `owner`.
    pub async fn account_named(&self, name: &str) -> Result<Account> {
        Ok(self.with_password(name).await?.ok_or(Missing::Account)?.0)
    }

    pub async fn accounts(&self, by: AccountId) -> Result<Vec<Account>> {
        owner_only(by)?;
        Ok(self.store.read(accounts::all).await?)
    }

    pub async fn add_account(&self, by: AccountId, name: &str, password: &str) -> Result<Account> {
        owner_only(by)?;
        let name = account_name(name)?;
        let taken = ServiceError::Conflict(Objection::AccountTaken(name.clone()));
        let password = self.hash_password(password).await?;
        let added = self
            .store
            .write(move |tx| accounts::add(tx, &name, Some(password)));
        added.await?.ok_or(taken)
    }

    /// Removes the account with its subscriptions, marks, sessions and tokens.
    pub async fn remove_account(&self, by: AccountId, account: AccountId) -> Result<()> {
        owner_only(by)?;
        if self.account(account).await?.is_owner() {
            let why = "the owner's account cannot be removed; name another";
            return Err(ServiceError::Invalid(why.into()));
        }
        // The rest follows even if the caller hangs up while this is committed.
        let service = self.clone();
        let removal = tokio::spawn(async move {
            service
                .store
                .write(move |tx| accounts::remove(tx, account))
                .await?;
            service.carry_out(Upkeep::erasures()).await
        });
        removal.await.or(Err(StoreError::Bug))?
    }

    /// Sets any account's password, and ends all its sessions. If it had a password, which may have
    /// been stolen, its tokens, webhooks and shared lists end too.
    pub async fn set_password(
        &self,
        by: AccountId,
        account: AccountId,
        password: &str,
    ) -> Result<()> {
        owner_only(by)?;
        let is_reset = self.account(account).await?.has_password;
        self.replace_password(account, password, None, is_reset)
            .await
    }

    /// Changes one's own password, and ends every session but `keep`. With `revokes`, the account's
    /// tokens, webhooks and shared lists end too.
    pub async fn change_password(
        &self,
        account: AccountId,
        old: &str,
        new: &str,
        keep: Option<u64>,
        revokes: bool,
    ) -> Result<()> {
        self.verify_password(&self.account(account).await?.name, old)
            .await?;
        self.replace_password(account, new, keep, revokes).await
    }

    /// The account, if this is its password. An unknown name takes just as long to refuse.
    pub async fn verify_password(&self, name: &str, password: &str) -> Result<Account> {
        let (account, hash) = self.with_password(name).await?.unzip();
        let is_right = self.is_password(password, hash.flatten()).await?;
        account
            .filter(|_| is_right)
            .ok_or(ServiceError::WrongPassword)
    }

    /// A new one-time secret that sets the owner's password, or `None` if there is a password.
    /// It replaces any earlier one.
    pub async fn setup_token(&self) -> Result<Option<String>> {
        let (token, hash) = secret::generate()?;
        let is_needed = self
            .store
            .write(move |tx| accounts::set_setup_token(tx, hash))
            .await?;
        Ok(is_needed.then_some(token))
    }

    pub async fn is_setup_token(&self, token: &str) -> Result<bool> {
        let hash = secret::hash(token);
        self.store
            .read(move |tx| Ok(accounts::is_setup_token(tx, hash)?))
            .await
    }

    /// Spends the token on the owner's first password.
    pub async fn finish_setup(&self, token: &str, password: &str) -> Result<Account> {
        if !self.is_setup_token(token).await? {
            return Err(Missing::SetupLink.into());
        }
        let (token, password) = (secret::hash(token), self.hash_password(password).await?);
        let owner = self
            .store
            .write(move |tx| accounts::finish_setup(tx, token, password))
            .await?;
        Ok(owner.ok_or(Missing::SetupLink)?)
    }

    async fn with_password(&self, name: &str) -> Result<Option<(Account, Option<String>)>> {
        // Names from before they were composed are stored as they were typed.
        let (typed, composed) = (name.trim().to_owned(), composed(name));
        let find = move |tx: &serene_core::storage::Transaction| match accounts::named(tx, &typed)?
        {
            None => accounts::named(tx, &composed),
            found => Ok(found),
        };
        Ok(self.store.read(find).await?)
    }

    async fn replace_password(
        &self,
        account: AccountId,
        password: &str,
        keep: Option<u64>,
        revokes: bool,
    ) -> Result<()> {
        let password = self.hash_password(password).await?;
        let changed = self.store.write(move |tx| {
            if revokes {
                credentials::revoke(tx, account, CredentialKind::Token, |_| true)?;
                outlets::close_all(tx, account)?;
            }
            accounts::set_password(tx, account, password, keep)
        });
        Ok(changed.await?.map(drop).ok_or(Missing::Account)?)
    }
}

/// Keyboards differ in whether a letter and its accent are one character or two.
pub fn composed(name: &str) -> String {
    ComposingNormalizerBorrowed::new_nfc()
        .normalize(name.trim())
        .into()
}

/// Names are typed into sign-in forms and sync apps, and shown in tables and logs.
fn account_name(name: &str) -> Result<String> {
    let name = composed(name);
    // Many scripts write vowels as marks on a letter, and some need a joiner between letters.
    let is_mark = |c| {
        let category = CodePointMapData::<GeneralCategory>::new().get(c);
        GeneralCategoryGroup::Mark.contains(category) || "\u{200c}\u{200d}".contains(c)
    };
    let is_letter = |c: char| c.is_alphanumeric() || "._-@+".contains(c);
    let is_plain = name.starts_with(is_letter) && name.chars().all(|c| is_letter(c) || is_mark(c));
    if is_plain && (1..=MAX_NAME).contains(&name.chars().count()) {
        return Ok(name);
    }
    Err(ServiceError::Invalid(Objection::AccountName(MAX_NAME)))
}
