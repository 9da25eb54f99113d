//! Adding a feed by its address, or its site's.

use crate::app::{Added, Subscription, limit};
use askama::Template;
use axum::extract::{Form, Query};
use serde::Deserialize;
use serene_core::bot::command::FeedLink;
use serene_core::library::SubscriptionSettings;

use crate::http::web::language::{Message, Translate, t};
use crate::http::web::problem::{self, Problem, Result};
use crate::http::web::reader::Reader;
use crate::http::web::view::{Spot, words};

#[derive(Template)]
#[template(path = "manage/add.html")]
struct Add<'a> {
    reader: &'a Reader,
    form: AddForm,
    folders: Vec<&'a str>,
    choices: Vec<FeedLink>,
    error: Option<Problem>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct AddForm {
    address: String,
    folder: String,
}

/// A bookmark may fill in the form with `?address=`.
pub async fn form(reader: Reader, Query(form): Query<AddForm>) -> Result {
    page(&reader, form, Vec::new(), None).await
}

pub async fn submit(reader: Reader, Form(form): Form<AddForm>) -> Result {
    let added = async {
        take_turn(&reader).await?;
        let filing = SubscriptionSettings {
            title: None,
            folder: words::filled(&form.folder),
        };
        Ok(reader
            .service()
            .add(reader.id(), &form.address, filing, true)
            .await?)
    };
    match added.await {
        Ok(Added::Subscribed {
            subscription,
            already,
        }) => {
            let next = format!("/?feed={}", subscription.id);
            Ok(reader.done(next, notice(&subscription, already)))
        }
        Ok(Added::Choices(choices)) => page(&reader, form, choices, None).await,
        Err(problem) => page(&reader, form, Vec::new(), Some(problem)).await,
    }
}

pub(super) async fn take_turn(reader: &Reader) -> Result<()> {
    reader.take_turn(limit::ADDS, t("add-too-many")).await
}

pub(super) fn notice(feed: &Subscription, already: bool) -> Message {
    match already {
        true => t("add-already").with("title", &feed.title),
        false => t("add-done").with("title", &feed.title),
    }
}

async fn page(
    reader: &Reader,
    form: AddForm,
    choices: Vec<FeedLink>,
    error: Option<Problem>,
) -> Result {
    let add = Add {
        reader,
        form,
        folders: reader.folders().await?,
        choices,
        error,
    };
    let page = reader.show(t("add-title"), Spot::Nowhere, &add).await?;
    Ok(problem::answer(page, add.error.as_ref()))
}
