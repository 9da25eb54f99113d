//! The named scenarios, a fixed batch of seeds in each mode, and the command.

use std::process::{Command, Output};

use fastrand::Rng;
use serene_sim::publisher::{Fault, FaultKind, Scope, Unhandled, WireFault};
use serene_sim::run::{Mode, Tally};
use serene_sim::scenario::stories::Story;
use serene_sim::scenario::{Scenario, Shape, Step, Stop, UserAction, shrink, stories};
use serene_sim::time::{MINUTE, SECOND};
use serene_sim::web::{Feed, Protocol, Site, Web};

const MONTHS: Mode = Mode::Leap {
    feeds: 12,
    days: 90,
};
/// Long enough for the waits of 30 days.
const WEEKS: Mode = Mode::Leap { feeds: 2, days: 36 };
const DAYS: Mode = Mode::Leap { feeds: 3, days: 3 };

fn sweep(mode: Mode, seeds: u64) -> Tally {
    let tally = mode.sweep(0..seeds);
    if let Some((&seed, violation)) = tally.failures.first_key_value() {
        panic!("{violation}\nreplay: {}", mode.replay_command(seed));
    }
    tally
}

fn sim(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_serene-sim"))
        .args(arguments)
        .output()
        .unwrap()
}

/// Each must keep every rule, and end as told.
fn play_stories() -> Tally {
    let play = |story: Story| {
        let run = story.play();
        let passed = run.findings.violations.is_empty() && (story.moral)(&run);
        assert!(passed, "{}\n{}", story.name, run.report());
        Tally::of(run)
    };
    stories::all()
        .map(play)
        .fold(Tally::default(), Tally::merge)
}

/// A short run in which one fault strikes a feed or its pages, and passes.
fn alone(kind: FaultKind, scope: Scope) -> Scenario {
    let site = |host| Site {
        host,
        protocol: [Protocol::Https, Protocol::Http2][host],
        icon: Some(0),
    };
    let feeds = vec![Feed {
        articles: Some(1),
        window: 1,
        ..Feed::plain(0, 0)
    }];
    let import = UserAction::Import {
        reader: 0,
        feeds: vec![0],
    };
    Scenario {
        web: Web {
            sites: vec![site(0), site(1)],
            feeds,
        },
        faults: vec![Fault {
            scope,
            during: 0..10 * MINUTE,
            kind,
        }],
        steps: vec![(0, Step::Ask(import))],
        end: 18 * MINUTE,
        ..Scenario::default()
    }
}

/// Each must cross the wire, and break no rule.
fn play_each_fault_alone() -> Tally {
    let mut tally = Tally::default();
    for kind in FaultKind::families(&mut Rng::with_seed(0), 2)
        .into_iter()
        .flatten()
    {
        let scopes: &[Scope] = match kind {
            FaultKind::Robots(_) => &[Scope::Robots(0)],
            FaultKind::Unhandled(Unhandled::Http2) => &[Scope::Pages(1)],
            FaultKind::Wire(_) | FaultKind::Unhandled(_) => &[Scope::Feed(0), Scope::Pages(1)],
            _ => &[Scope::Site(0)],
        };
        for &scope in scopes {
            let run = Mode::World.run(alone(kind.clone(), scope));
            let passed =
                run.log.fired.contains_key(kind.name()) && run.findings.violations.is_empty();
            assert!(passed, "{}", run.report());
            tally = tally.merge(Tally::of(run));
        }
    }
    tally
}

#[test]
fn the_stories_and_a_batch_of_seeds_pass_and_use_every_fault_and_check() {
    let (told, alone) = rayon::join(play_stories, play_each_fault_alone);
    let batches = [(DAYS, 80), (WEEKS, 25), (MONTHS, 1), (Mode::World, 16)];
    let tallies = batches.into_iter().map(|(mode, seeds)| sweep(mode, seeds));
    let tally = tallies.fold(told.merge(alone), Tally::merge);
    let mut unused = tally.coverage(Mode::World);
    unused.retain(|_, count| *count == 0);
    assert!(unused.is_empty(), "{:#?}", unused.keys());
}

