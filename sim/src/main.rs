//! Replays one simulated run, or sweeps many.

use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser};
use clap::{ArgGroup, Parser};
use serene_sim::run::{Mode, Run};
use serene_sim::scenario::{Scenario, shrink, stories};
use serene_sim::{hubs, trace};

/// With the system's allocator, a fifth of a sweep goes to allocating.
#[global_allocator]
static ALLOCATOR: tikv_jemallocator::Jemalloc = tikv_jemallocator::Jemalloc;

/// A sweep describes this many failures, and only lists the rest.
const FAILURES_IN_FULL: usize = 20;

/// Runs SereneReader's bot against simulated publishers, and audits every request.
#[derive(Parser)]
#[command(group(ArgGroup::new("what").required(true)))]
struct Arguments {
    /// Replay this seed, and print its timeline
    #[arg(long, group = "what", value_name = "N")]
    seed: Option<u64>,
    /// Run the seeds from A up to but not including B, on all cores
    #[arg(long, group = "what", value_name = "A..B", value_parser = range)]
    seeds: Option<Range<u64>>,
    /// Play a named scenario, and print its timeline
    #[arg(long, group = "what", value_name = "NAME", conflicts_with = "leap",
          value_parser = PossibleValuesParser::new(stories::all().map(|story| story.name)))]
    story: Option<String>,
    /// Replay a line of posting times for each feed, and print the times of the engine's requests
    #[arg(long, group = "what", value_name = "FILE", conflicts_with_all = ["leap", "shrink", "coverage"])]
    trace: Option<PathBuf>,
    /// Compare the schedule with hourly polling, on generated posting times
    #[arg(long, group = "what", conflicts_with_all = ["leap", "shrink", "coverage"])]
    freshness: bool,
    /// With --seed or --seeds: drive the engine alone, against WebSub hubs that misbehave
    #[arg(long, conflicts_with_all = ["story", "trace", "freshness", "leap", "shrink"])]
    hubs: bool,
    /// With --seed or --seeds: run three nodes on one database
    #[arg(long, conflicts_with_all = ["story", "trace", "freshness", "hubs", "leap"])]
    cluster: bool,
    /// Drive the engine alone, leaping from deadline to deadline
    #[arg(long)]
    leap: bool,
    /// How many feeds a leap has
    #[arg(long, requires = "leap", default_value_t = 1000, value_parser = RangedU64ValueParser::<usize>::new().range(1..=100_000))]
    feeds: usize,
    /// How many days a leap lasts
    #[arg(long, requires = "leap", default_value_t = 90, value_parser = clap::value_parser!(u64).range(2..=3650))]
    days: u64,
    /// First drop every step and fault that the seed's failure does not need
    #[arg(long, conflicts_with_all = ["seeds", "story"])]
    shrink: bool,
    /// After a sweep, list how often each fault fired and each check judged
    #[arg(long, conflicts_with_all = ["seed", "story"])]
    coverage: bool,
    /// In place of a sweep's verdict, list each seed's digest, to compare with another sweep's
    #[arg(long, conflicts_with_all = ["seed", "story", "coverage"])]
    digests: bool,
}

fn range(text: &str) -> Result<Range<u64>, &'static str> {
    let bounds = text
        .split_once("..")
        .and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
    bounds
        .filter(|seeds| !seeds.is_empty())
        .ok_or("give a range that holds a seed, such as 0..1000")
}

fn main() -> ExitCode {
    let Arguments {
        seed,
        seeds,
        story,
        trace,
        freshness,
        hubs,
        cluster,
        leap,
        feeds,
        days,
        shrink,
        coverage,
        digests,
    } = Arguments::parse();
    let mode = if leap {
        Mode::Leap { feeds, days }
    } else if cluster {
        Mode::Cluster
    } else {
        Mode::World
    };
    let story = stories::all().find(|known| Some(known.name) == story.as_deref());
    let (text, passed) = match (seed, story) {
        (Some(seed), _) if hubs => hubs::replay(seed),
        _ if hubs => hubs::Tally::sweep(seeds.unwrap_or_default()).report(coverage),
        _ if freshness => (trace::comparison(&trace::generate(60, 182, 0)), true),
        _ if let Some(file) = trace => replay_trace(&file),
        (Some(seed), _) if shrink => replay(mode.run(smallest(mode, mode.scenario(seed)))),
        (Some(seed), _) => replay(mode.run(mode.scenario(seed))),
        (_, Some(story)) => {
            let run = story.play();
            let is_as_told = (story.moral)(&run);
            let (text, passed) = replay(run);
            let verdict = if is_as_told {
                ""
            } else {
                "the story did not end as its name tells\n"
            };
            (text + verdict, passed && is_as_told)
        }
        _ if digests => (list_digests(mode, seeds.unwrap_or_default()), true),
        _ => sweep(mode, seeds.unwrap_or_default(), coverage),
    };
    // A reader that stops early, such as `head`, is no failure.
    let _ = io::stdout().write_all(text.as_bytes());
    if passed {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn replay(run: Run) -> (String, bool) {
    (run.report(), run.findings.violations.is_empty())
}

fn replay_trace(file: &Path) -> (String, bool) {
    let text = std::fs::read_to_string(file).map_err(|error| error.to_string());
    match text.and_then(|text| trace::parse(&text)) {
        Ok(posts) => (trace::print(&trace::replay(&posts)), true),
        Err(problem) => {
            eprintln!("error: {}: {problem}", file.display());
            (String::new(), false)
        }
    }
}

fn smallest(mode: Mode, scenario: Scenario) -> Scenario {
    let broken = |scenario: &Scenario| {
        mode.run(scenario.clone())
            .findings
            .violations
            .first()
            .map(|violation| violation.check)
    };
    match broken(&scenario) {
        Some(check) => shrink(scenario, |smaller| broken(smaller) == Some(check)),
        None => scenario,
    }
}

fn list_digests(mode: Mode, seeds: Range<u64>) -> String {
    let line = |(seed, digest)| format!("{seed} {digest}\n");
    mode.digests(seeds).into_iter().map(line).collect()
}

fn sweep(mode: Mode, seeds: Range<u64>, with_coverage: bool) -> (String, bool) {
    let began = Instant::now();
    let tally = mode.sweep(seeds);
    let minutes = began.elapsed().as_secs_f64() / 60.0;
    eprintln!("{:.0} seeds a minute", tally.runs as f64 / minutes);
    let mut text = String::new();
    for (index, (&seed, violation)) in tally.failures.iter().enumerate() {
        text += &match index {
            ..FAILURES_IN_FULL => format!(
                "seed {seed}: {violation}\n  replay: {}\n\n",
                mode.replay_command(seed)
            ),
            _ => format!(
                "seed {seed}: {}\n",
                violation.lines().next().unwrap_or_default()
            ),
        };
    }
    let coverage = tally.coverage(mode);
    text.extend(
        coverage
            .iter()
            .filter(|_| with_coverage)
            .map(|(name, count)| format!("{count:>10}  {name}\n")),
    );
    text += &format!(
        "seeds: {}, failed: {}, requests: {}, responses excused by a crash: {}, faults and checks unused: {} of {}\n",
        tally.runs,
        tally.failures.len(),
        tally.requests,
        tally.excused,
        coverage.values().filter(|count| **count == 0).count(),
        coverage.len(),
    );
    (text, tally.failures.is_empty())
}
