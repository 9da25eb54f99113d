//! Whether one large feed costs more than its size explains.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::prose::{ARTICLES, Vocabulary};
use crate::quantile;
use crate::serene::Serene;

const SITE: &str = "https://blog.example";
const PARSE: [&str; 4] = ["parse", "feed.xml", "--url", SITE];
const RUNS: usize = 3;

#[derive(clap::Parser)]
pub struct Options {
    /// Articles in the smaller of the two feeds
    #[arg(long, default_value_t = 1700)]
    entries: usize,
}

pub fn run(binary: &Path, Options { entries }: Options) -> Result<()> {
    ensure!(
        entries >= ARTICLES,
        "this needs at least {ARTICLES} entries"
    );
    let (serene, vocabulary) = (Serene::new(binary)?, Vocabulary::new());
    println!("| Entries | MB | CPU s | peak MB |\n|--:|--:|--:|--:|");
    for entries in [entries, 10 * entries] {
        let feed = vocabulary.articles(1, SITE, entries - ARTICLES);
        std::fs::write(serene.home.path().join("feed.xml"), &feed)?;
        let parsed: serde_json::Value = serde_json::from_slice(&serene.run(&PARSE)?.0)?;
        let found = parsed["entries"].as_array().map_or(0, Vec::len);
        ensure!(found == entries, "{found} entries, not {entries}");

        let costs = (0..RUNS).map(|_| serene.measure(&PARSE));
        let costs = costs.collect::<Result<Vec<_>>>()?;
        println!(
            "| {entries} | {:.0} | {:.2} | {:.0} |",
            feed.len() as f64 / 1e6,
            quantile(costs.iter().map(|it| it.cpu_seconds), 0.5),
            quantile(costs.iter().map(|it| it.peak_mb), 0.5),
        );
    }
    Ok(())
}
