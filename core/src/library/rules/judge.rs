//! Working through one account's queue of new entries, and its rules that depend on age.

use std::collections::BTreeMap;
use std::ops::Range;

use super::follow::{PENDING, Pending, dispatched, is_due};
use super::{AGING, PROGRESS, Rule, RuleId, Sweep};
use crate::bot::records::FeedId;
use crate::library::duplicates::{self, LinkReader, Place};
use crate::library::entries::arrivals::Location;
use crate::library::entries::index::{IndexReader, Seqs};
use crate::library::matching::{Candidate, Matcher};
use crate::library::upkeep::{Step, Write};
use crate::library::view::{View, Views};
use crate::library::{AccountId, EntryId, Mark, stars};
use crate::query::Node;
use crate::storage::{Result, Transaction};

/// One step stops after this many entries, or bytes.
const JUDGE_ENTRIES: usize = 1_000;
const JUDGE_BYTES: usize = 4 << 20;

/// Brings one account up to date with the entries that have been dispatched.
pub struct Judge {
    account: AccountId,
    /// The rules with their parts, compiled once for each revision.
    rules: Vec<(Rule, Vec<Node>)>,
    revision: Option<u64>,
    /// How far the present step has got in each feed.
    judged: BTreeMap<FeedId, u32>,
    sweep: Option<Sweep>,
}

/// What the rules make of the start of one run.
struct Verdict {
    key: EntryId,
    pending: Pending,
    /// The seqs that have been judged.
    start: u32,
    end: u32,
    /// The feed was erased after the run was queued, and has given its seqs to other entries.
    is_void: bool,
    last_id: EntryId,
    /// By the rule's position, for each of its parts.
    matches: BTreeMap<usize, Vec<Seqs>>,
    copies: Vec<(u32, Vec<Place>)>,
}

impl Judge {
    pub fn new(account: AccountId) -> Judge {
        Judge {
            account,
            rules: Vec::new(),
            revision: None,
            judged: BTreeMap::new(),
            sweep: None,
        }
    }

    /// The next step, or `None` if nothing is left. It is never [`Step::Ask`].
    pub fn next(&mut self, tx: &Transaction) -> Result<Option<Step>> {
        if let Some(write) = self.judge(tx)? {
            return Ok(Some(Step::Write(write)));
        }
        let Some(mut sweep) = self
            .sweep
            .take()
            .map_or_else(|| self.due_sweep(tx), |sweep| Ok(Some(sweep)))?
        else {
            return Ok(None);
        };
        if sweep.step(tx)? {
            self.sweep = Some(sweep);
            return Ok(Some(Step::Continue));
        }
        Ok(Some(Step::Write(Box::new(|tx| sweep.save_repeat(tx)))))
    }

    /// Whether dropping it now would lose a sweep that is under way.
    pub fn is_sweeping(&self) -> bool {
        self.sweep.is_some()
    }

    fn due_sweep(&self, tx: &Transaction) -> Result<Option<Sweep>> {
        for row in tx.under(AGING, self.account)? {
            let (id, tried): (RuleId, _) = row?;
            if is_due(tx, tried)
                && let Some(rule) = super::get(tx, self.account, id)?
            {
                return Sweep::of(tx, self.account, rule, true).map(Some);
            }
        }
        Ok(None)
    }

    fn judge(&mut self, tx: &Transaction) -> Result<Option<Write>> {
        let account = self.account;
        let queued = tx.range(PENDING, (account, EntryId(0))..=(account, dispatched(tx)?))?;
        let mut queued = queued.peekable();
        if queued.peek().is_none() {
            return Ok(None);
        }
        let revision = tx.get(PROGRESS, account)?.map(|progress| progress.revision);
        if revision != self.revision {
            let compiled = super::all(tx, account)?
                .into_iter()
                .map(|rule| (rule.clone(), rule.parts()));
            (self.rules, self.revision) = (compiled.collect(), revision);
        }
        let (mut matcher, mut views) = (Matcher::new(tx, account)?, Views::new(account));
        let (mut verdicts, mut budget) = (Vec::new(), JUDGE_ENTRIES);
        self.judged.clear();
        for row in queued {
            let ((_, key), pending) = row?;
            let Range { start, end } = pending.seqs;
            let (matches, copies) = Default::default();
            let mut verdict = Verdict {
                key,
                pending,
                start,
                end,
                is_void: false,
                last_id: key,
                matches,
                copies,
            };
            tx.unless_damaged(self.fill_in(
                tx,
                &mut matcher,
                &mut views,
                &mut verdict,
                &mut budget,
            ))?;
            if revision.is_some() {
                let judged = self.judged.entry(verdict.pending.feed).or_default();
                *judged = verdict.reached().max(*judged);
            }
            verdicts.push(verdict);
            budget = budget.saturating_sub(1);
            if budget == 0 {
                break;
            }
        }
        let rules = Vec::from_iter(self.rules.iter().map(|(rule, _)| rule.clone()));
        Ok(Some(Box::new(move |tx| {
            store(tx, account, revision, &rules, verdicts)
        })))
    }

