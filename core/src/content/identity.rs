//! F8: which stored entry, if any, each entry of a response is.
//!
//! An entry's key is its id, else its link, else its title and date. Nearly always a key names one
//! entry, whatever else changes. Where a publisher gives several entries one key, they are told
//! apart by what else they have in common with the stored ones.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use url::Url;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::Entry;

/// Names an entry within its feed, or several if the publisher repeats ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EntryKey(pub [u8; 16]);

/// What is kept of a stored entry to recognise it, and to notice that it changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    fingerprint: u64,
    /// Hashes of the link, title, date and content; 0 for one that is absent.
    traits: [u32; 4],
    /// How many entries before it in its response had the same key, link, title and date.
    rank: u32,
}

/// What to do with one entry of a response. `T` is the store's name for a stored entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Match<T> {
    /// Store it, with its mark, beside any others under its key.
    New,
    /// Update this entry and its mark in place.
    Changed(T),
    Unchanged(T),
    /// An exact copy of an earlier entry of the same response.
    Repeated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sighting<T> {
    pub key: EntryKey,
    pub mark: Fingerprint,
    pub verdict: Match<T>,
}

const LINK: usize = 0;
const TITLE: usize = 1;
const DATE: usize = 2;
const CONTENT: usize = 3;
const HEADING: &[usize] = &[LINK, TITLE, DATE];

/// Traits that make two entries the same if no other under their key shares them, surest first.
const EVIDENCE: [&[usize]; 8] = [
    HEADING,
    &[LINK, TITLE],
    &[TITLE, DATE],
    &[LINK, CONTENT],
    &[TITLE, CONTENT],
    &[DATE, CONTENT],
    &[LINK, DATE],
    &[LINK],
];

/// One sighting for each entry, in the same order. `stored` is called once per key, in key order,
/// for all of the feed's entries under that key.
pub fn match_entries<T: Copy, E>(
    entries: &[Entry],
    mut stored: impl FnMut(EntryKey) -> Result<Vec<(T, Fingerprint)>, E>,
) -> Result<Vec<Sighting<T>>, E> {
    let sight = |entry: &Entry| Sighting {
        key: entry.key(),
        mark: entry.mark(),
        verdict: Match::New,
    };
    let mut sightings: Vec<_> = entries.iter().map(sight).collect();
    let mut by_key: Vec<_> = sightings.iter().map(|s| s.key).zip(0..).collect();
    by_key.sort_unstable();
    let mut marks = Vec::new();
    for group in by_key.chunk_by(|a: &(EntryKey, usize), b| a.0 == b.0) {
        marks.clear();
        marks.extend(group.iter().map(|&(_, index)| sightings[index].mark));
        rank(&mut marks);
        let verdicts = match_fingerprints(&marks, &stored(group[0].0)?);
        for ((&(_, index), &mark), verdict) in group.iter().zip(&marks).zip(verdicts) {
            sightings[index].mark = mark;
            sightings[index].verdict = verdict;
        }
    }
    Ok(sightings)
}

/// The same for the marks under one key, as when two stored feeds merge (F6).
pub fn match_fingerprints<T: Copy>(
    offered: &[Fingerprint],
    stored: &[(T, Fingerprint)],
) -> Vec<Match<T>> {
    let verdict = |mark: &Fingerprint, &(name, old): &(T, Fingerprint)| {
        if mark.fingerprint == old.fingerprint {
            Match::Unchanged(name)
        } else {
            Match::Changed(name)
        }
    };
    match (offered, stored) {
        ([_], []) => return vec![Match::New],
        ([mark], [old]) => return vec![verdict(mark, old)],
        _ => {}
    }
    let mut seen = BTreeSet::new();
    let is_first = |&index: &usize| seen.insert(offered[index].fingerprint);
    let distinct: Vec<usize> = (0..offered.len()).filter(is_first).collect();
    let partners = pair(
        &distinct.iter().map(|&i| offered[i]).collect::<Vec<_>>(),
        &stored.iter().map(|&(_, mark)| mark).collect::<Vec<_>>(),
    );
    let mut verdicts = vec![Match::Repeated; offered.len()];
    for (index, partner) in distinct.into_iter().zip(partners) {
        verdicts[index] = partner.map_or(Match::New, |old| verdict(&offered[index], &stored[old]));
    }
    verdicts
}

fn rank(marks: &mut [Fingerprint]) {
    if marks.len() > 1 {
        let mut counts = BTreeMap::new();
        for mark in marks {
            let count = counts.entry(mark.only(HEADING)).or_insert(0);
            mark.rank = *count;
            *count += 1;
        }
    }
}

