//! What PostgreSQL and several nodes cost and give, beside redb in the same run.

use std::cell::Cell;
use std::fs;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::Path;
use std::thread::{sleep, spawn};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::farm::{Farm, Plan};
use crate::postgres::{Postgres, free_port};
use crate::quantile;
use crate::reader::{self, Reader};
use crate::serene::{Process, REFRESH, Serene};

/// What is added to each round trip to the database.
const DISTANCE: Duration = Duration::from_micros(500);
/// The files that each node may have open, when that is what limits it.
const FEW_FILES: u64 = 256;
/// A commit that says nothing of its keys makes a node drop every row that it has kept.
const FORGET: &str = "SELECT pg_advisory_xact_lock(hashtext('serene_rows')); \
    INSERT INTO serene_commits SELECT max(number) + 1, '' FROM serene_commits";
const RUNS: usize = 3;

#[derive(clap::Parser)]
pub struct Options {
    /// Measure only this
    #[arg(long)]
    only: Option<Part>,
    /// For the page, and for the nodes with few sockets
    #[arg(long, default_value_t = 2_000)]
    feeds: usize,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Page,
    Refresh,
    Sockets,
}

pub fn run(binary: &Path, Options { only, feeds }: Options) -> Result<()> {
    let is_wanted = |part| only.is_none_or(|only| only == part);
    if is_wanted(Part::Page) {
        page(binary, feeds)?;
    }
    if is_wanted(Part::Refresh) {
        refresh(binary, 5 * feeds)?;
    }
    if is_wanted(Part::Sockets) {
        sockets(binary, feeds)?;
    }
    Ok(())
}

/// A server of our own, as far away as [`DISTANCE`].
struct Database {
    server: Postgres,
    url: String,
}

impl Database {
    fn start() -> Result<Database> {
        let (server, relay) = (Postgres::start(), TcpListener::bind("127.0.0.1:0")?);
        let ports = [server.port, relay.local_addr()?.port()];
        let url = (server.url()).replace(&ports[0].to_string(), &ports[1].to_string());
        spawn(move || {
            for near in relay.incoming().flatten() {
                spawn(move || relay_to(ports[0], near));
            }
        });
        Ok(Database { server, url })
    }

    fn node(&self, binary: &Path, role: &str) -> Result<Serene> {
        let mut node = Serene::new(binary)?;
        node.settings = vec![
            ("SERENE_DATABASE_URL", self.url.clone()),
            ("SERENE_NODE_LISTEN", format!("127.0.0.1:{}", free_port())),
            ("SERENE_NODE_ROLE", role.to_owned()),
        ];
        Ok(node)
    }

    /// Of the server's process and its children, those that have ended included.
    fn cpu_seconds(&self) -> Result<f64> {
        let pid = fs::read_to_string(self.server.path("postmaster.pid"))?;
        let pid = pid.lines().next().context("the server has a process id")?;
        let children = fs::read_to_string(format!("/proc/{pid}/task/{pid}/children"))?;
        let seconds = |pid| crate::serene::cpu_seconds_of(pid).unwrap_or(0.0);
        Ok(children.split_whitespace().chain([pid]).map(seconds).sum())
    }
}

/// Delays what goes to the server, and passes its answers on at once.
fn relay_to(port: u16, mut near: TcpStream) -> io::Result<()> {
    let mut far = TcpStream::connect(("127.0.0.1", port))?;
    near.set_nodelay(true).and(far.set_nodelay(true))?;
    let (mut from, mut to) = (far.try_clone()?, near.try_clone()?);
    spawn(move || io::copy(&mut from, &mut to));
    let mut buffer = vec![0; 1 << 20];
    while let len @ 1.. = near.read(&mut buffer)? {
        sleep(DISTANCE);
        far.write_all(&buffer[..len])?;
    }
    far.shutdown(Shutdown::Both)
}

fn page(binary: &Path, feeds: usize) -> Result<()> {
    let farm = Farm::start(Plan {
        full_feeds: feeds,
        short_entries: Some(50),
        ..Plan::default()
    })?;
    let (single, database) = (Serene::new(binary)?, Database::start()?);
    reader::import_in_folders(&single, &farm, feeds)?;
    single.run(&["refresh", "--all"])?;
    let (node, backup) = (
        database.node(binary, "both")?,
        single.home.path().join("backup"),
    );
    let backup = backup.to_str().context("the path is UTF-8")?;
    single.run(&["backup", backup])?;
    node.run(&["restore", backup])?;
    let readers = [Reader::start(&single, 20)?, Reader::start(&node, 20)?];
    readers.iter().try_for_each(Reader::await_index)?;

    println!("| A page for {feeds} feeds | redb ms | PostgreSQL ms | times |\n|---|--:|--:|--:|");
    let compare = |name: &str, time: &dyn Fn(usize) -> Result<Vec<f64>>| {
        // They take turns, so that both meet the machine in the same state.
        let mut millis = [Vec::new(), Vec::new()];
        for side in (0..2).cycle().take(2 * RUNS) {
            millis[side].extend(time(side)?);
        }
        let [near, far] = millis.map(|millis| quantile(millis, 0.5));
        println!("| {name} | {near:.1} | {far:.1} | {:.1} |", far / near);
        anyhow::Ok(())
    };
    let sample = |side: usize, path: &dyn Fn(usize) -> String| Ok(readers[side].sample(path)?.0);
    let asked = Cell::new(0);
    let anywhere = || 1 + asked.replace(asked.get() + 1) * 7_919 % feeds;
    compare("unread", &|side| sample(side, &|_| "/".into()))?;
    compare("a feed", &|side| {
        sample(side, &|_| format!("/?feed={}", anywhere()))
    })?;
    compare("an entry", &|side| {
        sample(side, &|_| format!("/entries/{}", anywhere()))
    })?;
    compare("unread, after each mark", &|side| {
        let mark = |_| {
            let body = json!({"ids": [anywhere()], "read": true}).to_string();
            readers[side]
                .send("PATCH", "/api/v1/entries", &body)
                .expect("a mark");
            "/".into()
        };
        sample(side, &mark)
    })?;
    compare("unread, with nothing kept", &|side| {
        let forget = |_| {
            database.server.sql(FORGET);
            "/".into()
        };
        sample(side, &forget)
    })
}

