//! A job's claim on a host, from its admission to its end.

use std::time::Duration;

use super::Work;
use super::window::JobSlot;
use crate::bot::policy;
use crate::bot::records::HostKey;
use crate::bot::runtime::{Cx, Event};
use crate::time::Time;

/// A host whose turn takes this long is probably hanging.
const SLOW_TURN: Duration = Duration::from_secs(5);

/// What a turn has had to do with its host.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Contact {
    NothingSent,
    Answered,
    Unanswered,
}

/// The right to work at one host. Dropping it gives everything back.
pub struct Turn {
    cx: Cx,
    pub host: HostKey,
    pub work: Work,
    began: Time,
    contested: bool,
    holds_gate: bool,
    job_slot: JobSlot,
}

impl Turn {
    /// The next turn that is due, if there is room for it.
    pub fn take(cx: &Cx) -> Option<Turn> {
        let now = cx.time();
        let mut schedule = cx.schedule.borrow_mut();
        let host = schedule.due_host(now)?;
        let (gate, _) = schedule.gates.get(&host)?;
        let (slow, (work, contested)) = (gate.slow, gate.choose(schedule.queued(host), now)?);
        schedule.change_gate(host, |gate| {
            gate.jobs += 1;
            gate.turns_taken += 1;
            match work {
                Work::Feed(_) | Work::Hub(_) => {}
                Work::Icon(_) => gate.icon_running = true,
                Work::Page => (gate.page_running, gate.pages_due) = (true, None),
            }
        });
        if let Work::Feed(feed) = work {
            schedule.change_entry(feed, |entry| entry.running = true);
        }
        if let Work::Hub(feed) = work {
            schedule.change_entry(feed, |entry| entry.hub_running = true);
        }
        Some(Turn {
            cx: cx.clone(),
            host,
            work,
            began: now,
            contested,
            holds_gate: true,
            job_slot: schedule.window.enter(now, slow),
        })
    }

    /// No work of this kind can go at this host before `until`.
    pub fn postpone(&self, until: Time) {
        // A very long crawl-delay may be gone when robots.txt is next read.
        let until = until.min(self.cx.time() + policy::ROBOTS_LIFETIME);
        let mut schedule = self.cx.schedule.borrow_mut();
        match self.work {
            Work::Feed(_) => schedule.change_gate(self.host, |gate| gate.feeds_after = until),
            Work::Icon(_) => schedule.change_gate(self.host, |gate| gate.icons_after = until),
            Work::Hub(_) => schedule.change_gate(self.host, |gate| gate.hubs_after = until),
            Work::Page => schedule.offer_page(self.host, until),
        }
    }

    /// The job will send no more, and lets the host's next job start.
    pub fn free_host(&mut self, contact: Contact) {
        if !std::mem::take(&mut self.holds_gate) {
            return;
        }
        let now = self.cx.time();
        let mut schedule = self.cx.schedule.borrow_mut();
        schedule.window.begin_parsing(&mut self.job_slot);
        schedule.change_gate(self.host, |gate| {
            gate.turns_taken -= 1;
            gate.free_since = now;
            if contact != Contact::NothingSent {
                gate.slow = contact == Contact::Unanswered || now.since(self.began) >= SLOW_TURN;
                gate.contests_won = match self.work {
                    Work::Feed(_) => gate.contests_won.saturating_add(self.contested.into()),
                    Work::Hub(_) | Work::Icon(_) | Work::Page => 0,
                };
            }
        });
    }
}

impl Cx {
    /// Waits for our own disk or parsers before a request. However long that takes, it is not
    /// the network's latency, so it makes no room for another job.
    pub(crate) async fn held_up_by<T>(&self, work: impl Future<Output = T>) -> T {
        struct HeldUp<'a>(&'a Cx);

        impl Drop for HeldUp<'_> {
            fn drop(&mut self) {
                self.0.schedule.borrow_mut().window.held_up -= 1;
            }
        }

        self.schedule.borrow_mut().window.held_up += 1;
        let _held_up = HeldUp(self);
        work.await
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.free_host(Contact::NothingSent);
        let mut schedule = self.cx.schedule.borrow_mut();
        schedule.window.leave(&self.job_slot);
        if let Work::Feed(feed) = self.work {
            schedule.change_entry(feed, |entry| entry.running = false);
        }
        if let Work::Hub(feed) = self.work {
            schedule.change_entry(feed, |entry| entry.hub_running = false);
        }
        schedule.change_gate(self.host, |gate| {
            gate.jobs -= 1;
            match self.work {
                Work::Feed(_) | Work::Hub(_) => {}
                Work::Icon(_) => gate.icon_running = false,
                Work::Page => gate.page_running = false,
            }
        });
        self.cx.notify(Event::Progress);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bot::policy::Policy;
    use crate::bot::records::{FeedId, FeedState, Slot};

    #[test]
    fn a_host_costs_no_memory_once_its_work_is_gone() {
        let cx = Cx::new(Policy::default(), 0);
        let slot = |due| Slot {
            host: HostKey::named("blog.example"),
            due,
            state: FeedState::New,
            subscribed: true,
            icon_host: None,
            hub: None,
        };
        cx.schedule
            .borrow_mut()
            .upsert(FeedId(1), slot(Some(Time(0))));
        let turn = Turn::take(&cx).unwrap();
        cx.schedule.borrow_mut().upsert(FeedId(1), slot(None));
        assert_eq!(cx.schedule.borrow().gates.len(), 1);
        drop(turn);
        assert!(cx.schedule.borrow().gates.is_empty());
    }
}
