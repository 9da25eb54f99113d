//! Three nodes at work, while processes are killed and paused and the database crashes.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::Value;

use super::{address, leader, node};
use crate::harness::{Postgres, Publisher, Reply, Serene, feed, item, wait_until, wait_up_to};

const CRAWL_DELAY: Duration = Duration::from_secs(1);
const HOLD: Duration = Duration::from_secs(8);
/// A response that comes this close to when a node is struck may be lost with it.
const DOUBT: Duration = Duration::from_secs(3);
/// One feed in this many is answered with a 429.
const REFUSED: usize = 23;
/// Longer than a takeover.
const LONG: Duration = Duration::from_secs(100);

/// What readers were told is done.
struct Readers {
    sites: [Publisher; 4],
    posts: usize,
    subscribed: BTreeSet<String>,
    starred: BTreeSet<String>,
}

/// The command's output, if it succeeds.
fn attempt(node: &Serene, args: &[&str]) -> Option<String> {
    let mut command = node.start(args);
    // A retry waits for its host, which a request that was lost with a node holds for over a minute.
    wait_up_to(2 * LONG, &format!("{args:?} ends"), || {
        !command.is_running()
    });
    command.has_succeeded().then(|| command.stdout())
}

impl Readers {
    /// Keeps subscribing and starring through these nodes, whatever they answer.
    fn work(&mut self, nodes: &[&Serene], span: Duration) {
        let end = Instant::now() + span;
        while Instant::now() < end {
            self.posts += 1;
            let (node, title) = (
                nodes[self.posts % nodes.len()],
                format!("post{}", self.posts),
            );
            let reply = match self.posts % REFUSED {
                0 => Reply::status(429).header("Retry-After", &HOLD.as_secs().to_string()),
                _ => feed(&[item(&title)]),
            };
            let site = &self.sites[self.posts % self.sites.len()];
            let url = site.serve(&format!("/feed/{title}"), reply);
            node.write(
                "new.opml",
                format!("<opml><body><outline xmlUrl='{url}'/></body></opml>"),
            );
            (self.subscribed).extend(attempt(node, &["import", "new.opml"]).map(|_| url));
            let entries = attempt(node, &["entries", "--json"]).unwrap_or("[]".into());
            let newest = &serde_json::from_str::<Value>(&entries).unwrap()[0];
            if let Some(title) = newest["title"].as_str()
                && attempt(node, &["mark", &newest["id"].to_string(), "--star"]).is_some()
            {
                self.starred.insert(title.to_owned());
            }
            std::thread::sleep(Duration::from_millis(700));
        }
    }
}

/// `SERENE_TEST_ROUNDS` makes it longer, and `SERENE_TEST_SEED` different.
#[test]
#[ignore = "needs PostgreSQL, and takes minutes"]
fn no_entry_or_mark_is_lost_and_no_wait_broken() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let mut rng = Rng::with_seed(setting("SERENE_TEST_SEED", 0));
    let database = Postgres::start();
    let nodes = [(); 3].map(|()| node(&database, "both"));
    let mut daemons = Vec::from_iter(nodes.iter().map(Serene::serve));
    let mut readers = Readers {
        sites: [1, 2, 3, 4].map(Publisher::on_host),
        posts: 0,
        subscribed: BTreeSet::new(),
        starred: BTreeSet::new(),
    };
    let robots = format!("User-agent: *\nCrawl-delay: {}", CRAWL_DELAY.as_secs());
    readers.sites.iter().for_each(|site| site.robots(&robots));

    let (all, mut strikes) = (nodes.each_ref(), Vec::new());
    for round in 0..setting("SERENE_TEST_ROUNDS", 4) {
        readers.work(&all, Duration::from_millis(rng.u64(4_000..10_000)));
        for daemon in &mut daemons {
            assert!(daemon.process.is_running(), "{}", daemon.process.stderr());
        }
        let leads =
            leader(&nodes[0]).and_then(|it| nodes.iter().position(|node| address(node) == it));
        // Every fourth round strikes the leader, for long enough that another takes over.
        let (victim, span) = match round % 4 {
            3 => (leads.unwrap_or(0), LONG),
            _ => (
                rng.usize(..nodes.len()),
                Duration::from_secs(rng.u64(3..20)),
            ),
        };
        let mut others = all.to_vec();
        others.remove(victim);
        // The short rounds take each kind in turn.
        match if span == LONG {
            rng.u64(..2)
        } else {
            round % 4
        } {
            0 => {
                strikes.push(Instant::now());
                daemons[victim].process.signal("KILL");
                readers.work(&others, span);
                daemons[victim] = nodes[victim].serve();
            }
            1 => {
                strikes.push(Instant::now());
                daemons[victim].process.signal("STOP");
                readers.work(&others, span);
                daemons[victim].process.signal("CONT");
            }
            _ => {
                database.crash();
                readers.work(&all, span);
                database.resume();
                let is_back = |node| attempt(node, &["status"]).is_some();
                wait_until("the nodes are back", || nodes.iter().all(is_back));
            }
        }
    }
    let is_done = || nodes[0].json(&["status"])["states"]["new"] == 0;
    let deadline = Instant::now() + 3 * LONG;
    while !is_done() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_secs(1));
    }
    assert!(is_done(), "{}", nodes[0].run(&["feeds"]));

    let mut requests = 0;
    for site in &readers.sites {
        let log = site.requests("/feed");
        requests += log.len();
        assert_eq!(
            BTreeSet::from_iter(log.iter().map(|it| &it.path)).len(),
            log.len()
        );
        for [earlier, later] in log.array_windows() {
            let is_in_doubt =
                |strike: &Instant| (*strike - DOUBT..*strike + DOUBT).contains(&earlier.at);
            let wait = match earlier.status {
                429 if !strikes.iter().any(is_in_doubt) => HOLD,
                _ => CRAWL_DELAY,
            };
            assert!(later.at - earlier.at >= wait, "{earlier:?}, then {later:?}");
        }
    }

    // A request that was lost with its node backs off, so those are asked for by hand.
    let feeds = nodes[1].json(&["feeds"]);
    let (mut listed, mut expected, mut retried) = (BTreeSet::new(), Vec::new(), 0);
    for feed in feeds.as_array().unwrap() {
        let url = feed["url"].as_str().unwrap();
        let (_, number) = url.rsplit_once("post").unwrap();
        listed.insert(url.to_owned());
        if !number.parse::<usize>().unwrap().is_multiple_of(REFUSED) {
            expected.push(format!("post{number}"));
            if feed["state"] != "ok" {
                retried += 1;
                wait_until("it is fetched", || {
                    attempt(&nodes[1], &["retry", url]).is_some()
                });
            }
        }
    }
    expected.sort();
    assert!(listed.is_superset(&readers.subscribed));
    assert_eq!(nodes[2].titles(), expected);
    let starred = nodes[2].column(&["entries", "--starred"], "title");
    assert!(
        readers
            .starred
            .iter()
            .all(|title| starred.contains(&title.as_str().into()))
    );
    nodes[0].run(&["check"]);
    let epoch = &nodes[0].json(&["status"])["cluster"]["lease"]["epoch"];
    let stars = readers.starred.len();
    assert!(stars > 0 && epoch.as_u64() > Some(1));
    println!("{requests} requests, {retried} lost with a node, {stars} stars, {epoch} leaders");
}
