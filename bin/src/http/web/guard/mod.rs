//! What stands between a request and its handler.

mod back;
pub mod cookies;
pub mod csrf;
mod guesses;
pub mod headers;
mod links;
pub mod secret;

pub use self::back::{Back, Onward};
use self::guesses::Guesses;
use self::links::Links;

#[derive(Default)]
pub struct Guards {
    pub guesses: Guesses,
    pub links: Links,
}
