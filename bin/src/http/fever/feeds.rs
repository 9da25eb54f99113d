//! Feeds, their icons, and folders, which Fever calls groups.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use serene_core::library::AccountId;
use sha2::{Digest, Sha256};

use super::joined;
use crate::app::{Service, ServiceError};
use crate::http::api::problem::Result;
use crate::http::sync::form::Form;
use crate::http::sync::{KEPT_ADDRESS, KEPT_FEED, KEPT_TITLE};

/// Some apps fail on a feed that is in no group.
const NO_FOLDER: &str = "No folder";
/// Of all icons in one answer. Apps find the others at their sites.
const MAX_ICON_BYTES: usize = 16 << 20;

/// A folder has only a name, so its number is made from that: positive, and within 31 bits.
pub fn group_id(folder: Option<&str>) -> u64 {
    let hash = Sha256::digest(folder.unwrap_or_default());
    u64::from(u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]) >> 1).max(1)
}

pub async fn describe(
    service: &Service,
    account: AccountId,
    form: &Form,
    answer: &mut Value,
) -> Result<()> {
    let subscriptions = service.subscriptions(account).await?;
    let (mut feeds, mut groups) = (Vec::new(), BTreeMap::<Option<&str>, Vec<u64>>::new());
    for feed in &subscriptions {
        groups
            .entry(feed.folder.as_deref())
            .or_default()
            .push(feed.id.0);
        feeds.push(json!({
            "id": feed.id,
            "favicon_id": feed.icon.map_or(0, |_| feed.id.0),
            "title": feed.title,
            "url": feed.url,
            "site_url": feed.site_url.as_ref().unwrap_or(&feed.url),
            "is_spark": 0,
            "last_updated_on_time": feed.last_arrival.unwrap_or_default().seconds(),
        }));
    }
    if service.has_kept_entries(account).await? {
        groups.entry(None).or_default().push(KEPT_FEED.0);
        feeds.push(json!({
            "id": KEPT_FEED,
            "favicon_id": 0,
            "title": KEPT_TITLE,
            "url": KEPT_ADDRESS,
            "site_url": KEPT_ADDRESS,
            "is_spark": 0,
            "last_updated_on_time": 0,
        }));
    }
    if form.has("groups") {
        let group = |&folder: &Option<&str>| json!({"id": group_id(folder), "title": folder.unwrap_or(NO_FOLDER)});
        answer["groups"] = groups.keys().map(group).collect();
    }
    if form.has("feeds") {
        answer["feeds"] = feeds.into();
    }
    if form.has("groups") || form.has("feeds") {
        let members = |(folder, feeds): (_, Vec<u64>)| json!({"group_id": group_id(folder), "feed_ids": joined(feeds)});
        answer["feeds_groups"] = groups.into_iter().map(members).collect();
    }
    if form.has("favicons") {
        let (mut icons, mut bytes) = (Vec::new(), 0);
        for feed in subscriptions.iter().filter(|feed| feed.icon.is_some()) {
            let icon = match service.icon(account, feed.id).await {
                Err(ServiceError::NotFound(_)) => continue,
                icon => icon?,
            };
            if bytes + icon.bytes.len() <= MAX_ICON_BYTES {
                bytes += icon.bytes.len();
                let data = format!(
                    "{};base64,{}",
                    icon.media_type,
                    BASE64_STANDARD.encode(icon.bytes)
                );
                icons.push(json!({"id": feed.id, "data": data}));
            }
        }
        answer["favicons"] = icons.into();
    }
    Ok(())
}
