//! Renaming a feed, moving it and leaving it.

use crate::app::{Subscription, SubscriptionEdit};
use askama::Template;
use axum::extract::{Form, Path};
use serene_core::bot::records::FeedId;

use super::health::Checkup;
use crate::http::web::language::bot::Words;
use crate::http::web::language::{Translate, t};
use crate::http::web::problem::{self, Problem, Result};
use crate::http::web::reader::Reader;
use crate::http::web::undo::Undo;
use crate::http::web::view::{Spot, words};

#[derive(Template)]
#[template(path = "manage/feed.html")]
struct Feed<'a> {
    reader: &'a Reader,
    feed: &'a Subscription,
    folders: Vec<&'a str>,
    checkup: Checkup<'a>,
    can_undo_leaving: bool,
    error: Option<Problem>,
}

pub async fn show(reader: Reader, Path(id): Path<FeedId>) -> Result {
    page(&reader, id, None).await
}

async fn page(reader: &Reader, id: FeedId, error: Option<Problem>) -> Result {
    let feed = reader.service().subscription(reader.id(), id).await?;
    let page = Feed {
        reader,
        can_undo_leaving: reader
            .service()
            .can_undo_leaving(reader.id(), feed.id)
            .await?,
        error,
        feed: &feed,
        folders: reader.folders().await?,
        checkup: Checkup::of(reader, &feed).await?,
    };
    let shown = reader.show(&feed.title, Spot::Feeds, &page).await?;
    Ok(problem::answer(shown, page.error.as_ref()))
}

pub async fn refile(
    reader: Reader,
    Path(id): Path<FeedId>,
    Form(mut change): Form<SubscriptionEdit>,
) -> Result {
    let feed = reader.service().subscription(reader.id(), id).await?;
    // A name that was left as it stood goes on following the publisher's.
    change.title.take_if(|title| *title == feed.title);
    match reader.service().refile(reader.id(), id, change).await {
        Ok(_) => Ok(reader.done(format!("/feeds/{id}"), t("saved"))),
        Err(error) => page(&reader, id, Some(error.into())).await,
    }
}

pub async fn unsubscribe(reader: Reader, Path(id): Path<FeedId>) -> Result {
    let (service, account) = (reader.service(), reader.id());
    let feed = service.subscription(account, id).await?;
    let notice = t("unsubscribed").with("title", feed.title);
    let left = service.leave(account, vec![feed.id]).await?;
    if !left.is_empty() {
        return Ok(reader
            .done_for_now("/feeds", notice, Undo::ComeBack(left))
            .await);
    }
    service.remove(account, feed.id).await?;
    Ok(reader.done("/feeds", notice))
}
