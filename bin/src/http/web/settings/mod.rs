//! A reader's own account and, for the owner, everyone's and the bot.

pub mod appearance;
pub mod general;
pub mod hosts;
pub mod outlets;
pub mod people;
pub mod status;
pub mod tokens;
