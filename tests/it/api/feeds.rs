//! Managing feeds, folders and the catalogue.

use serde_json::{Value, json};

use super::{Client, body, column, dated, guest_token, owner_token, problem};
use crate::harness::{Publisher, Reply, Serene, feed};

#[test]
fn a_feed_is_added_refiled_explained_exported_and_removed() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (token, daemon) = (owner_token(&serene), serene.serve());
    let client = Client::new(&daemon, &token);
    let url = site.serve("/feed", feed(&[dated("One", 1, "")]));
    let path = format!("/feeds/{}", client.add(&url, "Science / Oceans"));
    let edit = |change| {
        let feed = body(client.send("PATCH", &path, change), 200);
        json!([feed["title"], feed["folder"]])
    };

    assert_eq!(
        edit(json!({"title": "Mine"})),
        json!(["Mine", "Science / Oceans"])
    );
    let rename = json!({"name": "Sea"});
    body(
        client.send("PATCH", "/folders/Science%20%2F%20Oceans", rename),
        204,
    );
    let folders = json!([{"name": "Sea", "feeds": 1, "unread": 1}]);
    assert_eq!(client.get("/folders")["items"], folders);
    let opml = client.get("/opml");
    assert_eq!(
        edit(json!({"title": null, "folder": null})),
        json!(["Blog", null])
    );

    let retry = || client.send("POST", &format!("{path}/retry"), json!({}));
    assert_eq!(body(retry(), 200)["attempt"]["ok"], true);
    let again = retry();
    assert!(again.headers.contains_key("retry-after"));
    assert!(problem(again, 429).contains("F10"));
    let why = client.get(&format!("/why?url={url}"));
    assert_eq!(
        column(&why["history"], "lane"),
        json!(["first-add", "scheduled"])
    );

    body(client.send("DELETE", &path, Value::Null), 204);
    assert_eq!(client.get("/feeds")["items"], json!([]));
    let report = client.request("POST", "/api/v1/opml", opml.as_str().unwrap());
    assert_eq!(body(report, 200)["added"], 1);
    assert_eq!(edit(json!({})), json!(["Mine", "Sea"]));
}

#[test]
fn a_page_offers_its_feeds_and_a_failed_check_says_why() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (token, daemon) = (owner_token(&serene), serene.serve());
    let client = Client::new(&daemon, &token);
    let urls = ["/a", "/b"].map(|path| site.serve(path, feed(&[])));
    let link = |url| format!("<link rel=alternate type=application/rss+xml href={url}>");
    let html = format!("<!doctype html>{}{}", link(&urls[0]), link(&urls[1]));
    let page = site.serve("/", Reply::ok("text/html", html));

    let choices = client.send("POST", "/feeds", json!({"url": page, "choose": true}));
    assert_eq!(column(&body(choices, 300)["items"], "url"), json!(urls));
    let missing = client.send("POST", "/feeds", json!({"url": site.url("/none")}));
    assert!(problem(missing, 422).contains("404"));

    client.add(&page, "");
    client.add(&urls[1], "");
    let first = client.get("/feeds?limit=1");
    let cursor = first["next"].as_str().unwrap();
    let last = client.get(&format!("/feeds?limit=1&cursor={cursor}"));
    assert_eq!(
        json!([first["items"][0]["url"], last["items"][0]["url"]]),
        json!(urls)
    );
    assert_eq!(last["next"], Value::Null);
}

#[test]
fn a_guest_previews_and_subscribes_to_what_the_owner_listed() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (owner, guest) = (owner_token(&serene), guest_token(&serene));
    let daemon = serene.serve();
    let [owner, guest] = [&owner, &guest].map(|token| Client::new(&daemon, token));
    let url = site.serve("/feed", feed(&[dated("One", 1, "")]));
    let listed = owner.send("POST", "/catalog", json!({"url": url, "category": "Art"}));
    let path = format!("/catalog/{}", body(listed, 201)["id"]);

    let preview = guest.get(&format!("{path}/entries"));
    assert_eq!(column(&preview["items"], "title"), json!(["One"]));
    let subscribed = guest.send(
        "POST",
        &format!("{path}/subscribe"),
        json!({"folder": "Art"}),
    );
    assert_eq!(body(subscribed, 200)["folder"], "Art");
    let subscribed = |client: &Client| column(&client.get("/catalog")["items"], "subscribed");
    assert_eq!(
        [subscribed(&owner), subscribed(&guest)],
        [json!([false]), json!([true])]
    );
}

#[test]
fn subscribing_from_the_catalogue_counts_as_an_add() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let url = site.serve("/feed", feed(&[]));
    serene.run(&["catalog", "add", &url]);
    let (token, daemon) = (owner_token(&serene), serene.serve());
    let client = Client::new(&daemon, &token);
    let id = client.get("/catalog")["items"][0]["id"].take();
    let subscribe = || client.send("POST", &format!("/catalog/{id}/subscribe"), json!({}));
    let mut answers = std::iter::repeat_with(subscribe).take(60);
    let refusal = answers.find(|answer| answer.status != 200).unwrap();
    assert!(problem(refusal, 429).contains("too quickly"));
    problem(client.send("POST", "/feeds", json!({"url": url})), 429);
}
