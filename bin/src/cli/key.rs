//! `key`.

use anyhow::{Context as _, Result};
use clap::Subcommand;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serene_core::time::Wall;
use serene_transport::http::identity::{KeyInfo, Stage};

use super::table::{self, Column, Row};
use super::{Context, show};

/// Manage the keys that sign the bot's requests
#[derive(Subcommand, Serialize, Deserialize)]
#[command(after_help = "\
Examples:
  serene key list
  serene key rotate")]
pub enum Key {
    /// Publish a new key now, sign with it in a day, and drop the old one a day later
    Rotate,
    /// List the published keys
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

impl Key {
    pub async fn run(self, cx: &mut Context) -> Result<()> {
        match self {
            Key::Rotate => {
                let keys = cx.node.keys.rotate().await?;
                let new = keys.last().context("no key is published")?;
                let when = show::relative(new.signs_from, cx.node.now().wall);
                cx.line(format!(
                    "Published key {}; it starts signing {when}",
                    new.id
                ))
                .await?;
                cx.note("Register it by then wherever the old one is, and make a new backup.")
                    .await
            }
            Key::List { json } => {
                let keys = cx.node.keys.list().await?;
                table::list(cx, json, &keys, "").await?;
                if cx.settings.identity().signs() {
                    return Ok(());
                }
                cx.note("Requests are not signed, because public_url is not set.")
                    .await
            }
        }
    }
}

impl Row<4> for KeyInfo {
    fn columns() -> [Column; 4] {
        ["KEY", "STAGE", "CREATED", "NEXT"].map(Column::text)
    }

    fn cells(&self, now: Wall) -> [String; 4] {
        let next = match (self.stage, self.published_until) {
            (Stage::Waiting, _) => format!("signs {}", show::relative(self.signs_from, now)),
            (_, Some(until)) => format!("dropped {}", show::relative(until, now)),
            (_, None) => String::new(),
        };
        [
            self.id.clone(),
            self.stage.name().into(),
            show::relative(self.created, now),
            next,
        ]
    }

    fn json(&self) -> impl Serialize {
        json!({
            "id": self.id,
            "public_key": self.public_key,
            "stage": self.stage.name(),
            "created": self.created.to_string(),
            "signs_from": self.signs_from.to_string(),
            "published_until": self.published_until.map(|time| time.to_string()),
        })
    }
}
