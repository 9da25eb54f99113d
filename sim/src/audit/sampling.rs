//! A host whose pages give no images is asked for one in twenty (P8).

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::evidence::Evidence;
use super::fetch::{Fetch, Outcome};
use super::pages::deliveries;
use super::{Check, Findings};
use crate::log::Body;
use crate::time::{DAY, Millis, NEVER};
use crate::web::Resource;

const MISSES: usize = 10;
const SAMPLE: usize = 20;

/// Each host's page fetches, in the order in which they ended.
pub struct PageHosts<'a>(BTreeMap<usize, Vec<&'a Fetch<'a>>>);

impl<'a> PageHosts<'a> {
    pub fn new(evidence: &'a Evidence) -> PageHosts<'a> {
        let mut hosts = BTreeMap::<_, Vec<_>>::new();
        for fetch in (evidence.fetches.iter()).filter(|fetch| fetch.resource.is_page()) {
            let host = host_of(evidence, fetch.resource);
            hosts.entry(host).or_default().push(fetch);
        }
        (hosts.values_mut()).for_each(|fetches| fetches.sort_by_key(|fetch| fetch.end()));
        PageHosts(hosts)
    }

    /// Whether the bot may have been leaving pages of the host alone at some time in a span.
    pub fn may_be_spared(&self, host: usize, span: Range<Millis>) -> bool {
        let fetches = self.0.get(&host).map_or(&[][..], Vec::as_slice);
        let spells = spells(fetches, |fetch| fetch.sure && fetch.gave_image(), |_| true);
        (spells.iter()).any(|spell| spell.start <= span.end && span.start <= spell.end)
    }
}

fn host_of(evidence: &Evidence, page: Resource) -> usize {
    evidence.web.host(evidence.web.place(page).site)
}

/// A second read, for the article, counts the image that the first gave.
fn may_have_image(fetch: &Fetch) -> bool {
    matches!(fetch.resource, Resource::Article(post) if post.has_preview())
        && matches!(fetch.outcome(), Outcome::Body(_))
}

fn surely_missed(fetch: &Fetch) -> bool {
    let is_final = match fetch.outcome() {
        Outcome::Body(body) => matches!(body, Body::Article(_)),
        Outcome::Status(status) => matches!(status, 403 | 404 | 410),
        _ => false,
    };
    fetch.sure && is_final
}

/// From each tenth miss in a row until the next image.
fn spells(
    fetches: &[&Fetch],
    is_image: fn(&Fetch) -> bool,
    is_miss: fn(&Fetch) -> bool,
) -> Vec<Range<Millis>> {
    let runs = fetches.split_inclusive(|fetch| is_image(fetch));
    let spell = |run: &[&Fetch]| {
        let mut misses = run
            .iter()
            .filter(|fetch| !is_image(fetch) && is_miss(fetch));
        let image = run.last().filter(|fetch| is_image(fetch));
        Some(misses.nth(MISSES - 1)?.end()..image.map_or(NEVER, |fetch| fetch.end()))
    };
    runs.filter_map(spell).collect()
}

pub fn audit(evidence: &Evidence, findings: &mut Findings) {
    let deliveries = deliveries(evidence);
    let first_try = |page| evidence.of(page).next().map_or(NEVER, Fetch::start);
    for (&host, fetches) in &PageHosts::new(evidence).0 {
        for spell in spells(fetches, may_have_image, surely_missed) {
            let (mut offered, mut tried) = (BTreeSet::new(), 0);
            for (&post, refreshes) in &deliveries {
                let page = Resource::Article(post);
                if host_of(evidence, page) != host || first_try(page) < spell.start {
                    continue;
                }
                let is_exempt = evidence.wishes.any(post, 0, first_try(page));
                tried += usize::from(spell.contains(&first_try(page)) && !is_exempt);
                // A page that was left alone is forgotten after a month, and is then new again.
                let times = refreshes.iter().map(|(_, fetch)| fetch.end());
                let months = times.filter(|at| *at < spell.end).map(|at| at / (30 * DAY));
                offered.extend(months.map(|month| (post, month)));
            }
            // An attempt that left no trace makes a page a tried one.
            let unseen = evidence.mishaps(host, 0..spell.end).len();
            findings.at(spell.start).expect(
                Check::PagesSampled,
                tried <= offered.len() / SAMPLE + 1 + unseen,
                || format!("{tried} of {} were tried", offered.len()),
            );
        }
    }
}
