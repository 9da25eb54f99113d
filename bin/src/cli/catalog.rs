//! `catalog`.

use std::path::PathBuf;

use crate::app::{Listing, OWNER};
use anyhow::Result;
use clap::Subcommand;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serene_core::time::Wall;

use super::table::{self, Column, Row};
use super::{Context, import};

/// Keep the Discover catalogue: feeds that every reader may preview
#[derive(Subcommand, Serialize, Deserialize)]
#[command(after_help = "\
Examples:
  serene catalog add https://blog.example/feed.xml --category Science
  serene catalog import favourites.opml
  serene catalog preview 12")]
pub enum Catalog {
    /// Vet a feed with one request, and list it
    Add {
        /// The address of a feed
        url: String,
        /// The heading to list it under
        #[arg(long, value_name = "NAME")]
        category: Option<String>,
    },
    /// Vet and list the feeds of an OPML file, with its folders as categories
    Import {
        /// An OPML file, or - for standard input
        #[serde(skip)]
        file: PathBuf,
    },
    /// List the catalogue
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Show a catalogue feed's newest entries, fetching it if none are stored
    Preview {
        /// The feed's address or id
        feed: String,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Take a feed out of the catalogue; its subscribers keep it
    Remove {
        /// The feed's address or id
        feed: String,
    },
}

impl Catalog {
    pub async fn run(self, cx: &mut Context, file: Vec<u8>) -> Result<()> {
        let service = cx.service.clone();
        match self {
            Catalog::Add { url, category } => {
                let Listing {
                    id,
                    url,
                    title,
                    category,
                    ..
                } = service
                    .catalogue_add(OWNER, &url, category.as_deref())
                    .await?;
                cx.line(format!(
                    "Listed {title} (feed {id}) under {category}: {url}"
                ))
                .await
            }
            Catalog::Import { .. } => {
                let vet = |progress| service.catalogue_import(OWNER, file, progress);
                let report = import::follow(cx, "feeds", vet).await?;
                import::summarise(cx, "Listed", &report).await
            }
            Catalog::List { json } => {
                let if_empty = "The catalogue is empty. Try `serene catalog add URL`.";
                table::list(cx, json, &service.catalogue(OWNER).await?, if_empty).await
            }
            Catalog::Preview { feed, json } => {
                let feed = service.resolve_listing(OWNER, &feed).await?.id;
                let entries = service.preview(OWNER, feed).await?;
                table::list(cx, json, &entries, "The feed has no entries.").await
            }
            Catalog::Remove { feed } => {
                let feed = service.resolve_listing(OWNER, &feed).await?.id;
                let Listing { title, url, .. } = service.catalogue_remove(OWNER, feed).await?;
                cx.line(format!("Removed {title} from the catalogue: {url}"))
                    .await
            }
        }
    }
}

impl Row<4> for Listing {
    fn columns() -> [Column; 4] {
        [
            Column::number("ID"),
            Column::loose("CATEGORY"),
            Column::loose("TITLE"),
            Column::loose("ADDRESS"),
        ]
    }

    fn cells(&self, _: Wall) -> [String; 4] {
        [
            self.id.to_string(),
            self.category.clone(),
            self.title.clone(),
            self.url.to_string(),
        ]
    }

    fn json(&self) -> impl Serialize {
        json!({"id": self.id, "url": self.url, "title": self.title, "category": self.category})
    }
}
