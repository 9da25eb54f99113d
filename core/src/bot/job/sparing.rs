//! Sparing a host whose pages give no preview images (P8).

use url::Url;

use crate::bot::policy;
use crate::bot::reason::{Outcome, Reason};
use crate::bot::records::{HostKey, HostRecord, PageRecord, PageState, Sampling};
use crate::bot::runtime::{Cx, Held};

/// The row of the host that a page's own address names, wherever its redirects lead.
pub struct PageHost(Held<HostRecord>);

impl Sampling {
    pub fn is_sparing(&self) -> bool {
        self.misses >= policy::PAGE_MISSES
    }
}

impl PageHost {
    pub async fn load(cx: &Cx, page: &Url) -> PageHost {
        PageHost(cx.load(HostKey::of(page)).or_default().await)
    }

    pub fn is_sparing(&self) -> bool {
        self.0.get().sampling.is_sparing()
    }

    /// Whether the untried page whose turn has come is one of those that are left alone.
    pub fn skips_next(&self) -> bool {
        let skips = self.is_sparing() && self.0.get().sampling.skipped + 1 < policy::PAGE_SAMPLE;
        if skips {
            self.0.edit().sampling.skipped += 1;
        }
        skips
    }

    /// A page has had its turn. Only the host's own answer counts, and only once it is final.
    pub fn note(&self, page: &PageRecord, was_first_request: bool) {
        let outcome = page.history.0.last().map(|attempt| attempt.outcome);
        let mut sampling = self.0.get().sampling;
        if was_first_request {
            sampling.skipped = 0;
        }
        match outcome.filter(|_| page.queue_position().is_none()) {
            Some(Outcome::Image) => sampling = Sampling::default(),
            Some(Outcome::NoImage | Outcome::Status(_)) => {
                sampling.misses = sampling.misses.saturating_add(1);
            }
            _ => {}
        }
        if sampling != self.0.get().sampling {
            self.0.edit().sampling = sampling;
        }
    }
}

impl PageRecord {
    /// A page that robots.txt has only ever disallowed has not been asked for either.
    pub(super) fn is_untried(&self) -> bool {
        let mut attempts = self.history.0.iter();
        attempts.all(|attempt| attempt.outcome == Outcome::Disallowed) && self.next_hop().hops == 0
    }

    pub(super) fn was_skipped(&self) -> bool {
        matches!(self.state, PageState::Resting { reason, .. } if reason == Reason::PageSkipped)
    }
}
