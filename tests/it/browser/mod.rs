//! The web reader in Chromium and Firefox. Run these with `cargo test --test it browser -- --ignored`.

mod accessibility;
mod articles;
mod driver;
mod link;
mod managing;
mod place;
mod remote;
mod rules;
mod truth;

use self::driver::{Browser, ENTER};
use crate::harness::{Daemon, Publisher, Reply, Serene, feed, item, png, wait_until};
use crate::reader::{PASSWORD, Visitor, install, post, setup_link};

const TITLES: &str = ".entry h2";
const UNREAD: &str = ".count[data-counts=all]";
const HEADLINE: &str = "article:not([aria-busy]) h1";

/// An install whose owner has one feed.
struct Scene {
    serene: Serene,
    daemon: Daemon,
    site: Publisher,
}

impl Scene {
    fn with(posts: impl FnOnce(&Publisher) -> Vec<String>) -> Scene {
        let ((serene, daemon), site) = (install(), Publisher::start());
        serene.run(&["add", &site.serve("/feed", feed(&posts(&site)))]);
        Scene {
            serene,
            daemon,
            site,
        }
    }

    /// Waits until a list, as the server has it, holds these titles.
    #[track_caller]
    fn has_saved(&self, path: &str, titles: &[&str]) {
        let mut owner = Visitor::signed_in(&self.daemon, "owner");
        wait_until("the marks are saved", || owner.get(path).titles() == titles);
    }
}

/// `A`, `B` and `C`, newest first.
fn three_posts(_: &Publisher) -> Vec<String> {
    let posts = [("A", 6), ("B", 4), ("C", 2)].into_iter();
    posts
        .map(|(title, day)| post(title, day, "Words", ""))
        .collect()
}

#[test]
#[ignore = "needs chromedriver"]
fn a_new_owner_sets_up_adds_reads_stars_and_searches() {
    assert_eq!(first_day(Browser::start).errors().first(), None);
}

#[test]
#[ignore = "needs firefox-esr"]
fn a_new_owner_does_the_same_in_firefox() {
    first_day(Browser::firefox);
}

fn first_day(start: fn(&str) -> Browser) -> Browser {
    let serene = Serene::new();
    let daemon = serene.serve();
    let site = Publisher::start();
    let link = format!(
        "<link>{}</link>",
        site.serve("/tides", Reply::ok("text/html", "Tides"))
    );
    let posts = [
        post("Tides", 3, "<p>The moon pulls the sea.</p>", &link),
        post("Tokyo", 2, "<p>東京の天気は晴れです。</p>", ""),
        post("مرحبا", 1, "<p>صباح الخير</p>", ""),
    ];
    let browser = start(&daemon.origin);
    browser.visit(&setup_link(&daemon));
    browser.fill("[name=password]", &format!("{PASSWORD}{ENTER}"));
    browser.fill(
        "[name=address]",
        &(site.serve("/feed", feed(&posts)) + ENTER),
    );
    browser.shows(TITLES, &["Tides", "Tokyo", "مرحبا"]);

    browser.press("jo");
    browser.shows(".prose", &["The moon pulls the sea."]);
    browser.shows(UNREAD, &["2"]);
    browser.press("sj");
    browser.shows(HEADLINE, &["Tokyo"]);
    browser.press("m");
    browser.click("[data-next]");
    browser.shows(HEADLINE, &["مرحبا"]);
    browser.until("getComputedStyle(document.querySelector('.prose')).direction === 'rtl'");
    browser.back();
    browser.shows("article", &[]);
    browser.shows(UNREAD, &["1"]);
    let mut elsewhere = Visitor::signed_in(&daemon, "owner");
    wait_until("the marks are saved", || {
        elsewhere.get("/").titles() == ["Tokyo"]
    });

    browser.click(".sidebar [href='/?show=starred']");
    browser.shows(TITLES, &["Tides"]);
    browser.press("?");
    browser.until("document.querySelector('#keys:popover-open')");
    browser.press("?");
    wait_until("it is indexed", || {
        elsewhere.get("/search?q=moon").titles() == ["Tides"]
    });
    browser.press("/");
    browser.fill(":focus", &format!("天気{ENTER}"));
    browser.shows(TITLES, &["Tokyo"]);

    browser.visit("/?show=all");
    browser.press("jv");
    let is_the_reader = |agent: &String| !agent.contains("SereneReader");
    wait_until("the original opens", || {
        site.requests("/tides")
            .iter()
            .any(|it| is_the_reader(&it.headers["user-agent"]))
    });
    browser
}

#[test]
#[ignore = "needs chromedriver"]
fn a_phone_reads_and_manages_without_script() {
    let (_serene, daemon) = install();
    let site = Publisher::start();
    let wide = format!("<pre>{0}</pre><p>{0}</p>", "wide".repeat(200));
    let url = site.serve(
        "/feed",
        feed(&[
            post(&"Long".repeat(40), 2, &wide, ""),
            post("Old", 1, "Stale", ""),
        ]),
    );
    let browser = Browser::phone_without_script(&daemon.origin);
    let fits = || assert_eq!(browser.value("document.documentElement.scrollWidth"), 360);
    browser.sign_in("owner");
    browser.fill("[name=address]", &(url + ENTER));
    browser.shows(UNREAD, &["2"]);
    fits();

    browser.click("[data-open]");
    browser.until("document.querySelector('article') && !document.querySelector('.list')");
    fits();
    browser.click("[name=starred]");
    browser.until("document.querySelector('[name=starred][aria-pressed=true]')");
    browser.click("[data-next]");
    browser.shows(HEADLINE, &["Old"]);
    browser.shows(UNREAD, &["1"]);

    browser.click("[popovertarget=sidebar]");
    browser.click(".sidebar [href='/feeds']");
    browser.click("a.name");
    browser.has("[action$=unsubscribe]");
    fits();
    browser.click("[action$=unsubscribe] button");
    browser.shows(".empty h2", &["No feeds yet"]);
}

