//! Feeds and folders. The protocol's tags are our folders, of which a feed has one at most, and our labels.

use std::collections::{BTreeMap, BTreeSet};

use crate::app::{Added, Missing, ServiceError, Subscription, SubscriptionEdit, limit};
use axum::Json;
use axum::extract::{Request, State};
use axum::http::HeaderMap;
use serde_json::{Value, json};
use serene_core::address::Typed;
use serene_core::library::SubscriptionSettings;
use serene_core::time::Wall;

use super::items::micros;
use super::{DONE, icons, ids};
use crate::app::App;
use crate::http::api::opml;
use crate::http::api::problem::{Problem, Result};
use crate::http::api::token::Caller;
use crate::http::origin;
use crate::http::sync::form::Form;
use crate::http::sync::{KEPT_ADDRESS, KEPT_FEED, KEPT_TITLE};

/// What NewsFlash calls the place of a feed that is in no folder.
const NO_FOLDER: &str = "NewsFlash.Toplevel";

pub async fn list(
    State(app): State<App>,
    caller: Caller,
    headers: HeaderMap,
) -> Result<Json<Value>> {
    let origin = origin::of(&headers, app.settings.reader_url.as_ref());
    let feeds = app.service.subscriptions(caller.id()).await?;
    let mut feeds = Vec::from_iter(feeds.iter().map(|feed| {
        let mut described = json!({
            "id": ids::feed(feed.id),
            "title": feed.title,
            "categories": Vec::from_iter(feed.folder.as_deref().map(tag)),
            "url": feed.url,
            "htmlUrl": feed.site_url.as_ref().unwrap_or(&feed.url),
        });
        // An app looks for the site's own icon only if this is absent.
        if feed.icon.is_some() {
            described["iconUrl"] = icons::address(&origin, &caller, feed.id).into();
        }
        described
    }));
    if app.service.has_kept_entries(caller.id()).await? {
        feeds.push(json!({
            "id": ids::feed(KEPT_FEED),
            "title": KEPT_TITLE,
            "categories": [],
            "url": KEPT_ADDRESS,
            "htmlUrl": KEPT_ADDRESS,
        }));
    }
    Ok(Json(Value::from_iter([("subscriptions", feeds)])))
}

/// NewsFlash takes any other answer for an error.
pub async fn import(app: State<App>, caller: Caller, request: Request) -> Result<String> {
    let Json(imported) = opml::import_opml(app, caller, request).await?;
    Ok(format!("{DONE}: {}", imported.added))
}

fn tag(folder: &str) -> Value {
    json!({"id": ids::tag(folder), "label": folder, "type": "folder"})
}

pub async fn tags(State(app): State<App>, caller: Caller) -> Result<Json<Value>> {
    let mut tags = vec![json!({"id": ids::STARRED})];
    let folders = app.service.folders(caller.id()).await?;
    tags.extend(folders.iter().map(|folder| tag(&folder.name)));
    let labels = app.service.label_names(caller.id()).await?.into_iter();
    let searches = app.service.saved_searches(caller.id()).await?.into_iter();
    let mut taken = BTreeSet::from_iter(folders.into_iter().map(|folder| folder.name));
    for name in labels
        .map(|label| label.name)
        .chain(searches.map(|search| search.name))
    {
        if taken.insert(name.clone()) {
            tags.push(json!({"id": ids::tag(&name), "label": name, "type": "tag"}));
        }
    }
    Ok(Json(json!({"tags": tags})))
}

pub async fn unread_counts(State(app): State<App>, caller: Caller) -> Result<Json<Value>> {
    let mut streams = BTreeMap::from([(ids::READING_LIST.to_owned(), (0, Wall(0)))]);
    for feed in app.service.subscriptions(caller.id()).await? {
        let folder = feed.folder.as_deref().map(ids::tag);
        let names = [ids::feed(feed.id), ids::READING_LIST.to_owned()];
        for name in names.into_iter().chain(folder) {
            let (unread, newest) = streams.entry(name).or_default();
            *unread += feed.unread;
            *newest = feed.last_arrival.unwrap_or_default().max(*newest);
        }
    }
    let (total, _) = streams[ids::READING_LIST];
    let counts = streams.into_iter().map(|(id, (count, newest))| {
        json!({"id": id, "count": count, "newestItemTimestampUsec": micros(newest)})
    });
    Ok(Json(
        json!({"max": total, "unreadcounts": Value::from_iter(counts)}),
    ))
}

