//! `token`.

use crate::app::Credential;
use anyhow::Result;
use clap::Subcommand;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serene_core::time::Wall;

use super::table::{self, Column, Row};
use super::{Context, Who, show};

/// Manage the tokens that programs and sync apps sign in with
#[derive(Subcommand, Serialize, Deserialize)]
#[command(after_help = "\
Examples:
  TOKEN=$(serene token create scripts)
  curl -H \"Authorization: Bearer $TOKEN\" http://127.0.0.1:8080/api/v1/feeds
  serene token revoke 3")]
pub enum Token {
    /// Make a token, and print it this once
    Create {
        /// What it is for, to tell it from others later
        #[arg(default_value = "command line")]
        name: String,
        #[command(flatten)]
        who: Who,
    },
    /// List an account's tokens
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        who: Who,
    },
    /// Make a token stop working
    Revoke {
        /// Its id, from `token list`
        id: u64,
        #[command(flatten)]
        who: Who,
    },
}

impl Token {
    pub async fn run(self, cx: &mut Context) -> Result<()> {
        let (Token::Create { who, .. } | Token::List { who, .. } | Token::Revoke { who, .. }) =
            &self;
        let (service, account) = (cx.service.clone(), who.account(cx).await?);
        match self {
            Token::Create { name, .. } => {
                let issued = service.create_token(account, &name).await?;
                if cx.screen.columns.is_some() {
                    cx.note("Copy the token now; it cannot be shown again.")
                        .await?;
                }
                cx.line(issued.secret).await
            }
            Token::List { json, .. } => {
                let if_empty = "No tokens. Try `serene token create`.";
                table::list(cx, json, &service.tokens(account).await?, if_empty).await
            }
            Token::Revoke { id, .. } => {
                service.revoke_token(account, id).await?;
                cx.line(format!("Revoked token {id}")).await
            }
        }
    }
}

impl Row<4> for Credential {
    fn columns() -> [Column; 4] {
        [
            Column::number("ID"),
            Column::loose("NAME"),
            Column::text("CREATED"),
            Column::text("LAST USED"),
        ]
    }

    fn cells(&self, now: Wall) -> [String; 4] {
        [
            self.id.to_string(),
            self.label.clone(),
            show::relative(self.created, now),
            (self.last_used).map_or("never".into(), |time| show::relative(time, now)),
        ]
    }

    fn json(&self) -> impl Serialize {
        json!({
            "id": self.id,
            "name": self.label,
            "created": self.created.to_string(),
            "last_used": self.last_used.map(|time| time.to_string()),
        })
    }
}
