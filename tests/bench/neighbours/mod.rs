//! How an ordinary account fares while another, and its publishers, do their worst all at once.

mod publishers;

use std::path::Path;
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use self::publishers::{ORDINARY_ENTRIES, Publishers};
use crate::client::{Client, opml};
use crate::quantile;
use crate::serene::Serene;

/// The ordinary account imports this many feeds in each round, which its rate limit allows.
const DUE_FEEDS: u32 = 5;
const LIST_PAUSE: Duration = Duration::from_millis(25);

#[derive(clap::Parser)]
pub struct Options {
    /// How long the heavy account keeps it up
    #[arg(long, default_value_t = 30)]
    seconds: u64,
}

/// Something that the heavy account does over and over, on this many threads. It is told the round.
type Burden<'a> = (usize, &'a (dyn Fn(usize) -> Result<()> + Sync));

/// The ordinary account's waits, in seconds.
struct Waits {
    lists: Vec<f64>,
    feeds: Vec<f64>,
}

pub fn run(binary: &Path, options: Options) -> Result<()> {
    let (sites, serene) = (Publishers::start()?, Serene::new(binary)?);
    let daemon = serene.serve()?;
    let (ordinary, heavy) = (Client::new(&serene, "ann")?, Client::new(&serene, "bob")?);
    ordinary.add(&format!("{}/first", sites.ordinary))?;
    let alone = observe(&ordinary, &sites, "alone", Duration::from_secs(5))?;
    let alone_mb = daemon.memory_mb("VmHWM")?;

    let lasts = Duration::from_secs(options.seconds);
    let beside = burden(&heavy, &sites, lasts, || {
        observe(&ordinary, &sites, "beside", lasts)
    })?;
    let beside_mb = daemon.memory_mb("VmHWM")?;

    println!("| What | Alone | Beside the heavy account | Goal |\n|---|--:|--:|--:|");
    let both = [&alone, &beside];
    let [a, b] = both.map(|waits| 1e3 * quantile(waits.lists.clone(), 0.5));
    println!("| a list, median | {a:.0} ms | {b:.0} ms | |");
    let [a, b] = both.map(|waits| 1e3 * quantile(waits.lists.clone(), 0.99));
    let count = beside.lists.len();
    println!("| a list, 99th percentile of {count} | {a:.0} ms | {b:.0} ms | 250 ms |");
    let [a, b] = both.map(|waits| quantile(waits.feeds.clone(), 1.0));
    println!("| the longest wait of {DUE_FEEDS} due feeds | {a:.1} s | {b:.1} s | 5 s |");
    println!("| peak resident memory | {alone_mb:.0} MB | {beside_mb:.0} MB | 600 MB |");
    Ok(())
}

/// Runs `meanwhile` while the heavy account is at work.
fn burden<T>(
    heavy: &Client,
    sites: &Publishers,
    lasts: Duration,
    meanwhile: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let add = |name| heavy.add(&format!("{}/{name}", sites.heavy));
    let list = |feed| format!("/api/v1/entries?feed={feed}");
    let ampersands = heavy.json(&list(add("ampersands")?), None)?;
    let ampersands = format!("/api/v1/entries/{}", ampersands["items"][0]["id"]);
    let expanding = add("expanding")?;
    let expanding = format!("/reader/api/0/stream/contents/feed/{expanding}?n=100");
    let huge = list(add("huge")?);
    let long = list(add("long")?) + "&content=true&limit=1000";
    for path in [&ampersands, &expanding, &huge, &long] {
        let (status, _) = heavy.send(path, None)?;
        ensure!(status == 200, "{path} gave {status}");
    }
    let dripping = opml(sites.dripping.iter().map(|site| format!("{site}/feed")));
    heavy.json("/api/v1/opml", Some(&dripping))?;

    let leave_unread = |path: &str, count, millis| {
        let streams: Result<Vec<_>> = (0..count).map(|_| heavy.begin(path)).collect();
        sleep(Duration::from_millis(millis));
        streams.map(drop)
    };
    // The first import fills the account nearly to its limit, and the others are far past it.
    let import = |round| {
        let count = if round == 0 { 9_900 } else { 160_000 };
        let urls = (0..count).map(|feed| format!("{}/{round}{feed:x}", sites.delaying));
        if round <= 3 {
            heavy.send("/api/v1/opml", Some(&opml(urls)))?;
        }
        (heavy.send("/reader/api/0/subscription/list", None)).map(drop)
    };
    let burdens: [Burden; 6] = [
        (1, &|_| leave_unread(&ampersands, 4, 2000)),
        (1, &|_| heavy.send(&expanding, None).map(drop)),
        (1, &|_| leave_unread(&huge, 20, 500)),
        (1, &|_| leave_unread(&long, 30, 10_000)),
        (20, &|round| heavy.guess_password(round as u16)),
        (1, &import),
    ];
    let end = Instant::now() + lasts;
    thread::scope(|scope| {
        let mut workers = Vec::new();
        for (threads, act) in burdens {
            for first in 0..threads {
                let rounds = (first..).step_by(threads);
                let mut rounds = rounds.take_while(move |_| Instant::now() < end);
                workers.push(scope.spawn(move || rounds.try_for_each(act)));
            }
        }
        let outcome = meanwhile();
        for worker in workers {
            worker.join().expect("a burden panicked")?;
        }
        outcome
    })
}

fn observe(account: &Client, sites: &Publishers, label: &str, lasts: Duration) -> Result<Waits> {
    let started = Instant::now();
    let list = || {
        sleep(LIST_PAUSE);
        let asked = Instant::now();
        let page = account.json("/api/v1/entries?limit=50", None)?;
        ensure!(page["items"][49].is_object(), "the list is short");
        Ok(asked.elapsed().as_secs_f64())
    };
    let due_feed = |number| {
        sleep((lasts * (number + 1) / (DUE_FEEDS + 1)).saturating_sub(started.elapsed()));
        wait_for_feed(account, format!("{}/{label}{number}", sites.ordinary))
    };
    thread::scope(|scope| {
        let feeds = scope.spawn(|| (0..DUE_FEEDS).map(due_feed).collect::<Result<_>>());
        let lists = std::iter::from_fn(|| (started.elapsed() < lasts).then(list));
        Ok(Waits {
            lists: lists.collect::<Result<_>>()?,
            feeds: feeds.join().expect("an observer panicked")?,
        })
    })
}

/// Imports a feed, which is due at once, and gives the seconds until its entries are stored.
fn wait_for_feed(account: &Client, url: String) -> Result<f64> {
    let asked = Instant::now();
    account.json("/api/v1/opml", Some(&opml([url.clone()].into_iter())))?;
    loop {
        let feeds = account.json("/api/v1/feeds", None)?;
        let mut feeds = feeds["items"].as_array().into_iter().flatten();
        if let Some(feed) = feeds.find(|feed| feed["url"] == url && feed["state"] != "new") {
            ensure!(feed["unread"] == ORDINARY_ENTRIES, "{feed}");
            return Ok(asked.elapsed().as_secs_f64());
        }
        sleep(LIST_PAUSE);
    }
}
