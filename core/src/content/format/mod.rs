//! One reader for each format. All of them fill in the same drafts.

pub mod atom;
pub mod draft;
mod extensions;
mod gallery;
pub mod json;
mod json_cursor;
pub mod rss;
