//! P1 and P3 to P7: when an article page may be requested, and when it must be.

use std::collections::BTreeMap;
use std::ops::Range;

use super::availability::{Availability, jittered};
use super::evidence::Evidence;
use super::fetch::{Fetch, Outcome};
use super::sampling::PageHosts;
use super::{Check, DISPATCH, Findings, articles};
use crate::log::{Entry, Lane, Listing};
use crate::time::{DAY, HOUR, MINUTE, Millis, NEVER, SECOND};
use crate::web::{Post, Resource};

const RETRIES: [Millis; 3] = [30 * SECOND, MINUTE, 2 * MINUTE];
/// The longest that one request for a page can take.
const ATTEMPT: Millis = 15 * SECOND;
pub const MEMORY: Millis = 30 * DAY;
const WEEK: Millis = 7 * DAY;

/// What a page's attempts so far demand of the next.
#[derive(Clone, Copy)]
enum Next {
    /// A first attempt, of the first round or after a rest that ends at this time.
    Fresh(Option<(Check, Millis)>),
    Retry(Millis),
    /// None, unless a reader wants its article.
    Read,
    /// The log cannot say.
    Unknown,
}

/// The least that the log proves about a page.
struct Page {
    next: Next,
    failures: usize,
    rests: u32,
    /// If this round met a 429 or 503: the last wait that one asked for.
    throttle: Option<Option<Millis>>,
    /// The bot may have made attempts that are not in the log, or lost some that are.
    blurred: bool,
}

/// Each response that may have queued pages, with its feed and the posts that it stands for.
pub fn offers<'a>(
    evidence: &'a Evidence,
) -> impl Iterator<Item = (usize, &'a Fetch<'a>, &'a Listing)> {
    let mut previewed = BTreeMap::new();
    let fetches = evidence.fetches.iter();
    let successes = fetches.filter(|fetch| fetch.lane != Lane::Admin && fetch.succeeded());
    // What seems a redirect's last hop may be the other feed's own refresh.
    let readings = successes.flat_map(|fetch| {
        let reached = evidence.web.resource(fetch.last().place());
        let is_tangled =
            |it| matches!(it, Resource::Feed(feed) if evidence.tangled.contains(&feed));
        let other = reached.filter(|&other| other != fetch.resource && is_tangled(other));
        let feeds = [fetch.resource].into_iter().chain(other);
        feeds.map(move |resource| (resource, fetch))
    });
    readings.filter_map(move |(resource, fetch)| {
        let Resource::Feed(feed) = resource else {
            return None;
        };
        let moments = [fetch.start(), fetch.end(), fetch.end() + DISPATCH];
        if !moments
            .iter()
            .any(|&at| evidence.readers.may_be_subscribed(feed, at))
        {
            previewed.extend(fetch.listing().map(|listing| (feed, listing)));
            return None;
        }
        // An add delivers the entries that a preview stored, even if it is answered with a 304.
        let previewed = previewed
            .remove(&feed)
            .filter(|_| fetch.lane == Lane::FirstAdd);
        Some((feed, fetch, fetch.listing().or(previewed)?))
    })
}

/// For each post, the refreshes that may have queued its page for its image.
pub fn deliveries<'a>(evidence: &'a Evidence) -> BTreeMap<Post, Vec<(usize, &'a Fetch<'a>)>> {
    let mut deliveries = BTreeMap::<_, Vec<_>>::new();
    for (feed, fetch, listing) in offers(evidence) {
        if evidence.web.feeds[listing.blog].articles.is_some() {
            for post in listing.posts().rev().take(50) {
                deliveries.entry(post).or_default().push((feed, fetch));
            }
        }
    }
    deliveries
}

pub fn audit(evidence: &Evidence, findings: &mut Findings) {
    let deliveries = deliveries(evidence);
    for resource in evidence.resources() {
        let Resource::Article(post) = resource else {
            continue;
        };
        let delivered = |from: Millis, to| {
            let mut refreshes = deliveries.get(&post).into_iter().flatten();
            refreshes.any(|(_, fetch)| (from.saturating_sub(DISPATCH)..=to).contains(&fetch.end()))
                || evidence.wishes.any(post, from, to)
        };
        for &hop in evidence.of(resource).flat_map(|fetch| &fetch.hops) {
            let merged = |feed| evidence.merges.get(&feed).map(|(into, _)| *into);
            let mut feeds =
                linking(evidence, resource).flat_map(|feed| merged(feed).into_iter().chain([feed]));
            let is_wanted = feeds.any(|feed| evidence.readers.may_be_subscribed(feed, hop.at));
            findings.on(hop).require(Check::PageWanted, is_wanted);
        }
        for (previous, next, fetch) in walk(evidence, resource) {
            let Some(fetch) = fetch else { continue };
            let hop = fetch.first();
            let earlier = previous.map_or(hop, Fetch::last);
            match next {
                Next::Fresh(Some((check, until))) => {
                    findings.on(hop).after(earlier).not_before(check, until);
                    findings.on(hop).after(earlier).require(
                        Check::PageRedelivered,
                        hop.at < until || delivered(until, hop.at),
                    );
                }
                Next::Fresh(None) => {
                    // After a first turn that left no trace, the 7 days no longer apply.
                    let untried = evidence.mishaps(hop.place().site, 0..hop.at).is_empty();
                    articles::first(evidence, post, fetch, findings);
                    let since = if untried {
                        hop.at.saturating_sub(WEEK)
                    } else {
                        0
                    };
                    findings
                        .on(hop)
                        .require(Check::PageQueued, delivered(since, hop.at));
                }
                Next::Retry(at) => findings
                    .on(hop)
                    .after(earlier)
                    .not_before(Check::PageRetry, at),
                Next::Read if may_be_forgotten(evidence, post, earlier.end..hop.at) => {}
                Next::Read => {
                    articles::again(evidence, post, previous.unwrap_or(fetch), fetch, findings)
                }
                Next::Unknown => {}
            }
        }
    }
    previews(evidence, findings);
}

