//! Keeping an open page true. Its script sends the marks that it has made, and gets back all that
//! may have changed.

use std::collections::{BTreeMap, HashSet};

use axum::Json;
use axum::extract::{Form, Query};
use serde::{Deserialize, Serialize};

use super::ListParams;
use super::ids::Ids;
use crate::app::{Changes, EntryId, Page, ServiceError};
use crate::http::web::language::t;
use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;
use crate::http::web::view::counts;

/// With more new entries than this, the list is better loaded afresh.
const MOST_NEWS: usize = 200;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Report {
    read: Ids,
    unread: Ids,
    star: Ids,
    unstar: Ids,
    /// Every entry on the page.
    shown: Ids,
    /// Whether the page shows the list that the query names.
    lists: bool,
}

#[derive(Deserialize)]
pub struct Extent {
    /// Where the page's rows end, unless they go to the end of the list.
    through: Option<String>,
}

#[derive(Serialize)]
pub struct Truth {
    entries: Vec<Marks>,
    unread: BTreeMap<String, u64>,
    news: Option<News>,
}

#[derive(Serialize)]
struct Marks {
    id: EntryId,
    read: bool,
    starred: bool,
}

/// Entries that belong among the page's rows: they have arrived, or were marked elsewhere.
#[derive(Serialize)]
struct News {
    ids: Vec<EntryId>,
    complete: bool,
    label: String,
    horizon: EntryId,
}

pub async fn exchange(
    reader: Reader,
    Query(place): Query<ListParams>,
    Query(extent): Query<Extent>,
    Form(report): Form<Report>,
) -> Result<Json<Truth>> {
    let (service, account) = (reader.service(), reader.id());
    for (Ids(ids), read) in [(report.read, true), (report.unread, false)] {
        if !ids.is_empty() {
            service.set_read(account, ids, read).await?;
        }
    }
    for (Ids(ids), starred) in [(report.star, true), (report.unstar, false)] {
        if !ids.is_empty() {
            service.set_starred(account, ids, starred).await?;
        }
    }
    let Ids(shown) = report.shown;
    let through = extent
        .through
        .as_deref()
        .map(str::parse)
        .transpose()
        .map_err(ServiceError::from)?;
    let limit = shown.len() + MOST_NEWS + 1;
    let list = (report.lists).then(|| place.start(&reader, place.filter(), limit));
    let Changes {
        overview,
        marks,
        list,
    } = service.changes(account, shown.clone(), list).await?;
    let entries = shown.iter().zip(marks).map(|(&id, marks)| {
        // An entry that the reader no longer has is neither unread nor starred.
        let (read, starred) = marks.unwrap_or((true, false));
        Marks { id, read, starred }
    });
    Ok(Json(Truth {
        entries: entries.collect(),
        unread: counts::unread(&overview),
        news: list.and_then(|page| news(place.ids(&reader, page, through), &shown)),
    }))
}

fn news(page: Page<EntryId>, shown: &[EntryId]) -> Option<News> {
    let shown: HashSet<_> = shown.iter().collect();
    let mut ids = page.items;
    ids.retain(|id| !shown.contains(id));
    let complete = ids.len() <= MOST_NEWS;
    let label = match complete {
        true => t("news").with("count", ids.len()),
        false => t("news-many"),
    };
    (!ids.is_empty()).then(|| News {
        ids,
        complete,
        label: label.to_string(),
        horizon: page.horizon,
    })
}
