//! Measures the real `serene` binary against publishers on loopback. See `docs/performance.md`.

mod client;
mod cluster;
mod farm;
mod household;
mod import;
mod latency;
mod million;
mod neighbours;
mod parse;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../it/harness/postgres.rs"]
mod postgres;
mod prose;
mod reader;
mod rules;
mod scaling;
mod serene;
mod side_by_side;
mod soak;
mod upgrade;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, Subcommand};

/// Measures SereneReader against publishers on loopback. Needs Linux.
#[derive(Parser)]
struct Arguments {
    /// What to measure [default: side-by-side]
    #[command(subcommand)]
    scenario: Option<Scenario>,
    /// The binary to measure
    #[arg(long, global = true, default_value = env!("CARGO_BIN_EXE_serene"))]
    serene: PathBuf,
    /// `cargo bench` passes this to every benchmark
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Scenario {
    /// Three rounds of refreshing, beside the time that curl needs only to transfer them
    SideBySide(side_by_side::Options),
    /// The cost per feed of those rounds, and again with ten times as many feeds
    Scaling(scaling::Options),
    /// The daemon with a million feeds, one huge host and many that are dead or hang
    Million(million::Options),
    /// Publishers that speak HTTPS and take their time to answer
    Latency(latency::Options),
    /// Memory and file size while unchanged feeds are refreshed again and again
    Soak(soak::Options),
    /// Disk and idle memory after a year in which entries arrive one at a time
    Household(household::Options),
    /// Lists and searches for one account with a million entries
    Reader(reader::Options),
    /// A hundred rules on new entries, and new rules on 100,000 stored ones
    Rules(rules::Options),
    /// An ordinary account's waits, while another and its publishers do their worst
    Neighbours(neighbours::Options),
    /// Pages and refreshes on PostgreSQL beside redb, and three nodes beside one
    Cluster(cluster::Options),
    /// Reading one large feed, and one ten times as large
    Parse(parse::Options),
    /// Opening a million entries that an earlier release stored
    Upgrade(upgrade::Options),
    /// Importing another reader's entries, and exporting them
    Import(import::Options),
}

fn main() -> Result<()> {
    let Arguments {
        scenario, serene, ..
    } = Arguments::parse();
    rlimit::increase_nofile_limit(u64::MAX)?;
    let defaults = || Scenario::SideBySide(side_by_side::Options::parse_from([""]));
    match scenario.unwrap_or_else(defaults) {
        Scenario::SideBySide(options) => side_by_side::run(&serene, options),
        Scenario::Scaling(options) => scaling::run(&serene, options),
        Scenario::Million(options) => million::run(&serene, options),
        Scenario::Latency(options) => latency::run(&serene, options),
        Scenario::Soak(options) => soak::run(&serene, options),
        Scenario::Household(options) => household::run(&serene, options),
        Scenario::Reader(options) => reader::run(&serene, options),
        Scenario::Rules(options) => rules::run(&serene, options),
        Scenario::Neighbours(options) => neighbours::run(&serene, options),
        Scenario::Cluster(options) => cluster::run(&serene, options),
        Scenario::Parse(options) => parse::run(&serene, options),
        Scenario::Upgrade(options) => upgrade::run(&serene, options),
        Scenario::Import(options) => import::run(&serene, options),
    }
}

/// The value that this share of the samples does not exceed.
fn quantile(samples: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut samples: Vec<f64> = samples.into_iter().collect();
    samples.sort_by(f64::total_cmp);
    let rank = (samples.len() as f64 * share).ceil() as usize;
    samples.get(rank.max(1) - 1).copied().unwrap_or(f64::NAN)
}