/// The feeds that list a page's post.
fn linking(evidence: &Evidence, page: Resource) -> impl Iterator<Item = usize> + Clone {
    let feeds = &evidence.web.feeds;
    (0..feeds.len()).filter(
        move |&feed| matches!(page, Resource::Article(post) if post.blog == feeds[feed].blog),
    )
}

/// Whether a page that was read at the start of a span may be new to the bot again at its end: a feed
/// dropped its post, retention took the entry, and a day or more after the reading a feed took it up.
fn may_be_forgotten(evidence: &Evidence, post: Post, span: Range<Millis>) -> bool {
    let (mut dropped, mut taken_up) = (NEVER, Vec::new());
    for feed in linking(evidence, Resource::Article(post)) {
        let (mut may_be_listed, mut is_listed) = (false, false);
        for fetch in evidence.of(Resource::Feed(feed)) {
            let Some(listing) = fetch.listing() else {
                continue;
            };
            let lists = listing.posts().any(|listed| listed == post);
            if lists && !is_listed {
                taken_up.push(fetch.end());
            } else if !lists && may_be_listed {
                dropped = dropped.min(fetch.end());
            }
            may_be_listed |= lists;
            is_listed = lists && (is_listed || evidence.is_kept(feed, fetch));
        }
    }
    let in_time = dropped.max(span.start + DAY)..=span.end;
    (taken_up.iter()).any(|at| in_time.contains(at) && evidence.may_have_expired(post, *at))
}

/// A page that is left without a subscriber ends its round early.
pub fn may_have_left_queue(evidence: &Evidence, page: Resource, span: Range<Millis>) -> bool {
    let span = span.start.saturating_sub(ATTEMPT)..span.end;
    linking(evidence, page).any(|feed| evidence.readers.left_during(feed, span.clone()))
}

/// Each attempt at a page and then the end of the run, with the attempt before and its demand.
fn walk<'a>(
    evidence: &'a Evidence,
    resource: Resource,
) -> impl Iterator<Item = (Option<&'a Fetch<'a>>, Next, Option<&'a Fetch<'a>>)> {
    let mut page = Page {
        next: Next::Fresh(None),
        failures: 0,
        rests: 0,
        throttle: None,
        blurred: false,
    };
    let mut previous: Option<&Fetch> = None;
    let site = evidence.web.place(resource).site;
    evidence
        .of(resource)
        .map(Some)
        .chain([None])
        .map(move |fetch| {
            // If a doubtful reading was stored after all, a wish for its article starts a new round.
            if let (Some(read), Some(again), Resource::Article(post)) = (previous, fetch, resource)
                && !read.sure
                && matches!(read.outcome(), Outcome::Body(_))
                && evidence.wishes.any(post, read.start(), again.start())
            {
                (page.next, page.failures, page.throttle) = (Next::Unknown, 0, None);
            }
            let step = (previous, page.next, fetch);
            if let Some(fetch) = fetch {
                let gap = previous.map_or(0, Fetch::wait_begins)..fetch.start();
                page.blurred |= !fetch.sure || !evidence.mishaps(site, gap.clone()).is_empty();
                page.blurred |=
                    previous.is_some() && may_have_left_queue(evidence, resource, gap.clone());
                page.blurred |= evidence
                    .robots
                    .during(site, gap.clone())
                    .any(|belief| !belief.allows(resource, fetch.first().place()));
                if page.blurred && gap.start + HOUR <= gap.end + DISPATCH {
                    (page.failures, page.throttle) = (0, None);
                }
                page.learn(fetch);
            }
            previous = fetch;
            step
        })
}

