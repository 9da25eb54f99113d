//! `entries`.

use std::num::NonZeroUsize;

use crate::app::{Entry, EntryQuery, Scope};
use anyhow::Result;
use clap::Args;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serene_core::time::Wall;

use super::table::{Column, List, Row};
use super::{Context, Who, show};

/// How many entries a terminal shows unless asked for more.
const SCREENFUL: usize = 50;

/// List your entries, newest first
#[derive(Args, Serialize, Deserialize)]
#[command(after_help = "\
Examples:
  serene entries --unread --folder Science
  serene entries 12 --json | jq -r '.[].url'")]
pub struct Entries {
    /// Only this feed's, by its address or id
    feed: Option<String>,
    /// Only this folder's
    #[arg(long, value_name = "NAME", conflicts_with = "feed")]
    folder: Option<String>,
    /// Only unread ones
    #[arg(long)]
    unread: bool,
    /// Only starred ones
    #[arg(long)]
    starred: bool,
    /// At most this many [default: a screenful on a terminal, else all]
    #[arg(long, short = 'n', value_name = "COUNT")]
    limit: Option<NonZeroUsize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    who: Who,
}

impl Entries {
    pub async fn run(self, cx: &mut Context) -> Result<()> {
        let account = self.who.account(cx).await?;
        let mut query = EntryQuery::default();
        query.filter.read = self.unread.then_some(false);
        query.filter.starred = self.starred.then_some(true);
        query.filter.scope = match (&self.feed, self.folder) {
            (Some(feed), _) => Scope::Feed(cx.service.resolve(account, feed).await?),
            (None, Some(folder)) => Scope::Folder(folder),
            (None, None) => Scope::All,
        };
        let is_glance = self.limit.is_none() && !self.json && cx.screen.columns.is_some();
        let most = if is_glance { SCREENFUL } else { usize::MAX };
        let mut left = self.limit.map_or(most, NonZeroUsize::get);
        let mut list = List::new::<Entry>(cx, self.json);
        loop {
            query.limit = left.min(EntryQuery::MAX_ENTRIES);
            let page = cx.service.entries(account, query.clone()).await?;
            list.page(cx, &page.items).await?;
            left = left.saturating_sub(page.items.len());
            query.after = page.next;
            if left == 0 || query.after.is_none() {
                break;
            }
        }
        if is_glance && query.after.is_some() {
            cx.note(format!(
                "These are the newest {SCREENFUL}; --limit shows more."
            ))
            .await?;
        }
        list.end(cx, "No entries.").await
    }
}

impl Row<5> for Entry {
    fn columns() -> [Column; 5] {
        [
            Column::text(""),
            Column::number("WHEN"),
            Column::loose("FEED"),
            Column::loose("TITLE"),
            Column::loose("ADDRESS"),
        ]
    }

    fn cells(&self, now: Wall) -> [String; 5] {
        let mark = match (self.starred, self.read) {
            (true, _) => "★",
            (_, false) => "•",
            _ => "",
        };
        [
            mark.into(),
            show::relative(self.date, now),
            self.feed_title.clone(),
            self.title.as_ref().unwrap_or(&self.excerpt).clone(),
            self.url
                .as_ref()
                .map(ToString::to_string)
                .unwrap_or_default(),
        ]
    }

    fn json(&self) -> impl Serialize {
        json!({
            "id": self.id,
            "feed": self.feed,
            "url": self.url,
            "title": self.title,
            "author": self.author,
            "published": self.published.map(|time| time.to_string()),
            "image": self.image,
            "read": self.read,
            "starred": self.starred,
        })
    }
}
