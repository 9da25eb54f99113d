//! Full articles.

use super::{Visitor, install};
use crate::harness::{Publisher, Reply, feed, wait_until};

/// Subscribes to a feed whose one entry links to `/post`, and gives that entry's path.
fn subscribe(owner: &mut Visitor, site: &Publisher) -> String {
    let text = |n| {
        format!(
            "<p>The ferry to island {n} leaves at dawn, and takes two hours in fair weather.</p>"
        )
    };
    let text: String = (0..12).map(text).collect();
    let link = site.serve(
        "/post",
        Reply::ok("text/html", format!("<body><article>{text}</article>")),
    );
    let item = format!(
        "<item><title>Ferry</title><link>{link}</link><description>Teaser</description></item>"
    );
    owner.add(&site.serve("/feed", feed(&[item])));
    format!("/entries/{}", owner.get("/").entry_ids()[0])
}

#[test]
fn a2_articles_are_off_until_the_owner_turns_them_on() {
    let ((_serene, daemon), site) = (install(), Publisher::start());
    let mut owner = Visitor::signed_in(&daemon, "owner");
    let entry = subscribe(&mut owner, &site);
    owner.get(&entry).says(200, "Turn on full articles");
    owner
        .post(&format!("{entry}/article"), &[])
        .says(409, "are off");
    assert!(!owner.get("/bot").body.contains("for its text"));
    owner.post("/full-text", &[("on", "true")]);
    owner.get("/bot").says(200, "for its text");
}

#[test]
fn a1_a_page_read_for_its_image_is_read_once_more_for_its_article() {
    let ((_serene, daemon), site) = (install(), Publisher::start());
    let mut owner = Visitor::signed_in(&daemon, "owner");
    let entry = subscribe(&mut owner, &site);
    wait_until("the page is read for its image", || {
        site.count("/post") == 1
    });
    owner.post("/full-text", &[("on", "true")]);
    wait_until("the article shows", || {
        let page = owner.post(&format!("{entry}/article"), &[("back", &entry)]);
        page.body.contains("island 11")
    });
    owner.post(&format!("{entry}/article"), &[]);
    assert_eq!(site.count("/post"), 2);
    owner
        .get(&format!("{entry}?original=true"))
        .says(200, "Teaser");
    wait_until("the article is searched", || {
        owner.get("/search?q=island").titles() == ["Ferry"]
    });
}

#[test]
fn a1_robots_txt_refuses_an_article() {
    let ((_serene, daemon), site) = (install(), Publisher::start());
    site.robots("User-agent: *\nDisallow: /post");
    let mut owner = Visitor::signed_in(&daemon, "owner");
    let entry = subscribe(&mut owner, &site);
    owner.post("/full-text", &[("on", "true")]);
    owner
        .post(&format!("{entry}/article"), &[("back", &entry)])
        .says(200, "robots.txt");
    assert_eq!(site.count("/post"), 0);
}
