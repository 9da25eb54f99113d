//! Moving, pausing, retrying or leaving the feeds that were selected in a list.

use std::time::Duration;

use axum_extra::extract::Form;
use futures_util::stream::{self, StreamExt};
use serde::Deserialize;
use serene_core::bot::records::FeedId;
use tokio::sync::watch;

use crate::http::web::guard::Back;
use crate::http::web::language::{Message, t};
use crate::http::web::problem::{Problem, Result};
use crate::http::web::reader::Reader;
use crate::http::web::undo::Undo;

const RETRIES_AT_ONCE: usize = 4;
/// The page waits this long for retries. The rest go on without it.
const RETRY_PATIENCE: Duration = Duration::from_secs(8);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Move,
    Pause,
    Resume,
    Retry,
    Leave,
}

#[derive(Deserialize)]
pub struct Selection {
    #[serde(default, rename = "feed")]
    feeds: Vec<FeedId>,
    #[serde(rename = "do")]
    action: Action,
    #[serde(default)]
    folder: String,
    #[serde(default)]
    back: Back,
}

pub async fn submit(reader: Reader, Form(selection): Form<Selection>) -> Result {
    let (service, account, back) = (reader.service(), reader.id(), selection.back);
    let own = reader.subscriptions().await?.iter().map(|feed| feed.id);
    let feeds: Vec<_> = own.filter(|feed| selection.feeds.contains(feed)).collect();
    Ok(match selection.action {
        _ if feeds.is_empty() => reader.done(back, t("selection-empty")),
        Action::Move => match service.move_feeds(account, feeds, &selection.folder).await {
            Ok(moved) => reader.done(back, t("selection-moved").with("count", moved)),
            Err(error) => reader.done(back, Problem::from(error).detail),
        },
        Action::Pause => {
            let notice = t("selection-paused").with("count", feeds.len());
            service.set_paused(account, feeds, true).await?;
            reader.done(back, notice)
        }
        Action::Resume => {
            let notice = t("selection-resumed").with("count", feeds.len());
            service.set_paused(account, feeds, false).await?;
            reader.done(back, notice)
        }
        Action::Retry => reader.done(back, retry(&reader, feeds).await),
        Action::Leave => {
            let selected = feeds.len();
            let left = service.leave(account, feeds).await?;
            let notice = match selected - left.len() {
                0 => t("selection-left"),
                private => t("selection-left-some").with("private", private),
            };
            let notice = notice.with("count", left.len());
            reader
                .done_for_now(back, notice, Undo::ComeBack(left))
                .await
        }
    })
}

async fn retry(reader: &Reader, feeds: Vec<FeedId>) -> Message {
    let (service, account, total) = (reader.service().clone(), reader.id(), feeds.len());
    let (counter, counts) = watch::channel((0, 0));
    let retries = tokio::spawn(async move {
        let (service, counter) = (&service, &counter);
        let retry = |feed| async move {
            match service.retry(account, feed).await {
                Ok((_, None)) => counter.send_modify(|(fetched, _)| *fetched += 1),
                Ok((_, Some(_))) => counter.send_modify(|(_, failed)| *failed += 1),
                // The bot may not send it yet, and will by itself when it may.
                Err(_) => {}
            }
        };
        let feeds = stream::iter(feeds);
        feeds.for_each_concurrent(RETRIES_AT_ONCE, retry).await;
    });
    drop(tokio::time::timeout(RETRY_PATIENCE, retries).await);
    let (fetched, failed): (usize, usize) = *counts.borrow();
    t("selection-retried")
        .with("fetched", fetched)
        .with("failed", failed)
        .with("waiting", total - fetched - failed)
}
