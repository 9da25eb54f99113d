//! Above an article's text: the way to its full version, and back to the feed's.

use askama::Template;
use axum::extract::{Form, Path};
use axum::response::IntoResponse;
use serde::Deserialize;
use serene_core::library::full_text::Standing;

use crate::app::{EntryId, Opened};
use crate::http::web::guard::{Back, Onward};
use crate::http::web::language::bot::Words;
use crate::http::web::language::{Message, Translate, t};
use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;

#[derive(Template)]
#[template(path = "rules/full_text.html")]
pub struct FullText<'a> {
    reader: &'a Reader,
    id: EntryId,
    /// The article's own address.
    back: String,
    /// The address of the feed's version, if the full one is shown.
    original: Option<String>,
    /// The full one is there, but the reader has asked for the feed's.
    is_set_aside: bool,
    can_fetch: bool,
    can_turn_on: bool,
    note: Option<Message>,
}

impl<'a> FullText<'a> {
    pub fn new(
        reader: &'a Reader,
        opened: &Opened,
        back: String,
        wants_original: bool,
    ) -> FullText<'a> {
        let (id, standing) = (opened.article.entry.id, opened.standing.clone());
        let (is_full, is_on) = (opened.article.original.is_some(), opened.full_text_is_on);
        let is_possible = !is_full
            && matches!(
                standing,
                Standing::Unread(..) | Standing::Stored | Standing::Waiting
            );
        let note = match standing {
            _ if is_full || !is_on => None,
            Standing::Waiting => Some(t("full-text-waiting")),
            Standing::NotFound => Some(t("full-text-not-found")),
            Standing::Resting(reason) => Some(t("full-text-failed").with("reason", reason.words())),
            _ => None,
        };
        let joint = if back.contains('?') { '&' } else { '?' };
        FullText {
            reader,
            id,
            original: (is_full && !wants_original).then(|| format!("{back}{joint}original=true")),
            is_set_aside: is_full && wants_original,
            can_fetch: is_possible && is_on,
            can_turn_on: is_possible && !is_on && reader.account.is_owner(),
            note,
            back,
        }
    }
}

pub async fn fetch(reader: Reader, Path(id): Path<EntryId>, Form(onward): Form<Onward>) -> Result {
    reader.service().fetch_article(reader.id(), id).await?;
    Ok(onward.back.go().into_response())
}

#[derive(Deserialize)]
pub struct Switch {
    on: bool,
    #[serde(default)]
    back: Back,
}

pub async fn switch(reader: Reader, Form(switch): Form<Switch>) -> Result {
    reader
        .service()
        .allow_full_text(reader.id(), switch.on)
        .await?;
    let notice = match reader.service().full_text_is_on().await? {
        true => t("full-text-is-on"),
        false => t("full-text-is-off"),
    };
    Ok(reader.done(switch.back, notice))
}
