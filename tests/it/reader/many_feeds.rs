use super::{Visitor, between, install, post};
use crate::harness::{Publisher, Reply, Response, feed, item};

fn folders(page: &Response) -> Vec<&str> {
    between(&page.body, "data-fold=\"", "\"")
}

#[test]
fn a_folder_takes_its_subfolders_along_and_has_one_spelling() {
    let (_serene, daemon) = install();
    let site = Publisher::start();
    let mut owner = Visitor::signed_in(&daemon, "owner");
    let filed = [
        ("a", "Sea life"),
        ("b", "sea\u{a0}LIFE / Fish"),
        ("c", "Sea lifeboats"),
    ];
    for (name, folder) in filed {
        let url = site.serve(&format!("/{name}"), feed(&[item(name)]));
        owner.post("/add", &[("address", &url), ("folder", folder)]);
    }
    let page = owner.get("/?folder=Sea+life");
    assert_eq!(page.titles(), ["b", "a"]);
    assert_eq!(
        between(&page.body, "\"folder:Sea life\" data-count=\"", "\"")[0],
        "2"
    );

    let renamed = owner.post("/folder?name=Sea+life", &[("to", "SEA LIFE")]);
    assert_eq!(
        folders(&renamed),
        ["SEA LIFE", "SEA LIFE / Fish", "Sea lifeboats"]
    );
    let removed = owner.post("/folder?name=SEA+LIFE", &[("to", "")]);
    assert_eq!(folders(&removed), ["Fish", "Sea lifeboats"]);

    for (path, category) in [("/a", "Good food"), ("/b", "good\u{a0}Food")] {
        owner.post(
            "/discover",
            &[("address", &site.url(path)), ("category", category)],
        );
    }
    assert_eq!(
        owner
            .get("/discover")
            .body
            .matches("<bdi>Good food<")
            .count(),
        2
    );
}

#[test]
fn leaving_is_undone_with_every_mark_even_if_the_feed_is_dead() {
    let (serene, daemon) = install();
    let site = Publisher::start();
    let mut owner = Visitor::signed_in(&daemon, "owner");
    let plain = owner.add(&site.serve(
        "/plain",
        feed(&[post("A", 2, "", ""), post("B", 1, "", "")]),
    ));
    let private = owner.add(
        &site
            .serve("/private", feed(&[]))
            .replace("//", "//ann:secret@"),
    );
    let mark = format!("/entries/{}/mark", owner.get("/").entry_ids()[0]);
    owner.post(&mark, &[("read", "true")]);
    let with = |action| {
        [
            ("feed", &*plain),
            ("feed", &*private),
            ("do", action),
            ("folder", "Old"),
        ]
    };
    owner
        .post("/feeds", &with("move"))
        .says(200, "Moved 2 feeds");

    for (action, paused) in [("pause", 2), ("resume", 0)] {
        owner.post("/feeds", &with(action));
        assert_eq!(owner.get("/feeds").body.matches(">Paused<").count(), paused);
    }

    site.serve("/plain", Reply::status(500));
    let left = owner.post("/feeds", &with("leave"));
    assert!(
        left.says(200, "from 1 feed. Not from 1 with a password")
            .titles()
            .is_empty()
    );
    owner.post("/undo", &[("ticket", left.field("ticket"))]);
    assert_eq!(owner.get("/?folder=Old").titles(), ["B"]);

    // Nor does the first good fetch treat the reader as a newcomer.
    site.serve("/plain", feed(&[post("C", 3, "", "")]));
    owner.post("/feeds", &with("retry")).says(200, "Fetched: ");
    serene.refresh(&["--all"]);
    assert_eq!(owner.get("/").titles(), ["C", "B"]);
    owner
        .get(&format!("/feeds/{private}"))
        .says(200, "cannot be undone");
}

#[test]
fn silent_and_unread_feeds_are_found_and_so_is_what_was_read() {
    let (_serene, daemon) = install();
    let site = Publisher::start();
    let mut owner = Visitor::signed_in(&daemon, "owner");
    let old = post("Old", 1, "", "").replace("2026", "2020");
    let silent = owner.add(&site.serve("/silent", feed(&[old])));
    let busy = owner.add(&site.serve("/busy", feed(&[item("Now")])));
    let list = owner.get("/");
    let mut listed = |only: &str| {
        let page = owner.get(&format!("/feeds?only={only}"));
        between(&page.body, "name=\"feed\" value=\"", "\"").join(" ")
    };
    assert_eq!(listed("silent"), silent);

    let read = |at: usize| format!("/entries/{}/mark", list.entry_ids()[at]);
    owner.post(&read(0), &[("read", "true")]);
    owner.post("/mark-read", &[("up_to", list.field("up_to"))]);
    let unopened = owner.get("/feeds?only=unopened");
    assert_eq!(unopened.says(200, "1 Jan 2020").field("feed"), silent);
    assert!(!unopened.body.contains(&format!("href=\"/feeds/{busy}\"")));
    assert_eq!(owner.get("/?show=recent").titles(), ["Now"]);
    owner.post(&read(1), &[("read", "true")]);
    assert_eq!(owner.get("/?show=recent").titles(), ["Old", "Now"]);
}
