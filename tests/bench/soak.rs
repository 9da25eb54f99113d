//! The daemon refreshes unchanged feeds again and again. Neither memory nor disk should grow.

use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::farm::{Farm, Plan};
use crate::prose::NOTES;
use crate::serene::{REFRESH, Serene};

const REPORTS: u32 = 6;

#[derive(clap::Parser)]
pub struct Options {
    /// Small feeds, each on a host of its own
    #[arg(long, default_value_t = 2000)]
    feeds: usize,
    #[arg(long, default_value_t = 60)]
    minutes: u64,
    /// The rest between passes
    #[arg(long, default_value_t = 5000)]
    pause_ms: u64,
}

pub fn run(binary: &Path, options: Options) -> Result<()> {
    let (farm, serene) = (Farm::start(Plan::default())?, Serene::new(binary)?);
    serene.import(farm.urls(options.feeds))?;
    let (daemon, started) = (serene.serve()?, Instant::now());

    let mut passes = 0;
    println!("| Minutes | 304s | resident MB | disk MB |\n|--:|--:|--:|--:|");
    for report in 1..=REPORTS {
        while started.elapsed() < Duration::from_mins(options.minutes) * report / REPORTS {
            serene.run(&REFRESH)?;
            passes += 1;
            sleep(Duration::from_millis(options.pause_ms));
        }
        println!(
            "| {:.0} | {} | {:.0} | {:.1} |",
            started.elapsed().as_secs_f64() / 60.0,
            farm.answers().1,
            daemon.memory_mb("VmRSS")?,
            serene.disk_mb(),
        );
    }
    let (full, not_modified) = farm.answers();
    ensure!(
        full == options.feeds && not_modified >= (passes - 1) * options.feeds,
        "{passes} passes got {full} 200s and {not_modified} 304s"
    );
    serene.expect_entries(options.feeds * NOTES)
}
