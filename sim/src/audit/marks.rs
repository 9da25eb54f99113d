//! A model of what readers keep: their marks, and the ids that they were handed.
//!
//! Each view is compared with the one before it. Between the two, an entry's marks change only as
//! its reader or their rule asked, or by joining those of the same post in a feed that it merged with.

use std::collections::{BTreeMap, BTreeSet};

use super::evidence::Evidence;
use super::{Check, Findings};
use crate::log::{Account, Entry, Marking, Subscription, View};
use crate::scenario::{Mark, UserAction};
use crate::web::Post;

/// What one reader saw in one view.
#[derive(Clone, Copy)]
struct Sight<'a> {
    view: &'a View,
    reader: usize,
    account: &'a Account,
}

/// Two views of one account, and what its reader did from one to the next.
struct Change<'a> {
    evidence: &'a Evidence<'a>,
    /// `None` if the account is new.
    before: Option<Sight<'a>>,
    after: Sight<'a>,
    /// The marking in whose commit the later view was taken, if it was accepted.
    accepted: Option<&'a Marking>,
    /// The marks that a stop left unanswered, which may or may not have changed.
    doubtful: BTreeSet<(Post, Mark)>,
    /// The posts from which the reader has ever tried to take the label, which overrides a rule.
    unlabelled: BTreeSet<Post>,
    /// Copies in several feeds are marked as read along with rules, from when anybody has one.
    folds_copies: bool,
}

pub fn audit(evidence: &Evidence, findings: &mut Findings) {
    let log = evidence.log;
    let mut handed_out = BTreeMap::new();
    let mut ever_kept = BTreeSet::new();
    let mut folds_copies = false;
    for (number, view) in log.views.iter().enumerate() {
        folds_copies |= view.accounts.iter().any(|account| account.has_rule);
        let previous = number.checked_sub(1).map(|number| &log.views[number]);
        for (reader, account) in view.accounts.iter().enumerate() {
            let after = Sight::of(view, reader).expect("the view has this account");
            for entry in after.entries() {
                handed_out.entry(entry.id).or_insert(entry.post);
            }
            let own = || log.markings.iter().filter(|one| one.reader == reader);
            let is_doubtful = |one: &&Marking| {
                one.outcome.is_none()
                    && one.at <= view.until
                    && previous.is_none_or(|previous| previous.at <= one.end)
            };
            let doubtful = own().filter(is_doubtful);
            let latest = own().find(|one| one.outcome.is_some_and(|(view, _)| view == number));
            let unlabelled = own().filter(|one| one.mark == Mark::Labelled && !one.on);
            let unlabelled = unlabelled.filter(|one| one.at <= view.until);
            let change = Change {
                unlabelled: unlabelled.map(|one| handed_out[&one.id]).collect(),
                folds_copies,
                evidence,
                before: (previous.and_then(|view| Sight::of(view, reader)))
                    .filter(|before| before.account.id == account.id),
                after,
                accepted: latest.filter(|one| one.outcome == Some((number, true))),
                doubtful: doubtful
                    .map(|one| (handed_out[&one.id], one.mark))
                    .collect(),
            };
            let kept = after.entries().filter(|entry| entry.is_kept());
            let kept =
                (kept.map(|entry| entry.post)).chain(change.doubtful.iter().map(|(post, _)| *post));
            ever_kept.extend(kept.map(|post| (account.id, post)));

            after.lists_agree(findings);
            for (&id, opened) in &account.opened {
                let post = handed_out[&id];
                change.id_leads(id, post, findings);
                if let Some(entry) = opened {
                    let is_theirs = after.is_listed(entry.id)
                        || ever_kept.contains(&(account.id, post))
                        || change.may_be_in_catalogue(post);
                    after.expect(findings, Check::OwnEntries, is_theirs, entry);
                }
            }
            if let Some(marking) = latest {
                let opens = after.open(marking.id).is_some();
                let is_fair = opens == change.accepted.is_some();
                after.expect(findings, Check::OwnEntries, is_fair, marking);
            }
            for entry in after.entries() {
                change.marks_follow(entry, findings);
            }
        }
    }
}

