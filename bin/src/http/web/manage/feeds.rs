//! Looking over all one's subscriptions.

use crate::app::Subscription;
use askama::Template;
use axum::extract::Query;

use crate::http::web::language::bot::Words;
use crate::http::web::language::{Translate, t};
use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;
use crate::http::web::view::{Pager, Spot, When, words};

const FEEDS_PER_PAGE: usize = 200;

#[derive(Template)]
#[template(path = "manage/feeds.html")]
struct Feeds<'a> {
    reader: &'a Reader,
    total: u64,
    feeds: Vec<&'a Subscription>,
    pager: Pager,
}

impl Feeds<'_> {
    fn by_folder(&self) -> impl Iterator<Item = &[&Subscription]> {
        self.feeds.chunk_by(|one, next| one.folder == next.folder)
    }
}

pub async fn show(reader: Reader, Query(mut pager): Query<Pager>) -> Result {
    let all = reader.subscriptions().await?;
    let wanted = pager.q.trim().to_lowercase();
    let matching = all.iter().filter(|feed| {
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
        pager,
    };
    reader.show(t("feeds"), Spot::Feeds, &feeds).await
}
