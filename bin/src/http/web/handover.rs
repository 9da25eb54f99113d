//! What a form leaves for a later request of the same session. It lives in memory, for minutes.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use serene_core::library::AccountId;

use super::guard::secret;
use super::reader::Visit;
use crate::app::limit::lock;

const KEPT_FOR: Duration = Duration::from_mins(10);

struct Left<T> {
    session: u64,
    ticket: String,
    at: Instant,
    thing: T,
}

/// It holds one thing for each account at most.
pub struct Handover<T>(Mutex<HashMap<AccountId, Left<T>>>);

impl<T> Default for Handover<T> {
    fn default() -> Self {
        Handover(Mutex::default())
    }
}

impl<T> Handover<T> {
    /// Gives a ticket, so that an old page cannot take what a later one left.
    pub fn leave(&self, reader: &Visit, thing: T) -> String {
        let ticket = secret::random();
        let left = Left {
            session: reader.session,
            ticket: ticket.clone(),
            at: Instant::now(),
            thing,
        };
        let mut things = lock(&self.0);
        things.retain(|_, left| left.at.elapsed() < KEPT_FOR);
        things.insert(reader.id(), left);
        ticket
    }

    pub fn take(&self, reader: &Visit, ticket: &str) -> Option<T> {
        let mut things = lock(&self.0);
        let left = things.get(&reader.id())?;
        let is_theirs = left.session == reader.session && left.ticket == ticket;
        if !is_theirs || left.at.elapsed() >= KEPT_FOR {
            return None;
        }
        Some(things.remove(&reader.id())?.thing)
    }
}
