//! Looking over all one's subscriptions.

use std::time::Duration;

use crate::app::Subscription;
use askama::Template;
use axum::extract::Query;
use serde::Deserialize;

use crate::http::web::language::bot::Words;
use crate::http::web::language::{Translate, t};
use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;
use crate::http::web::view::{self, Pager, Spot, When, words};

const FEEDS_PER_PAGE: usize = 200;
const YEAR: Duration = Duration::from_hours(365 * 24);

#[derive(Template)]
#[template(path = "manage/feeds.html")]
struct Feeds<'a> {
    reader: &'a Reader,
    total: u64,
    feeds: Vec<&'a Subscription>,
    folders: Vec<&'a str>,
    only: Option<Only>,
    pager: Pager,
}

/// The feeds that a reader might want to leave.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Only {
    Silent,
    Unopened,
}

#[derive(Deserialize)]
pub struct Sieve {
    only: Option<Only>,
}

impl Sieve {
    fn passes(&self, feed: &Subscription) -> bool {
        match self.only {
            Some(Only::Silent) => feed.latest.is_some_and(|at| view::now().since(at) >= YEAR),
            Some(Only::Unopened) => feed.entries > 0 && !feed.opened,
            None => true,
        }
    }
}

impl Feeds<'_> {
    fn by_folder(&self) -> impl Iterator<Item = &[&Subscription]> {
        self.feeds.chunk_by(|one, next| one.folder == next.folder)
    }
}

pub async fn show(
    reader: Reader,
    Query(mut pager): Query<Pager>,
    Query(sieve): Query<Sieve>,
) -> Result {
    let all = reader.subscriptions().await?;
    let wanted = pager.q.trim().to_lowercase();
    let matching = all.iter().filter(|feed| sieve.passes(feed)).filter(|feed| {
        let folder = feed.folder.as_deref().unwrap_or_default();
        let texts = [&feed.title, folder, feed.url.as_str()];
        texts
            .iter()
            .any(|text| text.to_lowercase().contains(&wanted))
    });
    let feeds = Feeds {
        reader: &reader,
        total: all.len() as u64,
        feeds: pager.cut(matching, FEEDS_PER_PAGE),
        folders: reader.folders().await?,
        only: sieve.only,
        pager,
    };
    reader.show(t("feeds"), Spot::Feeds, &feeds).await
}
