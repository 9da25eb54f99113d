use std::time::Duration;

use proptest::prelude::*;
use serene_core::bot::lane::Kind;
use serene_core::bot::policy::{CRAWL_DELAY_MAX, ROBOTS_MAX_BYTES};
use serene_core::bot::robots::Rules;

use crate::{cases, seeded};

fn allows(file: impl AsRef<[u8]>, kind: Kind, path: &str) -> bool {
    let url = format!("https://blog.example{path}").parse().unwrap();
    Rules::parse(file.as_ref()).allows(kind, &url)
}

#[test]
fn the_cases() {
    for case in cases("robots") {
        let rules = Rules::parse(case["robots"].as_str().unwrap().as_bytes());
        let kinds = [Kind::Feed, Kind::Page, Kind::Icon];
        let kind = kinds
            .into_iter()
            .find(|k| case["kind"] == k.name())
            .unwrap();
        let url = case["url"].as_str().unwrap().parse().unwrap();
        assert_eq!(
            rules.allows(kind, &url),
            case["allowed"],
            "{}",
            case["name"]
        );
        let delay = rules.crawl_delay(kind).map(|delay| delay.as_secs_f64());
        assert_eq!(delay, case["crawl_delay"].as_f64(), "{}", case["name"]);
    }
}

#[test]
fn groups() {
    for (file, page, feed) in [
        ("User-agent: *\nDisallow: /", false, true),
        (
            "User-agent: *\nDisallow: /\nUser-agent: serenereader",
            true,
            true,
        ),
        (
            "User-agent: A\nUser-agent: SereneReader\nUser-agent: B\nDisallow: /",
            false,
            false,
        ),
        (
            "User-agent: SereneReader\nCrawl-delay: 1\nUser-agent: B\nDisallow: /",
            true,
            true,
        ),
        (
            "User-agent: SereneReader\nDisallow:\nUser-agent: B\nDisallow: /",
            true,
            true,
        ),
        (
            "User-agent: SereneReader\nAllow: /x\n\nUser-agent: SereneReader\nDisallow: /",
            false,
            false,
        ),
        (
            "User-agent: SereneReader2\nUser-agent: Serene\nDisallow: /",
            true,
            true,
        ),
        (
            "User-agent: *\rDisallow: /\rAllowed-hosts: /post",
            false,
            true,
        ),
        (
            "  USER-AGENT\t: SereneReader # us\n\tdisallow\t:\t/post # this",
            false,
            false,
        ),
        ("Disallow: /", true, true),
    ] {
        assert_eq!(allows(file, Kind::Page, "/post"), page, "{file:?}");
        assert_eq!(allows(file, Kind::Feed, "/post"), feed, "{file:?}");
    }
}

#[test]
fn spellings_of_one_address() {
    for (pattern, path, matches) in [
        (&b"/a b"[..], "/a%20b", true),
        (b"/a%2Ab", "/a*b", true),
        (b"/a%2Ab", "/axb", false),
        (b"/a$b", "/a$b", true),
        (b"/a%2Fb", "/a/b", false),
        (b"/caf\xe9", "/caf%e9", true),
        (b"/?q='", "/?q='", true),
        (b"/a$", "/a#part", true),
        (b"/", "/robots.txt", false),
    ] {
        let file = [b"User-agent: *\nDisallow: ", pattern].concat();
        assert_eq!(!allows(file, Kind::Page, path), matches, "{path}");
    }
}

#[test]
fn delays() {
    let millis = |count| Some(Duration::from_millis(count));
    for (value, expected) in [
        ("1.1", millis(1100)),
        (".5", millis(500)),
        ("0.0001", millis(1)),
        ("2.5000", millis(2500)),
        ("5\nCrawl-delay: soon\nCrawl-delay: 2", millis(5000)),
        ("99999999999999999999999", Some(CRAWL_DELAY_MAX)),
        ("-1", None),
        ("NaN", None),
        (".", None),
        ("", None),
    ] {
        let rules = Rules::parse(format!("User-agent: *\nCrawl-delay: {value}").as_bytes());
        assert_eq!(rules.crawl_delay(Kind::Page), expected, "{value}");
    }
}

#[test]
fn a_rule_that_the_limit_cuts_is_dropped() {
    let (head, cut) = ("User-agent: *\nDisallow: /a\n", "\nDisallow: /");
    let padding = "#".repeat(ROBOTS_MAX_BYTES - head.len() - cut.len());
    let file = format!("{head}{padding}{cut}private\nDisallow: /b\n");
    assert!(!allows(&file, Kind::Page, "/a"));
    assert!(allows(&file, Kind::Page, "/b"));
}

#[test]
fn a_verdict_that_would_cost_too_much_is_a_refusal() {
    let rules: String = (0..5000).map(|n| format!("Disallow: *x{n}y\n")).collect();
    let file = format!("User-agent: *\n{rules}");
    assert!(allows(&file, Kind::Page, &"/x".repeat(200)));
    assert!(!allows(&file, Kind::Page, &"/x".repeat(4000)));
}

fn brute_force(pattern: &[u8], path: &[u8]) -> bool {
    match pattern {
        [] => true,
        [b'$'] => path.is_empty(),
        [b'*', rest @ ..] => (0..=path.len()).any(|skip| brute_force(rest, &path[skip..])),
        [first, rest @ ..] => path.first() == Some(first) && brute_force(rest, &path[1..]),
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn agrees_with_brute_force(
        rules in prop::collection::vec((any::<bool>(), "[/*][ab/*]{0,5}\\$?"), 0..6),
        path in "/[ab/]{0,7}",
    ) {
        let line = |(allow, pattern): &(bool, String)| {
            format!("{}: {pattern}\n", if *allow { "Allow" } else { "Disallow" })
        };
        let file = "User-agent: *\n".to_owned() + &rules.iter().map(line).collect::<String>();
        let matching = rules.iter().filter(|rule| brute_force(rule.1.as_bytes(), path.as_bytes()));
        let winner = matching.map(|(allow, pattern)| (pattern.len(), *allow)).max();
        prop_assert_eq!(allows(file, Kind::Page, &path), winner.is_none_or(|(_, allow)| allow));
    }
}
