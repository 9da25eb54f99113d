//! Full articles.

use super::{PASSWORD, Visitor, install};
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
        Reply::ok(
            "text/html",
            format!("<body><article>{text}<pre>one\n  two</pre></article>"),
        ),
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

#[test]
fn an_article_is_searched_only_for_those_who_asked_for_it() {
    let ((serene, daemon), site) = (install(), Publisher::start());
    serene.run_with_input(&["user", "add", "ann"], PASSWORD);
    let [mut owner, mut ann] = ["owner", "ann"].map(|name| Visitor::signed_in(&daemon, name));
    let entry = subscribe(&mut owner, &site);
    subscribe(&mut ann, &site);
    owner.post("/full-text", &[("on", "true")]);
    let id = entry.trim_start_matches("/entries/");
    let printed = serene.run(&["article", id]);
    assert!(
        printed.contains("island 11") && printed.contains("one\n  two"),
        "{printed}"
    );
    wait_until("the article is searched", || {
        owner.get("/search?q=island").titles() == ["Ferry"]
    });
    assert!(owner.get("/search?q=teaser+-island").titles().is_empty());
    assert!(ann.get("/search?q=island").titles().is_empty());
    assert_eq!(ann.get("/search?q=teaser+-island").titles(), ["Ferry"]);
}

#[test]
fn the_command_line_reads_an_article_without_a_daemon() {
    let ((mut serene, daemon), site) = (install(), Publisher::start());
    let entry = subscribe(&mut Visitor::signed_in(&daemon, "owner"), &site);
    drop(daemon);
    serene.env.insert("SERENE_FULL_TEXT", "on".into());
    let article = serene.json(&["article", entry.trim_start_matches("/entries/")]);
    assert_eq!(article["title"], "Ferry");
    assert!(article["content"].as_str().unwrap().contains("island 11"));
}
