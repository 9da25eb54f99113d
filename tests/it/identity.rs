//! I1 to I4: what a publisher needs to recognise the bot, and to check that it is really ours.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};
use web_bot_auth::WebBotAuthVerifier;
use web_bot_auth::components::{CoveredComponent, DerivedComponent, HTTPFieldParameters};
use web_bot_auth::keyring::KeyRing;
use web_bot_auth::message_signatures::SignedMessage;

use crate::harness::{Daemon, Publisher, Reply, Serene, article, feed, item, linked_item, png};

const DIRECTORY: &str = "/.well-known/http-message-signatures-directory";

type Headers = BTreeMap<String, String>;

fn install() -> Serene {
    let mut serene = Serene::new();
    serene
        .env
        .insert("SERENE_PUBLIC_URL", "https://reader.example".into());
    serene
}

/// A request as Cloudflare's `web-bot-auth` crate reads it.
struct Received<'a>(&'a Headers);

impl SignedMessage for Received<'_> {
    fn lookup_component(&self, component: &CoveredComponent) -> Vec<String> {
        let value = match component {
            CoveredComponent::Derived(DerivedComponent::Authority { .. }) => {
                self.0.get("host").cloned()
            }
            CoveredComponent::HTTP(field) => {
                let value = self.0.get(&field.name).cloned();
                match &field.parameters.0[..] {
                    [HTTPFieldParameters::Key(key)] => value
                        .and_then(|value| Some(value.strip_prefix(&format!("{key}="))?.to_owned())),
                    _ => value,
                }
            }
            CoveredComponent::Derived(_) => None,
        };
        value.into_iter().collect()
    }
}

fn is_accepted(headers: &Headers, directory: &str) -> bool {
    let mut keys = KeyRing::default();
    keys.import_jwks(serde_json::from_str(directory).unwrap());
    let verifier = WebBotAuthVerifier::parse(&Received(headers)).unwrap();
    let details = &verifier.get_parsed_label().base.parameters.details;
    assert_eq!(details.possibly_insecure(|_| false).is_expired, Some(false));
    assert_eq!(verifier.get_signature_agents().len(), 1);
    verifier.verify(&keys, None).is_ok()
}

fn key_ids(daemon: &Daemon) -> Vec<Value> {
    let directory: Value = serde_json::from_str(&daemon.get(DIRECTORY, &[]).body).unwrap();
    directory["keys"]
        .as_array()
        .unwrap()
        .iter()
        .map(|key| key["kid"].clone())
        .collect()
}

#[test]
fn i1_i2_an_independent_verifier_accepts_every_kind_of_request_in_both_forms() {
    for form in ["string", "dictionary"] {
        let mut serene = install();
        serene.env.insert("SERENE_SIGNATURE_FORM", form.into());
        let (old, new) = (Publisher::start(), Publisher::start());
        let page = new.serve("/post", article("/cover.png"));
        let target = new.serve(
            "/feed",
            feed(&[linked_item("a", &page)]).header("Set-Cookie", "a=b"),
        );
        let moved = Reply::status(301).header("Location", &target);
        new.serve("/favicon.ico", png());
        serene.run(&["add", &old.serve("/feed", moved)]);
        serene.refresh(&[]);
        let directory = serene.serve().get(DIRECTORY, &[]).body;

        let paths: BTreeSet<_> = new
            .requests("/")
            .into_iter()
            .map(|request| request.path)
            .collect();
        assert_eq!(
            Vec::from_iter(paths),
            ["/favicon.ico", "/feed", "/post", "/robots.txt"]
        );
        let mut inputs = BTreeSet::new();
        for request in [old.requests("/"), new.requests("/")].concat() {
            let mut headers = request.headers;
            assert!(is_accepted(&headers, &directory), "{headers:?}");
            assert_eq!(
                headers["signature-agent"].starts_with('"'),
                form == "string"
            );
            assert_eq!(
                headers["user-agent"],
                "SereneReader/1.0 (+https://reader.example/bot)"
            );
            assert!(!headers.contains_key("cookie") && !headers.contains_key("referer"));
            assert!(
                inputs.insert(headers["signature-input"].clone()),
                "a nonce was used twice"
            );
            headers.insert("host".into(), "other.example".into());
            assert!(!is_accepted(&headers, &directory));
        }
    }
}

