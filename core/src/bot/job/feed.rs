//! A feed's row in a job's hands, and the steps between its states (F3 to F5, F7, R3).

use std::cell::Ref;
use std::time::Duration;

use super::outcome::Fault;
use crate::address::Address;
use crate::bot::backoff::{self, Jitter};
use crate::bot::cadence::Cadence;
use crate::bot::command::Refusal;
use crate::bot::policy;
use crate::bot::reason::{Attempt, Outcome, Reason};
use crate::bot::records::{
    AddressRecord, FeedIcon, FeedId, FeedRecord, FeedState, History, HostKey, Redirects, Slot,
    Validators,
};
use crate::bot::runtime::{Cx, Held, Stored};
use crate::time::Time;

pub struct Feed {
    cx: Cx,
    pub id: FeedId,
    row: Held<FeedRecord>,
}

impl Feed {
    /// The feed, or the one that it was merged into.
    pub async fn find(cx: &Cx, mut id: FeedId) -> Result<Feed, Refusal> {
        loop {
            let stored = cx.load(id).ready().await;
            let feed = Feed::of(cx, id, &stored).ok_or(Refusal::Unknown)?;
            let successor = feed.get().merged_into;
            match successor {
                Some(successor) => id = successor,
                None => return Ok(feed),
            }
        }
    }

    pub fn of(cx: &Cx, id: FeedId, stored: &Stored<FeedRecord>) -> Option<Feed> {
        let (cx, row) = (cx.clone(), stored.existing()?);
        Some(Feed { cx, id, row })
    }

    /// The feed that has this address now.
    pub async fn at(cx: &Cx, address: &Held<AddressRecord>) -> Option<Feed> {
        loop {
            let id = address.get().feed?;
            let stored = cx.load(id).ready().await;
            if address.get().feed == Some(id) {
                return Feed::of(cx, id, &stored);
            }
        }
    }

    /// The feed at `address`, whose row is `row`. The caller may change it before anything else runs.
    pub async fn at_or_create(cx: &Cx, address: Address, row: &Held<AddressRecord>) -> Feed {
        let Some(feed) = Feed::at(cx, row).await else {
            return Feed::create(cx, address, row);
        };
        feed.revive(address);
        feed
    }

    /// Gives an erased feed its address back.
    pub fn revive(&self, address: Address) {
        if self.is_erased() {
            self.edit(|record| (record.address, record.icon.search_after) = (address, Time(0)));
        }
    }

    /// A new feed, without subscribers, at an address that has none.
    fn create(cx: &Cx, address: Address, row: &Held<AddressRecord>) -> Feed {
        let mut row = row.edit();
        let feed = Feed::insert(cx, FeedRecord::new(address, row.retry_after));
        row.feed = Some(feed.id);
        feed
    }

    /// Stores a row under a new id.
    pub fn insert(cx: &Cx, record: FeedRecord) -> Feed {
        let id = cx.schedule.borrow().unused_id();
        cx.schedule.borrow_mut().upsert(id, record.slot);
        let (cx, row) = (cx.clone(), cx.create(id, record));
        Feed { cx, id, row }
    }

    pub fn get(&self) -> Ref<'_, FeedRecord> {
        self.row.get()
    }

    pub fn is_subscribed(&self) -> bool {
        self.get().slot.subscribed
    }

    /// Whether it has a subscriber and has been read.
    pub fn is_established(&self) -> bool {
        self.is_subscribed() && self.get().last_success.is_some()
    }

    pub fn is_erased(&self) -> bool {
        self.get().address.is_erased()
    }

    /// Changes the row, and the schedule with it.
    pub fn edit(&self, change: impl FnOnce(&mut FeedRecord)) {
        let mut record = self.row.edit();
        change(&mut record);
        record.derive_slot();
        self.cx.schedule.borrow_mut().upsert(self.id, record.slot);
    }

    /// Stores how a refresh ended.
    pub fn conclude(&self, attempt: Attempt, change: impl FnOnce(&mut FeedRecord)) {
        self.edit(|record| {
            record.history.push(attempt);
            record.redirects = None;
            record.alternatives.clear();
            change(record);
        });
        self.cx.settle(self.id, attempt.outcome);
    }
}

impl FeedRecord {
    /// Stands in for a row that was damaged, and is treated as an erased feed.
    pub(crate) fn lost() -> FeedRecord {
        let mut record = FeedRecord::new(Address::erased(), None);
        record.slot.state = FeedState::Gone;
        record.last_error =
            Some("its address was lost to damage in the database; add it again".into());
        record
    }

