//! Each check has a hand-made log that it must reject, and a twin of it that it must accept.

mod articles;
mod cadence;
mod feeds;
mod hosts;
mod marks;
mod neighbours;
mod pages;
mod reach;
mod requests;
mod rules;

use std::collections::BTreeSet;
use std::ops::Range;

use super::robots_file::Group;
use super::{Check, audit};
use crate::log::{
    Ask, Body, Entry, Exchange, Headers, Listing, Log, Request, Response, SCHEDULED_SOURCES,
    Subscription, View,
};
use crate::scenario::UserAction;
use crate::time::{DAY, Millis, SECOND};
use crate::web::{Feed, Place, Post, Resource, Site, Via, Web};

/// Writes a log in which the check is broken if it is told `true`, and kept otherwise.
type Case = (Check, fn(&mut Sketch, bool));

const FEED: Resource = Resource::Feed(0);
const POST: Post = Post { blog: 0, number: 0 };
const PAGE: Resource = Resource::Article(POST);
const ICON: Resource = Resource::SiteIcon { site: 0, rank: 0 };
const ROBOTS: Resource = Resource::Robots(0);

/// Two sites. Feed 0 and its pages are on the first, and reader 0 has imported it.
struct Sketch {
    web: Web,
    log: Log,
}

impl Sketch {
    fn new() -> Sketch {
        let sites = [0, 1]
            .map(|host| Site {
                host,
                ..Site::default()
            })
            .into();
        let feeds = vec![
            Feed {
                articles: Some(0),
                ..Feed::plain(0, 0)
            },
            Feed::plain(1, 0),
        ];
        let mut sketch = Sketch {
            web: Web { sites, feeds },
            log: Log {
                end: 100 * DAY,
                ..Log::default()
            },
        };
        sketch.ask(
            0,
            UserAction::Import {
                reader: 0,
                feeds: vec![0],
            },
        );
        sketch
    }

    /// It is granted a second later.
    fn ask(&mut self, at: Millis, action: UserAction) {
        self.log.asks.push(Ask {
            at,
            action,
            end: at + SECOND,
            answer: Some(Ok(())),
        });
    }

    fn get(&mut self, at: Millis, resource: Resource, response: Response) -> &mut Exchange {
        self.get_at(at, self.web.place(resource), response)
    }

    fn get_at(&mut self, at: Millis, place: Place, response: Response) -> &mut Exchange {
        let request = Request {
            place,
            source: SCHEDULED_SOURCES[0],
            headers: Headers::default(),
        };
        let response = Some(response);
        self.log.exchanges.push_mut(Exchange {
            response,
            complete: true,
            ..Exchange::begin(at, request)
        })
    }

    fn robots(&mut self, at: Millis, text: &str) {
        self.get(at, ROBOTS, Response::new(200, Body::Robots(text.into())));
    }

    /// The address of a hop on `site`, and a redirect to it.
    fn redirect(&self, status: u16, site: usize, hop: usize) -> (Place, Response) {
        let place = self.web.place(FEED).onward(
            site,
            Via {
                fault: 0,
                hop,
                from: 0,
            },
        );
        let response = Response::bare(status).with("location", self.web.url(&place));
        (place, response)
    }

    fn view(&mut self, at: Millis, state: &'static str, entries: &[(Post, bool)]) {
        let entry = |&(post, has_image): &(Post, bool)| Entry {
            id: post.number.into(),
            post,
            has_image,
            marks: BTreeSet::new(),
        };
        let subscriptions = vec![Subscription {
            reader: 0,
            feed: 0,
            state,
            unread: entries.len() as u64,
            entries: entries.iter().map(entry).collect(),
        }];
        self.log.views.push(View {
            at,
            until: at,
            subscriptions,
            accounts: Vec::new(),
        });
    }
}

impl Exchange {
    fn sending(&mut self, header: &'static str, value: impl Into<String>) -> &mut Exchange {
        self.request.headers.add(header, value);
        self
    }
}

fn posts(numbers: Range<u32>) -> Response {
    Response::new(
        200,
        Body::Feed(Listing {
            blog: 0,
            numbers,
            ttl: None,
            cut_short: false,
        }),
    )
}

fn status(status: u16) -> Response {
    Response::bare(status)
}

/// The time `at`, or two seconds sooner if the log is to be bad.
fn early(bad: bool, at: Millis) -> Millis {
    at - if bad { 2 * SECOND } else { 0 }
}

fn cases() -> Vec<Case> {
    [
        articles::CASES,
        cadence::CASES,
        feeds::CASES,
        hosts::CASES,
        marks::CASES,
        neighbours::CASES,
        pages::CASES,
        reach::CASES,
        requests::CASES,
        rules::CASES,
    ]
    .concat()
}

#[test]
fn every_check_has_a_bad_log() {
    for check in Check::ALL {
        assert!(
            cases().iter().any(|(covered, _)| covered == check),
            "{check:?}"
        );
    }
}

#[test]
fn each_bad_log_is_rejected_and_its_good_twin_is_not() {
    let mut wrong = Vec::new();
    for (check, write) in cases() {
        for bad in [true, false] {
            let mut sketch = Sketch::new();
            write(&mut sketch, bad);
            let violations = audit(&sketch.web, &sketch.log).violations;
            if violations.iter().any(|violation| violation.check == check) != bad {
                wrong.push((check, bad));
            }
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn the_auditor_reads_robots_txt_as_the_rules_say() {
    let text = "User-agent: *\nDisallow: /\n\nUser-agent: Other\nUser-agent: SereneReader/1.0\n\
                Disallow: /a\nAllow: /a/*.png$\nCrawl-delay: 0.5\nUser-agent: Third\nDisallow: /b\n";
    let group = Group::parse(text);
    assert_eq!((group.names_us, group.delay), (true, 500));
    let verdicts = ["/", "/a/x", "/a/x.png", "/a/x.png?y", "/b"].map(|target| group.allows(target));
    assert_eq!(verdicts, [true, false, true, false, true]);
}
