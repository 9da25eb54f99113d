//! Each app's way of syncing by the Google Reader protocol, replayed as its source describes it.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::greader::STATE;
use super::{Client, column, dated, guest_token, owner_token};
use crate::harness::{Publisher, Serene, article, feed, linked_item, png, wait_until};

fn texts(list: &Value, field: &str) -> Vec<String> {
    serde_json::from_value(column(list, field)).unwrap()
}

impl Client<'_> {
    fn item_ids(&self, query: &str) -> Vec<String> {
        texts(
            &self.ask(&format!("stream/items/ids?output=json&{query}"))["itemRefs"],
            "id",
        )
    }

    fn contents_of(&self, ids: &[String]) -> Value {
        self.post("stream/items/contents", &format!("i={}", ids.join("&i=")))["items"].take()
    }
}

#[test]
fn readrops_signs_in_by_multipart_takes_one_long_page_and_matches_its_ids() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (token, daemon) = (owner_token(&serene), serene.serve());
    let part = |name, value| {
        format!("--x\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n")
    };
    let form = part("Email", "owner") + &part("Passwd", &token) + "--x--\r\n";
    let media_type = [("Content-Type", "multipart/form-data; boundary=x")];
    let answer = daemon.request(
        "POST",
        "/accounts/ClientLogin",
        &media_type,
        form.as_bytes(),
    );
    assert!(
        answer.body.contains(&format!("Auth={token}")),
        "{}",
        answer.body
    );

    let app = Client::new(&daemon, &token);
    let untitled =
        |n| format!("<item><guid>urn:{n}</guid><description>Walk {n}</description></item>");
    app.add(
        &site.serve("/feed", feed(&Vec::from_iter((0..1100).map(untitled)))),
        "",
    );
    let page = app.ask(&format!(
        "stream/contents/{STATE}/reading-list?n=2500&xt={STATE}/read&xt={STATE}/starred"
    ));
    assert!(
        texts(&page["items"], "title")
            .iter()
            .all(|title| title.starts_with("Walk"))
    );
    let unread = app.item_ids(&format!("s={STATE}/reading-list&xt={STATE}/read&n=2500"));
    let long = |id: &String| {
        format!(
            "tag:google.com,2005:reader/item/{:01$x}",
            id.parse::<u64>().unwrap(),
            id.len()
        )
    };
    assert_eq!(
        (unread.len(), Vec::from_iter(unread.iter().map(long))),
        (1100, texts(&page["items"], "id"))
    );
    app.post(
        "edit-tag",
        &format!("i={}&a={STATE}/read", long(&unread[0])),
    );
    assert_eq!(
        app.item_ids(&format!("s={STATE}/reading-list&xt={STATE}/unread")),
        unread[..1]
    );
}

#[test]
fn fluent_reader_gets_each_entry_once_however_late_it_arrives() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (guest, token, daemon) = (guest_token(&serene), owner_token(&serene), serene.serve());
    let app = Client::new(&daemon, &token);
    let shared = site.serve("/shared", feed(&[dated("Shared", 5, "")]));
    Client::new(&daemon, &guest).add(&shared, "");
    let [new, old] = [("New", 9), ("Old", 1)]
        .map(|(title, day)| site.serve(&format!("/{title}"), feed(&[dated(title, day, "")])));
    let (mut held, mut last, mut since) = (Vec::new(), Value::Null, 0);
    for url in [Some(&new), Some(&old), Some(&shared), None] {
        if let Some(url) = url {
            app.add(url, "");
        }
        let items =
            app.ask(&format!("stream/contents?output=json&n=250&ot={since}"))["items"].take();
        let fresh = Vec::from_iter(
            items
                .as_array()
                .unwrap()
                .iter()
                .take_while(|item| item["id"] != last),
        );
        held.extend(fresh.iter().map(|item| item["title"].clone()));
        if let Some(first) = fresh.first() {
            since = (first["crawlTimeMsec"]
                .as_str()
                .unwrap()
                .parse::<u64>()
                .unwrap()
                + 500)
                / 1000;
            last = first["id"].clone();
        }
    }
    assert_eq!(held, ["New", "Old", "Shared"]);
}

