//! Telling our own outage from a publisher's (F11).

use super::host::Host;
use super::pacing::Wait;
use crate::bot::http::{Failure, FailureKind, Head};
use crate::bot::policy;
use crate::bot::reason::Reason;
use crate::bot::records::{Change, Key, Outage, Reach, Row};
use crate::bot::runtime::Cx;
use crate::time::{Time, Wall};

/// Every request reads the outage's row, so it is kept here.
#[derive(Default)]
pub struct Connectivity {
    pub outage: Outage,
    last_answer: Time,
    /// Whether a job is taking back the failures that came before the verdict.
    pub is_forgiving: bool,
}

impl FailureKind {
    /// Whether the host could not be resolved or connected to.
    pub(crate) fn is_unreachable(self) -> bool {
        matches!(self, FailureKind::Dns | FailureKind::Connect)
    }
}

impl Cx {
    pub(crate) fn offline_since(&self) -> Option<Wall> {
        self.connectivity.borrow().outage.offline_since(self.time())
    }

    pub(crate) fn edit_outage(&self, change: impl FnOnce(&mut Outage)) {
        let outage = &mut self.connectivity.borrow_mut().outage;
        change(outage);
        self.record(Change::Put(Key::Outage, Row::Outage(outage.clone())));
    }
}

/// Weighs the end of an exchange that began at `sent`.
pub(super) fn note(cx: &Cx, host: &Host, sent: Time, result: &Result<Head, Failure>) {
    let failure = result.as_ref().err().map(|failure| failure.kind);
    if failure == Some(FailureKind::Lost) {
        return;
    }
    let Some(failure) = failure.filter(|failure| !failure.had_response()) else {
        host.record.edit().reach = Reach::Answered;
        cx.connectivity.borrow_mut().last_answer = cx.time();
        if cx.connectivity.borrow().outage != Outage::default() {
            cx.edit_outage(|outage| *outage = Outage::default());
        }
        return;
    };
    let reach = host.record.get().reach;
    if cx.offline_since().is_some() {
        if cx.connectivity.borrow().outage.covers(reach) {
            host.record.edit().reach = Reach::Untested;
        }
    } else if !matches!(reach, Reach::SilentSince(_)) {
        let is_alone = cx.connectivity.borrow().last_answer <= sent;
        let is_witness = reach == Reach::Answered && failure.is_unreachable() && is_alone;
        host.record.edit().reach = Reach::SilentSince(cx.time());
        cx.edit_outage(|outage| outage.note_silence(host.key, is_witness, cx.now()));
    }
}

/// If the failure is our own outage's, the wait that takes its place.
pub(super) async fn excuse(cx: &Cx, host: &Host, failure: FailureKind) -> Option<Wait> {
    let verdict = {
        let outage = &cx.connectivity.borrow().outage;
        let may_be_ours = failure.is_unreachable() && outage.covers(host.record.get().reach);
        outage.verdict().filter(|_| may_be_ours)?
    };
    cx.sleep_until(verdict).await;
    cx.offline_since()?;
    host.record.edit().reach = Reach::Untested;
    Some(Wait {
        until: cx.time() + cx.jitter().stretch(policy::OFFLINE_RETRY),
        reason: Reason::Offline,
    })
}
