//! Which lines of a file decide a verdict, and which have no effect, for a publisher to read.

use std::collections::BTreeMap;

use url::Url;

use super::Rules;
use super::lines::{self, Directive, Line};
use super::verdict::Decision;
use crate::bot::lane::Kind;

/// A file's rules, with the lines that they came from. Lines count from 1.
pub struct Explained {
    pub rules: Rules,
    /// The line that sets the crawl-delay.
    pub delay_line: Option<usize>,
    /// In order, without comments and `User-agent` lines.
    pub ignored: Vec<(usize, Ignored)>,
    rule_lines: BTreeMap<String, usize>,
}

/// Why a line has no effect on us. The likeliest mistakes come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ignored {
    /// A delay that is no number, or a pattern that no path can match.
    BadValue,
    /// No `User-agent` line comes before it.
    NoGroup,
    /// It is for `*`, and another group names us.
    Replaced,
    /// It is not `Allow`, `Disallow` or `Crawl-delay`.
    Unknown,
    OtherAgent,
}

/// What decided whether a request is allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    Line(usize),
    NoMatch,
    /// A rule for `*` disallows the address, but those do not bind feeds.
    FeedsExempt,
    /// The wildcard rules would take too long to search.
    TooCostly,
}

impl Explained {
    pub fn parse(body: &[u8]) -> Explained {
        let mut explained = Explained {
            rules: Rules::parse(body),
            delay_line: None,
            ignored: Vec::new(),
            rule_lines: BTreeMap::new(),
        };
        lines::read(body, |line| {
            let number = line.number;
            if let Err(why) = explained.take_in(line) {
                explained.ignored.push((number, why));
            }
        });
        explained
    }

    fn take_in(&mut self, line: Line) -> Result<(), Ignored> {
        let applies = match line.group {
            None => Err(Ignored::NoGroup),
            Some(group) if group.us || group.anyone && !self.rules.names_us => Ok(()),
            Some(group) if group.anyone => Err(Ignored::Replaced),
            Some(_) => Err(Ignored::OtherAgent),
        };
        match line.directive {
            Directive::UserAgent => {}
            Directive::Unknown => return Err(Ignored::Unknown),
            Directive::Delay(millis) => {
                applies?;
                if Some(millis.ok_or(Ignored::BadValue)?) == self.rules.delay_millis {
                    self.delay_line.get_or_insert(line.number);
                }
            }
            Directive::Rule { allows, pattern } => {
                applies?;
                if pattern.starts_with(|first| !matches!(first, '/' | '*')) {
                    return Err(Ignored::BadValue);
                }
                let rule = format!("{}{pattern}", super::sign(allows));
                self.rule_lines.entry(rule).or_insert(line.number);
            }
        }
        Ok(())
    }

    pub fn ground(&self, kind: Kind, url: &Url) -> Ground {
        match self.rules.decide(kind, url) {
            Decision::Rule(rule) => {
                let line = self.rule_lines.get(rule);
                line.map_or(Ground::NoMatch, |number| Ground::Line(*number))
            }
            Decision::TooCostly => Ground::TooCostly,
            Decision::NoRule if !self.rules.allows(Kind::Page, url) => Ground::FeedsExempt,
            Decision::NoRule => Ground::NoMatch,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ground(file: &Explained, kind: Kind, path: &str) -> Ground {
        let url = format!("https://blog.example{path}");
        file.ground(kind, &url.parse().unwrap())
    }

    #[test]
    fn every_line_either_counts_or_is_ignored_for_a_reason() {
        let lines = [
            "Disallow: /early",
            "User-agent: *",
            "Disallow: /",
            "# A comment",
            "User-agent: SereneReaderBot",
            "Disallow: /",
            "User-agent: SereneReader",
            "Disallow: /drafts",
            "Allow: /drafts/*.xml",
            "Disallow: https://blog.example/old",
            "Crawl-delay: 10s",
            "Crawl-delay: 5",
            "Disalow: /typo",
            "Disallow:",
        ];
        for line_end in ["\n", "\r\n", "\r"] {
            let file = Explained::parse(lines.join(line_end).as_bytes());
            let ignored = [
                (1, Ignored::NoGroup),
                (3, Ignored::Replaced),
                (6, Ignored::OtherAgent),
                (10, Ignored::BadValue),
                (11, Ignored::BadValue),
                (13, Ignored::Unknown),
            ];
            assert_eq!(
                (&file.ignored[..], file.delay_line),
                (&ignored[..], Some(12))
            );
            assert_eq!(ground(&file, Kind::Page, "/drafts/a"), Ground::Line(8));
            assert_eq!(ground(&file, Kind::Feed, "/drafts/a.xml"), Ground::Line(9));
            assert_eq!(ground(&file, Kind::Feed, "/old"), Ground::NoMatch);
        }
    }

    #[test]
    fn a_feed_is_said_to_be_exempt_from_the_rules_for_anyone() {
        let file = Explained::parse(b"User-agent: *\nDisallow: /feed");
        assert_eq!(ground(&file, Kind::Feed, "/feed"), Ground::FeedsExempt);
        assert_eq!(ground(&file, Kind::Icon, "/feed"), Ground::Line(2));
    }
}