#[test]
#[ignore = "needs chromedriver"]
fn the_owner_stocks_discover_and_a_reader_subscribes_from_a_preview() {
    let (serene, daemon) = install();
    serene.run_with_input(&["user", "add", "ann"], PASSWORD);
    let site = Publisher::start();
    let browser = Browser::start(&daemon.origin);
    browser.sign_in("owner");
    browser.click(".sidebar [href='/discover']");
    browser.fill("[name=category]", "Food");
    browser.fill(
        "[name=address]",
        &(site.serve("/feed", feed(&[item("Soup")])) + ENTER),
    );
    browser.shows(".card h2", &["Blog"]);
    browser.visit("/settings");
    browser.click("[action='/sign-out'] button");
    browser.shows("h1", &["Sign in"]);

    browser.sign_in("ann");
    browser.visit("/discover");
    browser.shows("#vet", &[]);
    browser.click(".card button");
    browser.click("[data-open]");
    browser.shows(".prose", &["All about Soup."]);
    browser.click("[formaction$='/subscribe']");
    browser.shows(UNREAD, &["1"]);
    browser.shows(".sidebar .feeds .clip", &["Blog"]);
}

#[test]
#[ignore = "needs chromedriver"]
fn a_hostile_feed_runs_nothing_and_learns_nothing() {
    let (_serene, daemon) = install();
    let site = Publisher::start();
    let run = "window.ran=1";
    let svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg"><script>{run}</script></svg>"#);
    site.serve("/favicon.ico", Reply::ok("image/svg+xml", svg));
    let (photo, broken, loaded) = (
        site.serve("/photo", png()),
        site.url("/broken"),
        site.url("/loaded"),
    );
    let html = format!(
        r#"<figure><img src="{broken}" onerror="{run}"><figcaption>Lost</figcaption></figure>
        <img src="{photo}" referrerpolicy="unsafe-url"><script>{run}</script>
        <script src="{loaded}"></script><iframe src="{loaded}"></iframe><svg onload="{run}"></svg>
        <link rel="stylesheet" href="{loaded}"><p style="background:url({loaded})" class="sheet">Plain</p>
        <a href="javascript:{run}">Press</a><form action="/sign-out"><button>Go</button></form>"#
    );
    let title = "&lt;img src=x onerror=window.ran=1&gt; &amp;lt;b&amp;gt; Trouble";
    let extra = format!(
        r#"<link>javascript:{run}</link><enclosure url="javascript:{run}" type="audio/mpeg"/>"#
    );
    let url = site.serve("/feed", feed(&[post(title, 1, &html, &extra)]));
    let id = Visitor::signed_in(&daemon, "owner").add(&url);

    let browser = Browser::start(&daemon.origin);
    browser.sign_in("owner");
    browser.shows(".thumb", &[]);
    browser.click("[data-open]");
    browser.until("document.querySelector('.prose img')?.naturalWidth");
    browser.shows(".prose figure:not(:has(img))", &["Lost"]);
    let risky = ".prose :is(script, iframe, form, link, [style], [class], [onerror]), [href^=javascript], [src^=javascript]";
    browser.shows(risky, &[]);
    assert_eq!(
        browser.errors().len(),
        0,
        "the sanitiser left the policy nothing to refuse"
    );

    // Had the sanitiser let something through, the policy would stop it.
    let handler = format!("<img src=/assets/none onerror={run}>");
    browser.value(&format!(
        "document.body.insertAdjacentHTML('beforeend', {handler:?})"
    ));
    browser.value(&format!(
        "document.body.append(Object.assign(document.createElement('script'), {{text: {run:?}}}))"
    ));
    wait_until("the policy refuses", || !browser.errors().is_empty());
    assert_eq!(browser.value("typeof window.ran"), "undefined");
    browser.visit(&format!("/icons/{id}"));
    assert_eq!(
        browser.value("document.documentElement.tagName + typeof window.ran"),
        "svgundefined"
    );

    assert_eq!(site.count("/loaded"), 0);
    assert!(
        site.requests("/")
            .iter()
            .all(|request| !request.headers.contains_key("referer"))
    );
}

#[test]
#[ignore = "needs chromedriver"]
fn two_accounts_are_kept_apart() {
    let (serene, daemon) = install();
    serene.run_with_input(&["user", "add", "ann"], PASSWORD);
    let site = Publisher::start();
    let shared = site.serve("/shared", feed(&[post("Shared", 1, "Common plans", "")]));
    serene.run(&[
        "add",
        &site.serve("/private", feed(&[post("Private", 2, "Secret plans", "")])),
    ]);
    serene.run(&["add", &shared]);
    serene.run(&["add", &shared, "--user", "ann"]);
    let [owner, ann] = ["owner", "ann"].map(|name| {
        let browser = Browser::start(&daemon.origin);
        browser.sign_in(name);
        browser
    });

    let private = owner.value("document.querySelector('[data-open]').getAttribute('href')");
    owner.press("jjsm");
    let mut elsewhere = Visitor::signed_in(&daemon, "owner");
    wait_until("the marks are saved", || {
        elsewhere.get("/").titles() == ["Private"]
    });
    wait_until("both are indexed", || {
        elsewhere.get("/search?q=plans").titles().len() == 2
    });

    for (path, titles) in [
        ("/", &["Shared"][..]),
        ("/search?q=plans", &["Shared"]),
        ("/?show=starred", &[]),
    ] {
        ann.visit(path);
        ann.shows(TITLES, titles);
    }
    ann.visit(private.as_str().unwrap());
    ann.shows("h1", &["Not found"]);
}
