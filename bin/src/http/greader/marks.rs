//! Read marks, stars and labels.

use axum::extract::State;

use super::ids::{self, Stream};
use super::{DONE, streams};
use crate::app::{App, EntryQuery, ServiceError};
use crate::http::api::problem::{Problem, Result};
use crate::http::api::token::Caller;
use crate::http::sync::form::Form;

/// Tags that we do not keep and items that are gone are passed over: an app would repeat a refused
/// call for ever, and sync nothing else.
pub async fn edit_tag(State(app): State<App>, caller: Caller, form: Form) -> Result<&'static str> {
    let items = form.require_all("i", ids::parse_item)?;
    if form.get("a").or_else(|| form.get("r")).is_none() {
        return Err(Problem::bad_request(
            "give a tag to add as a, or one to remove as r",
        ));
    }
    let (mut read, mut starred, mut labels) = (None, None, Vec::new());
    for (name, adds) in [("a", true), ("r", false)] {
        for tag in form.all(name) {
            let (mark, value) = match Stream::parse(&tag)? {
                Stream::Read => (&mut read, adds),
                Stream::Unread => (&mut read, !adds),
                Stream::Starred => (&mut starred, adds),
                Stream::Tag(name) => {
                    labels.push((name, adds));
                    continue;
                }
                _ => continue,
            };
            if *mark.get_or_insert(value) != value {
                return Err(Problem::bad_request(
                    "the tags in a and r contradict each other",
                ));
            }
        }
    }
    for (name, adds) in labels {
        match app
            .service
            .set_label(caller.id(), items.clone(), &name, adds)
            .await
        {
            Ok(_)
            | Err(
                ServiceError::Invalid(_) | ServiceError::Conflict(_) | ServiceError::NotFound(_),
            ) => {}
            Err(error) => return Err(error.into()),
        }
    }
    if let Some(read) = read {
        app.service
            .set_read(caller.id(), items.clone(), read)
            .await?;
    }
    if let Some(starred) = starred {
        app.service.set_starred(caller.id(), items, starred).await?;
    }
    Ok(DONE)
}

pub async fn mark_all_as_read(
    State(app): State<App>,
    caller: Caller,
    form: Form,
) -> Result<&'static str> {
    let mut selection = streams::select(&app, &caller, &form.require("s")?).await?;
    selection.query.filter.arrived_until = form.time("ts")?;
    selection.query.limit = EntryQuery::MAX_IDS;
    app.service.mark_listed_read(caller.id(), selection).await?;
    Ok(DONE)
}
