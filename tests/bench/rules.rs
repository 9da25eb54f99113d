//! How fast rules cover stored entries and keep up with new ones, and what others notice of it.

use std::path::Path;
use std::thread;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::Value;

use crate::farm::{Farm, Plan};
use crate::prose::Vocabulary;
use crate::quantile;
use crate::serene::{REFRESH, Serene};

const OTHER: [&str; 2] = ["--user", "other"];

#[derive(Parser)]
pub struct Options {
    #[arg(long, default_value_t = 200)]
    feeds: usize,
    /// In each feed
    #[arg(long, default_value_t = 500)]
    entries: usize,
    #[arg(long, default_value_t = 100)]
    rules: usize,
}

pub fn run(binary: &Path, options: Options) -> Result<()> {
    let Options {
        feeds,
        entries,
        rules,
    } = options;
    let farm = Farm::start(Plan {
        full_feeds: feeds,
        short_entries: Some(entries),
        ..Plan::default()
    })?;
    let (serene, total) = (Serene::new(binary)?, feeds * entries);
    let vocabulary = Vocabulary::new();
    let query = |number: usize| {
        let [a, b] = [300, 900].map(|rank| vocabulary.word(rank + number));
        match number % 4 {
            0 => format!("title:{a}"),
            1 => format!("{a} OR \"{b} {a}\""),
            2 => format!("{a}* -{b}"),
            _ => format!("/{a}.{{0,20}}{b}/"),
        }
    };
    for number in 0..rules {
        let then = ["hide", "read", "label:Found"][number % 3];
        serene.run(&["rule", "add", &query(number), "--then", then])?;
    }
    serene.import(farm.urls(feeds))?;
    let (_, fetching) = serene.run(&REFRESH)?;
    serene.expect_entries(total)?;
    // Without a daemon, the first command of an account judges all that has arrived.
    let (listed, judging) = serene.run(&["rule", "list", "--json"])?;
    let listed: Vec<Value> = serde_json::from_slice(&listed)?;
    let matches: u64 = listed
        .iter()
        .filter_map(|rule| rule["matches"].as_u64())
        .sum();
    ensure!(matches > 0, "no rule matched anything");
    println!(
        "{rules} rules judged {total} new entries at {:.0} a second ({matches} matches), \
         in {:.1} times as long as fetching them took",
        total as f64 / judging,
        judging / fetching
    );

    let mut add_user = serene.program(binary);
    std::fs::write(serene.home.path().join("password"), "benchmark-password\n")?;
    add_user.stdin(std::fs::File::open(serene.home.path().join("password"))?);
    ensure!(
        add_user
            .args(["user", "add", OTHER[1]])
            .output()?
            .status
            .success(),
        "no second account"
    );
    serene.run(&[&["add", &farm.url(0, 0)][..], &OTHER].concat())?;
    let _daemon = serene.serve()?;
    let other_list = || {
        Ok(serene
            .run(&[&["entries", "-n", "50", "--json"][..], &OTHER].concat())?
            .1)
    };
    println!(
        "\n{:<34}{:>9}{:>9}{:>24}",
        "a new rule", "seconds", "matches", "another's list, × idle"
    );
    for number in rules..rules + 4 {
        let idle = (0..20)
            .map(|_| other_list())
            .collect::<Result<Vec<f64>>>()?;
        let (query, mut busy) = (query(number), Vec::new());
        let (added, seconds) = thread::scope(|scope| {
            let adding =
                scope.spawn(|| serene.run(&["rule", "add", &query, "--then", "hide", "--json"]));
            while !adding.is_finished() {
                busy.push(other_list()?);
            }
            adding.join().ok().context("adding the rule panicked")?
        })?;
        let matches = serde_json::from_slice::<Value>(&added)?["matches"].to_string();
        println!(
            "{query:<34}{seconds:>9.2}{matches:>9}{:>24.1}",
            quantile(busy, 0.5) / quantile(idle, 0.5)
        );
    }
    Ok(())
}
