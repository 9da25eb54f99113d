//! The evidence that this server, and not the publishers, has lost the network (F11).

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::HostKey;
use crate::bot::policy;
use crate::time::{Now, Time, Wall};

/// A refused connection comes sooner than a response. So the verdict waits this long for requests
/// that were sent at the same time.
const DOUBT: Duration = Duration::from_secs(2);
/// The most hosts whose failures before the verdict are taken back.
const MAX_EARLY_HOSTS: usize = 256;

/// How a host's requests have fared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach {
    /// It has not been tried, or only while we were offline.
    #[default]
    Untested,
    Answered,
    SilentSince(Time),
}

/// What has happened since any host last answered. There is one such row.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outage {
    /// When the first host fell silent.
    began: Option<Now>,
    /// Hosts that answered their previous request, and then could not be reached.
    witnesses: u32,
    /// From when we take ourselves to be offline.
    verdict: Option<Time>,
    /// Hosts that fell silent before that, so that their feeds' failures were counted.
    early_hosts: Vec<HostKey>,
}

impl Outage {
    pub fn offline_since(&self, now: Time) -> Option<Wall> {
        self.verdict.filter(|verdict| *verdict <= now)?;
        self.began.map(|began| began.wall)
    }

    pub(crate) fn verdict(&self) -> Option<Time> {
        self.verdict
    }

    /// Whether a failure at such a host may be ours. One that was silent while others answered
    /// was already failing.
    pub(crate) fn covers(&self, reach: Reach) -> bool {
        match reach {
            Reach::Untested | Reach::Answered => true,
            Reach::SilentSince(since) => self.began.is_some_and(|began| began.time <= since),
        }
    }

    pub(crate) fn note_silence(&mut self, host: HostKey, is_witness: bool, now: Now) {
        self.began.get_or_insert(now);
        self.witnesses += u32::from(is_witness);
        if self.witnesses >= policy::OFFLINE_HOSTS {
            self.verdict.get_or_insert(now.time + DOUBT);
        }
        if self.early_hosts.len() < MAX_EARLY_HOSTS {
            self.early_hosts.push(host);
        }
    }

    /// Once we are offline: the hosts whose feeds have failures to be taken back, and since when.
    pub(crate) fn wrongly_blamed(&self, now: Time) -> Option<(&[HostKey], Now)> {
        let since = self.offline_since(now).and(self.began)?;
        (!self.early_hosts.is_empty()).then_some((&self.early_hosts, since))
    }

    pub(crate) fn forget_blame(&mut self) {
        self.early_hosts.clear();
    }
}
