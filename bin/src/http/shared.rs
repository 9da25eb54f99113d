//! A reader's list as an Atom feed, for whoever knows its secret address.

use std::io;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS,
};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use quick_xml::Writer;

use super::api::problem::{Problem, Result};
use super::atom::{Xml, describe, html, text};
use crate::app::limit::SHARED_LISTS;
use crate::app::{App, Article, EntryQuery, ServiceError};

const ENTRIES: usize = 100;

pub fn router(app: App) -> Router {
    Router::new()
        .route("/shared/{secret}", get(feed))
        .with_state(app)
}

async fn feed(State(app): State<App>, Path(secret): Path<String>) -> Result<Response> {
    let (account, list) = app.service.shared_list(&secret).await?;
    let key = format!("{} {}", account.0, list.id);
    let turn = app.service.scratch.take_turn(SHARED_LISTS, key).await;
    let turn = turn.map_err(ServiceError::from)?;
    let detail = "this list is being read too often; wait as Retry-After says";
    turn.map_err(|wait| Problem::too_soon(wait, detail))?;
    let query = EntryQuery {
        limit: ENTRIES,
        ..EntryQuery::default()
    };
    let articles = app
        .search
        .find_articles(account, &list.query, &query)
        .await?
        .page
        .items;
    let updated = articles.iter().map(|article| article.entry.arrived).max();

    let mut xml = Writer::new(Vec::new());
    xml.create_element("feed")
        .with_attribute(("xmlns", "http://www.w3.org/2005/Atom"))
        .write_inner_content(|xml| {
            text(
                xml,
                "id",
                &format!("urn:serenereader:list:{}:{}", account.0, list.id),
            )?;
            text(xml, "title", &list.query)?;
            text(xml, "updated", &updated.unwrap_or_default().to_string())?;
            for article in &articles {
                xml.create_element("entry")
                    .write_inner_content(|xml| entry(xml, article))?;
            }
            Ok(())
        })
        .expect("a Vec takes any bytes");
    let headers = [
        (CONTENT_TYPE, "application/atom+xml; charset=utf-8"),
        (CACHE_CONTROL, "private, no-cache"),
        (CONTENT_SECURITY_POLICY, "default-src 'none'; sandbox"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    Ok((headers, [("x-robots-tag", "noindex")], xml.into_inner()).into_response())
}

fn entry(xml: &mut Xml, article @ Article { entry, content, .. }: &Article) -> io::Result<()> {
    text(xml, "id", &format!("urn:serenereader:entry:{}", entry.id))?;
    describe(xml, article)?;
    html(xml, "content", content.as_str())
}
