//! The verdict on one run with hubs, and the sum of many.

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;

use super::{Check, Conduct, Findings, audit, run};

#[derive(Debug, Default)]
pub struct Tally {
    pub runs: u64,
    /// Each seed's first violation.
    pub failures: BTreeMap<u64, String>,
    /// How many hubs of each conduct there were, and how often each check judged.
    pub coverage: BTreeMap<String, u64>,
}

/// The run's logs and violations, and whether it passed.
pub fn replay(seed: u64) -> (String, bool) {
    let (mut text, mut findings) = (String::new(), Findings::default());
    for log in run(seed) {
        audit(&log, &mut findings);
        text += &format!("{log}\n");
    }
    text.extend(findings.violations.iter().map(|it| describe(it) + "\n"));
    text += &format!("violations: {}\n", findings.violations.len());
    (text, findings.violations.is_empty())
}

fn describe((check, detail): &(Check, String)) -> String {
    format!("{} (broken {detail})", check.promise())
}

impl Tally {
    pub fn sweep(seeds: Range<u64>) -> Tally {
        let runs = seeds.into_par_iter().map(Tally::of);
        runs.reduce(Tally::default, |mut all, one| {
            all.runs += one.runs;
            all.failures.extend(one.failures);
            for (name, count) in one.coverage {
                *all.coverage.entry(name).or_default() += count;
            }
            all
        })
    }

    fn of(seed: u64) -> Tally {
        let (logs, mut findings) = (run(seed), Findings::default());
        logs.iter().for_each(|log| audit(log, &mut findings));
        let conducts = Conduct::ALL.map(|conduct| {
            let hubs = logs
                .iter()
                .filter(|log| log.conduct == conduct && log.topic.is_some());
            (format!("hub    {conduct:?}"), hubs.count() as u64)
        });
        let checks = Check::ALL.map(|check| {
            let judged = findings.judged.get(&check).copied().unwrap_or(0);
            (format!("rule   {}", check.promise()), judged)
        });
        Tally {
            runs: 1,
            failures: BTreeMap::from_iter(
                findings.violations.first().map(|it| (seed, describe(it))),
            ),
            coverage: conducts.into_iter().chain(checks).collect(),
        }
    }

    /// The text to print, and whether every seed passed.
    pub fn report(&self, with_coverage: bool) -> (String, bool) {
        let failures =
            (self.failures.iter()).map(|(seed, violation)| format!("seed {seed}: {violation}\n"));
        let coverage = self.coverage.iter().filter(|_| with_coverage);
        let coverage = coverage.map(|(name, count)| format!("{count:>10}  {name}\n"));
        let total = format!("seeds: {}, failed: {}\n", self.runs, self.failures.len());
        (
            failures.chain(coverage).chain([total]).collect(),
            self.failures.is_empty(),
        )
    }
}
