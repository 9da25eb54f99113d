//! `user`.

use std::io::{self, IsTerminal};

use crate::app::{Account, OWNER};
use anyhow::{Result, ensure};
use clap::Subcommand;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serene_core::time::Wall;

use super::table::{self, Column, Row};
use super::{Context, input, show};
use crate::cli::terminal;

/// Manage accounts
///
/// The account `owner` exists from the start. A password is asked for at the terminal, or read as
/// the first line of standard input.
#[derive(Subcommand, Serialize, Deserialize)]
#[command(after_help = "\
Examples:
  serene user add ann
  serene user passwd < password.txt")]
pub enum User {
    /// Make an account
    Add {
        /// The name to sign in with
        name: String,
    },
    /// Set an account's password, sign it out everywhere and revoke its tokens
    Passwd {
        /// The account's name
        #[arg(default_value = "owner")]
        name: String,
    },
    /// Remove an account, with its subscriptions, stars and tokens
    Remove {
        /// The account's name
        name: String,
    },
    /// List the accounts
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

pub fn ask_password(name: &str) -> Result<String> {
    if io::stdin().is_terminal() {
        let password =
            rpassword::prompt_password(format!("Password for {}: ", terminal::plain(name)))?;
        let again = rpassword::prompt_password("The same again: ")?;
        ensure!(password == again, "the two passwords differ; try again");
        return Ok(password);
    }
    input::secret("password")
}

impl User {
    pub async fn run(self, cx: &mut Context, password: Vec<u8>) -> Result<()> {
        let (service, password) = (cx.service.clone(), String::from_utf8(password)?);
        match self {
            User::Add { name } => {
                let account = service.add_account(OWNER, &name, &password).await?;
                cx.line(format!("Added the account {}", account.name)).await
            }
            User::Passwd { name } => {
                let account = service.account_named(&name).await?;
                service.set_password(OWNER, account.id, &password).await?;
                cx.line(format!("Set the password of {}", account.name))
                    .await
            }
            User::Remove { name } => {
                let account = service.account_named(&name).await?;
                service.remove_account(OWNER, account.id).await?;
                cx.line(format!("Removed the account {}", account.name))
                    .await
            }
            User::List { json } => {
                table::list(cx, json, &service.accounts(OWNER).await?, "No accounts.").await
            }
        }
    }
}

impl Row<3> for Account {
    fn columns() -> [Column; 3] {
        ["NAME", "PASSWORD", "CREATED"].map(Column::text)
    }

    fn cells(&self, now: Wall) -> [String; 3] {
        let password = if self.has_password { "set" } else { "none yet" };
        [
            self.name.clone(),
            password.into(),
            show::relative(self.created, now),
        ]
    }

    fn json(&self) -> impl Serialize {
        json!({
            "id": self.id,
            "name": self.name,
            "is_owner": self.is_owner(),
            "has_password": self.has_password,
            "created": self.created.to_string(),
        })
    }
}
