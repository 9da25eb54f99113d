//! What an operator may ask about one host, and may order there (H7).

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::address::Typed;
use crate::bot::fetch;
use crate::bot::lane::Kind;
use crate::bot::records::{Controls, Day, FeedId, HostKey, Tally};
use crate::time::Wall;

/// A host's name, in lower case and ASCII.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HostName(Url);

/// It never repeats the text, which may hold a password.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("that is not the name of one host; give one such as blog.example, or an address on it")]
pub struct BadHostName;

/// What is `None` stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HostChange {
    pub paused: Option<bool>,
    /// Zero takes the delay away.
    pub delay: Option<Duration>,
    pub reread_robots: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HostReport {
    pub name: String,
    pub controls: Controls,
    pub last_request: Option<Wall>,
    pub hold_until: Option<Wall>,
    /// The gap between requests that its refusals have taught us.
    pub pace: Option<Duration>,
    /// Its domain, if the hosts of that are paced together, and their gap.
    pub domain_pace: Option<(String, Duration)>,
    /// Whether only a sample of its article pages is tried.
    pub spares_pages: bool,
    /// How many scheduled requests it may have in flight.
    pub concurrency: usize,
    pub robots: Vec<RobotsReport>,
    /// Oldest first.
    pub days: Vec<(Day, Kind, Tally)>,
    /// The feeds with subscribers whose next request goes there.
    pub feeds: Vec<FeedId>,
}

/// One origin's robots.txt, as far as it concerns us.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RobotsReport {
    pub url: Url,
    /// From then on it is read again before the next request.
    pub expires: Wall,
    /// False while it cannot be read. Only its crawl-delay applies then.
    pub in_force: bool,
    pub crawl_delay: Option<Duration>,
    /// Whether these are the rules for our name, and not those for `*`.
    pub names_us: bool,
    /// As in `Disallow: /private`, strongest first.
    pub rules: Vec<String>,
}

impl HostName {
    /// Reads a name, or takes it from an address. A port makes no other host.
    pub fn parse(text: &str) -> Result<HostName, BadHostName> {
        let bracketed = text.trim().parse::<std::net::Ipv6Addr>();
        let text = bracketed.map_or_else(|_| text.to_owned(), |ip| format!("[{ip}]"));
        let typed = Typed::parse(&text).map_err(|_| BadHostName)?;
        let name = fetch::name_of(typed.address.expose());
        let url = Url::parse(&format!("https://{name}/")).ok();
        (url.filter(|_| !name.contains(['*', ','])).map(HostName)).ok_or(BadHostName)
    }

    pub fn key(&self) -> HostKey {
        HostKey::of(&self.0)
    }

    pub(crate) fn url(&self) -> &Url {
        &self.0
    }

    pub(crate) fn usual_origins(&self) -> impl Iterator<Item = Url> {
        let origin = move |scheme| Url::parse(&format!("{scheme}://{self}/")).ok();
        ["http", "https"].into_iter().filter_map(origin)
    }
}

impl fmt::Display for HostName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(fetch::name_of(&self.0))
    }
}

impl HostReport {
    pub fn total(&self) -> Tally {
        self.days.iter().map(|(.., tally)| *tally).sum()
    }

    /// The share of feed requests that got a 304, as a percentage.
    pub fn percent_not_modified(&self) -> Option<u64> {
        let feeds = self.days.iter().filter(|(_, kind, _)| *kind == Kind::Feed);
        let feeds: Tally = feeds.map(|(.., tally)| *tally).sum();
        feeds.percent_not_modified()
    }
}
