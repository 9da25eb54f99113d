//! F3: the bounds on what the schedule learns, for as long as a feed stays healthy.

use super::availability::{Availability, jittered};
use super::evidence::Evidence;
use super::fetch::Fetch;
use super::waits::freshness;
use super::{Check, DISPATCH, Findings};
use crate::log::{Lane, Listing};
use crate::time::{DAY, HOUR, MINUTE, Millis, NEVER, Stamp};
use crate::web::{Feed, Habit, Resource};

/// The posts that the bot must have seen come out before it is held to a feed's pace.
const LESSONS: u32 = 5;
const YEAR: Millis = 365 * DAY;

pub fn audit(
    evidence: &Evidence,
    availability: &Availability,
    feed: usize,
    findings: &mut Findings,
) {
    // Once the bot's clock has been set, no date means to it what it means to the publisher.
    let until = evidence
        .log
        .clock_jumps
        .first()
        .map_or(NEVER, |(at, _)| *at);
    let fetches = evidence.of(Resource::Feed(feed));
    let fetches = Vec::from_iter(fetches.take_while(|fetch| fetch.end() + DISPATCH < until));
    let is_healthy = |fetch: &Fetch| {
        let is_whole = fetch.listing().is_none_or(|listing| !listing.cut_short);
        fetch.succeeded() && is_whole && fetch.hops.len() == 1 && evidence.is_kept(feed, fetch)
    };
    let is_unbroken = |a: &&Fetch, b: &&Fetch| {
        let span = a.start()..b.end();
        is_healthy(a)
            && is_healthy(b)
            && evidence
                .mishaps(a.first().place().site, span.clone())
                .is_empty()
            && evidence.readers.is_subscribed_throughout(feed, span)
    };
    // Old entries that are new to the bot cannot be told from posts with wrong dates.
    let mut may_seem_awake = false;
    for run in fetches.chunk_by(is_unbroken) {
        posts_are_met(evidence, availability, feed, run, findings);
        may_seem_awake |= run[0].listing().is_some_and(|listing| listing.cut_short)
            || evidence.has_rival(feed, run[0]);
        if !may_seem_awake {
            silence_is_spared(evidence, feed, run, findings);
        }
    }
}

fn blog<'a>(evidence: &Evidence<'a>, feed: usize) -> &'a Feed {
    &evidence.web.feeds[evidence.web.feeds[feed].blog]
}

fn posts_are_met(
    evidence: &Evidence,
    availability: &Availability,
    feed: usize,
    run: &[&Fetch],
    findings: &mut Findings,
) {
    let blog = blog(evidence, feed);
    let patience = match blog.habit {
        _ if blog.period < HOUR => None,
        Habit::Backdated => None,
        Habit::Punctual => Some(30 * MINUTE),
        Habit::Silent(_) => Some(HOUR),
    };
    let listed_for = Some(u64::from(blog.window) * blog.period).filter(|span| *span >= HOUR);
    let (mut known, mut lessons): (Option<&Listing>, _) = (None, 0);
    for &[fetch, next] in run.array_windows() {
        if let Some(listing) = fetch.listing() {
            let before = known.replace(listing).map(|old| old.numbers.end);
            let before = before.filter(|end| listing.numbers.start <= *end);
            lessons = before.map_or(0, |end| lessons + listing.numbers.end - end);
        }
        // A publisher whose validators are stuck, or who posts during a request, misleads the bot.
        known.take_if(|known| known.numbers != blog.listing(fetch.end() + DISPATCH));
        let Some(listing) = known.filter(|_| lessons >= LESSONS) else {
            continue;
        };
        let posted = blog.published(listing.numbers.end).cast_unsigned();
        let fresh = listing.ttl.max(freshness(fetch.last())).unwrap_or(0);
        for (check, within) in [(Check::RegularMet, patience), (Check::BusyMet, listed_for)] {
            let Some(within) = within.filter(|_| posted <= next.start()) else {
                continue;
            };
            let due = (posted + within).max(fetch.end() + jittered(fresh).min(DAY));
            let (deadline, _) = availability.deadline(fetch.resource, next.first().place(), due);
            let case = findings.on(next.first()).after(fetch.last());
            case.expect(check, next.start() <= deadline, || {
                format!("it posted at {}", Stamp(posted))
            });
        }
    }
}

fn silence_is_spared(evidence: &Evidence, feed: usize, run: &[&Fetch], findings: &mut Findings) {
    let blog = blog(evidence, feed);
    for &[first, .., fifth] in run.array_windows::<5>() {
        let latest = blog.published(blog.listing(fifth.end()).end - 1);
        if first.start().cast_signed() - latest < YEAR.cast_signed() {
            return;
        }
        let mut asks = evidence.readers.asks(feed);
        let is_asked =
            asks.any(|ask| first.start() <= ask.end + DISPATCH && ask.at <= fifth.start());
        if !is_asked && fifth.lane == Lane::Scheduled {
            let case = findings.on(fifth.first()).after(first.first());
            case.not_before(Check::SilentSpared, first.start() + DAY);
        }
    }
}
