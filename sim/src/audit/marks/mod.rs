//! A model of what readers keep: their marks, their rules, and the ids that they were handed.
//!
//! Each view is compared with the one before it. Between the two, an entry's marks change only as
//! its reader or their rules asked, or by joining those of the same post in a feed that it merged with.

mod choices;
mod copies;
mod rules;
mod sight;

use std::collections::{BTreeMap, BTreeSet};

use self::sight::Sight;
use super::evidence::Evidence;
use super::{Check, Findings};
use crate::log::{Entry, Marking, SettingChange};
use crate::scenario::{Mark, READERS, UserAction};
use crate::time::Millis;
use crate::web::{Post, Resource};

/// Two views of one account, and what its reader has done up to the later one.
struct Change<'a> {
    evidence: &'a Evidence<'a>,
    /// The position of the later view.
    number: usize,
    /// `None` if the account is new.
    before: Option<&'a Sight<'a>>,
    after: &'a Sight<'a>,
    /// Those that were not refused, in order.
    markings: BTreeMap<Post, Vec<&'a Marking>>,
    settings: Vec<&'a SettingChange>,
    /// By blog, since all its posts are in the same feeds.
    circumstances: Vec<Circumstances>,
}

/// What may have befallen the feeds under which a blog's posts are shown.
#[derive(Clone, Copy, Default)]
struct Circumstances {
    /// The latest time at which the reader may have joined or left one.
    came_or_went: Option<Millis>,
    has_left: bool,
    is_merged: bool,
    may_be_in_catalogue: bool,
    /// How many of them the reader may have had.
    had: usize,
}

/// What the model demands of one mark.
#[derive(Clone, Copy)]
struct Bounds {
    must: bool,
    may: bool,
}

pub fn audit(evidence: &Evidence, findings: &mut Findings) {
    let log = evidence.log;
    let mut handed_out = BTreeMap::new();
    let mut ever_kept = BTreeSet::new();
    let mut previous: [Option<Sight>; READERS] = Default::default();
    let noted = log.views.iter().flat_map(|view| view.accounts.first());
    let noted = BTreeSet::from_iter(noted.flat_map(|account| account.opened.keys().copied()));
    for (number, view) in log.views.iter().enumerate() {
        let sights = Vec::from_iter((0..view.accounts.len()).map(|reader| Sight::of(view, reader)));
        for entry in sights.iter().flat_map(Sight::entries) {
            if noted.contains(&entry.id) {
                handed_out.entry(entry.id).or_insert(entry.post);
            }
        }
        for (after, previous) in sights.into_iter().zip(&mut previous) {
            let account = after.account;
            let before = previous
                .as_ref()
                .filter(|before| before.account.id == account.id);
            let change = Change::new(evidence, number, before, &after, &handed_out);
            let kept = after.entries().filter(|entry| entry.is_kept());
            ever_kept.extend(kept.map(|entry| (account.id, entry.post)));

            after.lists_agree(findings);
            for (&id, opened) in &account.opened {
                let post = handed_out[&id];
                change.id_leads(id, post, findings);
                if let Some(entry) = opened {
                    let is_theirs = after.is_listed(entry.id)
                        || ever_kept.contains(&(account.id, post))
                        || change.markings_of(post).any(|one| one.outcome.is_none())
                        || change.may_have_been_kept_by_rule(post)
                        || change.of(post).may_be_in_catalogue;
                    after.expect(findings, Check::OwnEntries, is_theirs, entry);
                }
            }
            change.marking_is_fair(findings);
            change.rules_follow(findings);
            change.nothing_flickers(findings);
            for entry in after.entries() {
                change.marks_follow(entry, findings);
                change.is_unread_once(entry, findings);
            }
            *previous = Some(after);
        }
    }
}

impl Bounds {
    const EITHER: Bounds = Bounds {
        must: false,
        may: true,
    };

    fn exactly(on: bool) -> Bounds {
        Bounds { must: on, may: on }
    }
}

impl Circumstances {
    fn has_copies(self) -> bool {
        self.had > 1
    }

