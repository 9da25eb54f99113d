//! The publishers and hubs of one run, and what they and the readers plan to do.

use std::collections::BTreeMap;
use std::ops::Range;

use fastrand::Rng;
use serene_core::bot::http::Request;
use serene_core::bot::lane::{Kind, Lane};
use serene_core::bot::protocol::{FeedSummary, Parsed};
use serene_core::bot::robots::Rules;
use url::{Url, form_urlencoded};

use super::call::{Call, Intent};
use super::{Conduct, END, Event, FeedLog, Mode, START};
use crate::rig::{LATENCY, Served, Servers};
use crate::time::{DAY, HOUR, MINUTE, Millis, NEVER, SECOND};

/// In every address that a reader gives, and in no `rel=self`.
pub const PRIVATE_TOKEN: &str = "for-my-eyes";

pub struct Web {
    pub blogs: Vec<Blog>,
    pub rng: Rng,
    pub kills_at_next_hub_request: bool,
    steps: BTreeMap<(Millis, u64), (usize, Step)>,
    planned: u64,
}

/// A feed and its hub, each on a host of its own.
pub struct Blog {
    pub address: String,
    pub log: FeedLog,
    posts: Vec<Millis>,
    /// When it answers with an error, and with which `Retry-After`.
    trouble: (Range<Millis>, Millis),
    max_age: Millis,
    /// The hub's subscriber, and when the hub will have forgotten it.
    subscriber: Option<(Intent, Millis)>,
}

pub enum Step {
    Join,
    Leave,
    Kill,
    KillAtNextHubRequest,
    /// The publisher tells its hub of a post.
    Announce,
    Call(Box<Call>),
}

impl Blog {
    pub fn generate(number: usize, is_websub_on: bool, rng: &mut Rng) -> Blog {
        let password = if rng.u8(..10) == 0 { "ann:sesame@" } else { "" };
        let (longest_gap, trouble) = (rng.u64(2 * HOUR..8 * HOUR), rng.u64(START..END));
        let next = |at: &Millis| Some(at + rng.u64(1..longest_gap)).filter(|at| *at < END);
        Blog {
            address: format!("https://{password}blog{number}.example/feed?{PRIVATE_TOKEN}"),
            posts: std::iter::successors(Some(0), next).collect(),
            trouble: (trouble..trouble + rng.u64(..DAY), rng.u64(..3) * HOUR),
            max_age: rng.u64(..3) * HOUR,
            subscriber: None,
            log: FeedLog {
                conduct: Conduct::ALL[rng.usize(..Conduct::ALL.len())],
                topic: (is_websub_on && password.is_empty()).then(|| topic(number).into()),
                events: Vec::new(),
            },
        }
    }
}

fn url(text: String) -> Url {
    text.parse().expect("simulated addresses are valid")
}

fn topic(number: usize) -> Url {
    url(format!("https://blog{number}.example/feed"))
}

impl Web {
    pub fn new(blogs: Vec<Blog>, rng: Rng) -> Web {
        let mut web = Web {
            blogs,
            rng,
            kills_at_next_hub_request: false,
            steps: BTreeMap::new(),
            planned: 0,
        };
        for feed in 0..web.blogs.len() {
            let mut at = START;
            while at < END {
                web.plan(at, feed, Step::Join);
                at += web.some_time(40 * DAY);
                web.plan(at, feed, Step::Leave);
                at += web.some_time(2 * DAY);
            }
            for at in web.blogs[feed].posts.clone() {
                web.plan(at, feed, Step::Announce);
            }
        }
        let at = START + web.some_time(END);
        web.plan(at, 0, Step::KillAtNextHubRequest);
        web
    }

    /// Now and then so short that it ends during a request.
    fn some_time(&mut self, most: Millis) -> Millis {
        let most = if self.rng.u8(..5) == 0 {
            2 * SECOND
        } else {
            most
        };
        self.rng.u64(1..most)
    }

    pub fn plan(&mut self, at: Millis, feed: usize, step: Step) {
        self.planned += 1;
        self.steps.insert((at, self.planned), (feed, step));
    }

    fn call(&mut self, at: Millis, feed: usize, call: Call) {
        self.plan(at, feed, Step::Call(Box::new(call)));
    }

    pub fn next_at(&self) -> Millis {
        self.steps.keys().next().map_or(NEVER, |(at, _)| *at)
    }

    pub fn take_due(&mut self, now: Millis) -> Option<(usize, Step)> {
        Some(
            (self.steps.first_entry())
                .filter(|step| step.key().0 <= now)?
                .remove(),
        )
    }

    pub fn note(&mut self, now: Millis, feed: usize, event: Event) {
        self.blogs[feed].log.events.push((now, event));
    }

    /// Calls that come while the bot is down are lost.
    pub fn kill(&mut self, now: Millis, up: Millis) {
        (0..self.blogs.len()).for_each(|feed| self.note(now, feed, Event::Killed(up)));
        let is_call = |step: &Step| matches!(step, Step::Call(_) | Step::Announce);
        self.steps
            .retain(|(at, _), (_, step)| *at >= up || !is_call(step));
    }

