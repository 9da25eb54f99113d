//! F8 to F10: what readers are shown after each restart and each visit, and at the end.

use std::collections::{BTreeMap, BTreeSet};

use super::evidence::{Evidence, stored_by};
use super::fetch::{Fetch, Outcome};
use super::readers::Spell;
use super::validators::Validators;
use super::{Check, Findings};
use crate::log::{Entry, Lane, Listing, Marking, Subscription, View};
use crate::time::Millis;
use crate::web::{Post, Resource};

/// What one feed's responses have brought.
struct Brought<'a> {
    /// When each post may first have been stored.
    offered: BTreeMap<Post, Millis>,
    /// The responses whose entries are stored, or were until a crash.
    stored: Vec<(&'a Fetch<'a>, &'a Listing)>,
}

impl<'a> Brought<'a> {
    fn by(evidence: &'a Evidence, feed: usize) -> Brought<'a> {
        let (fetches, mut offered) = (evidence.of(Resource::Feed(feed)), BTreeMap::new());
        for fetch in fetches.clone().filter(|fetch| fetch.lane != Lane::Admin) {
            for post in fetch.listing().into_iter().flat_map(Listing::posts) {
                let first = offered.entry(post).or_insert(fetch.start());
                *first = fetch.start().min(*first);
            }
        }
        let own = Vec::from_iter(fetches.filter(|fetch| evidence.is_own(feed, fetch)));
        let stored = own.iter().enumerate().filter_map(|(index, &fetch)| {
            let listing = fetch.listing()?;
            let is_stored = evidence.is_kept(feed, fetch)
                || (own.get(index + 1)).is_some_and(|next| vouches(evidence, feed, next, fetch));
            is_stored.then_some((fetch, listing))
        });
        Brought {
            offered,
            stored: stored.collect(),
        }
    }

    /// The posts that a subscriber must have at `at`.
    fn owed(&self, evidence: &Evidence, spell: &Spell, at: Millis) -> BTreeSet<Post> {
        let is_owed = |fetch: &Fetch| {
            let mut restarts = evidence.log.outages.iter().map(|outage| outage.up);
            fetch.end() < at
                && is_for(fetch, spell.possible.start, spell.certain.start)
                && (stored_by(evidence.log, evidence.next_chance(fetch.end())) < at
                    || restarts.any(|up| (fetch.end()..=at).contains(&up)))
        };
        let owed = self.stored.iter().filter(|(fetch, _)| is_owed(fetch));
        let mut listings = Vec::from_iter(owed.map(|(_, listing)| *listing));
        listings.dedup();
        listings.into_iter().flat_map(Listing::posts).collect()
    }
}

pub fn audit(evidence: &Evidence, findings: &mut Findings) {
    let brought =
        Vec::from_iter((0..evidence.web.feeds.len()).map(|feed| Brought::by(evidence, feed)));
    let mut previous = None;
    for view in &evidence.log.views {
        for subscription in &view.subscriptions {
            nothing_extra(evidence, &brought, view.until, subscription, findings);
        }
        for feed in evidence.feeds() {
            let spells = evidence.readers.spells(feed).iter();
            for spell in spells.filter(|spell| spans(spell, view)) {
                let shown = find(evidence, view, spell.reader, feed);
                let missing = || format!("reader {} has lost feed {feed}", spell.reader);
                findings
                    .at(view.at)
                    .expect(Check::Subscription, shown.is_some(), missing);
                let Some(shown) = shown else { continue };
                let mut owed = brought[feed].owed(evidence, spell, view.at);
                let earlier = previous.filter(|earlier: &&View| spans(spell, earlier));
                let earlier =
                    earlier.and_then(|earlier| find(evidence, earlier, spell.reader, feed));
                owed.extend(earlier.into_iter().flat_map(posts));
                owed.retain(|&post| !evidence.may_have_expired(post, view.until));
                owed.extend(
                    welcome(evidence, feed, spell, view)
                        .into_iter()
                        .flat_map(Listing::posts),
                );
                let held: BTreeSet<_> = posts(shown).collect();
                let lost = owed.difference(&held).next();
                findings
                    .at(view.at)
                    .expect(Check::NothingLost, lost.is_none(), || {
                        format!("feed {feed} lacks {lost:?}")
                    });
                state(evidence, view, shown, findings);
            }
        }
        previous = Some(view);
    }
}

fn spans(spell: &Spell, view: &View) -> bool {
    spell.certain.start < view.at && view.until < spell.certain.end
}

/// What a feed listed when a reader joined it, which they keep as long as if it had arrived then.
fn welcome<'a>(
    evidence: &Evidence<'a>,
    feed: usize,
    spell: &Spell,
    view: &View,
) -> Option<&'a Listing> {
    let asked = spell.possible.start;
    let spells = evidence.readers.spells(feed).iter();
    let own = spells.filter(|one| one.reader == spell.reader && one.possible.contains(&asked));
    let is_over = (evidence.log.retention).is_some_and(|kept| asked + kept <= view.until);
    if own.count() > 1 || is_over {
        return None;
    }
    // Stored entries are shown to a newcomer once a fetch has succeeded for them.
    let mut latest = None;
    for fetch in evidence
        .of(Resource::Feed(feed))
        .filter(|fetch| fetch.succeeded())
    {
        let is_kept = evidence.is_kept(feed, fetch);
        if fetch.listing().is_some() && fetch.lane != Lane::Admin {
            latest = fetch.listing().filter(|_| is_kept);
        }
        if is_kept && is_for(fetch, asked, spell.certain.start) {
            return latest.filter(|_| stored_by(evidence.log, fetch.end()) < view.at);
        }
    }
    None
}

