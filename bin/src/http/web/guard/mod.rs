//! What stands between a request and its handler.

mod back;
pub mod cookies;
pub mod csrf;
mod guesses;
pub mod headers;
mod links;
pub mod secret;

pub use self::back::{Back, Onward};
pub use self::guesses::Guess;
pub use self::links::Links;
