//! `export`.

use std::io::{self, IsTerminal};
use std::pin::pin;

use anyhow::{Result, ensure};
use clap::Args;
use futures_util::TryStreamExt;
use serde::{Deserialize, Serialize};

use super::control::Progress;
use super::{Context, Who, show};

/// Print your subscriptions as OPML, or your whole account as a zip
///
/// Addresses keep their passwords, so that another reader can use the file. So a file that the
/// output is sent to becomes readable by its owner only.
#[derive(Args, Serialize, Deserialize)]
#[command(after_help = "\
Examples:
  serene export > subscriptions.opml
  serene export --all > account.zip")]
pub struct Export {
    /// Also entries, marks, labels, rules and settings, in a zip of FreshRSS's format
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    who: Who,
}

impl Export {
    /// Runs in the command's own process, which alone knows where the output goes.
    pub fn check_output(&self) -> Result<()> {
        let is_screen = self.all && io::stdout().is_terminal();
        ensure!(
            !is_screen,
            "a zip cannot be shown here; run `serene export --all > account.zip`"
        );
        Ok(())
    }

    pub async fn run(self, cx: &mut Context) -> Result<()> {
        let (service, account) = (cx.service.clone(), self.who.account(cx).await?);
        if !self.all {
            return cx.markup(&service.export(account).await?).await;
        }
        let (mut pieces, mut damaged) = (pin!(service.archive(account).await?), 0);
        while let Some(piece) = pieces.try_next().await? {
            cx.write(piece.bytes).await?;
            let (done, total) = (piece.progress.done, piece.progress.total);
            cx.progress(Progress {
                done,
                total,
                detail: "entries".into(),
            })
            .await?;
            damaged = piece.damaged;
        }
        if damaged > 0 {
            let lost = show::count(damaged, "entry");
            cx.note(format!(
                "warning: damage has cost this export {lost}; run `serene check`"
            ))
            .await?;
        }
        Ok(())
    }
}
