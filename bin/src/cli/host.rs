//! `host`.

use std::time::Duration;

use anyhow::Result;
use clap::Args;
use indicatif::{HumanBytes, HumanCount};
use serde::{Deserialize, Serialize};
use serene_core::bot::hosts::{HostChange, HostReport, RobotsReport};
use serene_core::bot::policy;
use serene_core::bot::records::{Activity, Controls, Tally};
use serene_core::library::OWNER;
use serene_core::library::hosts::HostLists;
use serene_core::time::Wall;

use super::table::{Column, Table};
use super::{Context, show};
use crate::app::{HostDetails, Service};
use crate::http::api::hosts as json;

/// A robots.txt may have thousands. `--json` has them all.
const RULES_SHOWN: usize = 12;

/// Show what the bot does at a host, and pause or slow it there
///
/// Without a name, it lists the hosts that are paused or slowed, those that we load most, and
/// those that refuse us most. A pause or delay holds at once, for every request, until you lift it.
#[derive(Args, Serialize, Deserialize)]
#[command(after_help = "\
Examples:
  serene host
  serene host blog.example
  serene host blog.example --pause
  serene host blog.example --resume --delay 30")]
pub struct Host {
    /// The host's name, or any address on it
    name: Option<String>,
    /// Send it no request at all
    #[arg(long, requires = "name", conflicts_with = "resume")]
    pause: bool,
    /// End a pause
    #[arg(long, requires = "name")]
    resume: bool,
    /// Leave this long between requests to it; 0 takes the delay away
    #[arg(long, requires = "name", value_name = "SECONDS", value_parser = delay)]
    delay: Option<Duration>,
    /// Read its robots.txt again now
    #[arg(long, requires = "name")]
    pub reread_robots: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn delay(text: &str) -> Result<Duration> {
    Ok(Service::host_delay(text.parse().unwrap_or(f64::NAN))?)
}

impl Host {
    pub async fn run(self, cx: &mut Context) -> Result<()> {
        let service = cx.service.clone();
        let Some(name) = &self.name else {
            let lists = service.hosts(OWNER).await?;
            return match self.json {
                true => cx.write(show::json_line(&json::Hosts::from(lists))?).await,
                false => list(cx, lists).await,
            };
        };
        let change = HostChange {
            paused: (self.pause || self.resume).then_some(self.pause),
            delay: self.delay,
            reread_robots: self.reread_robots,
        };
        service.change_host(OWNER, name, change).await?;
        let host = service.host(OWNER, name).await?;
        match self.json {
            true => cx.write(show::json_line(&json::Host::from(host))?).await,
            false => describe(cx, host, service.now().wall).await,
        }
    }
}

async fn list(cx: &mut Context, lists: HostLists) -> Result<()> {
    let days = Activity::DAYS;
    let sections = [
        ("Paused or slowed".into(), lists.controlled),
        (format!("Most requests in {days} days"), lists.busiest),
        (format!("Most refusals in {days} days"), lists.most_refusing),
    ];
    let sections = sections.into_iter().filter(|(_, hosts)| !hosts.is_empty());
    let sections: Vec<_> = sections
        .map(|(title, hosts)| {
            let rows = hosts.into_iter().map(|host| {
                let controls = controls(host.controls);
                ([host.name, controls], host.total)
            });
            format!("{title}\n{}", tallies(cx, ["HOST", "SETTING"], rows))
        })
        .collect();
    if sections.is_empty() {
        let nothing = format!("The bot has sent no request in the last {days} days");
        return cx.line(nothing).await;
    }
    cx.write(sections.join("\n")).await
}

async fn describe(cx: &mut Context, host: HostDetails, now: Wall) -> Result<()> {
    let HostDetails { report, feeds } = host;
    let last_request = report.last_request.map(|at| show::relative(at, now));
    let feed_count = report.feeds.len() as u64;
    let mut fields = vec![
        ("Host", report.name.clone()),
        ("Your setting", controls(report.controls)),
        ("Requests", requests(&report)),
        ("Last request", last_request.unwrap_or_default()),
        ("Feeds", HumanCount(feed_count).to_string()),
    ];
    fields.extend(waits(&report, now));
    fields.extend(report.robots.iter().flat_map(|file| robots(file, now)));
    show::fields(cx, &fields).await?;

    let days = (report.days.iter().rev())
        .map(|(day, kind, tally)| ([day.to_string(), kind.name().into()], *tally));
    let columns = [
        Column::number("ID"),
        Column::text("STATE"),
        Column::loose("SUBSCRIBERS"),
        Column::loose("ADDRESS"),
    ];
    let left_out = feed_count - feeds.len() as u64;
    let feeds = feeds.into_iter().map(|feed| {
        let (state, subscribers) = (feed.state.name().into(), feed.subscribers.join(", "));
        [feed.id.to_string(), state, subscribers, feed.url]
    });
    let tables = [
        tallies(cx, ["DAY", "KIND"], days),
        Table::new(columns, cx.screen).page(feeds),
    ];
    for table in tables.iter().filter(|table| !table.is_empty()) {
        cx.write(format!("\n{table}")).await?;
    }
    if left_out > 0 {
        cx.line(format!("and {} more", HumanCount(left_out)))
            .await?;
    }
    Ok(())
}

fn controls(controls: Controls) -> String {
    let parts = [
        controls.paused.then(|| "paused".to_owned()),
        (controls.delay).map(|delay| format!("{} between requests", seconds(delay))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn requests(report: &HostReport) -> String {
    let (total, days) = (report.total(), Activity::DAYS);
    if total.requests == 0 {
        return format!("none in {days} days");
    }
    let (requests, bytes) = (HumanCount(total.requests), HumanBytes(total.bytes));
    let unchanged = report.percent_not_modified();
    let unchanged = unchanged.map(|share| format!("; {share}% of those for feeds got a 304"));
    format!("{requests} in {days} days, {bytes}") + &unchanged.unwrap_or_default()
}

/// What is in force besides the usual rules.
fn waits(report: &HostReport, now: Wall) -> impl Iterator<Item = (&'static str, String)> {
    let hold = report.hold_until.map(|until| {
        let end = show::relative(until, now);
        format!("it asked us to wait; that ends {end} (rule H3)")
    });
    let pace = (report.pace).map(|gap| {
        let gap = seconds(gap);
        format!("{gap} between requests, learnt from its refusals (rule H6)")
    });
    let shared = report.domain_pace.as_ref().map(|(domain, gap)| {
        let gap = seconds(*gap);
        format!("{gap} between requests to any host of {domain} (rule H6)")
    });
    let pages = report.spares_pages.then(|| {
        let sample = policy::PAGE_SAMPLE;
        format!("one in {sample} is tried, since they give no images (rule P8)")
    });
    let in_flight = (report.concurrency > 1)
        .then(|| format!("up to {}, by host_concurrency", report.concurrency));
    let waits = [
        ("Hold", hold),
        ("Pace", pace),
        ("Shared pace", shared),
        ("Pages", pages),
        ("In flight", in_flight),
    ];
    (waits.into_iter()).filter_map(|(label, text)| Some((label, text?)))
}

fn robots(file: &RobotsReport, now: Wall) -> Vec<(&'static str, String)> {
    let standing = match (file.in_force, file.names_us) {
        (false, _) => "could not be read",
        (true, true) => "has rules for SereneReader",
        _ if file.rules.is_empty() && file.crawl_delay.is_none() => "has no rules for us",
        _ => "has rules for *",
    };
    let again = match now < file.expires {
        true => format!("expires {}", show::relative(file.expires, now)),
        false => "is read again before the next request".into(),
    };
    let delay = (file.crawl_delay).map(|delay| format!("Crawl-delay: {}", delay.as_secs_f64()));
    let rules = file.rules.iter().take(RULES_SHOWN).cloned();
    let more = file.rules.len().saturating_sub(RULES_SHOWN);
    let more = (more > 0).then(|| format!("and {more} more"));
    let lines = delay.into_iter().chain(rules).chain(more);
    let heading = (
        "robots.txt",
        format!("{} {standing}, and {again}", file.url),
    );
    let lines = lines.map(|line| ("", format!("  {line}")));
    std::iter::once(heading).chain(lines).collect()
}

/// Short spans keep their fractions.
fn seconds(span: Duration) -> String {
    format!("{} s", span.as_millis() as f64 / 1000.0)
}

/// A table of counts, each after two labels.
fn tallies(
    cx: &Context,
    labels: [&'static str; 2],
    rows: impl Iterator<Item = ([String; 2], Tally)>,
) -> String {
    let columns = [
        Column::loose(labels[0]),
        Column::text(labels[1]),
        Column::number("REQUESTS"),
        Column::number("304"),
        Column::number("REFUSED"),
        Column::number("NO ANSWER"),
        Column::number("BYTES"),
    ];
    let count = |number| HumanCount(number).to_string();
    Table::new(columns, cx.screen).page(rows.map(|([first, second], tally)| {
        [
            first,
            second,
            count(tally.requests),
            count(tally.not_modified),
            count(tally.refused),
            count(tally.unanswered),
            HumanBytes(tally.bytes).to_string(),
        ]
    }))
}
