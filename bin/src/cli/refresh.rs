//! `refresh` and `retry`.

use std::pin::pin;
use std::time::Duration;

use crate::app::OWNER;
use anyhow::{Result, ensure};
use clap::Args;
use futures_util::StreamExt;
use serde::{Deserialize, Serialize};
use serene_core::bot::command::{Pass, PassReport, Refusal};
use serene_core::bot::reason::Attempt;
use serene_core::bot::records::FeedState;

use super::{Context, Who, feeds, show};
use crate::cli::control::{HandedOver, Progress};
use crate::cli::terminal;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);
const RETRIES_AT_ONCE: usize = 32;

/// Fetch what is due, once, and exit
///
/// For cron, in place of `serve`. It fetches the feeds that are due when it starts, and the pages
/// and icons that are or become due. Feeds that fail do not change the exit status.
#[derive(Args, Serialize, Deserialize)]
#[command(after_help = "\
Examples:
  serene refresh --all
  */15 * * * * serene refresh --quiet    (a line for crontab)")]
pub struct Refresh {
    /// Make every healthy feed due now. Backoff, Retry-After and robots.txt still hold
    #[arg(long)]
    all: bool,
    /// Leave article pages and icons queued
    #[arg(long)]
    feeds_only: bool,
    /// Exit when no more work can start within this time; the rest stays queued
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    wait: u32,
    /// Print no summary
    #[arg(long, short, conflicts_with = "json")]
    quiet: bool,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

impl Refresh {
    /// Readies it to be sent again. A second `--all` would fetch feeds twice, so it is dropped.
    pub fn resume(&mut self, handed: HandedOver) {
        if handed.begun && std::mem::take(&mut self.all) && !self.quiet {
            terminal::note(&format!(
                "{handed}; feeds that --all has not reached keep their schedule"
            ));
        }
    }

    pub async fn run(self, cx: &mut Context) -> Result<()> {
        ensure!(!cx.handover.is_cancelled(), HandedOver { begun: false });
        let pass = Pass {
            all: self.all,
            feeds_only: self.feeds_only,
            wait: Duration::from_secs(self.wait.into()),
        };
        let service = cx.service.clone();
        let mut work = pin!(service.refresh(OWNER, pass));
        let report = loop {
            if let Ok(report) = tokio::time::timeout(PROGRESS_INTERVAL, &mut work).await {
                break report?;
            }
            ensure!(!cx.handover.is_cancelled(), HandedOver { begun: true });
            if let Ok(status) = service.status().await
                && let Some(so_far) = status.bot.pass
            {
                let progress = Progress {
                    done: so_far.due.saturating_sub(so_far.waiting),
                    total: so_far.due,
                    detail: format!("feeds; {}", harvest(&so_far)),
                };
                cx.progress(progress).await?;
            }
        };
        // A pass that is cut short also reports, as if its feeds were waiting for their hosts.
        ensure!(!cx.shutdown.is_cancelled(), Refusal::Stopping);
        match self {
            Refresh { quiet: true, .. } => Ok(()),
            Refresh { json: true, .. } => cx.write(show::json_line(&report)?).await,
            _ => cx.line(summary(&report)).await,
        }
    }
}

fn summary(report: &PassReport) -> String {
    let outcomes = show::tally(&[
        (report.changed, "changed"),
        (report.unchanged, "unchanged"),
        (report.failed, "failed"),
        (report.blocked, "blocked"),
        (report.waiting, "left waiting for their hosts"),
    ]);
    let due = show::count(report.due, "feed");
    match (report.due, report.pages + report.icons) {
        _ if report.offline => format!(
            "This server is offline: it reaches no host. {due} due, to be fetched when it is back"
        ),
        (0, 0) => "Nothing is due; --all refreshes every healthy feed now".into(),
        (0, _) => format!("No feed is due; {}", harvest(report)),
        _ => format!("{due} due: {outcomes}; {}", harvest(report)),
    }
}

fn harvest(report: &PassReport) -> String {
    let requests = [
        (report.pages, "page request"),
        (report.icons, "icon request"),
    ];
    let requests = requests.into_iter().filter(|(number, _)| *number > 0);
    let parts = std::iter::once((report.new_entries, "new entry")).chain(requests);
    let parts: Vec<_> = parts
        .map(|(number, noun)| show::count(number, noun))
        .collect();
    parts.join(", ")
}

/// Ask for a feed now, or for all that are failing
///
/// This skips the feed's schedule and backoff, but no Retry-After, hold or robots.txt rule, and a
/// feed can be asked for only so often. The exit status is 1 only if such a rule refuses.
#[derive(Args, Serialize, Deserialize)]
#[command(after_help = "\
Examples:
  serene retry https://blog.example/feed.xml
  serene retry")]
pub struct Retry {
    /// The feed's address or id
    feed: Option<String>,
    #[command(flatten)]
    who: Who,
}

impl Retry {
    pub async fn run(self, cx: &mut Context) -> Result<()> {
        let (service, account) = (cx.service.clone(), self.who.account(cx).await?);
        if let Some(feed) = &self.feed {
            let feed = service.resolve(account, feed).await?;
            let url = service.subscription(account, feed).await?.url;
            let tried = service.retry(account, feed).await?;
            return cx.line(format!("{url}: {}", outcome(tried))).await;
        }
        let (mut failing, mut pages) = (Vec::new(), feeds::Pages::of(account));
        while let Some(page) = pages.next(&service).await? {
            let page = page
                .into_iter()
                .filter(|feed| feed.state == FeedState::Failing && !feed.options.paused);
            failing.extend(page.map(|feed| (feed.id, feed.url)));
        }
        if failing.is_empty() {
            return cx.line("No feed is failing").await;
        }
        let (total, mut done, mut refused) = (failing.len() as u64, 0, 0);
        let service = &service;
        let mut tries = futures_util::stream::iter(failing)
            .map(|(feed, url)| async move { (url, service.retry(account, feed).await) })
            .buffer_unordered(RETRIES_AT_ONCE);
        while let Some((url, tried)) = tries.next().await {
            refused += u64::from(tried.is_err());
            let result = tried.map_or_else(|refusal| format!("not asked: {refusal}"), outcome);
            cx.line(format!("{url}: {result}")).await?;
            done += 1;
            cx.progress(Progress {
                done,
                total,
                detail: "feeds".into(),
            })
            .await?;
        }
        ensure!(
            refused == 0,
            "a rule holds back {refused} of {}; they are tried by themselves when it allows",
            show::count(total, "failing feed")
        );
        Ok(())
    }
}

fn outcome((attempt, error): (Attempt, Option<String>)) -> String {
    error.map_or_else(
        || attempt.outcome.to_string(),
        |error| format!("failed: {error}"),
    )
}