    fn of_all(evidence: &Evidence, sight: &Sight) -> Vec<Circumstances> {
        let (feeds, until) = (&evidence.web.feeds, sight.view.until);
        let mut shown_under = vec![BTreeSet::new(); feeds.len()];
        for (number, feed) in feeds.iter().enumerate() {
            let merge = evidence.merges.get(&number).map(|merge| merge.0);
            shown_under[feed.blog].extend(merge.into_iter().chain([number]));
        }
        let of = |feeds: BTreeSet<usize>| {
            let asks = feeds.iter().flat_map(|&feed| evidence.readers.asks(feed));
            let mut asks = asks.filter(|ask| ask.at <= until);
            let own = (asks.clone())
                .filter(|ask| ask.action.joiner().or(ask.action.leaver()) == Some(sight.reader));
            let had = |&&feed: &&usize| {
                let mut spells = evidence.readers.spells(feed).iter();
                spells.any(|spell| spell.reader == sight.reader && spell.possible.start <= until)
            };
            let mut merges = evidence.merges.values();
            Circumstances {
                has_left: own.clone().any(|ask| ask.action.leaver().is_some()),
                came_or_went: own.map(|ask| ask.end).max(),
                is_merged: merges.any(|(into, at)| *at <= until && feeds.contains(into)),
                may_be_in_catalogue: asks
                    .any(|ask| matches!(ask.action, UserAction::Vet(_)) && !ask.was_refused()),
                had: feeds.iter().filter(had).count(),
            }
        };
        shown_under.into_iter().map(of).collect()
    }
}

