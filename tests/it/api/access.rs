//! Every route, with no token and with another account's.

use std::collections::BTreeSet;

use serde_json::json;

use super::{Client, body, dated, guest_token, owner_token, problem};
use crate::harness::{Publisher, Serene, feed, png, wait_until};

const READ_ALL: &str = r#"{"query": "is:any", "then": "read"}"#;

/// A request that is aimed at the owner's data, then what a guest gets and what the owner gets.
/// The owner's turn shows that the aim was true.
const ROUTES: &[(&str, &str, &str, u16, u16)] = &[
    ("GET", "/metrics", "", 200, 200),
    ("GET", "/api/v1/openapi.json", "", 200, 200),
    ("GET", "/api/v1/account", "", 200, 200),
    ("GET", "/api/v1/status", "", 200, 200),
    ("GET", "/api/v1/why?url=URL", "", 404, 200),
    ("GET", "/api/v1/why?url=FEED", "", 404, 200),
    ("GET", "/api/v1/why?url=SITE/favicon.ico", "", 404, 200),
    ("GET", "/api/v1/opml", "", 200, 200),
    ("GET", "/api/v1/export", "", 200, 200),
    ("POST", "/api/v1/import", "[]", 200, 200),
    (
        "POST",
        "/api/v1/import/miniflux",
        r#"{"url": "SITE", "token": "none"}"#,
        422,
        422,
    ),
    (
        "POST",
        "/api/v1/opml",
        "<opml><body><outline xmlUrl='SITE/open'/></body></opml>",
        200,
        200,
    ),
    ("POST", "/api/v1/feeds", r#"{"url": "SITE/open"}"#, 200, 200),
    ("GET", "/api/v1/feeds", "", 200, 200),
    ("GET", "/api/v1/feeds/FEED", "", 404, 200),
    ("GET", "/api/v1/feeds/FEED/icon", "", 404, 200),
    ("POST", "/api/v1/feeds/FEED/retry", "", 404, 200),
    (
        "PATCH",
        "/api/v1/feeds/FEED",
        r#"{"title": "Mine"}"#,
        404,
        200,
    ),
    ("GET", "/api/v1/folders", "", 200, 200),
    ("GET", "/api/v1/entries?content=true", "", 200, 200),
    ("GET", "/api/v1/entries?starred=true", "", 200, 200),
    ("GET", "/api/v1/entries?feed=FEED", "", 404, 200),
    ("GET", "/api/v1/entries?folder=Hush", "", 404, 200),
    ("GET", "/api/v1/entries?q=hush", "", 200, 200),
    ("GET", "/api/v1/entries?q=hush&feed=FEED", "", 404, 200),
    ("GET", "/api/v1/entries/ENTRY", "", 404, 200),
    (
        "PATCH",
        "/api/v1/entries/ENTRY",
        r#"{"starred": true}"#,
        404,
        200,
    ),
    (
        "PATCH",
        "/api/v1/entries",
        r#"{"ids": [ENTRY], "read": true, "starred": true}"#,
        200,
        200,
    ),
    (
        "POST",
        "/api/v1/entries/mark-read",
        r#"{"up_to": ENTRY}"#,
        200,
        200,
    ),
    (
        "POST",
        "/api/v1/entries/mark-read",
        r#"{"up_to": ENTRY, "feed": FEED}"#,
        404,
        200,
    ),
    // What a stream holds is tested with the events. This one is refused, so that it ends.
    ("GET", "/api/v1/events?after=999999", "", 409, 409),
    ("GET", "/reader/api/0/token", "", 200, 200),
    ("GET", "/reader/api/0/user-info", "", 200, 200),
    ("GET", "/reader/api/0/tag/list", "", 200, 200),
    ("GET", "/reader/api/0/unread-count", "", 200, 200),
    ("GET", "/reader/api/0/subscription/list", "", 200, 200),
    (
        "GET",
        "/api/greader.php/reader/api/0/subscription/list",
        "",
        200,
        200,
    ),
    ("GET", "/reader/api/0/subscription/export", "", 200, 200),
    (
        "POST",
        "/reader/api/0/subscription/import",
        "<opml><body><outline xmlUrl='SITE/open'/></body></opml>",
        200,
        200,
    ),
    (
        "POST",
        "/reader/api/0/subscription/quickadd",
        "quickadd=SITE/open",
        200,
        200,
    ),
    (
        "POST",
        "/reader/api/0/subscription/edit",
        "ac=edit&s=feed/FEED&t=Mine",
        404,
        200,
    ),
    (
        "POST",
        "/reader/api/0/edit-tag",
        "i=ENTRY&a=user/1/state/com.google/starred&a=user/1/state/com.google/read",
        200,
        200,
    ),
    (
        "POST",
        "/reader/api/0/mark-all-as-read",
        "s=feed/FEED",
        404,
        200,
    ),
    (
        "POST",
        "/reader/api/0/mark-all-as-read",
        "s=user/1/state/com.google/reading-list",
        200,
        200,
    ),
    (
        "GET",
        "/reader/api/0/stream/items/ids?s=feed/FEED",
        "",
        404,
        200,
    ),
    (
        "POST",
        "/reader/api/0/stream/items/contents",
        "i=ENTRY",
        200,
        200,
    ),
    ("GET", "/reader/api/0/stream/contents", "", 200, 200),
    (
        "GET",
        "/reader/api/0/stream/contents/user/1/state/com.google/starred",
        "",
        200,
        200,
    ),
    (
        "GET",
        "/reader/api/0/stream/contents/feed/URL",
        "",
        404,
        200,
    ),
    ("GET", "/reader/atom/feed/FEED", "", 404, 200),
    (
        "POST",
        "/reader/api/0/rename-tag",
        "s=user/1/label/Hush&dest=user/-/label/Hush",
        404,
        200,
    ),
    (
        "POST",
        "/reader/api/0/disable-tag",
        "s=user/1/label/Hush",
        200,
        200,
    ),
    (
        "PATCH",
        "/api/v1/feeds/FEED",
        r#"{"folder": "Hush"}"#,
        404,
        200,
    ),
    (
        "PATCH",
        "/api/v1/folders/Hush",
        r#"{"name": "Hush"}"#,
        404,
        204,
    ),
    ("DELETE", "/api/v1/folders/Hush", "", 404, 204),
    // These ids count within an account, so the guest tries them before it has any of its own.
    ("GET", "/api/v1/rules", "", 200, 200),
    ("GET", "/api/v1/labels", "", 200, 200),
    ("GET", "/api/v1/searches", "", 200, 200),
    ("GET", "/api/v1/webhooks", "", 200, 200),
    ("GET", "/api/v1/shared", "", 200, 200),
    ("GET", "/api/v1/entries?search=2", "", 404, 200),
    ("DELETE", "/api/v1/rules/1", "", 404, 204),
    ("PATCH", "/api/v1/labels/1", r#"{"name": "Mine"}"#, 404, 204),
    ("DELETE", "/api/v1/labels/1", "", 404, 204),
    (
        "PATCH",
        "/api/v1/searches/2",
        r#"{"name": "Mine"}"#,
        404,
        204,
    ),
    ("DELETE", "/api/v1/searches/2", "", 404, 204),
    ("POST", "/api/v1/webhooks/1/test", "", 404, 200),
    ("DELETE", "/api/v1/webhooks/1", "", 404, 204),
    ("DELETE", "/api/v1/shared/1", "", 404, 204),
    ("PUT", "/api/v1/entries/ENTRY/labels/Hush", "", 404, 204),
    ("DELETE", "/api/v1/entries/ENTRY/labels/Hush", "", 404, 204),
    ("POST", "/api/v1/entries/ENTRY/unhide", "", 404, 204),
    ("POST", "/api/v1/entries/ENTRY/article", "", 404, 409),
    ("POST", "/api/v1/rules/preview", READ_ALL, 200, 200),
    ("POST", "/api/v1/rules", READ_ALL, 201, 201),
    (
        "POST",
        "/api/v1/searches",
        r#"{"name": "All", "query": "is:any"}"#,
        201,
        201,
    ),
    (
        "POST",
        "/api/v1/webhooks",
        r#"{"url": "SITE/hook", "on": "starred"}"#,
        201,
        201,
    ),
    ("POST", "/api/v1/shared", r#"{"query": "is:any"}"#, 201, 201),
    ("POST", "/api/v1/catalog", r#"{"url": "URL"}"#, 403, 201),
    ("GET", "/api/v1/hosts", "", 403, 200),
    ("GET", "/api/v1/hosts/Hush", "", 403, 200),
    ("PATCH", "/api/v1/hosts/Hush", r#"{"delay": 1}"#, 403, 200),
    ("GET", "/api/v1/catalog", "", 200, 200),
    ("GET", "/api/v1/catalog/FEED/entries", "", 404, 200),
    ("DELETE", "/api/v1/feeds/FEED", "", 404, 204),
    ("POST", "/api/v1/catalog/FEED/subscribe", "", 404, 200),
    ("DELETE", "/api/v1/catalog/FEED", "", 403, 204),
    (
        "POST",
        "/reader/api/0/subscription/edit",
        "ac=unsubscribe&s=feed/FEED",
        404,
        200,
    ),
];

#[test]
fn no_route_opens_without_a_token_or_to_another_accounts_data() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let url = site.serve("/hush", feed(&[dated("Hush", 1, "hush")]));
    site.serve("/favicon.ico", png());
    let (owner, guest) = (owner_token(&serene), guest_token(&serene));
    let daemon = serene.serve();
    let [owner, guest] = [&owner, &guest].map(|token| Client::new(&daemon, token));
    let id = owner.add(&url, "Hush").to_string();
    owner.finds("hush", json!(["Hush"]));
    wait_until("the icon is stored", || {
        owner.get(&format!("/feeds/{id}"))["has_icon"] == true
    });
    let entry = owner.get("/entries")["items"][0]["id"].to_string();
    // The guest's own feed is elsewhere, so that it shares no icon with the owner's.
    let elsewhere = Publisher::on_host(2);
    let open = elsewhere.serve("/open", feed(&[dated("Open", 1, "")]));
    guest.add(&open, "");
    owner.add(&open, "");
    let aim = |text: &str| {
        let text = text
            .replace("SITE/open", &open)
            .replace("SITE", &site.url(""));
        text.replace("URL", &url)
            .replace("FEED", &id)
            .replace("ENTRY", &entry)
    };

    for (path, new) in [
        ("/rules", json!({"query": "hush", "then": "label:Hushed"})),
        ("/searches", json!({"name": "Hush too", "query": "hush"})),
        (
            "/webhooks",
            json!({"url": site.url("/hook"), "on": "new", "search": "hush"}),
        ),
        ("/shared", json!({"query": "hush"})),
    ] {
        body(owner.send("POST", path, new), 201);
    }

    let before = owner.state();
    for &(method, path, sent, status, _) in ROUTES {
        let (path, sent) = (aim(path), aim(sent));
        problem(daemon.request(method, &path, &[], sent.as_bytes()), 401);
        problem(
            Client::new(&daemon, "wrong").request(method, &path, &sent),
            401,
        );
        let answer = guest.request(method, &path, &sent);
        assert_eq!(answer.status, status, "{method} {path}: {}", answer.body);
        let leaks = answer.body.to_lowercase().contains("hush");
        assert!(!leaks, "{method} {path}: {}", answer.body);
        assert_eq!(answer.headers["cache-control"], "no-store");
    }
    assert_eq!(owner.state(), before);
    assert_eq!(guest.titles("starred=true"), json!([]));
    assert_eq!(site.count("/hush"), 1);

    for &(method, path, sent, _, status) in ROUTES {
        let answer = owner.request(method, &aim(path), &aim(sent));
        assert_eq!(answer.status, status, "{method} {path}: {}", answer.body);
    }

    let walked = ROUTES.iter().filter(|route| !route.1.contains("/reader/"));
    let walked = walked.map(|&(method, path, ..)| {
        let path = path.split('?').next().unwrap().replace("Hush", "{name}");
        let path = path.replace("/1", "/{id}").replace("/2", "/{id}");
        (
            method.to_lowercase(),
            path.replace("FEED", "{id}").replace("ENTRY", "{id}"),
        )
    });
    let api = owner.get("/openapi.json");
    let described = api["paths"]
        .as_object()
        .unwrap()
        .iter()
        .flat_map(|(path, item)| {
            let methods = item.as_object().unwrap().keys();
            methods.map(move |method| (method.clone(), path.clone()))
        });
    assert_eq!(BTreeSet::from_iter(walked), BTreeSet::from_iter(described));
}

#[test]
fn every_schema_and_parameter_that_the_description_names_is_defined() {
    let serene = Serene::new();
    let (token, daemon) = (owner_token(&serene), serene.serve());
    let api = Client::new(&daemon, &token).get("/openapi.json");
    let text = api.to_string();
    let references: Vec<_> = text.split("\"$ref\":\"#").skip(1).collect();
    assert!(!references.is_empty());
    for reference in references {
        let (pointer, _) = reference.split_once('"').unwrap();
        assert!(api.pointer(pointer).is_some(), "{pointer}");
    }
    for (path, item) in api["paths"].as_object().unwrap() {
        for operation in item.as_object().unwrap().values() {
            let mut responses = operation["responses"].as_object().unwrap().values();
            assert!(responses.all(|response| response["description"].is_string()));
            let declared = operation["parameters"].as_array().into_iter().flatten();
            let declared = declared.filter(|parameter| parameter["in"] == "path");
            assert_eq!(declared.count(), path.matches('{').count(), "{path}");
        }
    }
}

#[test]
fn metrics_count_requests_and_name_no_address() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (token, daemon) = (owner_token(&serene), serene.serve());
    let client = Client::new(&daemon, &token);
    client.add(&site.serve("/feed", feed(&[dated("One", 1, "")])), "");
    let metrics = body(client.request("GET", "/metrics", ""), 200);
    let metrics = metrics.as_str().unwrap();
    let figure = |name: &str| {
        let line = metrics.lines().find_map(|line| line.strip_prefix(name));
        line.expect(name).trim().parse::<u64>().unwrap()
    };
    assert_eq!(
        figure(r#"serene_requests_total{kind="feed",lane="first-add",outcome="ok"}"#),
        1
    );
    assert_eq!(figure(r#"serene_feeds{state="ok"}"#), 1);
    assert!(figure(r#"serene_response_bytes_total{kind="feed",lane="first-add"}"#) > 100);
    assert!(figure("serene_commit_duration_seconds_count") > 0);
    assert!(!metrics.contains("127.0"));
}
