//! Rules, labels and saved searches, through the API and the command line.

use serde_json::{Value, json};

use super::{Client, body, column, dated, guest_token, owner_token, problem};
use crate::harness::{Publisher, Serene, feed, wait_until};

fn news(titles: &[&str]) -> Vec<String> {
    (1..)
        .zip(titles)
        .map(|(day, title)| dated(title, day, "Words"))
        .collect()
}

#[test]
fn the_daemon_applies_a_rule_to_stored_and_new_entries() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (owner, guest) = (owner_token(&serene), guest_token(&serene));
    let daemon = serene.serve();
    let [owner, guest] = [&owner, &guest].map(|token| Client::new(&daemon, token));
    let url = site.serve("/feed", feed(&news(&["Ad: socks", "Tides"])));
    let id = owner.add(&url, "");
    guest.add(&url, "");

    let rule = json!({"query": "title:/^ad:/", "then": "hide"});
    let preview = body(owner.send("POST", "/rules/preview", rule.clone()), 200);
    assert_eq!(
        (&preview["matches"], &preview["entries"]),
        (&json!(1), &json!(2))
    );
    assert_eq!(column(&preview["samples"], "title"), json!(["Ad: socks"]));
    let rule = body(owner.send("POST", "/rules", rule), 201)["id"].take();

    site.serve(
        "/feed",
        feed(&news(&["Ad: socks", "Tides", "Ad: hats", "Ferry"])),
    );
    body(
        owner.send("POST", &format!("/feeds/{id}/retry"), Value::Null),
        200,
    );
    wait_until("the new entries are judged", || {
        owner.titles("") == json!(["Ferry", "Tides"])
    });
    let hidden = owner.get("/entries?hidden=true");
    assert_eq!(
        column(&hidden["items"], "hidden_by"),
        json!([[rule], [rule]])
    );
    assert_eq!(column(&owner.get("/rules")["items"], "matches"), json!([2]));

    let path = format!("/rules/{rule}");
    problem(guest.send("DELETE", &path, Value::Null), 404);
    body(owner.send("DELETE", &path, Value::Null), 204);
    assert_eq!(owner.titles("read=false"), guest.titles(""));

    let doubtful = json!({"query": "is:new", "then": "hide"});
    assert!(problem(owner.send("POST", "/rules", doubtful), 400).contains("is:unread"));
    assert!(
        owner.get("/entries?q=folder:none")["hint"]
            .as_str()
            .unwrap()
            .contains("no folder")
    );
}

#[test]
fn commands_keep_labels_and_saved_searches_without_a_daemon() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let list = |arguments: &[&str], field| {
        let output = serene.run(&[arguments, &["--json"]].concat());
        column(&serde_json::from_str(&output).unwrap(), field)
    };
    serene.run(&["rule", "add", "c++", "--then", "label:Code"]);
    serene.run(&["search", "save", "Plain", "is:any -label:code"]);
    serene.run(&[
        "add",
        &site.serve("/feed", feed(&news(&["C", "C++", "Tides"]))),
    ]);
    assert_eq!(list(&["entries"], "labels"), json!([[], ["Code"], []]));
    assert_eq!(list(&["entries", "--search", "c"], "title"), json!(["C"]));

    let c = list(&["entries", "--search", "c"], "id")[0].to_string();
    serene.run(&["label", "add", "code", &c]);
    assert_eq!(
        list(&["entries", "--saved", "plain"], "title"),
        json!(["Tides"])
    );
    assert_eq!(list(&["label", "list"], "unread"), json!([2]));
    serene.run(&["label", "delete", "Code"]);
    assert_eq!(list(&["rule", "list"], "id"), json!([]));
    assert_eq!(list(&["search", "list"], "unread"), json!([3]));
}
