//! Browsing the catalogue, previewing its feeds (D1) and, for the owner, stocking it (D2).

use crate::app::Listing;
use askama::Template;
use axum::extract::{Form, Path, Query};
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;
use serene_core::bot::records::FeedId;

use super::add;
use crate::http::web::guard::Onward;
use crate::http::web::language::{Translate, t};
use crate::http::web::problem::{self, Problem, Result};
use crate::http::web::read::{ListParams, Rows};
use crate::http::web::reader::Reader;
use crate::http::web::view::{Spot, query, words};

#[derive(Template)]
#[template(path = "manage/discover.html")]
struct Discover<'a> {
    reader: &'a Reader,
    listings: &'a [Listing],
    categories: Vec<&'a str>,
    /// Empty for every category.
    chosen: &'a str,
    candidate: Candidate,
    error: Option<Problem>,
}

#[derive(Template)]
#[template(path = "manage/preview.html")]
struct Preview<'a> {
    reader: &'a Reader,
    listing: &'a Listing,
    rows: Rows<'a>,
    error: Option<Problem>,
}

#[derive(Deserialize)]
pub struct Choice {
    #[serde(default)]
    category: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Candidate {
    address: String,
    category: String,
}

impl Discover<'_> {
    fn href(&self) -> String {
        format!(
            "/discover{}",
            query([("category", words::filled(self.chosen))])
        )
    }
}

pub async fn browse(reader: Reader, Query(choice): Query<Choice>) -> Result {
    catalogue(&reader, &choice.category, Candidate::default(), None).await
}

/// Shows what is stored. Only [`fetch_preview`] may cause a request.
pub async fn preview(reader: Reader, Path(id): Path<FeedId>) -> Result {
    preview_page(&reader, id, None).await
}

pub async fn fetch_preview(reader: Reader, Path(id): Path<FeedId>) -> Result {
    match reader.service().preview(reader.id(), id).await {
        Ok(_) => Ok(Redirect::to(&format!("/discover/{id}")).into_response()),
        Err(error) => preview_page(&reader, id, Some(error.into())).await,
    }
}

pub async fn subscribe(
    reader: Reader,
    Path(id): Path<FeedId>,
    Form(onward): Form<Onward>,
) -> Result {
    let subscribed = async {
        add::take_turn(&reader).await?;
        Ok(reader
            .service()
            .subscribe_listed(reader.id(), id, None)
            .await?)
    };
    match subscribed.await {
        Ok(feed) => Ok(reader.done(onward.back, add::notice(&feed, false))),
        Err(problem) => preview_page(&reader, id, Some(problem)).await,
    }
}

pub async fn vet(reader: Reader, Form(candidate): Form<Candidate>) -> Result {
    reader.must_be_owner()?;
    let (address, category) = (&candidate.address, words::filled(&candidate.category));
    match reader
        .service()
        .catalogue_add(reader.id(), address, category.as_deref())
        .await
    {
        Ok(listing) => Ok(reader.done(
            "/discover",
            t("discover-added").with("title", listing.title),
        )),
        Err(error) => catalogue(&reader, "", candidate, Some(error.into())).await,
    }
}

pub async fn remove(reader: Reader, Path(id): Path<FeedId>, Form(onward): Form<Onward>) -> Result {
    let listing = reader.service().catalogue_remove(reader.id(), id).await?;
    Ok(reader.done(
        onward.back,
        t("discover-removed").with("title", listing.title),
    ))
}

async fn catalogue(
    reader: &Reader,
    chosen: &str,
    candidate: Candidate,
    error: Option<Problem>,
) -> Result {
    let listings = reader.service().catalogue(reader.id()).await?;
    let mut categories: Vec<&str> = listings.iter().map(|it| it.category.as_str()).collect();
    categories.dedup();
    let discover = Discover {
        reader,
        listings: &listings,
        chosen: if categories.contains(&chosen) {
            chosen
        } else {
            ""
        },
        categories,
        candidate,
        error,
    };
    let page = reader
        .show(t("discover"), Spot::Discover, &discover)
        .await?;
    Ok(problem::answer(page, discover.error.as_ref()))
}

async fn preview_page(reader: &Reader, id: FeedId, error: Option<Problem>) -> Result {
    let listing = reader
        .service()
        .resolve_listing(reader.id(), &id.to_string())
        .await?;
    let entries = reader.service().stored_preview(reader.id(), id).await?;
    let place = ListParams {
        preview: Some(id),
        ..ListParams::default()
    };
    let preview = Preview {
        reader,
        listing: &listing,
        rows: Rows::new(reader, &place, &entries),
        error,
    };
    let page = reader
        .show(&listing.title, Spot::Discover, &preview)
        .await?;
    Ok(problem::answer(page, preview.error.as_ref()))
}
