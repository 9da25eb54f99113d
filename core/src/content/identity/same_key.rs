//! Pairs the entries that have one key. Where a publisher gives that key to several, they are told
//! apart by what else they have in common with the stored ones.

use std::collections::BTreeMap;

use super::{DATE, Fingerprint, HEADING, LINK, TEXT, TITLE};

/// Traits that make two entries the same if no other under their key shares them, surest first.
const EVIDENCE: [&[usize]; 8] = [
    HEADING,
    &[LINK, TITLE],
    &[TITLE, DATE],
    &[LINK, TEXT],
    &[TITLE, TEXT],
    &[DATE, TEXT],
    &[LINK, DATE],
    &[LINK],
];

/// For each offered fingerprint, the index of the stored one that is the same entry.
pub fn pair(offered: &[Fingerprint], stored: &[Fingerprint]) -> Vec<Option<usize>> {
    if let ([new], [old]) = (offered, stored) {
        return vec![(!is_replaced(new, old)).then_some(0)];
    }
    let mut partners = vec![None; offered.len()];
    let mut taken = vec![false; stored.len()];
    let mut settle = |pairs: Vec<(usize, usize)>| {
        for (new, old) in pairs {
            if partners[new].is_none() && !taken[old] {
                partners[new] = Some(old);
                taken[old] = true;
            }
        }
    };
    settle(agreeing(offered, stored, |entry| Some(entry.whole)));
    for traits in EVIDENCE {
        let present = |entry: &Fingerprint| Some(entry.only(traits)).filter(|only| *only != [0; 4]);
        settle(agreeing(offered, stored, present));
    }
    // Entries that differ in nothing but content, which has changed: only their order is left.
    let mut places: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (old, entry) in stored.iter().enumerate().filter(|&(old, _)| !taken[old]) {
        let place = (entry.only(HEADING), entry.rank);
        places.entry(place).or_default().push(old);
    }
    for (partner, entry) in partners.iter_mut().zip(offered) {
        if partner.is_none() {
            let place = (entry.only(HEADING), entry.rank);
            *partner = places.get_mut(&place).and_then(Vec::pop);
        }
    }
    partners
}

/// An id is believed, unless nothing else is left of the entry that it named. What both lack is
/// no evidence, but a new link alone may be only a new token.
fn is_replaced(new: &Fingerprint, old: &Fingerprint) -> bool {
    let differs = |name: usize| new.traits[name] != old.traits[name];
    let is_left = |name: usize| !differs(name) && new.traits[name] != 0;
    let others = [TITLE, DATE, TEXT];
    differs(LINK) && others.into_iter().any(differs) && !others.into_iter().any(is_left)
}

/// The pairs of indexes that share a value which nothing else on either side has.
fn agreeing<V: Ord>(
    offered: &[Fingerprint],
    stored: &[Fingerprint],
    value: impl Fn(&Fingerprint) -> Option<V>,
) -> Vec<(usize, usize)> {
    let sole_holders = |entrys: &[Fingerprint]| {
        let mut holders = BTreeMap::new();
        for (index, entry) in entrys.iter().enumerate() {
            if let Some(value) = value(entry) {
                let holder = holders.entry(value);
                holder
                    .and_modify(|sole| *sole = None)
                    .or_insert(Some(index));
            }
        }
        holders
    };
    let stored = sole_holders(stored);
    let pairs = sole_holders(offered).into_iter();
    pairs
        .filter_map(|(value, new)| Some((new?, (*stored.get(&value)?)?)))
        .collect()
}
