//! Whether a feed costs more when there are ten times as many.

use std::path::Path;

use anyhow::Result;

use crate::quantile;
use crate::side_by_side::{ROUNDS, sample};

#[derive(clap::Parser)]
pub struct Options {
    /// Feeds of 20 articles in the smaller of the two farms
    #[arg(long, default_value_t = 1000)]
    feeds: usize,
    /// Repeat, and report medians
    #[arg(long, default_value_t = 3)]
    runs: usize,
}

pub fn run(binary: &Path, Options { feeds, runs }: Options) -> Result<()> {
    let micros_a_feed = |feeds: usize| -> Result<[f64; 3]> {
        Ok(sample(binary, feeds, runs)?.map(|round| {
            let seconds = quantile(round.iter().map(|it| it.ours.seconds), 0.5);
            seconds * 1e6 / feeds as f64
        }))
    };
    let more = 10 * feeds;
    let (few, many) = (micros_a_feed(feeds)?, micros_a_feed(more)?);
    println!("| Round | µs a feed at {feeds} | at {more} | ratio |\n|---|--:|--:|--:|");
    for ((round, few), many) in ROUNDS.iter().zip(few).zip(many) {
        println!("| {round} | {few:.0} | {many:.0} | {:.2} |", many / few);
    }
    Ok(())
}
