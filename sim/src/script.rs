//! Plays a scenario's steps to the bot, and writes down what came of them. Both modes use it.

use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;
use std::time::Duration;

use serene_core::address::Typed;
use serene_core::bot::command::{Answer, Call, Command, Pass, Refusal, Reply};
use serene_core::bot::hosts::{HostChange, HostName};
use serene_core::bot::http::Method;
use serene_core::bot::records::FeedId;
use serene_core::library::{AccountId, SubscriptionSettings, subscriptions};

use crate::log::{Ask, CALLER_HEADER, Log, Marking, Outage, SettingChange, Subscription, View};
use crate::readers::{Purpose, Shown, Sight, Visit};
use crate::scenario::{READERS, Scenario, Setting, Step, Stop, UserAction};
use crate::time::{MINUTE, Millis, NEVER, SECOND};
use crate::web::{CREDENTIALS, Resource, Web, host_name};

/// A clock set forward and not yet noticed looks like downtime at the next start, and shortens
/// waits. That is a documented limit, so no stop comes this soon after such a jump, and no such
/// jump comes while the bot is down or starting.
const NOTICE: Millis = 11 * MINUTE;

pub struct Script {
    web: Web,
    steps: VecDeque<(Millis, Step)>,
    /// The ids that readers have been told.
    ids: BTreeMap<usize, FeedId>,
    /// Each reader's account, as of the last view.
    accounts: Vec<AccountId>,
    /// The ids of entries that readers have noted, the latest last.
    pub held: Vec<u64>,
    /// A stop has cut off an account's removal, so readers must look before they know who they are.
    must_look: bool,
    no_stop_before: Millis,
    /// By when the bot has read its clocks, after its latest start.
    running_from: Millis,
    /// The stop that is waiting for its moment, or under way.
    pub stop: Option<PlannedStop>,
}

#[derive(Clone, Copy)]
pub struct PlannedStop {
    pub how: Stop,
    pub after: u32,
    downtime: Millis,
    /// When it began.
    pub since: Option<Millis>,
}

/// What a mode must do about a step.
pub enum Cue {
    /// Ask this, and report the answer under this number.
    Ask(usize, Box<Request>),
    /// Carry this out, and report to [`Script::visited`].
    Visit(Visit),
    /// [`Script::stop`] has been set.
    Stop(PlannedStop),
    JumpClock(i64),
    RotateKey,
}

/// What a reader or the operator does.
pub enum Request {
    Bot(Command),
    /// In the library. The answer comes once the bot has heeded the release.
    Unsubscribe(AccountId, FeedId),
    /// The same, once upkeep has finished what the visit begins.
    StartOver(Visit),
}

impl Script {
    pub fn new(scenario: &Scenario) -> Script {
        Script {
            web: scenario.web.clone(),
            steps: scenario.steps.iter().cloned().collect(),
            ids: BTreeMap::new(),
            accounts: (1..=READERS as u64).map(AccountId).collect(),
            held: Vec::new(),
            must_look: false,
            no_stop_before: 0,
            running_from: 0,
            stop: None,
        }
    }

    /// When the next step is due. While the bot is down, only its clock can be set back.
    pub fn next_at(&self, is_up: bool) -> Millis {
        let is_up = is_up && !self.must_look;
        let next = self
            .steps
            .front()
            .filter(|(_, step)| is_up || matches!(step, Step::JumpClock(..0)));
        next.map_or(NEVER, |(at, _)| *at)
    }

    pub fn next(&mut self, now: Millis, is_up: bool, log: &mut Log) -> Option<Cue> {
        while self.next_at(is_up) <= now {
            let (_, step) = self.steps.pop_front()?;
            if let Some(cue) = self.cue(now, step, log) {
                return Some(cue);
            }
        }
        None
    }