#[test]
fn three_nodes_pass_a_batch_of_seeds_that_has_every_trouble() {
    let mut unused = sweep(Mode::Cluster, 16).coverage(Mode::Cluster);
    let is_trouble = |name: &str| name.contains(" node: ") || name.contains(" database: ");
    unused.retain(|name, count| *count == 0 && is_trouble(name));
    assert!(unused.is_empty(), "{:#?}", unused.keys());
}

#[test]
fn a_seed_prints_the_same_in_any_process() {
    for arguments in [
        &["--seed", "1"][..],
        &["--seed", "2"],
        &["--seed", "4", "--cluster"],
        &["--seed", "3", "--leap", "--feeds", "9", "--days", "4"],
    ] {
        let (first, second) = (sim(arguments), sim(arguments));
        let text = String::from_utf8(first.stdout).unwrap();
        assert!(
            first.status.success() && text.contains(" GET ") && text.contains("\ndigest "),
            "{text}"
        );
        assert_eq!(text, String::from_utf8(second.stdout).unwrap());
    }
}

#[test]
fn a_sweep_gives_the_same_digests_on_any_number_of_threads() {
    let digests = |threads| {
        let mut sim = Command::new(env!("CARGO_BIN_EXE_serene-sim"));
        sim.args("--leap --feeds 2 --days 2 --seeds 0..8 --digests".split(' '));
        let output = sim.env("RAYON_NUM_THREADS", threads).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    let alone = digests("1");
    assert_eq!(alone.lines().count(), 8);
    assert_eq!(alone, digests("3"));
}

/// Tokio drops a killed bot's tasks in the order of their ids, which other runs use up too.
#[test]
fn a_kill_with_many_open_connections_does_not_depend_on_earlier_runs() {
    let hosts = 0..40;
    let site = |host| Site {
        host,
        ..Site::default()
    };
    let silence = |host| Fault {
        scope: Scope::Site(host),
        during: 0..MINUTE,
        kind: FaultKind::Wire(WireFault::Silence),
    };
    let import = UserAction::Import {
        reader: 0,
        feeds: hosts.clone().collect(),
    };
    let kill = Step::Stop {
        how: Stop::Kill,
        after: 1,
        downtime: SECOND,
    };
    let scenario = Scenario {
        web: Web {
            sites: hosts.clone().map(site).collect(),
            feeds: hosts.clone().map(|host| Feed::plain(host, host)).collect(),
        },
        faults: hosts.map(silence).collect(),
        steps: vec![
            (0, Step::Ask(import)),
            (5 * SECOND, kill),
            (5 * SECOND, Step::RotateKey),
        ],
        end: 8 * SECOND,
        ..Scenario::default()
    };
    let other = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();
    let digests = [0, 1, 2].map(|ids_used| {
        (0..ids_used).for_each(|_| drop(other.spawn(async {})));
        let run = Mode::World.run(scenario.clone());
        assert_eq!(run.log.outages.len(), 1);
        run.digest()
    });
    assert!(
        digests.iter().all(|digest| *digest == digests[0]),
        "{digests:?}"
    );
}

#[test]
fn a_range_without_seeds_is_refused() {
    let output = sim(&["--seeds", "9..3"]);
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("such as 0..1000"));
}

#[test]
fn shrinking_keeps_only_what_the_failure_needs() {
    let scenario = Scenario::generate(1, Shape::long(9, 9));
    let culprit = scenario.faults[3].kind.name();
    let smallest = shrink(scenario, |scenario| {
        scenario
            .faults
            .iter()
            .any(|fault| fault.kind.name() == culprit)
    });
    assert_eq!((smallest.faults.len(), smallest.steps.len()), (1, 0));
}
