//! Reading an article page for its preview image (P1 to P8).

use std::time::Duration;

use url::Url;

use super::feed::Feed;
use super::sparing::PageHost;
use crate::bot::backoff::{self, Jitter};
use crate::bot::fetch::{Fetch, FetchError, FetchSpec, Response, WaitPolicy};
use crate::bot::http::FailureKind;
use crate::bot::lane::{Kind, Lane};
use crate::bot::policy;
use crate::bot::protocol::{ParseAs, Parsed};
use crate::bot::reason::{Outcome, Reason};
use crate::bot::records::{
    ArticleState, Change, FeedId, HostKey, HostRecord, Key, PageQueue, PageRecord, PageState,
    Redirects, Subject, Throttle, UrlKey, Validators,
};
use crate::bot::runtime::{Cx, Held, Stored};
use crate::bot::schedule::Turn;
use crate::time::Time;

/// How soon to look again when the queue named a page that had just left it.
const RECHECK: Duration = Duration::from_secs(1);

/// A page that more feeds than this want stays queued, whoever leaves.
const MOST_FEEDS_NAMED: usize = 8;

/// The pages that one feed response links to.
pub struct Pages(Vec<(Url, Stored<PageRecord>)>);

impl Pages {
    pub async fn load(cx: &Cx, links: &[Url]) -> Pages {
        let wanted = if cx.policy.previews {
            policy::PAGES_PER_RESPONSE
        } else {
            0
        };
        let links = links.iter().take(wanted);
        let loads: Vec<_> = links
            .map(|url| (url.clone(), cx.load(UrlKey::of(url))))
            .collect();
        let mut pages = Vec::with_capacity(loads.len());
        for (url, load) in loads {
            let stored: Stored<PageRecord> = load.ready().await;
            // A page that was skipped has had its chance, until its host gives an image again.
            let was_skipped = stored.get().is_some_and(|page| page.was_skipped());
            if !(was_skipped && PageHost::load(cx, &url).await.is_sparing()) {
                pages.push((url, stored));
            }
        }
        Pages(pages)
    }

    /// Queues those that are new, and those whose rest is over (P6).
    pub fn queue(self, cx: &Cx, feed: FeedId) {
        let now = cx.time();
        for (url, stored) in self.0 {
            if let Some(page) = stored
                .existing()
                .filter(|page| page.get().is_queued_without(feed))
            {
                page.edit().want(feed);
            }
            // A wish for the article outlasts the rest, and holds any image from an earlier read.
            let (rests, history, article) = match stored.get().as_deref() {
                None => Default::default(),
                Some(page) if page.may_be_queued(now) => {
                    (page.rests, page.history.clone(), page.article.clone())
                }
                Some(_) => continue,
            };
            let state = PageState::queued(now);
            offer(
                cx,
                &stored.put(PageRecord {
                    url,
                    state,
                    rests,
                    history,
                    wanted_by: vec![feed],
                    article,
                }),
            );
        }
    }
}

/// Tells the schedule where and when the page is queued, if it is.
pub fn offer(cx: &Cx, page: &Held<PageRecord>) {
    if let Some((host, _, due)) = page.get().queue_position() {
        cx.schedule.borrow_mut().offer_page(host, due);
    }
}

/// Forgets the addresses of these pages, except those that another feed still wants.
pub async fn erase_pages(cx: &Cx, keys: &[UrlKey]) {
    let loads: Vec<_> = keys.iter().map(|key| cx.load::<PageRecord>(*key)).collect();
    for (key, load) in keys.iter().zip(loads) {
        let Some(page) = load.ready().await.existing() else {
            continue;
        };
        let _lock = cx.lock(Key::Page(*key)).await;
        if !Demand::for_page(cx, &page).await.holds() {
            page.edit().leave_queue(cx.time(), cx.jitter());
        }
        page.edit().erase();
    }
}

/// The feeds for whose sake a page is queued.
struct Demand<'a> {
    page: &'a Held<PageRecord>,
    feeds: Vec<Feed>,
}

