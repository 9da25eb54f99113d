//! Accounts and tokens.

use serde_json::json;

use crate::harness::{Publisher, Serene, feed, item};

#[test]
fn f1_a_feed_is_fetched_once_for_all_accounts_and_not_after_the_last_leaves() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let url = site.serve("/feed", feed(&[item("a")]));
    serene.run_with_input(&["user", "add", "ann"], "a long password\n");
    serene.run(&["add", &url]);
    assert_eq!(serene.json(&["entries", "--user", "ann"]), json!([]));
    serene.refused(&["why", &url, "--user", "ann"]);
    serene.run(&["add", &url, "--user", "ann"]);
    serene.refresh(&["--all"]);
    assert_eq!(site.count("/feed"), 2);

    serene.run(&["remove", &url]);
    assert_eq!(serene.column(&["entries", "--user", "ann"], "title"), ["a"]);
    serene.run(&["user", "remove", "ann"]);
    serene.refresh(&["--all"]);
    assert_eq!(site.count("/feed"), 2);
    assert!(
        serene
            .refused(&["feeds", "--user", "ann"])
            .contains("no such account")
    );
}

#[test]
fn passwords_are_required_and_the_owner_stays() {
    let serene = Serene::new();
    assert!(
        serene
            .refused(&["user", "add", "ann"])
            .contains("no password")
    );
    let error = serene.shell("echo short | $0 user add ann").is_refused();
    assert!(error.contains("characters"), "{error}");
    serene.refused(&["user", "remove", "owner"]);
    assert_eq!(serene.column(&["user", "list"], "has_password"), [false]);
    serene.run_with_input(&["user", "passwd"], "a long password\r\n");
    assert_eq!(serene.column(&["user", "list"], "has_password"), [true]);
}

#[test]
fn a_token_opens_the_api_until_it_is_revoked() {
    let serene = Serene::new();
    let daemon = serene.serve();
    let bearer = format!(
        "Bearer {}",
        serene.run(&["token", "create", "phone"]).trim_end()
    );
    let status = || {
        daemon
            .get("/api/v1/feeds", &[("Authorization", &bearer)])
            .status
    };
    assert_eq!(status(), 200);
    let listed = &serene.json(&["token", "list"])[0];
    assert_eq!(listed["name"], "phone");
    serene.run(&["token", "revoke", &listed["id"].to_string()]);
    assert_eq!(status(), 401);
}

#[test]
fn what_is_not_found_points_to_the_right_list() {
    let serene = Serene::new();
    let unknown = serene.refused(&["why", "http://127.0.0.1/feed"]);
    assert!(unknown.find("list of feeds").unwrap() < unknown.find("previews").unwrap());
    serene.run_with_input(&["user", "add", "ann"], "a long password\n");
    serene.run(&["token", "create", "--user", "ann"]);
    let id = serene.column(&["token", "list", "--user", "ann"], "id")[0].to_string();
    assert!(
        serene
            .refused(&["token", "revoke", &id])
            .contains("not one of this account's")
    );
}
