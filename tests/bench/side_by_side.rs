//! `serene refresh` beside curl, which only transfers the same bytes and stores nothing.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::farm::{Farm, NEWS_EVERY, Plan};
use crate::prose::ARTICLES;
use crate::quantile;
use crate::serene::{Cost, REFRESH, Serene};

pub const ROUNDS: [&str; 3] = ["cold", "unchanged", "a tenth changed"];

#[derive(clap::Parser)]
pub struct Options {
    /// Feeds of 20 articles, each on a host of its own
    #[arg(long, default_value_t = 2000)]
    feeds: usize,
    /// Repeat, and report medians
    #[arg(long, default_value_t = 3)]
    runs: usize,
}

pub struct Sample {
    curl: Cost,
    pub ours: Cost,
    disk_mb: f64,
}

pub fn run(binary: &Path, Options { feeds, runs }: Options) -> Result<()> {
    let samples = sample(binary, feeds, runs)?;
    println!("| Round | curl s | serene s | × curl | CPU s | peak MB | disk MB |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (round, samples) in ROUNDS.iter().zip(samples) {
        let median = |figure: fn(&Sample) -> f64| quantile(samples.iter().map(figure), 0.5);
        let (curl, ours) = (median(|it| it.curl.seconds), median(|it| it.ours.seconds));
        println!(
            "| {round} | {curl:.2} | {ours:.2} | {:.2} | {:.2} | {:.0} | {:.0} |",
            ours / curl,
            median(|it| it.ours.cpu_seconds),
            median(|it| it.ours.peak_mb),
            median(|it| it.disk_mb),
        );
    }
    Ok(())
}

/// The samples of each of the [`ROUNDS`].
pub fn sample(binary: &Path, feeds: usize, runs: usize) -> Result<[Vec<Sample>; 3]> {
    let farm = Farm::start(Plan {
        full_feeds: feeds,
        ..Plan::default()
    })?;
    let mut samples = ROUNDS.map(|_| Vec::new());
    for _ in 0..runs {
        let serene = Serene::new(binary)?;
        serene.import(farm.urls(feeds))?;
        let news = feeds.div_ceil(NEWS_EVERY);
        for (samples, changed) in samples.iter_mut().zip([feeds, 0, news]) {
            samples.push(round(&farm, &serene, feeds, changed, news)?);
        }
    }
    Ok(samples)
}

/// Both fetch every feed, and must get `changed` bodies and 304 for the rest.
fn round(
    farm: &Farm,
    serene: &Serene,
    feeds: usize,
    changed: usize,
    news: usize,
) -> Result<Sample> {
    let (is_cold, has_news) = (changed == feeds, changed == news);
    farm.publish_news(has_news);
    let mut transfers = String::from("compressed\n");
    if !is_cold {
        transfers += "header = \"If-None-Match: \\\"0\\\"\"\n";
    }
    for url in farm.urls(feeds) {
        writeln!(transfers, "url = {url}\noutput = /dev/null")?;
    }
    std::fs::write(serene.home.path().join("transfers"), transfers)?;

    let checked = |name: &str, measure: &dyn Fn() -> Result<Cost>| {
        Command::new("sync").status()?;
        let (before, cost, after) = (farm.answers(), measure()?, farm.answers());
        let answers = (after.0 - before.0, after.1 - before.1);
        let expected = (changed, feeds - changed);
        ensure!(
            answers == expected,
            "{name} got {answers:?} 200s and 304s, not {expected:?}"
        );
        Ok(cost)
    };
    let curl = "-qsS --parallel --parallel-immediate --parallel-max 16 --config transfers";
    let curl: Vec<&str> = curl.split(' ').collect();
    let sample = Sample {
        curl: checked("curl", &|| serene.measure_other("curl".as_ref(), &curl))?,
        ours: checked("serene", &|| serene.measure(&REFRESH))?,
        disk_mb: serene.disk_mb(),
    };
    serene.expect_entries(feeds * ARTICLES + if has_news { news } else { 0 })?;
    Ok(sample)
}
