//! Search, and the upkeep of its index.

use std::fs;

use serde_json::{Value, json};

use super::{Client, body, column, dated, guest_token, owner_token};
use crate::harness::{Publisher, Serene, feed};

#[test]
fn search_follows_new_and_edited_entries_and_subscriptions() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (owner, guest) = (owner_token(&serene), guest_token(&serene));
    let daemon = serene.serve();
    let [owner, guest] = [&owner, &guest].map(|token| Client::new(&daemon, token));
    let kyoto = dated("京都の朝", 2, "<p class=markup>A walk</p><p>at dawn</p>");
    let url = site.serve("/feed", feed(&[dated("Café", 1, "A wlak"), kyoto.clone()]));
    let id = owner.add(&url, "");
    guest.add(
        &site.serve("/theirs", feed(&[dated("Theirs", 3, "A walk")])),
        "",
    );

    guest.finds("walk", json!(["Theirs"]));
    owner.finds("walk", json!(["京都の朝"]));
    owner.finds("CAFE", json!(["Café"]));
    owner.finds("%E4%BA%AC%E9%83%BD", json!(["京都の朝"]));
    owner.finds("markup", json!([]));
    assert_eq!(guest.get("/entries?q=walk&limit=1")["next"], Value::Null);

    site.serve("/feed", feed(&[dated("Café", 1, "A walk"), kyoto]));
    serene.run(&["retry", &url]);
    owner.finds("walk", json!(["京都の朝", "Café"]));
    owner.finds("wlak", json!([]));

    let cafe = &owner.get("/entries?q=cafe&content=true")["items"][0];
    assert_eq!(cafe["content"], "A walk");
    let star = owner.send(
        "PATCH",
        &format!("/entries/{}", cafe["id"]),
        json!({"starred": true}),
    );
    body(star, 200);
    body(
        owner.send("DELETE", &format!("/feeds/{id}"), Value::Null),
        204,
    );
    owner.finds("walk", json!(["Café"]));
    owner.finds("walk&starred=true", json!(["Café"]));
}

#[test]
fn a_search_pages_through_a_filter_that_turns_down_most_hits() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (token, daemon) = (owner_token(&serene), serene.serve());
    let client = Client::new(&daemon, &token);
    let text = |day| if day == 2 { "other" } else { "word" };
    let days: Vec<_> = (1..=30)
        .map(|day| dated(&day.to_string(), day, text(day)))
        .collect();
    client.add(&site.serve("/feed", feed(&days)), "");
    let ids = column(&client.get("/entries?order=oldest")["items"], "id");
    let stars = json!({"ids": ([0, 1, 2, 14, 29].map(|day| &ids[day])), "starred": true});
    body(client.send("PATCH", "/entries", stars), 200);

    let query = "word&starred=true&limit=2";
    client.finds(query, json!(["30", "15"]));
    let first = client.get(&format!("/entries?q={query}"));
    let cursor = first["next"].as_str().unwrap();
    let last = client.get(&format!("/entries?q={query}&cursor={cursor}"));
    assert_eq!(column(&last["items"], "title"), json!(["3", "1"]));
    assert_eq!(last["next"], Value::Null);
}

#[test]
fn an_index_that_is_lost_or_from_another_database_is_rebuilt() {
    let (mut serene, site) = (Serene::new(), Publisher::start());
    let publish = |serene: &Serene, title: &str| {
        let url = site.serve(&format!("/{title}"), feed(&[dated(title, 1, "word")]));
        serene.run(&["add", &url]);
    };
    let (token, index) = (owner_token(&serene), serene.path("data/search"));
    publish(&serene, "first");
    serene.run(&["backup", "backup"]);
    assert!(!index.exists(), "only `serve` keeps an index");

    let daemon = serene.serve();
    Client::new(&daemon, &token).finds("word", json!(["first"]));
    fs::remove_dir_all(&index).unwrap();
    publish(&serene, "second");
    Client::new(&daemon, &token).finds("word", json!(["second", "first"]));
    daemon.stop();

    // The restored data gives the second entry's id to another entry.
    serene.env.insert("SERENE_DATA_DIR", "restored".into());
    serene.run(&["restore", "backup"]);
    publish(&serene, "third");
    fs::rename(&index, serene.path("restored/search")).unwrap();
    let daemon = serene.serve();
    Client::new(&daemon, &token).finds("third", json!(["third"]));
    Client::new(&daemon, &token).finds("second", json!([]));
}
