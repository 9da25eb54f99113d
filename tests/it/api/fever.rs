//! The Fever protocol.

use md5::{Digest, Md5};
use serde_json::{Value, json};

use super::{Client, body, column, dated, guest_token, owner_token};
use crate::harness::{Daemon, Publisher, Serene, feed, png};

fn key(name: &str, token: &str) -> String {
    let digest = Md5::digest(format!("{name}:{token}"));
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[track_caller]
fn ask(daemon: &Daemon, key: &str, query: &str) -> Value {
    let form = format!("api_key={key}");
    body(
        daemon.request(
            "POST",
            &format!("/fever/?api&{query}"),
            &[],
            form.as_bytes(),
        ),
        200,
    )
}

#[test]
fn a_key_opens_fever_alone_for_its_own_account_until_the_token_is_revoked() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (guest, token, daemon) = (guest_token(&serene), owner_token(&serene), serene.serve());
    let (own, other) = (key("owner", &token), key("guest", &guest));
    Client::new(&daemon, &token).add(&site.serve("/feed", feed(&[dated("One", 1, "")])), "");
    for wrong in ["", &token, &key("guest", &token)] {
        assert_eq!(
            ask(&daemon, wrong, "items"),
            json!({"api_version": 3, "auth": 0})
        );
    }
    for path in ["/api/v1/account", "/reader/api/0/user-info"] {
        assert_eq!(
            Client::new(&daemon, &own).request("GET", path, "").status,
            401
        );
    }
    assert_eq!(
        ask(&daemon, &other, "items&with_ids=1&mark=item&as=read&id=1")["items"],
        json!([])
    );
    assert_eq!(
        ask(&daemon, &own.to_uppercase(), "unread_item_ids")["unread_item_ids"],
        "1"
    );
    serene.run(&[
        "token",
        "revoke",
        &serene.column(&["token", "list"], "id")[0].to_string(),
    ]);
    assert_eq!(ask(&daemon, &own, "")["auth"], 0);
}

#[test]
fn an_app_lists_pages_and_marks() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (token, daemon) = (owner_token(&serene), serene.serve());
    let (client, key) = (Client::new(&daemon, &token), key("owner", &token));
    let ask = |query: &str| ask(&daemon, &key, query);
    site.serve("/favicon.ico", png());
    let many = (0..60).map(|n| format!("<item><guid>urn:{n}</guid><title>{n}</title></item>"));
    client.add(&site.serve("/many", feed(&Vec::from_iter(many))), "News");
    client.add(&site.serve("/one", feed(&[dated("One", 1, "Text")])), "");

    let lists = ask("groups&feeds&favicons");
    assert_eq!(
        column(&lists["groups"], "title"),
        json!(["No folder", "News"])
    );
    assert_eq!(
        column(&lists["feeds_groups"], "feed_ids"),
        json!(["2", "1"])
    );
    assert_eq!(
        column(&lists["feeds"], "favicon_id"),
        column(&lists["favicons"], "id")
    );
    assert!(
        lists["favicons"][0]["data"]
            .as_str()
            .unwrap()
            .starts_with("image/png;base64,")
    );
    let ids = |query: &str| column(&ask(&format!("items&{query}"))["items"], "id");
    assert_eq!(ids("since_id=0"), Value::from_iter(1..=50));
    assert_eq!(ids("since_id=50"), Value::from_iter(51..=61));
    assert_eq!(ids("max_id=0"), Value::from_iter((12..=61).rev()));
    assert_eq!(ids("max_id=3"), json!([2, 1]));

    assert_eq!(ask("mark=item&as=saved&id=61")["saved_item_ids"], "61");
    let news = &lists["groups"][1]["id"];
    let early = ask(&format!("mark=group&as=read&id={news}&before=1600000000"));
    assert_eq!(
        early["unread_item_ids"]
            .as_str()
            .unwrap()
            .split(',')
            .count(),
        61
    );
    let now = &early["last_refreshed_on_time"];
    assert_eq!(
        ask(&format!("mark=group&as=read&id={news}&before={now}"))["unread_item_ids"],
        "61"
    );
    assert_eq!(ask("mark=feed&as=read&id=2")["unread_item_ids"], "");
    assert_eq!(ask("mark=item&as=unread&id=7")["unread_item_ids"], "7");

    client.send("DELETE", "/feeds/2", Value::Null);
    let after = ask("feeds&items&with_ids=61");
    assert_eq!(
        (&after["items"][0]["feed_id"], &after["total_items"]),
        (&after["feeds"][1]["id"], &json!(60))
    );
}
