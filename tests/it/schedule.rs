//! The learnt schedule as `why` tells it, and WebSub from end to end.

use std::collections::BTreeMap;

use hmac::{Hmac, KeyInit, Mac};
use jiff::{Timestamp, ToSpan};
use url::form_urlencoded;

use crate::harness::{Daemon, Publisher, Reply, Serene, feed, item, wait_until};

const WEBSUB_ON: &str = "websub = 'on'\nreader_url = 'https://reader.example'";

#[test]
fn why_says_when_a_feed_usually_posts() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let week = 7 * 86_400;
    // Unix time began on a Thursday.
    let tuesday = (Timestamp::now().as_second() / week - 1) * week + 5 * 86_400 + 9 * 3600;
    let post = |weeks: i64| {
        let date = Timestamp::from_second(tuesday).unwrap() - (weeks * week).seconds();
        format!("<item><title>{weeks}</title><pubDate>{date}</pubDate></item>")
    };
    let url = site.serve("/feed", feed(&[0, 1, 2, 3, 4].map(post)));
    serene.run(&["add", &url]);
    let habit = "usually posts on Tuesdays around 09:00 UTC";
    assert!(serene.run(&["why", &url]).contains(habit));
    assert_eq!(serene.json(&["why", &url])["habit"], habit);
}

fn with_hub(hub: &Publisher, titles: &[&str]) -> Reply {
    let hub = hub.serve("/hub", Reply::status(202));
    let items: Vec<_> = titles.iter().map(|title| item(title)).collect();
    feed(&items).header("Link", &format!("<{hub}>; rel=hub, </feed>; rel=self"))
}

/// Waits for the hub's request with this number, and asks the daemon to confirm it.
fn confirm(daemon: &Daemon, hub: &Publisher, number: usize) -> BTreeMap<String, String> {
    wait_until("the hub is asked", || hub.count("/hub") > number);
    let body = hub.requests("/hub").remove(number).body;
    let mut form: BTreeMap<_, _> = form_urlencoded::parse(&body).into_owned().collect();
    let path = form["hub.callback"].replace("https://reader.example", "");
    let ask = |topic: &str| {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.extend_pairs([("hub.mode", &*form["hub.mode"]), ("hub.topic", topic)]);
        let query = query.append_pair("hub.challenge", "<b>").finish();
        daemon.get(&format!("{path}?{query}"), &[])
    };
    assert_eq!(ask("https://other.example/feed").status, 404);
    let agreed = ask(&form["hub.topic"]);
    assert_eq!((agreed.status, &*agreed.body), (200, "<b>"));
    assert_eq!(agreed.headers["content-type"], "text/plain; charset=utf-8");
    form.insert("path".into(), path);
    form
}

#[test]
fn w1_w2_a_signed_push_brings_the_entry_from_its_publisher_until_the_reader_leaves() {
    let (serene, site, hub) = (Serene::new(), Publisher::start(), Publisher::on_host(2));
    serene.write("data/serene.toml", WEBSUB_ON);
    let daemon = serene.serve();
    let url = site.serve("/feed?token=private", with_hub(&hub, &["a"]));
    serene.run(&["add", &url]);
    let form = confirm(&daemon, &hub, 0);
    assert_eq!(form["hub.topic"], site.url("/feed"));

    site.serve("/feed?token=private", with_hub(&hub, &["b", "a"]));
    let push = |secret: &str| {
        let body = b"<rss><channel><item><title>forged</title></item></channel></rss>";
        let mac = Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes()).unwrap();
        let mac = mac.chain_update(body).finalize().into_bytes();
        let hex: String = mac.iter().map(|byte| format!("{byte:02x}")).collect();
        let signature = [("X-Hub-Signature", &*format!("sha256={hex}"))];
        daemon
            .request("POST", &form["path"], &signature, body)
            .status
    };
    assert_eq!(push("guess"), 202);
    assert_eq!(serene.json(&["why", &url])["rule"], "F3");
    assert_eq!(push(&form["hub.secret"]), 202);
    wait_until("the entry is there", || serene.titles() == ["a", "b"]);
    assert!(serene.run(&["why", &url]).contains("so we rarely poll"));

    serene.run(&["remove", &url]);
    assert_eq!(confirm(&daemon, &hub, 1)["hub.mode"], "unsubscribe");
    assert_eq!(push(&form["hub.secret"]), 410);
    assert_eq!((site.count("/feed"), hub.count("/hub")), (2, 2));
}

#[test]
fn w1_no_hub_is_used_unless_websub_is_on_and_the_reader_has_an_address() {
    for settings in WEBSUB_ON.lines() {
        let (serene, site, hub) = (Serene::new(), Publisher::start(), Publisher::on_host(2));
        serene.write("data/serene.toml", settings);
        let daemon = serene.serve();
        let url = site.serve("/feed", with_hub(&hub, &["a"]));
        serene.run(&["add", &url]);
        assert!(serene.run(&["why", &url]).contains("WebSub is off"));
        assert!(!daemon.get("/bot", &[]).body.contains("WebSub"));
        let is_warned = daemon.stop().contains("no hub is used until reader_url");
        assert_eq!(
            (is_warned, hub.count("/")),
            (settings.contains("websub"), 0)
        );
    }
}
