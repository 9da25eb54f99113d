//! `label`.

use anyhow::Result;
use clap::{Args, Subcommand};
use serde::{Deserialize, Serialize};
use serde_json::json;
use serene_core::time::Wall;

use super::table::{self, Column, Row};
use super::{Context, Who, show};
use crate::app::{EntryId, LabelCount};

/// Put labels on entries
///
/// A labelled entry is kept as a starred one is: past the retention period, and after you leave its feed.
#[derive(Subcommand, Serialize, Deserialize)]
#[command(after_help = "\
Examples:
  serene label add Recipes 812 813
  serene entries --label Recipes")]
pub enum Label {
    /// Put a label on entries, and make it if need be
    Add(OnEntries),
    /// Take a label off entries
    Remove(OnEntries),
    /// List an account's labels
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        who: Who,
    },
    /// Give a label another name
    Rename {
        /// Its present name
        name: String,
        /// Its new name
        to: String,
        #[command(flatten)]
        who: Who,
    },
    /// Take a label off every entry, and remove the rules that set it
    Delete {
        /// Its name
        name: String,
        #[command(flatten)]
        who: Who,
    },
}

#[derive(Args, Serialize, Deserialize)]
pub struct OnEntries {
    /// The label's name
    name: String,
    /// The entries' ids, from `entries --json`
    #[arg(required = true)]
    ids: Vec<u64>,
    #[command(flatten)]
    who: Who,
}

impl Label {
    pub async fn run(self, cx: &mut Context) -> Result<()> {
        match self {
            Label::Add(entries) => entries.set(cx, true).await,
            Label::Remove(entries) => entries.set(cx, false).await,
            Label::List { json, who } => {
                let labels = cx.service.labels(who.account(cx).await?).await?;
                table::list(cx, json, &labels, "No labels. Try `serene help label`.").await
            }
            Label::Rename { name, to, who } => {
                let account = who.account(cx).await?;
                let label = cx.service.label_named(account, &name).await?;
                cx.service.rename_label(account, label.id, &to).await?;
                cx.line(format!("Renamed {} to {to}", label.name)).await
            }
            Label::Delete { name, who } => {
                let account = who.account(cx).await?;
                let label = cx.service.label_named(account, &name).await?;
                cx.service.delete_label(account, label.id).await?;
                cx.line(format!("Deleted the label {}", label.name)).await
            }
        }
    }
}

impl OnEntries {
    async fn set(self, cx: &mut Context, on: bool) -> Result<()> {
        let ids = self.ids.into_iter().map(EntryId).collect();
        let count = cx
            .service
            .set_label(self.who.account(cx).await?, ids, &self.name, on)
            .await?;
        let (name, entries) = (self.name, show::count(count, "entry"));
        cx.line(if on {
            format!("Put {name} on {entries}")
        } else {
            format!("Took {name} off {entries}")
        })
        .await
    }
}

impl Row<3> for LabelCount {
    fn columns() -> [Column; 3] {
        [
            Column::loose("NAME"),
            Column::number("ENTRIES"),
            Column::number("UNREAD"),
        ]
    }

    fn cells(&self, _: Wall) -> [String; 3] {
        [
            self.name.clone(),
            self.entries.to_string(),
            self.unread.to_string(),
        ]
    }

    fn json(&self) -> impl Serialize {
        json!({"id": self.id, "name": self.name, "entries": self.entries, "unread": self.unread})
    }
}
