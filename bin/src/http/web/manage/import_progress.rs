//! Watching the latest import: its entries being stored, and then its feeds' first fetches.

use std::collections::BTreeMap;

use askama::Template;
use axum::response::{IntoResponse, Redirect};
use serene_core::bot::reason::Reason;
use serene_core::bot::records::FeedState;
use serene_core::time::Wall;

use super::moving::Stage;
use crate::app::{ImportReport, Subscription};
use crate::http::web::language::bot::Words;
use crate::http::web::language::{Message, Translate, t};
use crate::http::web::problem::{Problem, Result};
use crate::http::web::reader::Reader;
use crate::http::web::view::{self, Spot, When};

const SKIPS_SHOWN: usize = 200;
/// Each takes a question to the bot.
const HOSTS_ASKED: usize = 10;

#[derive(Template)]
#[template(path = "manage/progress.html")]
struct Page<'a> {
    /// What the import itself is doing, until it is done, and how far it is.
    work: Option<(Message, u64, u64)>,
    report: Option<ImportReport>,
    error: Option<Problem>,
    total: u64,
    waiting: u64,
    troubled: u64,
    holds: Vec<Hold<'a>>,
}

/// A host whose feeds cannot be fetched yet.
struct Hold<'a> {
    host: &'a str,
    feeds: usize,
    until: Wall,
    reason: Reason,
}

pub async fn show(reader: Reader) -> Result {
    let stage = Stage::latest(&reader).await?;
    let imported = reader.service().latest_imported(reader.id()).await?;
    if stage.is_none() && imported.is_empty() {
        return Ok(Redirect::to("/import").into_response());
    }
    let is_fetched =
        |feed: &&Subscription| imported.binary_search(&feed.id).is_ok() && !feed.options.paused;
    let feeds = Vec::from_iter(reader.subscriptions().await?.iter().filter(is_fetched));
    let waiting = Vec::from_iter(
        feeds
            .iter()
            .copied()
            .filter(|feed| feed.state == FeedState::New),
    );
    let mut page = Page {
        work: None,
        report: None,
        error: None,
        total: feeds.len() as u64,
        waiting: waiting.len() as u64,
        troubled: feeds.iter().filter(|feed| !feed.state.is_healthy()).count() as u64,
        holds: holds(&reader, &waiting).await?,
    };
    match stage {
        Some(Stage::Reading(at)) => page.work = Some((t("progress-reading"), at.done, at.total)),
        Some(Stage::Storing(at)) => page.work = Some((t("progress-storing"), at.done, at.total)),
        Some(Stage::Done(report)) => page.report = Some(report),
        Some(Stage::Failed(problem)) => page.error = Some(problem),
        None => {}
    }
    reader.show(t("progress-title"), Spot::Feeds, &page).await
}

/// Asks about the hosts with the most feeds waiting.
async fn holds<'a>(reader: &Reader, waiting: &[&'a Subscription]) -> Result<Vec<Hold<'a>>> {
    let mut by_host = BTreeMap::<&str, Vec<&Subscription>>::new();
    for feed in waiting {
        by_host
            .entry(feed.url.host_str().unwrap_or_default())
            .or_default()
            .push(feed);
    }
    let mut hosts = Vec::from_iter(by_host);
    hosts.sort_by_key(|(_, feeds)| std::cmp::Reverse(feeds.len()));
    let mut holds = Vec::new();
    for (host, feeds) in hosts.into_iter().take(HOSTS_ASKED) {
        let why = reader
            .service()
            .why(reader.id(), &feeds[0].id.to_string())
            .await?;
        if let Some(until) = why
            .next_fetch
            .filter(|until| until.since(view::now()).as_secs() > 1)
        {
            holds.push(Hold {
                host,
                feeds: feeds.len(),
                until,
                reason: why.reason,
            });
        }
    }
    Ok(holds)
}

fn feeds_added(report: &ImportReport) -> Message {
    let summary = match report.already {
        0 => t("import-added"),
        already => t("import-added-some").with("already", already),
    };
    summary.with("count", report.added)
}
