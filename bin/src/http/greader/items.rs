//! Entries in the protocol's JSON. Some apps fail on a `null`, so absent text is empty.

use serde_json::{Value, json};
use serene_core::library::AccountId;
use serene_core::library::sequence::Names;
use serene_core::time::Wall;
use url::Url;

use super::ids;
use crate::app::{Article, Service, ServiceError};
use crate::http::sync::{self, KEPT_FEED};

pub fn micros(time: Wall) -> String {
    time.0.saturating_mul(1000).to_string()
}

pub async fn list(
    service: &Service,
    account: AccountId,
    articles: &[Article],
) -> Result<Vec<Value>, ServiceError> {
    let names = service.sync_names(account).await?;
    Ok(articles
        .iter()
        .map(|article| item(article, &names))
        .collect())
}

fn item(article: &Article, names: &Names) -> Value {
    let Article { entry, content, .. } = article;
    let (feed, folder) = match &entry.placement {
        Some(placement) => (entry.feed, placement.folder.as_deref()),
        None => (KEPT_FEED, None),
    };
    let labels = names
        .labels
        .iter()
        .filter(|label| entry.labels.contains(&label.id));
    let mut tags = vec![ids::READING_LIST.to_owned()];
    tags.extend(
        folder
            .into_iter()
            .chain(labels.map(|label| &*label.name))
            .map(ids::tag),
    );
    tags.extend(entry.read.then(|| ids::READ.to_owned()));
    tags.extend(entry.starred.then(|| ids::STARRED.to_owned()));
    let link = sync::link(entry);
    let mut item = json!({
        "id": ids::long_form(ids::item(entry.id, names.last_plain)),
        // Fluent Reader rounds this for its next `ot`. Rounded up, it would skip some entries.
        "crawlTimeMsec": Wall::from_seconds(entry.arrived.seconds()).0.to_string(),
        // Apps send this back as the bound of mark-all-as-read, which goes by arrival.
        "timestampUsec": micros(entry.arrived),
        "published": entry.date.seconds(),
        "updated": entry.updated.unwrap_or(entry.date).seconds(),
        "title": sync::title(entry),
        "author": entry.author.as_deref().unwrap_or_default(),
        "summary": {"content": content},
        "canonical": [{"href": link}],
        "alternate": [{"href": link, "type": "text/html"}],
        "categories": tags,
        "origin": {
            "streamId": ids::feed(feed),
            "title": entry.feed_title,
            "htmlUrl": entry.feed_site_url.as_ref().map_or("", Url::as_str),
        },
    });
    // NewsFlash looks in the content for a thumbnail only if this is absent.
    if let files @ [_, ..] = &enclosures(article)[..] {
        item["enclosure"] = files.into();
    }
    item
}

/// Apps take an image among the enclosures for the thumbnail, so the entry's image is added, unless
/// they would find it in the content.
fn enclosures(Article { entry, content, .. }: &Article) -> Vec<Value> {
    let file = |url: &Url, media_type: Option<&str>, length: Option<u64>| {
        let media_type = media_type.unwrap_or("application/octet-stream");
        json!({"href": url, "type": media_type, "length": length.unwrap_or(0)})
    };
    let own = entry.enclosures.iter();
    let mut files =
        Vec::from_iter(own.map(|own| file(&own.url, own.media_type.as_deref(), own.length)));
    if let Some(image) = &entry.image
        && entry.enclosures.iter().all(|own| own.url != *image)
        && !(files.is_empty()
            && content
                .as_str()
                .contains(&image.as_str().replace('&', "&amp;")))
    {
        let media_type = match image.path().rsplit('.').next() {
            Some(kind @ ("png" | "gif" | "webp" | "avif")) => format!("image/{kind}"),
            _ => "image/jpeg".into(),
        };
        files.push(file(image, Some(&media_type), None));
    }
    files
}
