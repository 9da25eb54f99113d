//! Searching one's own entries.

use askama::Template;
use axum::extract::Query;

use super::place::Position;
use super::{ListParams, Rows};
use crate::http::web::language::{Message, Translate, t};
use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;
use crate::http::web::rules;
use crate::http::web::view::Spot;

#[derive(Template)]
#[template(path = "read/search.html")]
struct Search<'a> {
    reader: &'a Reader,
    text: &'a str,
    why_empty: Option<Message>,
    indexing: bool,
    rows: Rows<'a>,
    more: Option<String>,
}

pub async fn show(
    reader: Reader,
    Query(place): Query<ListParams>,
    Query(position): Query<Position>,
) -> Result {
    let text = place.q.as_deref().unwrap_or_default().trim();
    let hits = match text {
        "" => None,
        _ => Some(place.page(&reader, &position).await?),
    };
    let page = hits.as_ref().map(|hits| &hits.page);
    let why_empty = match page {
        Some(page) if page.items.is_empty() => {
            reader.service().why_empty(reader.id(), text).await?
        }
        _ => None,
    };
    let search = Search {
        reader: &reader,
        why_empty: why_empty.as_ref().map(rules::problem),
        text,
        indexing: hits.as_ref().is_some_and(|hits| hits.indexing),
        rows: Rows::new(&reader, &place, page.map_or(&[], |page| &page.items)),
        more: page.and_then(|page| place.after(page)),
    };
    reader.show(t("search"), Spot::Search, &search).await
}
