//! Discover: the feeds that the owner has vetted.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use serene_core::bot::records::FeedId;
use utoipa::ToSchema;

use super::input::{Body, Path};
use super::problem::Result;
use super::token::Caller;
use super::wire::{Entry, Feed, List};
use crate::app;
use crate::app::{App, limit};

/// A feed of the catalogue.
#[derive(Serialize, ToSchema)]
pub struct Listing {
    /// The feed's id.
    id: u64,
    url: String,
    title: String,
    category: String,
    site_url: Option<String>,
    has_icon: bool,
    /// Whether the caller subscribes to it.
    subscribed: bool,
}

impl From<app::Listing> for Listing {
    fn from(listing: app::Listing) -> Listing {
        Listing {
            id: listing.id.0,
            url: listing.url.into(),
            title: listing.title,
            category: listing.category,
            site_url: listing.site_url.map(Into::into),
            has_icon: listing.icon.is_some(),
            subscribed: listing.subscribed,
        }
    }
}

/// List the Discover catalogue, by category and title
#[utoipa::path(get, path = "/catalog", responses((status = OK, body = List<Listing>)))]
pub async fn list_catalog(State(app): State<App>, caller: Caller) -> Result<Json<List<Listing>>> {
    Ok(Json(app.service.catalogue(caller.id()).await?.into()))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewListing {
    url: String,
    category: Option<String>,
}

/// Vet a feed and list it in the catalogue (the owner only)
#[utoipa::path(post, path = "/catalog", request_body = NewListing, responses((status = CREATED, body = Listing)))]
pub async fn add_listing(
    State(app): State<App>,
    caller: Caller,
    Body(new): Body<NewListing>,
) -> Result<(StatusCode, Json<Listing>)> {
    let category = new.category.as_deref();
    let listing = app.service.catalogue_add(caller.id(), &new.url, category);
    Ok((StatusCode::CREATED, Json(listing.await?.into())))
}

/// Take a feed out of the catalogue (the owner only)
#[utoipa::path(delete, path = "/catalog/{id}", responses((status = NO_CONTENT)))]
pub async fn remove_listing(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<u64>,
) -> Result<StatusCode> {
    app.service
        .catalogue_remove(caller.id(), FeedId(id))
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Preview a catalogue feed's newest entries, which are fetched if none are stored
#[utoipa::path(get, path = "/catalog/{id}/entries", responses((status = OK, body = List<Entry>)))]
pub async fn preview_listing(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<u64>,
) -> Result<Json<List<Entry>>> {
    let entries = app.service.preview(caller.id(), FeedId(id)).await?;
    Ok(Json(entries.into()))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Placing {
    folder: Option<String>,
}

/// Subscribe to a catalogue feed
#[utoipa::path(post, path = "/catalog/{id}/subscribe", request_body = Placing, responses((status = OK, body = Feed)))]
pub async fn subscribe_to_listing(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<u64>,
    Body(Placing { folder }): Body<Placing>,
) -> Result<Json<Feed>> {
    caller.take_turn(&app, limit::ADDS).await?;
    let feed = app
        .service
        .subscribe_listed(caller.id(), FeedId(id), folder);
    Ok(Json(feed.await?.into()))
}
