//! Reading what publishers send. The engine never calls this; the driver does, off its own thread.
//!
//! ```
//! use serene_core::content::parse_feed;
//!
//! let xml = b"<rss><channel><item><description>Hi&lt;script>x()&lt;/script></description></item>";
//! let feed = parse_feed(xml, &"https://blog.example/feed".parse()?, None)?;
//! assert_eq!(feed.entries[0].content.sanitize().as_str(), "Hi");
//! assert!(!feed.complete);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod article;
mod body;
mod charset;
mod context;
mod date;
mod direction;
pub mod exports;
mod feed;
mod format;
mod html;
mod icon;
mod identity;
pub mod limits;
mod link;
mod model;
pub mod opml;
mod permalink;
mod text;
mod view;
mod xml;

pub use body::{Base, Content};
pub use date::parse_date;
pub use direction::Direction;
pub use feed::{FeedError, parse_feed};
pub use html::page::og_image;
pub use html::sanitize::SafeHtml;
pub use icon::icon_type;
pub use identity::{EntryKey, Fingerprint, Identity, Match, identify, match_identities};
pub use model::{Enclosure, Entry, Feed, Format, Warning};
pub use permalink::permalink;
pub use view::FeedView;
