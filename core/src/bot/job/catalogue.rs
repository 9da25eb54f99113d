//! Entering and leaving the Discover catalogue (D2).

use super::candidate::{self, Candidate, Quota, Rejection};
use super::deliver::find_or_create;
use super::feed::Feed;
use crate::address::{Address, Typed};
use crate::bot::command::{Answer, Refusal, Reply};
use crate::bot::lane::Lane;
use crate::bot::records::{Change, FeedId};
use crate::bot::runtime::Cx;

pub async fn vet(cx: &Cx, typed: Typed, category: String) -> Answer {
    if typed.address.has_credentials() {
        let why = "every reader sees the catalogue, so an address with a password cannot be listed";
        return Err(Refusal::Failed(None, why.into()));
    }
    let _quota = Quota::take(cx)?;
    let Typed { address, fallback } = candidate::prefer_known(cx, typed).await;
    let mut result = list_if_sound(cx, address, &category).await;
    if let (Err(Rejection::Unreachable(_)), Some(plain)) = (&result, fallback) {
        result = list_if_sound(cx, plain, &category).await;
    }
    if let Err(Rejection::Fault(fault)) = &mut result
        && let Some(link) = fault.links.first()
    {
        fault.message = format!(
            "{}; list the feed that it declares, {}",
            fault.message, link.url
        );
    }
    Ok(Reply::Listed(result?))
}

async fn list_if_sound(cx: &Cx, address: Address, category: &str) -> Result<FeedId, Rejection> {
    let candidate = Candidate::reserve(cx, address).await;
    if let Some(feed) = (candidate.feed.as_ref()).filter(|feed| feed.get().listed) {
        return Ok(list(cx, feed, category));
    }
    let (fetch, success) = candidate.check(cx, Lane::Admin).await?;
    let address = fetch
        .new_address()
        .unwrap_or_else(|| candidate.address.clone());
    let feed = find_or_create(cx, address).await;
    if let Some((summary, _)) = success.document {
        feed.edit(|record| record.describe(*summary, cx.time()));
    }
    Ok(list(cx, &feed, category))
}

fn list(cx: &Cx, feed: &Feed, category: &str) -> FeedId {
    feed.edit(|record| {
        record.listed = true;
        record.keep_for_previews();
    });
    cx.record(Change::Listed {
        feed: feed.id,
        category: Some(category.to_owned()),
    });
    feed.id
}

pub async fn unlist(cx: &Cx, id: FeedId) -> Answer {
    let feed = Feed::find(cx, id).await?;
    if !feed.get().listed {
        return Err(Refusal::Unknown);
    }
    feed.edit(|record| record.listed = false);
    cx.record(Change::Listed {
        feed: feed.id,
        category: None,
    });
    Ok(Reply::Done)
}
