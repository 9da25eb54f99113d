//! What befalls three nodes and their database.

use fastrand::Rng;

use super::{Mark, READERS, Scenario, Shape, Step, UserAction};
use crate::publisher::{Fault, FaultKind, RetryAfter, Scope, StatusFault, WireFault};
use crate::time::{DAY, HOUR, MINUTE, Millis, SECOND};

pub const NODES: usize = 3;

/// Long enough for the longest trouble to end, and for a first backoff.
const CALM: Millis = 22 * MINUTE;
/// Long enough for another node to take the lease, and to hear from a publisher.
const OVERSLEEP: Millis = 150 * SECOND;

#[derive(Clone, Copy, Debug)]
pub struct Trouble {
    pub at: Millis,
    pub after: Trigger,
    pub lasts: Millis,
    pub kind: TroubleKind,
    pub victim: Victim,
}

/// What a trouble waits for, once its time has come.
#[derive(Clone, Copy, Debug)]
pub enum Trigger {
    /// This many small things that the nodes do, such as a write or a message.
    Beats(u32),
    /// The commit of an intent, before the leader hears that it was made.
    Intent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TroubleKind {
    Stop,
    Kill,
    /// The process stands still, while its clock goes on.
    Pause,
    CutFromNodes,
    CutFromDatabase,
    CutFromBoth,
    DatabaseRestart,
    /// The database comes back on a machine whose clock is this far ahead.
    Failover(i64),
    /// Reads and commits fail at random, some of them after they were made.
    LostAcknowledgements,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Victim {
    Leader,
    /// The node to which the latest message is on its way.
    Addressee,
    Node(usize),
}

impl TroubleKind {
    pub const ALL: [TroubleKind; 9] = [
        Self::Stop,
        Self::Kill,
        Self::Pause,
        Self::CutFromNodes,
        Self::CutFromDatabase,
        Self::CutFromBoth,
        Self::DatabaseRestart,
        Self::Failover(0),
        Self::LostAcknowledgements,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Stop => "node: stopped",
            Self::Kill => "node: killed",
            Self::Pause => "node: paused",
            Self::CutFromNodes => "node: cut off from the others",
            Self::CutFromDatabase => "node: cut off from the database",
            Self::CutFromBoth => "node: cut off from both",
            Self::DatabaseRestart => "database: restarted",
            Self::Failover(_) => "database: failed over, to another clock",
            Self::LostAcknowledgements => "database: acknowledgements lost",
        }
    }

    pub fn has_victim(self) -> bool {
        !matches!(
            self,
            Self::DatabaseRestart | Self::Failover(_) | Self::LostAcknowledgements
        )
    }
}

impl Scenario {
    /// Heartbeats leave a cluster no idle time to leap over, so its scenarios are short and crowded.
    pub fn with_troubles(seed: u64) -> Scenario {
        let mut rng = Rng::with_seed(!seed);
        let storm = pick(&mut rng, &[5, 10, 20, 40]) * MINUTE;
        let feeds = rng.usize(2..=5);
        let mut scenario = Scenario::generate(seed, Shape { feeds, storm });
        scenario.end = storm + CALM;
        let is_single_machines =
            |step: &Step| matches!(step, Step::Stop { .. } | Step::JumpClock(_));
        (scenario.steps).retain(|(at, step)| *at <= storm && !is_single_machines(step));
        // A paused node would have these poured into its sockets for minutes.
        let is_endless = |kind: &FaultKind| matches!(kind, FaultKind::Wire(WireFault::Endless));
        scenario.faults.retain(|fault| !is_endless(&fault.kind));

        let asks = scenario.steps.iter().map(|(at, _)| *at);
        let mut moments = Vec::from_iter(asks.chain([0, rng.u64(..storm)]));
        let oversleeps = rng.bool();
        if oversleeps {
            scenario.oversleep(rng.u64(MINUTE..storm - OVERSLEEP), &mut rng);
        }
        for _ in u32::from(oversleeps) * 2..rng.u32(1..=5) {
            let trouble = Trouble::draw(&mut rng, &moments);
            // Others may strike during this one, as the lease changes hands, or as it ends.
            let later = [rng.u64(..trouble.lasts), 80 * SECOND, trouble.lasts];
            moments.extend(later.map(|later| storm.min(trouble.at + later)));
            scenario.crowd_around(trouble, &mut rng);
            scenario.troubles.push(trouble);
        }
        scenario.steps.sort_by_key(|(at, _)| *at);
        scenario.troubles.sort_by_key(|trouble| trouble.at);
        // To a node that starts while none leads, a clock that was set forward looks like downtime.
        // That is a documented limit, so such a run has no restarts.
        let kinds = || scenario.troubles.iter().map(|trouble| trouble.kind);
        if kinds().any(|kind| matches!(kind, TroubleKind::Failover(1..))) {
            for trouble in &mut scenario.troubles {
                if matches!(trouble.kind, TroubleKind::Stop | TroubleKind::Kill) {
                    trouble.kind = TroubleKind::Pause;
                }
            }
        }
        scenario
    }