impl<'a> Demand<'a> {
    async fn for_page(cx: &Cx, page: &'a Held<PageRecord>) -> Demand<'a> {
        let (ids, mut feeds) = (page.get().wanted_by.clone(), Vec::new());
        for id in ids {
            feeds.extend(Feed::find(cx, id).await);
        }
        Demand { page, feeds }
    }

    /// A page is read only while a feed that links to it has a subscriber (F1).
    fn holds(&self) -> bool {
        // If the page names more feeds than were loaded, one has only just queued it.
        self.page.get().wanted_by.len() != self.feeds.len()
            || self.feeds.is_empty()
            || self.feeds.iter().any(Feed::is_subscribed)
    }
}

pub async fn take_turn(cx: Cx, mut turn: Turn) {
    // The queue is on disk, so it shows only what is committed.
    cx.committed().await;
    let (key, page) = match next_page(&cx, &turn).await {
        Ok(next) => next,
        Err(later) => return later.into_iter().for_each(|at| turn.postpone(at)),
    };
    let url = page.get().url.clone();
    let host = PageHost::load(&cx, &url).await;
    let _lock = cx.lock(Key::Page(key)).await;
    let demand = Demand::for_page(&cx, &page).await;
    let now = cx.time();
    if page.get().queue_position().is_none() || !demand.holds() {
        page.edit().leave_queue(now, cx.jitter());
        return turn.postpone(now);
    }
    if page.get().is_spent(now) {
        page.edit().rest(now, Reason::PageDropped);
        return turn.postpone(now);
    }
    let is_untried = page.get().is_untried();
    if is_untried && !page.get().wants_article() && host.skips_next() {
        page.edit().rest(now, Reason::PageSkipped);
        return turn.postpone(now);
    }
    let spec = FetchSpec {
        subject: Subject::Page(key),
        lane: Lane::Scheduled,
        wait_policy: WaitPolicy::Turn(turn.host),
        validators: Validators::default(),
        address: None,
    };
    let mut fetch = Fetch::new(&cx, spec, page.get().next_hop());
    fetch.is_throttled_retry = page.get().was_throttled();
    let result = fetch.run_in(&mut turn, || demand.holds()).await;
    cx.passes.borrow_mut().count_request(Kind::Page, fetch.sent);
    let is_postponed = matches!(result, Err(FetchError::Deferred(_)))
        && HostKey::of(&fetch.redirects.url) == turn.host;
    settle(&cx, &page, &fetch, result).await;
    host.note(&page.get(), is_untried && fetch.sent);
    if !is_postponed {
        offer(&cx, &page);
        turn.postpone(cx.time());
    }
}

/// The page whose turn it is, or else when to look again.
async fn next_page(cx: &Cx, turn: &Turn) -> Result<(UrlKey, Held<PageRecord>), Option<Time>> {
    let host = turn.host;
    let (record, queue) = (cx.load::<HostRecord>(host), cx.load::<PageQueue>(host));
    let (record, queue) = (record.or_default().await, *queue.or_default().await.get());
    let due_here = |page: &Held<PageRecord>| {
        let (at, _, due) = page.get().queue_position()?;
        (at == host).then_some(due)
    };

    // The page that caused a hold goes past the others that it holds up (H3).
    let hold = record
        .get()
        .holds
        .first()
        .copied()
        .filter(|hold| cx.time() < hold.until);
    if let Some((hold, key)) = hold.and_then(|hold| Some((hold, hold.page?)))
        && let Some(page) = cx.load(key).ready().await.existing()
        && let Some(due) = due_here(&page)
    {
        return if due <= cx.time() {
            Ok((key, page))
        } else {
            Err(Some(due.min(hold.until)))
        };
    }

    // A retry keeps its time, even if a page that comes before it has to wait for longer.
    if let Some((due, _)) = queue.begun.filter(|(due, _)| cx.time() < *due) {
        turn.postpone(due);
    }
    let mut heads = queue.begun.into_iter().chain(queue.waiting);
    let earliest = heads.clone().map(|(due, _)| due).min();
    let (_, key) = heads.find(|(due, _)| *due <= cx.time()).ok_or(earliest)?;
    let page = cx.load(key).ready().await.existing();
    let page = page.filter(|page| due_here(page).is_some_and(|due| due <= cx.time()));
    Ok((key, page.ok_or(Some(cx.time() + RECHECK))?))
}

async fn settle(
    cx: &Cx,
    page: &Held<PageRecord>,
    fetch: &Fetch,
    result: Result<Response, FetchError>,
) {
    let mut throttle = None;
    let outcome = match result {
        Ok(Response {
            body: Some(body), ..
        }) => {
            let url = fetch.redirects.url.clone();
            let was_wanted = page.get().wants_article();
            let (parse_as, without_article) = match was_wanted {
                true => (ParseAs::Article { url }, ArticleState::NotFound),
                false => (ParseAs::Page { url }, ArticleState::Unwanted),
            };
            match body.parse(parse_as).await {
                Parsed::Failed(failure) => Outcome::Failed(failure.kind),
                Parsed::Article(image) => {
                    let (key, feeds) = (UrlKey::of(&page.get().url), page.get().wanted_by.clone());
                    cx.record(Change::Article {
                        page: key,
                        feeds,
                        fetch: body.keep(),
                    });
                    page.edit().finish(image, ArticleState::Stored)
                }
                // A reader has asked for the article while the page was being parsed without it.
                Parsed::Page(image) if !was_wanted && page.get().wants_article() => {
                    let mut page = page.edit();
                    let outcome = page.finish(image.clone(), ArticleState::Wanted { image });
                    page.state = PageState::queued(cx.time());
                    outcome
                }
                Parsed::Page(image) => page.edit().finish(image, without_article),
                _ => page.edit().finish(None, without_article),
            }
        }
        Ok(Response { head, .. }) => {
            let retry_after = head.retry_after(cx.now().wall);
            throttle = head.is_throttle().then_some(Throttle { retry_after });
            Outcome::Status(head.status)
        }
        Err(FetchError::Failed(failure)) => Outcome::Failed(failure.kind),
        Err(FetchError::Disallowed(_)) => Outcome::Disallowed,
        Err(FetchError::Deferred(_)) => {
            if fetch.sent
                && let PageState::Queued { redirects, .. } = &mut page.edit().state
            {
                *redirects = fetch.resumption();
            }
            return;
        }
    };
    let mut page = page.edit();
    page.history.push(fetch.attempt(outcome));
    if !outcome.is_success() {
        page.fail(cx.time(), outcome, throttle, cx.jitter());
    }
}

impl PageState {
    /// At the start of a round.
    fn queued(due: Time) -> PageState {
        PageState::Queued {
            due,
            failures: 0,
            throttle: None,
            redirects: None,
        }
    }
}

impl PageRecord {
    pub(crate) fn next_hop(&self) -> Redirects {
        match &self.state {
            PageState::Queued {
                redirects: Some(redirects),
                ..
            } => redirects.clone(),
            _ => Redirects::start(self.url.clone()),
        }
    }

