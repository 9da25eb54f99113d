//! `parse` and `robots`, which read a file and touch neither the data nor the network.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use serde_json::json;
use serene_core::address::Typed;
use serene_core::bot::lane::Kind;
use serene_core::bot::policy;
use serene_core::bot::robots::Rules;
use serene_core::content::parse_feed;

use super::input::{read_up_to, read_whole};
use super::show;
use crate::cli::terminal::{self, print};

/// Read a feed file as the bot would, and print it as JSON
#[derive(Args)]
#[command(after_help = "\
Example:
  serene parse feed.xml --url https://blog.example/feed.xml | jq '.entries[].title'")]
pub struct Parse {
    /// An RSS, RDF, Atom or JSON Feed file, or - for standard input
    file: PathBuf,
    /// The address that it came from, for resolving relative links
    #[arg(long)]
    url: String,
    /// The Content-Type that it came with
    #[arg(long, value_name = "TYPE")]
    content_type: Option<String>,
}

impl Parse {
    pub fn run(self) -> Result<()> {
        let url = Typed::parse(&self.url)?.address.public();
        let body = read_whole(&self.file, policy::FEED_MAX_BYTES)?;
        let feed = parse_feed(&body, &url, self.content_type.as_deref())
            .with_context(|| self.file.display().to_string())?;
        for warning in &feed.warnings {
            terminal::note(&format!("warning: {warning}"));
        }
        print(show::json_line(&feed.view())?)
    }
}

/// Tell what a robots.txt means for a scheduled request
#[derive(Args)]
#[command(after_help = "\
Example:
  serene robots robots.txt https://blog.example/posts/tides --kind page")]
pub struct Robots {
    /// A robots.txt file, or - for standard input
    file: PathBuf,
    /// The address to be requested
    url: String,
    /// What is at that address
    #[arg(long, value_enum, default_value_t = Requested::Feed)]
    kind: Requested,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Requested {
    Feed,
    Page,
    Icon,
}

impl Robots {
    pub fn run(self) -> Result<()> {
        let url = Typed::parse(&self.url)?.address.public();
        let kind = match self.kind {
            Requested::Feed => Kind::Feed,
            Requested::Page => Kind::Page,
            Requested::Icon => Kind::Icon,
        };
        // One byte more lets the parser see that the last line is cut off.
        let rules = Rules::parse(&read_up_to(&self.file, policy::ROBOTS_MAX_BYTES + 1)?);
        let allowed = rules.allows(kind, &url);
        let delay = rules.crawl_delay(kind).map(|delay| delay.as_secs_f64());
        let kind = kind.name();
        print(match (self.json, allowed, delay) {
            (true, ..) => show::json_line(&json!({"allowed": allowed, "crawl_delay": delay}))?,
            (_, false, _) => format!("Disallowed: this {kind} is not fetched\n"),
            (_, true, None) => format!("Allowed: this {kind} is fetched, with no crawl-delay\n"),
            (_, true, Some(delay)) => format!(
                "Allowed: this {kind} is fetched, at least {delay} s after the last request to its host\n"
            ),
        })
    }
}
