//! `status`.

use anyhow::Result;
use clap::Args;
use indicatif::{HumanBytes, HumanCount};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use serene_core::time::Wall;
use serene_transport::cluster::{NodeReport, Report};

use super::{Context, show};
use crate::app::{self, InstallStatus};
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
        let InstallStatus { status, cluster } = cx.service.install_status().await?;
        let serving = cx.role == Role::Daemon;
        let database_bytes = cx.database_bytes().await?;
        if self.json {
            let mut all = json!({
                "serving": serving,
                "database_bytes": database_bytes,
                "cluster": cluster.as_ref().map(cluster_json),
            });
            if let (Some(all), Some(Value::Object(figures))) =
                (all.as_object_mut(), status.as_ref().map(figures_json))
            {
                all.extend(figures);
            }
            return cx.write(show::json_line(&all)?).await;
        }
        let daemon = match (serving, &cluster) {
            (true, _) => format!("running (process {})", std::process::id()),
            (false, Some(_)) => "not running on this data directory".into(),
            (false, None) => "not running; start it with `serene serve`".into(),
        };
        let place = match &cx.settings.database_url {
            Some(url) => url.to_string(),
            None => DataDir::database_in(&cx.settings.data_dir)
                .display()
                .to_string(),
        };
        let now = cx.service.now().wall;
        let mut fields = vec![("Daemon", daemon)];
        fields.extend(status.iter().flat_map(|status| figures(status, now)));
        fields.push((
            "Database",
            format!("{}, {place}", HumanBytes(database_bytes)),
        ));
        fields.extend(
            cluster
                .iter()
                .flat_map(|report| cluster_fields(report, now)),
        );
        show::fields(cx, &fields).await
    }
}

fn figures_json(status: &app::Status) -> Value {
    let bot = &status.bot;
    json!({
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
    })
}

fn figures(status: &app::Status, now: Wall) -> Vec<(&'static str, String)> {
    let bot = &status.bot;
    let states = show::tally(&[
        (bot.ok, "ok"),
        (bot.new, "new"),
        (bot.failing, "failing"),
        (bot.blocked, "blocked"),
        (bot.gone, "gone"),
    ]);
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
        let since = show::relative(since, now);
        format!("offline: hosts stopped answering {since}; feeds catch up when it is back")
    });
    vec![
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
    ]
}

fn cluster_json(report: &Report) -> Value {
    let node = |node: &NodeReport| {
        json!({
            "address": node.address,
            "role": node.role.name(),
            "alive": node.is_alive,
            "leader": node.leads,
            "last_seen": node.last_seen.to_string(),
        })
    };
    json!({
        "nodes": Value::from_iter(report.nodes.iter().map(node)),
        "lease": {
            "epoch": report.epoch,
            "valid": report.is_lease_valid,
            "ends": report.lease_ends.map(|ends| ends.to_string()),
        },
    })
}

fn cluster_fields(report: &Report, now: Wall) -> Vec<(&'static str, String)> {
    let leader = report.nodes.iter().find(|node| node.leads);
    let holder = leader.map_or("a command", |node| &node.address);
    let lease = match report.lease_ends.map(|ends| show::relative(ends, now)) {
        None => "free".to_owned(),
        Some(_) if report.is_lease_valid => format!("held by {holder}"),
        Some(ends) => format!("ran out {ends}; nothing is fetched until a node takes it over"),
    };
    let node = |node: &NodeReport| {
        let state = match (node.is_alive, node.leads) {
            (true, true) if report.is_lease_valid => "leads".to_owned(),
            (true, false) => "follows".to_owned(),
            _ => format!("last seen {}", show::relative(node.last_seen, now)),
        };
        (
            "Node",
            format!("{} ({}): {state}", node.address, node.role.name()),
        )
    };
    let lease = ("Lease", format!("{lease} (epoch {})", report.epoch));
    std::iter::once(lease)
        .chain(report.nodes.iter().map(node))
        .collect()
}
