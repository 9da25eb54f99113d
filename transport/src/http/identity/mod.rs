//! Web Bot Auth (I2, I3): the keys, the signatures that they make, and a verifier for publishers.

mod directory;
mod keys;
mod signature;
#[cfg(test)]
mod tests;
mod verify;

use std::fmt::Display;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use http::{HeaderName, HeaderValue};
use serene_core::bot::policy;
use serene_core::time::Now;
use tokio::sync::Mutex;
use url::{Position, Url};

pub use directory::{BadDirectory, Directory, PublicKeys};
use keys::KeySet;
pub use keys::{KeyError, KeyInfo, Stage};
use signature::{RequestSignature, Validity};
pub use verify::{Rejected, Verified, verify};

/// The name of the blob in the database that holds the keys.
pub const KEYS_BLOB: &str = "signing-keys";
/// Where the public keys are served.
pub const DIRECTORY_PATH: &str = "/.well-known/http-message-signatures-directory";
/// How long a verifier may keep the directory, and so how long each stage of a rotation lasts.
pub const DIRECTORY_MAX_AGE: Duration = Duration::from_hours(24);
/// How long a request's signature holds after it is made.
pub const SIGNATURE_LIFETIME: Duration = Duration::from_mins(5);

/// The two ways to write `Signature-Agent`. No one form suits every verifier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AgentForm {
    /// The origin, in quotes, as Cloudflare requires.
    #[default]
    String,
    /// The directory's address under the signature's label, as the IETF draft has it.
    Dictionary,
}

/// Who an install says it is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    /// Where the bot page and the key directory are. Only its origin counts. Without one, nobody
    /// could find our keys, so nothing is signed.
    pub public_url: Option<Url>,
    pub agent_form: AgentForm,
}

impl Identity {
    /// The origin that the User-Agent links to.
    pub fn origin(&self) -> String {
        match &self.public_url {
            Some(url) => url.origin().ascii_serialization(),
            None => policy::DEFAULT_PUBLIC_URL.to_owned(),
        }
    }

    pub fn signs(&self) -> bool {
        self.public_url.is_some()
    }

    pub fn user_agent(&self) -> String {
        policy::user_agent(&self.origin())
    }

    pub fn directory_url(&self) -> String {
        self.origin() + DIRECTORY_PATH
    }

    /// The value of the `Signature-Agent` header.
    pub fn signature_agent(&self) -> String {
        signature::agent_header(self.agent_form, signature::LABEL, &self.agent_url())
    }

    fn agent_url(&self) -> String {
        match self.agent_form {
            AgentForm::String => self.origin(),
            AgentForm::Dictionary => self.directory_url(),
        }
    }
}

/// An install's signing keys. Clones share them.
#[derive(Clone)]
pub struct Keyring(Arc<Shared>);

struct Shared {
    identity: Identity,
    keys: RwLock<Arc<KeySet>>,
    /// Held while a rotation is being stored. The directory waits for it, because a copy served
    /// meanwhile would lack the new key and could outlive the day that the key waits.
    rotating: Mutex<()>,
}

impl Keyring {
    /// The value of [`KEYS_BLOB`] for a new install.
    pub fn first_keys(now: Now) -> Result<Vec<u8>, KeyError> {
        Ok(KeySet::first(now)?.encode())
    }

    /// Opens the keys in `stored`, the value of [`KEYS_BLOB`].
    pub fn open(identity: Identity, stored: &[u8]) -> Result<Keyring, KeyError> {
        let keys = KeySet::decode(stored)?;
        Ok(Keyring(Arc::new(Shared {
            identity,
            keys: RwLock::new(Arc::new(keys)),
            rotating: Mutex::new(()),
        })))
    }

    /// Takes over the keys that another node may have stored, unless ours are later.
    pub fn reload(&self, stored: &[u8]) -> Result<(), KeyError> {
        let stored = KeySet::decode(stored)?;
        let mut keys = self.0.keys.write().unwrap_or_else(PoisonError::into_inner);
        if stored.last_signs_from() >= keys.last_signs_from() {
            *keys = Arc::new(stored);
        }
        Ok(())
    }

    pub fn identity(&self) -> &Identity {
        &self.0.identity
    }

    /// `Signature-Agent`, `Signature-Input` and `Signature` for one request to `url`, if this
    /// install signs. Call it after every wait, just before sending.
    pub fn sign_request(&self, url: &Url, now: Now) -> Option<[(HeaderName, HeaderValue); 3]> {
        if !self.identity().signs() {
            return None;
        }
        let mut nonce = [0; 64];
        getrandom::fill(&mut nonce).expect("the system gives randomness");
        let request = RequestSignature {
            label: signature::LABEL,
            authority: authority(url),
            form: self.identity().agent_form,
            agent: &self.identity().agent_url(),
            validity: Validity::around(now.wall, SIGNATURE_LIFETIME),
            nonce: &BASE64_STANDARD.encode(nonce),
        };
        Some(request.sign(self.keys().signer(now.time)))
    }

    /// The response for [`DIRECTORY_PATH`], signed for the authority of `public_url` if that is set.
    pub async fn directory(&self, now: Now) -> Directory {
        drop(self.0.rotating.lock().await);
        Directory::new(
            self.identity().public_url.as_ref().map(authority),
            self.keys().published(now.time),
            Validity::around(now.wall, 7 * DIRECTORY_MAX_AGE),
        )
    }

    /// The published keys, oldest first.
    pub fn list(&self, now: Now) -> Vec<KeyInfo> {
        self.keys().describe(now)
    }

    /// Adds a key, which is published once `save` has stored [`KEYS_BLOB`] durably, and signs a
    /// day later. Rotations may overlap: each key waits its own day. Returns the new list.
    pub async fn rotate<E: Display, Saved: Future<Output = Result<(), E>> + Send>(
        &self,
        now: Now,
        save: impl FnOnce(Vec<u8>) -> Saved + Send + 'static,
    ) -> Result<Vec<KeyInfo>, KeyError> {
        let ring = self.clone();
        // A task of its own, so that a caller who hangs up cannot leave a stored key unpublished.
        let rotation = tokio::spawn(async move {
            let _alone = ring.0.rotating.lock().await;
            let keys = ring.keys().rotated(now)?;
            save(keys.encode()).await.map_err(KeyError::unsaved)?;
            *ring.0.keys.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(keys);
            Ok(ring.list(now))
        });
        rotation.await.map_err(KeyError::unsaved)?
    }

    fn keys(&self) -> Arc<KeySet> {
        let keys = self.0.keys.read().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(&keys)
    }
}

/// The host as it is sent, with the port unless it is the scheme's default.
fn authority(url: &Url) -> &str {
    &url[Position::BeforeHost..Position::AfterPort]
}
