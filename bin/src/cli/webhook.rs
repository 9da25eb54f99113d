//! `webhook`.

use anyhow::{Result, ensure};
use clap::{Subcommand, ValueEnum};
use serde::{Deserialize, Serialize};
use serde_json::json;
use serene_core::library::webhooks::{self, Delivery, Trigger};
use serene_core::time::Wall;

use super::table::{self, Column, Row};
use super::{Context, Who, show};

/// Send new or starred entries to another service
///
/// `serve` delivers them in order and at least once, signed as Standard Webhooks says.
#[derive(Subcommand, Serialize, Deserialize)]
#[command(after_help = "\
Examples:
  serene webhook add https://later.example/save --on starred
  serene webhook add https://chat.example/hook --on new --search 'folder:Alerts'
  serene webhook test 1")]
pub enum Webhook {
    /// Add a webhook, and print its signing secret this once
    Add {
        /// The address to post to
        url: String,
        /// Which events to send
        #[arg(long, value_enum)]
        on: On,
        /// Only the entries that match
        #[arg(long, value_name = "QUERY", allow_hyphen_values = true)]
        search: Option<String>,
        #[command(flatten)]
        who: Who,
    },
    /// List an account's webhooks
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        who: Who,
    },
    /// Show a webhook's latest deliveries
    Log {
        /// Its id, from `webhook list`
        id: u32,
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        who: Who,
    },
    /// Send a test event now
    Test {
        /// Its id, from `webhook list`
        id: u32,
        #[command(flatten)]
        who: Who,
    },
    /// Remove a webhook
    Remove {
        /// Its id, from `webhook list`
        id: u32,
        #[command(flatten)]
        who: Who,
    },
}

#[derive(Clone, Copy, ValueEnum, Serialize, Deserialize)]
pub enum On {
    New,
    Starred,
}

impl Webhook {
    pub async fn run(self, cx: &mut Context) -> Result<()> {
        let service = cx.service.clone();
        match self {
            Webhook::Add {
                url,
                on,
                search,
                who,
            } => {
                let on = match on {
                    On::New => Trigger::New,
                    On::Starred => Trigger::Starred,
                };
                let account = who.account(cx).await?;
                let (id, secret) = service
                    .add_webhook(account, &url, on, search.as_deref())
                    .await?;
                if cx.screen.columns.is_some() {
                    cx.note(format!(
                        "This is the signing secret of webhook {id}. It is not shown again."
                    ))
                    .await?;
                }
                cx.line(secret).await
            }
            Webhook::List { json, who } => {
                let all = service.webhooks(who.account(cx).await?).await?;
                table::list(cx, json, &all, "No webhooks. Try `serene help webhook`.").await
            }
            Webhook::Log { id, json, who } => {
                let log = service.webhook(who.account(cx).await?, id).await?.log;
                table::list(cx, json, &log, "Nothing has been sent yet.").await
            }
            Webhook::Test { id, who } => {
                let attempt = service.test_webhook(who.account(cx).await?, id).await?;
                ensure!(
                    attempt.ok,
                    "the test failed: {}; check the webhook's address",
                    attempt.outcome
                );
                cx.line(format!("Delivered: {}", attempt.outcome)).await
            }
            Webhook::Remove { id, who } => {
                service.remove_webhook(who.account(cx).await?, id).await?;
                cx.line(format!("Removed webhook {id}")).await
            }
        }
    }
}

impl Row<5> for webhooks::Webhook {
    fn columns() -> [Column; 5] {
        [
            Column::number("ID"),
            Column::text("ON"),
            Column::number("FAILURES"),
            Column::loose("SEARCH"),
            Column::loose("ADDRESS"),
        ]
    }

    fn cells(&self, _: Wall) -> [String; 5] {
        [
            self.id.to_string(),
            self.on.name().into(),
            self.failures.to_string(),
            self.query.clone().unwrap_or_default(),
            self.address.public().into(),
        ]
    }

    fn json(&self) -> impl Serialize {
        json!({"id": self.id, "url": self.address.public(), "on": self.on, "search": self.query, "failures": self.failures})
    }
}

impl Row<3> for Delivery {
    fn columns() -> [Column; 3] {
        [
            Column::number("WHEN"),
            Column::number("ENTRY"),
            Column::loose("OUTCOME"),
        ]
    }

    fn cells(&self, now: Wall) -> [String; 3] {
        [
            show::relative(self.at, now),
            self.entry.map_or("test".into(), |id| id.to_string()),
            self.outcome.clone(),
        ]
    }

    fn json(&self) -> impl Serialize {
        json!({"at": self.at.to_string(), "entry": self.entry, "ok": self.ok, "outcome": self.outcome})
    }
}
