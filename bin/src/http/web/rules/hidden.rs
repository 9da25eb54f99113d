//! The entries that rules hide.

use askama::Template;
use axum::extract::{Form, Path, Query};
use serde::Deserialize;

use crate::app::{Cursor, Entry, EntryId, EntryQuery, Missing, RuleInfo, ServiceError};
use crate::http::web::guard::Onward;
use crate::http::web::language::{Translate, t};
use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;
use crate::http::web::view::{Spot, When};

#[derive(Template)]
#[template(path = "rules/hidden.html")]
struct Hidden<'a> {
    reader: &'a Reader,
    /// Each with the rules that hide it.
    entries: Vec<(Entry, Vec<&'a RuleInfo>)>,
    next: Option<Cursor>,
}

#[derive(Deserialize)]
pub struct Position {
    after: Option<String>,
}

pub async fn show(reader: Reader, Query(position): Query<Position>) -> Result {
    let (service, account) = (reader.service(), reader.id());
    let mut list = EntryQuery {
        after: position
            .after
            .as_deref()
            .map(str::parse)
            .transpose()
            .map_err(ServiceError::from)?,
        ..EntryQuery::default()
    };
    list.filter.hidden = true;
    let (page, rules) = (
        service.entries(account, list).await?,
        service.rules(account).await?,
    );
    let hiding = service
        .rules_hiding(account, page.items.iter().map(|entry| entry.id).collect())
        .await?;
    let named = hiding
        .iter()
        .map(|ids| rules.iter().filter(|rule| ids.contains(&rule.id)).collect());
    let hidden = Hidden {
        reader: &reader,
        entries: page.items.into_iter().zip(named).collect(),
        next: page.next,
    };
    reader.show(t("hidden-entries"), Spot::Rules, &hidden).await
}

pub async fn unhide(reader: Reader, Path(id): Path<EntryId>, Form(onward): Form<Onward>) -> Result {
    let unknown = reader.service().first_unknown(reader.id(), vec![id]);
    if unknown.await?.is_some() {
        return Err(Missing::Entry.into());
    }
    reader.service().unhide(reader.id(), vec![id]).await?;
    Ok(reader.done(onward.back, t("hidden-shown")))
}
