//! The private keys: when each one is published and signs, and how they are stored.
//!
//! A key's stage follows from the time alone, so a rotation needs one write and no timer.

use std::fmt::Display;
use std::sync::Arc;

use aws_lc_rs::signature::{Ed25519KeyPair, Signature};
use ed25519_dalek::{SecretKey, SigningKey};
use serene_core::time::{Now, Time, Wall};
use sha2::{Digest, Sha256};

use super::DIRECTORY_MAX_AGE;
use super::directory::{encode_public, thumbprint};

/// Every key signs the directory in its headers, which must fit a reverse proxy's 4 KiB buffer.
pub(super) const MAX_KEYS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum KeyError {
    #[error(
        "the stored signing keys are damaged; restore a backup with `serene restore` \
         (no new key is made, because publishers may have registered the old one)"
    )]
    Damaged,
    #[error(
        "{MAX_KEYS} keys are published already; rotate again once `serene key list` shows fewer"
    )]
    TooMany,
    #[error("the system gave no randomness for a signing key: {0}")]
    NoRandomness(getrandom::Error),
    #[error("the new signing key could not be stored: {0}")]
    Unsaved(String),
}

impl KeyError {
    pub(super) fn unsaved(cause: impl Display) -> KeyError {
        KeyError::Unsaved(cause.to_string())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Published, but a cached directory may still lack it.
    Waiting,
    Signing,
    /// Replaced, and published a little longer for the requests that it signed.
    Retiring,
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Stage::Waiting => "waiting",
            Stage::Signing => "signing",
            Stage::Retiring => "retiring",
        }
    }
}

/// What anyone may know about a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyInfo {
    /// The RFC 7638 thumbprint, sent as `keyid`.
    pub id: String,
    /// As `x` in the directory.
    pub public_key: String,
    pub stage: Stage,
    pub created: Wall,
    pub signs_from: Wall,
    /// When it leaves the directory, if it has a successor.
    pub published_until: Option<Wall>,
}

/// Deliberately not `Debug`.
#[derive(Clone)]
pub(super) struct Key {
    pub secret: SigningKey,
    /// The same key for the library that TLS uses, which signs in less than half the time.
    signer: Arc<Ed25519KeyPair>,
    pub id: String,
    created: Wall,
    signs_from: Time,
}

/// A [`Key`] on disk.
type StoredKey = (SecretKey, Wall, Time);

impl Key {
    pub fn new((secret, created, signs_from): StoredKey) -> Key {
        let signer = Ed25519KeyPair::from_seed_unchecked(&secret);
        let secret = SigningKey::from_bytes(&secret);
        Key {
            id: thumbprint(&secret.verifying_key()),
            secret,
            signer: Arc::new(signer.expect("any 32 bytes are a key")),
            created,
            signs_from,
        }
    }

    pub fn sign(&self, message: &[u8]) -> Signature {
        self.signer.sign(message)
    }

    fn generate(created: Wall, signs_from: Time) -> Result<Key, KeyError> {
        let mut secret = SecretKey::default();
        getrandom::fill(&mut secret).map_err(KeyError::NoRandomness)?;
        Ok(Key::new((secret, created, signs_from)))
    }
}

/// At least one key, oldest first.
pub(super) struct KeySet(Vec<Key>);

impl KeySet {
    pub fn first(now: Now) -> Result<KeySet, KeyError> {
        Ok(KeySet(vec![Key::generate(now.wall, now.time)?]))
    }

    /// These keys with a new one, and without those that are no longer published.
    pub fn rotated(&self, now: Now) -> Result<KeySet, KeyError> {
        let mut keys = self.published(now.time).to_vec();
        if keys.len() >= MAX_KEYS {
            return Err(KeyError::TooMany);
        }
        let wait_over = now.time + DIRECTORY_MAX_AGE;
        let in_order = keys
            .iter()
            .map(|key| key.signs_from)
            .fold(wait_over, Time::max);
        keys.push(Key::generate(now.wall, in_order)?);
        Ok(KeySet(keys))
    }

    pub fn last_signs_from(&self) -> Option<Time> {
        self.0.last().map(|key| key.signs_from)
    }

    pub fn signer(&self, time: Time) -> &Key {
        let started = self.0.iter().rfind(|key| key.signs_from <= time);
        started.unwrap_or(&self.0[0])
    }

    pub fn published(&self, time: Time) -> &[Key] {
        let successors = self.0[1..].iter();
        let dropped = successors.take_while(|next| predecessor_leaves(next) <= time);
        &self.0[dropped.count()..]
    }

    pub fn describe(&self, now: Now) -> Vec<KeyInfo> {
        let keys = self.published(now.time);
        let signer = self.signer(now.time);
        let describe = |(index, key): (usize, &Key)| KeyInfo {
            id: key.id.clone(),
            public_key: encode_public(&key.secret.verifying_key()),
            stage: if key.id == signer.id {
                Stage::Signing
            } else if key.signs_from > now.time {
                Stage::Waiting
            } else {
                Stage::Retiring
            },
            created: key.created,
            signs_from: now.wall_at(key.signs_from),
            published_until: keys
                .get(index + 1)
                .map(|next| now.wall_at(predecessor_leaves(next))),
        };
        keys.iter().enumerate().map(describe).collect()
    }

    /// The keys, then their SHA-256: any 32 bytes are a valid key, so damage would not show.
    pub fn encode(&self) -> Vec<u8> {
        let row = |key: &Key| (key.secret.to_bytes(), key.created, key.signs_from);
        let rows: Vec<StoredKey> = self.0.iter().map(row).collect();
        let mut blob = postcard::to_stdvec(&rows).expect("numbers can be encoded");
        blob.extend(Sha256::digest(&blob));
        blob
    }

    pub fn decode(blob: &[u8]) -> Result<KeySet, KeyError> {
        blob.split_last_chunk::<32>()
            .filter(|(rows, checksum)| Sha256::digest(rows)[..] == checksum[..])
            .and_then(|(rows, _)| postcard::from_bytes::<Vec<StoredKey>>(rows).ok())
            .filter(|rows| !rows.is_empty())
            .map(|rows| KeySet(rows.into_iter().map(Key::new).collect()))
            .ok_or(KeyError::Damaged)
    }
}

fn predecessor_leaves(key: &Key) -> Time {
    key.signs_from + DIRECTORY_MAX_AGE
}
