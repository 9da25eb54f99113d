//! `status`.

use anyhow::Result;
use clap::Args;
use indicatif::{HumanBytes, HumanCount};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Context, show};
use crate::cli::control::{DataDir, Role};

/// Show counts, queues and how late the schedule runs, for the whole install
#[derive(Args, Serialize, Deserialize)]
#[command(after_help = "\
Example:
  serene status --json | jq .late_seconds")]
pub struct Status {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Status {
    pub async fn run(self, cx: &mut Context) -> Result<()> {
        let status = cx.service.status().await?;
        let (bot, serving) = (&status.bot, cx.role == Role::Daemon);
        let database = DataDir::database_in(&cx.settings.data_dir);
        let database_bytes = database.metadata()?.len();
        if self.json {
            let status = json!({
                "serving": serving,
                "feeds": bot.feeds,
                "states": {
                    "new": bot.new, "ok": bot.ok, "failing": bot.failing,
                    "blocked": bot.blocked, "gone": bot.gone,
                },
                "entries": status.entries,
                "accounts": status.accounts,
                "subscriptions": status.subscriptions,
                "catalog": status.catalogue,
                "icons": status.icons,
                "feeds_due": bot.feeds_due,
                "pages_queued": status.pages_queued,
                "icons_queued": bot.icons_queued,
                "in_flight": bot.in_flight,
                "hosts_on_hold": bot.hosts_on_hold,
                "hosts_paused": bot.hosts_paused,
                "offline_since": bot.offline_since.map(|since| since.to_string()),
                "late_seconds": bot.lateness.as_secs(),
                "requests": bot.requests,
                "feed_responses": bot.feed_responses,
                "not_modified": bot.not_modified,
                "database_bytes": database_bytes,
            });
            return cx.write(show::json_line(&status)?).await;
        }
        let states = show::tally(&[
            (bot.ok, "ok"),
            (bot.new, "new"),
            (bot.failing, "failing"),
            (bot.blocked, "blocked"),
            (bot.gone, "gone"),
        ]);
        let daemon = match serving {
            true => format!("running (process {})", std::process::id()),
            false => "not running; start it with `serene serve`".into(),
        };
        let queued = [
            show::count(bot.feeds_due, "feed"),
            show::count(status.pages_queued, "page"),
            show::count(bot.icons_queued, "icon"),
        ];
        let schedule = match bot.lateness.as_secs() {
            0 => "on time".into(),
            _ => format!("{} late", show::span(bot.lateness)),
        };
        let requests = show::tally(&[
            (bot.requests, "since the start"),
            (bot.not_modified, "answered with 304"),
            (bot.in_flight, "in flight"),
        ]);
        let offline = bot.offline_since.map(|since| {
            let since = show::relative(since, cx.service.now().wall);
            format!("offline: hosts stopped answering {since}; feeds catch up when it is back")
        });
        let fields = [
            ("Daemon", daemon),
            ("Network", offline.unwrap_or_default()),
            (
                "Feeds",
                if states.is_empty() {
                    "none".into()
                } else {
                    states
                },
            ),
            ("Entries", HumanCount(status.entries).to_string()),
            ("Accounts", HumanCount(status.accounts).to_string()),
            ("Catalogue", show::count(status.catalogue, "feed")),
            ("Queued", queued.join(", ")),
            ("Schedule", schedule),
            (
                "Hosts",
                show::tally(&[
                    (bot.hosts_on_hold, "on hold at their own request"),
                    (bot.hosts_paused, "paused"),
                ]),
            ),
            ("Requests", requests),
            (
                "Database",
                format!("{}, {}", HumanBytes(database_bytes), database.display()),
            ),
        ];
        show::fields(cx, &fields).await
    }
}
