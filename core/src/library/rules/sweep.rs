//! Trying one rule on all the stored entries, a bounded part at a time and without writing.

use std::collections::BTreeMap;

use super::{AGING, MAX_RULES, PROGRESS, Preview, RULES, Rule, RuleId, follow, note_change};
use crate::bot::records::FeedId;
use crate::library::entries::index::{FEED_INDEXES, FeedIndex, Seqs};
use crate::library::matching::{Bound, Candidate, Matcher};
use crate::library::view::{View, ViewRow};
use crate::library::{AccountId, Action, Cursor, Scope, accounts, labels, subscriptions};
use crate::query::Node;
use crate::storage::{Result, Transaction};

/// One step stops after this many feeds and entries, or bytes.
const STEP_ENTRIES: usize = 5_000;
const STEP_BYTES: usize = 16 << 20;
const SAMPLES: usize = 10;

pub struct Sweep {
    account: AccountId,
    rule: Rule,
    parts: Vec<Node>,
    /// The stored feeds that are yet to be finished.
    feeds: Vec<FeedId>,
    found: BTreeMap<FeedId, Found>,
    preview: Preview,
    samples: Vec<Cursor>,
    /// The rule is stored, so entries that it cannot change need not be read.
    is_repeat: bool,
}

#[derive(Default)]
struct Found {
    /// The seqs below this have been tried.
    end: u32,
    /// For each of the rule's parts.
    matches: Vec<Seqs>,
}

impl Sweep {
    /// For a rule that is not stored yet.
    pub fn new(
        tx: &Transaction,
        account: AccountId,
        query: String,
        scope: Scope,
        action: Action,
    ) -> Result<Sweep> {
        let id = RuleId(u32::MAX);
        Sweep::of(
            tx,
            account,
            Rule {
                id,
                query,
                scope,
                action,
            },
            false,
        )
    }

    pub(super) fn of(
        tx: &Transaction,
        account: AccountId,
        rule: Rule,
        is_repeat: bool,
    ) -> Result<Sweep> {
        Ok(Sweep {
            account,
            parts: rule.parts(),
            rule,
            feeds: stored_feeds(tx, account)?,
            found: BTreeMap::new(),
            preview: Preview::default(),
            samples: Vec::new(),
            is_repeat,
        })
    }

    /// Hands over half of the feeds that are left, for another thread. [`Sweep::join`] takes them back.
    pub fn split(&mut self) -> Sweep {
        Sweep {
            account: self.account,
            rule: self.rule.clone(),
            parts: self.parts.clone(),
            feeds: self.feeds.split_off(self.feeds.len() / 2),
            found: BTreeMap::new(),
            preview: Preview::default(),
            samples: Vec::new(),
            is_repeat: self.is_repeat,
        }
    }

    pub fn join(&mut self, other: Sweep) {
        self.feeds.extend(other.feeds);
        self.found.extend(other.found);
        self.preview.entries += other.preview.entries;
        self.preview.matches += other.preview.matches;
        self.preview.changes += other.preview.changes;
        other
            .samples
            .into_iter()
            .for_each(|sample| self.offer(sample));
    }

    /// Goes on for a while, and says whether there is more to do. It may have a newer snapshot each time.
    pub fn step(&mut self, tx: &Transaction) -> Result<bool> {
        let (mut matcher, mut budget) = (Matcher::new(tx, self.account)?, STEP_ENTRIES);
        while budget > 0 && matcher.bytes_read() < STEP_BYTES {
            let Some(&feed) = self.feeds.last() else {
                return Ok(false);
            };
            budget -= 1;
            let view = tx.unless_damaged(View::of(tx, self.account, feed))?;
            if view.map_or(Ok(true), |view| {
                self.try_view(tx, &mut matcher, &view, &mut budget)
            })? {
                self.feeds.pop();
            }
        }
        Ok(true)
    }

