//! Subscribing, refreshing and asking why.

use serde_json::json;

use crate::harness::{Publisher, Reply, Serene, feed, item};

#[test]
fn a_feed_is_added_listed_renamed_and_removed() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let url = site.serve("/feed", feed(&[item("a"), item("b")]));
    let added = serene.run(&["add", &url, "--folder", "Science"]);
    assert_eq!(added, format!("Added Blog (feed 1, 2 entries): {url}\n"));
    assert!(serene.run(&["add", &url]).starts_with("Already subscribed"));
    assert_eq!(site.count("/feed"), 1);

    serene.run(&["edit", "1", "--title", "Tides"]);
    let listed = &serene.json(&["feeds"])[0];
    let fields = [
        "url",
        "title",
        "folder",
        "state",
        "failures",
        "last_error",
        "has_icon",
    ];
    let expected = json!([url, "Tides", "Science", "ok", 0, null, false]);
    assert_eq!(json!(fields.map(|field| &listed[field])), expected);
    listed["next_fetch"]
        .as_str()
        .unwrap()
        .parse::<jiff::Timestamp>()
        .unwrap();
    assert_eq!(serene.column(&["entries", &url], "feed"), [1, 1]);

    serene.run(&["remove", &url]);
    serene.refresh(&["--all"]);
    assert_eq!(
        (serene.json(&["feeds"]), site.count("/feed")),
        (json!([]), 1)
    );
    assert!(
        serene
            .refused(&["remove", &url])
            .contains("not among your subscriptions")
    );
}

#[test]
fn f9_a_failed_add_names_the_cause_and_stores_nothing() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let page = site.serve("/page", Reply::ok("text/html", "<!doctype html><p>Hello"));
    let endless = site.serve("/loop", Reply::status(302).header("Location", "/loop"));
    for (url, cause) in [
        (site.url("/missing"), "404"),
        (page, "feed"),
        (endless, "redirect"),
        (site.url("/feed").replace("http", "ftp"), "ftp"),
        (String::new(), "empty"),
    ] {
        let error = serene.refused(&["add", &url]);
        assert!(error.contains(cause), "{url}: {error}");
    }
    assert_eq!(serene.json(&["feeds"]), json!([]));
}

#[test]
fn i5_a_web_page_leads_to_the_feeds_that_it_declares() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let feeds =
        ["posts", "comments"].map(|name| site.serve(&format!("/{name}"), feed(&[item(name)])));
    let link = |url| format!("<link rel=alternate type=application/rss+xml href='{url}'>");
    let html = format!(
        "<!doctype html><head>{}{}",
        link(&feeds[0]),
        link(&feeds[1])
    );
    let page = site.serve("/", Reply::ok("text/html", html));
    assert_eq!(
        serene
            .run(&["add", &page, "--choose"])
            .lines()
            .collect::<Vec<_>>(),
        feeds
    );
    assert_eq!(serene.json(&["feeds"]), json!([]));
    serene.run(&["add", &page]);
    assert_eq!(serene.titles(), ["posts"]);
}

#[test]
fn f9_an_import_sends_nothing_and_survives_an_export() {
    let (serene, other, site) = (Serene::new(), Serene::new(), Publisher::start());
    let url = site.serve("/feed", feed(&[item("a")]));
    let opml = format!(
        "\u{feff}<opml><body>\r\n<outline text='R&amp;D'><outline text='Mine' xmlUrl='{url}'/></outline>\r\n\
         <outline text='Old' xmlUrl='gopher://127.0.0.1/'/></body></opml>"
    );
    serene.write("feeds.opml", opml);
    let mut import = serene.start(&["import", "feeds.opml"]);
    assert_eq!(import.succeeds(), "Imported 1 feed (1 skipped)\n");
    assert!(import.stderr().contains("gopher"), "{}", import.stderr());
    assert_eq!(site.count("/"), 0);

    other.run_with_input(&["import", "-"], &serene.run(&["export"]));
    let listed = &other.json(&["feeds"])[0];
    let fields = ["url", "title", "folder", "state"].map(|field| &listed[field]);
    assert_eq!(json!(fields), json!([url, "Mine", "R&D", "new"]));

    serene.write("notes.txt", "Buy milk");
    assert!(
        serene
            .refused(&["import", "notes.txt"])
            .contains("not an OPML file")
    );
    assert!(
        serene
            .refused(&["import", "missing.opml"])
            .contains("missing.opml")
    );
}

