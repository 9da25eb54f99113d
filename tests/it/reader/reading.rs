use super::{Visitor, between, install, post};
use crate::harness::{Publisher, feed, item, wait_until};

#[test]
fn entries_are_read_and_starred_with_forms_alone() {
    let (_serene, daemon) = install();
    let site = Publisher::start();
    let audio = format!(
        r#"<enclosure url="{}" type="audio/mpeg"/>"#,
        site.url("/talk.mp3")
    );
    let posts = [
        post("New", 2, "<p>Fresh <em>words</em></p>", &audio),
        post("Old", 1, "Stale", ""),
    ];
    let mut owner = Visitor::signed_in(&daemon, "owner");
    owner.add(&site.serve("/feed", feed(&posts)));

    let list = owner.get("/");
    let new = format!("/entries/{}", list.entry_ids()[0]);
    owner
        .get(&new)
        .says(200, "Fresh <em>words</em>")
        .says(200, "<audio controls");
    assert_eq!(
        owner.get("/").titles(),
        ["New", "Old"],
        "a GET marks nothing"
    );

    owner.post(&format!("{new}/next"), &[]).says(200, "Stale");
    assert_eq!(owner.get("/").titles(), ["Old"]);
    let starred = owner.post(
        &format!("{new}/mark"),
        &[("starred", "true"), ("back", "/?show=starred")],
    );
    assert_eq!(starred.titles(), ["New"]);
    let unread = owner.post(&format!("{new}/mark"), &[("read", "false"), ("back", "/")]);
    assert_eq!(unread.titles(), ["New", "Old"]);
}

#[test]
fn later_arrivals_neither_disturb_paging_nor_get_marked_unseen() {
    let (serene, daemon) = install();
    let site = Publisher::start();
    let mut posts: Vec<String> = (0..60)
        .map(|n| post(&format!("P{n}"), 1 + n % 3, "", ""))
        .collect();
    let mut owner = Visitor::signed_in(&daemon, "owner");
    owner.add(&site.serve("/feed", feed(&posts)));
    let first = owner.get("/");

    posts.push(post("Latecomer", 9, "", ""));
    site.serve("/feed", feed(&posts));
    serene.refresh(&["--all"]);
    let second = owner.get(&first.link("/?after="));
    let mut seen = [first.titles(), second.titles()].concat();
    assert_eq!(seen.len(), 60);
    seen.sort();
    seen.dedup();
    assert_eq!(seen.len(), 60);

    let left = owner.post("/mark-read", &[("up_to", second.field("up_to"))]);
    assert_eq!(left.says(200, "Marked 60 entries").titles(), ["Latecomer"]);
}

#[test]
fn a_folder_shows_and_marks_its_own_feeds() {
    let (_serene, daemon) = install();
    let site = Publisher::start();
    let mut owner = Visitor::signed_in(&daemon, "owner");
    owner.add(&site.serve("/loose", feed(&[post("Loose", 1, "", "")])));
    let filed = site.serve("/filed", feed(&[post("Filed", 1, "", "")]));
    let page = owner.post("/add", &[("address", &filed), ("folder", "Q&A / 日本+?")]);

    let folder = owner.get(&page.link("/?folder="));
    assert_eq!(folder.titles(), ["Filed"]);
    assert_eq!(
        between(&folder.body, "data-counts=\"all\" data-count=\"", "\""),
        ["2"]
    );
    owner
        .post(
            &folder.link("/mark-read"),
            &[("up_to", folder.field("up_to"))],
        )
        .says(200, "caught up");
    assert_eq!(owner.get("/").titles(), ["Loose"]);
}

#[test]
fn search_finds_words_in_any_script() {
    let (_serene, daemon) = install();
    let site = Publisher::start();
    let posts = [
        post("Tides", 1, "The moon pulls the sea", ""),
        post("Tokyo", 2, "東京の天気は晴れ", ""),
    ];
    let mut owner = Visitor::signed_in(&daemon, "owner");
    owner.add(&site.serve("/feed", feed(&posts)));
    wait_until("the entry is found", || {
        owner.get("/search?q=moon").titles() == ["Tides"]
    });
    assert_eq!(
        owner.get("/search?q=%E5%A4%A9%E6%B0%97").titles(),
        ["Tokyo"]
    );
    owner
        .get("/search?q=%22%3E%3Cb%3E")
        .says(200, "Nothing found")
        .says(200, "&#34;&#62;&#60;b");
}

#[test]
fn older_entries_and_those_above_are_marked_and_that_is_undone() {
    let (_serene, daemon) = install();
    let site = Publisher::start();
    let posts = [item("Today"), post("B", 2, "", ""), post("C", 1, "", "")];
    let mut owner = Visitor::signed_in(&daemon, "owner");
    owner.add(&site.serve("/feed", feed(&posts)));
    let list = owner.get("/");
    let up_to = ("up_to", list.field("up_to"));

    let left = owner.post("/mark-read", &[up_to, ("days", "1")]);
    assert_eq!(left.titles(), ["Today"]);
    let ticket = [("ticket", left.field("ticket"))];
    assert_eq!(owner.post("/undo", &ticket).titles(), ["Today", "B", "C"]);
    owner.post("/undo", &ticket).says(200, "no longer");

    let above = format!("/entries/{}/above", list.entry_ids()[1]);
    assert_eq!(owner.post(&above, &[up_to]).titles(), ["B", "C"]);
    let oldest = owner.post(
        "/settings/appearance",
        &[("order", "oldest"), ("back", "/")],
    );
    assert_eq!(oldest.titles(), ["C", "B"]);
    assert_eq!(owner.post(&above, &[up_to]).titles(), ["B"]);
}

#[test]
fn no_image_loads_until_it_is_asked_for() {
    let (_serene, daemon) = install();
    let site = Publisher::start();
    let image = site.url("/image");
    let html = format!(
        r#"<picture><source media="(width > 1px)" srcset="{image}"><img alt="a > b" src="{image}"></picture>
        <video title="<" poster="{image}" src="{}"></video><p>img src="text"</p>"#,
        site.url("/film")
    );
    let mut owner = Visitor::signed_in(&daemon, "owner");
    owner.add(&site.serve("/feed", feed(&[post("Pictures", 1, &html, "")])));
    let list = owner.post(
        "/settings/appearance",
        &[("images", "asked"), ("back", "/")],
    );
    let path = format!("/entries/{}", list.entry_ids()[0]);
    let loads = |page: &str| {
        let count = |name| page.matches(&format!(" {name}=\"{image}")).count();
        ["src", "srcset", "poster"].map(count)
    };
    assert_eq!(loads(&list.body), [0; 3]);
    assert_eq!(
        loads(&owner.get(&path).says(200, r#"img src="text""#).body),
        [0; 3]
    );
    assert_eq!(
        loads(&owner.get(&format!("{path}?images=true")).body),
        [1; 3]
    );
}
