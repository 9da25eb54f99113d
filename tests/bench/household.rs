//! A household's year: entries arrive one at a time, and should take little more room than in bulk.

use std::ops::Range;
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::client::{Client, opml};
use crate::farm::{Farm, Plan};
use crate::prose::Vocabulary;
use crate::serene::{REFRESH, Serene};

/// A feed lists this many of its latest posts.
const LISTED: usize = 3;
/// One post in this many is corrected when the next one appears.
const EDITED_EVERY: usize = 10;
/// One entry in this many is read, and one in this many is starred.
const READ_EVERY: usize = 2;
const STARRED_EVERY: usize = 100;
const IDS_PER_REQUEST: usize = 1_000;
const IDLE: Duration = Duration::from_secs(30);

#[derive(clap::Parser, Clone, Copy)]
pub struct Options {
    #[arg(long, default_value_t = 600)]
    feeds: usize,
    /// In each feed
    #[arg(long, default_value_t = 334)]
    posts: usize,
}

/// In MB, once the daemon has nothing left to do.
struct Room {
    database: f64,
    disk: f64,
    idle: f64,
    peak: f64,
}

pub fn run(binary: &Path, options: Options) -> Result<()> {
    let singly = fill(binary, options, 1)?;
    let bulk = fill(binary, options, options.posts)?;
    println!("| What | Singly | In bulk | Ratio | Goal |\n|---|--:|--:|--:|--:|");
    let row = |name, figure: fn(&Room) -> f64, goal| {
        let (singly, bulk) = (figure(&singly), figure(&bulk));
        let ratio = singly / bulk;
        println!("| {name} | {singly:.0} MB | {bulk:.0} MB | {ratio:.2} | {goal} |");
    };
    row("the database", |room| room.database, "1.25");
    row("with the search index", |room| room.disk, "1.25");
    row("resident memory, idle", |room| room.idle, "60 MB");
    row("resident memory, peak", |room| room.peak, "");
    Ok(())
}

/// Runs one daemon while every feed gains its posts, `at_once` at a time.
fn fill(binary: &Path, Options { feeds, posts }: Options, at_once: usize) -> Result<Room> {
    let vocabulary = Vocabulary::new();
    let serial = move |feed: usize, site: &str, posted: usize| {
        let listed = posted.saturating_sub(at_once.max(LISTED))..posted;
        let is_edited =
            |post: usize| post + 1 < posted && (feed + post).is_multiple_of(EDITED_EVERY);
        vocabulary.posts(feed, site, listed, is_edited)
    };
    let farm = Farm::start(Plan {
        serial: Some(Box::new(serial)),
        ..Plan::default()
    })?;
    let serene = Serene::new(binary)?;
    let daemon = serene.serve()?;
    let reader = Client::new(&serene, "ann")?;
    reader.json("/api/v1/opml", Some(&opml(farm.urls(feeds))))?;
    for posted in (at_once..=posts).step_by(at_once) {
        farm.publish(posted);
        // A feed whose refresh was under way may have got the edition before.
        for _ in 0..3 {
            if serene.count("entries")? < feeds * posted {
                serene.run(&REFRESH)?;
            }
        }
        serene.expect_entries(feeds * posted)?;
        let ids = feeds * (posted - at_once) + 1..feeds * posted + 1;
        mark(&reader, "read", ids.clone(), READ_EVERY)?;
        mark(&reader, "starred", ids, STARRED_EVERY)?;
    }
    while reader.json("/api/v1/entries?q=corrected", None)?["indexing"] == true {
        sleep(Duration::from_secs(1));
    }
    let unread = reader.json("/api/v1/feeds?limit=1000", None)?;
    let unread = unread["items"].as_array().into_iter().flatten();
    let unread: u64 = unread.filter_map(|feed| feed["unread"].as_u64()).sum();
    let expected = feeds * posts - feeds * posts / READ_EVERY;
    ensure!(unread == expected as u64, "{unread} unread, not {expected}");
    sleep(IDLE);
    Ok(Room {
        database: serene.database_mb(),
        disk: serene.disk_mb(),
        idle: daemon.memory_mb("VmRSS")?,
        peak: daemon.memory_mb("VmHWM")?,
    })
}

/// Marks those of the entries whose id is a multiple of `every`.
fn mark(reader: &Client, name: &str, ids: Range<usize>, every: usize) -> Result<()> {
    let ids = Vec::from_iter(ids.filter(|id| id % every == 0));
    for ids in ids.chunks(IDS_PER_REQUEST) {
        reader.patch("/api/v1/entries", &json!({"ids": ids, name: true}))?;
    }
    Ok(())
}
