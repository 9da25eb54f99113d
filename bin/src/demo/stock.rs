//! Fills the demo's account and catalogue, by the same steps that a reader would take.

use std::time::Duration;

use crate::app::{EntryQuery, NewRule, OWNER, Scope, Service, Then};
use anyhow::{Context, Result};
use futures_util::future::try_join_all;
use serene_core::address::Typed;
use serene_core::bot::command::Pass;
use serene_core::content::opml::{self, Outline};
use serene_core::library::SubscriptionSettings;

use super::publication::Manner;
use super::publishers::{Site, Sites};

/// Entries older than this start out read.
const CAUGHT_UP_TO: Duration = Duration::from_hours(96);

pub async fn fill(service: &Service, sites: &Sites) -> Result<()> {
    let files = sites.0.iter().map(async |site| {
        let filed = file(service, site).await;
        filed.with_context(|| format!("the demo could not add {}", site.publication.title))
    });
    try_join_all(files).await?;
    // This waits for the preview images, whose pages are fetched a second apart.
    let pass = Pass {
        all: false,
        feeds_only: false,
        wait: Duration::from_secs(5),
    };
    service.refresh(OWNER, pass).await?;

    for (query, then) in [
        ("title:sponsored", Then::Hide),
        ("feed:loaf", Then::Label("Recipes".into())),
        ("moon OR stars", Then::List("Night sky".into())),
    ] {
        let (query, scope) = (query.into(), Scope::All);
        (service.add_rule(OWNER, NewRule { query, scope, then })).await?;
    }

    let everything = EntryQuery {
        limit: EntryQuery::MAX_ENTRIES,
        ..EntryQuery::default()
    };
    let now = service.now().wall;
    let mut old = service.entry_refs(OWNER, everything).await?.items;
    old.retain(|entry| now.since(entry.date) > CAUGHT_UP_TO);
    let old: Vec<_> = old.iter().map(|entry| entry.id).collect();
    let favourites = old.iter().copied().step_by(3).take(4).collect();
    service.set_starred(OWNER, favourites, true).await?;
    service.set_read(OWNER, old, true).await?;
    Ok(())
}

async fn file(service: &Service, site: &Site) -> Result<()> {
    let (publication, url) = (&site.publication, site.feed_url());
    if let Some(category) = &publication.category {
        service.catalogue_add(OWNER, &url, Some(category)).await?;
    }
    let folder = publication.folder.clone();
    if folder.is_none() {
        return Ok(());
    }
    if publication.manner == Manner::Blocks {
        // Adding it would be refused. An import learns of the block at its first refresh.
        let outline = Outline {
            address: Typed::parse(&url)?.address,
            fallback: None,
            title: Some(publication.title.clone()),
            folder,
            site_url: None,
        };
        service
            .import(OWNER, opml::write("Demo", &[outline]).into_bytes(), drop)
            .await?;
        return Ok(());
    }
    service
        .add(
            OWNER,
            &url,
            SubscriptionSettings {
                title: None,
                folder,
            },
            false,
        )
        .await?;
    if publication.manner != Manner::Welcomes {
        // The second request is the one that meets the 429 or the move.
        service
            .retry(OWNER, service.resolve(OWNER, &url).await?)
            .await?;
    }
    Ok(())
}
