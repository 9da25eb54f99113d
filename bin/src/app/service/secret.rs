//! Passwords, and the random secrets of sessions and tokens. Only their hashes are stored.

use argon2::password_hash::phc::{Output, ParamsString, PasswordHash, Salt};
use argon2::{Algorithm, Argon2, Block, Params, Version};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serene_core::library::credentials::SecretHash;
use serene_core::storage::StoreError;
use serene_transport::env::Pool;
use sha2::{Digest, Sha256};

use super::{Objection, Result, Service, ServiceError};

/// A hash takes a thread and 19 MiB, and anyone can ask for one by trying to sign in.
pub const HASHES_AT_ONCE: usize = 1;
const MAX_PASSWORD: usize = 1024;
/// An allocator maps this many blocks for themselves, and unmaps them when they are freed. It would
/// keep a hash's 19 MiB instead, once for each thread. Pages that are never touched cost nothing.
const RESERVED_BLOCKS: usize = (64 << 20) / Block::SIZE;

/// A new secret, and its hash.
pub fn generate() -> Result<(String, SecretHash)> {
    let secret = BASE64_URL_SAFE_NO_PAD.encode(random::<32>()?);
    let hash = hash(&secret);
    Ok((secret, hash))
}

/// A secret is too random to guess, so a fast hash is enough.
pub fn hash(secret: &str) -> SecretHash {
    Sha256::digest(secret).into()
}

pub fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|error| StoreError::Io(error.to_string()))?;
    Ok(bytes)
}

/// Argon2id, in the PHC string format.
fn argon2id(password: &[u8], salt: Salt, params: Params) -> Option<PasswordHash> {
    let (algorithm, version) = (Algorithm::Argon2id, Version::default());
    let mut memory = Vec::with_capacity(RESERVED_BLOCKS);
    memory.resize(params.block_count(), Block::default());
    let mut output = [0; Params::DEFAULT_OUTPUT_LEN];
    let argon2 = Argon2::new(algorithm, version, params.clone());
    argon2
        .hash_password_into_with_memory(password, &salt, &mut output, memory)
        .ok()?;
    Some(PasswordHash {
        algorithm: algorithm.ident(),
        version: Some(version.into()),
        params: ParamsString::try_from(&params).ok()?,
        salt: Some(salt),
        hash: Some(Output::new(&output).ok()?),
    })
}

impl Service {
    /// The shortest password, in characters.
    pub const MIN_PASSWORD: usize = 8;

    pub(super) async fn hash_password(&self, password: &str) -> Result<String> {
        let least = Service::MIN_PASSWORD;
        if !(least..=MAX_PASSWORD).contains(&password.chars().count()) {
            return Err(ServiceError::Invalid(Objection::PasswordLength {
                least,
                most: MAX_PASSWORD,
            }));
        }
        let hash = self.with_argon2(password, None).await?;
        Ok(hash.ok_or(StoreError::Bug)?.to_string())
    }

    /// Without a `hash` the answer is no, and takes just as long.
    pub(super) async fn is_password(&self, password: &str, hash: Option<String>) -> Result<bool> {
        let stored = hash.and_then(|hash| PasswordHash::new(&hash).ok());
        let again = self.with_argon2(password, stored.as_ref()).await?;
        // Outputs are compared in constant time.
        Ok(stored
            .zip(again)
            .is_some_and(|(stored, again)| stored.hash == again.hash))
    }

    /// Hashes with the salt and costs of `stored`, or with new ones.
    async fn with_argon2(
        &self,
        password: &str,
        stored: Option<&PasswordHash>,
    ) -> Result<Option<PasswordHash>> {
        let fresh =
            Salt::new(&random::<{ Salt::RECOMMENDED_LENGTH }>()?).or(Err(StoreError::Bug))?;
        let salt = stored.and_then(|hash| hash.salt).unwrap_or(fresh);
        let params = stored
            .and_then(|hash| Params::try_from(hash).ok())
            .unwrap_or_default();
        let (password, turn) = (
            password.to_owned(),
            self.hashers.clone().acquire_owned().await,
        );
        // The turn goes with the work, which goes on even if its caller hangs up.
        let work = move || (argon2id(password.as_bytes(), salt, params), turn).0;
        Ok(self
            .store
            .env()
            .run(Pool::Read, work)
            .await
            .map_err(StoreError::from)?)
    }
}
