//! Reading: lists, search, articles and marks.

pub mod article;
pub mod icon;
pub mod list;
pub mod mark;
mod place;
mod rows;
pub mod search;

pub use self::place::{Place, Show};
pub use self::rows::Rows;
