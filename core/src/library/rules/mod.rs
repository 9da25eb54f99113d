//! Rules, which hide, read, star or label the entries that match a query, and saved searches.
//!
//! A new rule is tried on the stored entries by a [`Sweep`], and stored with its marks in one
//! commit. New entries are judged after they are stored, by [`follow`]. Until then, the views of
//! an account with rules withhold them, so that nothing shows and then vanishes.

pub mod follow;
mod judge;
mod marks;
mod model;
pub mod saved;
mod sweep;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::judge::Judge;
pub use self::model::{Action, Effect, Preview, Rule, RuleId};
pub use self::sweep::Sweep;
use super::entries::arrivals::Location;
use super::entries::index::FeedIndex;
use super::holdings::Holdings;
use super::upkeep::erasure::{self, Urgency};
use super::view::{VIEWS, ViewRow, Views};
use super::{AccountId, EntryId, LabelId, Mark, Scope, last_entry, subscriptions};
use crate::bot::records::FeedId;
use crate::query::{Facts, Field, Node};
use crate::storage::{Batch, FirstField, Result, Table, Transaction};
use crate::time::Wall;

/// Only an account that has rules has a row.
const PROGRESS: Table<AccountId, Progress> = Table::new("rule_progress");
/// A rule that was removed is `None` if it was the last, so that its id is not given to another.
const RULES: Table<(AccountId, RuleId), Option<Rule>> = Table::new("rules");
/// The rules that entries can come to match by growing older, and when each was last tried.
const AGING: Table<(AccountId, RuleId), Wall> = Table::new("aging_rules");

/// Rules and saved searches together, for one account.
pub const MAX_RULES: usize = 500;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Progress {
    /// The greatest id that the account is shown. Entries are judged in the order of their ids.
    through: EntryId,
    /// Counts the changes to the rules, so that no verdict of earlier ones is stored.
    revision: u64,
}

/// Rules and saved searches, oldest first.
pub fn all(tx: &Transaction, account: AccountId) -> Result<Vec<Rule>> {
    let rows = tx.under(RULES, account)?;
    rows.filter_map(|row| row.map(|(_, rule)| rule).transpose())
        .collect()
}

pub fn has_any(tx: &Transaction, account: AccountId) -> Result<bool> {
    tx.has(PROGRESS, account)
}

pub fn get(tx: &Transaction, account: AccountId, id: RuleId) -> Result<Option<Rule>> {
    Ok(tx.get(RULES, (account, id))?.flatten())
}

/// How many stored entries each rule has matched.
pub fn match_counts(tx: &Transaction, account: AccountId) -> Result<BTreeMap<RuleId, u64>> {
    let mut counts = BTreeMap::new();
    for view in Holdings::of(tx, account)?.views {
        for (mark, seqs) in &view.row.marks {
            if let Mark::Matches(rule, 0) = mark {
                *counts.entry(*rule).or_default() += seqs.intersection_len(&view.index.live);
            }
        }
    }
    Ok(counts)
}

/// For each entry, the rules that hide it.
pub fn hiding(tx: &Transaction, account: AccountId, ids: &[EntryId]) -> Result<Vec<Vec<RuleId>>> {
    let mut views = Views::new(account);
    let places = views.locate_each(tx, ids)?;
    let rules_of = |at: Option<Location>| {
        let Some(at) = at else {
            return Ok(Vec::new());
        };
        let marks = views.get(tx, at.feed)?.row.marks.iter();
        Ok(Vec::from_iter(marks.filter_map(
            |(mark, seqs)| match mark {
                Mark::ByRule(rule, Effect::Hidden) if seqs.contains(at.seq) => Some(*rule),
                _ => None,
            },
        )))
    };
    places.into_iter().map(rules_of).collect()
}

/// Shows entries whatever the rules say, and says how many were hidden.
pub fn unhide(tx: &mut Transaction, account: AccountId, ids: &[EntryId]) -> Result<u64> {
    let mut count = 0;
    for (feed, seqs) in Views::new(account).locate_all(tx, ids)? {
        let mut row = ViewRow::of(tx, account, feed)?;
        count += row.unhide(&seqs);
        row.save(tx, account, feed)?;
    }
    Ok(count)
}

/// Removes a rule, which brings back what it hid. With `undo`, the other marks that it set go too.
pub fn remove(
    tx: &mut Transaction,
    account: AccountId,
    id: RuleId,
    undo: bool,
) -> Result<Option<Rule>> {
    let Some(rule) = get(tx, account, id)? else {
        return Ok(None);
    };
    match tx.keys_under(RULES, account)?.last() == Some(&id) {
        true => tx.put(RULES, (account, id), &None)?,
        false => tx.delete(RULES, (account, id)),
    }
    tx.delete(AGING, (account, id));
    let was_last = all(tx, account)?.is_empty();
    match was_last {
        true => tx.delete(PROGRESS, account),
        false => note_change(tx, account)?,
    }
    let feeds = tx.keys_under(VIEWS, account)?;
    ViewRow::read_ahead(tx, account, &feeds)?;
    for feed in feeds {
        let before = ViewRow::of(tx, account, feed)?;
        let mut row = before.clone();
        row.forget_rule(id, undo);
        row.judged = row.judged.filter(|_| !was_last);
        let keeps_less = row.kept() != before.kept();
        if row != before {
            row.save(tx, account, feed)?;
        }
        if keeps_less {
            erasure::review(tx, feed, Some(account), Urgency::Usual)?;
        }
    }
    Ok(Some(rule))
}