#[test]
fn i3_the_directory_is_signed_for_the_public_url_whatever_host_is_asked() {
    let daemon = install().serve();
    let signed = |host| {
        let response = daemon.get(DIRECTORY, &[("Host", host), ("Accept-Encoding", "gzip")]);
        let headers = response.headers;
        assert_eq!(response.status, 200);
        assert_eq!(
            headers["content-type"],
            "application/http-message-signatures-directory+json"
        );
        assert_eq!(headers["cache-control"], "max-age=86400");
        (
            headers["signature-input"].clone(),
            headers["signature"].clone(),
        )
    };
    // Ed25519 is deterministic: within one second, only another authority would change a signature.
    let mut pairs = (0..100).map(|_| (signed("reader.example"), signed("impostor.example")));
    let (ours, theirs) = pairs.find(|(ours, theirs)| ours.0 == theirs.0).unwrap();
    assert_eq!(ours.1, theirs.1);
}

#[test]
fn i3_a_rotation_is_published_at_once_and_survives_a_kill_and_a_restore() {
    let (serene, site) = (install(), Publisher::start());
    let daemon = serene.serve();
    let cached = daemon.get(DIRECTORY, &[]).body;
    let announced = serene.run(&["key", "rotate"]);
    let published = key_ids(&daemon);
    assert!(announced.contains(published[1].as_str().unwrap()));
    drop(daemon);

    assert_eq!(serene.column(&["key", "list"], "id"), published);
    assert_eq!(
        serene.column(&["key", "list"], "stage"),
        ["signing", "waiting"]
    );
    serene.run(&["add", &site.serve("/feed", feed(&[item("a")]))]);
    assert!(is_accepted(&site.requests("/feed")[0].headers, &cached));

    let (backup, restored) = (serene.path("backup").display().to_string(), install());
    serene.run(&["backup", &backup]);
    restored.run(&["restore", &backup]);
    assert_eq!(key_ids(&restored.serve()), published);
}

#[test]
fn verify_tells_a_publisher_whether_a_logged_request_holds() {
    let (serene, site) = (install(), Publisher::start());
    serene.run(&["add", &site.serve("/feed", feed(&[item("a")]))]);
    let directory = serene.serve().get(DIRECTORY, &[]).body;
    let headers = site.requests("/feed").remove(0).headers;
    let lines = headers
        .iter()
        .map(|(name, value)| format!("{name}: {value}\r\n"));

    let publisher = Serene::new();
    publisher.write(
        "request",
        format!("GET /feed HTTP/1.1\r\n{}", lines.collect::<String>()),
    );
    publisher.write("keys", format!("\u{feff}{directory}"));
    publisher.write("other-keys", install().serve().get(DIRECTORY, &[]).body);
    let verify = ["verify", "request", "--directory", "keys"];
    assert!(publisher.run(&verify).starts_with("Valid"));
    assert!(
        publisher
            .run(&[&verify[..], &["--at", "signing"]].concat())
            .contains("not checked")
    );
    for (flags, cause) in [
        (["--at", "2100-01-01T00:00:00Z"], "genuine, but it expired"),
        (["--host", "other.example"], "made for another host"),
    ] {
        assert!(
            publisher
                .refused(&[&verify[..], &flags].concat())
                .contains(cause)
        );
    }
    let stranger = publisher.refused(&["verify", "request", "--directory", "other-keys"]);
    assert!(stranger.contains("is not in this directory"));
    assert!(!publisher.path("data").exists());
}

