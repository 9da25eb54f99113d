//! `why`.

use crate::app::OWNER;
use anyhow::Result;
use clap::Args;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serene_core::bot::cadence::Forecast;
use serene_core::bot::command::Explanation;
use serene_core::bot::reason::Attempt;
use serene_core::time::Wall;

use super::table::{Column, Row, Table};
use super::{Context, Who, show};

/// Tell what happened to a feed, page or icon lately, when it is next fetched, and why
#[derive(Args, Serialize, Deserialize)]
#[command(after_help = "\
Examples:
  serene why https://blog.example/feed.xml
  serene why https://blog.example/posts/tides    (why has this entry no image?)")]
pub struct Why {
    /// A feed's address or id, or the address of an article page or an icon
    url: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    who: Who,
}

impl Why {
    pub async fn run(self, cx: &mut Context) -> Result<()> {
        let service = &cx.service;
        let why = match self.who.user {
            Some(_) => service.why(self.who.account(cx).await?, &self.url).await?,
            None => service.why_any(OWNER, &self.url).await?,
        };
        if self.json {
            return cx.write(show::json_line(&as_json(&why))?).await;
        }
        let now = service.now().wall;
        let next = (why.next_fetch).map(|time| format!("{} ({time})", show::due(time, now)));
        let forecast = why.forecast.as_ref();
        let fields = [
            ("Address", format!("{} ({})", why.url, why.kind.name())),
            ("State", why.state),
            ("Last error", why.last_error.unwrap_or_default()),
            ("Rhythm", forecast.map(rhythm).unwrap_or_default()),
            (
                "Hub",
                why.hub.map(|hub| hub.to_string()).unwrap_or_default(),
            ),
            (
                "Next request",
                next.unwrap_or_else(|| "none is planned".into()),
            ),
            (
                "Because",
                format!("{} (rule {})", why.reason, why.reason.rule()),
            ),
        ];
        show::fields(cx, &fields).await?;
        if !why.history.is_empty() {
            let rows = why.history.iter().rev().map(|attempt| attempt.cells(now));
            let history = Table::new(Attempt::columns(), cx.screen).page(rows);
            cx.write(format!("\n{history}")).await?;
        }
        Ok(())
    }
}

fn rhythm(forecast: &Forecast) -> String {
    let requests = show::count(forecast.requests_a_day(), "request");
    format!("{}; about {requests} a day", forecast.habit)
}

fn as_json(why: &Explanation) -> impl Serialize {
    json!({
        "url": why.url,
        "kind": why.kind.name(),
        "state": why.state,
        "next_fetch": why.next_fetch.map(|time| time.to_string()),
        "reason": why.reason.to_string(),
        "rule": why.reason.rule(),
        "habit": why.forecast.as_ref().map(|forecast| forecast.habit.to_string()),
        "hub": why.hub.as_ref().map(|hub| hub.to_string()),
        "last_error": why.last_error,
        "history": why.history.iter().map(Row::json).collect::<Vec<_>>(),
    })
}

impl Row<4> for Attempt {
    fn columns() -> [Column; 4] {
        [
            Column::number("WHEN"),
            Column::text("LANE"),
            Column::number("TOOK"),
            Column::text("OUTCOME"),
        ]
    }

    fn cells(&self, now: Wall) -> [String; 4] {
        [
            show::relative(self.at, now),
            self.lane.name().into(),
            format!("{} ms", self.millis),
            self.outcome.to_string(),
        ]
    }

    fn json(&self) -> impl Serialize {
        json!({
            "at": self.at.to_string(),
            "lane": self.lane.name(),
            "milliseconds": self.millis,
            "succeeded": self.outcome.is_success(),
            "outcome": self.outcome.to_string(),
        })
    }
}
