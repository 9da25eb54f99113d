//! Folders' names. A subfolder's is a path, as in `Science / Oceans`.

use std::collections::BTreeMap;

use super::subscriptions::{self, SUBSCRIPTIONS};
use super::{AccountId, Scope, renames, rules};
use crate::query::Field;
use crate::storage::{Result, Transaction};

const SEPARATOR: &str = " / ";

/// A folder's ancestors, outermost first, and then itself.
pub fn lineage(name: &str) -> impl Iterator<Item = &str> {
    let ancestors = name.match_indices(SEPARATOR).map(|(end, _)| &name[..end]);
    ancestors.chain([name])
}

/// Whether `name` is `folder`, or one of its subfolders.
pub fn is_within(name: &str, folder: &str) -> bool {
    lineage(name).any(|ancestor| ancestor == folder)
}

/// Gives one spelling to names that differ only by case, or by their kind of space.
#[derive(Default)]
pub struct Spellings(BTreeMap<String, String>);

impl Spellings {
    /// Those of an account's folders.
    pub fn of(tx: &Transaction, account: AccountId) -> Result<Spellings> {
        let rows = subscriptions::in_scope(tx, account, &Scope::All)?.into_iter();
        Ok(rows.filter_map(|(_, row)| row.settings.folder).collect())
    }

    /// The first spelling that was met of this name, and of each of its ancestors.
    pub fn spell(&mut self, name: &str) -> String {
        let words = name.split(|c: char| c.is_whitespace() || c == '\u{200b}');
        let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
        let mut spelt = String::new();
        for part in name.split(SEPARATOR) {
            let joint = if spelt.is_empty() { "" } else { SEPARATOR };
            let path = format!("{spelt}{joint}{part}");
            spelt = self.0.entry(path.to_lowercase()).or_insert(path).clone();
        }
        spelt
    }
}

impl FromIterator<String> for Spellings {
    fn from_iter<I: IntoIterator<Item = String>>(names: I) -> Spellings {
        let mut spellings = Spellings::default();
        for name in names {
            spellings.spell(&name);
        }
        spellings
    }
}

/// Renames a folder with its subfolders, and says whether there was one. With no new name, its
/// feeds are in no folder, and its subfolders stand by themselves.
pub fn rename(
    tx: &mut Transaction,
    account: AccountId,
    from: &str,
    to: Option<String>,
) -> Result<bool> {
    let rows = subscriptions::in_scope(tx, account, &Scope::All)?.into_iter();
    let rows = rows.filter_map(|(feed, row)| Some((row.settings.folder.clone()?, feed, row)));
    let (filed, others): (Vec<_>, Vec<_>) = rows.partition(|(name, ..)| is_within(name, from));
    let mut spellings: Spellings = others.into_iter().map(|(name, ..)| name).collect();
    let exists = !filed.is_empty();
    let renamed = |name: &str| {
        let rest = &name[from.len()..];
        match &to {
            Some(to) => Some(format!("{to}{rest}")),
            None => rest.strip_prefix(SEPARATOR).map(String::from),
        }
    };
    for (name, feed, mut row) in filed {
        row.settings.folder = renamed(&name).map(|name| spellings.spell(&name));
        tx.put(SUBSCRIPTIONS, (account, feed), &row)?;
    }
    rules::rescope(tx, account, |scope| {
        let name = scope.folder().filter(|name| is_within(name, from))?;
        renamed(name).map(Scope::Folder)
    })?;
    // A query names a folder in any case.
    renames::follow(tx, account, Field::Folder, |written| {
        let folder = lineage(written).find(|it| it.to_lowercase() == from.to_lowercase())?;
        renamed(&format!("{from}{}", &written[folder.len()..]))
    })?;
    Ok(exists)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_its_first_spelling_at_every_level() {
        let mut spellings = Spellings::from_iter(["Earth Science / Oceans".to_owned()]);
        assert_eq!(spellings.spell("earth\u{a0}science"), "Earth Science");
        assert_eq!(
            spellings.spell("EARTH  SCIENCE / ice"),
            "Earth Science / ice"
        );
        assert_eq!(spellings.spell("oceans"), "oceans");
    }

    #[test]
    fn only_a_whole_name_is_an_ancestor() {
        assert!(is_within("Science / Oceans", "Science"));
        assert!(!is_within("Science fiction", "Science") && !is_within("AC/DC", "AC"));
    }
}
