use super::{Visitor, install, post};
use crate::harness::{Publisher, Reply, feed, item, wait_until};

#[test]
fn a_site_with_several_feeds_offers_a_choice() {
    let (_serene, daemon) = install();
    let site = Publisher::start();
    let link = |name| {
        format!(
            r#"<link rel="alternate" type="application/rss+xml" title="{name}" href="/{name}">"#
        )
    };
    let html = format!(
        "<!doctype html><html><head>{}{}",
        link("posts"),
        link("notes")
    );
    let home = site.serve("/", Reply::ok("text/html", html));
    let notes = site.serve("/notes", feed(&[item("Note")]));
    let mut owner = Visitor::signed_in(&daemon, "owner");

    owner
        .post("/add", &[("address", &home)])
        .says(200, "Which feed?")
        .says(200, &notes);
    assert_eq!(
        owner.post("/add", &[("address", &notes)]).titles(),
        ["Note"]
    );
    assert_eq!(site.count("/posts"), 0);
}

#[test]
fn a_failed_add_names_the_cause_and_too_many_must_wait() {
    let (_serene, daemon) = install();
    let site = Publisher::start();
    let missing = site.url("/missing");
    let mut owner = Visitor::signed_in(&daemon, "owner");
    let page = owner.post("/add", &[("address", &missing)]);
    assert_eq!(page.says(422, "404").field("address"), missing);

    let mut tries = (0..60).map(|_| owner.post("/add", &[("address", "")]));
    tries
        .find(|page| page.status != 422)
        .unwrap()
        .says(429, "Try again in");
}

#[test]
fn a_feed_is_renamed_moved_and_left() {
    let (_serene, daemon) = install();
    let site = Publisher::start();
    let mut owner = Visitor::signed_in(&daemon, "owner");
    let page = format!(
        "/feeds/{}",
        owner.add(&site.serve("/feed", feed(&[item("a")])))
    );

    owner
        .post(&page, &[("title", "Mine"), ("folder", "Work")])
        .says(200, "Saved");
    owner
        .post("/folder?name=Work", &[("to", "Play")])
        .says(200, "Play")
        .says(200, "Mine");
    owner
        .get("/feeds?q=elsewhere")
        .says(200, "No feed has that");
    assert_eq!(owner.get("/?folder=Play").titles(), ["a"]);
    assert_eq!(
        owner
            .post(&page, &[("title", ""), ("folder", "")])
            .field("title"),
        "Blog"
    );
    owner
        .post(&format!("{page}/unsubscribe"), &[])
        .says(200, "No feeds yet");
}

