//! Folders' names. A subfolder's is a path, as in `Science / Oceans`.

use std::collections::BTreeMap;

use super::subscriptions::{self, SUBSCRIPTIONS};
use super::{AccountId, Scope, renames, rules};
use crate::query::Field;
use crate::storage::{Result, Transaction};

pub(crate) const SEPARATOR: &str = " / ";
/// Of a name, with its ancestors.
pub const MAX_CHARS: usize = 512;
/// Each level repeats the names above it, so what lies deeper is all the last level's name.
const MAX_DEPTH: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Renamed {
    Done,
    NoSuchFolder,
    /// The name of a subfolder would be longer than [`MAX_CHARS`].
    TooLong,
}

/// A folder's ancestors, outermost first, and then itself.
pub fn lineage(name: &str) -> impl Iterator<Item = &str> {
    let ancestors = name.match_indices(SEPARATOR).map(|(end, _)| &name[..end]);
    ancestors.take(MAX_DEPTH - 1).chain([name])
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
        for part in name.splitn(MAX_DEPTH, SEPARATOR) {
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

/// Renames a folder with its subfolders, or else changes nothing. With no new name, its feeds are
/// in no folder, and its subfolders stand by themselves.
pub fn rename(
    tx: &mut Transaction,
    account: AccountId,
    from: &str,
    to: Option<String>,
) -> Result<Renamed> {
    let rows = subscriptions::in_scope(tx, account, &Scope::All)?.into_iter();
    let rows = rows.filter_map(|(feed, row)| Some((row.settings.folder.clone()?, feed, row)));
    let (filed, others): (Vec<_>, Vec<_>) = rows.partition(|(name, ..)| is_within(name, from));
    let mut spellings: Spellings = others.into_iter().map(|(name, ..)| name).collect();
    let renamed = |name: &str| {
        let rest = &name[from.len()..];
        match &to {
            Some(to) => Some(format!("{to}{rest}")),
            None => rest.strip_prefix(SEPARATOR).map(String::from),
        }
    };
    if filed.is_empty() {
        return Ok(Renamed::NoSuchFolder);
    }
    let mut names = filed.iter().filter_map(|(name, ..)| renamed(name));
    if to.is_some() && names.any(|name| name.chars().count() > MAX_CHARS) {
        return Ok(Renamed::TooLong);
    }
    for (name, feed, mut row) in filed {
        row.settings.folder = renamed(&name).map(|name| spellings.spell(&name));
        tx.put(SUBSCRIPTIONS, (account, feed), &row)?;
    }
    // Rules and queries name a folder in any case.
    let rewritten = |written: &str| {
        let folder = lineage(written).find(|it| it.to_lowercase() == from.to_lowercase())?;
        renamed(&format!("{from}{}", &written[folder.len()..]))
    };
    rules::rescope(tx, account, |scope| {
        rewritten(scope.folder()?).map(Scope::Folder)
    })?;
    renames::follow(tx, account, Field::Folder, rewritten)?;
    Ok(Renamed::Done)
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
    fn a_deep_name_stays_whole_and_costs_few_ancestors() {
        let deep = ["a"; 100].join(SEPARATOR);
        let mut spellings = Spellings::default();
        assert_eq!(spellings.spell(&deep), deep);
        assert_eq!((spellings.0.len(), lineage(&deep).count()), (8, 8));
    }

    #[test]
    fn only_a_whole_name_is_an_ancestor() {
        assert!(is_within("Science / Oceans", "Science"));
        assert!(!is_within("Science fiction", "Science") && !is_within("AC/DC", "AC"));
    }
}
