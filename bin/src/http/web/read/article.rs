//! Reading one entry. Showing it marks nothing: the script, or a button, does that.

use crate::app::{Article, EntryId};
use askama::Template;
use axum::extract::{Path, Query};
use axum::response::{Html, IntoResponse};
use serene_core::content::{Enclosure, SafeHtml};
use url::Url;

use super::Place;
use super::rows::Item;
use crate::http::web::language::{Translate, t};
use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;
use crate::http::web::view::{When, words};

#[derive(Template)]
#[template(path = "read/article.html")]
struct Story<'a> {
    reader: &'a Reader,
    place: &'a Place,
    item: Item<'a>,
    content: &'a SafeHtml,
}

pub async fn show(reader: Reader, Path(id): Path<EntryId>, Query(place): Query<Place>) -> Result {
    let article = reader.service().article(reader.id(), id).await?;
    let story = Story::new(&reader, &place, &article).await?;
    reader.show(story.item.title(), place.spot(), &story).await
}

/// The article alone, for the script to put beside its list.
pub async fn pane(reader: Reader, Path(id): Path<EntryId>, Query(place): Query<Place>) -> Result {
    let article = reader.service().article(reader.id(), id).await?;
    let story = Story::new(&reader, &place, &article).await?;
    Ok(Html(story.render()?).into_response())
}

impl<'a> Story<'a> {
    async fn new(reader: &'a Reader, place: &'a Place, article: &'a Article) -> Result<Story<'a>> {
        Ok(Story {
            reader,
            place,
            item: Item::new(&article.entry, reader.subscriptions().await?),
            content: &article.content,
        })
    }

    /// The entry's image, unless the text or a video shows pictures of its own.
    fn cover(&self) -> Option<&Url> {
        let has_video = self.enclosures().any(|enclosure| enclosure.is("video"));
        let has_pictures = has_video || self.content.as_str().contains("<img");
        self.item.image().filter(|_| !has_pictures)
    }

    fn enclosures(&self) -> impl Iterator<Item = &Enclosure> {
        let enclosures = self.item.entry.enclosures.iter();
        enclosures
            .filter(|it| words::web_address(Some(&it.url)).is_some())
            .filter(|it| Some(&it.url) != self.item.image())
    }
}

fn file_name(enclosure: &Enclosure) -> String {
    let mut segments = enclosure.url.path().rsplit('/');
    segments
        .find(|name| !name.is_empty())
        .map_or_else(|| t("attachment").to_string(), String::from)
}