#[test]
fn i4_the_addresses_are_published_and_may_be_none() {
    let mut serene = install();
    let prefixes = |serene: &Serene| {
        let list = serene.serve().get("/bot/ips.json", &[]).body;
        serde_json::from_str::<Value>(&list).unwrap()["prefixes"].take()
    };
    assert_eq!(prefixes(&serene), json!([]));
    serene
        .env
        .insert("SERENE_EGRESS_SCHEDULED", "127.0.0.1".into());
    assert_eq!(prefixes(&serene), json!([{"ipv4Prefix": "127.0.0.1/32"}]));
    serene
        .env
        .insert("SERENE_EGRESS_PUBLISHED", "192.0.2.7,2001:db8::7".into());
    let behind_nat = json!([{"ipv4Prefix": "192.0.2.7/32"}, {"ipv6Prefix": "2001:db8::7/128"}]);
    assert_eq!(prefixes(&serene), behind_nat);
}

#[test]
fn i2_an_install_signs_only_with_a_public_url_and_its_page_says_which() {
    for (serene, signs) in [(Serene::new(), false), (install(), true)] {
        let site = Publisher::start();
        serene.run(&["add", &site.serve("/feed", feed(&[item("a")]))]);
        for request in site.requests("/") {
            let names = request.headers.keys();
            let count = names.filter(|name| name.starts_with("signature")).count();
            assert_eq!(count, if signs { 3 } else { 0 });
        }
        let daemon = serene.serve();
        let page = daemon.get("/bot", &[]).body;
        assert_eq!(page.contains("we sign every request"), signs);
        assert_eq!(page.contains("does not sign"), !signs);
        assert!(page.contains("shares the User-Agent"));
        let directory = daemon.get(DIRECTORY, &[]).headers;
        assert_eq!(directory.contains_key("signature"), signs);
        assert!(!daemon.stop().contains("WARN"));
    }
}

#[test]
fn a_link_that_was_copied_from_a_log_leads_to_the_bot_page() {
    let daemon = install().serve();
    for (path, to) in [("/bot)", "/bot"), ("/bot/?lang=nl", "/bot?lang=nl")] {
        let response = daemon.get(path, &[]);
        assert_eq!(response.status, 308);
        assert_eq!(response.headers["location"], to);
    }
}

#[test]
fn the_example_settings_make_a_page_in_each_language() {
    let mut serene = Serene::new();
    serene.write(
        "data/serene.toml",
        include_str!("../../docs/serene.example.toml"),
    );
    let settings = serene.run(&["settings"]);
    let addresses = "162.220.234.241,152.55.180.242,152.55.180.243";
    assert!(settings.contains(addresses));
    // This machine does not have those addresses, so it plays one behind NAT.
    serene
        .env
        .insert("SERENE_EGRESS_SCHEDULED", "127.0.0.1".into());
    serene
        .env
        .insert("SERENE_EGRESS_PUBLISHED", addresses.into());
    let daemon = serene.serve();
    for (path, accepted, tag, interval, by_hand) in [
        ("/bot", "de", "en", "15\u{a0}minutes", "ask by hand"),
        (
            "/bot",
            "de, nl-BE;q=0.8, en;q=0.5",
            "nl",
            "15\u{a0}minuten",
            "met de hand",
        ),
        ("/bot?lang=fr", "nl", "fr", "15\u{a0}minutes", "à la main"),
        (
            "/bot?lang=xx",
            "zh-CN",
            "zh-Hans",
            "15\u{a0}分钟",
            "手动刷新",
        ),
    ] {
        let page = daemon.get(path, &[("Accept-Language", accepted)]);
        assert_eq!(page.headers["content-language"], tag);
        assert_eq!(page.headers["vary"], "Accept-Language");
        assert!(!page.body.contains("<script") && !page.body.contains("class=\"note\""));
        let block = "User-agent: SereneReader\nDisallow: /";
        for fact in [
            interval,
            by_hand,
            block,
            "mailto:bot@reader.example",
            "152.55.180.243",
        ] {
            assert!(page.body.contains(fact), "{tag}: {fact}");
        }
    }
}

