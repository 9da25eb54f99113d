//! `share`.

use anyhow::Result;
use clap::Subcommand;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serene_core::library::shared_lists::SharedList;
use serene_core::time::Wall;

use super::table::{self, Column, Row};
use super::{Context, Who};

/// Offer a list as an Atom feed at a secret address, for a read-later service to poll
#[derive(Subcommand, Serialize, Deserialize)]
#[command(after_help = "\
Examples:
  serene share add is:starred
  serene share revoke 1")]
pub enum Share {
    /// Share the entries that match a search, and print the address this once
    Add {
        /// Which entries, in the search language
        #[arg(allow_hyphen_values = true)]
        query: String,
        #[command(flatten)]
        who: Who,
    },
    /// List an account's shared lists
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        who: Who,
    },
    /// Make an address stop working
    Revoke {
        /// Its id, from `share list`
        id: u32,
        #[command(flatten)]
        who: Who,
    },
}

impl Share {
    pub async fn run(self, cx: &mut Context) -> Result<()> {
        let (Share::Add { who, .. } | Share::List { who, .. } | Share::Revoke { who, .. }) = &self;
        let (service, account) = (cx.service.clone(), who.account(cx).await?);
        match self {
            Share::Add { query, .. } => {
                let (_, path) = service.share_list(account, &query).await?;
                cx.line(cx.settings.reader_origin(cx.settings.listen) + &path)
                    .await
            }
            Share::List { json, .. } => {
                let if_empty = "No shared lists. Try `serene share add is:starred`.";
                table::list(cx, json, &service.shared_lists(account).await?, if_empty).await
            }
            Share::Revoke { id, .. } => {
                service.revoke_shared_list(account, id).await?;
                cx.line(format!("Revoked shared list {id}")).await
            }
        }
    }
}

impl Row<2> for SharedList {
    fn columns() -> [Column; 2] {
        [Column::number("ID"), Column::loose("QUERY")]
    }

    fn cells(&self, _: Wall) -> [String; 2] {
        [self.id.to_string(), self.query.clone()]
    }

    fn json(&self) -> impl Serialize {
        json!({"id": self.id, "query": self.query})
    }
}
