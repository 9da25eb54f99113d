//! Random tokens, and values derived from them.

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};

pub fn random() -> String {
    let mut bytes = [0; 24];
    getrandom::fill(&mut bytes).expect("the system gave random bytes at start-up");
    URL_SAFE_NO_PAD.encode(bytes)
}

/// Proves knowledge of `secret` without showing it. The prefix keeps it apart from stored hashes.
pub fn digest(secret: &str) -> String {
    URL_SAFE_NO_PAD.encode(Sha256::digest(format!("serene web {secret}")))
}

/// Compares hashes, so the time taken says nothing about where the two differ.
pub fn same(one: &str, other: &str) -> bool {
    digest(one) == digest(other)
}
