//! One host's turns: whose is next, and when (H1, H2).

use crate::bot::policy;
use crate::bot::records::FeedId;
use crate::time::Time;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    Feed(FeedId),
    /// The search for this feed's icon.
    Icon(FeedId),
    /// A request to this feed's hub.
    Hub(FeedId),
    /// Whichever page is first in the host's queue on disk.
    Page,
}

/// The first feed, with its due time, and the first icon search that are queued at a host.
#[derive(Clone, Copy, Debug, Default)]
pub struct Queued {
    pub feed: Option<(Time, FeedId)>,
    pub icon: Option<FeedId>,
    pub hub: Option<(Time, FeedId)>,
    /// Whether icons, and then pages, may run at all just now.
    pub icons_run: bool,
    pub pages_run: bool,
}

/// The gate knows no crawl-delay or hold. A job that meets one says when to try its kind again.
#[derive(Debug, Default)]
pub struct Gate {
    /// The jobs that began here and have not ended. While there are any, the gate must not be
    /// forgotten, since their work may come back to it.
    pub jobs: usize,
    /// Those among them that have not yet freed the host.
    pub turns_taken: usize,
    pub icon_running: bool,
    pub page_running: bool,
    pub feeds_after: Time,
    pub icons_after: Time,
    pub hubs_after: Time,
    pub pages_due: Option<Time>,
    /// The end of the last turn, or when work came to an idle host. Hosts with a backlog go in
    /// this order, so each gets its share.
    pub free_since: Time,
    /// Requests in a row that a feed sent while an icon or page could have gone.
    pub contests_won: u8,
    /// Whether the last turn was a long one, or got no response.
    pub slow: bool,
}

impl Gate {
    fn feed_at(&self, queued: Queued) -> Option<(Time, Work)> {
        let (due, feed) = queued.feed?;
        Some((due.max(self.feeds_after), Work::Feed(feed)))
    }

    /// The hub, then the icon, then the page.
    fn extras(&self, queued: Queued) -> impl Iterator<Item = (Time, Work)> {
        let icon = queued
            .icon
            .filter(|_| queued.icons_run && !self.icon_running);
        let page = self
            .pages_due
            .filter(|_| queued.pages_run && !self.page_running);
        let icon = icon.map(|feed| (self.icons_after, Work::Icon(feed)));
        let hub = (queued.hub).map(|(due, feed)| (due.max(self.hubs_after), Work::Hub(feed)));
        hub.into_iter()
            .chain(icon)
            .chain(page.map(|due| (due, Work::Page)))
    }

    /// When the next turn can begin, given that `limit` may be taken at once.
    pub fn opens_at(&self, queued: Queued, limit: usize) -> Option<Time> {
        if self.turns_taken >= limit {
            return None;
        }
        let candidates = self.feed_at(queued).into_iter().chain(self.extras(queued));
        Some(candidates.map(|(at, _)| at).min()?.max(self.free_since))
    }

    /// Whose turn it is, and whether a feed takes it from an icon or page.
    pub fn choose(&self, queued: Queued, now: Time) -> Option<(Work, bool)> {
        let is_due = |(at, _): &(Time, Work)| *at <= now;
        let feed = self.feed_at(queued).filter(is_due);
        match (feed, self.extras(queued).find(is_due)) {
            (Some((_, feed)), None) => Some((feed, false)),
            (Some((_, feed)), _) if self.contests_won + 1 < policy::FAIR_TURN => Some((feed, true)),
            (_, extra) => extra.map(|(_, work)| (work, false)),
        }
    }

    /// Whether an icon or page job runs here, or can start by `horizon`.
    pub fn has_extras_by(&self, queued: Queued, horizon: Time) -> bool {
        let queued = Queued {
            hub: None,
            ..queued
        };
        self.icon_running || self.page_running || self.extras(queued).any(|(at, _)| at <= horizon)
    }

    pub fn is_unused(&self, queued: Queued) -> bool {
        let has_work = queued.feed.is_some() || queued.icon.is_some() || self.pages_due.is_some();
        !has_work && queued.hub.is_none() && self.jobs == 0
    }
}
