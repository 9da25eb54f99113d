//! One audited run, and the sum of many.

use std::collections::BTreeMap;
use std::ops::Range;

use fastrand::Rng;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::audit::{Check, Findings, audit};
use crate::log::Log;
use crate::publisher::FaultKind;
use crate::scenario::{Scenario, Shape, Step, Stop, TroubleKind};
use crate::timeline::{describe_violation, timeline};
use crate::{disk, engine_only, publisher, world};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The whole bot, under turmoil.
    World,
    /// Three such nodes on one database.
    Cluster,
    /// The engine alone, with this many feeds for this many days.
    Leap { feeds: usize, days: u64 },
}

pub struct Run {
    pub scenario: Scenario,
    pub log: Log,
    pub findings: Findings,
}

/// What some runs put to the test, and which of them failed.
#[derive(Default)]
pub struct Tally {
    pub runs: u64,
    pub requests: u64,
    pub excused: u64,
    pub fired: BTreeMap<&'static str, u64>,
    pub judged: BTreeMap<Check, u64>,
    /// Each seed's first violation.
    pub failures: BTreeMap<u64, String>,
}

impl Mode {
    pub fn scenario(self, seed: u64) -> Scenario {
        match self {
            Mode::World => Scenario::generate(seed, Shape::brief(seed)),
            Mode::Cluster => Scenario::with_troubles(seed),
            Mode::Leap { feeds, days } => Scenario::generate(seed, Shape::long(feeds, days)),
        }
    }

    pub fn run(self, scenario: Scenario) -> Run {
        let log = match self {
            Mode::World => world::run(&scenario),
            Mode::Cluster => world::cluster::run(&scenario),
            Mode::Leap { .. } => engine_only::run(&scenario),
        };
        Run {
            findings: audit(&scenario.web, &log),
            scenario,
            log,
        }
    }

    /// Runs each seed, on all cores.
    pub fn sweep(self, seeds: Range<u64>) -> Tally {
        let runs = seeds
            .into_par_iter()
            .map(|seed| Tally::of(self.run(self.scenario(seed))));
        runs.reduce(Tally::default, Tally::merge)
    }

    /// Each seed's digest, in the order of the seeds.
    pub fn digests(self, seeds: Range<u64>) -> Vec<(u64, String)> {
        let digest = |seed| (seed, self.run(self.scenario(seed)).digest());
        seeds.into_par_iter().map(digest).collect()
    }

    pub fn replay_command(self, seed: u64) -> String {
        let command = format!("cargo run --release -p serene-sim -- --seed {seed}");
        match self {
            Mode::World => command,
            Mode::Cluster => format!("{command} --cluster"),
            Mode::Leap { feeds, days } => format!("{command} --leap --feeds {feeds} --days {days}"),
        }
    }
}

impl Run {
    pub fn violations(&self) -> impl Iterator<Item = String> {
        let violations = self.findings.violations.iter();
        violations.map(|violation| describe_violation(&self.scenario.web, &self.log, violation))
    }

    /// The timeline, the verdict, and a digest of both.
    pub fn report(&self) -> String {
        format!("{}digest {}\n", self.describe(), self.digest())
    }

    /// Two runs with the same digest went the same way, to the millisecond.
    pub fn digest(&self) -> String {
        let mut hash = Sha256::new_with_prefix(self.describe());
        for exchange in &self.log.exchanges {
            hash.update(exchange.end.to_le_bytes());
        }
        let bytes = hash.finalize().into_iter().take(16);
        bytes.map(|byte| format!("{byte:02x}")).collect()
    }

    fn describe(&self) -> String {
        let mut text = timeline(&self.scenario, &self.log);
        text.extend(
            self.violations()
                .map(|violation| format!("\n{violation}\n")),
        );
        let Findings {
            violations,
            judged,
            excused,
        } = &self.findings;
        text += &format!(
            "\nrequests: {}, judgements: {}, responses excused by a crash: {excused}, violations: {}\n",
            self.log.exchanges.len(),
            judged.values().sum::<u64>(),
            violations.len(),
        );
        text
    }
}

impl Tally {
    pub fn of(run: Run) -> Tally {
        let failure = run
            .violations()
            .next()
            .map(|violation| (run.scenario.seed, violation));
        Tally {
            runs: 1,
            requests: run.log.exchanges.len() as u64,
            excused: run.findings.excused,
            fired: run.log.fired,
            judged: run.findings.judged,
            failures: failure.into_iter().collect(),
        }
    }

    pub fn merge(mut self, other: Tally) -> Tally {
        self.runs += other.runs;
        self.requests += other.requests;
        self.excused += other.excused;
        other
            .fired
            .into_iter()
            .for_each(|(fault, count)| *self.fired.entry(fault).or_default() += count);
        other
            .judged
            .into_iter()
            .for_each(|(check, count)| *self.judged.entry(check).or_default() += count);
        self.failures.extend(other.failures);
        self
    }

    /// Every fault and check that `mode` has, with how often it fired or judged.
    pub fn coverage(&self, mode: Mode) -> BTreeMap<String, u64> {
        let is_wired = !matches!(mode, Mode::Leap { .. });
        let troubles = TroubleKind::ALL.map(TroubleKind::name).into_iter();
        let troubles = troubles.chain([world::cluster::TAKEOVER]);
        let publishers = FaultKind::families(&mut Rng::with_seed(0), 1)
            .into_iter()
            .flatten();
        let faults = (publishers.map(|fault| fault.name()))
            .chain(Stop::ALL.map(Stop::name))
            .chain(troubles.filter(|_| mode == Mode::Cluster))
            .chain(publisher::Advice::ALL.map(publisher::Advice::name))
            .chain([
                Step::CLOCK_BACK,
                Step::CLOCK_FORWARD,
                disk::SLOW,
                publisher::MERGE,
                publisher::DialFault::Offline.name(),
                publisher::RobotsFile::CHANGED,
            ])
            .chain(
                [Step::ROTATION, world::TORN_WRITES]
                    .into_iter()
                    .filter(|_| is_wired),
            );
        let faults = faults.map(|name| (format!("fault  {name}"), self.fired.get(name)));
        let checks = Check::ALL
            .iter()
            .filter(|check| is_wired || !check.needs_wire());
        let checks = checks.map(|check| {
            (
                format!("rule   {}: {}", check.rule(), check.promise()),
                self.judged.get(check),
            )
        });
        faults
            .chain(checks)
            .map(|(name, count)| (name, count.copied().unwrap_or(0)))
            .collect()
    }
}