    fn fill_in(
        &self,
        tx: &Transaction,
        matcher: &mut Matcher,
        views: &mut Views,
        verdict: &mut Verdict,
        budget: &mut usize,
    ) -> Result<()> {
        let Pending {
            feed,
            seqs,
            is_backlog,
        } = verdict.pending.clone();
        if Location::of(tx, verdict.key)?.is_none() {
            verdict.is_void = true;
            return Ok(());
        }
        let view = View::of(tx, self.account, feed)?;
        let (candidate, mut links) = (&mut Candidate::new(&view), LinkReader::default());
        let subscribed = view.subscribed();
        // An earlier run of the same feed may have been judged in this step, or lost to damage.
        let judged = self.judged.get(&feed).copied().max(view.row.judged);
        verdict.start = judged.unwrap_or(seqs.start).min(seqs.end);
        for seq in subscribed.range(verdict.start..seqs.end) {
            if !self.rules.is_empty()
                && tx
                    .unless_damaged(matcher.turn_to(candidate, seq))?
                    .is_some()
            {
                for (position, (_, parts)) in self.rules.iter().enumerate() {
                    for (number, part) in parts.iter().enumerate() {
                        if matcher.matches(candidate, part)? {
                            let matches = verdict.matches.entry(position);
                            matches.or_insert_with(|| vec![Seqs::new(); parts.len()])[number]
                                .insert(seq);
                        }
                    }
                }
            }
            // A run that was dispatched late takes in the backlog before it.
            let is_backlog = is_backlog || seq < seqs.start;
            let originals =
                tx.unless_damaged(links.originals(tx, views, (feed, seq), is_backlog))?;
            verdict.copies.extend(
                originals
                    .filter(|found| !found.is_empty())
                    .map(|found| (seq, found)),
            );
            *budget = if matcher.bytes_read() < JUDGE_BYTES {
                budget.saturating_sub(1)
            } else {
                0
            };
            if *budget == 0 {
                verdict.last_id = IndexReader::default().get(tx, feed, seq)?.id;
                verdict.end = seq + 1;
                break;
            }
        }
        Ok(())
    }
}

fn store(
    tx: &mut Transaction,
    account: AccountId,
    revision: Option<u64>,
    rules: &[Rule],
    verdicts: Vec<Verdict>,
) -> Result<()> {
    let mut progress = tx.get(PROGRESS, account)?;
    if progress.map(|progress| progress.revision) != revision {
        return Ok(());
    }
    for verdict in verdicts {
        let key = (account, verdict.key);
        if tx.get(PENDING, key)?.as_ref() != Some(&verdict.pending) {
            break;
        }
        let rest = Pending {
            seqs: verdict.end..verdict.pending.seqs.end,
            ..verdict.pending
        };
        match rest.seqs.is_empty() {
            true => tx.delete(PENDING, key),
            false => tx.put(PENDING, key, &rest)?,
        }
        if let Some(progress) = &mut progress {
            progress.through = progress.through.max(verdict.last_id);
        }
        let stored = tx.attempt(|tx| verdict.store(tx, account, rules));
        tx.unless_damaged(stored)?;
    }
    progress.map_or(Ok(()), |progress| tx.put(PROGRESS, account, &progress))
}

impl Verdict {
    fn reached(&self) -> u32 {
        if self.is_void { 0 } else { self.end }
    }

    fn store(self, tx: &mut Transaction, account: AccountId, rules: &[Rule]) -> Result<()> {
        let (feed, reached) = (self.pending.feed, self.reached());
        let View {
            mut row,
            subscription,
            ..
        } = View::of(tx, account, feed)?;
        // After leaving and coming back, the view starts again and has a run of its own queued.
        if subscription.is_none() || row.judged.is_some_and(|judged| judged < self.start) {
            return Ok(());
        }
        let starred = row.marked(Mark::Starred);
        for (position, matches) in self.matches {
            row.apply(&rules[position], matches);
        }
        let new_stars = row.marked(Mark::Starred) - row.hidden() - starred;
        stars::note(tx, account, &BTreeMap::from([(feed, new_stars)]), true)?;
        row.judged = row.judged.map(|judged| judged.max(reached));
        row.save(tx, account, feed)?;
        let mut copies = self.copies.into_iter();
        copies
            .try_for_each(|(seq, originals)| duplicates::fold(tx, account, (feed, seq), &originals))
    }
}
