use super::{PASSWORD, Visitor, install, post};
use crate::harness::{Publisher, Reply, feed, png, wait_until};

/// The methods and paths of the routes that need a session. They are read from the router's
/// source, so that a new one cannot escape these tests.
pub fn routes(id: &str) -> Vec<(&'static str, String)> {
    let sources = [
        include_str!("../../../bin/src/http/web/mod.rs"),
        include_str!("../../../bin/src/http/web/rules/mod.rs"),
    ];
    let lists = sources.map(|source| source.split_once("fn pages()").unwrap().1);
    let merged = lists.concat().matches(".merge(").count();
    assert_eq!(merged + 1, lists.len(), "a router's source is missing");
    let mut routes = vec![("GET", "/import".into()), ("POST", "/import".into())];
    for route in lists.iter().flat_map(|list| list.split(".route(").skip(1)) {
        let path = route.split('"').nth(1).unwrap();
        for (call, method) in [("get(", "GET"), ("post(", "POST")] {
            if route.contains(call) {
                routes.push((method, path.replace("{id}", id)));
            }
        }
    }
    assert!(routes.len() > 70, "{routes:?}");
    routes
}

/// Enough for any form.
const FIELDS: [(&str, &str); 8] = [
    ("on", "true"),
    ("up_to", "99"),
    ("read", "true"),
    ("starred", "true"),
    ("title", "Taken"),
    ("id", "1"),
    ("name", "mallory"),
    ("password", "another password"),
];

#[test]
fn every_route_needs_a_session() {
    let (_serene, daemon) = install();
    for (method, path) in routes("1") {
        let response = daemon.request(method, &path, &[("Cookie", "serene_session=guess")], b"");
        assert!(
            response.line("location").starts_with("/sign-in"),
            "{method} {path}"
        );
    }
}

#[test]
fn every_form_needs_the_sessions_own_token() {
    let (_serene, daemon) = install();
    let [mut owner, other] = [(); 2].map(|()| Visitor::signed_in(&daemon, "owner"));
    let own = owner.csrf.clone();
    let forms = routes("1")
        .into_iter()
        .filter(|(method, _)| *method == "POST");
    for path in forms.map(|(_, path)| path).chain(["/sign-in".into()]) {
        for (token, site) in [
            ("", "same-origin"),
            (&other.csrf, "same-origin"),
            (&own, "same-site"),
        ] {
            (owner.csrf, owner.headers) = (token.into(), vec![("Sec-Fetch-Site", site)]);
            owner
                .post(&path, &FIELDS)
                .says(403, "came from another site");
        }
    }
}

