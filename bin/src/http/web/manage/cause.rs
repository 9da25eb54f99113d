//! Why a feed is not well, in a sentence.

use askama::Template;
use serene_core::bot::command::Refusal;
use serene_core::bot::reason::{Attempt, Outcome, Reason};
use serene_core::bot::records::FeedState;

use crate::app::{ServiceError, Subscription};
use crate::http::web::language::Translate;
use crate::http::web::language::bot::Words;
use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;
use crate::http::web::view::{When, words};

#[derive(Template)]
#[template(path = "manage/cause.html")]
pub struct Cause<'a> {
    feed: &'a Subscription,
    /// How the latest request that failed ended.
    last: Option<Outcome>,
}

impl<'a> Cause<'a> {
    /// A healthy feed has none. `history` is oldest first.
    pub fn new(feed: &'a Subscription, history: &[Attempt]) -> Option<Cause<'a>> {
        let mut outcomes = history.iter().map(|attempt| attempt.outcome);
        let last = outcomes.rfind(|outcome| !outcome.is_success());
        (!feed.state.is_healthy()).then_some(Cause { feed, last })
    }

    /// Asks the bot for the history, if there is a cause to find.
    pub async fn of(reader: &Reader, feed: &'a Subscription) -> Result<Option<Cause<'a>>> {
        if feed.state.is_healthy() {
            return Ok(None);
        }
        let id = feed.id.to_string();
        let history = match reader.service().why(reader.id(), &id).await {
            // The feed's entries can be read while no node leads.
            Err(ServiceError::Refused(Refusal::NoNode)) => Vec::new(),
            why => why?.history,
        };
        Ok(Cause::new(feed, &history))
    }

    /// What the network or the parser said, in English, if that adds to the outcome.
    fn detail(&self) -> Option<&str> {
        let is_told = |error: &&str| self.last.is_some_and(|last| last.to_string() == *error);
        let error = self.feed.last_error.as_deref();
        error.filter(|error| self.feed.state != FeedState::Blocked && !is_told(error))
    }
}