impl Entry {
    /// Whether a mark saves it from retention, and from its feed being left.
    fn is_kept(&self) -> bool {
        self.marks.iter().any(|mark| *mark != Mark::Read)
    }
}

impl<'a> Sight<'a> {
    fn of(view: &'a View, reader: usize) -> Option<Sight<'a>> {
        let account = view.accounts.get(reader)?;
        Some(Sight {
            view,
            reader,
            account,
        })
    }

    fn subscriptions(self) -> impl Iterator<Item = &'a Subscription> {
        let subscriptions = self.view.subscriptions.iter();
        subscriptions.filter(move |shown| shown.reader == self.reader)
    }

    fn listed(self) -> impl Iterator<Item = &'a Entry> {
        self.subscriptions().flat_map(|shown| &shown.entries)
    }

    fn is_listed(self, id: u64) -> bool {
        self.listed().any(|entry| entry.id == id)
    }

    /// Every entry, as often as it was seen.
    fn entries(self) -> impl Iterator<Item = &'a Entry> {
        let account = self.account;
        let kept = account.starred.iter().chain(&account.labelled);
        (self.listed().chain(kept)).chain(account.opened.values().flatten())
    }

    /// The entry that an id leads to.
    fn open(self, id: u64) -> Option<&'a Entry> {
        match self.account.opened.get(&id) {
            Some(opened) => opened.as_ref(),
            None => self.entries().find(|entry| entry.id == id),
        }
    }

    fn lists_agree(self, findings: &mut Findings) {
        for shown in self.subscriptions() {
            let is_unread = |entry: &&Entry| !entry.marks.contains(&Mark::Read);
            let unread = shown.entries.iter().filter(is_unread).count() as u64;
            let counts = (shown.feed, shown.unread, unread);
            self.expect(findings, Check::ListsAgree, shown.unread == unread, &counts);
        }
        let Account {
            starred, labelled, ..
        } = self.account;
        for (mark, list) in [(Mark::Starred, starred), (Mark::Labelled, labelled)] {
            let marked = self.entries().filter(|entry| entry.marks.contains(&mark));
            let marked = BTreeSet::from_iter(marked.map(|entry| entry.id));
            let listed = BTreeSet::from_iter(list.iter().map(|entry| entry.id));
            let agree = listed == marked && listed.len() == list.len();
            self.expect(findings, Check::ListsAgree, agree, &(mark, list));
        }
    }

    fn expect(
        self,
        findings: &mut Findings,
        check: Check,
        holds: bool,
        what: &dyn std::fmt::Debug,
    ) {
        let detail = || format!("reader {}: {what:?}", self.reader);
        findings.at(self.view.at).expect(check, holds, detail);
    }
}

