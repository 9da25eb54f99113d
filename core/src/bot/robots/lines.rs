//! What each line of a file says, and to whom.

use percent_encoding::{AsciiSet, percent_encode};
use robotstxt::matcher::{LongestMatchRobotsMatchStrategy, RobotsMatcher};
use robotstxt::parser::RobotsTxtParser;

use super::normalize;
use crate::bot::policy::{BOT_NAME, CRAWL_DELAY_MAX, ROBOTS_MAX_BYTES};

/// Only its line splitter is used, which does not depend on the handler.
type LineParser<'a> = RobotsTxtParser<'a, RobotsMatcher<'a, LongestMatchRobotsMatchStrategy>>;

pub(super) struct Line {
    /// Counted from 1.
    pub(super) number: usize,
    /// `None` before the first `User-agent` line.
    pub(super) group: Option<Agents>,
    pub(super) directive: Directive,
}

/// Whom a group's `User-agent` lines name.
#[derive(Clone, Copy, Default)]
pub(super) struct Agents {
    pub(super) us: bool,
    pub(super) anyone: bool,
}

pub(super) enum Directive {
    UserAgent,
    /// An empty pattern matches nothing.
    Rule {
        allows: bool,
        pattern: String,
    },
    /// In milliseconds, if the value is a number.
    Delay(Option<u64>),
    Unknown,
}

/// Hands over every line but blank ones and comments.
pub(super) fn read(body: &[u8], mut take: impl FnMut(Line)) {
    let text = ascii(whole_lines(body));
    let (mut group, mut listing_agents) = (None::<Agents>, false);
    for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let line = line.trim();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let (key, value, _) = LineParser::parse_key_value(line);
        let key = key.replace(['-', '_', ' '], "").to_ascii_lowercase();
        let directive = match key.as_str() {
            "useragent" => {
                let mut agents = group.filter(|_| listing_agents).unwrap_or_default();
                agents.us |= agent(value).eq_ignore_ascii_case(BOT_NAME);
                agents.anyone |= agent(value) == "*";
                group = Some(agents);
                Directive::UserAgent
            }
            "allow" | "disallow" => Directive::Rule {
                allows: key == "allow",
                pattern: pattern(value),
            },
            "crawldelay" => Directive::Delay(millis(value)),
            _ => Directive::Unknown,
        };
        if !matches!(directive, Directive::Unknown) {
            listing_agents = matches!(directive, Directive::UserAgent);
        }
        take(Line {
            number,
            group,
            directive,
        });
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
