//! The names of an account's labels. Which entries have one is a [`Mark`].

use super::entries::index::Seqs;
use super::view::{VIEWS, ViewRow};
use super::{AccountId, Label, LabelId, Mark, accounts, marks, renames, rules};
use crate::query::Field;
use crate::storage::{Result, Table, Transaction};

/// A label that was deleted has no name, so that its id is not given to another.
pub(super) const LABELS: Table<(AccountId, LabelId), Option<String>> = Table::new("labels");

/// Each is a bitmap in every view that uses it, so an account has no more than this.
pub const MAX_LABELS: usize = 1_000;

/// In the order of their names.
pub fn all(tx: &Transaction, account: AccountId) -> Result<Vec<Label>> {
    let mut labels = Vec::new();
    for row in tx.under(LABELS, account)? {
        let (id, name) = row?;
        labels.extend(name.map(|name| Label { id, name }));
    }
    labels.sort_by_cached_key(|label| label.name.to_lowercase());
    Ok(labels)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LabelCount {
    pub id: LabelId,
    pub name: String,
    pub entries: u64,
    pub unread: u64,
}

/// As [`all`], with the entries that no rule hides.
pub fn with_counts(tx: &Transaction, account: AccountId) -> Result<Vec<LabelCount>> {
    let rows = tx.under(VIEWS, account)?.map(|row| Ok(row?.1));
    Ok(count(all(tx, account)?, &rows.collect::<Result<Vec<_>>>()?))
}

pub(super) fn count<'a>(
    labels: Vec<Label>,
    rows: impl IntoIterator<Item = &'a ViewRow>,
) -> Vec<LabelCount> {
    let uncounted = |Label { id, name }| LabelCount {
        id,
        name,
        entries: 0,
        unread: 0,
    };
    let mut labels = Vec::from_iter(labels.into_iter().map(uncounted));
    for row in rows {
        for (mark, seqs) in &row.marks {
            if let Some(id) = mark.label()
                && let Some(label) = labels.iter_mut().find(|label| label.id == id)
            {
                let shown: Seqs = seqs - row.hidden();
                label.entries += shown.len();
                label.unread += shown.difference_len(&row.marked(Mark::Read));
            }
        }
    }
    labels
}

/// Names match in any case.
pub fn named(tx: &Transaction, account: AccountId, name: &str) -> Result<Option<Label>> {
    let name = name.to_lowercase();
    Ok((all(tx, account)?.into_iter()).find(|label| label.name.to_lowercase() == name))
}

pub fn exists(tx: &Transaction, account: AccountId, id: LabelId) -> Result<bool> {
    Ok(tx.get(LABELS, (account, id))?.flatten().is_some())
}

/// `None` if it would be one more than [`MAX_LABELS`].
pub fn find_or_create(
    tx: &mut Transaction,
    account: AccountId,
    name: &str,
) -> Result<Option<Label>> {
    if let Some(label) = named(tx, account, name)? {
        return Ok(Some(label));
    }
    if !accounts::exists(tx, account)? || all(tx, account)?.len() >= MAX_LABELS {
        return Ok(None);
    }
    let last = tx.keys_under(LABELS, account)?.pop();
    let (id, name) = (LabelId(last.map_or(1, |last| last.0 + 1)), name.to_owned());
    tx.put(LABELS, (account, id), &Some(name.clone()))?;
    Ok(Some(Label { id, name }))
}

/// Says whether it was renamed, which it is not if another label has that name.
pub fn rename(tx: &mut Transaction, account: AccountId, id: LabelId, name: &str) -> Result<bool> {
    let is_free = named(tx, account, name)?.is_none_or(|other| other.id == id);
    let Some(old) = tx.get(LABELS, (account, id))?.flatten().filter(|_| is_free) else {
        return Ok(false);
    };
    tx.put(LABELS, (account, id), &Some(name.to_owned()))?;
    renames::follow(tx, account, Field::Label, |written| {
        (written.to_lowercase() == old.to_lowercase()).then(|| name.to_owned())
    })?;
    Ok(true)
}

/// Takes the label off every entry, and says whether there was such a label.
pub fn delete(tx: &mut Transaction, account: AccountId, id: LabelId) -> Result<bool> {
    let existed = exists(tx, account, id)?;
    if existed {
        tx.put(LABELS, (account, id), &None)?;
        rules::label_deleted(tx, account, id)?;
        marks::clear(tx, account, Mark::Label(id))?;
    }
    Ok(existed)
}
