//! A1 and A2: when a page may be read for its article, and when it must be.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::availability::Availability;
use super::evidence::Evidence;
use super::fetch::{Fetch, Outcome};
use super::pages::{MEMORY, may_have_left_queue, offers};
use super::{Check, DISPATCH, Findings};
use crate::log::{Ask, SettingChange};
use crate::scenario::{Setting, UserAction};
use crate::time::Millis;
use crate::web::{Post, Resource};

/// For each post, when its article may have been wanted: by a reader who asked for it, or through a
/// refresh of a feed for which one had turned articles on.
#[derive(Default)]
pub struct Wishes(BTreeMap<Post, Vec<RangeInclusive<Millis>>>);

impl Wishes {
    pub fn new(evidence: &Evidence) -> Wishes {
        let mut wishes = BTreeMap::<_, Vec<_>>::new();
        for (ask, post, _) in asks(evidence) {
            wishes.entry(post).or_default().push(ask.at..=ask.end);
        }
        for (feed, fetch, listing) in offers(evidence) {
            let is_this = |other| {
                other == feed
                    || evidence
                        .merges
                        .get(&other)
                        .is_some_and(|merge| merge.0 == feed)
            };
            let for_all = |setting| match setting {
                Setting::AllowArticles(on) => Some(on),
                _ => None,
            };
            let for_feed = |setting| match setting {
                Setting::FeedArticles { feed, on } if is_this(feed) => Some(on),
                _ => None,
            };
            if may_be_on(evidence, fetch, for_all) && may_be_on(evidence, fetch, for_feed) {
                for post in listing.posts().rev().take(50) {
                    let when = fetch.end()..=fetch.end() + DISPATCH;
                    wishes.entry(post).or_default().push(when);
                }
            }
        }
        Wishes(wishes)
    }

    pub fn any(&self, post: Post, from: Millis, to: Millis) -> bool {
        let mut wishes = self.0.get(&post).into_iter().flatten();
        wishes.any(|wish| from <= *wish.end() && *wish.start() <= to)
    }
}

/// Each with its post, and the feed for whose sake it was asked.
fn asks<'a>(evidence: &Evidence<'a>) -> impl Iterator<Item = (&'a Ask, Post, usize)> {
    evidence.log.asks.iter().filter_map(|ask| match ask.action {
        UserAction::Article { post, feed } => Some((ask, post, feed)),
        _ => None,
    })
}

/// Whether some reader may have had a switch on when a response came. `state` picks out the switch.
fn may_be_on(evidence: &Evidence, fetch: &Fetch, state: impl Fn(Setting) -> Option<bool>) -> bool {
    let changes = |on| {
        let is_switch = |change: &&SettingChange| state(change.setting).is_some();
        let changes = evidence.log.settings.iter().filter(is_switch);
        changes
            .map(|change| (change, state(change.setting)))
            .filter(move |(_, to)| *to == Some(on))
    };
    changes(true).any(|(on, _)| {
        on.at <= fetch.end() + DISPATCH
            && !changes(false).any(|(off, _)| {
                off.reader == on.reader
                    && off.outcome.is_some_and(|(_, accepted)| accepted)
                    && on.end < off.at
                    && off.end + DISPATCH < fetch.end()
            })
    })
}

fn has_own_image(evidence: &Evidence, post: Post) -> bool {
    evidence.web.feeds[post.blog].articles.is_none()
}

fn was_read(fetch: &Fetch) -> bool {
    fetch.sure && matches!(fetch.outcome(), Outcome::Body(_))
}

/// Judges the first request for a page.
pub fn first(evidence: &Evidence, post: Post, fetch: &Fetch, findings: &mut Findings) {
    if has_own_image(evidence, post) {
        let is_wanted = evidence.wishes.any(post, 0, fetch.start());
        findings
            .on(fetch.first())
            .require(Check::ArticleWanted, is_wanted);
    }
}

/// Judges a request for a page that has been `read`.
pub fn again(
    evidence: &Evidence,
    post: Post,
    read: &Fetch,
    fetch: &Fetch,
    findings: &mut Findings,
) {
    let (page, hop) = (fetch.resource, fetch.first());
    let is_wanted = (evidence.wishes).any(post, read.end().saturating_sub(DISPATCH), hop.at);
    findings
        .on(hop)
        .after(read.last())
        .require(Check::PageOnce, is_wanted);
    let was_asked = asks(evidence).any(|(ask, asked, _)| {
        asked == post
            && ask.was_granted()
            && (ask.end..ask.end + MEMORY).contains(&read.start())
            && !evidence
                .of(page)
                .any(|other| other.end() < read.start() && !was_read(other))
    });
    let mut earlier = evidence
        .of(page)
        .take_while(|other| other.start() < read.start());
    let was_for_article = was_asked || has_own_image(evidence, post) || earlier.any(was_read);
    // An article is erased with a feed that linked to it.
    let may_be_erased = may_have_left_queue(evidence, page, 0..hop.at);
    let case = findings.on(hop).after(read.last());
    case.require(Check::ArticleOnce, !was_for_article || may_be_erased);
}

/// A page that was asked for comes, however few images its host has given, unless it is resting.
pub fn on_time(evidence: &Evidence, availability: &Availability, findings: &mut Findings) {
    for (ask, post, feed) in asks(evidence).filter(|(ask, ..)| ask.was_granted()) {
        let page = Resource::Article(post);
        let place = evidence.web.place(page);
        let (deadline, _) = availability.deadline(page, &place, ask.end);
        let is_over = |fetch: &&Fetch| fetch.end() < ask.at;
        let may_be_settled = |fetch: &Fetch| {
            !was_read(fetch) || evidence.wishes.any(post, 0, fetch.end() + DISPATCH)
        };
        let is_excused = evidence.of(page).filter(is_over).any(may_be_settled)
            || (evidence.robots.during(place.site, 0..deadline))
                .any(|belief| !belief.allows(page, &place))
            || !evidence.mishaps(place.site, 0..deadline).is_empty()
            || !(evidence.readers)
                .is_subscribed_throughout(feed, ask.at.saturating_sub(DISPATCH)..deadline);
        if !is_excused {
            let next = evidence.of(page).find(|fetch| !is_over(fetch));
            let waited = next.map_or(evidence.log.end, Fetch::start);
            findings
                .at(deadline)
                .expect(Check::ArticleOnTime, waited <= deadline, || {
                    format!("the page of {post} was still waiting")
                });
        }
    }
}
