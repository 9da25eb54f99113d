//! Moving in from a file or a running Miniflux, and moving out.

use std::time::Duration;

use askama::Template;
use axum::body::Bytes;
use axum::extract::multipart::MultipartError;
use axum::extract::{Form, Multipart, Request};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect};
use serde::{Deserialize, Serialize};
use serene_core::bot::command::Refusal;
use serene_core::bot::reason::Outcome;
use serene_core::library::AccountId;
use serene_core::storage::{self, StoreError, Transaction};
use tokio::sync::watch;

use crate::app::limit::{IMPORTS, MAX_UPLOAD_BYTES};
use crate::app::scratch::{Note, NoteKind};
use crate::app::{ImportReport, Objection, Progress, ServiceError};
use crate::http::body;
use crate::http::web::guard::csrf;
use crate::http::web::language::{self, Translate, t};
use crate::http::web::problem::{self, Problem, Result};
use crate::http::web::reader::Reader;
use crate::http::web::view::Spot;

/// An import that ends within this time is answered with its outcome.
const PATIENCE: Duration = Duration::from_secs(2);

/// How often a running import notes how far it is.
const NOTE_INTERVAL: Duration = Duration::from_millis(500);
/// An import that has noted nothing for this long has died with its node.
const RUNNING_FOR: Duration = Duration::from_secs(30);
const OUTCOME_KEPT_FOR: Duration = Duration::from_hours(24);

/// Each account's latest import, which goes on whether or not its page stays open.
const LATEST: Note<Stage> = Note::new(NoteKind::Import);

#[derive(Clone, Serialize, Deserialize)]
pub enum Stage {
    /// From a running reader.
    Reading(Progress),
    Storing(Progress),
    Done(ImportReport),
    Failed(Problem),
}

impl Stage {
    pub async fn latest(reader: &Reader) -> Result<Option<Stage>> {
        let (scratch, account) = (&reader.service().scratch, reader.id());
        Ok(scratch.read(move |tx| LATEST.get(tx, account)).await?)
    }

    fn is_over(&self) -> bool {
        matches!(self, Stage::Done(_) | Stage::Failed(_))
    }

    fn note(self, tx: &mut Transaction, account: AccountId) -> storage::Result<()> {
        let lifetime = if self.is_over() {
            OUTCOME_KEPT_FOR
        } else {
            RUNNING_FOR
        };
        LATEST.put(tx, account, self, lifetime)
    }
}

#[derive(Template)]
#[template(path = "manage/import.html")]
struct Import<'a> {
    reader: &'a Reader,
    has_imported: bool,
    error: Option<Problem>,
}

pub async fn form(reader: Reader) -> Result {
    page(&reader, None).await
}

async fn take_turn(reader: &Reader) -> Result<()> {
    reader.take_turn(IMPORTS, t("import-too-many")).await
}

/// Guards the one form that may be large. The turn comes first, before a byte is held.
pub async fn admit(reader: Reader, request: Request, next: Next) -> Result {
    take_turn(&reader).await?;
    let _alone = reader.service().turn_to_upload(reader.id()).await;
    let request = csrf::check(request, &reader.csrf, MAX_UPLOAD_BYTES).await?;
    Ok(next.run(request).await)
}

pub async fn upload(reader: Reader, fields: Multipart) -> Result {
    let not_understood = |error: MultipartError| Problem::new(error.status(), t("not-understood"));
    let (files, mark_read) = files(fields).await.map_err(not_understood)?;
    let export = match reader.service().read_uploads(files).await {
        Ok(export) => export,
        Err(error) => return page(&reader, Some(error.into())).await,
    };
    let (service, account) = (reader.service().clone(), reader.id());
    start(&reader, move |stage| async move {
        let storing = |progress| drop(stage.send_replace(Stage::Storing(progress)));
        service.move_in(account, export, mark_read, storing).await
    })
    .await
}

#[derive(Deserialize)]
pub struct Miniflux {
    url: String,
    key: String,
}