    fn cue(&mut self, now: Millis, step: Step, log: &mut Log) -> Option<Cue> {
        match step {
            Step::Ask(action) => {
                let request = self.request(&action)?;
                log.asks.push(Ask {
                    at: now,
                    action,
                    end: NEVER,
                    answer: None,
                });
                Some(Cue::Ask(log.asks.len() - 1, Box::new(request)))
            }
            Step::Set { reader, setting } => {
                let feed = match setting {
                    Setting::FeedArticles { feed, .. } => Some(*self.ids.get(&feed)?),
                    _ => None,
                };
                let number = log.settings.len();
                log.settings.push(SettingChange {
                    at: now,
                    end: NEVER,
                    reader,
                    setting,
                    outcome: None,
                });
                let purpose = Purpose::Set {
                    number,
                    setting,
                    feed,
                };
                Some(Cue::Visit(self.visit(reader, purpose)))
            }
            Step::WantArticle { reader, nth_latest } => {
                let purpose = Purpose::WantArticle(self.held(nth_latest)?);
                Some(Cue::Visit(self.visit(reader, purpose)))
            }
            Step::Browse { reader, feed } => {
                Some(Cue::Visit(self.visit(reader, Purpose::Browse(feed))))
            }
            Step::Mark {
                reader,
                nth_latest,
                mark,
                on,
            } => {
                let id = self.held(nth_latest)?;
                let number = log.markings.len();
                log.markings.push(Marking {
                    at: now,
                    end: NEVER,
                    reader,
                    id,
                    mark,
                    on,
                    outcome: None,
                });
                Some(Cue::Visit(self.visit(
                    reader,
                    Purpose::Mark {
                        number,
                        id,
                        mark,
                        on,
                    },
                )))
            }
            Step::Stop { .. } | Step::JumpClock(0..) if self.stop.is_some() => None,
            Step::Stop { .. } if now < self.no_stop_before => None,
            Step::JumpClock(0..) if now < self.running_from => None,
            Step::Stop {
                how,
                after,
                downtime,
            } => Some(Cue::Stop(*self.stop.insert(PlannedStop {
                how,
                after,
                downtime,
                since: None,
            }))),
            Step::JumpClock(jump) => {
                log.fire(if jump < 0 {
                    Step::CLOCK_BACK
                } else {
                    Step::CLOCK_FORWARD
                });
                log.clock_jumps.push((now, jump));
                if jump > 0 {
                    self.no_stop_before = now + NOTICE;
                }
                Some(Cue::JumpClock(jump))
            }
            Step::RotateKey => Some(Cue::RotateKey),
        }
    }

    fn held(&self, nth_latest: usize) -> Option<u64> {
        self.held.iter().rev().cycle().nth(nth_latest).copied()
    }

    fn visit(&self, reader: usize, purpose: Purpose) -> Visit {
        let held = self.held.clone();
        Visit {
            reader,
            purpose,
            held,
        }
    }

    /// `None` if the action names a feed that no reader has been shown.
    fn request(&self, action: &UserAction) -> Option<Request> {
        let id = |feed| self.ids.get(feed).copied();
        let account = |reader: usize| self.accounts[reader];
        let claim =
            |reader| subscriptions::claim(account(reader), SubscriptionSettings::default()).ok();
        Some(Request::Bot(match action {
            &UserAction::Add {
                reader,
                feed,
                by_page,
            } => Command::Add {
                typed: self.typed(if by_page {
                    Resource::Home(feed)
                } else {
                    Resource::Feed(feed)
                }),
                claim: claim(reader)?,
                offer_choices: false,
            },
            UserAction::Import { reader, feeds } => {
                let outline = |&feed| Some((self.typed(Resource::Feed(feed)), claim(*reader)?));
                Command::Import(feeds.iter().map(outline).collect::<Option<_>>()?)
            }
            &UserAction::ImportPage { reader, feed } => {
                Command::Import(vec![(self.typed(Resource::Home(feed)), claim(reader)?)])
            }
            UserAction::Remove { reader, feed } => {
                return Some(Request::Unsubscribe(account(*reader), id(feed)?));
            }
            UserAction::StartOver(reader) => {
                return Some(Request::StartOver(self.visit(*reader, Purpose::StartOver)));
            }
            UserAction::Retry(feed) => Command::Retry(id(feed)?),
            UserAction::RefreshAll => Command::Refresh(Pass {
                all: true,
                feeds_only: false,
                wait: Duration::from_mins(1),
            }),
            &UserAction::Control {
                host,
                paused,
                delay,
            } => {
                let change = HostChange {
                    paused: Some(paused),
                    delay: Some(Duration::from_millis(delay)),
                    reread_robots: false,
                };
                Command::ChangeHost(HostName::parse(&host_name(host)).ok()?, change)
            }
            UserAction::Vet(feed) => Command::Vet {
                typed: self.typed(Resource::Feed(*feed)),
                category: "Blogs".to_owned(),
            },
            UserAction::Preview(feed) => Command::Preview(id(feed)?),
            UserAction::Article { post, feed } => Command::Article {
                url: self.typed(Resource::Article(*post)).address.public(),
                feed: id(feed)?,
            },
            &UserAction::Call { reader, site } => Command::Call(Box::new(Call {
                caller: reader as u64,
                method: Method::Post,
                address: self.typed(Resource::Service(site)).address,
                headers: vec![(CALLER_HEADER.into(), reader.to_string())],
                body: b"{}".to_vec(),
                reads_body: false,
            })),
        }))
    }

