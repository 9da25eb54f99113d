//! The owner sees what the bot does at each host, and pauses or slows it there (H7).

use std::time::Duration;

use askama::Template;
use axum::extract::{Form, Path, Query};
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;
use serene_core::bot::hosts::{HostChange, HostName, HostReport};
use serene_core::bot::policy;
use serene_core::bot::records::Activity;
use serene_core::library::hosts::{HostFeed, HostLists};

use crate::app::{HostDetails, Service};
use crate::http::web::language::bot::Words;
use crate::http::web::language::{Message, Translate, t};
use crate::http::web::problem::{self, Problem, Result};
use crate::http::web::reader::Reader;
use crate::http::web::view::{self, Spot, When, words};

#[derive(Template)]
#[template(path = "settings/hosts.html")]
struct Hosts<'a> {
    reader: &'a Reader,
    lists: HostLists,
    name: &'a str,
    error: Option<Problem>,
}

#[derive(Template)]
#[template(path = "settings/host.html")]
struct Host<'a> {
    reader: &'a Reader,
    report: &'a HostReport,
    feeds: &'a [HostFeed],
}

#[derive(Deserialize)]
pub struct LookUp {
    name: Option<String>,
}

/// Each of the page's forms sends one of these.
#[derive(Deserialize)]
pub struct Order {
    paused: Option<bool>,
    delay: Option<String>,
    #[serde(default)]
    reread_robots: bool,
}

impl Host<'_> {
    fn unchanged_share(&self) -> String {
        let percent = self.report.percent_not_modified();
        percent.map_or(t("none").to_string(), |percent| format!("{percent}%"))
    }

    fn delay_field(&self) -> String {
        let delay = self.report.controls.delay;
        delay.map_or(String::new(), |delay| delay.as_secs_f64().to_string())
    }

    fn feeds_left_out(&self) -> usize {
        self.report.feeds.len() - self.feeds.len()
    }
}

/// The time between requests. A fraction of a second is not rounded away to none.
fn gap(gap: &Duration) -> Message {
    words::span(Duration::from_secs(1).max(*gap))
}

fn path(name: &str) -> String {
    format!("/hosts/{}", name.replace('[', "%5B").replace(']', "%5D"))
}

pub async fn list(reader: Reader, Query(LookUp { name }): Query<LookUp>) -> Result {
    reader.must_be_owner()?;
    let error = match name.as_deref().map(HostName::parse) {
        Some(Ok(name)) => return Ok(Redirect::to(&path(&name.to_string())).into_response()),
        Some(Err(_)) => Some(Problem::invalid(t("hosts-bad-name"))),
        None => None,
    };
    let hosts = Hosts {
        reader: &reader,
        lists: reader.service().hosts(reader.id()).await?,
        name: name.as_deref().unwrap_or_default(),
        error,
    };
    let page = reader.show(t("hosts"), Spot::Settings, &hosts).await?;
    Ok(problem::answer(page, hosts.error.as_ref()))
}

pub async fn show(reader: Reader, Path(name): Path<String>) -> Result {
    let HostDetails { report, feeds } = reader.service().host(reader.id(), &name).await?;
    let host = Host {
        reader: &reader,
        report: &report,
        feeds: &feeds,
    };
    reader.show(&report.name, Spot::Settings, &host).await
}

pub async fn change(reader: Reader, Path(name): Path<String>, Form(order): Form<Order>) -> Result {
    let seconds = |text: String| words::filled(&text).map_or(Ok(0.0), |text| text.parse());
    let delay = order.delay.map(|text| seconds(text).unwrap_or(f64::NAN));
    let change = HostChange {
        paused: order.paused,
        delay: delay.map(Service::host_delay).transpose()?,
        reread_robots: order.reread_robots,
    };
    let service = reader.service();
    service.change_host(reader.id(), &name, change).await?;
    let notice = match (change.paused, change.delay) {
        (Some(true), _) => t("host-was-paused"),
        (Some(false), _) => t("host-was-resumed"),
        (None, Some(_)) => t("host-delay-saved"),
        (None, None) => t("host-robots-asked"),
    };
    Ok(reader.done(reader.here.clone(), notice))
}