    /// Says whether it got to the view's end.
    fn try_view(
        &mut self,
        tx: &Transaction,
        matcher: &mut Matcher,
        view: &View,
        budget: &mut usize,
    ) -> Result<bool> {
        let mut found = self.found.remove(&view.feed).unwrap_or_default();
        found.matches.resize(self.parts.len(), Seqs::new());
        let (effect, candidate) = (self.rule.action.effect(), &mut Candidate::new(view));
        let settled = effect.map_or_else(Seqs::new, |effect| {
            view.row.exempt(effect) | view.row.affected(effect)
        });
        let mut seqs = matcher.narrow(
            candidate,
            &self.rule.reach(),
            view.subscribed(),
            Bound::Upper,
        )?;
        if found.end == 0 {
            self.preview.entries += seqs.len();
        }
        seqs.remove_range(..found.end);
        if self.is_repeat {
            seqs -= &settled;
        }
        if effect.is_some() {
            seqs = matcher.narrow(candidate, &self.parts[0], seqs, Bound::Upper)?;
        }
        found.end = view.index.len;
        for seq in seqs {
            if let Some(entry) = tx.unless_damaged(matcher.turn_to(candidate, seq))? {
                for (part, matches) in self.parts.iter().zip(&mut found.matches) {
                    if matcher.matches(candidate, part)? {
                        matches.insert(seq);
                    }
                }
                if effect.is_some() && found.matches[0].contains(seq) {
                    self.preview.matches += 1;
                    self.preview.changes += u64::from(!settled.contains(seq));
                    self.offer(Cursor {
                        date: entry.date,
                        id: entry.id,
                    });
                }
            }
            *budget = budget.saturating_sub(1);
            if *budget == 0 || matcher.bytes_read() >= STEP_BYTES {
                found.end = seq + 1;
                break;
            }
        }
        let is_done = found.end == view.index.len;
        self.found.insert(view.feed, found);
        Ok(is_done)
    }

    fn offer(&mut self, sample: Cursor) {
        let place = self.samples.partition_point(|newer| *newer > sample);
        self.samples.insert(place, sample);
        self.samples.truncate(SAMPLES);
    }

    pub fn preview(&self) -> Preview {
        Preview {
            samples: self.samples.iter().map(|sample| sample.id).collect(),
            ..self.preview
        }
    }

    /// For a label that is made only once the rule is saved.
    pub fn set_action(&mut self, action: Action) {
        self.rule.action = action;
    }

    /// Stores a new rule with its marks. A rule that the account has already is given instead, and
    /// `None` if it would be one more than [`MAX_RULES`].
    pub fn save(mut self, tx: &mut Transaction) -> Result<Option<Rule>> {
        let (account, rules) = (self.account, super::all(tx, self.account)?);
        let is_same = |rule: &&Rule| {
            **rule
                == Rule {
                    id: rule.id,
                    ..self.rule.clone()
                }
        };
        if let Some(same) = rules.iter().find(is_same) {
            return Ok(Some(same.clone()));
        }
        let has_label = match self.rule.action {
            Action::Label(label) => labels::exists(tx, account, label)?,
            _ => true,
        };
        if rules.len() >= MAX_RULES || !has_label || !accounts::exists(tx, account)? {
            return Ok(None);
        }
        self.rule.id = RuleId(
            tx.keys_under(RULES, account)?
                .pop()
                .map_or(1, |last| last.0 + 1),
        );
        tx.put(RULES, (account, self.rule.id), &Some(self.rule.clone()))?;
        if self.rule.is_aging() {
            let now = tx.now().wall;
            tx.put(AGING, (account, self.rule.id), &now)?;
        }
        note_change(tx, account)?;
        let feeds = stored_feeds(tx, account)?;
        ViewRow::read_ahead(tx, account, &feeds)?;
        tx.read_ahead(FEED_INDEXES, feeds.iter().copied())?;
        for feed in feeds {
            let found = self.found.remove(&feed).unwrap_or_default();
            let before = ViewRow::of(tx, account, feed)?;
            let mut row = before.clone();
            row.apply(&self.rule, found.matches);
            // What has arrived since the sweep passed is judged as any new entry is.
            row.judged = Some(row.judged.map_or(found.end, |judged| judged.min(found.end)));
            if row != before {
                row.save(tx, account, feed)?;
            }
            let index = FeedIndex::of(tx, feed)?;
            follow::enqueue_rest(tx, account, feed, &index, found.end, false)?;
        }
        Ok(Some(self.rule))
    }

    /// Stores what a repeated sweep has found, unless the rule has gone meanwhile.
    pub(super) fn save_repeat(self, tx: &mut Transaction) -> Result<()> {
        let (account, now) = (self.account, tx.now().wall);
        if !tx.has(AGING, (account, self.rule.id))? || !tx.has(PROGRESS, account)? {
            return Ok(());
        }
        for (feed, mut found) in self.found {
            if found.matches.iter().any(|seqs| !seqs.is_empty()) {
                let mut view = View::of(tx, account, feed)?;
                found.matches[0] &= view.subscribed();
                view.row.apply(&self.rule, found.matches);
                view.row.save(tx, account, feed)?;
            }
        }
        tx.put(AGING, (account, self.rule.id), &now)
    }
}

fn stored_feeds(tx: &Transaction, account: AccountId) -> Result<Vec<FeedId>> {
    let subscriptions = subscriptions::in_scope(tx, account, &Scope::All)?;
    Ok(subscriptions
        .iter()
        .flat_map(|(feed, row)| row.stored_feeds(*feed))
        .collect())
}