pub async fn miniflux(reader: Reader, Form(Miniflux { url, key }): Form<Miniflux>) -> Result {
    take_turn(&reader).await?;
    let (service, account) = (reader.service().clone(), reader.id());
    start(&reader, move |stage| async move {
        let reading = |progress| drop(stage.send_replace(Stage::Reading(progress)));
        reading(Progress::default());
        let export = service.read_miniflux(account, &url, &key, reading).await;
        // What a status means for a feed would mislead here.
        let export = export.map_err(|error| match error {
            ServiceError::Refused(Refusal::Failed(Some(Outcome::Status(401 | 403)), _)) => {
                ServiceError::Invalid(Objection::MinifluxToken)
            }
            error => error,
        })?;
        let storing = |progress| drop(stage.send_replace(Stage::Storing(progress)));
        service.move_in(account, export, false, storing).await
    })
    .await
}

async fn start<Work>(reader: &Reader, work: impl FnOnce(watch::Sender<Stage>) -> Work) -> Result
where
    Work: Future<Output = std::result::Result<ImportReport, ServiceError>> + Send + 'static,
{
    let (scratch, account) = (reader.service().scratch.clone(), reader.id());
    let first = Stage::Storing(Progress::default());
    let (stage, so_far) = watch::channel(first.clone());
    let begin = move |tx: &mut Transaction| match LATEST.get(tx, account)? {
        Some(stage) if !stage.is_over() => Ok(false),
        _ => first.note(tx, account).map(|()| true),
    };
    if !scratch.write(begin).await? {
        let problem = Problem::new(StatusCode::CONFLICT, t("import-under-way"));
        return page(reader, Some(problem)).await;
    }
    let mut work = tokio::spawn(work(stage));
    let noting = tokio::spawn(language::keep(async move {
        loop {
            let stage = match tokio::time::timeout(NOTE_INTERVAL, &mut work).await {
                Ok(Ok(outcome)) => outcome.map_or_else(|it| Stage::Failed(it.into()), Stage::Done),
                Ok(Err(_)) => Stage::Failed(StoreError::Bug.into()),
                Err(_) => so_far.borrow().clone(),
            };
            let noted = stage.clone();
            // If this fails, the page shows the feeds that arrived without the report.
            drop(scratch.write(move |tx| noted.note(tx, account)).await);
            if stage.is_over() {
                return stage;
            }
        }
    }));
    match tokio::time::timeout(PATIENCE, noting).await {
        Ok(Ok(Stage::Failed(problem))) => page(reader, Some(problem)).await,
        _ => Ok(Redirect::to("/import/progress").into_response()),
    }
}

pub async fn export(reader: Reader) -> Result {
    let headers = [
        (CONTENT_TYPE, "text/x-opml; charset=utf-8"),
        (CONTENT_DISPOSITION, "attachment; filename=\"feeds.opml\""),
    ];
    Ok((headers, reader.service().export(reader.id()).await?).into_response())
}

pub async fn export_all(reader: Reader) -> Result {
    Ok(body::archive(reader.service().archive(reader.id()).await?))
}

/// The files with their names, and whether what is older is to be marked as read.
async fn files(
    mut fields: Multipart,
) -> std::result::Result<(Vec<(String, Bytes)>, bool), MultipartError> {
    let (mut files, mut mark_read) = (Vec::new(), false);
    while let Some(field) = fields.next_field().await? {
        mark_read |= field.name() == Some("mark_read");
        if field.name() == Some("opml") {
            let name = field.file_name().unwrap_or("the file").to_owned();
            files.push((name, field.bytes().await?));
        }
    }
    Ok((files, mark_read))
}

async fn page(reader: &Reader, error: Option<Problem>) -> Result {
    let has_imported = Stage::latest(reader).await?.is_some()
        || !reader
            .service()
            .latest_imported(reader.id())
            .await?
            .is_empty();
    let import = Import {
        reader,
        has_imported,
        error,
    };
    let page = reader.show(t("import-title"), Spot::Feeds, &import).await?;
    Ok(problem::answer(page, import.error.as_ref()))
}