/// Whether a fetch was made for a subscriber who asked at `asked` and was answered at `since`.
fn is_for(fetch: &Fetch, asked: Millis, since: Millis) -> bool {
    since <= fetch.start() || fetch.lane == Lane::FirstAdd && asked <= fetch.start()
}

fn posts(subscription: &Subscription) -> impl Iterator<Item = Post> {
    subscription.entries.iter().map(|entry| entry.post)
}

/// A reader's subscription to a feed, or to the one that it has merged into.
fn find<'a>(
    evidence: &Evidence,
    view: &'a View,
    reader: usize,
    feed: usize,
) -> Option<&'a Subscription> {
    let to = |feed| {
        (view.subscriptions.iter()).find(|shown| shown.reader == reader && shown.feed == feed)
    };
    to(feed).or_else(|| to(evidence.merges.get(&feed)?.0))
}

/// To send a response's validators is to say that its entries are stored, unless the feed had the
/// same ones before, or another feed's redirect has brought them since.
fn vouches(evidence: &Evidence, feed: usize, next: &Fetch, fetch: &Fetch) -> bool {
    let sent = Validators::sent(next.first());
    let brought_them = |other: &Fetch| {
        let is_earlier = other.end() <= fetch.start() && evidence.is_kept(feed, other);
        (is_earlier || (fetch.end() + 1..=next.start()).contains(&other.end()))
            && Validators::given(other.last()) == sent
    };
    next.first().is_conditional()
        && sent == Validators::given(fetch.last())
        && sent != Validators::sent(fetch.first())
        && !evidence.of(fetch.resource).any(brought_them)
}

fn nothing_extra(
    evidence: &Evidence,
    brought: &[Brought],
    at: Millis,
    shown: &Subscription,
    findings: &mut Findings,
) {
    let merged = evidence
        .merges
        .iter()
        .filter(|(_, (into, when))| *into == shown.feed && *when < at);
    let joined = |feed: &usize| {
        let mut spells = evidence.readers.spells(*feed).iter();
        // A view may come just before a removal in the same millisecond.
        let covers = |spell: &Spell| (spell.possible.start..=spell.possible.end).contains(&at);
        spells.any(|spell| spell.reader == shown.reader && covers(spell))
    };
    let own: Vec<_> = merged
        .clone()
        .map(|(&feed, _)| feed)
        .chain([shown.feed])
        .filter(joined)
        .collect();
    let name = || format!("reader {}, feed {}", shown.reader, shown.feed);
    findings
        .at(at)
        .expect(Check::Subscription, !own.is_empty(), name);

    let was_offered = |post: &Post| {
        let mut feeds = own.iter().chain([&shown.feed]);
        feeds.any(|&feed| {
            brought[feed]
                .offered
                .get(post)
                .is_some_and(|first| *first < at)
        })
    };
    let mut seen = BTreeSet::new();
    // A merge leaves out an entry that is past retention, but an old id may bring it back.
    let is_back = |entry: &Entry| {
        let brings_back = |one: &Marking| {
            (one.reader, one.id) == (shown.reader, entry.id)
                && one.on
                && one.mark.keeps()
                && one.outcome.is_none_or(|(_, accepted)| accepted)
                && one.at <= at
                && merged.clone().any(|(_, (_, when))| *when <= one.end)
        };
        evidence.may_have_expired(entry.post, at) && evidence.log.markings.iter().any(brings_back)
    };
    let extra = (shown.entries.iter())
        .find(|entry| !was_offered(&entry.post) || !is_back(entry) && !seen.insert(entry.post));
    findings
        .at(at)
        .expect(Check::StoredOnce, extra.is_none(), || {
            format!("{}: {extra:?}", name())
        });
}

fn state(evidence: &Evidence, view: &View, shown: &Subscription, findings: &mut Findings) {
    let at = view.at;
    let Some(fetch) = evidence
        .of(Resource::Feed(shown.feed))
        .rfind(|fetch| fetch.start() <= view.until)
    else {
        return;
    };
    let (site, since) = (fetch.first().place().site, fetch.start()..view.until + 1);
    let is_plain = fetch.lane == Lane::Scheduled
        && evidence.is_kept(shown.feed, fetch)
        && stored_by(evidence.log, fetch.end()) < at
        && [site, fetch.last().place().site]
            .iter()
            .all(|&site| evidence.mishaps(site, since.clone()).is_empty())
        && evidence.readers.is_subscribed_throughout(shown.feed, since)
        && shown.state != "blocked";
    let fitting: &[&str] = match fetch.outcome() {
        _ if !is_plain => return,
        _ if fetch.succeeded() => &["ok"],
        Outcome::Unfinished => return,
        Outcome::Status(410) => &["gone"],
        _ => &["failing", "gone"],
    };
    let fits = fitting.contains(&shown.state);
    findings
        .at(at)
        .after(fetch.last())
        .expect(Check::StateShown, fits, || {
            format!("it is shown as {}", shown.state)
        });
}
