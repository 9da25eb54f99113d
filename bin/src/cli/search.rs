//! `search`, for saved searches.

use anyhow::Result;
use clap::Subcommand;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serene_core::time::Wall;

use super::table::{self, Column, Row};
use super::{Context, Who};
use crate::app::{Missing, SavedSearch};

/// Keep searches, which the sidebar and sync apps then show with their unread counts
#[derive(Subcommand, Serialize, Deserialize)]
#[command(after_help = "\
The language of searches and rules:
  red fox  \"red fox\"  fox*      both words; a phrase; a word's start
  -red  red OR grey  (…)        not; either; grouping
  /colou?r/                     a regular expression
  title: author: text: url:     in that part of an entry; also category: and comments:
  feed: folder: label:          in that feed (its id, title or address), folder or label
  is:unread is:starred is:any   also is:read and is:unstarred
  after:2026-03 before:7d       by date or age; also date:2026-01..2026-03 and arrived-before:

Examples:
  serene entries --search 'title:tide* -folder:News after:7d'
  serene search save Tides 'tide* OR ferry'
  serene entries --saved Tides --unread")]
pub enum Search {
    /// Save a search under a name
    Save {
        /// What to call it
        name: String,
        /// Which entries, in the search language
        #[arg(allow_hyphen_values = true)]
        query: String,
        #[command(flatten)]
        who: Who,
    },
    /// List an account's saved searches
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        who: Who,
    },
    /// Remove a saved search
    Remove {
        /// Its name
        name: String,
        #[command(flatten)]
        who: Who,
    },
}

impl Search {
    pub async fn run(self, cx: &mut Context) -> Result<()> {
        let (Search::Save { who, .. } | Search::List { who, .. } | Search::Remove { who, .. }) =
            &self;
        let (service, account) = (cx.service.clone(), who.account(cx).await?);
        match self {
            Search::Save { name, query, .. } => {
                let search = service.save_search(account, &name, &query).await?;
                cx.line(format!(
                    "Saved {}, with {} unread",
                    search.name, search.unread
                ))
                .await
            }
            Search::List { json, .. } => {
                let if_empty = "No saved searches. Try `serene help search`.";
                table::list(cx, json, &service.saved_searches(account).await?, if_empty).await
            }
            Search::Remove { name, .. } => {
                let id = service
                    .search_named(account, &name)
                    .await?
                    .ok_or(Missing::Search)?;
                service.remove_search(account, id).await?;
                cx.line(format!("Removed the saved search {name}")).await
            }
        }
    }
}

impl Row<3> for SavedSearch {
    fn columns() -> [Column; 3] {
        [
            Column::loose("NAME"),
            Column::number("UNREAD"),
            Column::loose("QUERY"),
        ]
    }

    fn cells(&self, _: Wall) -> [String; 3] {
        [
            self.name.clone(),
            self.unread.to_string(),
            self.query.clone(),
        ]
    }

    fn json(&self) -> impl Serialize {
        json!({"id": self.id, "name": self.name, "query": self.query, "unread": self.unread})
    }
}
