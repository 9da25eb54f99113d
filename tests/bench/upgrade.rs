//! Opening a large data directory that an earlier release wrote.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Parser;
use serde_json::Value;

use crate::farm::{Farm, Plan};
use crate::serene::{REFRESH, Serene};

/// The feeds whose entries are compared one by one.
const SAMPLES: usize = 20;

#[derive(Parser)]
pub struct Options {
    /// The binary of the earlier release
    #[arg(long)]
    old: PathBuf,
    #[arg(long, default_value_t = 2_000)]
    feeds: usize,
    /// In each feed
    #[arg(long, default_value_t = 500)]
    entries: usize,
}

pub fn run(binary: &Path, options: Options) -> Result<()> {
    let Options {
        old,
        feeds,
        entries,
    } = options;
    let farm = Farm::start(Plan {
        full_feeds: feeds,
        short_entries: Some(entries),
        ..Plan::default()
    })?;
    let old = Serene::new(&old)?;
    old.import(farm.urls(feeds))?;
    let fetching = old.measure(&REFRESH)?;
    let (before, old_mb) = (sample(&old, feeds)?, old.disk_mb());

    let new = old.run_by(binary)?;
    let upgrade = new.measure(&["status"])?;
    new.expect_entries(feeds * entries)?;
    ensure!(sample(&new, feeds)? == before, "the entries differ");
    new.run(&["check"])?;
    println!(
        "{} entries: upgraded in {:.0} s ({:.0} s of CPU, {:.1} times what fetching them took) \
         and {:.0} MB; {old_mb:.0} MB of disk became {:.0}",
        feeds * entries,
        upgrade.seconds,
        upgrade.cpu_seconds,
        upgrade.cpu_seconds / fetching.cpu_seconds,
        upgrade.peak_mb,
        new.disk_mb(),
    );
    Ok(())
}

/// The fields that every release prints, for the entries of some feeds.
fn sample(serene: &Serene, feeds: usize) -> Result<Vec<[Value; 7]>> {
    let mut sample = Vec::new();
    for feed in (1..=feeds).step_by((feeds / SAMPLES).max(1)) {
        let (json, _) = serene.run(&["entries", &feed.to_string(), "--json"])?;
        let fields = ["id", "feed", "url", "title", "published", "image", "read"];
        let entries: Vec<Value> = serde_json::from_slice(&json)?;
        sample.extend(
            entries
                .iter()
                .map(|entry| fields.map(|field| entry[field].clone())),
        );
    }
    Ok(sample)
}
