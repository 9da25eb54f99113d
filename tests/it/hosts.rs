//! The operator looks at a host, and pauses or slows it. Each command is a new process.

use serde_json::json;

use crate::harness::{Publisher, Reply, Serene, feed, item};

const HOST: &str = "127.0.0.1";

#[test]
fn h7_a_pause_stops_every_request_until_it_is_lifted() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let url = site.serve("/feed", feed(&[item("a")]));
    serene.subscribe(std::slice::from_ref(&url));
    assert!(serene.run(&["host", &url, "--pause"]).contains("paused"));
    serene.refresh(&[]);
    let refusal = serene.refused(&["add", &site.url("/other")]);
    assert!(refusal.contains("--resume"), "{refusal}");
    assert_eq!(site.count("/"), 0);
    let why = serene.json(&["why", &url]);
    assert_eq!(
        (&why["rule"], &why["next_fetch"]),
        (&json!("H7"), &json!(null))
    );
    assert_eq!(serene.json(&["status"])["hosts_paused"], 1);
    assert_eq!(serene.json(&["host"])["controlled"][0]["host"], HOST);

    serene.run(&["host", HOST, "--resume"]);
    serene.refresh(&[]);
    assert_eq!(serene.titles(), ["a"]);
    assert_eq!(serene.json(&["host"])["controlled"], json!([]));
}

#[test]
fn h7_the_report_agrees_with_the_publisher_s_log() {
    let (serene, site, other) = (Serene::new(), Publisher::start(), Publisher::on_host(2));
    site.robots("User-agent: *\nDisallow: /\n");
    let url = site.serve("/feed", feed(&[item("a")]).header("ETag", "\"1\""));
    serene.subscribe(&[url.clone(), other.serve("/feed", Reply::status(403))]);
    serene.refresh(&[]);
    serene.refresh(&["--all"]);
    site.robots("User-agent: SereneReader\nDisallow: /drafts\n");
    let host = serene.json(&["host", HOST, "--reread-robots", "--delay", "0.5"]);
    assert_eq!((&host["requests"], site.count("/")), (&json!(4), 4));
    assert_eq!(
        (&host["not_modified"], &host["delay"]),
        (&json!(1), &json!(0.5))
    );
    assert!(host["bytes"].as_u64() > Some(100), "{host}");
    assert_eq!(host["robots"][0]["rules"], json!(["Disallow: /drafts"]));
    assert_eq!(host["feeds"][0]["url"], url);
    assert_eq!(host["feeds"][0]["subscribers"], json!(["owner"]));

    let lists = serene.json(&["host"]);
    assert_eq!(lists["busiest"][0]["host"], HOST);
    assert_eq!(lists["most_refusing"][0]["host"], "127.0.0.2");
    assert!(serene.refused(&["host", "*.example"]).contains("one host"));
    serene
        .start(&["host", HOST, "--delay", "1e9"])
        .exits_with(2);
}

#[test]
fn the_report_keeps_the_token_in_another_reader_s_address_from_the_owner() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let url = site.serve("/t0ken/feed", feed(&[item("a")]));
    serene.run_with_input(&["user", "add", "ann"], "correct horse battery");
    serene.run(&["add", &url, "--user", "ann"]);
    let shown = || serene.json(&["host", HOST])["feeds"][0]["url"].clone();
    assert_eq!(shown(), url.replace("t0ken/feed", "…"));
    serene.run(&["add", &url]);
    assert_eq!(shown(), url);
}