    /// The leader stands still on its way to a request, and the hosts tell the next leader to wait.
    /// The first then wakes without the database, so only its own clock can stop the request.
    fn oversleep(&mut self, at: Millis, rng: &mut Rng) {
        let cut = pick(
            rng,
            &[TroubleKind::CutFromDatabase, TroubleKind::CutFromBoth],
        );
        for (kind, lasts) in [
            (TroubleKind::Pause, OVERSLEEP),
            (cut, OVERSLEEP + 10 * SECOND),
        ] {
            self.troubles.push(Trouble {
                at,
                after: Trigger::Intent,
                lasts,
                kind,
                victim: Victim::Leader,
            });
        }
        self.steps.push((at, Step::Ask(UserAction::RefreshAll)));
        let again = at + OVERSLEEP - 30 * SECOND;
        let throttle = StatusFault::Throttle(429, RetryAfter::Seconds(10 * MINUTE));
        for feed in 0..self.web.feeds.len() {
            self.steps.push((again, Step::Ask(UserAction::Retry(feed))));
            self.faults.push(Fault {
                scope: Scope::Feed(feed),
                during: again..at + OVERSLEEP,
                kind: FaultKind::Status(throttle),
            });
        }
    }

    /// Has requests in flight and readers at work as a trouble strikes, while it lasts and as it ends.
    fn crowd_around(&mut self, Trouble { at, lasts, .. }: Trouble, rng: &mut Rng) {
        for at in [at, at + rng.u64(..lasts), at + lasts] {
            if rng.u32(..3) > 0 {
                self.steps.push((at, Step::Ask(UserAction::RefreshAll)));
            }
            let (reader, feed) = (rng.usize(..READERS), rng.usize(..self.web.feeds.len()));
            let mark = Step::Mark {
                reader,
                nth_latest: rng.usize(..3),
                mark: pick(rng, &[Mark::Read, Mark::Starred]),
                on: rng.u32(..4) > 0,
            };
            (self.steps).extend([(at, Step::Browse { reader, feed }), (at, mark)]);
        }
        if rng.bool() {
            self.faults.push(Fault {
                scope: Scope::Site(rng.usize(..self.web.sites.len())),
                during: at..at + lasts + MINUTE,
                kind: FaultKind::Wire(WireFault::Slow(pick(rng, &[3, 12]) * SECOND)),
            });
        }
    }
}

impl Trouble {
    fn draw(rng: &mut Rng, moments: &[Millis]) -> Trouble {
        let jump = pick(rng, &[10 * MINUTE, 5 * HOUR, 400 * DAY]).cast_signed();
        let kind = match pick(rng, &TroubleKind::ALL) {
            _ if rng.u32(..4) == 0 => pick(rng, &[TroubleKind::Kill, TroubleKind::Pause]),
            TroubleKind::Failover(_) => TroubleKind::Failover(pick(rng, &[jump, -jump])),
            kind => kind,
        };
        let (reach, node) = (pick(rng, &[8, 30, 80]), rng.usize(..NODES));
        let victims = [
            Victim::Leader,
            Victim::Leader,
            Victim::Addressee,
            Victim::Addressee,
            Victim::Node(node),
        ];
        Trouble {
            at: pick(rng, moments),
            after: Trigger::Beats(rng.u32(..reach)),
            lasts: pick(rng, &[4, 12, 40, 75, 90, 150, 300]) * SECOND + rng.u64(..5 * SECOND),
            kind,
            victim: pick(rng, &victims),
        }
    }
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}
