//! Bringing a list of feeds in as OPML, watching them arrive, and taking the list out.

use std::time::Instant;

use crate::app::ImportReport;
use askama::Template;
use axum::extract::multipart::MultipartError;
use axum::extract::{Multipart, Request};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::middleware::Next;
use axum::response::IntoResponse;
use serene_core::bot::records::FeedState;

use crate::app::limit::MAX_OPML_BYTES;
use crate::http::web::guard::csrf;
use crate::http::web::language::{Message, Translate, t};
use crate::http::web::problem::{self, Problem, Result};
use crate::http::web::reader::Reader;
use crate::http::web::view::Spot;

const SKIPS_SHOWN: usize = 200;

#[derive(Template)]
#[template(path = "manage/import.html")]
struct Import<'a> {
    reader: &'a Reader,
    report: Option<ImportReport>,
    error: Option<Problem>,
}

#[derive(Template)]
#[template(path = "manage/progress.html")]
struct Progress {
    total: u64,
    waiting: u64,
    troubled: u64,
}

pub async fn form(reader: Reader) -> Result {
    page(&reader, None, None).await
}

/// Guards the one form that may be large. The turn comes first, before a byte is held.
pub async fn admit(reader: Reader, request: Request, next: Next) -> Result {
    let turn = reader
        .web
        .app
        .limits
        .imports
        .take(reader.id(), Instant::now());
    turn.map_err(|wait| Problem::wait(t("import-too-many"), wait))?;
    let request = csrf::check(request, &reader.csrf, MAX_OPML_BYTES).await?;
    Ok(next.run(request).await)
}

pub async fn upload(reader: Reader, fields: Multipart) -> Result {
    let opml = file(fields).await;
    let opml = opml.map_err(|error| Problem::new(error.status(), t("not-understood")))?;
    match reader.service().import(reader.id(), opml, |_| ()).await {
        Ok(report) if report.skipped.is_empty() && !report.cut_short && !report.garbled => {
            Ok(reader.done("/import/progress", summary(&report)))
        }
        Ok(report) => page(&reader, Some(report), None).await,
        Err(error) => page(&reader, None, Some(error.into())).await,
    }
}

/// An import only subscribes. What takes time is each feed's first fetch.
pub async fn progress(reader: Reader) -> Result {
    let feeds = reader.subscriptions().await?;
    let count = |is: fn(FeedState) -> bool| feeds.iter().filter(|it| is(it.state)).count() as u64;
    let progress = Progress {
        total: feeds.len() as u64,
        waiting: count(|state| state == FeedState::New),
        troubled: count(|state| !state.is_healthy()),
    };
    reader
        .show(t("progress-title"), Spot::Feeds, &progress)
        .await
}

pub async fn export(reader: Reader) -> Result {
    let headers = [
        (CONTENT_TYPE, "text/x-opml; charset=utf-8"),
        (CONTENT_DISPOSITION, "attachment; filename=\"feeds.opml\""),
    ];
    Ok((headers, reader.service().export(reader.id()).await?).into_response())
}

async fn file(mut fields: Multipart) -> std::result::Result<Vec<u8>, MultipartError> {
    while let Some(field) = fields.next_field().await? {
        if field.name() == Some("opml") {
            return Ok(field.bytes().await?.into());
        }
    }
    Ok(Vec::new())
}

fn summary(report: &ImportReport) -> Message {
    let summary = match report.already {
        0 => t("import-added"),
        already => t("import-added-some").with("already", already),
    };
    summary.with("count", report.added)
}

async fn page(reader: &Reader, report: Option<ImportReport>, error: Option<Problem>) -> Result {
    let import = Import {
        reader,
        report,
        error,
    };
    let page = reader.show(t("import-title"), Spot::Feeds, &import).await?;
    Ok(problem::answer(page, import.error.as_ref()))
}
