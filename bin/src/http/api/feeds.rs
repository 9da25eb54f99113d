//! The caller's subscriptions.

use crate::app::{Added, FeedChange, SubscriptionEdit, limit};
use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_TYPE, LOCATION};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Deserializer, Serialize};
use serene_core::bot::records::FeedId;
use serene_core::library::SubscriptionSettings;
use utoipa::{IntoParams, ToSchema};

use super::PREFIX;
use super::input::{self, Body, Path, Query};
use super::problem::Result;
use super::token::Caller;
use super::wire::{Attempt, Feed, List};
use crate::app::App;

const DEFAULT_FEEDS: usize = 1_000;
const MAX_FEEDS: usize = 10_000;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct FeedsQuery {
    /// The last page's `next`.
    cursor: Option<u64>,
    #[param(minimum = 1, maximum = 10000, default = 1000)]
    limit: Option<usize>,
}

#[derive(Serialize, ToSchema)]
pub struct FeedPage {
    items: Vec<Feed>,
    /// The `cursor` of the next page, if there is one.
    next: Option<String>,
}

/// List the caller's feeds, in the order of their ids
#[utoipa::path(get, path = "/feeds", params(FeedsQuery), responses((status = OK, body = FeedPage)))]
pub async fn list_feeds(
    State(app): State<App>,
    caller: Caller,
    Query(query): Query<FeedsQuery>,
) -> Result<Json<FeedPage>> {
    let limit = input::limit(query.limit, DEFAULT_FEEDS, MAX_FEEDS)?;
    let after = query.cursor.map(FeedId);
    let feeds = app
        .service
        .subscriptions_after(caller.id(), after, limit + 1)
        .await?;
    Ok(Json(FeedPage {
        next: (feeds.len() > limit).then(|| feeds[limit - 1].id.to_string()),
        items: feeds.into_iter().take(limit).map(Feed::from).collect(),
    }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewFeed {
    /// A feed, or a web page that declares one.
    url: String,
    title: Option<String>,
    folder: Option<String>,
    /// If the page declares several feeds, list them rather than add the first.
    #[serde(default)]
    choose: bool,
}

/// A feed that a web page declares.
#[derive(Serialize, ToSchema)]
struct Choice {
    url: String,
    title: Option<String>,
}

/// Check a feed and subscribe to it
#[utoipa::path(post, path = "/feeds", request_body = NewFeed, responses(
    (status = CREATED, body = Feed, description = "Subscribed"),
    (status = OK, body = Feed, description = "Subscribed before; nothing changed"),
    (status = MULTIPLE_CHOICES, body = List<Choice>, description = "With `choose`; nothing was added"),
))]
pub async fn add_feed(
    State(app): State<App>,
    caller: Caller,
    Body(new): Body<NewFeed>,
) -> Result<Response> {
    caller.take_turn(&app, limit::ADDS).await?;
    let filing = SubscriptionSettings {
        title: new.title,
        folder: new.folder,
    };
    let added = app.service.add(caller.id(), &new.url, filing, new.choose);
    Ok(match added.await? {
        Added::Subscribed {
            subscription,
            already,
        } => {
            let status = if already {
                StatusCode::OK
            } else {
                StatusCode::CREATED
            };
            let location = format!("{PREFIX}/feeds/{}", subscription.id);
            let feed = Feed::from(*subscription);
            (status, [(LOCATION, location)], Json(feed)).into_response()
        }
        Added::Choices(links) => {
            let choices = links.into_iter().map(|link| Choice {
                url: link.url.into(),
                title: link.title,
            });
            let choices = List::<Choice>::from(choices.collect::<Vec<_>>());
            (StatusCode::MULTIPLE_CHOICES, Json(choices)).into_response()
        }
    })
}

/// Show one feed
#[utoipa::path(get, path = "/feeds/{id}", responses((status = OK, body = Feed)))]
pub async fn get_feed(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<u64>,
) -> Result<Json<Feed>> {
    let feed = app.service.subscription(caller.id(), FeedId(id)).await?;
    Ok(Json(feed.into()))
}

/// A field that is left out stays as it is.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct FeedEdit {
    /// `null` goes back to the feed's own title.
    #[serde(default, deserialize_with = "null_as_empty")]
    title: Option<String>,
    /// `null` takes the feed out of its folder.
    #[serde(default, deserialize_with = "null_as_empty")]
    folder: Option<String>,
    /// A new address, which is checked first. The feed keeps its entries and marks, and may get
    /// another `id`. A name and password stay if the origin does.
    url: Option<String>,
    /// For the site's Basic authentication. `null` removes the password too.
    #[serde(default, deserialize_with = "null_as_empty")]
    username: Option<String>,
    password: Option<String>,
    paused: Option<bool>,
    keep_out_of_unread: Option<bool>,
    /// Whether its entries' pages are read for their articles, where the server has that on.
    full_text: Option<bool>,
}

fn null_as_empty<'de, D: Deserializer<'de>>(field: D) -> Result<Option<String>, D::Error> {
    Ok(Some(Option::deserialize(field)?.unwrap_or_default()))
}

/// Change a feed's title, folder, address or password, or pause it
#[utoipa::path(patch, path = "/feeds/{id}", request_body = FeedEdit, responses((status = OK, body = Feed)))]
pub async fn edit_feed(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<u64>,
    Body(edit): Body<FeedEdit>,
) -> Result<Json<Feed>> {
    let change = FeedChange {
        filing: SubscriptionEdit {
            title: edit.title,
            folder: edit.folder,
        },
        url: edit.url,
        username: edit.username,
        password: edit.password,
        paused: edit.paused,
        keep_out_of_unread: edit.keep_out_of_unread,
        full_text: edit.full_text,
    };
    if change.fetches() {
        caller.take_turn(&app, limit::ADDS).await?;
    }
    let feed = app
        .service
        .change_feed(caller.id(), FeedId(id), change)
        .await?;
    Ok(Json(feed.into()))
}

/// Unsubscribe; starred entries stay
///
/// A feed with a password in its address is erased after its last subscriber, with its other entries.
#[utoipa::path(delete, path = "/feeds/{id}", responses((status = NO_CONTENT)))]
pub async fn remove_feed(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<u64>,
) -> Result<StatusCode> {
    app.service.remove(caller.id(), FeedId(id)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The stored icon of a subscription or a catalogue feed
///
/// It may be an SVG that holds scripts, so show it only as an image.
#[utoipa::path(get, path = "/feeds/{id}/icon", responses((status = OK, content_type = "image/*")))]
pub async fn get_icon(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<u64>,
) -> Result<Response> {
    let icon = app.service.icon(caller.id(), FeedId(id)).await?;
    Ok(([(CONTENT_TYPE, icon.media_type)], icon.bytes).into_response())
}

#[derive(Serialize, ToSchema)]
pub struct Retried {
    attempt: Attempt,
    /// How the request failed, if it did.
    error: Option<String>,
}

/// Fetch a feed now, and wait for the outcome
///
/// A rule that forbids the request for now gives 429, with `Retry-After`.
#[utoipa::path(post, path = "/feeds/{id}/retry", responses((status = OK, body = Retried)))]
pub async fn retry_feed(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<u64>,
) -> Result<Json<Retried>> {
    let (attempt, error) = app.service.retry(caller.id(), FeedId(id)).await?;
    let attempt = attempt.into();
    Ok(Json(Retried { attempt, error }))
}
