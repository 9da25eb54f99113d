//! What a publisher sees. Each command is a new process, so every wait here outlives one.

use std::time::Duration;

use crate::harness::{Publisher, Reply, Serene, feed, item, wait_until};

#[test]
fn i1_i2_every_request_names_the_bot_and_is_signed() {
    let (mut serene, site) = (Serene::new(), Publisher::start());
    serene
        .env
        .insert("SERENE_PUBLIC_URL", "https://reader.example".into());
    site.serve("/feed", feed(&[item("a")]).header("Set-Cookie", "seen=1"));
    serene.run(&[
        "add",
        &site.serve("/old", Reply::status(302).header("Location", "/feed")),
    ]);
    serene.refresh(&["--all"]);
    assert_eq!((site.count("/robots.txt"), site.count("/feed")), (1, 2));
    for request in site.requests("/") {
        let headers = request.headers;
        assert_eq!(
            headers["user-agent"],
            "SereneReader/1.0 (+https://reader.example/bot)"
        );
        assert_eq!(headers["signature-agent"], "\"https://reader.example\"");
        assert!(!headers.contains_key("cookie") && !headers.contains_key("referer"));
    }
}

#[test]
fn f2_validators_are_echoed_and_never_taken_from_a_broken_body() {
    let (serene, site) = (Serene::new(), Publisher::start());
    serene.run(&[
        "add",
        &site.serve("/feed", feed(&[item("a")]).header("ETag", "W/\"1\"")),
    ]);
    serene.refresh(&["--all"]);
    site.serve(
        "/feed",
        Reply::ok("text/html", "<p>Back soon").header("ETag", "\"2\""),
    );
    serene.refresh(&["--all"]);
    serene.run(&["retry"]);
    let requests = site.requests("/feed");
    assert_eq!(
        requests.iter().map(|it| it.status).collect::<Vec<_>>(),
        [200, 304, 200, 200]
    );
    assert_eq!(requests[3].headers["if-none-match"], "W/\"1\"");
    assert_eq!(serene.titles(), ["a"]);
}

#[test]
fn f4_f10_only_a_retry_skips_the_backoff_and_not_twice() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let url = site.serve("/feed", Reply::status(500));
    serene.subscribe(std::slice::from_ref(&url));
    serene.refresh(&[]);
    serene.refresh(&["--all"]);
    assert_eq!(site.count("/feed"), 1);
    assert!(serene.run(&["retry", &url]).contains("500"));
    assert!(serene.refused(&["retry", &url]).contains("F10"));
    assert!(serene.refused(&["retry"]).contains("1 of 1"));
    assert_eq!(site.count("/feed"), 2);
}

#[test]
fn f5_h3_a_429_holds_the_feed_and_its_host() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let busy = Reply::status(429).header("Retry-After", "7200");
    serene.subscribe(&["/feed1", "/feed2"].map(|path| site.serve(path, busy.clone())));
    serene.refresh(&[]);
    serene.refresh(&["--all"]);
    let asked = site.url(&site.requests("/feed")[0].path);
    assert!(serene.refused(&["retry", &asked]).contains("Retry-After"));
    assert_eq!(site.count("/feed"), 1);
    assert_eq!(serene.json(&["status"])["hosts_on_hold"], 1);
    let rule = |id| serene.json(&["why", id])["rule"].clone();
    assert!([rule("1"), rule("2")].contains(&"H3".into()));
}

#[test]
fn f9_a_failed_add_remembers_retry_after() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let url = site.serve("/feed", Reply::status(503).header("Retry-After", "7200"));
    serene.refused(&["add", &url]);
    assert!(serene.refused(&["add", &url]).contains("Retry-After"));
    assert_eq!(site.count("/feed"), 1);
}

#[test]
fn r3_only_a_group_that_names_us_blocks_a_feed() {
    let (serene, open, closed) = (Serene::new(), Publisher::start(), Publisher::start());
    open.robots("User-agent: *\nDisallow: /\n");
    closed.robots("User-agent: SereneReader\nDisallow: /\n");
    let urls = [&open, &closed].map(|site| site.serve("/feed", feed(&[item("a")])));
    assert!(serene.refused(&["add", &urls[1]]).contains("robots.txt"));
    serene.subscribe(&urls);
    serene.refresh(&[]);
    let state = |url| serene.json(&["why", url])["state"].clone();
    assert_eq!([state(&urls[0]), state(&urls[1])], ["ok", "blocked"]);
    assert_eq!((closed.count("/robots.txt"), closed.count("/")), (1, 1));
}

