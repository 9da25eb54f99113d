//! Pausing a feed, keeping it out of Unread, and changing its address or password.

use askama::Template;
use axum::extract::{Form, Path};
use serde::Deserialize;
use serene_core::bot::records::FeedId;

use crate::app::{FeedChange, Subscription, limit};
use crate::http::web::language::{Translate, t};
use crate::http::web::problem::{self, Problem, Result};
use crate::http::web::reader::Reader;
use crate::http::web::view::Spot;

/// A box that is not ticked is not sent.
#[derive(Deserialize)]
pub struct Options {
    paused: Option<String>,
    keep_out_of_unread: Option<String>,
    full_text: Option<String>,
}

pub async fn choose(
    reader: Reader,
    Path(id): Path<FeedId>,
    Form(options): Form<Options>,
) -> Result {
    let was_paused = reader
        .service()
        .subscription(reader.id(), id)
        .await?
        .options
        .paused;
    let change = FeedChange {
        paused: Some(options.paused.is_some()).filter(|paused| *paused != was_paused),
        keep_out_of_unread: Some(options.keep_out_of_unread.is_some()),
        full_text: Some(options.full_text.is_some()),
        ..FeedChange::default()
    };
    let feed = apply(&reader, id, change).await?;
    Ok(reader.done(format!("/feeds/{}", feed.id), t("saved")))
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Typed {
    url: String,
    username: String,
    password: String,
}

#[derive(Template)]
#[template(path = "manage/feed_address.html")]
struct AddressForm<'a> {
    reader: &'a Reader,
    feed: &'a Subscription,
    url: &'a str,
    username: &'a str,
    error: Option<Problem>,
}

pub async fn address_form(reader: Reader, Path(id): Path<FeedId>) -> Result {
    let feed = reader.service().subscription(reader.id(), id).await?;
    let username = reader.service().feed_username(reader.id(), id).await?;
    page(&reader, &feed, (feed.url.as_str(), &username), None).await
}

pub async fn readdress(reader: Reader, Path(id): Path<FeedId>, Form(typed): Form<Typed>) -> Result {
    let feed = reader.service().subscription(reader.id(), id).await?;
    let old_name = reader.service().feed_username(reader.id(), id).await?;
    let has_password = !typed.password.is_empty();
    let change = FeedChange {
        url: Some(typed.url.clone()),
        // A name that was left as it stood goes only where its password does.
        username: Some(typed.username.clone())
            .filter(|name| *name != old_name || has_password && !name.is_empty()),
        password: has_password.then_some(typed.password),
        ..FeedChange::default()
    };
    match apply(&reader, id, change).await {
        Ok(feed) => Ok(reader.done(format!("/feeds/{}", feed.id), t("saved"))),
        Err(problem) => page(&reader, &feed, (&typed.url, &typed.username), Some(problem)).await,
    }
}

async fn apply(reader: &Reader, id: FeedId, change: FeedChange) -> Result<Subscription> {
    if change.fetches() {
        reader
            .take_turn(limit::ADDS, t("feed-changes-too-many"))
            .await?;
    }
    Ok(reader
        .service()
        .change_feed(reader.id(), id, change)
        .await?)
}

async fn page(
    reader: &Reader,
    feed: &Subscription,
    (url, username): (&str, &str),
    error: Option<Problem>,
) -> Result {
    let form = AddressForm {
        reader,
        feed,
        url,
        username,
        error,
    };
    let page = reader
        .show(t("feed-address-title"), Spot::Feeds, &form)
        .await?;
    Ok(problem::answer(page, form.error.as_ref()))
}
