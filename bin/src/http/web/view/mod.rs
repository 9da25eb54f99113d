//! The parts that pages are made of.

pub mod counts;
mod pager;
mod plot;
mod preferences;
mod rhythm;
mod shell;
mod when;
pub mod words;

use serene_core::bot::records::FeedState;
use serene_core::library::options::FeedOptions;
use serene_core::time::Wall;

pub use self::pager::Pager;
pub use self::plot::Plot;
pub use self::preferences::{PREFERENCES, Preferences};
pub use self::rhythm::Rhythm;
pub use self::shell::{Shell, Spot};
pub use self::when::When;

/// A reader who has paused a failing feed has seen to it.
pub fn needs_attention(state: FeedState, options: FeedOptions) -> bool {
    !state.is_healthy() && !options.paused
}

pub fn now() -> Wall {
    Wall(jiff::Timestamp::now().as_millisecond())
}

/// `?name=value&…` for those that have a value, or nothing if none has.
pub fn query<const N: usize>(pairs: [(&str, Option<String>); N]) -> String {
    let mut query = url::form_urlencoded::Serializer::new(String::new());
    for (name, value) in pairs {
        query.extend_pairs(value.map(|value| (name, value)));
    }
    match query.finish() {
        query if query.is_empty() => query,
        query => format!("?{query}"),
    }
}
