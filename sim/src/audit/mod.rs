//! The auditor: reads what publishers and readers saw, and checks each published rule against it.
//!
//! It shares no code or numbers with the bot. Where the log cannot say what the bot knew, as when
//! a crash follows a response at once, a check allows every possibility and no more.

mod alternatives;
mod articles;
mod availability;
mod cadence;
mod calls;
mod checks;
mod controls;
mod demand;
mod entries;
mod evidence;
mod fetch;
mod hosts;
mod icons;
mod identity;
mod marks;
mod moves;
mod offline;
mod pace;
mod pages;
mod progress;
mod reach;
mod readers;
mod robots;
mod robots_file;
mod safety;
mod sampling;
#[cfg(test)]
mod tests;
mod validators;
mod waits;

use std::collections::BTreeMap;

pub use self::checks::Check;
use self::evidence::Evidence;
use crate::log::Log;
use crate::time::{Millis, SECOND};
use crate::web::Web;

/// How much later than the bot a publisher may notice that a connection has ended.
const TRANSIT: Millis = 60;
/// The longest from the bot's last look at its rules until the request arrives, or from the end of
/// a response until it is on a disk that is not slow.
const DISPATCH: Millis = SECOND;

#[derive(Clone, Debug)]
pub struct Violation {
    pub check: Check,
    pub at: Millis,
    pub detail: String,
    /// Their positions in [`Log::exchanges`].
    pub exchanges: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// In order of time.
    pub violations: Vec<Violation>,
    /// How often each check had something to judge.
    pub judged: BTreeMap<Check, u64>,
    /// Responses that came so shortly before a crash that the bot may have lost them.
    pub excused: u64,
}

pub fn audit(web: &Web, log: &Log) -> Findings {
    let evidence = Evidence::gather(web, log);
    let excused = evidence
        .fetches
        .iter()
        .filter(|fetch| !fetch.sure && fetch.last().complete);
    let mut findings = Findings {
        excused: excused.count() as u64,
        ..Findings::default()
    };
    let audits = [
        alternatives::audit,
        identity::audit,
        safety::audit,
        demand::audit,
        validators::audit,
        waits::audit,
        moves::audit,
        entries::audit,
        marks::audit,
        pages::audit,
        icons::audit,
        robots::audit,
        hosts::audit,
        pace::audit,
        controls::audit,
        sampling::audit,
        reach::audit,
        calls::audit,
        progress::audit,
    ];
    for audit in audits {
        audit(&evidence, &mut findings);
    }
    findings.violations.sort_by_key(|violation| violation.at);
    findings
}

/// Names the moment and the exchanges that a judgement is about.
struct Case<'a> {
    findings: &'a mut Findings,
    at: Millis,
    exchanges: [Option<usize>; 2],
}

impl Findings {
    fn at(&mut self, at: Millis) -> Case<'_> {
        Case {
            findings: self,
            at,
            exchanges: [None; 2],
        }
    }

    fn on(&mut self, hop: fetch::Hop) -> Case<'_> {
        Case {
            findings: self,
            at: hop.at,
            exchanges: [None, Some(hop.number)],
        }
    }
}

impl Case<'_> {
    fn after(mut self, earlier: fetch::Hop) -> Self {
        self.exchanges[0] = Some(earlier.number);
        self
    }

    fn expect(self, check: Check, holds: bool, detail: impl FnOnce() -> String) {
        *self.findings.judged.entry(check).or_default() += 1;
        if !holds {
            let exchanges = self.exchanges.into_iter().flatten().collect();
            let violation = Violation {
                check,
                at: self.at,
                detail: detail(),
                exchanges,
            };
            self.findings.violations.push(violation);
        }
    }

    /// For a check whose promise says it all.
    fn require(self, check: Check, holds: bool) {
        self.expect(check, holds, String::new);
    }

    fn not_before(self, check: Check, earliest: Millis) {
        let early = earliest.saturating_sub(self.at);
        self.expect(check, early <= TRANSIT, || {
            format!("{} too soon", crate::time::Stamp(early))
        });
    }
}
