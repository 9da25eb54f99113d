//! F8 to F10: what readers are shown after each restart, and at the end.

use std::collections::BTreeSet;

use super::evidence::Evidence;
use super::fetch::{Fetch, Outcome};
use super::validators::Validators;
use super::{Check, DISPATCH, Findings};
use crate::log::{Lane, Listing, Subscription, View};
use crate::time::Millis;
use crate::web::{Post, Resource};

pub fn audit(evidence: &Evidence, findings: &mut Findings) {
    let mut previous = None;
    for view in &evidence.log.views {
        for subscription in &view.subscriptions {
            nothing_extra(evidence, view.until, subscription, findings);
        }
        for feed in evidence.feeds() {
            let spells = evidence.readers.spells(feed).iter();
            for spell in spells.filter(|spell| spell.certain.contains(&view.at)) {
                let shown = find(evidence, view, spell.reader, feed);
                let missing = || format!("reader {} has lost feed {feed}", spell.reader);
                findings
                    .at(view.at)
                    .expect(Check::Subscription, shown.is_some(), missing);
                let Some(shown) = shown else { continue };
                let mut owed = delivered(
                    evidence,
                    feed,
                    spell.possible.start,
                    spell.certain.start,
                    view.at,
                );
                let earlier =
                    previous.filter(|earlier: &&View| spell.certain.contains(&earlier.at));
                let earlier =
                    earlier.and_then(|earlier| find(evidence, earlier, spell.reader, feed));
                owed.extend(earlier.into_iter().flat_map(posts));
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

fn posts(subscription: &Subscription) -> impl Iterator<Item = Post> {
    subscription.entries.iter().map(|(post, _)| *post)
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

/// The posts that a subscriber who asked at `asked` and was answered at `since` must have at `at`.
fn delivered(
    evidence: &Evidence,
    feed: usize,
    asked: Millis,
    since: Millis,
    at: Millis,
) -> BTreeSet<Post> {
    let fetches: Vec<_> = (evidence
        .of(Resource::Feed(feed))
        .filter(|fetch| evidence.is_own(feed, fetch)))
    .collect();
    let mut owed = BTreeSet::new();
    for (index, fetch) in fetches
        .iter()
        .enumerate()
        .filter(|(_, fetch)| fetch.end() < at)
    {
        let is_stored = evidence.is_kept(feed, fetch) && fetch.end() + DISPATCH < at
            || (fetches.get(index + 1)).is_some_and(|next| vouches(evidence, next, fetch));
        if is_stored
            && (since <= fetch.start() || fetch.lane == Lane::FirstAdd && asked <= fetch.start())
        {
            owed.extend(fetch.listing().into_iter().flat_map(Listing::posts));
        }
    }
    owed
}

/// To send a response's validators is to say that its entries are stored, unless another feed's
/// redirect has brought the same ones since.
fn vouches(evidence: &Evidence, next: &Fetch, fetch: &Fetch) -> bool {
    let sent = Validators::sent(next.first());
    let brought_them = |other: &Fetch| {
        (fetch.end() + 1..=next.start()).contains(&other.end())
            && Validators::given(other.last()) == sent
    };
    next.first().is_conditional()
        && sent == Validators::given(fetch.last())
        && sent != Validators::sent(fetch.first())
        && !evidence.of(fetch.resource).any(brought_them)
}

fn nothing_extra(evidence: &Evidence, at: Millis, shown: &Subscription, findings: &mut Findings) {
    let merged = evidence
        .merges
        .iter()
        .filter(|(_, (into, when))| *into == shown.feed && *when < at);
    let joined = |feed: &usize| {
        let mut spells = evidence.readers.spells(*feed).iter();
        spells.any(|spell| spell.reader == shown.reader && spell.possible.contains(&at))
    };
    let own: Vec<_> = merged
        .map(|(&feed, _)| feed)
        .chain([shown.feed])
        .filter(joined)
        .collect();
    let name = || format!("reader {}, feed {}", shown.reader, shown.feed);
    findings
        .at(at)
        .expect(Check::Subscription, !own.is_empty(), name);

    let fetches = own
        .iter()
        .chain([&shown.feed])
        .flat_map(|&feed| evidence.of(Resource::Feed(feed)));
    let fetches = fetches.filter(|fetch| fetch.lane != Lane::Admin && fetch.end() < at);
    let mut offered: BTreeSet<_> = fetches
        .filter_map(Fetch::listing)
        .flat_map(Listing::posts)
        .collect();
    let extra = posts(shown).find(|post| !offered.remove(post));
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
        && fetch.end() + DISPATCH < at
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
