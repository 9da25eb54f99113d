//! The loop that feeds the engine and does what it says.

mod bot;

pub use self::bot::Bot;
