//! `import` and `export`.

use std::path::{Path, PathBuf};
use std::pin::pin;

use crate::app::{self, ImportReport, ServiceError};
use anyhow::Result;
use clap::Args;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use super::{Context, Who, input, show};
use crate::cli::control::{Progress, Role};
use crate::cli::terminal;

/// Room for a million feeds with long titles and addresses.
const MAX_FILE_BYTES: usize = 512 << 20;

/// Subscribe to the feeds of an OPML file, keeping its folders
///
/// This sends no request. The feeds are due at once, and `serve` or `refresh` fetches them.
#[derive(Args, Serialize, Deserialize)]
#[command(after_help = "\
Examples:
  serene import subscriptions.opml
  serene export | serene import - --user ann")]
pub struct Import {
    /// An OPML file, or - for standard input
    #[serde(skip)]
    pub file: PathBuf,
    #[command(flatten)]
    who: Who,
}

pub fn read(file: &Path) -> Result<Vec<u8>> {
    input::read_whole(file, MAX_FILE_BYTES)
}

impl Import {
    pub async fn run(self, cx: &mut Context, opml: Vec<u8>) -> Result<()> {
        let (service, account) = (cx.service.clone(), self.who.account(cx).await?);
        let report = follow(cx, |progress| service.import(account, opml, progress)).await?;
        summarise(cx, "Imported", &report).await?;
        if report.added > 0 && cx.role == Role::Command {
            cx.note("Run `serene serve` or `serene refresh` to fetch new feeds.")
                .await?;
        }
        Ok(())
    }
}

/// Runs an import, and shows how far it is.
pub async fn follow<Work: Future<Output = Result<ImportReport, ServiceError>>>(
    cx: &mut Context,
    start: impl FnOnce(Box<dyn FnMut(app::Progress) + Send>) -> Work,
) -> Result<ImportReport> {
    let (sender, mut latest) = watch::channel(app::Progress::default());
    let mut work = pin!(start(Box::new(move |progress| {
        sender.send_replace(progress);
    })));
    loop {
        tokio::select! {
            report = &mut work => return Ok(report?),
            Ok(()) = latest.changed() => {
                let app::Progress { done, total } = *latest.borrow_and_update();
                cx.progress(Progress { done, total, detail: "feeds".into() }).await?;
            }
        }
    }
}

pub async fn summarise(cx: &mut Context, verb: &str, report: &ImportReport) -> Result<()> {
    for skipped in &report.skipped {
        cx.note(format!("Skipped {}: {}", skipped.what, skipped.reason))
            .await?;
    }
    if report.cut_short {
        cx.note("warning: the file ends early, so feeds may be missing; export it again")
            .await?;
    }
    if report.garbled {
        cx.note("warning: the file is not all in the encoding that its first line states, so some names hold �")
            .await?;
    }
    let added = show::count(report.added, "feed");
    let skipped = report.skipped.len() as u64;
    match show::tally(&[(report.already, "already there"), (skipped, "skipped")]) {
        rest if rest.is_empty() => cx.line(format!("{verb} {added}")).await,
        rest => cx.line(format!("{verb} {added} ({rest})")).await,
    }
}

/// Print your subscriptions as OPML
///
/// Addresses keep their passwords, so that another reader can use the file. So a file that the
/// output is sent to becomes readable by its owner only.
#[derive(Args, Serialize, Deserialize)]
#[command(after_help = "\
Example:
  serene export > subscriptions.opml")]
pub struct Export {
    #[command(flatten)]
    who: Who,
}

impl Export {
    pub async fn run(self, cx: &mut Context) -> Result<()> {
        let opml = cx.service.export(self.who.account(cx).await?).await?;
        for line in opml.lines() {
            cx.line(terminal::plain_xml(line)).await?;
        }
        Ok(())
    }
}
