//! What a hub sends to our callback.

use sha2::{Digest, Sha256};

use super::Mode;
use crate::time::Millis;

pub const PUSHED_BODY: &[u8] = b"<feed/>";

/// What a hub takes us to have asked for.
#[derive(Clone)]
pub struct Intent {
    pub mode: Mode,
    pub topic: String,
    pub lease: Millis,
    pub callback: String,
    pub secret: String,
}

pub enum Call {
    Confirm {
        intent: Intent,
        is_genuine: bool,
    },
    Deny(String),
    Push {
        callback: String,
        signature: String,
        is_genuine: bool,
    },
}

impl Call {
    pub fn callback(&self) -> &str {
        match self {
            Call::Confirm { intent, .. } => &intent.callback,
            Call::Deny(callback) | Call::Push { callback, .. } => callback,
        }
    }

    /// Signed with an HMAC that shares no code with the bot's.
    pub fn push(intent: &Intent, is_genuine: bool) -> Call {
        let pad = |byte: u8| {
            let key = intent.secret.bytes().chain([0; 64]).take(64);
            Sha256::new_with_prefix(Vec::from_iter(key.map(|it| it ^ byte)))
        };
        let inner = pad(0x36).chain_update(PUSHED_BODY).finalize();
        let hmac = pad(0x5c).chain_update(inner).finalize();
        let hex: String = hmac.iter().map(|byte| format!("{byte:02x}")).collect();
        Call::Push {
            callback: intent.callback.clone(),
            signature: format!("sha256={hex}"),
            is_genuine,
        }
    }
}
