//! How long one reader with a very large account waits for lists and searches.

use std::fs;
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::{Value, json};

use crate::farm::{Farm, Plan};
use crate::prose::Vocabulary;
use crate::quantile;
use crate::serene::{Process, REFRESH, Serene};

const FOLDERS: usize = 20;
const STARS: usize = 1_000;
const PASSWORD: &str = "benchmark-password";
/// Marks each entry of a page, in the web reader, the JSON API and the sync protocol.
const ROW_MARKS: [&str; 3] = ["data-entry=", "\"excerpt\":", "{\"id\":\""];

#[derive(Parser)]
pub struct Options {
    #[arg(long, default_value_t = 2_000)]
    feeds: usize,
    /// In each feed
    #[arg(long, default_value_t = 500)]
    entries: usize,
    /// Requests for each figure
    #[arg(long, default_value_t = 100)]
    samples: usize,
}

/// The owner, signed in, with a token as well.
pub struct Reader {
    daemon: Process,
    agent: ureq::Agent,
    origin: String,
    token: String,
    cookies: Vec<String>,
    samples: usize,
}

pub fn run(binary: &Path, options: Options) -> Result<()> {
    let Options {
        feeds,
        entries,
        samples,
    } = options;
    let farm = Farm::start(Plan {
        full_feeds: feeds,
        short_entries: Some(entries),
        ..Plan::default()
    })?;
    let serene = Serene::new(binary)?;
    import_in_folders(&serene, &farm, feeds)?;
    let (_, seconds) = serene.run(&REFRESH)?;
    serene.expect_entries(feeds * entries)?;
    println!(
        "{feeds} feeds, {} entries, fetched in {seconds:.0} s",
        feeds * entries
    );

    // A daemon would do this beside the search index, whose figures would then include it.
    let fetched_mb = serene.disk_mb();
    let noting = serene.measure(&["entries", "--limit", "1"])?;
    let database_mb = serene.disk_mb();
    println!(
        "noted their links, which tell copies, in {:.0} s of CPU and {:.0} MB of disk",
        noting.cpu_seconds,
        database_mb - fetched_mb,
    );
    let started = Instant::now();
    let reader = Reader::start(&serene, samples)?;
    reader.await_index()?;
    println!(
        "indexed in {:.0} s ({:.0} s of CPU), in {:.0} MB of disk; the daemon peaked at {:.0} MB",
        started.elapsed().as_secs_f64(),
        reader.daemon.cpu_seconds()?,
        serene.disk_mb() - database_mb,
        reader.daemon.memory_mb("VmHWM")?,
    );
    let total = feeds * entries;
    let stars = Vec::from_iter((1..=total).step_by((total / STARS).max(1)));
    reader.send(
        "PATCH",
        "/api/v1/entries",
        &json!({"ids": stars, "starred": true}).to_string(),
    )?;

    // The cursor of an entry from somewhere in the account.
    let place = |sample: usize| -> Result<String> {
        let entry = reader.json(&format!("/api/v1/entries/{}", 1 + sample * 7_919 % total))?;
        let date: jiff::Timestamp = serde_json::from_value(entry["date"].clone())?;
        Ok(format!("{}_{}", date.as_millisecond(), entry["id"]))
    };
    let places: Vec<_> = (0..samples).map(place).collect::<Result<_>>()?;
    let vocabulary = Vocabulary::new();
    let word = |rank: usize| vocabulary.word(rank);
    let search = |words: String| format!("/search?q={words}");
    let sync = "/reader/api/0/stream/items/ids?n=1000&s=user/-/state/com.google/reading-list";

    println!(
        "\n{:<44}{:>8}{:>8}{:>8}{:>8}",
        "", "p50 ms", "p95 ms", "CPU ms", "rows"
    );
    reader.time("unread", |_| "/".into())?;
    reader.time("all", |_| "/?show=all".into())?;
    reader.time("all, far down", |n| {
        format!("/?show=all&after={}", places[n])
    })?;
    reader.time("starred", |_| "/?show=starred".into())?;
    reader.time("a folder", |n| format!("/?folder={}", n % FOLDERS))?;
    reader.time("a feed", |n| format!("/?feed={}", 1 + n * 37 % feeds))?;
    reader.time("search: one of the 5 commonest words", |n| {
        search(word(n % 5).into())
    })?;
    reader.time("search: a rare word", |n| {
        search(word(5_000 + n % 2_000).into())
    })?;
    reader.time("search: two common words", |n| {
        search(format!("{}+{}", word(n % 5), word(5 + n % 40)))
    })?;
    reader.time("search: a phrase of common words", |n| {
        search(format!("%22{}+{}%22", word(n % 5), word(n % 7)))
    })?;
    reader.time("search: Japanese", |_| search("%E4%BA%AC%E9%83%BD".into()))?;
    reader.time("search: a common word, far down", |n| {
        search(format!("{}&after={}", word(n % 5), places[n]))
    })?;
    reader.time("search: a common word, in a feed", |n| {
        search(format!("{}&feed={}", word(n % 5), 1 + n % feeds))
    })?;
    reader.time("search: a common word, starred", |n| {
        search(format!("{}&show=starred", word(n % 5)))
    })?;
    reader.time("API: a page with content", |_| {
        "/api/v1/entries?content=true".into()
    })?;
    reader.time("sync: unread ids", |_| {
        format!("{sync}&xt=user/-/state/com.google/read")
    })?;
    let now = jiff::Timestamp::now().as_second();
    reader.time("sync: ids since the last time", |_| {
        format!("{sync}&ot={now}")
    })?;

    // A reader who keeps up has few unread entries, among very many read ones.
    let sweep = json!({"up_to": total - total / 1_000}).to_string();
    let started = Instant::now();
    reader.send("POST", "/api/v1/entries/mark-read", &sweep)?;
    println!(
        "marked all but a thousandth read in {:.0?}",
        started.elapsed()
    );
    reader.time("unread", |_| "/".into())?;
    reader.time("API: search in unread", |n| {
        format!("/api/v1/entries?read=false&q={}", word(n % 5))
    })?;
    println!(
        "\nthe daemon peaked at {:.0} MB",
        reader.daemon.memory_mb("VmHWM")?
    );
    Ok(())
}

