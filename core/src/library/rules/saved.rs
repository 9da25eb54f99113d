//! Saved searches, which are listed and counted without reading an entry.

use serde::{Deserialize, Serialize};

use super::{Action, RULES, Rule, RuleId};
use crate::library::entries::index::Seqs;
use crate::library::holdings::Holdings;
use crate::library::matching::{Bound, Candidate, Matcher, fixed_parts};
use crate::library::selection::Selected;
use crate::library::view::View;
use crate::library::{AccountId, Mark};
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
    count(tx, account, &Holdings::of(tx, account)?)
}

pub(in crate::library) fn count(
    tx: &Transaction,
    account: AccountId,
    holdings: &Holdings,
) -> Result<Vec<SavedSearch>> {
    let mut rules = super::all(tx, account)?;
    rules.retain(|rule| matches!(rule.action, Action::List(_)));
    if rules.is_empty() {
        return Ok(Vec::new());
    }
    let views = (holdings.views.iter()).filter(|view| holdings.is_in_unread(view));
    let unread = views.map(|view| (view, &view.held - view.row.marked(Mark::Read)));
    let unread = Vec::from_iter(unread.filter(|(_, seqs)| !seqs.is_empty()));
    let (mut searches, mut matcher) = (Vec::new(), Matcher::new(tx, account)?);
    for rule in rules {
        let Action::List(name) = &rule.action else {
            continue;
        };
        let matches = matches_among(&mut matcher, &rule, &unread)?;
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
    let shown = selection
        .iter()
        .map(|it| (&it.view, &it.seqs & &it.view.held));
    let matches = matches_among(
        &mut Matcher::new(tx, account)?,
        &rule,
        &Vec::from_iter(shown),
    )?;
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

fn matches_among(matcher: &mut Matcher, rule: &Rule, among: &[(&View, Seqs)]) -> Result<Vec<Seqs>> {
    let test = rule.test();
    let parts = fixed_parts(&test);
    matcher.read_ahead(&test, among.iter().map(|(view, seqs)| (*view, seqs)))?;
    let matches = |(view, seqs): &(&View, Seqs)| {
        let bound = Bound::Stored(rule.id, &parts);
        matcher.narrow(&mut Candidate::new(view), &test, seqs.clone(), bound)
    };
    among.iter().map(matches).collect()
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