#[test]
fn no_address_or_id_reaches_another_readers_things() {
    let (serene, daemon) = install();
    serene.run_with_input(&["user", "add", "ann"], PASSWORD);
    let site = Publisher::start();
    site.serve("/favicon.ico", png());
    let url = site.serve(
        "/private",
        feed(&[post("Confidential", 1, "Confidential plans", "")]),
    );
    let mut owner = Visitor::signed_in(&daemon, "owner");
    assert_eq!(owner.add(&url), "1");
    owner.post("/feeds/1", &[("folder", "Private")]);
    let revoke = owner
        .post("/tokens", &[("name", "Confidential")])
        .link("/tokens/");
    let label = [("name", "Confidential"), ("on", "true")];
    owner.post("/entries/1/labels", &label);
    owner.post("/rules", &[("q", "Confidential"), ("then", "star")]);
    let webhook = site.url("/Confidential");
    let webhook = [("url", webhook.as_str()), ("on", "new"), ("q", "")];
    owner.post("/outlets/webhooks", &webhook);
    owner.post("/outlets/shared", &[("q", "Confidential")]);
    owner.post("/searches", &[("name", "Confidential"), ("q", "plans")]);
    wait_until("it is indexed", || {
        owner.get("/search?q=plans").entry_ids() == ["1"]
    });
    assert_eq!(owner.get("/icons/1").status, 200);

    let mut ann = Visitor::signed_in(&daemon, "ann");
    let more = [
        ("GET", "/?feed=1"),
        ("GET", "/?folder=Private"),
        ("GET", "/people"),
        ("GET", "/status"),
        ("GET", "/hosts"),
        ("POST", "/people"),
        ("POST", "/discover"),
        ("POST", "/settings/sessions/end"),
        ("POST", &revoke),
        ("POST", "/full-text"),
        ("GET", "/?label=1"),
        ("GET", "/?saved=2"),
        ("POST", "/searches/2"),
        ("POST", "/searches/2/remove"),
    ];
    let by_id = routes("1")
        .into_iter()
        .filter(|(_, path)| path.contains('1'));
    for (method, path) in by_id.chain(more.map(|(method, path)| (method, path.into()))) {
        let page = match method {
            "GET" => ann.get(&path),
            _ => ann.post(&path, &FIELDS),
        };
        assert!(
            matches!(page.status, 403 | 404),
            "{method} {path}: {}",
            page.status
        );
    }
    ann.post("/mark-read", &[("up_to", "9")]);
    ann.post("/mark-read?feed=1", &[("up_to", "9")]);
    for path in [
        "/search?q=plans",
        "/search?q=plans&feed=1",
        "/?show=starred",
        "/feeds",
        "/export",
        "/tokens",
        "/rules",
        "/labels",
        "/outlets",
    ] {
        let body = ann.get(path).body;
        assert!(
            !body.contains("Confidential") && !body.contains(&url),
            "{path}"
        );
    }
    assert_eq!(owner.get("/?folder=Private").titles(), ["Confidential"]);
    for (path, route) in [
        ("/tokens", "/revoke"),
        ("/rules", "/rules/1/remove"),
        ("/labels", "/labels/1/delete"),
        ("/labels", "/searches/2/remove"),
        ("/outlets", "/outlets/webhooks/1/remove"),
        ("/outlets", "/outlets/shared/1/revoke"),
    ] {
        owner.get(path).says(200, "Confidential").says(200, route);
    }
}

#[test]
fn pages_and_icons_come_locked_down() {
    let (_serene, daemon) = install();
    let site = Publisher::start();
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>"#;
    site.serve("/favicon.ico", Reply::ok("text/html", svg));
    let mut owner = Visitor::signed_in(&daemon, "owner");
    let id = owner.add(&site.serve("/feed", feed(&[])));

    for page in [
        owner.get("/"),
        owner.get("/nowhere"),
        daemon.get("/sign-in", &[]),
    ] {
        let policy = page.line("content-security-policy");
        assert!(
            policy.starts_with("default-src 'none'; script-src 'self';"),
            "{policy}"
        );
        assert!(!policy.contains("unsafe") && policy.contains("frame-ancestors 'none'"));
        assert_eq!(page.line("cache-control"), "no-store");
        assert_eq!(page.line("referrer-policy"), "no-referrer");
    }
    let icon = owner.get(&format!("/icons/{id}"));
    assert_eq!(icon.line("content-type"), "image/svg+xml");
    assert_eq!(icon.line("x-content-type-options"), "nosniff");
    assert!(icon.line("content-security-policy").starts_with("sandbox;"));
}

#[test]
fn malformed_requests_get_a_page_that_names_the_cause() {
    let (_serene, daemon) = install();
    let mut owner = Visitor::signed_in(&daemon, "owner");
    owner
        .get("/entries/first")
        .says(400, "not one of ours")
        .says(400, "That did not work");
    owner
        .get("/search?q=a&after=junk")
        .says(422, "not one of ours");
    owner.get("/sign-out").says(405, "not one of ours");
    owner
        .get(&format!("/feeds?page={}", usize::MAX))
        .says(200, "Feeds");
    owner
        .post("/mark-read", &[])
        .says(422, "a part of it is missing");
    owner
        .post("/add", &[("address", &"a".repeat(70_000))])
        .says(413, "limit of 64 KiB");
}
