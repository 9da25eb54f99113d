//! Passwords, and the random secrets of sessions and tokens. Only their hashes are stored.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use sha2::{Digest, Sha256};

use super::{Result, Service, ServiceError};
use crate::db::{SecretHash, StoreError};
use crate::env::Pool;

/// A hash takes a thread and 19 MiB, and anyone can ask for one by trying to sign in.
pub const HASHES_AT_ONCE: usize = 1;
const MAX_PASSWORD: usize = 1024;

/// A new secret, and its hash.
pub fn generate() -> Result<(String, SecretHash)> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|error| StoreError::Io(error.to_string()))?;
    let secret = BASE64_URL_SAFE_NO_PAD.encode(bytes);
    let hash = hash(&secret);
    Ok((secret, hash))
}

/// A secret is too random to guess, so a fast hash is enough.
pub fn hash(secret: &str) -> SecretHash {
    Sha256::digest(secret).into()
}

impl Service {
    /// The shortest password, in characters.
    pub const MIN_PASSWORD: usize = 8;

    pub(super) async fn hash_password(&self, password: &str) -> Result<String> {
        let least = Service::MIN_PASSWORD;
        if !(least..=MAX_PASSWORD).contains(&password.chars().count()) {
            let why =
                format!("a password has {least} to {MAX_PASSWORD} characters; choose another");
            return Err(ServiceError::Invalid(why));
        }
        let hash = self.with_argon2(password, |argon2, password| argon2.hash_password(password));
        let hash = hash
            .await?
            .map_err(|error| StoreError::Io(error.to_string()))?;
        Ok(hash.to_string())
    }

    /// Without a `hash` the answer is no, and takes just as long.
    pub(super) async fn is_password(&self, password: &str, hash: Option<String>) -> Result<bool> {
        let hash = hash.and_then(|hash| PasswordHash::new(&hash).ok());
        self.with_argon2(password, move |argon2, password| match hash {
            Some(hash) => argon2.verify_password(password, &hash).is_ok(),
            None => {
                drop(std::hint::black_box(argon2.hash_password(password)));
                false
            }
        })
        .await
    }

    async fn with_argon2<T: Send + 'static>(
        &self,
        password: &str,
        work: impl FnOnce(Argon2, &[u8]) -> T + Send + 'static,
    ) -> Result<T> {
        let (password, turn) = (
            password.to_owned(),
            self.hashers.clone().acquire_owned().await,
        );
        // The turn goes with the work, which goes on even if its caller hangs up.
        let work = move || (work(Argon2::default(), password.as_bytes()), turn).0;
        Ok(self
            .store
            .env()
            .run(Pool::Read, work)
            .await
            .map_err(StoreError::from)?)
    }
}
