//! What one reader saw in one view.

use std::collections::{BTreeMap, BTreeSet};

use crate::audit::{Check, Findings};
use crate::log::{Account, Entry, Subscription, View};
use crate::scenario::Mark;
use crate::web::Post;

pub struct Sight<'a> {
    pub view: &'a View,
    pub reader: usize,
    pub account: &'a Account,
    /// By id: the entries of the reader's subscriptions, each with its feed.
    listed: BTreeMap<u64, (usize, &'a Entry)>,
    /// Every entry, once.
    by_id: BTreeMap<u64, &'a Entry>,
    by_post: BTreeMap<(Post, u64), &'a Entry>,
}

impl Entry {
    pub(super) fn has(&self, mark: Mark) -> bool {
        self.marks.contains(&mark)
    }

    pub(super) fn is_unread(&self) -> bool {
        !self.has(Mark::Read) && !self.has(Mark::Hidden)
    }

    pub(super) fn is_kept(&self) -> bool {
        self.marks.iter().any(|mark| mark.keeps())
    }
}

impl<'a> Sight<'a> {
    pub fn of(view: &'a View, reader: usize) -> Sight<'a> {
        let mut sight = Sight {
            view,
            reader,
            account: &view.accounts[reader],
            listed: BTreeMap::new(),
            by_id: BTreeMap::new(),
            by_post: BTreeMap::new(),
        };
        let listed = sight
            .subscriptions()
            .flat_map(|shown| (shown.entries.iter()).map(|entry| (entry.id, (shown.feed, entry))));
        sight.listed = listed.collect();
        sight.by_id = sight.sightings().map(|entry| (entry.id, entry)).collect();
        sight.by_post = sight
            .entries()
            .map(|entry| ((entry.post, entry.id), entry))
            .collect();
        sight
    }

    pub fn subscriptions(&self) -> impl Iterator<Item = &'a Subscription> + use<'a> {
        let (subscriptions, reader) = (self.view.subscriptions.iter(), self.reader);
        subscriptions.filter(move |shown| shown.reader == reader)
    }

    /// The feed of the subscription that has an entry, hidden or not.
    pub fn feed_of(&self, id: u64) -> Option<usize> {
        self.listed.get(&id).map(|(feed, _)| *feed)
    }

    pub fn is_listed(&self, id: u64) -> bool {
        self.listed.contains_key(&id)
    }

    /// Whether a subscription has it, and no rule hides it.
    pub fn is_shown(&self, id: u64) -> bool {
        (self.listed.get(&id)).is_some_and(|(_, entry)| !entry.has(Mark::Hidden))
    }

    pub fn entries(&self) -> impl Iterator<Item = &'a Entry> {
        self.by_id.values().copied()
    }

    pub fn entries_of(&self, post: Post) -> impl Iterator<Item = &'a Entry> + Clone {
        let entries = self.by_post.range((post, 0)..=(post, u64::MAX));
        entries.map(|(_, entry)| *entry)
    }

    /// Every entry, as often as it was seen.
    fn sightings(&self) -> impl Iterator<Item = &'a Entry> + use<'a> {
        let account = self.account;
        let listed = self.subscriptions().flat_map(|shown| &shown.entries);
        let kept = account.starred.iter().chain(&account.labelled);
        listed.chain(kept).chain(account.opened.values().flatten())
    }

    /// The entry that an id leads to.
    pub fn open(&self, id: u64) -> Option<&'a Entry> {
        match self.account.opened.get(&id) {
            Some(opened) => opened.as_ref(),
            None => self.by_id.get(&id).copied(),
        }
    }

    pub fn leads(&self, id: u64, to: &Entry) -> bool {
        self.open(id).is_some_and(|found| found.id == to.id)
    }

    pub fn lists_agree(&self, findings: &mut Findings) {
        for shown in self.subscriptions() {
            let unread = shown
                .entries
                .iter()
                .filter(|entry| entry.is_unread())
                .count() as u64;
            let counts = (shown.feed, shown.unread, unread);
            self.expect(findings, Check::ListsAgree, shown.unread == unread, &counts);
        }
        let odd = self
            .sightings()
            .find(|entry| *entry != self.by_id[&entry.id]);
        self.expect(findings, Check::ListsAgree, odd.is_none(), &odd);
        let Account {
            starred, labelled, ..
        } = self.account;
        for (mark, list) in [(Mark::Starred, starred), (Mark::Labelled, labelled)] {
            let marked = self
                .entries()
                .filter(|entry| entry.has(mark) && !entry.has(Mark::Hidden));
            let marked = BTreeSet::from_iter(marked.map(|entry| entry.id));
            let listed = BTreeSet::from_iter(list.iter().map(|entry| entry.id));
            let agree = listed == marked && listed.len() == list.len();
            self.expect(findings, Check::ListsAgree, agree, &(mark, list));
        }
    }

    pub fn expect(
        &self,
        findings: &mut Findings,
        check: Check,
        holds: bool,
        what: &dyn std::fmt::Debug,
    ) {
        let detail = || format!("reader {}: {what:?}", self.reader);
        findings.at(self.view.at).expect(check, holds, detail);
    }
}
