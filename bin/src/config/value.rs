//! From a setting's text to its value. Each error says what would have been right.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use ipnet::IpNet;
use jiff::{Span, SpanRelativeTo};
use serene_transport::db::postgres::DatabaseUrl;
use tracing::level_filters::LevelFilter;
use url::{Host, Url};

const MAX_HOST_CONCURRENCY: usize = 64;

pub fn optional<T>(parse: fn(&str) -> Result<T>) -> impl Fn(&str) -> Result<Option<T>> {
    move |text| (!text.is_empty()).then(|| parse(text)).transpose()
}

/// Items apart by commas or spaces.
pub fn list<T>(parse: fn(&str) -> Result<T>) -> impl Fn(&str) -> Result<Vec<T>> {
    move |text| {
        let items = text.split(|c: char| c == ',' || c.is_whitespace());
        items.filter(|item| !item.is_empty()).map(parse).collect()
    }
}

pub fn one_of<T: Copy>(choices: &[(&str, T)]) -> impl Fn(&str) -> Result<T> {
    move |text| {
        let found = (choices.iter()).find(|(word, _)| word.eq_ignore_ascii_case(text));
        found.map(|(_, value)| *value).with_context(|| {
            let words: Vec<&str> = choices.iter().map(|(word, _)| *word).collect();
            format!("`{text}` is none of: {}", words.join(", "))
        })
    }
}

pub fn switch(text: &str) -> Result<bool> {
    match text.to_ascii_lowercase().as_str() {
        "on" | "true" | "yes" | "1" => Ok(true),
        "off" | "false" | "no" | "0" => Ok(false),
        _ => bail!("`{text}` is neither on nor off"),
    }
}

pub fn log_level(text: &str) -> Result<LevelFilter> {
    one_of(&[
        ("off", LevelFilter::OFF),
        ("error", LevelFilter::ERROR),
        ("warn", LevelFilter::WARN),
        ("info", LevelFilter::INFO),
        ("debug", LevelFilter::DEBUG),
        ("trace", LevelFilter::TRACE),
    ])(text)
}

pub fn path(text: &str) -> Result<PathBuf> {
    ensure!(!text.is_empty(), "the path is empty; name a directory");
    Ok(text.into())
}

pub fn socket_address(text: &str) -> Result<SocketAddr> {
    let port = text.strip_prefix("localhost:").unwrap_or(text);
    match port.parse() {
        Ok(port) => Ok((Ipv4Addr::LOCALHOST, port).into()),
        Err(_) => text.parse().map_err(|_| {
            anyhow!(
                "`{text}` is no address to listen on; give one such as 127.0.0.1:8080 or [::]:8080"
            )
        }),
    }
}

pub fn host_and_port(text: &str) -> Result<String> {
    let is_sound = |(host, port): (&str, &str)| {
        Host::parse(host).is_ok() && port.parse::<u16>().is_ok_and(|port| port != 0)
    };
    ensure!(
        text.rsplit_once(':').is_some_and(is_sound),
        "`{text}` is no host and port; give them as in node1.internal:8081"
    );
    Ok(text.to_owned())
}

pub fn database_url(text: &str) -> Result<DatabaseUrl> {
    Ok(text.parse()?)
}

pub fn ip(text: &str) -> Result<IpAddr> {
    let ip: IpAddr = (text.parse().ok())
        .with_context(|| format!("`{text}` is no IP address; give one such as 192.0.2.7"))?;
    ensure!(
        !ip.is_unspecified() && !ip.is_multicast(),
        "{ip} is no single machine's address; give one such as 192.0.2.7"
    );
    Ok(ip.to_canonical())
}

pub fn network(text: &str) -> Result<IpNet> {
    let network =
        (text.parse::<IpNet>().ok()).or_else(|| Some(text.parse::<IpAddr>().ok()?.into()));
    let network = network.with_context(|| {
        format!("`{text}` is no network; give one such as 192.168.1.0/24, or an IP address")
    })?;
    Ok(network.trunc())
}

pub fn origin(text: &str) -> Result<Url> {
    let url = Url::parse(text).ok().filter(|url| {
        let bare = format!("{}/", url.origin().ascii_serialization());
        matches!(url.scheme(), "http" | "https") && url.as_str() == bare
    });
    url.context("give an http or https origin with no path, such as https://reader.example")
}

pub fn contact(text: &str) -> Result<String> {
    let text = text.strip_prefix("mailto:").unwrap_or(text);
    let is_web = Url::parse(text).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
    let is_email = !text.contains(':')
        && (text.split_once('@')).is_some_and(|(name, host)| !name.is_empty() && !host.is_empty());
    let is_one_word = !text.contains(|c: char| c.is_whitespace() || c.is_control());
    ensure!(
        is_one_word && (is_web || is_email),
        "give an email address or an http or https address, such as bot@reader.example"
    );
    Ok(text.to_owned())
}

pub fn host_limits(text: &str) -> Result<BTreeMap<String, usize>> {
    let limit = |item: &str| {
        let (host, count) = item.split_once('=')?;
        let host = Host::parse(host.trim()).ok()?.to_string();
        let count = count.trim().parse().ok()?;
        let is_sound = !host.contains('*') && (1..=MAX_HOST_CONCURRENCY).contains(&count);
        is_sound.then_some((host, count))
    };
    let items = text.split(',').filter(|item| !item.trim().is_empty());
    let limits: Option<_> = items.map(limit).collect();
    limits.with_context(|| {
        format!(
            "give host names, with no scheme or port, and numbers from 1 to \
             {MAX_HOST_CONCURRENCY}, such as feeds.example=4"
        )
    })
}

pub fn count(text: &str) -> Result<usize> {
    text.parse()
        .ok()
        .context("give a whole number, such as 10000")
}

/// A month is 31 days and a year 366, so that nothing goes sooner than the operator meant.
pub fn retention(text: &str) -> Result<Option<Duration>> {
    if ["", "forever", "off"].contains(&text.to_ascii_lowercase().as_str()) {
        return Ok(None);
    }
    let period = text.parse::<Span>().ok().and_then(|span| {
        let days = i64::from(span.get_years()) * 366 + i64::from(span.get_months()) * 31;
        let rest = span.years(0).months(0);
        let rest = rest.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?;
        let period = Duration::try_from(rest + jiff::SignedDuration::from_hours(days * 24)).ok()?;
        // `6m` is six minutes, and would delete nearly everything.
        (period >= Duration::from_hours(24)).then_some(period)
    });
    period.map(Some).with_context(|| {
        format!(
            "`{text}` is no period of a day or more; give one such as 90d, 6mo or 2y, or forever"
        )
    })
}
