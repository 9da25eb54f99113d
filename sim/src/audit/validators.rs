//! F2: each refresh sends back exactly the validators that it was given.

use super::evidence::Evidence;
use super::fetch::{Fetch, Hop, Outcome};
use super::{Check, Findings};
use crate::log::Lane;
use crate::web::Resource;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Validators<'a> {
    etag: Option<&'a str>,
    last_modified: Option<&'a str>,
}

impl<'a> Validators<'a> {
    pub fn given(hop: Hop<'a>) -> Validators<'a> {
        Validators {
            etag: hop.received("etag"),
            last_modified: hop.received("last-modified"),
        }
    }

    pub fn sent(hop: Hop<'a>) -> Validators<'a> {
        // Apache needs `"x-gzip", "x"` in place of its own `"x-gzip"`.
        let etag = hop
            .sent("if-none-match")
            .map(|list| match list.split_once(", ") {
                Some((tag, plain)) if tag != plain && tag.replace("-gzip", "") == plain => tag,
                _ => list,
            });
        Validators {
            etag,
            last_modified: hop.sent("if-modified-since"),
        }
    }

    /// What the bot should hold after a fetch. `None` if that is what it held before.
    fn after(fetch: &Fetch<'a>) -> Option<Validators<'a>> {
        let (given, sent) = (
            Validators::given(fetch.last()),
            Validators::sent(fetch.last()),
        );
        match fetch.listing() {
            Some(listing) if listing.cut_short => Some(Validators::default()),
            Some(_) => Some(given),
            None => (fetch.outcome() == Outcome::NotModified).then_some(Validators {
                etag: given.etag.or(sent.etag),
                last_modified: given.last_modified.or(sent.last_modified),
            }),
        }
    }
}

pub fn audit(evidence: &Evidence, findings: &mut Findings) {
    for feed in evidence.feeds() {
        let mut possible = vec![Validators::default()];
        let mut given: Option<&Fetch> = None;
        for fetch in evidence.of(Resource::Feed(feed)) {
            // The entries of a feed without subscribers may go, and its validators with them.
            let since = given.map_or(0, Fetch::end) + 10 * super::DISPATCH;
            let held = given.map_or(0, Fetch::start)..fetch.last().at;
            let may_be_bare = fetch.lane != Lane::Scheduled
                || evidence.readers.left_during(feed, held)
                || !evidence
                    .readers
                    .is_subscribed_throughout(feed, since..fetch.last().at);
            for (index, &hop) in fetch
                .hops
                .iter()
                .enumerate()
                .filter(|_| evidence.is_own(feed, fetch))
            {
                let mut case = findings.on(hop);
                if fetch.is_permanent_until(index) {
                    // A private feed cannot move to another origin, so either way is right.
                    case.require(
                        Check::MoveUnconditional,
                        !hop.is_conditional() || evidence.web.feeds[feed].private,
                    );
                    continue;
                }
                let sent = Validators::sent(hop);
                if let Some(given) = given {
                    case = case.after(given.last());
                }
                // An add may store the feed while a refresh's redirect waits for its host.
                let is_from_add = |add: &Fetch| {
                    add.lane == Lane::FirstAdd
                        && (fetch.start()..=hop.at).contains(&add.end())
                        && Validators::after(add) == Some(sent)
                };
                let fits = possible.contains(&sent)
                    || may_be_bare && !hop.is_conditional()
                    || evidence.of(Resource::Feed(feed)).any(is_from_add);
                case.expect(Check::Validators, fits, || {
                    format!("sent {sent:?}, expected one of {possible:?}")
                });
            }
            if let Some(new) = Validators::after(fetch).filter(|_| fetch.lane != Lane::Admin) {
                if evidence.is_kept(feed, fetch) {
                    possible.clear();
                    given = Some(fetch);
                }
                possible.push(new);
            }
        }
    }
}
