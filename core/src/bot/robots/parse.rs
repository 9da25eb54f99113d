//! R1: from a file's lines to the one group that applies to us.

use std::cmp::Reverse;

use percent_encoding::{AsciiSet, percent_encode};
use robotstxt::matcher::{LongestMatchRobotsMatchStrategy, RobotsMatcher};
use robotstxt::parser::RobotsTxtParser;

use super::{Rules, normalize};
use crate::bot::policy::{BOT_NAME, CRAWL_DELAY_MAX, ROBOTS_MAX_BYTES};

/// Only its line splitter is used, which does not depend on the handler.
type LineParser<'a> = RobotsTxtParser<'a, RobotsMatcher<'a, LongestMatchRobotsMatchStrategy>>;

/// Everything said to one agent, from all the groups that name it.
#[derive(Default)]
struct Group {
    is_named: bool,
    /// Whether the lines being read belong to it.
    is_open: bool,
    rules: Vec<(bool, String)>,
    delay_millis: Option<u64>,
}

impl Rules {
    /// R1.
    pub fn parse(body: &[u8]) -> Rules {
        let (mut ours, mut anyones) = (Group::default(), Group::default());
        let mut listing_agents = false;
        for line in ascii(whole_lines(body)).split(['\n', '\r']) {
            let (key, value, _) = LineParser::parse_key_value(line.trim());
            let key = key.replace(['-', '_', ' '], "").to_ascii_lowercase();
            if key == "useragent" {
                for (group, name) in [(&mut ours, BOT_NAME), (&mut anyones, "*")] {
                    let matches = agent(value).eq_ignore_ascii_case(name);
                    group.is_open = matches || (group.is_open && listing_agents);
                    group.is_named |= matches;
                }
                listing_agents = true;
            } else if matches!(key.as_str(), "allow" | "disallow" | "crawldelay") {
                listing_agents = false;
                for group in [&mut ours, &mut anyones].into_iter().filter(|g| g.is_open) {
                    if key == "crawldelay" {
                        group.delay_millis = group.delay_millis.max(millis(value));
                    } else if !value.is_empty() {
                        group.rules.push((key == "allow", pattern(value)));
                    }
                }
            }
        }
        let names_us = ours.is_named;
        let mut group = if names_us { ours } else { anyones };
        // The longest pattern wins, and Allow wins a tie.
        group.rules.sort();
        group.rules.dedup();
        group
            .rules
            .sort_by_key(|(allows, pattern)| Reverse((pattern.len(), *allows)));
        let lines = group.rules.iter();
        let lines =
            lines.flat_map(|(allows, pattern)| [if *allows { "+" } else { "-" }, pattern, "\n"]);
        Rules {
            names_us,
            rules: lines.collect(),
            delay_millis: group.delay_millis,
        }
    }
}

/// Half a rule means something else than the whole, so a line that the limit cuts is dropped.
fn whole_lines(body: &[u8]) -> &[u8] {
    match body.get(..ROBOTS_MAX_BYTES) {
        Some(read) => &read[..memchr::memrchr2(b'\n', b'\r', read).unwrap_or(0)],
        None => body,
    }
}

/// Rules are about bytes, so those that are not ASCII are escaped, whatever they encode.
fn ascii(body: &[u8]) -> String {
    let escape = |bytes: &[u8]| percent_encode(bytes, &AsciiSet::EMPTY).to_string();
    match encoding_rs::Encoding::for_bom(body) {
        Some((encoding, _)) => escape(encoding.decode(body).0.as_bytes()),
        None => escape(body),
    }
}

/// The product token that starts a `User-agent` value: `SereneReader/1.0` names `SereneReader`.
fn agent(value: &str) -> &str {
    let word = value.split([' ', '\t']).next().unwrap_or(value);
    if word == "*" {
        return word;
    }
    let ends_token = |c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_');
    word.split(ends_token).next().unwrap_or(word)
}

fn pattern(value: &str) -> String {
    let (open, anchor) = value
        .strip_suffix('$')
        .map_or((value, ""), |open| (open, "$"));
    let mut pattern = String::with_capacity(value.len());
    for (index, piece) in open.split('*').enumerate() {
        if index > 0 {
            pattern.push('*');
        }
        normalize(piece, &mut pattern);
    }
    pattern + anchor
}

/// Decimal seconds, rounded up. Read as digits, because 1.1 has no exact binary form.
fn millis(value: &str) -> Option<u64> {
    let (whole, fraction) = value.split_once('.').unwrap_or((value, ""));
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    if !is_digits(whole) || !is_digits(fraction) || whole.len() + fraction.len() == 0 {
        return None;
    }
    let (thousandths, beyond) = fraction.split_at(fraction.len().min(3));
    let millis: u64 = format!("{whole}{thousandths:0<3}")
        .parse()
        .unwrap_or(u64::MAX);
    let rounding = u64::from(beyond.bytes().any(|digit| digit != b'0'));
    Some(
        millis
            .saturating_add(rounding)
            .min(CRAWL_DELAY_MAX.as_secs() * 1000),
    )
}
