//! What other readers export, and our own archive. A file is known by its content, never by its
//! name, and all the files of one move are read into one [`Export`] before anything is stored.
//!
//! ```
//! use std::io::Cursor;
//! use serene_core::content::exports::Importer;
//!
//! let stars = r#"[{"title": "Tides", "url": "https://blog.example/tides", "created_at": ""}]"#;
//! let mut importer = Importer::default();
//! importer.read("starred.json", Cursor::new(stars))?;
//! let export = importer.finish();
//! assert_eq!((export.entries, export.starred), (1, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod archive;
mod fields;
mod file;
mod filters;
mod flat;
mod greader;
mod importer;
mod json;
mod miniflux;
mod model;
mod newsblur;
mod outlines;
mod ttrss;
mod youtube;

pub use self::file::{ExportError, Fault, MAX_FILE_BYTES};
pub use self::importer::{Importer, MAX_UPLOADED_LIST_BYTES};
pub use self::miniflux::MinifluxPage;
pub use self::model::{Batch, Export, Item, Omissions, Origin, Overruled, Skipped, Subscription};
use self::model::{Filter, FilterKind, Scope};
