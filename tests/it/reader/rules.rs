//! Rules, labels and saved searches.

use super::{Visitor, between, install, post};
use crate::harness::{Publisher, feed};

#[test]
fn a_rule_is_previewed_saved_and_removed() {
    let ((_serene, daemon), site) = (install(), Publisher::start());
    let mut owner = Visitor::signed_in(&daemon, "owner");
    let posts = [
        post("Socks", 1, "", "<category>Ads</category>"),
        post("Tides", 2, "", ""),
    ];
    owner.add(&site.serve("/feed", feed(&posts)));
    let socks = owner.get("/").entry_ids()[1].to_owned();
    let suggested = owner.get(&format!("/entries/{socks}")).link("/rules?q=");
    owner
        .get(&suggested)
        .says(200, "Hides 1 of 2")
        .says(200, "Socks");
    assert_eq!(owner.get("/").titles(), ["Tides", "Socks"]);

    owner.post("/rules", &[("q", "(ads")]).says(422, "bracket");
    owner
        .post("/rules", &[("q", "category:ads")])
        .says(200, "changed 1 entry");
    assert_eq!(owner.get("/").titles(), ["Tides"]);
    owner
        .get("/hidden")
        .says(200, "Socks")
        .says(200, "category:ads");
    owner.post("/rules/1/remove", &[]);
    assert_eq!(owner.get("/").titles(), ["Tides", "Socks"]);
}

#[test]
fn labels_and_saved_searches_are_lists_in_the_sidebar() {
    let ((_serene, daemon), site) = (install(), Publisher::start());
    let mut owner = Visitor::signed_in(&daemon, "owner");
    owner.add(&site.serve(
        "/feed",
        feed(&[post("Ferry", 1, "", ""), post("Tides", 2, "", "")]),
    ));
    let ferry = owner.get("/").entry_ids()[1].to_owned();
    let labelling = [("name", "<b>Trips"), ("on", "true")];
    let page = owner.post(&format!("/entries/{ferry}/labels"), &labelling);
    assert!(!page.body.contains("<b>Trips"));
    assert_eq!(owner.get(&page.link("/?label=")).titles(), ["Ferry"]);

    let saved = owner.post("/searches", &[("name", "Sea"), ("q", "tide*")]);
    assert_eq!(saved.titles(), ["Tides"]);
    let counts = between(&saved.body, "data-counts=\"saved:1\" data-count=\"", "\"");
    assert_eq!(counts, ["1", "1"]);
    owner.post(
        &saved.link("/mark-read"),
        &[("up_to", saved.field("up_to"))],
    );
    assert_eq!(owner.get("/").titles(), ["Ferry"]);
    owner
        .get("/search?q=label:none")
        .says(200, "You have no label");
}
