//! Entries and their marks.

use serde_json::{Value, json};
use serene_core::bot::records::FeedId;
use serene_core::library::AccountId;
use serene_core::library::lists::Sorting;
use serene_core::library::sequence::Listing;
use serene_core::time::Wall;

use super::feeds::group_id;
use super::joined;
use crate::app::{Article, Cursor, EntryId, EntryQuery, Order, Scope, Service, ServiceError};
use crate::http::api::problem::{Problem, Result};
use crate::http::sync::form::Form;
use crate::http::sync::{self, KEPT_FEED};

pub const UNREAD: &str = "unread_item_ids";
pub const SAVED: &str = "saved_item_ids";

const PAGE_ITEMS: usize = 50;

pub async fn list(
    service: &Service,
    account: AccountId,
    form: &Form,
    answer: &mut Value,
) -> Result<()> {
    let mut wanted = numbers(form, "with_ids")?;
    if !form.has("with_ids") {
        let mut listing = Listing::new(Sorting::Id);
        let query = &mut listing.query;
        let (order, bound) = match (form.number("since_id")?, form.has("max_id")) {
            (None, true) => (Order::Newest, form.number("max_id")?),
            (since, _) => (Order::Oldest, since),
        };
        (query.order, query.limit) = (order, PAGE_ITEMS);
        query.after = bound.map(|id| Cursor {
            date: Wall(0),
            id: EntryId(id),
        });
        wanted.extend(
            service
                .listed(account, listing)
                .await?
                .items
                .iter()
                .map(|entry| entry.id),
        );
    }
    wanted.truncate(EntryQuery::MAX_ENTRIES);
    let articles = service.articles_by_id(account, wanted).await?;
    let item = |Article { entry, content, .. }: &Article| {
        json!({
            "id": entry.id,
            "feed_id": if entry.placement.is_some() { entry.feed } else { KEPT_FEED },
            "title": sync::title(entry),
            "author": entry.author.as_deref().unwrap_or_default(),
            "html": content,
            "url": sync::link(entry),
            "is_saved": u8::from(entry.starred),
            "is_read": u8::from(entry.read),
            "created_on_time": entry.date.seconds(),
        })
    };
    answer["items"] = articles.iter().map(item).collect();
    answer["total_items"] = service
        .count_listed(account, Listing::new(Sorting::Id))
        .await?
        .into();
    Ok(())
}

/// All the ids of [`UNREAD`] or [`SAVED`].
pub async fn ids(service: &Service, account: AccountId, list: &str) -> Result<String> {
    let (mut listing, mut ids) = (Listing::new(Sorting::Id), Vec::new());
    (listing.query.order, listing.query.limit) = (Order::Oldest, EntryQuery::MAX_IDS);
    match list {
        UNREAD => listing.query.filter.read = Some(false),
        _ => listing.query.filter.starred = Some(true),
    }
    loop {
        let page = service.listed(account, listing.clone()).await?;
        ids.extend(page.items.iter().map(|entry| entry.id.0));
        listing.query.after = page.next;
        if page.next.is_none() {
            return Ok(joined(ids));
        }
    }
}

/// Gives the name of the list that it changed.
pub async fn mark(
    service: &Service,
    account: AccountId,
    kind: &str,
    form: &Form,
) -> Result<&'static str> {
    match (kind, form.require("as")?.as_str()) {
        ("item", state @ ("read" | "unread")) => {
            service
                .set_read(account, numbers(form, "id")?, state == "read")
                .await?;
        }
        ("item", state @ ("saved" | "unsaved")) => {
            service
                .set_starred(account, numbers(form, "id")?, state == "saved")
                .await?;
            return Ok(SAVED);
        }
        ("feed" | "group", "read") => mark_all(service, account, kind == "feed", form).await?,
        _ => {
            return Err(Problem::bad_request(
                "mark an item as read, unread, saved or unsaved, or a feed or a group as read",
            ));
        }
    }
    Ok(UNREAD)
}

/// What is gone is passed over: an app would repeat a refused call for ever.
async fn mark_all(service: &Service, account: AccountId, is_feed: bool, form: &Form) -> Result<()> {
    let id = form.require("id")?.parse::<i64>();
    let id = id
        .map_err(|_| Problem::bad_request("the parameter id must be a number"))?
        .cast_unsigned();
    let mut all = Listing::new(Sorting::Id);
    // It is the second of the app's last sync, so what arrived later stays unread.
    all.query.filter.arrived_until = form.time("before")?.map(|second| Wall(second.0 + 999));
    all.query.limit = EntryQuery::MAX_IDS;
    let of = |scope| {
        let mut listing = all.clone();
        listing.only_kept = scope == Scope::Feed(KEPT_FEED);
        listing.query.filter.scope = if listing.only_kept { Scope::All } else { scope };
        listing
    };
    let listings = match (is_feed, id) {
        (true, _) => vec![of(Scope::Feed(FeedId(id)))],
        (false, 0) => vec![of(Scope::All)],
        (false, _) => {
            let feeds = service.subscriptions(account).await?.into_iter();
            let members = feeds.filter(|feed| group_id(feed.folder.as_deref()) == id);
            members.map(|feed| of(Scope::Feed(feed.id))).collect()
        }
    };
    for listing in listings {
        match service.mark_listed_read(account, listing).await {
            Ok(()) | Err(ServiceError::NotFound(_)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}

fn numbers(form: &Form, name: &str) -> Result<Vec<EntryId>> {
    let list = form.get(name).unwrap_or_default();
    let ids = list.split(',').map(str::trim).filter(|id| !id.is_empty());
    let ids: Result<_, _> = ids.map(|id| id.parse().map(EntryId)).collect();
    ids.map_err(|_| {
        Problem::bad_request(format!(
            "the parameter {name} must be ids, with commas between"
        ))
    })
}
