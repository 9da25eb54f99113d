//! Listing and marking entries.

use serde_json::{Value, json};

use super::{Client, body, column, dated, owner_token};
use crate::harness::{Publisher, Serene, feed};

#[test]
fn filters_select_and_marks_stick() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (token, daemon) = (owner_token(&serene), serene.serve());
    let client = Client::new(&daemon, &token);
    let hostile = "<p onclick=x()>Hi<script>x()</script>";
    let odd = feed(&[dated("1", 1, hostile), dated("3", 3, "")]);
    let odd = client.add(&site.serve("/odd", odd), "Odd");
    client.add(
        &site.serve("/even", feed(&[dated("2", 2, ""), dated("4", 4, "")])),
        "",
    );
    let page = client.get("/entries?order=oldest");
    let ids = column(&page["items"], "id");

    assert_eq!(page["items"][0].get("content"), None);
    assert_eq!(page["items"][0]["published"], "2020-01-01T12:00:00Z");
    assert_eq!(
        client.get(&format!("/entries/{}", ids[0]))["content"],
        "<p>Hi</p>"
    );
    assert_eq!(
        client.get("/entries?content=true")["items"][3]["content"],
        "<p>Hi</p>"
    );
    let marks = json!({"ids": [ids[0], ids[1], 999], "read": true});
    assert_eq!(
        body(client.send("PATCH", "/entries", marks), 200)["marked"],
        2
    );
    let marks = json!({"read": false, "starred": true});
    body(
        client.send("PATCH", &format!("/entries/{}", ids[1]), marks),
        200,
    );
    for (query, titles) in [
        ("", json!(["4", "3", "2", "1"])),
        (&format!("feed={odd}"), json!(["3", "1"])),
        ("folder=Odd&read=false", json!(["3"])),
        ("read=true", json!(["1"])),
        ("starred=true", json!(["2"])),
        (
            "since=2020-01-02T12:00:00Z&until=2020-01-03T13:00:00%2B01:00",
            json!(["3", "2"]),
        ),
    ] {
        assert_eq!(client.titles(query), titles, "{query}");
    }
}

#[test]
fn entries_that_arrive_meanwhile_upset_neither_paging_nor_marking_all_read() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (token, daemon) = (owner_token(&serene), serene.serve());
    let client = Client::new(&daemon, &token);
    let old = ["a", "b", "c"]
        .into_iter()
        .zip(1..)
        .map(|(title, day)| dated(title, day, ""));
    client.add(&site.serve("/old", feed(&old.collect::<Vec<_>>())), "");
    let first = client.get("/entries?limit=2");
    client.add(&site.serve("/new", feed(&[dated("new", 9, "")])), "");

    let cursor = first["next"].as_str().unwrap();
    let last = client.get(&format!("/entries?limit=2&cursor={cursor}"));
    assert_eq!(column(&first["items"], "title"), json!(["c", "b"]));
    assert_eq!(column(&last["items"], "title"), json!(["a"]));
    assert_eq!(last["next"], Value::Null);
    let sweep = client.send(
        "POST",
        "/entries/mark-read",
        json!({"up_to": first["horizon"]}),
    );
    assert_eq!(body(sweep, 200)["marked"], 3);
    assert_eq!(client.titles("read=false"), json!(["new"]));
}
