//! WebSub: the engine against hubs that lie, forget, flood and expire.
//!
//! A seed gives a few feeds, each with a hub of some [`Conduct`], and a month in which readers come
//! and go, publishers fail and the bot is killed. [`audit`] judges the log by rules W1 and W2.

mod audit;
mod call;
mod conduct;
mod log;
mod servers;
mod tally;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use fastrand::Rng;
use serene_core::bot::command::{Command, Reply};
use serene_core::bot::policy::Policy;
use serene_core::bot::records::FeedId;
use serene_core::bot::websub::{Callback, HubCall, Secret, SignatureCheck, WebSub};

pub use self::audit::{Check, Findings, audit};
use self::call::{Call, PUSHED_BODY};
pub use self::conduct::Conduct;
pub use self::log::{Event, FeedLog, Mode};
use self::servers::{Blog, Step, Web};
pub use self::tally::{Tally, replay};
use crate::rig::Rig;
use crate::time::{DAY, HOUR, Millis, SECOND};

const FEEDS: usize = 3;
/// The feeds have a week of posts before anyone subscribes.
const START: Millis = 7 * DAY;
const END: Millis = START + 24 * DAY;
const READER_URL: &str = "https://reader.example";

/// One log for each feed.
pub fn run(seed: u64) -> Vec<FeedLog> {
    let mut rng = Rng::with_seed(seed);
    let is_on = rng.u8(..12) > 0;
    let blogs = (0..FEEDS).map(|number| Blog::generate(number, is_on, &mut rng));
    let mut web = Web::new(blogs.collect(), rng);
    for _ in 0..web.rng.u8(..4) {
        let at = web.rng.u64(START..END);
        web.plan(at, 0, Step::Kill);
    }
    play(web, is_on, seed)
}

fn play(mut web: Web, is_on: bool, seed: u64) -> Vec<FeedLog> {
    let websub = is_on.then(|| WebSub {
        reader_url: READER_URL.parse().expect("this is an address"),
        key: Secret(seed.to_string()),
    });
    let policy = Policy {
        websub,
        ..Policy::default()
    };
    let mut rig = Rig::start(START, policy, seed);
    let mut ids = BTreeMap::new();
    while rig.now < END {
        while let Some((feed, step)) = web.take_due(rig.now) {
            match step {
                Step::Join => {
                    web.note(rig.now, feed, Event::Joined);
                    let address = web.blogs[feed].address.clone();
                    ids.insert(feed, rig.import(&address, &mut web));
                }
                Step::Leave => {
                    web.note(rig.now, feed, Event::Left);
                    rig.release(ids[&feed], &mut web);
                }
                Step::Kill => {
                    let up = rig.now + web.rng.u64(SECOND..3 * HOUR);
                    web.kill(rig.now, up);
                    rig.kill_until(up);
                }
                Step::KillAtNextHubRequest => web.kills_at_next_hub_request = true,
                Step::Announce => web.announce(rig.now, feed),
                Step::Call(call) => deliver(&mut rig, &mut web, feed, *call),
            }
        }
        rig.step(&mut web, |web| web.next_at().min(END));
    }
    web.blogs.into_iter().map(|blog| blog.log).collect()
}

/// Does for a hub's call what the daemon's HTTP handler does.
fn deliver(rig: &mut Rig, web: &mut Web, feed: usize, call: Call) {
    let (now, callback) = (rig.now, call.callback().to_owned());
    let mut segments = callback.rsplit('/');
    let callback = Callback {
        token: Secret(segments.next().unwrap_or_default().to_owned()),
        feed: FeedId(segments.next().and_then(|id| id.parse().ok()).unwrap_or(0)),
    };
    let mut ask = |web: &mut Web, call| rig.ask(Command::Hub(callback.clone(), call), web);
    match call {
        Call::Confirm { intent, is_genuine } => {
            let topic = intent.topic.parse().expect("this is an address");
            let lease = Some(std::time::Duration::from_millis(intent.lease));
            let question = match intent.mode {
                Mode::Subscribe => HubCall::Subscribe { topic, lease },
                Mode::Unsubscribe => HubCall::Unsubscribe { topic },
            };
            let is_agreed = ask(web, question).is_ok();
            web.confirmed(now, feed, intent, is_genuine, is_agreed);
        }
        Call::Deny(_) => {
            if ask(web, HubCall::Denied).is_ok() {
                web.note(now, feed, Event::Denied);
            }
        }
        Call::Push {
            signature,
            is_genuine,
            ..
        } => {
            web.note(now, feed, Event::Pushed { is_genuine });
            if let Ok(Reply::Secret(secret)) = ask(web, HubCall::PushBegins)
                && let Some(mut check) = SignatureCheck::new(&secret, &signature)
            {
                check.update(PUSHED_BODY);
                if check.holds() {
                    drop(ask(web, HubCall::Pushed));
                }
            }
        }
    }
}