    pub(super) fn is_queued_without(&self, feed: FeedId) -> bool {
        let names_feeds = !self.wanted_by.is_empty();
        self.queue_position().is_some() && names_feeds && !self.wanted_by.contains(&feed)
    }

    pub(super) fn want(&mut self, feed: FeedId) {
        self.wanted_by.push(feed);
        if self.wanted_by.len() > MOST_FEEDS_NAMED {
            self.wanted_by.clear();
        }
    }

    fn was_throttled(&self) -> bool {
        matches!(
            self.state,
            PageState::Queued {
                throttle: Some(_),
                ..
            }
        )
    }

    fn may_be_queued(&self, now: Time) -> bool {
        matches!(self.state, PageState::Resting { until, .. } if until <= now)
    }

    fn rest(&mut self, until: Time, reason: Reason) {
        self.state = PageState::Resting { until, reason };
    }

    fn finish(&mut self, image: Option<Url>, article: ArticleState) -> Outcome {
        let image = image.or_else(|| self.image().cloned());
        self.article = article;
        let outcome = if image.is_some() {
            Outcome::Image
        } else {
            Outcome::NoImage
        };
        self.state = PageState::Done { image };
        outcome
    }

    /// `latest` is this attempt's 429 or 503.
    pub(crate) fn fail(
        &mut self,
        now: Time,
        outcome: Outcome,
        latest: Option<Throttle>,
        jitter: Jitter,
    ) {
        let PageState::Queued {
            failures, throttle, ..
        } = self.state
        else {
            return;
        };
        let remembered = now + policy::PAGE_FAILURE_MEMORY;
        match outcome {
            Outcome::Disallowed => return self.rest(remembered, Reason::PageDisallowed),
            Outcome::Status(408 | 429 | 500..) => {}
            Outcome::Status(_) | Outcome::Failed(FailureKind::Refused | FailureKind::Redirect) => {
                return self.rest(remembered, Reason::PageFailed);
            }
            _ => {}
        }
        let failures = failures + 1;
        let throttle = latest
            .filter(|latest| latest.retry_after.is_some())
            .or(throttle)
            .or(latest);
        let Some(wait) = backoff::page_retry(failures, jitter) else {
            return self.end_round(now, throttle, jitter);
        };
        self.state = PageState::Queued {
            due: now + wait,
            failures,
            throttle,
            redirects: None,
        };
    }

    /// A round that has failed so far ends in its rest, or unsubscribing would be a way round that.
    fn leave_queue(&mut self, now: Time, jitter: Jitter) {
        match self.state {
            PageState::Queued { failures: 0, .. } => self.rest(now, Reason::NoSubscriber),
            PageState::Queued { throttle, .. } => self.end_round(now, throttle, jitter),
            PageState::Resting { .. } | PageState::Done { .. } => {}
        }
    }

    fn end_round(&mut self, now: Time, throttle: Option<Throttle>, jitter: Jitter) {
        if let Some(throttle) = throttle {
            return self.rest(
                now + backoff::throttled_rest(throttle),
                Reason::PageThrottled,
            );
        }
        self.rest(
            now + backoff::page_rest(self.rests, jitter),
            Reason::PageRest,
        );
        self.rests = self.rests.saturating_add(1);
    }
}
