//! Draws what readers and the operator ask for.

use super::Draw;
use crate::publisher::{Fault, FaultKind, Landing, Redirect, Scope};
use crate::scenario::{READERS, Step, UserAction};
use crate::time::{MINUTE, Millis, SECOND};

impl Draw {
    pub(super) fn ask(&mut self, at: Millis, action: UserAction) {
        self.scenario.steps.push((at, Step::Ask(action)));
    }

    /// Gives most feeds a first subscriber, and returns those that readers may come and go from.
    ///
    /// A feed that may move is not among them: its old address, added again, could become a second
    /// feed, and the publisher's log could not tell the two apart.
    pub(super) fn subscriptions(&mut self) -> Vec<usize> {
        let mut free = Vec::new();
        let mut imports = vec![Vec::new(); READERS];
        let mut feeds = (0..self.shape.feeds).rev().peekable();
        while let Some(feed) = feeds.next() {
            let reader = self.rng.usize(..READERS);
            if let Some(into) = feeds.next_if(|&into| self.merge(feed, into)) {
                imports[reader].push(feed);
                imports[self.rng.usize(..READERS)].push(into);
                continue;
            }
            let moves = self
                .faults_of(feed)
                .any(|kind| matches!(kind, FaultKind::Redirect(to) if to.moves()));
            if !self.scenario.web.feeds[feed].private && self.one_in(12) {
                self.ask(0, UserAction::ImportPage { reader, feed });
                continue;
            }
            if !moves {
                free.push(feed);
            }
            match self.rng.u32(..7) {
                0 if !moves => self.catalogue(feed),
                0..4 => imports[reader].push(feed),
                _ => {
                    let at = if self.rng.bool() {
                        self.rng.u64(..MINUTE)
                    } else {
                        self.moment()
                    };
                    self.add(at, feed);
                }
            }
        }
        for (reader, feeds) in imports.into_iter().enumerate() {
            if !feeds.is_empty() {
                self.ask(0, UserAction::Import { reader, feeds });
            }
        }
        free
    }

    fn faults_of(&self, feed: usize) -> impl Iterator<Item = &FaultKind> {
        let faults = self.scenario.faults.iter();
        faults
            .filter(move |fault| fault.scope == Scope::Feed(feed))
            .map(|fault| &fault.kind)
    }

    /// Now and then, has `feed` move to the address of `into`.
    fn merge(&mut self, feed: usize, into: usize) -> bool {
        let feeds = &self.scenario.web.feeds;
        let fit = !feeds[feed].private
            && !feeds[into].private
            && feeds[into].etag
            && self.faults_of(into).next().is_none()
            && !self
                .faults_of(feed)
                .any(|kind| matches!(kind, FaultKind::Redirect(_)));
        if !fit || !self.one_in(5) {
            return false;
        }
        let redirect = Redirect {
            hops: vec![(301, None)],
            landing: Landing::Feed(into),
        };
        self.scenario.faults.push(Fault {
            scope: Scope::Feed(feed),
            during: self.rng.u64(MINUTE..self.shape.storm)..self.scenario.end,
            kind: FaultKind::Redirect(redirect),
        });
        true
    }

    pub(super) fn import(&mut self, at: Millis, feed: usize) {
        let (reader, feeds) = (self.rng.usize(..READERS), vec![feed]);
        self.ask(at, UserAction::Import { reader, feeds });
    }

    pub(super) fn add(&mut self, at: Millis, feed: usize) {
        let by_page = !self.scenario.web.feeds[feed].private && self.one_in(5);
        let reader = self.rng.usize(..READERS);
        self.ask(
            at,
            UserAction::Add {
                reader,
                feed,
                by_page,
            },
        );
    }

    /// Vets a feed, and has readers preview it, some at the same moment.
    fn catalogue(&mut self, feed: usize) {
        let mut at = self.rng.u64(..self.shape.storm / 4);
        self.ask(at, UserAction::Vet(feed));
        for _ in 0..self.rng.u32(1..=4) {
            at += self.pick(&[2 * SECOND, 4 * MINUTE, 16 * MINUTE, self.shape.storm / 5]);
            for _ in 0..self.rng.u32(1..=3) {
                at += self.pick(&[0, 0, 30]);
                self.ask(at, UserAction::Preview(feed));
            }
        }
    }

    pub(super) fn actions(&mut self, free: &[usize]) {
        for _ in 0..self.rng.usize(..=self.shape.feeds + 6) {
            let (at, reader) = (self.moment(), self.rng.usize(..READERS));
            let Some(&feed) = self.rng.choice(free) else {
                return;
            };
            match self.rng.u32(..12) {
                0..3 => self.add(at, feed),
                3..5 => self.import(at, feed),
                5..7 => self.ask(at, UserAction::Remove { reader, feed }),
                7..10 => {
                    let again = at + self.pick(&[0, 5 * SECOND, 10 * MINUTE, 16 * MINUTE]);
                    self.ask(at, UserAction::Retry(feed));
                    self.ask(again, UserAction::Retry(feed));
                }
                10 if self.rng.usize(..free.len()) < 4 => self.ask(at, UserAction::RefreshAll),
                _ => self.catalogue(feed),
            }
        }
    }
}
