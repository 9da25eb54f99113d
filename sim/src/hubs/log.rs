//! What one feed's publisher, hub and reader saw.

use std::fmt;

use super::Conduct;
use crate::time::{Millis, Stamp};

#[derive(Clone, Debug)]
pub struct FeedLog {
    pub conduct: Conduct,
    /// The feed's `rel=self`, if its hub may be told: WebSub is on, and the feed has no password.
    pub topic: Option<String>,
    /// In order of time.
    pub events: Vec<(Millis, Event)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Subscribe,
    Unsubscribe,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Joined,
    Left,
    /// The bot was killed, and is back at this time.
    Killed(Millis),
    /// A request for the feed succeeded.
    Fetched {
        has_news: bool,
    },
    /// One failed, with this `Retry-After`.
    Failed(Millis),
    /// A request came to the hub, and was not sent on.
    Asked {
        mode: Mode,
        /// Its address, headers and form.
        text: String,
        topic: String,
        callback: String,
        secret: Option<String>,
        is_scheduled: bool,
        retry_after: Millis,
    },
    /// The hub asked whether a request was ours.
    Questioned {
        mode: Mode,
        lease: Millis,
        is_genuine: bool,
        is_agreed: bool,
    },
    Denied,
    Pushed {
        is_genuine: bool,
    },
}

impl fmt::Display for FeedLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "A feed whose hub is {:?}", self.conduct)?;
        (self.events.iter()).try_for_each(|(at, event)| match event {
            Event::Asked { text, .. } => writeln!(f, "  {}  Asked {text}", Stamp(*at)),
            _ => writeln!(f, "  {}  {event:?}", Stamp(*at)),
        })
    }
}