impl<'a> Change<'a> {
    fn new(
        evidence: &'a Evidence<'a>,
        number: usize,
        before: Option<&'a Sight<'a>>,
        after: &'a Sight<'a>,
        handed_out: &BTreeMap<u64, Post>,
    ) -> Change<'a> {
        let is_done = |reader, at, outcome: Option<(usize, bool)>| {
            reader == after.reader
                && outcome.map_or(at <= after.view.until, |(view, accepted)| {
                    accepted && view <= number
                })
        };
        let mut markings = BTreeMap::<_, Vec<&Marking>>::new();
        for one in evidence
            .log
            .markings
            .iter()
            .filter(|one| is_done(one.reader, one.at, one.outcome))
        {
            if let Some(&post) = handed_out.get(&one.id) {
                markings.entry(post).or_default().push(one);
            }
        }
        // Those that are sent together are carried out in any order.
        let turn = |end, outcome: Option<(usize, bool)>| match outcome {
            Some((view, _)) => (view, true),
            None => (
                evidence.log.views.partition_point(|view| view.at <= end),
                false,
            ),
        };
        (markings.values_mut()).for_each(|all| all.sort_by_key(|one| turn(one.end, one.outcome)));
        let settings = evidence.log.settings.iter();
        Change {
            evidence,
            number,
            before,
            after,
            markings,
            settings: Vec::from_iter(
                settings.filter(|one| is_done(one.reader, one.at, one.outcome)),
            ),
            circumstances: Circumstances::of_all(evidence, after),
        }
    }

    fn of(&self, post: Post) -> Circumstances {
        self.circumstances[post.blog]
    }

    /// Whether the reader has surely neither joined nor left a feed with this post from then on.
    fn is_undisturbed_since(&self, post: Post, at: Millis) -> bool {
        self.of(post).came_or_went < Some(at)
    }

    /// The same, from one view to the next.
    fn goes_on(&self, post: Post) -> bool {
        self.is_undisturbed_since(post, self.before.map_or(0, |before| before.view.at))
    }

    /// Whether something that ended at `end` may have been done between the views.
    fn is_recent(&self, end: Millis, outcome: Option<(usize, bool)>) -> bool {
        let previous = self.evidence.log.views[..self.number].last();
        outcome.map_or(previous.is_none_or(|view| view.at <= end), |(view, _)| {
            view == self.number
        })
    }

    /// A mark is accepted exactly if its id opens.
    fn marking_is_fair(&self, findings: &mut Findings) {
        for marking in &self.evidence.log.markings {
            if let Some((_, accepted)) = marking.outcome.filter(|(view, _)| *view == self.number)
                && marking.reader == self.after.reader
            {
                let opens = self.after.open(marking.id).is_some();
                let is_fair = opens == accepted || opens && marking.mark == Mark::Hidden;
                (self.after).expect(findings, Check::OwnEntries, is_fair, marking);
            }
        }
    }

    /// An id leads to its own post or to nothing, and to nothing only if the entry may have gone.
    fn id_leads(&self, id: u64, post: Post, findings: &mut Findings) {
        let is_owed = self.before.is_some_and(|before| {
            before.open(id).is_some_and(|entry| {
                let keeps = |&mark: &Mark| {
                    mark.keeps()
                        && !self.is_in_doubt(post, mark)
                        && !self.may_be_undone(post, mark)
                        && !self.may_yield_to_twin(post, mark)
                };
                entry.marks.iter().any(keeps)
                    || before.is_listed(entry.id)
                        && self.goes_on(post)
                        && !self.evidence.may_have_expired(post, self.after.view.until)
            })
        });
        let opened = self.after.open(id);
        let leads = opened.map_or(!is_owed, |entry| entry.post == post);
        (self.after).expect(findings, Check::IdLeads, leads, &(id, post, opened));
    }

    fn marks_follow(&self, entry: &Entry, findings: &mut Findings) {
        let wrong = Mark::ALL.into_iter().find(|&mark| {
            let Bounds { must, may } = self.expected(entry, mark);
            if entry.has(mark) { !may } else { must }
        });
        (self.after).expect(findings, Check::MarksKept, wrong.is_none(), &(wrong, entry));
    }

    fn expected(&self, entry: &Entry, mark: Mark) -> Bounds {
        if mark == Mark::Hidden {
            return self.expected_hidden(entry);
        }
        match self.chosen(entry, mark) {
            Some(bounds) => bounds,
            None => self.after_rules(entry, mark, self.carried(entry, mark)),
        }
    }

    /// What follows from the earlier view, if neither the reader nor a rule has acted since.
    fn carried(&self, entry: &Entry, mark: Mark) -> Bounds {
        let (post, circumstances) = (entry.post, self.of(entry.post));
        let mut twins = self
            .before
            .into_iter()
            .flat_map(|before| before.entries_of(post));
        let mut marked = twins.clone().filter(|twin| twin.has(mark));
        let could = circumstances.is_merged && marked.clone().next().is_some();
        let had = marked.any(|twin| self.after.leads(twin.id, entry));
        if mark != Mark::Read {
            return Bounds {
                must: had && !self.may_yield_to_twin(post, mark),
                may: had || could,
            };
        }
        // A subscription starts with only the listed entries unread, and takes read marks with it.
        // What retention took comes back read from a feed's new address.
        let may_be_back = self.may_be_back(post)
            || self.evidence.may_have_expired(post, self.after.view.until)
                && twins.clone().all(|twin| twin.id != entry.id)
                && self.has_moved(post);
        let is_familiar = twins.any(|twin| twin.id == entry.id && twin.is_kept())
            || self.was_being_shown(entry) && !circumstances.is_merged && !may_be_back;
        let goes_on = self.goes_on(post);
        let may_yield = circumstances.is_merged && circumstances.has_copies()
            || self.may_yield_to_twin(post, mark);
        Bounds {
            must: had && goes_on && !may_yield,
            may: had || could || !goes_on || !is_familiar || circumstances.has_copies(),
        }
    }

    /// Whether a feed with this post may have taken a new address by the later view.
    fn has_moved(&self, post: Post) -> bool {
        let (feeds, until) = (&self.evidence.web.feeds, self.after.view.until);
        self.evidence.fetches.iter().any(|fetch| {
            matches!(fetch.resource, Resource::Feed(feed) if feeds[feed].blog == post.blog)
                && fetch.start() <= until
                && fetch.is_permanent_until(fetch.hops.len() - 1)
        })
    }

    /// Whether the entry is in a subscription that showed entries in the earlier view too.
    fn was_being_shown(&self, entry: &Entry) -> bool {
        let feed = self.after.feed_of(entry.id);
        let mut earlier = self.before.into_iter().flat_map(Sight::subscriptions);
        earlier.any(|shown| Some(shown.feed) == feed && !shown.entries.is_empty())
    }
}