#[test]
fn newsflash_imports_moves_a_feed_and_gets_what_another_account_had_before() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (guest, token, daemon) = (guest_token(&serene), owner_token(&serene), serene.serve());
    let (other, app) = (Client::new(&daemon, &guest), Client::new(&daemon, &token));
    let url = site.serve("/feed", feed(&[dated("One", 1, "")]));
    other.add(&url, "");
    let stored = other.ask("stream/contents")["items"][0]["timestampUsec"].take();
    let last_sync = stored.as_str().unwrap().parse::<u64>().unwrap() + 1000;

    let opml = format!("<opml><body><outline xmlUrl='{url}'/></body></opml>");
    assert_eq!(app.post("subscription/import", &opml), "OK: 1");
    assert_eq!(
        app.stream(&format!(
            "{STATE}/reading-list?xt={STATE}/read&ot={last_sync}"
        )),
        json!(["One"])
    );
    assert_eq!(other.stream(&format!("?ot={last_sync}")), json!([]));
    for (from, to, folders) in [
        ("NewsFlash.Toplevel", "user/-/label/News", json!(["News"])),
        ("user/-/label/News", "NewsFlash.Toplevel", json!([])),
    ] {
        assert_eq!(
            app.post(
                "subscription/edit",
                &format!("ac=edit&s=feed/1&r={from}&a={to}")
            ),
            "OK"
        );
        assert_eq!(
            column(
                &app.ask("subscription/list")["subscriptions"][0]["categories"],
                "label"
            ),
            folders
        );
    }
}

#[test]
fn read_you_pages_its_ids_and_finds_a_feed_for_a_star_in_one_that_was_left() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (token, daemon) = (owner_token(&serene), serene.serve());
    let app = Client::new(&daemon, &token);
    let left = app.add(&site.serve("/left", feed(&[dated("Kept", 1, "")])), "");
    let kept = app.item_ids(&format!("s=feed/{left}"));
    app.post("edit-tag", &format!("i={}&a={STATE}/starred", kept[0]));
    app.post(
        "subscription/edit",
        &format!("ac=unsubscribe&s=feed/{left}"),
    );
    for path in ["/a", "/b"] {
        app.add(
            &site.serve(path, feed(&[dated("2", 2, ""), dated("1", 1, "")])),
            "",
        );
    }

    let (mut ids, mut next) = (app.item_ids(&format!("s={STATE}/starred")), json!(""));
    while let Some(cursor) = next.as_str() {
        let mut page = app.ask(&format!(
            "stream/items/ids?s={STATE}/reading-list&xt={STATE}/read&n=3&c={cursor}"
        ));
        ids.extend(texts(&page["itemRefs"], "id"));
        next = page["continuation"].take();
    }
    let items = app.contents_of(&ids);
    assert_eq!(column(&items, "title"), json!(["Kept", "2", "1", "2", "1"]));
    let feeds = || BTreeSet::from_iter(texts(&app.ask("subscription/list")["subscriptions"], "id"));
    let origins = texts(&column(&items, "origin"), "streamId");
    assert_eq!(BTreeSet::from_iter(origins.clone()), feeds());
    assert_eq!(app.stream(&origins[0]), json!(["Kept"]));
    app.post("edit-tag", &format!("i={}&r={STATE}/starred", kept[0]));
    assert_eq!(feeds().len(), 2);
}

