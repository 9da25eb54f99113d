//! What the bot does at each host, and the owner's say in it. `serene host --json` prints the same.

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use serene_core::bot::hosts::{HostChange, RobotsReport};
use serene_core::bot::records::Tally;
use serene_core::library::hosts::{self, HostLists};
use utoipa::ToSchema;

use super::input::{Body, Path};
use super::problem::Result;
use super::token::Caller;
use super::wire::Time;
use crate::app::{App, HostDetails, Service};

/// Requests and what came of them.
#[derive(Serialize, ToSchema)]
pub struct Counts {
    requests: u64,
    not_modified: u64,
    /// Responses with 401, 403, 429 or 503.
    refused: u64,
    /// Attempts that got no usable response, or no connection.
    unanswered: u64,
    /// Of bodies, before decompression.
    bytes: u64,
}

/// A host, with its counts for the last seven days.
#[derive(Serialize, ToSchema)]
pub struct HostSummary {
    host: String,
    paused: bool,
    /// The seconds that the operator has put between requests.
    delay: Option<f64>,
    #[serde(flatten)]
    counts: Counts,
}

#[derive(Serialize, ToSchema)]
pub struct Hosts {
    /// Every host that is paused or slowed.
    controlled: Vec<HostSummary>,
    /// The twenty that got the most requests.
    busiest: Vec<HostSummary>,
    /// The twenty that refused the most.
    most_refusing: Vec<HostSummary>,
}

#[derive(Serialize, ToSchema)]
pub struct Host {
    #[serde(flatten)]
    summary: HostSummary,
    last_request: Option<Time>,
    /// The host has asked us to wait until then.
    hold_until: Option<Time>,
    /// The seconds between requests that its refusals have taught us.
    pace: Option<f64>,
    /// The same for all the hosts of its domain together.
    domain_pace: Option<f64>,
    /// Whether only a sample of its article pages is tried.
    spares_pages: bool,
    /// How many scheduled requests it may have in flight.
    concurrency: usize,
    robots: Vec<HostRobots>,
    /// Oldest first.
    days: Vec<HostDay>,
    feed_count: usize,
    /// The first 200.
    feeds: Vec<HostFeed>,
}

/// One origin's robots.txt, as far as it concerns us.
#[derive(Serialize, ToSchema)]
pub struct HostRobots {
    url: String,
    expires: Time,
    /// False while it cannot be read. Only its crawl-delay applies then.
    in_force: bool,
    crawl_delay: Option<f64>,
    /// Whether these are the rules for SereneReader, and not those for `*`.
    names_us: bool,
    rules: Vec<String>,
}

/// One kind of request on one day.
#[derive(Serialize, ToSchema)]
pub struct HostDay {
    /// In UTC, as in `2026-01-02`.
    day: String,
    /// Such as `feed`, `page`, `icon` or `robots`.
    kind: &'static str,
    #[serde(flatten)]
    counts: Counts,
}

#[derive(Serialize, ToSchema)]
pub struct HostFeed {
    id: u64,
    /// Only its origin and `/…`, unless the owner subscribes to it or it is in the catalogue.
    url: String,
    state: &'static str,
    /// The names of their accounts.
    subscribers: Vec<String>,
}

impl From<Tally> for Counts {
    fn from(tally: Tally) -> Counts {
        Counts {
            requests: tally.requests,
            not_modified: tally.not_modified,
            refused: tally.refused,
            unanswered: tally.unanswered,
            bytes: tally.bytes,
        }
    }
}

impl From<hosts::HostSummary> for HostSummary {
    fn from(host: hosts::HostSummary) -> HostSummary {
        HostSummary {
            host: host.name,
            paused: host.controls.paused,
            delay: host.controls.delay.map(|delay| delay.as_secs_f64()),
            counts: host.total.into(),
        }
    }
}

impl From<HostLists> for Hosts {
    fn from(lists: HostLists) -> Hosts {
        let each = |hosts: Vec<_>| hosts.into_iter().map(HostSummary::from).collect();
        Hosts {
            controlled: each(lists.controlled),
            busiest: each(lists.busiest),
            most_refusing: each(lists.most_refusing),
        }
    }
}

impl From<RobotsReport> for HostRobots {
    fn from(file: RobotsReport) -> HostRobots {
        HostRobots {
            url: file.url.into(),
            expires: Time(file.expires),
            in_force: file.in_force,
            crawl_delay: file.crawl_delay.map(|delay| delay.as_secs_f64()),
            names_us: file.names_us,
            rules: file.rules,
        }
    }
}

impl From<HostDetails> for Host {
    fn from(HostDetails { report, feeds }: HostDetails) -> Host {
        let summary = hosts::HostSummary {
            total: report.total(),
            name: report.name,
            controls: report.controls,
        };
        let days = report.days.into_iter().map(|(day, kind, tally)| HostDay {
            day: day.to_string(),
            kind: kind.name(),
            counts: tally.into(),
        });
        let feeds = feeds.into_iter().map(|feed| HostFeed {
            id: feed.id.0,
            url: feed.url,
            state: feed.state.name(),
            subscribers: feed.subscribers,
        });
        Host {
            summary: summary.into(),
            last_request: report.last_request.map(Time),
            hold_until: report.hold_until.map(Time),
            pace: report.pace.map(|gap| gap.as_secs_f64()),
            domain_pace: report.domain_pace.map(|(_, gap)| gap.as_secs_f64()),
            spares_pages: report.spares_pages,
            concurrency: report.concurrency,
            robots: report.robots.into_iter().map(Into::into).collect(),
            days: days.collect(),
            feed_count: report.feeds.len(),
            feeds: feeds.collect(),
        }
    }
}

/// List the hosts that are paused or slowed, that we load most, and that refuse us most (the owner only)
#[utoipa::path(get, path = "/hosts", responses((status = OK, body = Hosts)))]
pub async fn list_hosts(State(app): State<App>, caller: Caller) -> Result<Json<Hosts>> {
    Ok(Json(app.service.hosts(caller.id()).await?.into()))
}

/// Show what the bot has done at a host, and the rules and waits in force there (the owner only)
#[utoipa::path(get, path = "/hosts/{name}", responses((status = OK, body = Host)))]
pub async fn get_host(
    State(app): State<App>,
    caller: Caller,
    Path(name): Path<String>,
) -> Result<Json<Host>> {
    Ok(Json(app.service.host(caller.id(), &name).await?.into()))
}

/// What is left out stays as it is.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct HostEdit {
    paused: Option<bool>,
    /// Seconds between requests, up to a day. 0 takes the delay away.
    delay: Option<f64>,
    /// Read its robots.txt again now.
    #[serde(default)]
    reread_robots: bool,
}

/// Pause or slow the bot at a host, or have its robots.txt read again (the owner only)
#[utoipa::path(patch, path = "/hosts/{name}", request_body = HostEdit, responses((status = OK, body = Host)))]
pub async fn edit_host(
    State(app): State<App>,
    caller: Caller,
    Path(name): Path<String>,
    Body(edit): Body<HostEdit>,
) -> Result<Json<Host>> {
    let change = HostChange {
        paused: edit.paused,
        delay: edit.delay.map(Service::host_delay).transpose()?,
        reread_robots: edit.reread_robots,
    };
    app.service.change_host(caller.id(), &name, change).await?;
    Ok(Json(app.service.host(caller.id(), &name).await?.into()))
}