    fn typed(&self, resource: Resource) -> Typed {
        let mut url = self.web.url(&self.web.place(resource));
        if matches!(resource, Resource::Feed(feed) if self.web.feeds[feed].private) {
            url = url.replace("://", &format!("://{}:{}@", CREDENTIALS.0, CREDENTIALS.1));
        }
        Typed::parse(&url).expect("simulated addresses are valid")
    }

    pub fn answered(&mut self, now: Millis, number: usize, answer: Answer, log: &mut Log) {
        let ask = &mut log.asks[number];
        let ids = match &answer {
            Ok(Reply::Subscribed(subscribed)) => subscribed.clone(),
            Ok(Reply::Listed(id)) => vec![*id],
            // That says nothing about what was done before the stop.
            Err(Refusal::Stopping) => return,
            _ => Vec::new(),
        };
        self.ids.extend(ask.action.feeds().iter().copied().zip(ids));
        ask.end = now;
        ask.answer = Some(answer.map(drop).map_err(|refusal| refusal.to_string()));
    }

    /// A visit that was carried out `at` is on disk.
    pub fn visited(
        &mut self,
        at: Millis,
        visit: &Visit,
        (accepted, sight): (bool, Sight),
        log: &mut Log,
    ) {
        self.saw(at..=at, sight, log);
        let view = log.views.len() - 1;
        match visit.purpose {
            Purpose::Browse(feed) => {
                let mut shown = log.views[view].subscriptions.iter();
                let shown = shown.find(|shown| (shown.reader, shown.feed) == (visit.reader, feed));
                let entries = shown.map_or(&[][..], |shown| &shown.entries);
                let noted = entries.iter().take(2).chain(entries.last());
                self.held.extend(noted.map(|entry| entry.id));
            }
            Purpose::Mark { number, .. } => {
                let marking = &mut log.markings[number];
                (marking.end, marking.outcome) = (at, Some((view, accepted)));
            }
            Purpose::Set { number, .. } => {
                let change = &mut log.settings[number];
                (change.end, change.outcome) = (at, Some((view, accepted)));
            }
            Purpose::WantArticle(id) if accepted => {
                let listed = log.views[view].listed(visit.reader, id);
                let (feed, entry) =
                    listed.expect("only a subscription's entry has a page to ask for");
                let ask = UserAction::Article {
                    post: entry.post,
                    feed,
                };
                self.steps.push_front((at, Step::Ask(ask)));
            }
            Purpose::WantArticle(_) | Purpose::StartOver => {}
        }
    }

    /// Logs a view, and notes the ids of the accounts and feeds in it.
    pub fn saw(&mut self, when: RangeInclusive<Millis>, sight: Sight, log: &mut Log) {
        self.must_look = false;
        self.accounts = Vec::from_iter(sight.accounts.iter().map(|account| AccountId(account.id)));
        let identify = |shown: Shown| {
            let resource = self
                .web
                .locate(&shown.url)
                .and_then(|url| self.web.resource(&url));
            let Some(Resource::Feed(feed) | Resource::Home(feed)) = resource else {
                panic!("nobody subscribed to {}", shown.url);
            };
            self.ids.insert(feed, shown.id);
            Subscription {
                reader: shown.reader,
                feed,
                state: shown.state,
                unread: shown.unread,
                entries: shown.entries,
            }
        };
        log.views.push(View {
            at: *when.start(),
            until: *when.end(),
            subscriptions: sight.subscriptions.into_iter().map(identify).collect(),
            accounts: sight.accounts,
        });
    }

    /// The planned stop has taken the bot down. Says when it comes back.
    pub fn went_down(&mut self, now: Millis, log: &mut Log) -> Millis {
        let PlannedStop {
            how,
            downtime,
            since,
            ..
        } = self.stop.take().expect("a stop was planned");
        for ask in log.asks.iter_mut().filter(|ask| ask.end == NEVER) {
            ask.end = now;
            self.must_look |= matches!(ask.action, UserAction::StartOver(_));
        }
        log.give_up_visits(now);
        self.running_from = now + downtime + SECOND;
        log.fire(how.name());
        log.outages.push(Outage {
            how,
            from: since.unwrap_or(now),
            down: now,
            up: now + downtime,
        });
        now + downtime
    }
}
