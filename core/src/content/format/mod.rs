//! One reader for each format. All of them fill in the same drafts.

pub mod atom;
mod draft;
mod extensions;
pub mod json;
mod json_cursor;
pub mod rss;