    pub fn confirmed(
        &mut self,
        now: Millis,
        feed: usize,
        intent: Intent,
        is_genuine: bool,
        is_agreed: bool,
    ) {
        let Intent { mode, lease, .. } = intent;
        self.note(
            now,
            feed,
            Event::Questioned {
                mode,
                lease,
                is_genuine,
                is_agreed,
            },
        );
        let blog = &mut self.blogs[feed];
        if is_genuine && is_agreed {
            let until = now + blog.log.conduct.memory();
            blog.subscriber = (mode == Mode::Subscribe).then_some((intent, until));
        }
    }

    pub fn announce(&mut self, now: Millis, feed: usize) {
        let blog = &self.blogs[feed];
        let Some((intent, _)) = blog.subscriber.clone().filter(|(_, until)| now < *until) else {
            return;
        };
        let soon = now + self.rng.u64(..2 * SECOND);
        match blog.log.conduct {
            Conduct::Lossy if self.rng.u8(..12) == 0 => {}
            Conduct::Flooding if self.rng.u8(..20) == 0 => {
                for at in (soon..soon + 10 * MINUTE).step_by(4100) {
                    self.call(at, feed, Call::push(&intent, true));
                }
            }
            Conduct::Lying => {
                let (mut forged, is_genuine) = (intent, false);
                let lie = self.rng.u8(..5);
                match lie {
                    0 => forged.secret.push('0'),
                    1 | 2 => forged.callback.push('0'),
                    3 => forged.topic.push('0'),
                    _ => forged.mode = Mode::Unsubscribe,
                }
                let call = match lie {
                    0 | 1 => Call::push(&forged, is_genuine),
                    _ => Call::Confirm {
                        intent: forged,
                        is_genuine,
                    },
                };
                self.call(soon, feed, call);
            }
            _ => self.call(soon, feed, Call::push(&intent, true)),
        }
    }

    fn serve_feed(&mut self, now: Millis, feed: usize, request: &Request) -> Served {
        let blog = &self.blogs[feed];
        let (during, retry_after) = blog.trouble.clone();
        if during.contains(&now) {
            self.note(now, feed, Event::Failed(retry_after));
            return refusal(503, retry_after);
        }
        let about = FeedSummary {
            hub: Some(url(format!("https://hub{feed}.example/"))),
            self_url: Some(topic(feed)),
            ..FeedSummary::default()
        };
        let mut served = Served::feed(&blog.posts, now, request, about);
        served.head.cache_control = Some(format!("max-age={}", blog.max_age / SECOND));
        let has_news = served.head.status == 200;
        self.note(now, feed, Event::Fetched { has_news });
        served
    }

    fn serve_hub(&mut self, now: Millis, feed: usize, request: &Request) -> Served {
        let conduct = self.blogs[feed].log.conduct;
        if conduct == Conduct::Moved && request.url.path() == "/" {
            let mut served = Served::status(308);
            served.head.location = Some(format!("https://new-hub{feed}.example/here"));
            return served;
        }
        let form: BTreeMap<_, _> = form_urlencoded::parse(&request.body).collect();
        let field = |name| form.get(name).map(|value| value.to_string());
        let intent = Intent {
            mode: match field("hub.mode").as_deref() {
                Some("unsubscribe") => Mode::Unsubscribe,
                _ => Mode::Subscribe,
            },
            topic: field("hub.topic").unwrap_or_default(),
            callback: field("hub.callback").unwrap_or_default(),
            secret: field("hub.secret").unwrap_or_default(),
            lease: conduct.lease(),
        };
        let retry_after = Millis::from(conduct == Conduct::Overloaded) * 5 * HOUR;
        let asked = Event::Asked {
            mode: intent.mode,
            text: format!("{} {:?} {form:?}", request.url, request.authorization),
            topic: intent.topic.clone(),
            callback: intent.callback.clone(),
            secret: field("hub.secret"),
            is_scheduled: request.lane == Lane::Scheduled,
            retry_after,
        };
        self.note(now, feed, asked);
        if std::mem::take(&mut self.kills_at_next_hub_request) {
            self.plan(now + LATENCY / 2, feed, Step::Kill);
        }
        let (later, is_genuine) = (now + self.rng.u64(LATENCY..3 * SECOND), true);
        match conduct {
            Conduct::Overloaded => return refusal(429, retry_after),
            Conduct::Mute => {}
            Conduct::Denying => self.call(later, feed, Call::Deny(intent.callback)),
            Conduct::Eager => self.call(now + 1, feed, Call::Confirm { intent, is_genuine }),
            _ => self.call(later, feed, Call::Confirm { intent, is_genuine }),
        }
        Served::status(202)
    }
}

fn refusal(status: u16, retry_after: Millis) -> Served {
    let mut served = Served::status(status);
    served.head.retry_after = (retry_after > 0).then(|| (retry_after / SECOND).to_string());
    served
}

impl Servers for Web {
    fn serve(&mut self, now: Millis, request: &Request) -> Served {
        let host = request.url.host_str().unwrap_or_default();
        let number = host.trim_matches(|it: char| !it.is_ascii_digit());
        let feed: usize = number.parse().expect("every host has its feed's number");
        let is_hub = host.contains("hub");
        match request.kind {
            Kind::Robots if is_hub && self.blogs[feed].log.conduct == Conduct::Closed => {
                let mut served = Served::status(200);
                served.parsed = Parsed::Robots(Rules::parse(b"User-agent: *\nDisallow: /"));
                served
            }
            Kind::Robots | Kind::Icon => Served::status(404),
            _ if is_hub => self.serve_hub(now, feed, request),
            _ => self.serve_feed(now, feed, request),
        }
    }
}
