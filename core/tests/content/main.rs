//! Everything that reads a publisher's bytes. The files under `cases/` were written for this
//! project, and their answers are model-labelled.

mod addresses;
mod articles;
mod damage;
mod dates;
mod display;
mod encodings;
mod expansion;
mod expect;
mod exports;
mod fields;
mod formats;
mod html;
mod hubs;
mod identity;
mod limits;
mod opml;
mod order;
mod pages;
mod properties;
mod queries;
mod robots;

use std::path::PathBuf;

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use serene_core::content::{Feed, FeedError, parse_feed};

#[expect(clippy::disallowed_methods, reason = "the cases are files")]
fn file(kind: &str, name: &str) -> Vec<u8> {
    let path = PathBuf::from_iter([env!("CARGO_MANIFEST_DIR"), "tests/cases", kind, name]);
    std::fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn cases(kind: &str) -> Vec<Value> {
    let cases: Vec<Value> = serde_json::from_slice(&file(kind, "cases.json")).unwrap();
    assert!(!cases.is_empty());
    cases
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(9309),
        failure_persistence: None,
        ..Config::default()
    }
}

const FEED_URL: &str = "https://blog.example/news/feed.xml";

fn parse(body: impl AsRef<[u8]>) -> Result<Feed, FeedError> {
    parse_feed(body.as_ref(), &FEED_URL.parse().unwrap(), None)
}

/// An RSS feed around these items, with the usual prefixes declared.
fn rss(items: &str) -> String {
    format!(
        r#"<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom"
        xmlns:content="http://purl.org/rss/1.0/modules/content/"
        xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:media="http://search.yahoo.com/mrss/"
        xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"><channel>{items}</channel></rss>"#
    )
}

fn atom(entries: &str) -> String {
    format!(r#"<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>"#)
}
