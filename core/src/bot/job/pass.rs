//! One pass over what is due, as `serene refresh` asks for.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::feed::Feed;
use crate::bot::command::{Pass, PassReport};
use crate::bot::lane::Kind;
use crate::bot::reason::{Outcome, Reason};
use crate::bot::records::{FeedId, FeedRecord, HostKey};
use crate::bot::runtime::{Cx, Event};

/// Rows that are rewritten in one commit when a pass leaves feeds behind.
const ROWS_PER_COMMIT: usize = 4096;

/// Feeds that are looked at in one step. A million at once would keep readers waiting for seconds.
const FEEDS_PER_STEP: u64 = 256;

/// The passes that are running, by number.
#[derive(Default)]
pub struct Passes(BTreeMap<u64, Progress>);

#[derive(Default)]
struct Progress {
    waiting: BTreeSet<FeedId>,
    report: PassReport,
}

impl Progress {
    fn report(&self) -> PassReport {
        PassReport {
            waiting: self.waiting.len() as u64,
            ..self.report
        }
    }
}

impl Passes {
    pub fn newest(&self) -> Option<PassReport> {
        self.0.values().next_back().map(Progress::report)
    }

    /// A job for a page or icon has `sent` its request, or not.
    pub fn count_request(&mut self, kind: Kind, sent: bool) {
        for Progress { report, .. } in self.0.values_mut() {
            report.pages += u64::from(sent && kind == Kind::Page);
            report.icons += u64::from(sent && kind == Kind::Icon);
        }
    }
}

impl Cx {
    /// A feed has had its refresh, so no pass waits for it any more.
    pub(super) fn settle(&self, feed: FeedId, outcome: Outcome) {
        self.schedule.borrow_mut().dismiss(feed);
        for Progress { waiting, report } in self.passes.borrow_mut().0.values_mut() {
            if !waiting.remove(&feed) {
                continue;
            }
            match outcome {
                Outcome::Entries(count @ 1..) => {
                    report.changed += 1;
                    report.new_entries += u64::from(count);
                }
                Outcome::Disallowed => report.blocked += 1,
                outcome if outcome.is_success() => report.unchanged += 1,
                _ => report.failed += 1,
            }
        }
        self.notify(Event::Progress);
    }
}

pub async fn run(cx: &Cx, pass: Pass) -> PassReport {
    let number = {
        let passes = &mut cx.passes.borrow_mut().0;
        let number = passes.keys().next_back().map_or(0, |last| last + 1);
        passes.insert(number, Progress::default());
        number
    };
    add_to_pass(cx, pass, number).await;
    if pass.feeds_only {
        until_done(cx, pass, number).await;
    } else {
        cx.schedule.borrow_mut().want_extras(true);
        until_done(cx, pass, number).await;
        cx.schedule.borrow_mut().want_extras(false);
    }
    let progress = cx.passes.borrow_mut().0.remove(&number);
    let progress = progress.expect("only this job removes its pass");
    leave_behind(cx, &progress.waiting).await;
    PassReport {
        offline: cx.offline_since().is_some(),
        ..progress.report()
    }
}

async fn add_to_pass(cx: &Cx, pass: Pass, number: u64) {
    let (began, end) = (cx.time(), cx.schedule.borrow().unused_id().0);
    for first in (0..end).step_by(FEEDS_PER_STEP as usize) {
        if first > 0 {
            cx.sleep_until(cx.time() + Duration::from_millis(1)).await;
        }
        let ids = first..end.min(first + FEEDS_PER_STEP);
        let in_pass = cx.schedule.borrow_mut().add_to_pass(ids, began, pass.all);
        if let Some(progress) = cx.passes.borrow_mut().0.get_mut(&number) {
            progress.report.due += in_pass.len() as u64;
            progress.waiting.extend(in_pass);
        }
    }
}

/// One piece of unfinished work is enough to go on waiting, and it is usually the same one as at
/// the last look. So each search starts there, and a look costs little however large the pass.
async fn until_done(cx: &Cx, pass: Pass, number: u64) {
    let (mut feed, mut host) = (FeedId(0), HostKey([0; 8]));
    let is_done = || {
        let (schedule, passes) = (cx.schedule.borrow(), cx.passes.borrow());
        // Offline, every host is tried again and again, and a patient pass would never end.
        let patience = cx.offline_since().map_or(pass.wait, |_| Duration::ZERO);
        let (waiting, horizon) = (&passes.0[&number].waiting, cx.time() + patience);
        if cx.is_stopping() {
            return Some(());
        }
        let mut feeds = waiting.range(feed..).chain(waiting.range(..feed));
        if let Some(unfinished) = feeds.find(|feed| schedule.feed_goes_by(**feed, horizon)) {
            feed = *unfinished;
            return None;
        }
        if !pass.feeds_only
            && let Some(unfinished) = schedule.host_with_extras_by(host, horizon)
        {
            host = unfinished;
            return None;
        }
        Some(())
    };
    cx.wait_for(Event::Progress, is_done).await;
}

/// Feeds that the pass made due and could not reach stay due, on disk.
async fn leave_behind(cx: &Cx, waiting: &BTreeSet<FeedId>) {
    let is_forced = |feed: &FeedId| cx.schedule.borrow().is_forced(*feed);
    let forced: Vec<FeedId> = waiting.iter().copied().filter(is_forced).collect();
    for chunk in forced
        .chunks(ROWS_PER_COMMIT)
        .take_while(|_| !cx.is_stopping())
    {
        let loads: Vec<_> = chunk
            .iter()
            .map(|id| (*id, cx.load::<FeedRecord>(*id)))
            .collect();
        for (id, load) in loads {
            if let Some(feed) = Feed::of(cx, id, &load.ready().await).filter(|_| is_forced(&id)) {
                feed.edit(|record| {
                    (record.next_fetch, record.reason) = (cx.time(), Reason::Asked);
                    record.wait_at_least(None);
                });
            }
        }
        cx.committed().await;
    }
    let passes = cx.passes.borrow();
    let is_awaited = |feed: &FeedId| passes.0.values().any(|other| other.waiting.contains(feed));
    for feed in waiting.iter().filter(|feed| !is_awaited(feed)) {
        cx.schedule.borrow_mut().dismiss(*feed);
    }
}
