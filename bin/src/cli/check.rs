//! `check`.

use std::io;

use anyhow::{Result, ensure};
use clap::Args;
use indicatif::HumanBytes;
use serde::{Deserialize, Serialize};
use serene_transport::db::postgres::Postgres;
use serene_transport::db::{self, CheckReport};
use serene_transport::system;

use super::control::{self, DataDir};
use super::{Context, Task, show, terminal};
use crate::app::OWNER;
use crate::config::{Settings, Sources};

/// Verify every page and row of the database
///
/// A running `serve` pauses meanwhile. The exit status is 1 if anything is damaged.
#[derive(Args, Serialize, Deserialize)]
#[command(after_help = "\
Examples:
  serene check --compact
  serene check --repair")]
pub struct Check {
    /// If it is sound, give its free space back to the file system
    #[arg(long, conflicts_with = "repair")]
    compact: bool,
    /// Mend what can be mended, drop what is lost, and say what that was
    #[arg(long)]
    repair: bool,
}

impl Check {
    /// A repair does not start the bot first, since the damage may be what stops that.
    pub fn start(self, sources: Sources) -> Result<()> {
        let settings = sources.settings()?;
        if self.repair
            && let Some(report) = repair_without_holder(&settings)?
        {
            let lines = repaired(report).map(|line| terminal::plain(&line).into_owned() + "\n");
            return terminal::print(String::from_iter(lines));
        }
        control::run(Task::Check(self), Vec::new(), sources, io::stdout())
    }

    pub async fn run(self, cx: &mut Context) -> Result<()> {
        if self.repair {
            ensure!(
                cx.node.cluster.is_none(),
                "the daemon uses PostgreSQL; give this command its database_url too"
            );
            let report = cx
                .service
                .repair(OWNER, cx.settings.data_dir.clone())
                .await?;
            for line in repaired(report) {
                cx.line(line).await?;
            }
            return Ok(());
        }
        let report = cx.service.check(OWNER).await?;
        for problem in &report.problems {
            cx.line(problem).await?;
        }
        ensure!(
            report.problems.is_empty(),
            "the database has {}; run `serene check --repair`, \
             or restore a backup into an empty data directory",
            show::count(report.problems.len() as u64, "fault")
        );
        cx.line(format!("The database is sound: {}", contents(&report)))
            .await?;
        if self.compact {
            let before = HumanBytes(cx.database_bytes().await?);
            cx.service.compact(OWNER).await?;
            let after = HumanBytes(cx.database_bytes().await?);
            cx.line(match after.0 < before.0 {
                true => format!("Compacted it from {before} to {after}"),
                false => "It has no free space to give back".to_owned(),
            })
            .await?;
        }
        Ok(())
    }
}

/// `None` if another process holds the file, or there is none.
fn repair_without_holder(settings: &Settings) -> Result<Option<CheckReport>> {
    if let Some(url) = &settings.database_url {
        let postgres = Postgres::new(url.clone())?;
        let is_used = !postgres.is_empty()?;
        return Ok(is_used.then(|| db::repair_remote(&postgres)).transpose()?);
    }
    if DataDir::database_in(&settings.data_dir).exists()
        && let Some(lock) = DataDir::prepare(&settings.data_dir)?.try_lock()?
    {
        return Ok(Some(db::repair(
            lock.dir().path(),
            system::env().clock.wall(),
        )?));
    }
    Ok(None)
}

fn repaired(report: CheckReport) -> impl Iterator<Item = String> {
    let verdict = match report.problems.is_empty() {
        true => "The database needed no repair",
        false => "The database is sound again",
    };
    let last = format!("{verdict}: {}", contents(&report));
    report.problems.into_iter().chain([last])
}

fn contents(report: &CheckReport) -> String {
    let counts = [
        (report.feeds, "feed"),
        (report.entries, "entry"),
        (report.rows, "row"),
    ];
    counts
        .map(|(number, noun)| show::count(number, noun))
        .join(", ")
}
