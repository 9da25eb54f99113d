//! Taking back the last sweeping change.

use axum::extract::Form;
use serde::{Deserialize, Serialize};
use serene_core::library::departure::Departure;

use super::guard::Back;
use super::handover::Handover;
use super::language::t;
use super::problem::Result;
use super::reader::Reader;
use crate::app::EntryId;
use crate::app::scratch::NoteKind;

pub const LATEST: Handover<Undo> = Handover::new(NoteKind::Undo);

#[derive(Serialize, Deserialize)]
pub enum Undo {
    MarkUnread(Vec<EntryId>),
    ComeBack(Vec<Departure>),
}

#[derive(Deserialize)]
pub struct Request {
    ticket: String,
    #[serde(default)]
    back: Back,
}

pub async fn submit(reader: Reader, Form(request): Form<Request>) -> Result {
    let (service, account) = (reader.service(), reader.id());
    let Some(undo) = LATEST.take(&reader, &request.ticket).await? else {
        return Ok(reader.done(request.back, t("undo-too-late")));
    };
    match undo {
        Undo::MarkUnread(ids) => service.set_read(account, ids, false).await.map(drop)?,
        Undo::ComeBack(departures) => service.come_back(account, departures).await?,
    }
    Ok(reader.done(request.back, t("undone")))
}