#[test]
fn r4_the_crawl_delay_spaces_scheduled_requests() {
    let (serene, site) = (Serene::new(), Publisher::start());
    site.robots("User-agent: *\nCrawl-delay: 0.4\n");
    serene.subscribe(&["/feed1", "/feed2", "/feed3"].map(|path| site.serve(path, feed(&[]))));
    serene.refresh(&["--feeds-only"]);
    let requests = site.requests("/feed");
    assert_eq!(requests.len(), 3);
    for pair in requests.windows(2) {
        assert!(pair[1].at - pair[0].at >= Duration::from_millis(400));
    }
}

#[test]
fn h1_a_slow_host_gets_one_request_at_a_time_and_delays_no_other() {
    for (concurrency, in_flight) in [("", 1), ("127.0.0.1=2", 2)] {
        let (mut serene, slow, quick) = (Serene::new(), Publisher::start(), Publisher::on_host(2));
        serene
            .env
            .insert("SERENE_HOST_CONCURRENCY", concurrency.into());
        slow.stall("/feed");
        serene.subscribe(&["/feed1", "/feed2", "/feed3"].map(|path| slow.serve(path, feed(&[]))));
        let _daemon = serene.serve();
        wait_until("the slow host is asked", || {
            slow.count("/feed") >= in_flight
        });
        serene.subscribe(&[quick.serve("/feed", feed(&[item("a")]))]);
        wait_until("the quick feed is stored", || serene.titles() == ["a"]);
        assert_eq!(slow.count("/feed"), in_flight);
    }
}

#[test]
fn s1_loopback_is_refused_unless_allowed_and_at_every_hop() {
    let (mut serene, site, inside) = (Serene::new(), Publisher::start(), Publisher::on_host(2));
    let target = inside.serve("/feed", feed(&[item("a")]));
    let url = site.serve("/feed", Reply::status(302).header("Location", &target));
    serene.env.remove("SERENE_ALLOW_NETWORKS");
    assert!(serene.refused(&["add", &url]).contains("allow"));
    assert_eq!(site.count("/"), 0);
    serene.refused(&["add", &url, "--allow-networks", "127.0.0.1"]);
    assert_eq!((site.count("/feed"), inside.count("/")), (1, 0));
}

#[test]
fn s2_credentials_go_to_their_origin_and_appear_nowhere_but_the_export() {
    let (mut serene, site, other) = (Serene::new(), Publisher::start(), Publisher::on_host(2));
    serene.env.insert("SERENE_LOG_LEVEL", "trace".into());
    let daemon = serene.serve();
    let target = other.serve("/feed", feed(&[item("a")]));
    site.serve("/feed", Reply::status(302).header("Location", &target));
    let secret = |path| site.url(path).replace("//", "//ann:s3cret@");
    let mut wrong_usage = serene.start(&["feeds", &secret("/feed")]);
    wrong_usage.exits_with(2);
    let shown = [
        wrong_usage.stderr(),
        serene.run(&["add", &secret("/feed")]),
        serene.refused(&["add", &secret("/missing")]),
        serene.refused(&["import", &secret("/list.opml")]),
        serene.run(&["feeds", "--json"]),
        serene.run(&["why", &secret("/feed")]),
        daemon.stop(),
    ];
    for text in shown {
        assert!(
            !text.contains("s3cret") && !text.contains("YW5uOnMzY3JldA"),
            "{text}"
        );
    }
    assert_eq!(
        site.requests("/feed")[0].headers["authorization"],
        "Basic YW5uOnMzY3JldA=="
    );
    assert!(
        other
            .requests("/")
            .iter()
            .all(|it| !it.headers.contains_key("authorization"))
    );
    assert!(serene.run(&["export"]).contains(&secret("/feed")));
}