impl Change<'_> {
    /// An id leads to its own post or to nothing, and to nothing only if the entry may have gone.
    fn id_leads(&self, id: u64, post: Post, findings: &mut Findings) {
        let is_owed = self.before.is_some_and(|before| {
            before.open(id).is_some_and(|entry| {
                let keeps = |&mark| mark != Mark::Read && !self.doubtful.contains(&(post, mark));
                entry.marks.iter().any(keeps)
                    || before.is_listed(entry.id)
                        && !self.may_have_come_or_gone(post)
                        && !self.evidence.may_have_expired(post, self.after.view.until)
            })
        });
        let opened = self.after.open(id);
        let leads = opened.map_or(!is_owed, |entry| entry.post == post);
        (self.after).expect(findings, Check::IdLeads, leads, &(id, post, opened));
    }

    fn marks_follow(&self, entry: &Entry, findings: &mut Findings) {
        for mark in Mark::ALL {
            let (must, may) = self.expected(entry, mark);
            let fits = if entry.marks.contains(&mark) {
                may
            } else {
                !must
            };
            (self.after).expect(findings, Check::MarksKept, fits, &(mark, entry));
        }
    }

    /// Whether an entry must have a mark now, and whether it may.
    fn expected(&self, entry: &Entry, mark: Mark) -> (bool, bool) {
        let (post, after) = (entry.post, self.after);
        let leads_here = |id| after.open(id).is_some_and(|found| found.id == entry.id);
        // Reading an entry of the catalogue leaves nothing behind.
        let is_owned = || after.is_listed(entry.id) || entry.is_kept();
        if let Some(marking) = (self.accepted).filter(|one| one.mark == mark && leads_here(one.id))
        {
            return (marking.on && (mark != Mark::Read || is_owned()), marking.on);
        }
        let may_be_copy = self.folds_copies && self.feeds_with(post).count() > 1;
        if self.doubtful.contains(&(post, mark)) || mark == Mark::Read && may_be_copy {
            return (false, true);
        }
        let twins = self.before.into_iter().flat_map(Sight::entries);
        let twins = Vec::from_iter(twins.filter(|twin| twin.post == post));
        let mut marked = twins.iter().filter(|twin| twin.marks.contains(&mark));
        let (could, must) = (
            marked.clone().next().is_some() && self.is_merged(post),
            marked.any(|twin| leads_here(twin.id)),
        );
        let goes_on = !self.may_have_come_or_gone(post);
        if mark == Mark::Labelled && after.account.has_rule && !post.number.is_multiple_of(2) {
            if !self.unlabelled.contains(&post) {
                return (must || after.is_listed(entry.id), true);
            }
            let was_judged = |before: Sight| before.account.has_rule && before.is_listed(entry.id);
            let is_settled =
                self.before.is_some_and(was_judged) && goes_on && !self.is_merged(post);
            return (must, must || !is_settled);
        }
        if mark != Mark::Read {
            return (must, must || could);
        }
        // A subscription starts with only the listed entries unread, and takes read marks with it.
        let is_familiar = twins
            .iter()
            .any(|twin| twin.id == entry.id && twin.is_kept())
            || self.was_being_shown(entry) && !self.is_merged(post);
        (must && goes_on, must || could || !goes_on || !is_familiar)
    }

    /// Whether the entry is in a subscription that showed entries in the earlier view too.
    fn was_being_shown(&self, entry: &Entry) -> bool {
        let mut now = self.after.subscriptions();
        let now = now.find(|shown| shown.entries.iter().any(|one| one.id == entry.id));
        let mut earlier = self.before.into_iter().flat_map(Sight::subscriptions);
        earlier
            .any(|shown| Some(shown.feed) == now.map(|now| now.feed) && !shown.entries.is_empty())
    }

    /// The feeds under which a post may be shown.
    fn feeds_with(&self, post: Post) -> impl Iterator<Item = usize> {
        let Evidence { web, merges, .. } = self.evidence;
        let listing = (0..web.feeds.len()).filter(move |&feed| web.feeds[feed].blog == post.blog);
        listing.flat_map(|feed| {
            merges
                .get(&feed)
                .map(|merge| merge.0)
                .into_iter()
                .chain([feed])
        })
    }

    fn is_merged(&self, post: Post) -> bool {
        let mut merges = self.evidence.merges.iter();
        merges.any(|(_, (into, at))| {
            *at <= self.after.view.until && self.feeds_with(post).any(|feed| feed == *into)
        })
    }

    fn may_be_in_catalogue(&self, post: Post) -> bool {
        let mut asks = (self.feeds_with(post)).flat_map(|feed| self.evidence.readers.asks(feed));
        asks.any(|ask| {
            matches!(ask.action, UserAction::Vet(_))
                && ask.at <= self.after.view.until
                && !ask.was_refused()
        })
    }

    /// Whether the reader may have joined or left a feed with this post between the views.
    fn may_have_come_or_gone(&self, post: Post) -> bool {
        let (since, reader) = (
            self.before.map_or(0, |before| before.view.at),
            self.after.reader,
        );
        let mut asks = (self.feeds_with(post)).flat_map(|feed| self.evidence.readers.asks(feed));
        asks.any(|ask| {
            ask.action.joiner().or(ask.action.leaver()) == Some(reader)
                && since <= ask.end
                && ask.at <= self.after.view.until
        })
    }
}