pub async fn quick_add(State(app): State<App>, caller: Caller, form: Form) -> Result<Json<Value>> {
    let typed = form.require("quickadd")?;
    let address = typed.strip_prefix("feed/").unwrap_or(&typed);
    caller.take_turn(&app, limit::ADDS).await?;
    Ok(Json(
        match add(&app, &caller, address, SubscriptionSettings::default()).await {
            Ok(feed) => json!({
                "numResults": 1,
                "query": feed.url,
                "streamId": ids::feed(feed.id),
                "streamName": feed.title,
            }),
            // Apps show this as "no feed found", and any other status as a fault of the server.
            Err(ServiceError::Refused(why)) => json!({"numResults": 0, "error": why.to_string()}),
            Err(error) => return Err(error.into()),
        },
    ))
}

async fn add(
    app: &App,
    caller: &Caller,
    address: &str,
    filing: SubscriptionSettings,
) -> Result<Subscription, ServiceError> {
    match app.service.add(caller.id(), address, filing, false).await? {
        Added::Subscribed { subscription, .. } => Ok(*subscription),
        Added::Choices(_) => Err(Missing::Feed.into()),
    }
}

pub async fn edit(State(app): State<App>, caller: Caller, form: Form) -> Result<&'static str> {
    let (service, account) = (&app.service, caller.id());
    let feeds = form.require_all("s", ids::parse_feed)?;
    let joins = match form.get("a") {
        Some(tag) if tag == NO_FOLDER => Some(String::new()),
        tag => tag.as_deref().map(ids::parse_tag).transpose()?,
    };
    // A feed is in no folder that has a malformed name, so there is nothing to leave.
    let leaves = form.get("r").and_then(|tag| ids::parse_tag(&tag).ok());
    let mut titles = form.all("t");
    match form.require("ac")?.as_str() {
        "subscribe" => {
            for address in &feeds {
                Typed::parse(address).map_err(ServiceError::from)?;
            }
            for address in &feeds {
                caller.take_turn(&app, limit::ADDS).await?;
                let (title, folder) = (titles.next(), joins.clone());
                add(
                    &app,
                    &caller,
                    address,
                    SubscriptionSettings { title, folder },
                )
                .await?;
            }
        }
        "unsubscribe" => {
            for feed in find_all(&app, &caller, &feeds).await? {
                service.remove(account, feed.id).await?;
            }
        }
        "edit" => {
            for feed in find_all(&app, &caller, &feeds).await? {
                let is_leaving = leaves.is_some() && leaves == feed.folder;
                let change = SubscriptionEdit {
                    title: titles.next(),
                    folder: joins.clone().or(is_leaving.then(String::new)),
                };
                service.refile(account, feed.id, change).await?;
            }
        }
        _ => {
            return Err(Problem::bad_request(
                "ac must be subscribe, unsubscribe or edit",
            ));
        }
    }
    Ok(DONE)
}

/// Each of these feeds once. If one is unknown, the call fails before it has changed any.
async fn find_all(app: &App, caller: &Caller, names: &[String]) -> Result<Vec<Subscription>> {
    let (mut feeds, mut seen) = (Vec::new(), BTreeSet::new());
    for name in names.iter().filter(|name| **name != KEPT_FEED.to_string()) {
        let id = app.service.resolve(caller.id(), name).await?;
        if seen.insert(id) {
            feeds.push(app.service.subscription(caller.id(), id).await?);
        }
    }
    Ok(feeds)
}

pub async fn rename_tag(
    State(app): State<App>,
    caller: Caller,
    form: Form,
) -> Result<&'static str> {
    let from = ids::parse_tag(&form.require("s")?)?;
    let to = ids::parse_tag(&form.require("dest")?)?;
    app.service.rename_tag(caller.id(), &from, &to).await?;
    Ok(DONE)
}

pub async fn disable_tag(
    State(app): State<App>,
    caller: Caller,
    form: Form,
) -> Result<&'static str> {
    for folder in form.require_all("s", ids::parse_tag)? {
        match app.service.rename_tag(caller.id(), &folder, "").await {
            // Apps empty a folder before they remove it, and here it went with its last feed.
            Ok(()) | Err(ServiceError::NotFound(Missing::Folder)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(DONE)
}