pub fn import_in_folders(serene: &Serene, farm: &Farm, feeds: usize) -> Result<()> {
    let outline = |(feed, url)| {
        format!(
            "<outline text='{}'><outline xmlUrl='{url}'/></outline>",
            feed % FOLDERS
        )
    };
    let outlines: String = (0..feeds).zip(farm.urls(feeds)).map(outline).collect();
    fs::write(
        serene.home.path().join("feeds.opml"),
        format!("<opml><body>{outlines}</body></opml>"),
    )?;
    serene.run(&["import", "feeds.opml"]).map(drop)
}

impl Reader {
    pub fn start(serene: &Serene, samples: usize) -> Result<Reader> {
        let daemon = serene.serve()?;
        let output = fs::read_to_string(serene.home.path().join("serve.out"))?;
        let link = output
            .split_whitespace()
            .find(|word| word.contains("/welcome/"));
        let link = url::Url::parse(link.context("the daemon printed no set-up link")?)?;
        let (token, _) = serene.run(&["token", "create"])?;
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0);
        let mut reader = Reader {
            daemon,
            agent: config.build().new_agent(),
            origin: link.origin().ascii_serialization(),
            token: String::from_utf8(token)?.trim().into(),
            cookies: Vec::new(),
            samples,
        };
        let (page, cookies) = reader.send("GET", link.path(), "")?;
        reader.cookies = cookies;
        let csrf = page.split("name=\"csrf\" value=\"").nth(1);
        let csrf = csrf
            .and_then(|rest| rest.split('"').next())
            .context("no form")?;
        let form = format!("csrf={csrf}&password={PASSWORD}");
        reader.cookies = reader.send("POST", link.path(), &form)?.1;
        Ok(reader)
    }

    /// The answer's body, and the cookies that it sets.
    pub fn send(&self, method: &str, path: &str, body: &str) -> Result<(String, Vec<String>)> {
        let scheme = if path.starts_with("/reader/") {
            "GoogleLogin auth="
        } else {
            "Bearer "
        };
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.origin))
            .header("Authorization", format!("{scheme}{}", self.token))
            .header("Cookie", self.cookies.join("; "))
            .header("Content-Type", "application/x-www-form-urlencoded");
        let mut response = match method {
            "GET" => self.agent.run(request.body(())?),
            _ => self.agent.run(request.body(body)?),
        }
        .with_context(|| format!("{method} {path}"))?;
        ensure!(
            method != "GET" || response.status() == 200,
            "{path}: {}",
            response.status()
        );
        let cookies = response.headers().get_all("set-cookie").iter();
        let cookies =
            cookies.filter_map(|line| Some(line.to_str().ok()?.split(';').next()?.into()));
        let cookies = cookies.collect();
        Ok((response.body_mut().read_to_string()?, cookies))
    }

    fn json(&self, path: &str) -> Result<Value> {
        Ok(serde_json::from_str(&self.send("GET", path, "")?.0)?)
    }

    pub fn await_index(&self) -> Result<()> {
        while self.json("/api/v1/entries?q=&feed=1")?["indexing"] == true {
            sleep(Duration::from_millis(250));
        }
        Ok(())
    }

    /// Each request's time to the last byte, and how many entries they brought in all.
    pub fn sample(&self, path: impl Fn(usize) -> String) -> Result<(Vec<f64>, usize)> {
        let (mut millis, mut rows) = (Vec::new(), 0);
        for path in (0..self.samples).map(path) {
            let started = Instant::now();
            let (page, _) = self.send("GET", &path, "")?;
            millis.push(started.elapsed().as_secs_f64() * 1e3);
            rows += ROW_MARKS
                .iter()
                .map(|mark| page.matches(mark).count())
                .sum::<usize>();
        }
        Ok((millis, rows))
    }

    /// Prints those times, then the means of the daemon's CPU time and of the count of entries,
    /// which shows that the work was done.
    fn time(&self, name: &str, path: impl Fn(usize) -> String) -> Result<()> {
        let cpu_before = self.daemon.cpu_seconds()?;
        let (millis, rows) = self.sample(path)?;
        let cpu = (self.daemon.cpu_seconds()? - cpu_before) * 1e3 / self.samples as f64;
        let [median, tail] = [0.5, 0.95].map(|share| quantile(millis.iter().copied(), share));
        println!(
            "{name:<44}{median:>8.1}{tail:>8.1}{cpu:>8.1}{:>8}",
            rows / self.samples
        );
        Ok(())
    }
}