/// For each offered mark, the index of the stored one that is the same entry.
fn pair(offered: &[Fingerprint], stored: &[Fingerprint]) -> Vec<Option<usize>> {
    if let ([_], [_]) = (offered, stored) {
        return vec![Some(0)];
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
    settle(agreeing(offered, stored, |mark| Some(mark.fingerprint)));
    for traits in EVIDENCE {
        let present = |mark: &Fingerprint| Some(mark.only(traits)).filter(|only| *only != [0; 4]);
        settle(agreeing(offered, stored, present));
    }
    // Entries that differ in nothing but content, which has changed: only their order is left.
    let mut places: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (old, mark) in stored.iter().enumerate().filter(|&(old, _)| !taken[old]) {
        let place = (mark.only(HEADING), mark.rank);
        places.entry(place).or_default().push(old);
    }
    for (partner, mark) in partners.iter_mut().zip(offered) {
        if partner.is_none() {
            let place = (mark.only(HEADING), mark.rank);
            *partner = places.get_mut(&place).and_then(Vec::pop);
        }
    }
    partners
}

/// The pairs of indexes that share a value which nothing else on either side has.
fn agreeing<V: Ord>(
    offered: &[Fingerprint],
    stored: &[Fingerprint],
    value: impl Fn(&Fingerprint) -> Option<V>,
) -> Vec<(usize, usize)> {
    let sole_holders = |marks: &[Fingerprint]| {
        let mut holders = BTreeMap::new();
        for (index, mark) in marks.iter().enumerate() {
            if let Some(value) = value(mark) {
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

impl Fingerprint {
    fn only(&self, traits: &[usize]) -> [u32; 4] {
        std::array::from_fn(|i| {
            if traits.contains(&i) {
                self.traits[i]
            } else {
                0
            }
        })
    }
}

// Keys and marks are stored, so what goes into these hashes is part of the database format.
impl Entry {
    fn key(&self) -> EntryKey {
        let name = self.id.as_deref().or(self.url.as_ref().map(Url::as_str));
        let hash = match (name, &self.title, self.date(), self.enclosures.first()) {
            (Some(name), ..) => xxh3_128(without_scheme(name).as_bytes()),
            (None, None, None, Some(file)) => {
                xxh3_128(without_scheme(file.url.as_str()).as_bytes())
            }
            (None, None, None, None) => {
                let image = self.image.as_ref().map_or("", Url::as_str);
                xxh3_128((self.content.text() + without_scheme(image)).as_bytes())
            }
            (None, title, date, _) => {
                let date = date.map_or(0, |date| date.0);
                xxh3_128(format!("{}\n{date}", title.as_deref().unwrap_or("")).as_bytes())
            }
        };
        EntryKey(hash.to_be_bytes())
    }

    fn mark(&self) -> Fingerprint {
        let text = |text: Option<&str>| match text {
            None | Some("") => 0,
            Some(text) => xxh3_64(text.as_bytes()),
        };
        let date =
            |date: Option<crate::time::Wall>| date.map_or(0, |d| xxh3_64(&d.0.to_le_bytes()));
        let link = self.url.as_ref().map(Url::as_str);
        let title = text(self.title.as_deref());
        let content = text(Some(&self.content.html));
        let own = [
            text(link),
            title,
            text(self.author.as_deref()),
            date(self.published),
            date(self.updated),
            content,
            text(self.image.as_ref().map(Url::as_str)),
        ];
        let files = self.enclosures.iter().flat_map(|file| {
            let media_type = text(file.media_type.as_deref());
            [
                text(Some(file.url.as_str())),
                media_type,
                file.length.unwrap_or(0),
            ]
        });
        let parts: Vec<[u8; 8]> = own.into_iter().chain(files).map(u64::to_le_bytes).collect();
        // An episode without a page is known by its file.
        let link = link.or(self.enclosures.first().map(|file| file.url.as_str()));
        let traits = [
            text(link.map(without_scheme)),
            title,
            date(self.date()),
            content,
        ];
        Fingerprint {
            fingerprint: xxh3_64(parts.as_flattened()),
            traits: traits.map(|hash| hash as u32),
            rank: 0,
        }
    }
}

/// `http://a` and `https://a` both become `://a`.
fn without_scheme(name: &str) -> &str {
    let is_web = |scheme: &str| {
        ["http", "https"]
            .iter()
            .any(|s| s.eq_ignore_ascii_case(scheme))
    };
    match name.find(':') {
        Some(colon) if is_web(&name[..colon]) => &name[colon..],
        _ => name,
    }
}
