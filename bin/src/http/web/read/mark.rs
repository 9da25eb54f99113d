//! Marking entries as read, and starring them.

use crate::app::{EntryId, Filter, Missing, ServiceError};
use axum::extract::{Form, Path, Query};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;

use super::Place;
use crate::http::web::guard::Back;
use crate::http::web::language::t;
use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;

#[derive(Deserialize)]
pub struct Marks {
    read: Option<bool>,
    starred: Option<bool>,
    /// The script leaves this out, and stays where it is.
    back: Option<Back>,
}

#[derive(Deserialize)]
pub struct Horizon {
    up_to: EntryId,
}

pub async fn one(reader: Reader, Path(id): Path<EntryId>, Form(marks): Form<Marks>) -> Result {
    let (service, account) = (reader.service(), reader.id());
    let mut marked = 0;
    if let Some(read) = marks.read {
        marked += service.set_read(account, vec![id], read).await?;
    }
    if let Some(starred) = marks.starred {
        marked += service.set_starred(account, vec![id], starred).await?;
    }
    match marks.back {
        _ if marked == 0 => Err(ServiceError::from(Missing::Entry).into()),
        Some(back) => Ok(Back::from(format!("{back}#e{id}")).go().into_response()),
        None => Ok(StatusCode::NO_CONTENT.into_response()),
    }
}

/// Marks an entry as read and opens the next of its list.
pub async fn and_go_on(
    reader: Reader,
    Path(id): Path<EntryId>,
    Query(place): Query<Place>,
) -> Result {
    let entry = reader.service().article(reader.id(), id).await?.entry;
    reader
        .service()
        .set_read(reader.id(), vec![id], true)
        .await?;
    Ok(match place.next(&reader, &entry).await? {
        Some(next) => {
            Redirect::to(&format!("/entries/{}{}", next.id, place.query())).into_response()
        }
        None => reader.done(place.href(), t("last-entry")),
    })
}

pub async fn all(
    reader: Reader,
    Query(place): Query<Place>,
    Form(horizon): Form<Horizon>,
) -> Result {
    let filter = Filter {
        up_to: Some(horizon.up_to),
        ..place.filter()
    };
    let marked = reader.service().mark_all_read(reader.id(), filter).await?;
    let notice = t("marked-read").with("count", marked);
    Ok(reader.done(place.href(), notice))
}
