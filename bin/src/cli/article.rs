//! `article`.

use std::time::Duration;

use anyhow::{Result, bail};
use clap::Args;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serene_core::bot::command::Pass;
use serene_core::library::full_text::Standing;

use super::control::Role;
use super::{Context, Who, show};
use crate::app::{EntryId, OWNER};

/// Read an entry's page for its full article, and print that as HTML
#[derive(Args, Serialize, Deserialize)]
#[command(after_help = "\
Full articles must be on: see --full-text. From then on, the reader and the apps show the article too.
Without `serve`, this starts a pass as `serene refresh` does, and ends it when the page is read.

Example:
  serene article 41 > tides.html")]
pub struct Article {
    /// The entry's id, as `serene entries --json` gives it
    id: u64,
    /// Print JSON, with its title and address
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    who: Who,
}

const PASS: Pass = Pass {
    all: false,
    feeds_only: false,
    wait: Duration::from_secs(10),
};

impl Article {
    pub async fn run(self, cx: &mut Context) -> Result<()> {
        let (service, id) = (cx.service.clone(), EntryId(self.id));
        let account = self.who.account(cx).await?;
        let mut standing = service.ask_for_article(account, id).await?;
        if standing == Standing::Waiting {
            standing = tokio::select! {
                // Without `serve`, pages are read only during a pass.
                passed = service.refresh(OWNER, PASS), if cx.role != Role::Daemon => {
                    passed?;
                    service.article_standing(account, id).await?
                }
                standing = service.await_article(account, id) => standing?,
            };
        }
        if let Some(why) = standing.failure() {
            bail!(why);
        }
        if standing != Standing::Stored {
            bail!("the page is waiting for its turn at its host; try again in a while");
        }
        let article = service.article(account, id).await?;
        let (entry, content) = (article.entry, article.content);
        match self.json {
            true => {
                let fields =
                    json!({"id": id, "url": entry.url, "title": entry.title, "content": content});
                cx.write(show::json_line(&fields)?).await
            }
            false => cx.markup(content.as_str()).await,
        }
    }
}
