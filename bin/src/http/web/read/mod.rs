//! Reading: lists, search, articles and marks.

pub mod article;
pub mod filing;
pub mod full_text;
pub mod icon;
mod ids;
pub mod list;
pub mod mark;
mod media;
mod place;
pub mod rows;
pub mod search;
pub mod sync;

pub use self::place::{ListParams, Show};
pub use self::rows::Rows;