#[test]
fn f8_entries_are_stored_once_updated_in_place_and_kept() {
    let (serene, site) = (Serene::new(), Publisher::start());
    serene.run(&["add", &site.serve("/feed", feed(&[item("a"), item("b")]))]);
    let corrected = item("b").replace("<title>b", "<title>b, corrected");
    site.serve("/feed", feed(&[item("c"), corrected]));
    assert_eq!(serene.json(&["refresh"])["due"], 0);
    assert_eq!(serene.json(&["refresh", "--all"])["new_entries"], 1);
    assert_eq!(serene.json(&["refresh", "--all"])["new_entries"], 0);
    assert_eq!(serene.titles(), ["a", "b, corrected", "c"]);
    assert_eq!(serene.json(&["status"])["entries"], 3);
}

#[test]
fn one_bad_feed_affects_no_other_and_why_explains_it() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let bad = site.serve("/bad", Reply::status(500));
    serene.subscribe(&[bad.clone(), site.serve("/good", feed(&[item("a")]))]);
    serene.refresh(&[]);
    assert_eq!(serene.titles(), ["a"]);
    assert_eq!(
        serene.column(&["feeds", "--troubled"], "url"),
        [bad.as_str()]
    );

    let why = serene.json(&["why", &bad]);
    assert_eq!(json!([why["state"], why["rule"]]), json!(["failing", "F4"]));
    assert!(
        why["history"][0]["outcome"]
            .as_str()
            .unwrap()
            .contains("500")
    );
    let told = serene.run(&["why", &bad]);
    assert!(
        told.contains("back off") && told.contains(" min ("),
        "{told}"
    );
}

#[test]
fn f6_only_a_permanent_redirect_changes_the_address() {
    for (status, address) in [(301, "/new"), (302, "/old")] {
        let (serene, site) = (Serene::new(), Publisher::start());
        serene.run(&["add", &site.serve("/old", feed(&[item("a")]))]);
        site.serve("/old", Reply::status(status).header("Location", "/new"));
        site.serve("/new", feed(&[item("a"), item("b")]));
        serene.refresh(&["--all"]);
        assert_eq!(serene.column(&["feeds"], "url"), [site.url(address)]);
        assert_eq!(serene.titles(), ["a", "b"]);
    }
}

#[test]
fn parse_and_robots_touch_no_data() {
    let serene = Serene::new();
    serene.write(
        "feed.xml",
        "<rss><channel><item><link>/a</link></item></channel></rss>",
    );
    let parsed = serene.run(&["parse", "feed.xml", "--url", "https://blog.example/feed"]);
    let parsed: serde_json::Value = serde_json::from_str(&parsed).unwrap();
    assert_eq!(parsed["entries"][0]["url"], "https://blog.example/a");

    serene.write(
        "robots.txt",
        "User-agent: *\nDisallow: /\nCrawl-delay: 90.5\n",
    );
    let verdict = |kind| {
        serene.json(&[
            "robots",
            "robots.txt",
            "https://blog.example/a",
            "--kind",
            kind,
        ])
    };
    assert_eq!(
        verdict("feed"),
        json!({"allowed": true, "crawl_delay": 60.0})
    );
    assert_eq!(
        verdict("page"),
        json!({"allowed": false, "crawl_delay": 90.5})
    );
    let error = serene.refused(&["parse", "robots.txt", "--url", "https://blog.example/"]);
    assert!(error.contains("robots.txt"), "{error}");
    assert!(!serene.path("data").exists());
}