fn refresh(binary: &Path, feeds: usize) -> Result<()> {
    let (farm, database) = (Farm::start(Plan::default())?, Database::start()?);
    let [single, leader, worker] = [
        Serene::new(binary)?,
        database.node(binary, "web")?,
        database.node(binary, "fetch")?,
    ];
    // The daemons are started later, so that these passes are all that they do.
    let cold = |serene: &Serene| {
        serene.import(farm.urls(feeds))?;
        let (before, cost) = (database.cpu_seconds()?, serene.measure(&REFRESH)?);
        let in_database = database.cpu_seconds()? - before;
        serene.run(&["refresh"])?;
        anyhow::Ok([cost.seconds, cost.cpu_seconds, in_database])
    };
    let colds = [cold(&single)?, cold(&worker)?];
    let daemons = [single.serve()?, leader.serve()?, worker.serve()?];
    let cpu = || -> Result<Vec<f64>> {
        let nodes = daemons.iter().map(Process::cpu_seconds);
        nodes.chain([database.cpu_seconds()]).collect()
    };
    let pass = |serene: &Serene| {
        let (before, (_, seconds)) = (farm.answers().1, serene.run(&REFRESH)?);
        ensure!(
            farm.answers().1 == before + feeds,
            "not every feed was asked for"
        );
        Ok(feeds as f64 / seconds)
    };
    // The search indexes are built meanwhile.
    pass(&single).and(pass(&leader))?;
    sleep(Duration::from_secs(5));
    let (before, mut rates) = (cpu()?, [Vec::new(), Vec::new()]);
    for _ in 0..RUNS {
        rates[0].push(pass(&single)?);
        rates[1].push(pass(&leader)?);
    }
    let [near, far] = rates.map(|rates| quantile(rates, 0.5));
    println!(
        "\nunchanged refreshes a second: {near:.0} on redb, {far:.0} on PostgreSQL, or {:.2} of that",
        far / near
    );
    let names = [
        "a single machine",
        "the leader",
        "the fetching node",
        "the database",
    ];
    for ((name, after), before) in names.into_iter().zip(cpu()?).zip(before) {
        println!(
            "  {name}: {:.0} µs of CPU for each",
            (after - before) * 1e6 / (RUNS * feeds) as f64
        );
    }
    for (name, cost) in ["redb", "PostgreSQL"].into_iter().zip(colds) {
        let [took, own, in_database] = cost.map(|seconds| seconds * 1e6 / feeds as f64);
        println!(
            "a first fetch on {name}: {:.0} a second; {own:.0} µs of CPU in the node, {in_database:.0} in the database",
            1e6 / took
        );
    }
    let size = database
        .server
        .sql("SELECT pg_total_relation_size('serene_rows')");
    println!(
        "the database takes {:.0} bytes a feed",
        size.parse::<f64>()? / feeds as f64
    );
    Ok(())
}

fn sockets(binary: &Path, feeds: usize) -> Result<()> {
    let farm = Farm::start(Plan {
        delay: Duration::from_millis(400),
        ..Plan::default()
    })?;
    let database = Database::start()?;
    let mut nodes = Vec::new();
    for _ in 0..3 {
        nodes.push(database.node(binary, "both")?);
    }
    nodes[0].import(farm.urls(feeds))?;
    nodes[0].run(&["refresh", "--all"])?;
    let (mut daemons, mut alone) = (Vec::new(), None);
    println!(
        "\n| Nodes with {FEW_FILES} files each | refreshes a second | times one |\n|--:|--:|--:|"
    );
    for count in 1..=nodes.len() {
        nodes[count - 1].open_files = Some(FEW_FILES);
        daemons.push(nodes[count - 1].serve()?);
        let (before, (_, seconds)) = (farm.answers().1, nodes[0].run(&REFRESH)?);
        ensure!(
            farm.answers().1 == before + feeds,
            "not every feed was asked for"
        );
        let rate = feeds as f64 / seconds;
        println!(
            "| {count} | {rate:.0} | {:.2} |",
            rate / *alone.get_or_insert(rate)
        );
    }
    Ok(())
}