#[test]
fn an_import_shows_its_progress_and_exports_again() {
    let (_serene, daemon) = install();
    let site = Publisher::start();
    let url = site.serve("/feed", feed(&[item("a")]));
    let opml = |outlines: &str| {
        format!(r#"<opml><body><outline text="News">{outlines}</outline></body></opml>"#)
    };
    let mut owner = Visitor::signed_in(&daemon, "owner");

    site.stall("/feed");
    let file = opml(&format!(r#"<outline xmlUrl="{url}"/>"#));
    owner
        .import(&file)
        .says(200, "Added 1 feed")
        .says(200, "0 of 1 feed fetched");
    site.resume();
    wait_until("it is fetched", || {
        owner.get("/import/progress").body.contains("1 of 1")
    });
    owner.get("/export").says(200, &url).says(200, "News");

    owner
        .import(&opml(r#"<outline xmlUrl="ftp://files.example/"/>"#))
        .says(200, "Left out: 1");
    owner.import("Dear diary").says(422, "not an OPML file");
    owner
        .import(&" ".repeat(70 << 20))
        .says(413, "limit of 64 MiB");
}

#[test]
fn an_import_s_progress_counts_its_own_feeds_says_why_it_waits_and_can_be_found_again() {
    let (serene, daemon) = install();
    let (site, busy) = (Publisher::start(), Publisher::on_host(2));
    serene.run(&["add", &site.serve("/feed", feed(&[item("a")]))]);
    let refusal = || Reply::status(429).header("Retry-After", "1800");
    serene.subscribe(&["/a", "/b", "/c"].map(|path| busy.serve(path, refusal())));
    let mut owner = Visitor::signed_in(&daemon, "owner");
    owner.get("/import").says(200, "href=\"/import/progress\"");
    wait_until("the page tells of the hold", || {
        let page = owner.get("/import/progress").body;
        page.contains("1 of 3 feeds") && page.contains("with 2 feeds waiting")
    });
    let stars = r#"[{"title": "Saved", "url": "https://blog.example/a", "created_at": ""}]"#;
    owner.import(stars).says(200, "Brought 1 entry: 1 starred");
    assert!(owner.get("/export/all").body.starts_with("PK"));
}

#[test]
fn a_feed_is_paused_kept_out_of_unread_and_given_another_address() {
    let (serene, daemon) = install();
    let site = Publisher::start();
    serene.run(&["add", &site.serve("/old", feed(&[item("a")]))]);
    let mut owner = Visitor::signed_in(&daemon, "owner");
    let mut move_to = |url: &str| {
        owner.post(
            "/feeds/1/address",
            &[("url", url), ("username", ""), ("password", "")],
        )
    };
    move_to(&site.url("/none"))
        .says(422, "404")
        .says(422, "/none");
    move_to(&site.serve("/new", feed(&[item("b")]))).says(200, "/new");
    assert_eq!(owner.get("/").titles(), ["b", "a"]);
    owner.post(
        "/feeds/2/options",
        &[("paused", "on"), ("keep_out_of_unread", "on")],
    );
    assert!(owner.get("/").titles().is_empty());
    assert_eq!(serene.column(&["feeds"], "paused"), [true]);
    owner.post("/feeds/2/options", &[]);
    assert_eq!(serene.column(&["feeds"], "paused"), [false]);
}

#[test]
fn a_long_list_of_feeds_keeps_pages_small() {
    let (serene, daemon) = install();
    let site = Publisher::start();
    site.stall("/");
    let urls: Vec<String> = (0..2000).map(|n| site.url(&format!("/{n}"))).collect();
    serene.subscribe(&urls);
    let mut owner = Visitor::signed_in(&daemon, "owner");
    assert!(owner.get("/").says(200, "On its way").body.len() < 100_000);
    let last = owner.get("/feeds?page=10");
    assert_eq!(
        last.says(200, "Previous")
            .body
            .matches("href=\"/feeds/")
            .count(),
        200
    );
    assert!(!last.body.contains("page=11"));
}

#[test]
fn troubled_feeds_say_why_and_can_be_retried() {
    let (serene, daemon) = install();
    let [broken, busy, closed] = [1, 2, 3].map(Publisher::on_host);
    closed.robots("User-agent: SereneReader\nDisallow: /");
    serene.subscribe(&[
        broken.serve("/feed", Reply::status(500)),
        busy.serve("/feed", Reply::status(429).header("Retry-After", "7200")),
        closed.url("/feed"),
    ]);
    let mut owner = Visitor::signed_in(&daemon, "owner");
    wait_until("all three fail", || {
        owner
            .get("/import/progress")
            .body
            .contains("3 feeds with trouble")
    });

    let health = owner.get("/health");
    for cause in [
        "500",
        "asked us to wait until <time",
        "robots.txt blocks SereneReader",
        "<rect class=\"failed\"",
    ] {
        health.says(200, cause);
    }
    assert_eq!(health.body.matches("<title>This feed needs ").count(), 3);

    broken.serve("/feed", feed(&[item("Mended")]));
    let ids = serene
        .column(&["feeds"], "id")
        .into_iter()
        .zip(serene.column(&["feeds"], "url"));
    let retries: Vec<_> = ids
        .map(|(id, url)| (url, format!("/feeds/{id}/retry")))
        .collect();
    let retry = |site: &Publisher| {
        &retries
            .iter()
            .find(|(url, _)| *url == site.url("/feed"))
            .unwrap()
            .1
    };
    assert_eq!(
        owner
            .post(retry(&broken), &[])
            .says(200, "Fetched: 1 new entry")
            .titles(),
        ["Mended"]
    );
    owner.post(retry(&busy), &[]).says(200, "Try again in");
    assert_eq!(busy.count("/feed"), 1);
    owner.get("/status").says(200, "Hosts on hold</dt><dd>1<");
}

#[test]
fn only_the_preview_button_fetches_a_catalogue_feed() {
    let (_serene, daemon) = install();
    let site = Publisher::start();
    let url = site.serve("/feed", feed(&[post("Sample", 1, "A taste", "")]));
    let mut owner = Visitor::signed_in(&daemon, "owner");
    owner
        .post("/discover", &[("address", &site.url("/missing"))])
        .says(422, "404");
    let catalogue = owner.post("/discover", &[("address", &url), ("category", "Food")]);
    let preview = catalogue.says(200, "Food").link("/discover/");

    owner.get(&preview).says(200, "No entries to show");
    assert_eq!(site.count("/feed"), 1);
    let list = owner.post(&preview, &[]);
    owner.get(&list.link("/entries/")).says(200, "A taste");
    assert_eq!(site.count("/feed"), 2);

    owner
        .post(&format!("{preview}/remove"), &[("back", "/discover")])
        .says(200, "Nothing here yet");
}

#[test]
fn the_owner_pauses_a_host_and_its_subscribers_are_told() {
    let (_serene, daemon) = install();
    let site = Publisher::start();
    let url = site.serve("/feed", feed(&[post("Sample", 1, "", "")]));
    let mut owner = Visitor::signed_in(&daemon, "owner");
    owner.add(&url);
    let host = owner.get("/hosts").link("/hosts/");
    owner.get(&format!("/hosts?name={url}")).says(200, &url);
    owner.get("/hosts?name=two+names").says(422, "one host");

    owner
        .post(&host, &[("paused", "true")])
        .says(200, "This host is paused");
    owner.get("/feeds/1").says(200, "operator has paused");
    let another = [("address", &*site.url("/other"))];
    owner
        .post("/add", &another)
        .says(422, "operator has paused");
    assert_eq!(site.count("/other"), 0);

    owner.post(&host, &[("paused", "false")]);
    owner.post(&host, &[("delay", "soon")]).says(422, "seconds");
    owner
        .post(&host, &[("delay", "90")])
        .says(200, "value=\"90\"");
    owner.get("/hosts").says(200, "Slowed");
    owner.post(&host, &[("delay", "")]);
    assert!(!owner.get("/hosts").body.contains("Slowed"));
}
