//! Reading one entry. Showing it marks nothing: the script, or a button, does that.

use std::borrow::Cow;

use crate::app::{EntryId, Opened};
use askama::Template;
use axum::extract::{Path, Query};
use axum::response::{Html, IntoResponse};
use serde::Deserialize;
use serene_core::content::{Enclosure, SafeHtml};
use url::Url;

use super::filing::Filing;
use super::full_text::FullText;
use super::rows::Item;
use super::{ListParams, media};
use crate::http::web::language::{Translate, t};
use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;
use crate::http::web::view::{When, words};

#[derive(Template)]
#[template(path = "read/article.html")]
struct Story<'a> {
    reader: &'a Reader,
    place: &'a ListParams,
    item: Item<'a>,
    content: &'a SafeHtml,
    shows_images: bool,
    filing: Filing<'a>,
    full_text: FullText<'a>,
}

/// An article with no list beside it.
#[derive(Template)]
#[template(source = "<div data-pane>{{ story|safe }}</div>", ext = "html")]
struct Alone<'a> {
    story: Story<'a>,
}

#[derive(Deserialize)]
pub struct Asked {
    /// Whether the reader has asked for this article's images.
    #[serde(default)]
    images: bool,
    /// Whether the reader wants the feed's version of a full article.
    #[serde(default)]
    original: bool,
}

pub async fn show(
    reader: Reader,
    Path(id): Path<EntryId>,
    Query(place): Query<ListParams>,
    Query(asked): Query<Asked>,
) -> Result {
    let opened = reader.service().open(reader.id(), id).await?;
    let story = Story::new(&reader, &place, &opened, asked);
    let title = story.item.title();
    reader.show(title, place.spot(), &Alone { story }).await
}

/// The article alone, for the script to put beside its list.
pub async fn pane(
    reader: Reader,
    Path(id): Path<EntryId>,
    Query(place): Query<ListParams>,
    Query(asked): Query<Asked>,
) -> Result {
    let opened = reader.service().open(reader.id(), id).await?;
    let story = Story::new(&reader, &place, &opened, asked);
    Ok(Html(story.render()?).into_response())
}

impl<'a> Story<'a> {
    fn new(
        reader: &'a Reader,
        place: &'a ListParams,
        opened: &'a Opened,
        asked: Asked,
    ) -> Story<'a> {
        let (article, entry) = (&opened.article, &opened.article.entry);
        let here = format!("/entries/{}{}", entry.id, place.query());
        Story {
            full_text: FullText::new(reader, opened, here.clone(), asked.original),
            filing: Filing::new(reader, opened, here),
            reader,
            place,
            item: Item { entry },
            content: (article.original.as_ref().filter(|_| asked.original))
                .unwrap_or(&article.content),
            shows_images: asked.images || reader.preferences.shows_images(),
        }
    }

    /// The article's own address, which a form in it comes back to.
    fn href(&self) -> String {
        format!("/entries/{}{}", self.item.entry.id, self.place.query())
    }

    /// The address that shows its images, if it holds any back.
    fn with_images(&self) -> Option<String> {
        let has_images = self.item.image().is_some() || self.content.as_str().contains("<img");
        let joint = if self.place.query().is_empty() {
            '?'
        } else {
            '&'
        };
        (has_images && !self.shows_images).then(|| format!("{}{joint}images=true", self.href()))
    }

    fn prose(&self) -> Cow<'a, str> {
        match self.shows_images {
            true => self.content.as_str().into(),
            false => media::without_images(self.content).into(),
        }
    }

    fn image(&self) -> Option<&Url> {
        self.item.image().filter(|_| self.shows_images)
    }

    /// The entry's image, unless the text or a video shows pictures of its own.
    fn cover(&self) -> Option<&Url> {
        let has_video = self.enclosures().any(|enclosure| enclosure.is("video"));
        let has_pictures = has_video || self.content.as_str().contains("<img");
        self.image().filter(|_| !has_pictures)
    }

    fn enclosures(&self) -> impl Iterator<Item = &Enclosure> {
        let enclosures = self.item.entry.enclosures.iter();
        enclosures
            .filter(|it| words::web_address(Some(&it.url)).is_some())
            .filter(|it| Some(&it.url) != self.item.entry.image.as_ref())
    }
}

fn file_name(enclosure: &Enclosure) -> String {
    let mut segments = enclosure.url.path().rsplit('/');
    segments
        .find(|name| !name.is_empty())
        .map_or_else(|| t("attachment").to_string(), String::from)
}
