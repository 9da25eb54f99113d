//! Marking entries as read, and starring them.

use crate::app::{EntryId, EntryQuery, Filter, Missing, ServiceError};
use axum::extract::{Form, Path, Query};
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;
use serene_core::time::Wall;

use super::ListParams;
use crate::http::web::guard::Back;
use crate::http::web::language::t;
use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;
use crate::http::web::undo::Undo;
use crate::http::web::view;

#[derive(Deserialize)]
pub struct Marks {
    read: Option<bool>,
    starred: Option<bool>,
    #[serde(default)]
    back: Back,
}

#[derive(Deserialize)]
pub struct Sweep {
    /// The newest entry when the list was loaded. Later ones have not been seen, and are spared.
    up_to: EntryId,
    /// Spares what is younger than this.
    days: Option<u16>,
}

impl Sweep {
    fn unread_in(&self, place: &ListParams) -> Filter {
        Filter {
            read: Some(false),
            up_to: Some(self.up_to),
            ..place.filter()
        }
    }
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
    if marked == 0 {
        return Err(ServiceError::from(Missing::Entry).into());
    }
    let back = Back::from(format!("{}#e{id}", marks.back));
    Ok(back.go().into_response())
}

/// Marks an entry as read and opens the next of its list.
pub async fn and_go_on(
    reader: Reader,
    Path(id): Path<EntryId>,
    Query(place): Query<ListParams>,
) -> Result {
    let entry = reader.service().article(reader.id(), id).await?.entry;
    // Marking it would move it among those that were read recently.
    let next = place.next(&reader, &entry).await?;
    reader
        .service()
        .set_read(reader.id(), vec![id], true)
        .await?;
    Ok(match next {
        Some(next) => {
            Redirect::to(&format!("/entries/{}{}", next.id, place.query())).into_response()
        }
        None => reader.done(place.href(), t("last-entry")),
    })
}

pub async fn all(
    reader: Reader,
    Query(place): Query<ListParams>,
    Form(sweep): Form<Sweep>,
) -> Result {
    let age = sweep.days.map(|days| i64::from(days) * 24 * 60 * 60);
    let filter = Filter {
        until: age.map(|age| Wall::from_seconds(view::now().seconds() - age)),
        ..sweep.unread_in(&place)
    };
    let unread = place.start(&reader, filter.clone(), EntryQuery::MAX_IDS);
    let unread = reader.service().entry_refs(reader.id(), unread).await?;
    let unread = place.ids(&reader, unread, None);
    let marked = reader.service().mark_all_read(reader.id(), filter).await?;
    let notice = t("marked-read").with("count", marked);
    // Past the most that can be marked one by one, an undo would bring back only a part.
    Ok(match unread.next {
        None if marked > 0 => {
            reader
                .done_for_now(place.href(), notice, Undo::MarkUnread(unread.items))
                .await
        }
        _ => reader.done(place.href(), notice),
    })
}

/// Marks the entries that come before one in its list.
pub async fn above(
    reader: Reader,
    Path(id): Path<EntryId>,
    Query(place): Query<ListParams>,
    Form(sweep): Form<Sweep>,
) -> Result {
    let (service, account) = (reader.service(), reader.id());
    let through = Some(service.article(account, id).await?.entry.cursor());
    let unread = place.start(&reader, sweep.unread_in(&place), EntryQuery::MAX_IDS);
    let unread = service.entry_refs(account, unread).await?;
    let mut ids = place.ids(&reader, unread, through).items;
    ids.retain(|other| *other != id);
    let marked = service.set_read(account, ids.clone(), true).await?;
    let notice = t("marked-read").with("count", marked);
    let next = format!("{}#e{id}", place.href());
    Ok(reader
        .done_for_now(next, notice, Undo::MarkUnread(ids))
        .await)
}
