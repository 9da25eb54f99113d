//! Saved searches, which are listed and counted without reading an entry.

use serde::{Deserialize, Serialize};

use super::{Action, RULES, Rule, RuleId};
use crate::library::entries::index::Seqs;
use crate::library::matching::{Bound, Candidate, Matcher, fixed_parts};
use crate::library::selection::{Selected, select};
use crate::library::{AccountId, Filter};
use crate::storage::{Result, Transaction};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedSearch {
    pub id: RuleId,
    pub name: String,
    pub query: String,
    pub unread: u64,
}

/// In the order of their names.
pub fn all(tx: &Transaction, account: AccountId) -> Result<Vec<SavedSearch>> {
    let (mut searches, mut unread) = (Vec::new(), None);
    for rule in super::all(tx, account)? {
        let Action::List(name) = &rule.action else {
            continue;
        };
        if unread.is_none() {
            unread = select(
                tx,
                account,
                &Filter {
                    read: Some(false),
                    ..Filter::default()
                },
            )?;
        }
        let matches = matches_among(tx, account, &rule, unread.as_deref().unwrap_or_default())?;
        searches.push(SavedSearch {
            id: rule.id,
            name: name.clone(),
            unread: matches.iter().map(Seqs::len).sum(),
            query: rule.query,
        });
    }
    searches.sort_by_cached_key(|search| search.name.to_lowercase());
    Ok(searches)
}

/// Says whether there is such a saved search.
pub fn rename(tx: &mut Transaction, account: AccountId, id: RuleId, name: String) -> Result<bool> {
    let Some(rule) = get(tx, account, id)? else {
        return Ok(false);
    };
    let action = Action::List(name);
    tx.put(RULES, (account, id), &Some(Rule { action, ..rule }))
        .map(|()| true)
}

pub fn get(tx: &Transaction, account: AccountId, id: RuleId) -> Result<Option<Rule>> {
    Ok(super::get(tx, account, id)?.filter(|rule| matches!(rule.action, Action::List(_))))
}

/// What is left of a selection in a saved search; `None` if the account has no such search.
pub(in crate::library) fn narrow(
    tx: &Transaction,
    account: AccountId,
    id: RuleId,
    selection: Vec<Selected>,
) -> Result<Option<Vec<Selected>>> {
    let Some(rule) = get(tx, account, id)? else {
        return Ok(None);
    };
    let matches = matches_among(tx, account, &rule, &selection)?;
    let narrowed = selection
        .into_iter()
        .zip(matches)
        .filter(|(_, seqs)| !seqs.is_empty());
    Ok(Some(
        narrowed
            .map(|(Selected { view, .. }, seqs)| Selected { view, seqs })
            .collect(),
    ))
}

fn matches_among(
    tx: &Transaction,
    account: AccountId,
    rule: &Rule,
    selection: &[Selected],
) -> Result<Vec<Seqs>> {
    let (test, mut matcher) = (rule.test(), Matcher::new(tx, account)?);
    let parts = fixed_parts(&test);
    let matches = |Selected { view, seqs }: &Selected| {
        matcher.narrow(
            &mut Candidate::new(view),
            &test,
            seqs & &view.held,
            Bound::Stored(rule.id, &parts),
        )
    };
    selection.iter().map(matches).collect()
}

/// The saved searches that have this name, in any case.
pub fn named(tx: &Transaction, account: AccountId, name: &str) -> Result<Vec<RuleId>> {
    let name = name.to_lowercase();
    let is_named =
        |rule: &Rule| matches!(&rule.action, Action::List(own) if own.to_lowercase() == name);
    Ok(super::all(tx, account)?
        .into_iter()
        .filter(is_named)
        .map(|rule| rule.id)
        .collect())
}
