//! Links that work once. They live in memory, so a restart ends them all.

use std::collections::HashMap;
use std::sync::Mutex;

use serene_core::library::AccountId;

use super::secret;
use crate::app::lock;

/// Only the demo makes these, so their number needs no limit.
#[derive(Default)]
pub struct Links(Mutex<HashMap<String, AccountId>>);

impl Links {
    /// The secret of a new link.
    pub fn issue(&self, account: AccountId) -> String {
        let token = secret::random();
        lock(&self.0).insert(secret::digest(&token), account);
        token
    }

    pub fn peek(&self, token: &str) -> Option<AccountId> {
        lock(&self.0).get(&secret::digest(token)).copied()
    }

    pub fn spend(&self, token: &str) -> Option<AccountId> {
        lock(&self.0).remove(&secret::digest(token))
    }
}
