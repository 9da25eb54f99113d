//! Feeds and folders. The protocol calls a folder a tag or a label; a feed has one at most here.

use std::collections::{BTreeMap, BTreeSet};

use crate::app::{Added, Missing, ServiceError, Subscription, SubscriptionEdit};
use axum::Json;
use axum::extract::State;
use serde_json::{Value, json};
use serene_core::address::Typed;
use serene_core::library::SubscriptionSettings;
use serene_core::time::Wall;

use super::form::Form;
use super::items::micros;
use super::{DONE, ids};
use crate::app::App;
use crate::http::api::problem::{Problem, Result};
use crate::http::api::token::Caller;

pub async fn list(State(app): State<App>, caller: Caller) -> Result<Json<Value>> {
    let feeds = app.service.subscriptions(caller.id()).await?;
    let feeds = feeds.iter().map(|feed| {
        json!({
            "id": ids::feed(feed.id),
            "title": feed.title,
            "categories": Vec::from_iter(feed.folder.as_deref().map(tag)),
            "url": feed.url,
            "htmlUrl": feed.site_url.as_ref().unwrap_or(&feed.url),
            // Apps fetch icons without signing in, and ours would tell strangers what is read here.
            "iconUrl": "",
        })
    });
    Ok(Json(json!({"subscriptions": Value::from_iter(feeds)})))
}

fn tag(folder: &str) -> Value {
    json!({"id": ids::folder(folder), "label": folder, "type": "folder"})
}

pub async fn tags(State(app): State<App>, caller: Caller) -> Result<Json<Value>> {
    let mut tags = vec![json!({"id": ids::STARRED})];
    let folders = app.service.folders(caller.id()).await?;
    tags.extend(folders.iter().map(|folder| tag(&folder.name)));
    Ok(Json(json!({"tags": tags})))
}

pub async fn unread_counts(State(app): State<App>, caller: Caller) -> Result<Json<Value>> {
    let mut streams = BTreeMap::from([(ids::READING_LIST.to_owned(), (0, Wall(0)))]);
    for feed in app.service.subscriptions(caller.id()).await? {
        let folder = feed.folder.as_deref().map(ids::folder);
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
    caller.take_turn(&app.limits.adds)?;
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
    let folder = |name| form.get(name).as_deref().map(ids::parse_folder).transpose();
    let (joins, leaves) = (folder("a")?, folder("r")?);
    let mut titles = form.all("t");
    match form.require("ac")?.as_str() {
        "subscribe" => {
            for address in &feeds {
                Typed::parse(address).map_err(ServiceError::from)?;
            }
            for address in &feeds {
                caller.take_turn(&app.limits.adds)?;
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
    for name in names {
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
    let from = ids::parse_folder(&form.require("s")?)?;
    let to = ids::parse_folder(&form.require("dest")?)?;
    app.service.rename_folder(caller.id(), &from, &to).await?;
    Ok(DONE)
}

pub async fn disable_tag(
    State(app): State<App>,
    caller: Caller,
    form: Form,
) -> Result<&'static str> {
    for folder in form.require_all("s", ids::parse_folder)? {
        match app.service.rename_folder(caller.id(), &folder, "").await {
            // Apps empty a folder before they remove it, and here it went with its last feed.
            Ok(()) | Err(ServiceError::NotFound(Missing::Folder)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(DONE)
}
