//! Which imported entry, if any, is the same as an entry that a feed delivered.
//!
//! Another reader may have kept the publisher's id, only its hash, or neither. It may have cleaned
//! the link, and the publisher may have edited the title since. So entries are paired by the best
//! evidence first, each at most once.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

use crate::bot::records::FeedId;
use crate::content::exports::Item;
use crate::content::{Content, Entry, permalink};
use crate::library::entries::blocks::EntryHeader;
use crate::time::Wall;

/// So much of an untitled entry's text stands in for its title.
const OPENING_CHARS: usize = 60;
/// How many imported entries with the same evidence are tried for one that was delivered.
const MAX_TRIES: usize = 16;

/// Hashes of what recognises an entry. They are stored, so their making is part of the format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Clues {
    id: Option<u64>,
    /// Of its permalink or, if it has no link, of its title.
    link: u64,
    title: u64,
    /// In seconds.
    pub date: Option<i64>,
    /// Of the link's host, unless the link is missing or names only a home page.
    site: Option<u32>,
}

impl Clues {
    pub fn of_entry(entry: &Entry) -> Clues {
        let title = title_or_opening(entry.title.as_deref(), &entry.content);
        Clues::new(
            entry.id.as_deref().map(digest),
            entry.url.as_ref(),
            title,
            entry.date(),
        )
    }

    pub fn of_item(item: &Item) -> Clues {
        let mut clues = Clues::of_entry(&item.entry);
        clues.id = item.id_hash.map(|id| xxh3_64(&id)).or(clues.id);
        clues
    }

    pub fn of_header(header: &EntryHeader) -> Clues {
        let title = (header.title.as_deref()).map_or_else(|| opening(&header.excerpt), hash);
        let date = header.published.or(header.updated);
        Clues::new(
            header.guid.as_deref().map(digest),
            header.url.as_ref(),
            title,
            date,
        )
    }

    fn new(id: Option<[u8; 32]>, link: Option<&Url>, title: u64, date: Option<Wall>) -> Clues {
        let name = link.map(permalink);
        let is_page = name
            .as_ref()
            .is_some_and(|name| name.contains(['/', '?', '#']));
        Clues {
            id: id.map(|id| xxh3_64(&id)),
            link: name.as_deref().map_or(title, hash),
            title,
            date: date.map(Wall::seconds),
            site: link.filter(|_| is_page).map(site),
        }
    }

    /// Two entries that can be paired have one of these in common.
    pub fn keys(&self) -> impl Iterator<Item = u64> + use<> {
        self.id.into_iter().chain([self.link])
    }

    pub fn link(&self) -> u64 {
        self.link
    }
}

/// Miniflux keeps only this of an id.
fn digest(id: &str) -> [u8; 32] {
    Sha256::digest(id).into()
}

pub fn hash(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

pub fn site(url: &Url) -> u32 {
    hash(
        url.host_str()
            .unwrap_or_default()
            .trim_start_matches("www."),
    ) as u32
}

fn title_or_opening(title: Option<&str>, content: &Content) -> u64 {
    title.map_or_else(|| opening(&content.excerpt(2 * OPENING_CHARS)), hash)
}

fn opening(text: &str) -> u64 {
    hash(&String::from_iter(text.chars().take(OPENING_CHARS)))
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Imported {
    pub clues: Clues,
    /// Another entry of the same export and feed has this link too.
    pub shares_link: bool,
    /// When it was imported. An entry that is dated later is another.
    pub since: Wall,
}

/// An entry that the account has, or is about to have.
#[derive(Clone, Copy, Debug)]
pub struct Held {
    pub clues: Clues,
    pub subscription: Option<FeedId>,
    /// The hosts of its feed and of that feed's site.
    pub sites: [u32; 2],
}

/// What two entries must have in common, unless one lacks it.
type Evidence = fn(&Clues) -> Option<(u64, u64, Option<i64>)>;

/// Surest first.
const EVIDENCE: [Evidence; 6] = [
    |clues| Some((clues.id? ^ clues.link, clues.title, None)),
    |clues| Some((clues.id?, 0, None)),
    |clues| Some((clues.link, clues.title, clues.date)),
    |clues| Some((clues.link, clues.title, None)),
    |clues| Some((clues.link, 0, Some(clues.date?))),
    |clues| Some((clues.link, 0, None)),
];

/// The indexes of the imported and the held entries that are the same. An imported entry of a
/// subscription is looked for only there, and one without is looked for in all.
pub fn pair(imported: &[(Option<FeedId>, Imported)], held: &[Held]) -> Vec<(usize, usize)> {
    let mut links = BTreeMap::new();
    for entry in held {
        *links
            .entry((entry.subscription, entry.clues.link))
            .or_insert(0) += 1;
    }
    let (mut is_paired, mut single) = (vec![false; imported.len()], Vec::from_iter(0..held.len()));
    let mut pairs = Vec::new();
    for evidence in EVIDENCE {
        if single.is_empty() || pairs.len() == imported.len() {
            break;
        }
        let mut waiting = BTreeMap::<_, VecDeque<usize>>::new();
        for (at, (scope, entry)) in imported.iter().enumerate() {
            if let Some(common) = evidence(&entry.clues).filter(|_| !is_paired[at]) {
                waiting.entry((*scope, common)).or_default().push_back(at);
            }
        }
        single.retain(|&at| {
            let entry = &held[at];
            let shares_link = links[&(entry.subscription, entry.clues.link)] > 1;
            let twin = [entry.subscription, None].into_iter().find_map(|scope| {
                let queue = waiting.get_mut(&(scope, evidence(&entry.clues)?))?;
                let fits =
                    |&old: &usize| is_same(&imported[old].1, entry, scope.is_some(), shares_link);
                queue.remove(queue.iter().take(MAX_TRIES).position(fits)?)
            });
            if let Some(twin) = twin {
                is_paired[twin] = true;
                pairs.push((twin, at));
            }
            twin.is_none()
        });
    }
    pairs
}

fn is_same(imported: &Imported, held: &Held, is_same_feed: bool, shares_link: bool) -> bool {
    let (old, new) = (&imported.clues, &held.clues);
    let (same_link, same_title) = (old.link == new.link, old.title == new.title);
    let same_date = old.date.zip(new.date).map(|(old, new)| old == new);
    let same_id = old.id.zip(new.id).map(|(old, new)| old == new);
    if old == new {
        return true;
    }
    if same_id == Some(true) {
        // An id such as `1` says nothing outside its feed.
        return same_link || same_title || is_same_feed && same_date != Some(false);
    }
    // A site that only links to the article must not take the place of the saved text.
    let is_publisher = is_same_feed || new.site.is_some_and(|site| held.sites.contains(&site));
    let is_newer = new.date > Some(imported.since.seconds());
    let is_only_one = !imported.shares_link && !shares_link;
    match (same_title, same_date) {
        _ if !same_link => false,
        (true, Some(true)) => true,
        _ if is_newer || !is_publisher && same_date != Some(true) => false,
        (true, _) | (_, Some(true)) => is_only_one || same_id.is_none() && same_date != Some(false),
        _ => is_only_one && same_id.is_none() && new.site.is_some(),
    }
}
