//! One daemon's life at scale: import, first crawl, rest, an unchanged pass during which a tenth
//! of the hosts break, and `kill -9`.

use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::farm::{Farm, Plan};
use crate::prose::NOTES;
use crate::quantile;
use crate::serene::{Process, REFRESH, Serene};

const TICK: Duration = Duration::from_millis(250);
const REST: Duration = Duration::from_secs(10);
/// A run with no progress for this long has failed.
const PATIENCE: Duration = Duration::from_mins(2);

#[derive(clap::Parser)]
pub struct Options {
    /// One host has a twentieth of them, and the others about ten each
    #[arg(long, default_value_t = 1_000_000)]
    feeds: usize,
}

struct Run {
    farm: Farm,
    serene: Serene,
    feeds: usize,
    /// The seconds that each `status`, `why` and `entries` took.
    questions: [Vec<f64>; 3],
    rng: fastrand::Rng,
}

pub fn run(binary: &Path, Options { feeds }: Options) -> Result<()> {
    ensure!(feeds >= 1000, "this needs at least 1,000 feeds");
    let mut run = Run {
        farm: Farm::start(Plan::default())?,
        serene: Serene::new(binary)?,
        feeds,
        questions: Default::default(),
        rng: fastrand::Rng::with_seed(1),
    };
    println!("| What | Figure |\n|---|--:|");
    let import = run.serene.import((0..feeds).map(|feed| run.url(feed)))?;
    println!(
        "| import | {:.1} s, {:.0} MB |",
        import.seconds, import.peak_mb
    );

    let daemon = run.serene.serve()?;
    run.first_crawl(&daemon)?;
    let _dead_port = run.unchanged_pass(&daemon)?;
    let peak = daemon.memory_mb("VmHWM")?;
    println!("| peak resident memory | {peak:.0} MB |");
    println!("| disk | {:.0} MB |", run.serene.disk_mb());

    drop(daemon);
    let killed = Instant::now();
    let _daemon = run.serene.serve()?;
    let ready = killed.elapsed().as_secs_f64();
    println!("| ready after `kill -9` | {ready:.1} s |");
    run.serene.expect_entries(feeds * NOTES)
}

impl Run {
    fn url(&self, feed: usize) -> String {
        let (hosts, on_huge_host) = (self.feeds / 10, self.feeds / 20);
        let others = feed.checked_sub(on_huge_host);
        let host = others.map_or(0, |other| 1 + other % (hosts - 1));
        self.farm.url(host, feed)
    }

    fn first_crawl(&mut self, daemon: &Process) -> Result<()> {
        let started = Instant::now();
        let rate = self.rate_until(|farm| farm.answers().0, 0.9, false)?;
        println!("| first crawl, to nine tenths | {rate:.0} feeds/s |");
        self.rate_until(|farm| farm.answers().0, 1.0, false)?;
        let crawled = started.elapsed().as_secs_f64();
        println!("| first crawl, the huge host included | {crawled:.0} s |");

        // Icons and the search index are still catching up, and that is no idleness.
        let mut load = busyness(daemon, Duration::from_secs(2))?;
        while load > 0.1 && started.elapsed().as_secs_f64() < 2.0 * crawled + 60.0 {
            load = busyness(daemon, Duration::from_secs(2))?;
        }
        let idle = 100.0 * busyness(daemon, REST)?;
        println!("| idle | {idle:.1}% of a core |");
        self.serene.expect_entries(self.feeds * NOTES)
    }

    /// Leaves the pass running, for the kill to interrupt.
    fn unchanged_pass(&mut self, daemon: &Process) -> Result<impl Sized + use<>> {
        let pass = self.serene.spawn(&REFRESH)?;
        let not_modified = |farm: &Farm| farm.answers().1;
        self.rate_until(not_modified, 0.02, true)?;
        let cpu_before = daemon.cpu_seconds()?;
        let healthy = self.rate_until(not_modified, 0.35, true)?;
        let cpu = (daemon.cpu_seconds()? - cpu_before) * 1e6 / (0.33 * self.feeds as f64);
        println!("| unchanged refreshes | {healthy:.0} a second, {cpu:.0} µs of CPU each |");

        let dead_port = self.farm.break_hosts()?;
        let troubled = self.rate_until(not_modified, 0.8, true)?;
        let share = 100.0 * troubled / healthy;
        println!("| healthy hosts, beside the bad ones | {troubled:.0} a second, {share:.0}% |");
        for (name, seconds) in ["status", "why", "entries"].iter().zip(&self.questions) {
            let [median, slow] = [0.5, 0.99].map(|it| 1e3 * quantile(seconds.clone(), it));
            let count = seconds.len();
            println!(
                "| `serene {name}` meanwhile | median {median:.0} ms, p99 {slow:.0} ms, of {count} |"
            );
        }
        Ok((pass, dead_port))
    }

    /// Waits until `count` reaches a share of the feeds, and gives its growth per second.
    fn rate_until(&mut self, count: fn(&Farm) -> usize, share: f64, asking: bool) -> Result<f64> {
        let (started, first) = (Instant::now(), count(&self.farm));
        let (mut last, mut progressed) = (first, started);
        while (last as f64) < share * self.feeds as f64 {
            if asking {
                self.ask()?;
            }
            sleep(TICK);
            if last < count(&self.farm) {
                (last, progressed) = (count(&self.farm), Instant::now());
            }
            ensure!(
                progressed.elapsed() < PATIENCE,
                "stuck after {last} answers"
            );
        }
        Ok((last - first) as f64 / started.elapsed().as_secs_f64())
    }

    /// The times include starting the command's own process.
    fn ask(&mut self) -> Result<()> {
        let feed = self.rng.usize(..self.feeds);
        let url = self.url(feed);
        let commands: [&[&str]; 3] = [
            &["status", "--json"],
            &["why", &url, "--json"],
            &["entries", &url, "--json"],
        ];
        for (command, seconds) in commands.iter().zip(&mut self.questions) {
            seconds.push(self.serene.run(command)?.1);
        }
        Ok(())
    }
}

/// The cores that the daemon keeps busy over the next `period`.
fn busyness(daemon: &Process, period: Duration) -> Result<f64> {
    let before = daemon.cpu_seconds()?;
    sleep(period);
    Ok((daemon.cpu_seconds()? - before) / period.as_secs_f64())
}
