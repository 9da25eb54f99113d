//! Who was subscribed to what, and when, as far as the answers to their requests tell.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{DISPATCH, TRANSIT};
use crate::log::{Ask, Log};
use crate::scenario::UserAction;
use crate::time::{Millis, NEVER};
use crate::web::Web;

#[derive(Default)]
pub struct Readers<'a> {
    /// For each feed, the asks that concern it.
    asks: Vec<Vec<&'a Ask>>,
    spells: Vec<Vec<Spell>>,
}

/// What one add or import led to.
pub struct Spell {
    pub reader: usize,
    /// When the reader may have been subscribed.
    pub possible: Range<Millis>,
    /// When the reader surely was. It is empty if no acknowledgement came.
    pub certain: Range<Millis>,
}

impl Ask {
    pub(super) fn was_granted(&self) -> bool {
        matches!(self.answer, Some(Ok(())))
    }

    pub(super) fn was_refused(&self) -> bool {
        matches!(self.answer, Some(Err(_)))
    }

    /// Whether a request that arrived at `at` may have been sent while it was open.
    pub(super) fn covers(&self, at: Millis) -> bool {
        (self.at..=self.end + TRANSIT).contains(&at)
    }
}

impl<'a> Readers<'a> {
    /// `merges` has each feed that may have moved to another's address, with that other and when.
    pub fn new(web: &Web, log: &'a Log, merges: &BTreeMap<usize, (usize, Millis)>) -> Readers<'a> {
        let mut asks = vec![Vec::new(); web.feeds.len()];
        for ask in &log.asks {
            match ask.action {
                UserAction::RefreshAll | UserAction::StartOver(_) => {
                    asks.iter_mut().for_each(|asks| asks.push(ask))
                }
                _ => ask
                    .action
                    .feeds()
                    .iter()
                    .for_each(|&feed| asks[feed].push(ask)),
            }
            // After a merge, to leave or ask for the one feed is to do so for the other.
            for (&from, &(into, at)) in merges {
                if matches!(ask.action, UserAction::Remove { feed, .. } if feed == into)
                    && at <= ask.end
                {
                    asks[from].push(ask);
                }
                if ask.action == UserAction::Retry(from) && at <= ask.end {
                    asks[into].push(ask);
                }
            }
        }
        let spells_of = |(feed, asks): (usize, &Vec<&Ask>)| {
            Vec::from_iter(asks.iter().filter_map(|join| spell(feed, join, asks)))
        };
        let mut spells = Vec::from_iter(asks.iter().enumerate().map(spells_of));
        for (&from, &(into, at)) in merges {
            let moved = Vec::from_iter(spells[from].iter().map(|spell| Spell {
                reader: spell.reader,
                possible: spell.possible.start.max(at)..spell.possible.end,
                certain: NEVER..NEVER,
            }));
            spells[into].extend(moved);
        }
        Readers { asks, spells }
    }

    pub fn asks(&self, feed: usize) -> impl Iterator<Item = &'a Ask> + Clone {
        self.asks[feed].iter().copied()
    }

    pub fn spells(&self, feed: usize) -> &[Spell] {
        &self.spells[feed]
    }

    /// Whether the feed may have had a subscriber when a request that arrived at `at` was sent.
    pub fn may_be_subscribed(&self, feed: usize, at: Millis) -> bool {
        let mut spells = self.spells[feed].iter();
        spells.any(|spell| (spell.possible.start..spell.possible.end + DISPATCH).contains(&at))
    }

    pub fn is_subscribed_throughout(&self, feed: usize, span: Range<Millis>) -> bool {
        let mut spells = self.spells[feed].iter();
        spells.any(|spell| spell.certain.start <= span.start && span.end < spell.certain.end)
    }

    /// Whether the feed may have lost its last subscriber in a span.
    pub fn left_during(&self, feed: usize, span: Range<Millis>) -> bool {
        let mut removals = self.asks(feed).filter(|ask| ask.action.leaver().is_some());
        // An add that outlasts its account is undone when it ends.
        let last_effect = |removal: &Ask| {
            let is_cut_off = |join: &&Ask| {
                join.action.joiner().map(UserAction::StartOver).as_ref() == Some(&removal.action)
                    && join.at <= removal.end
            };
            let joins = self.asks(feed).filter(is_cut_off);
            joins.map(|join| join.end).fold(removal.end, Millis::max)
        };
        removals.any(|ask| ask.at < span.end && span.start <= last_effect(ask))
            && !self.is_subscribed_throughout(feed, span)
    }

    pub fn page_was_imported(&self, feed: usize) -> bool {
        self.asks(feed)
            .any(|ask| matches!(ask.action, UserAction::ImportPage { .. }))
    }

    /// Whether an add that was open at `at` succeeded.
    pub fn was_added(&self, feed: usize, at: Millis) -> bool {
        self.asks(feed).any(|ask| {
            matches!(ask.action, UserAction::Add { .. }) && ask.covers(at) && ask.was_granted()
        })
    }
}

fn spell(feed: usize, join: &Ask, asks: &[&Ask]) -> Option<Spell> {
    let reader = join.action.joiner().filter(|_| !join.was_refused())?;
    let removals = asks
        .iter()
        .filter(|ask| ask.action.leaver() == Some(reader));
    let surely_left = removals.clone().filter(|ask| {
        let is_this_feed = ask.action.feeds().iter().all(|&left| left == feed);
        // While an account is being removed, its reader acts for a new one.
        let is_replaced = (removals.clone()).any(|it| {
            it.action == UserAction::StartOver(reader) && join.at <= it.end && it.covers(ask.at)
        });
        let is_own = !is_replaced || ask.action == UserAction::StartOver(reader);
        is_this_feed && is_own && ask.at > join.end && ask.was_granted()
    });
    let perhaps_left = (removals.clone())
        .filter(|ask| ask.end >= join.at)
        .map(|ask| ask.at)
        .min();
    Some(Spell {
        reader,
        possible: join.at..surely_left.map(|ask| ask.end).min().unwrap_or(NEVER),
        // Until an imported page has led to its feed, the subscription is not to that feed.
        certain: if join.was_granted() && !matches!(join.action, UserAction::ImportPage { .. }) {
            join.end..perhaps_left.unwrap_or(NEVER)
        } else {
            NEVER..NEVER
        },
    })
}

/// The first time in `span` at which a feed may have lost its last subscriber. It goes by the asks
/// alone, for the questions that must be answered before any merge is known.
pub fn may_be_left_at(log: &Log, feed: usize, span: Range<Millis>) -> Option<Millis> {
    let mut subscribers = BTreeSet::new();
    for ask in log.asks.iter().filter(|ask| ask.at < span.end) {
        let feeds = ask.action.feeds();
        if ask.was_refused() || !feeds.is_empty() && !feeds.contains(&feed) {
            continue;
        }
        subscribers.extend(ask.action.joiner().filter(|_| ask.was_granted()));
        if let Some(reader) = ask.action.leaver() {
            subscribers.remove(&reader);
            if subscribers.is_empty() && span.start <= ask.at {
                return Some(ask.at);
            }
        }
    }
    None
}
