//! Entries in the protocol's JSON. Some apps fail on a `null`, so absent text is empty.

use std::collections::{BTreeMap, BTreeSet};

use crate::app::{Article, Service, ServiceError};
use serde_json::{Value, json};
use serene_core::library::AccountId;
use serene_core::time::Wall;
use url::Url;

use super::ids;

pub fn micros(time: Wall) -> String {
    time.0.saturating_mul(1000).to_string()
}

pub async fn list(
    service: &Service,
    account: AccountId,
    articles: &[Article],
) -> Result<Vec<Value>, ServiceError> {
    let mut folders = BTreeMap::new();
    for feed in BTreeSet::from_iter(articles.iter().map(|article| article.entry.feed)) {
        match service.subscription(account, feed).await {
            Ok(subscription) => folders.extend(subscription.folder.map(|name| (feed, name))),
            // A starred entry outlives its subscription.
            Err(ServiceError::NotFound(_)) => {}
            Err(error) => return Err(error),
        }
    }
    let item = |article: &Article| item(article, folders.get(&article.entry.feed));
    Ok(articles.iter().map(item).collect())
}

fn item(Article { entry, content }: &Article, folder: Option<&String>) -> Value {
    let mut tags = vec![ids::READING_LIST.to_owned()];
    tags.extend(folder.map(|name| ids::folder(name)));
    tags.extend(entry.read.then(|| ids::READ.to_owned()));
    tags.extend(entry.starred.then(|| ids::STARRED.to_owned()));
    let link = entry.url.as_ref().or(entry.feed_site_url.as_ref());
    let link = link.map_or("", Url::as_str);
    let enclosures = entry.enclosures.iter().map(|enclosure| {
        json!({
            "href": enclosure.url,
            "type": enclosure.media_type.as_deref().unwrap_or("application/octet-stream"),
            "length": enclosure.length.unwrap_or(0),
        })
    });
    json!({
        "id": ids::item(entry.id),
        "crawlTimeMsec": entry.arrived.0.to_string(),
        // Apps send this back as the bound of mark-all-as-read, which goes by arrival.
        "timestampUsec": micros(entry.arrived),
        "published": entry.date.seconds(),
        "updated": entry.updated.unwrap_or(entry.date).seconds(),
        "title": entry.title.as_deref().unwrap_or_default(),
        "author": entry.author.as_deref().unwrap_or_default(),
        "summary": {"content": content},
        "canonical": [{"href": link}],
        "alternate": [{"href": link, "type": "text/html"}],
        "enclosure": Value::from_iter(enclosures),
        "categories": tags,
        "origin": {
            "streamId": ids::feed(entry.feed),
            "title": entry.feed_title,
            "htmlUrl": entry.feed_site_url.as_ref().map_or("", Url::as_str),
        },
    })
}