#[test]
fn capy_reader_gets_icons_and_thumbnails_and_no_null() {
    let (serene, site, bare) = (Serene::new(), Publisher::start(), Publisher::on_host(2));
    let (token, daemon) = (owner_token(&serene), serene.serve());
    let app = Client::new(&daemon, &token);
    site.serve("/favicon.ico", png());
    let page = site.serve("/page", article("https://images.example/a.png"));
    app.add(
        &site.serve("/feed", feed(&[linked_item("Previewed", &page)])),
        "",
    );
    app.add(&bare.serve("/feed", feed(&[dated("Plain", 1, "")])), "");

    let items = || app.contents_of(&app.item_ids(&format!("s={STATE}/reading-list&n=10000")));
    wait_until("the preview is a thumbnail", || {
        items()[1]["enclosure"]
            == json!([{"href": "https://images.example/a.png", "type": "image/png", "length": 0}])
    });
    assert!(items()[0].get("enclosure").is_none() && !items().to_string().contains("null"));
    let feeds = app.ask("subscription/list")["subscriptions"].take();
    assert!(feeds[1].get("iconUrl").is_none());
    let icon = feeds[0]["iconUrl"]
        .as_str()
        .unwrap()
        .strip_prefix(&daemon.origin)
        .unwrap();
    assert_eq!(daemon.get(icon, &[]).headers["content-type"], "image/png");
    let by_proxy = [
        ("Authorization", &*format!("GoogleLogin auth={token}")),
        ("X-Forwarded-Host", "reader.example"),
        ("X-Forwarded-Proto", "https"),
    ];
    let listed = daemon
        .get("/reader/api/0/subscription/list", &by_proxy)
        .body;
    assert!(listed.contains(&format!("https://reader.example{icon}")));
    assert_eq!(
        daemon
            .get(&format!("{}AAAA", &icon[..icon.len() - 4]), &[])
            .status,
        404
    );
    serene.run(&[
        "token",
        "revoke",
        &serene.column(&["token", "list"], "id")[0].to_string(),
    ]);
    assert_eq!(daemon.get(icon, &[]).status, 404);
}

#[test]
fn an_app_may_be_given_the_address_with_a_slash_at_its_end() {
    let serene = Serene::new();
    let (token, daemon) = (owner_token(&serene), serene.serve());
    for server in ["/", "/api/greader.php/"] {
        let form = format!("Email=owner&Passwd={token}");
        let answer = daemon.request(
            "POST",
            &format!("{server}/accounts/ClientLogin"),
            &[],
            form.as_bytes(),
        );
        assert!(answer.body.contains("Auth="), "{server}");
        for path in [
            "api/0/user-info",
            "api/0/stream/contents/reading-list",
            "atom/reading-list",
        ] {
            let answer =
                Client::new(&daemon, &token).request("GET", &format!("{server}/reader/{path}"), "");
            assert_eq!(answer.status, 200, "{server} {path}");
        }
    }
}

#[test]
fn an_app_s_labels_are_kept_listed_renamed_and_removed() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (token, daemon) = (owner_token(&serene), serene.serve());
    let app = Client::new(&daemon, &token);
    app.add(
        &site.serve("/feed", feed(&[dated("Two", 2, ""), dated("One", 1, "")])),
        "News",
    );
    let ids = app.item_ids("s=user/-/label/News");
    app.post(
        "edit-tag",
        &format!("i={}&i={}&a=user/-/label/Later", ids[0], ids[1]),
    );
    app.post("edit-tag", &format!("i={}&r=user/-/label/Later", ids[0]));
    app.post("rename-tag", "s=user/-/label/Later&dest=user/-/label/Soon");
    assert_eq!(app.stream("user/-/label/Soon"), json!(["One"]));
    assert_eq!(
        app.contents_of(&ids)[1]["categories"][2],
        "user/-/label/Soon"
    );
    assert_eq!(
        column(&app.ask("tag/list")["tags"], "type"),
        json!([null, "folder", "tag"])
    );
    app.post("disable-tag", "s=user/-/label/Soon");
    serene.run_with_input(
        &["import", "-"],
        r#"{"serenereader": {"searches": [{"name": "Twos", "query": "two"}]}}"#,
    );
    assert_eq!(app.stream("user/-/label/Twos"), json!(["Two"]));
    assert_eq!(
        column(&app.ask("tag/list")["tags"], "label"),
        json!([null, "News", "Twos"])
    );
}

#[test]
fn an_app_that_empties_and_removes_a_folder_spares_the_label_of_that_name() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (token, daemon) = (owner_token(&serene), serene.serve());
    let app = Client::new(&daemon, &token);
    let url = site.serve("/feed", feed(&[dated("One", 1, "")]));
    app.add(&url, "Tech");
    let id = &app.item_ids("s=user/-/label/Tech")[0];
    app.post("edit-tag", &format!("i={id}&a=user/-/label/tech"));

    let leave = format!("ac=edit&s=feed/{url}&r=user/-/label/Tech");
    app.post("subscription/edit", &leave);
    app.post("disable-tag", "s=user/-/label/Tech");
    assert_eq!(app.stream("user/-/label/tech"), json!(["One"]));
}