fn note_change(tx: &mut Transaction, account: AccountId) -> Result<()> {
    let mut progress = match tx.get(PROGRESS, account)? {
        Some(progress) => progress,
        // Ids are never reused, so this differs from any revision of rules that are gone.
        None => Progress {
            through: last_entry(tx)?,
            revision: u64::from(tx.keys_under(RULES, account)?.pop().map_or(0, |id| id.0)) << 32,
        },
    };
    progress.revision += 1;
    tx.put(PROGRESS, account, &progress)
}

/// The greatest entry id that the account can have been shown. None up to it is yet to come.
pub fn horizon(tx: &Transaction, account: AccountId) -> Result<EntryId> {
    match tx.get(PROGRESS.read_as::<FirstField<EntryId>>(), account)? {
        Some(FirstField(through)) => Ok(through),
        None => last_entry(tx),
    }
}

/// Whether this commit changes what rules withhold or hide, or gives them work.
pub(super) fn is_news(batch: &Batch) -> bool {
    batch.touches(PROGRESS) || batch.touches(follow::PENDING)
}

/// Lets the rules for a feed or folder follow it to its new id or name.
pub(super) fn rescope(
    tx: &mut Transaction,
    account: AccountId,
    new_scope: impl Fn(&Scope) -> Option<Scope>,
) -> Result<()> {
    for mut rule in all(tx, account)? {
        if let Some(scope) = new_scope(&rule.scope) {
            rule.scope = scope;
            tx.put(RULES, (account, rule.id), &Some(rule))?;
            note_change(tx, account)?;
        }
    }
    Ok(())
}

pub(super) fn rewrite_queries(
    tx: &mut Transaction,
    account: AccountId,
    rewrite: impl Fn(&str) -> Option<String>,
) -> Result<()> {
    for rule in all(tx, account)? {
        if let Some(query) = rewrite(&rule.query) {
            tx.put(RULES, (account, rule.id), &Some(Rule { query, ..rule }))?;
            note_change(tx, account)?;
        }
    }
    Ok(())
}

pub(super) fn feed_moved(
    tx: &mut Transaction,
    account: AccountId,
    from: FeedId,
    to: FeedId,
) -> Result<()> {
    rescope(tx, account, |scope| {
        (*scope == Scope::Feed(from)).then_some(Scope::Feed(to))
    })
}

/// A view has been put back as it once was, and the rules may have changed since.
pub(super) fn view_restored(tx: &mut Transaction, account: AccountId, feed: FeedId) -> Result<()> {
    let mut row = ViewRow::of(tx, account, feed)?;
    for mark in Vec::from_iter(row.marks.keys().copied()) {
        if let Mark::Matches(rule, _) = mark
            && get(tx, account, rule)?.is_none()
        {
            row.forget_rule(rule, false);
        }
    }
    row.judged = None;
    row.save(tx, account, feed)?;
    follow::revealed(tx, account, feed, 0)
}

pub(super) fn label_deleted(
    tx: &mut Transaction,
    account: AccountId,
    label: LabelId,
) -> Result<()> {
    for rule in all(tx, account)? {
        if rule.action == Action::Label(label) {
            remove(tx, account, rule.id, false)?;
        }
    }
    Ok(())
}

pub(super) fn account_removed(tx: &mut Transaction, account: AccountId) -> Result<()> {
    tx.delete(PROGRESS, account);
    tx.delete_under(RULES, account)?;
    tx.delete_under(AGING, account)?;
    tx.delete_under(follow::PENDING, account)
}

/// Whether a rule for this folder would cover any feed.
pub fn has_folder(tx: &Transaction, account: AccountId, name: &str) -> Result<bool> {
    let subscriptions = subscriptions::in_scope(tx, account, &Scope::All)?.into_iter();
    let mut facts = Facts::default();
    facts.set(
        Field::Folder,
        subscriptions.filter_map(|(_, row)| row.settings.folder),
    );
    Ok(facts.decide(
        &Node::Name(Field::Folder, name.to_lowercase()),
        tx.now().wall,
    ) == Some(true))
}

/// After damage: queues again whatever is withheld, in case its place in the queue was lost.
pub(super) fn requeue(tx: &mut Transaction) -> Result<()> {
    tx.for_each(VIEWS, |tx, (account, feed), row| match row.judged {
        Some(judged) => {
            let index = FeedIndex::of(tx, feed)?;
            follow::enqueue_rest(tx, account, feed, &index, judged, false)
        }
        None => Ok(()),
    })
}
