//! What the rules mean for one request.

use std::time::Duration;

use url::{Position, Url};

use super::{Rules, normalize, sign};
use crate::bot::lane::Kind;
use crate::bot::policy::FEED_CRAWL_DELAY_MAX;

/// The most bytes of an address that one verdict searches, over all wildcard rules: enough for
/// 10,000 of them and a 400-byte address. Past it we refuse, which breaks no promise.
const SEARCH_BUDGET: usize = 4 << 20;

pub(super) enum Decision<'a> {
    /// The strongest rule that matches, with its sign.
    Rule(&'a str),
    NoRule,
    TooCostly,
}

impl Rules {
    /// Pages, icons and hubs obey either group. Feeds obey only a group that names us.
    pub fn allows(&self, kind: Kind, url: &Url) -> bool {
        match self.decide(kind, url) {
            Decision::Rule(rule) => rule.starts_with(sign(true)),
            Decision::NoRule => true,
            Decision::TooCostly => false,
        }
    }

    pub(super) fn decide(&self, kind: Kind, url: &Url) -> Decision<'_> {
        let binds = match kind {
            Kind::Feed => self.names_us,
            Kind::Page | Kind::Icon | Kind::Hub => true,
            Kind::Robots | Kind::Service => false,
        };
        if !binds || self.rules.is_empty() {
            return Decision::NoRule;
        }
        let mut path = String::new();
        normalize(&url[Position::BeforePath..Position::AfterQuery], &mut path);
        if path == "/robots.txt" {
            return Decision::NoRule;
        }
        let mut searched = 0;
        for rule in self.rules.lines() {
            if matches(rule.get(1..).unwrap_or_default(), &path, &mut searched) {
                return Decision::Rule(rule);
            }
            if searched > SEARCH_BUDGET {
                return Decision::TooCostly;
            }
        }
        Decision::NoRule
    }

    /// The delay as it applies to this kind of request.
    pub fn crawl_delay(&self, kind: Kind) -> Option<Duration> {
        let delay = Duration::from_millis(self.delay_millis?);
        match kind {
            Kind::Feed => Some(delay.min(FEED_CRAWL_DELAY_MAX)),
            Kind::Page | Kind::Icon | Kind::Hub => Some(delay),
            Kind::Robots | Kind::Service => None,
        }
    }
}

/// Taking each piece between stars at its first occurrence is never wrong, so nothing backtracks.
fn matches(pattern: &str, path: &str, searched: &mut usize) -> bool {
    let anchored = pattern.strip_suffix('$');
    let mut pieces = anchored.unwrap_or(pattern).split('*');
    let Some(mut rest) = pieces.next().and_then(|first| path.strip_prefix(first)) else {
        return false;
    };
    let Some(last) = pieces.next_back() else {
        return anchored.is_none() || rest.is_empty();
    };
    *searched += rest.len();
    for piece in pieces {
        match rest.split_once(piece) {
            Some((_, after)) => rest = after,
            None => return false,
        }
    }
    match anchored {
        Some(_) => rest.ends_with(last),
        None => rest.contains(last),
    }
}