impl Page {
    fn learn(&mut self, fetch: &Fetch) {
        let from = fetch.wait_begins();
        self.next = match fetch.outcome() {
            Outcome::Unfinished | Outcome::Astray => {
                self.blurred = true;
                Next::Unknown
            }
            _ if !fetch.sure => {
                // Whatever came of it, it may be all that is left of this round's 429s.
                let may_have_asked =
                    self.throttle.is_some() || fetch.last().retry_after().is_some();
                self.throttle = may_have_asked.then_some(Some(0));
                self.fail(from)
            }
            Outcome::Body(_) => {
                (self.failures, self.throttle) = (0, None);
                Next::Read
            }
            Outcome::Status(status @ 400..500) if !matches!(status, 408 | 429) => {
                (self.failures, self.throttle) = (0, None);
                Next::Fresh(Some((Check::PageRemembered, from + MEMORY)))
            }
            _ => {
                if fetch.last().is_throttle() {
                    self.throttle = Some(fetch.last().retry_after().or(self.throttle.flatten()));
                }
                self.fail(from)
            }
        };
    }

    fn fail(&mut self, from: Millis) -> Next {
        self.failures += 1;
        if let Some(wait) = RETRIES.get(self.failures - 1) {
            return Next::Retry(from + wait);
        }
        self.failures = 0;
        let (check, rest) = match self.throttle.take() {
            Some(asked) => (
                Check::PageThrottled,
                asked.unwrap_or(WEEK).clamp(HOUR, WEEK),
            ),
            None if self.blurred => (Check::PageRest, HOUR),
            None => {
                self.rests += 1;
                (
                    Check::PageRest,
                    (HOUR << (self.rests - 1).min(10)).min(MEMORY),
                )
            }
        };
        Next::Fresh(Some((check, from + rest)))
    }
}

/// A page that was read is left alone from then on, and its image is shown.
fn previews(evidence: &Evidence, findings: &mut Findings) {
    let Some(view) = evidence.log.views.last() else {
        return;
    };
    for &Entry {
        post, has_image, ..
    } in view.subscriptions.iter().flat_map(|shown| &shown.entries)
    {
        let fetches = evidence.of(Resource::Article(post));
        let reads = fetches.filter(|fetch| matches!(fetch.outcome(), Outcome::Body(_)));
        let mut stored =
            (reads.clone()).filter(|read| read.sure && read.end() + DISPATCH < view.at);
        if let Some(read) = stored.clone().next_back() {
            let is_own = evidence.web.feeds[post.blog].articles.is_none();
            let fits = match has_image {
                true => is_own || reads.clone().any(Fetch::gave_image),
                false if is_own => false,
                false => {
                    !stored.any(Fetch::gave_image)
                        || may_be_forgotten(evidence, post, read.end()..view.until)
                }
            };
            findings.on(read.last()).require(Check::PageOnce, true);
            findings.on(read.last()).require(Check::PreviewStored, fits);
        }
    }
}

/// The first attempt comes, and so does each retry of the first round.
pub fn on_time(evidence: &Evidence, availability: &Availability, findings: &mut Findings) {
    let hosts = PageHosts::new(evidence);
    for (post, refreshes) in deliveries(evidence) {
        let first = refreshes.into_iter().min_by_key(|(_, fetch)| fetch.end());
        let (feed, refresh) = first.expect("a refresh delivered the post");
        let resource = Resource::Article(post);
        let place = evidence.web.place(resource);
        let is_queued = evidence.is_kept(feed, refresh)
            && (refresh.lane == Lane::FirstAdd
                || evidence
                    .readers
                    .is_subscribed_throughout(feed, refresh.start()..refresh.end()));
        let round = walk(evidence, resource).take(RETRIES.len() + 1);
        for (attempts, (previous, next, fetch)) in round.enumerate() {
            let due = match (next, previous) {
                (Next::Fresh(None), _) if is_queued => refresh.end() + 10 * SECOND,
                // `next` has the least wait, which assumes that a long gap ended the round.
                (Next::Retry(_), Some(previous)) if previous.sure => {
                    previous.end() + jittered(RETRIES[attempts - 1])
                }
                _ => break,
            };
            let (deadline, blocked) = availability.deadline(resource, &place, due);
            let waited = fetch.map_or(evidence.log.end, Fetch::start);
            let host = evidence.web.host(place.site);
            let excused = blocked
                || previous.is_none() && hosts.may_be_spared(host, refresh.start()..deadline)
                || evidence
                    .robots
                    .during(place.site, refresh.start()..deadline)
                    .any(|belief| !belief.allows(resource, &place))
                || deadline > refresh.end() + WEEK
                || evidence
                    .readers
                    .left_during(feed, refresh.start()..deadline)
                || !evidence
                    .mishaps(place.site, refresh.start()..deadline)
                    .is_empty()
                || !evidence
                    .readers
                    .is_subscribed_throughout(feed, refresh.end() + 10 * SECOND..deadline);
            if excused {
                break;
            }
            let case = findings
                .at(deadline)
                .after(previous.unwrap_or(refresh).last());
            case.expect(Check::PageOnTime, waited <= deadline, || {
                format!("the page of {post} was still waiting")
            });
        }
    }
}
