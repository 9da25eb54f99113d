//! Recognises a stored entry that has come back under another key: after a site's migration, with
//! a new token in its link, or with a corrected title where it has no id.

use std::collections::{BTreeMap, BTreeSet};

use super::{DATE, Fingerprint, HEADING, Identity, LINK, Match, TEXT, TITLE};

/// Finds partners for the offered entries that their keys left new.
pub fn recognise(offered: &[Identity], stored: &[Identity], verdicts: &mut [Match<usize>]) {
    let is_new = |&index: &usize| verdicts[index] == Match::New;
    let new: Vec<usize> = (0..offered.len()).filter(is_new).collect();
    let texts = new.iter().map(|&new| offered[new].fingerprint.traits[TEXT]);
    let texts: BTreeSet<u32> = texts.filter(|&text| text != 0).collect();
    let may_fit = |(_, entry): &(usize, &Identity)| texts.contains(&entry.fingerprint.traits[TEXT]);
    let stored_index = Index::new(stored.iter().enumerate().filter(may_fit));
    if stored_index.0.is_empty() {
        return;
    }
    // Entries that their keys have paired still count as rivals, since look-alikes prove that a
    // likeness means little in this feed.
    let distinct = offered.iter().enumerate();
    let distinct = distinct.filter(|&(index, _)| verdicts[index] != Match::Repeated);
    let offered_index = Index::new(distinct.filter(may_fit));
    let listed: BTreeSet<usize> = verdicts.iter().filter_map(|v| v.stored()).collect();
    for new in new {
        if let Some(old) = stored_index.best_fit(&offered[new].fingerprint)
            && !listed.contains(&old)
            && offered_index.best_fit(&stored[old].fingerprint) == Some(new)
        {
            verdicts[new] = offered[new].compared_with(stored, old);
        }
    }
}

/// Some of an entry's traits, and which ones they are.
type Likeness = (&'static [usize], [u32; 4]);

/// The entry that has each likeness, or `None` where several do.
struct Index(BTreeMap<Likeness, Option<usize>>);

impl Index {
    fn new<'a>(entries: impl Iterator<Item = (usize, &'a Identity)>) -> Index {
        let mut holders = BTreeMap::new();
        for (index, entry) in entries {
            for likeness in likenesses(&entry.fingerprint).into_iter().flatten() {
                let holder = holders.entry(likeness);
                holder
                    .and_modify(|sole| *sole = None)
                    .or_insert(Some(index));
            }
        }
        Index(holders)
    }

    /// The entry that fits, unless another fits as well.
    fn best_fit(&self, entry: &Fingerprint) -> Option<usize> {
        match likenesses(entry).map(|likeness| self.0.get(&likeness?)) {
            [Some(&sole), ..] | [None, Some(&sole), None] | [None, None, Some(&sole)] => sole,
            _ => None,
        }
    }
}

/// The ways in which another entry may fit: by link and title, by link alone and by title alone.
/// Each needs the same date and text.
fn likenesses(entry: &Fingerprint) -> [Option<Likeness>; 3] {
    let has = |name: usize| entry.traits[name] != 0;
    let ways: [(&[usize], bool); 3] = [
        (HEADING, true),
        (&[LINK, DATE], has(DATE)),
        (&[TITLE, DATE], has(DATE) && has(TITLE)),
    ];
    ways.map(|(names, applies)| {
        let mut traits = entry.only(names);
        traits[TEXT] = entry.traits[TEXT];
        applies.then_some((names, traits))
    })
}
