//! `feeds`.

use crate::app::{Service, Subscription};
use anyhow::Result;
use clap::Args;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serene_core::bot::records::FeedId;
use serene_core::library::AccountId;
use serene_core::time::Wall;

use super::table::{Column, List, Row};
use super::{Context, Who, show};

const PAGE: usize = 1000;

/// List your feeds, with the state of each
#[derive(Args, Serialize, Deserialize)]
#[command(after_help = "\
Examples:
  serene feeds --troubled
  serene feeds --json | jq -r '.[].url'")]
pub struct Feeds {
    /// Only those that are failing, blocked or gone
    #[arg(long)]
    troubled: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    who: Who,
}

impl Feeds {
    pub async fn run(self, cx: &mut Context) -> Result<()> {
        let mut pages = Pages::of(self.who.account(cx).await?);
        let mut list = List::new::<Subscription>(cx, self.json);
        while let Some(mut page) = pages.next(&cx.service).await? {
            page.retain(|feed| !(self.troubled && feed.state.is_healthy()));
            list.page(cx, &page).await?;
        }
        let if_empty = match self.troubled {
            true => "No feed is failing, blocked or gone.",
            false => "No feeds yet. Try `serene add URL` or `serene import FILE`.",
        };
        list.end(cx, if_empty).await
    }
}

/// An account's subscriptions, which may be too many to hold at once.
pub struct Pages {
    account: AccountId,
    after: Option<FeedId>,
}

impl Pages {
    pub fn of(account: AccountId) -> Pages {
        Pages {
            account,
            after: None,
        }
    }

    pub async fn next(&mut self, service: &Service) -> Result<Option<Vec<Subscription>>> {
        let page = service
            .subscriptions_after(self.account, self.after, PAGE)
            .await?;
        self.after = page.last().map(|feed| feed.id).or(self.after);
        Ok((!page.is_empty()).then_some(page))
    }
}

impl Row<7> for Subscription {
    fn columns() -> [Column; 7] {
        [
            Column::number("ID"),
            Column::loose("TITLE"),
            Column::loose("FOLDER"),
            Column::number("UNREAD"),
            Column::text("NEXT"),
            Column::loose("STATE"),
            Column::loose("ADDRESS"),
        ]
    }

    fn cells(&self, now: Wall) -> [String; 7] {
        let state = match &self.last_error {
            _ if self.options.paused => "paused".into(),
            Some(error) if !self.state.is_healthy() => format!("{}: {error}", self.state.name()),
            _ => self.state.name().into(),
        };
        [
            self.id.to_string(),
            self.title.clone(),
            self.folder.clone().unwrap_or_default(),
            self.unread.to_string(),
            if self.options.paused {
                String::new()
            } else {
                show::due(self.next_fetch, now)
            },
            state,
            self.url.to_string(),
        ]
    }

    fn json(&self) -> impl Serialize {
        json!({
            "id": self.id,
            "url": self.url,
            "title": self.title,
            "folder": self.folder,
            "site_url": self.site_url,
            "state": self.state,
            "failures": self.failures,
            "next_fetch": self.next_fetch.to_string(),
            "last_error": self.last_error,
            "warnings": Vec::from_iter(self.warnings.iter().map(ToString::to_string)),
            "has_icon": self.icon.is_some(),
            "paused": self.options.paused,
            "keep_out_of_unread": self.options.keep_out_of_unread,
            "entries": self.entries,
            "unread": self.unread,
        })
    }
}