#[test]
fn the_robots_tester_gives_each_verdict_and_fetches_nothing() {
    let (serene, site) = (install(), Publisher::start());
    let daemon = serene.serve();
    let submit = |robots: &str, path: &str| {
        let mut form = url::form_urlencoded::Serializer::new(String::new());
        let form = form
            .append_pair("robots", robots)
            .append_pair("path", path)
            .finish();
        let headers = [("Content-Type", "application/x-www-form-urlencoded")];
        daemon.request("POST", "/bot", &headers, form.as_bytes())
    };
    let refusals =
        |robots, path: &str| submit(robots, path).body.matches("do not fetch it").count();
    let everyone = "User-agent: *\r\nDisallow: /private\r\nCrawl-delay: 120";
    assert_eq!(refusals(everyone, "/open"), 0);
    assert_eq!(refusals(everyone, &site.url("/private")), 2);
    assert_eq!(
        refusals("user-agent: serenereader\ndisallow: /", "/feed"),
        3
    );
    assert_eq!(site.count("/"), 0);

    let page = submit(everyone, "/open").body;
    let (_, verdicts) = page.split_once("id=\"verdicts\"").unwrap();
    assert_eq!(
        ["1\u{a0}minute<", "2\u{a0}minutes<"].map(|delay| verdicts.matches(delay).count()),
        [1, 2]
    );
    let mistaken = format!(
        "{everyone}\r\nDisalow: /typo\r\n{}",
        "# pad\r\n".repeat(9000)
    );
    let page = submit(&mistaken, "/private").body;
    for fact in [
        "Line 2 <code>Disallow: /private</code>",
        "Rules for * do not stop a feed",
        "line 3 <code>Crawl-delay: 120</code>",
        "Line 4 <code>Disalow: /typo</code></td><td>We read only",
        &mistaken.replace('\r', ""),
    ] {
        assert!(page.contains(fact), "{fact:.60}");
    }
    assert!(submit("", "feed.xml").body.contains("starts with a slash"));
    assert!(
        !submit("</textarea><script>", "/\"><script>")
            .body
            .contains("<script")
    );

    let late_rule = format!(
        "{}User-agent: SereneReader\nDisallow: /",
        "#.........\n".repeat(50_000)
    );
    let page = submit(&late_rule, "/feed").body;
    assert!(page.contains("its end has no effect") && !page.contains("do not fetch it"));
    let (_, form) = page.split_once("Crawl-delay: 5\">\n").unwrap();
    let (sent_back, _) = form.split_once("</textarea>").unwrap();
    assert_eq!(submit(sent_back, "/feed").body, page);
    let too_large = submit(&"a".repeat(20 << 20), "");
    assert!(too_large.status == 413 && too_large.body.contains("too much text"));
}

#[test]
fn slow_uploads_do_not_close_the_robots_tester() {
    let serene = install();
    let daemon = serene.serve();
    let stalled = |length| {
        let mut upload = TcpStream::connect(&daemon.origin["http://".len()..]).unwrap();
        let head = format!(
            "POST /bot HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: {length}\r\n\r\n"
        );
        upload.write_all(head.as_bytes()).unwrap();
        let mut status = [0; 12];
        upload.read_exact(&mut status).unwrap();
        (upload, String::from_utf8_lossy(&status[9..]).into_owned())
    };
    let uploads = [[1_000_000; 9], [100; 9]].map(|lengths| lengths.map(stalled));
    let refused = uploads
        .iter()
        .flatten()
        .filter(|(_, status)| status != "100");
    assert_eq!(Vec::from_iter(refused.map(|(_, status)| status)), ["503"]);

    let page = daemon.request("POST", "/bot", &[], b"robots=&path=/feed");
    assert!(page.status == 200 && page.body.contains("may fetch it"));
}
