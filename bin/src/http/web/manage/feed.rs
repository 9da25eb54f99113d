//! Renaming a feed, moving it and leaving it.

use crate::app::{Subscription, SubscriptionEdit};
use askama::Template;
use axum::extract::{Form, Path};
use serene_core::bot::records::FeedId;

use super::health::Checkup;
use crate::http::web::language::bot::Words;
use crate::http::web::language::{Translate, t};
use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;
use crate::http::web::view::{Spot, words};

#[derive(Template)]
#[template(path = "manage/feed.html")]
struct Feed<'a> {
    reader: &'a Reader,
    feed: &'a Subscription,
    folders: Vec<&'a str>,
    checkup: Checkup<'a>,
}

pub async fn show(reader: Reader, Path(id): Path<FeedId>) -> Result {
    let feed = reader.service().subscription(reader.id(), id).await?;
    let page = Feed {
        reader: &reader,
        feed: &feed,
        folders: reader.folders().await?,
        checkup: Checkup::of(&reader, &feed).await?,
    };
    reader.show(&feed.title, Spot::Feeds, &page).await
}

pub async fn refile(
    reader: Reader,
    Path(id): Path<FeedId>,
    Form(mut change): Form<SubscriptionEdit>,
) -> Result {
    let feed = reader.service().subscription(reader.id(), id).await?;
    // A name that was left as it stood goes on following the publisher's.
    change.title.take_if(|title| *title == feed.title);
    reader.service().refile(reader.id(), id, change).await?;
    Ok(reader.done(format!("/feeds/{id}"), t("saved")))
}

pub async fn unsubscribe(reader: Reader, Path(id): Path<FeedId>) -> Result {
    let feed = reader.service().remove(reader.id(), id).await?;
    Ok(reader.done("/feeds", t("unsubscribed").with("title", feed.title)))
}
