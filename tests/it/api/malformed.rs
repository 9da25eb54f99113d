//! A bad request gets a 4xx that names its cause, and changes nothing.

use super::{Client, dated, owner_token, problem};
use crate::harness::{Publisher, Serene, feed};

/// A request, then its status and a word of its `detail`. Feed 1 and entry 1 exist.
const CASES: &[(&str, &str, &str, u16, &str)] = &[
    ("GET", "/api/v1/nothing", "", 404, "no such route"),
    ("GET", "/api/v1/", "", 404, "no such route"),
    ("GET", "/api/v1/feeds/1/nothing", "", 404, "no such route"),
    ("PUT", "/api/v1/feeds", "", 405, "PUT"),
    ("POST", "/metrics", "", 405, "POST"),
    ("GET", "/api/v1/feeds/one", "", 400, "one"),
    ("GET", "/api/v1/feeds/99999999999999999999", "", 400, "u64"),
    ("GET", "/api/v1/feeds/18446744073709551615", "", 404, "feed"),
    (
        "GET",
        "/api/v1/entries/18446744073709551615",
        "",
        404,
        "entry",
    ),
    ("DELETE", "/api/v1/folders/%FF", "", 400, "UTF-8"),
    (
        "PATCH",
        "/api/v1/folders/News",
        r#"{"name": " "}"#,
        400,
        "empty",
    ),
    ("GET", "/api/v1/feeds?limit=0", "", 400, "limit"),
    ("GET", "/api/v1/entries?limit=1001", "", 400, "1000"),
    ("GET", "/api/v1/entries?limit=-1", "", 400, "limit"),
    ("GET", "/api/v1/entries?unread=true", "", 400, "unread"),
    ("GET", "/api/v1/entries?read=maybe", "", 400, "read"),
    ("GET", "/api/v1/entries?order=best", "", 400, "newest"),
    ("GET", "/api/v1/entries?since=yesterday", "", 400, "since"),
    ("GET", "/api/v1/entries?cursor=x", "", 400, "cursor"),
    (
        "GET",
        "/api/v1/entries?feed=1&folder=News",
        "",
        400,
        "not both",
    ),
    ("GET", "/api/v1/events?after=x", "", 400, "after"),
    ("GET", "/api/v1/why", "", 400, "url"),
    ("POST", "/api/v1/feeds", "", 400, "url"),
    ("POST", "/api/v1/feeds", "url=x", 400, "JSON"),
    ("POST", "/api/v1/feeds", r#"{"url": "#, 400, "EOF"),
    ("POST", "/api/v1/feeds", r#"{"url": 1}"#, 400, "url"),
    (
        "POST",
        "/api/v1/feeds",
        r#"{"url": "mailto:ann"}"#,
        400,
        "http",
    ),
    (
        "PATCH",
        "/api/v1/feeds/1",
        r#"{"title": "New", "colour": 1}"#,
        400,
        "colour",
    ),
    ("PATCH", "/api/v1/entries/1", "[true, true]", 400, "object"),
    ("PATCH", "/api/v1/entries/1", "{}", 400, "read"),
    (
        "PATCH",
        "/api/v1/entries",
        r#"{"ids": [1, "x"], "read": true}"#,
        400,
        "ids[1]",
    ),
    ("POST", "/api/v1/entries/mark-read", "", 400, "up_to"),
    ("POST", "/api/v1/opml", "not a list", 400, "OPML"),
    ("GET", "/reader/api/0/nothing", "", 404, "no such route"),
    ("GET", "/reader/api/0/edit-tag?i=1&a=read", "", 405, "GET"),
    (
        "POST",
        "/reader/api/0/edit-tag",
        "i=1&i=x&a=read",
        400,
        "item id",
    ),
    (
        "POST",
        "/reader/api/0/edit-tag",
        "i=1&a=starred&a=read&r=read",
        400,
        "contradict",
    ),
    (
        "POST",
        "/reader/api/0/edit-tag",
        "i=1&a=read&a=x",
        400,
        "tag",
    ),
    ("POST", "/reader/api/0/edit-tag", "i=1", 400, "tag"),
    (
        "POST",
        "/reader/api/0/mark-all-as-read",
        "",
        400,
        "parameter s",
    ),
    (
        "POST",
        "/reader/api/0/mark-all-as-read",
        "s=feed/1&ts=now",
        400,
        "parameter ts",
    ),
    (
        "POST",
        "/reader/api/0/subscription/edit",
        "s=feed/1&ac=x",
        400,
        "ac must",
    ),
    (
        "POST",
        "/reader/api/0/subscription/edit",
        "s=feed/1&s=feed/9&ac=unsubscribe",
        404,
        "feed",
    ),
    (
        "POST",
        "/reader/api/0/subscription/edit",
        "s=feed/1&ac=edit&t=New&a=x",
        400,
        "folder",
    ),
    (
        "POST",
        "/reader/api/0/subscription/quickadd",
        "quickadd=mailto:ann",
        400,
        "http",
    ),
    (
        "GET",
        "/reader/api/0/stream/items/ids?s=feed/1&n=x",
        "",
        400,
        "parameter n",
    ),
    (
        "GET",
        "/reader/api/0/stream/contents?c=x",
        "",
        400,
        "cursor",
    ),
];

#[test]
fn malformed_and_oversized_requests_are_refused_and_change_nothing() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (token, daemon) = (owner_token(&serene), serene.serve());
    let client = Client::new(&daemon, &token);
    client.add(&site.serve("/feed", feed(&[dated("One", 1, "")])), "News");
    assert_eq!(client.get("/entries/1")["feed"], 1);
    let before = client.state();

    for &(method, path, sent, status, cause) in CASES {
        let answer = client.request(method, path, sent);
        assert_eq!(
            answer.status, status,
            "{method} {path} {sent}: {}",
            answer.body
        );
        assert_eq!(answer.headers.contains_key("allow"), status == 405);
        let detail = problem(answer, status);
        assert!(detail.contains(cause), "{method} {path} {sent}: {detail}");
    }
    let padding = " ".repeat(9 << 20);
    for (method, path, start) in [
        ("PATCH", "/api/v1/entries/1", r#"{"read": true}"#),
        ("POST", "/api/v1/opml", "<opml>"),
        ("POST", "/reader/api/0/edit-tag", "i=1&a=read&T="),
        ("POST", "/accounts/ClientLogin", "Passwd="),
    ] {
        let answer = client.request(method, path, &format!("{start}{padding}"));
        assert!(problem(answer, 413).contains("bytes"));
    }
    let nested = format!(r#"{{"title": {}"#, "[".repeat(100_000));
    problem(client.request("PATCH", "/api/v1/feeds/1", &nested), 400);
    for extreme in [
        "-9223372036854775808_0",
        "9223372036854775807_18446744073709551615",
    ] {
        for order in ["newest", "oldest", "newest&q=one", "oldest&q=one"] {
            client.get(&format!("/entries?cursor={extreme}&order={order}"));
        }
    }
    assert_eq!(client.state(), before);
}