    pub fn new(address: Address, retry_after: Option<Time>) -> FeedRecord {
        FeedRecord {
            slot: Slot {
                host: HostKey::of(address.expose()),
                due: None,
                state: FeedState::New,
                subscribed: false,
                icon_host: None,
                hub: None,
            },
            address,
            title: None,
            site_url: None,
            icon: FeedIcon::default(),
            claims: 0,
            dormant: false,
            listed: false,
            validators: Validators::default(),
            fresh_for: Duration::ZERO,
            ttl: None,
            failures: 0,
            last_error: None,
            next_fetch: Time(0),
            reason: Reason::Imported,
            retry_after,
            last_success: None,
            last_asked: None,
            preview_expires: None,
            redirects: None,
            merged_into: None,
            history: History::default(),
            fallback: None,
            alternatives: Vec::new(),
            warnings: Vec::new(),
            was_gone: false,
            cadence: Cadence::default(),
            hub: None,
        }
    }

    /// F1: only a feed with a subscriber is ever due for a request.
    fn derive_slot(&mut self) {
        if self.slot.subscribed {
            self.preview_expires = None;
            self.slot.due = Some(self.next_fetch);
        } else {
            (self.redirects, self.slot.icon_host) = (None, None);
            self.slot.due = self.preview_expires;
        }
        if !self.slot.subscribed || self.last_success.is_some() {
            (self.fallback, self.alternatives) = (None, Vec::new());
        }
        self.slot.hub = (self.hub.as_mut()).and_then(|hub| hub.follow(self.slot.subscribed));
        let hop = self.redirects.as_ref().map(|redirects| &redirects.url);
        self.slot.host = HostKey::of(hop.unwrap_or(self.next_address().expose()));
    }

    /// Where its next fetch begins.
    pub(super) fn next_address(&self) -> &Address {
        self.alternatives.first().unwrap_or(&self.address)
    }

    /// Where its next request goes.
    pub(crate) fn next_hop(&self) -> Redirects {
        (self.redirects.clone()).unwrap_or_else(|| Redirects::start(self.next_address().public()))
    }

    /// F5: a wait that nothing may skip.
    pub(crate) fn asked_to_wait(&self, now: Time) -> Option<Time> {
        self.retry_after.filter(|until| now < *until)
    }

    /// Takes note of a `Retry-After`, and never goes sooner than it says.
    pub(crate) fn wait_at_least(&mut self, until: Option<Time>) {
        self.retry_after = self.retry_after.max(until);
        if let Some(until) = self.retry_after.filter(|until| self.next_fetch < *until) {
            (self.next_fetch, self.reason) = (until, Reason::RetryAfter);
        }
    }

    pub(crate) fn succeed(&mut self, cx: &Cx) {
        self.slot.state = FeedState::Ok;
        self.last_success = Some(cx.time());
        (self.failures, self.last_error, self.was_gone) = (0, None, false);
        self.plan(cx);
        self.wait_at_least(None);
    }

    pub(crate) fn fail(&mut self, now: Time, fault: &Fault, jitter: Jitter) {
        self.failures = self.failures.saturating_add(1);
        self.last_error = Some(fault.message.clone());
        self.was_gone |=
            fault.outcome == Outcome::Status(410) || self.slot.state == FeedState::Gone;
        let (state, reason, wait) = if self.was_gone {
            (FeedState::Gone, Reason::Gone, policy::GONE_INTERVAL)
        } else {
            let wait = backoff::feed_backoff(self.failures, jitter);
            (FeedState::Failing, Reason::Backoff, wait)
        };
        (self.slot.state, self.reason, self.next_fetch) = (state, reason, now + wait);
        self.wait_at_least(fault.retry_after);
    }

    pub(crate) fn block(&mut self, until: Time) {
        // A retry by hand may find the block in the middle of a backoff, which still holds.
        let backoff = if self.failures > 0 {
            self.next_fetch
        } else {
            until
        };
        self.next_fetch = until.max(backoff);
        (self.slot.state, self.reason) = (FeedState::Blocked, Reason::Blocked);
        self.last_error = Some(Reason::Blocked.to_string());
        self.wait_at_least(None);
    }

    /// A preview queued no article pages, and a 304 would not name them. After an import the first
    /// request is a refresh, so F2 binds it, and the pages wait for the next 200.
    pub(crate) fn validators_for_add(&self) -> Validators {
        match self.preview_expires {
            Some(_) => Validators::default(),
            None => self.validators.clone(),
        }
    }

    /// D1: without subscribers, a catalogue feed's entries are kept only for previews.
    pub(crate) fn keep_for_previews(&mut self) {
        if self.listed && self.preview_expires.is_none() {
            self.preview_expires = self.last_success.map(|at| at + policy::PREVIEW_LIFETIME);
        }
    }
}
