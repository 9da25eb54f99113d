//! `check`.

use crate::app::OWNER;
use anyhow::{Result, ensure};
use clap::Args;
use indicatif::HumanBytes;
use serde::{Deserialize, Serialize};

use super::{Context, show};
use crate::cli::control::DataDir;

/// Verify every page and row of the database
///
/// A running `serve` pauses meanwhile. The exit status is 1 if anything is damaged.
#[derive(Args, Serialize, Deserialize)]
#[command(after_help = "\
Example:
  serene check --compact")]
pub struct Check {
    /// If it is sound, give its free space back to the file system
    #[arg(long)]
    compact: bool,
}

impl Check {
    pub async fn run(self, cx: &mut Context) -> Result<()> {
        let report = cx.node.service.check(OWNER).await?;
        for problem in &report.problems {
            cx.line(problem).await?;
        }
        ensure!(
            report.problems.is_empty(),
            "the database has {}; restore a backup into an empty data directory",
            show::count(report.problems.len() as u64, "fault")
        );
        let counts = [
            (report.feeds, "feed"),
            (report.entries, "entry"),
            (report.rows, "row"),
        ];
        let counts = counts.map(|(number, noun)| show::count(number, noun));
        cx.line(format!("The database is sound: {}", counts.join(", ")))
            .await?;
        if self.compact {
            let database = DataDir::database_in(&cx.settings.data_dir);
            let before = HumanBytes(database.metadata()?.len());
            cx.node.service.compact(OWNER).await?;
            let after = HumanBytes(database.metadata()?.len());
            cx.line(format!("Compacted it from {before} to {after}"))
                .await?;
        }
        Ok(())
    }
}
