//! Read marks and stars.

use crate::app::Filter;
use axum::extract::State;

use super::form::Form;
use super::ids::{self, Stream};
use super::{DONE, streams};
use crate::app::App;
use crate::http::api::problem::{Problem, Result};
use crate::http::api::token::Caller;

/// Tags that we do not keep and items that are gone are passed over: an app would repeat a refused
/// call for ever, and sync nothing else.
pub async fn edit_tag(State(app): State<App>, caller: Caller, form: Form) -> Result<&'static str> {
    let items = form.require_all("i", ids::parse_item)?;
    if form.get("a").or_else(|| form.get("r")).is_none() {
        return Err(Problem::bad_request(
            "give a tag to add as a, or one to remove as r",
        ));
    }
    let (mut read, mut starred) = (None, None);
    for (name, adds) in [("a", true), ("r", false)] {
        for tag in form.all(name) {
            let (mark, value) = match Stream::parse(&tag)? {
                Stream::Read => (&mut read, adds),
                Stream::Unread => (&mut read, !adds),
                Stream::Starred => (&mut starred, adds),
                _ => continue,
            };
            if *mark.get_or_insert(value) != value {
                return Err(Problem::bad_request(
                    "the tags in a and r contradict each other",
                ));
            }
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
    let filter = Filter {
        arrived_until: form.time("ts")?,
        ..streams::filter(&app, &caller, &form.require("s")?).await?
    };
    app.service.mark_all_read(caller.id(), filter).await?;
    Ok(DONE)
}
