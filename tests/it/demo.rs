//! `serene demo`.

use std::fs;

use serde_json::Value;

use crate::harness::{Daemon, Serene, wait_until};
use crate::reader::Visitor;

#[test]
fn the_demo_signs_you_in_to_a_stocked_reader_and_leaves_nothing_behind() {
    let mut serene = Serene::new();
    let (real_data, scratch) = (serene.path("data"), serene.path("scratch"));
    fs::create_dir(&scratch).unwrap();
    serene.env.insert("TMPDIR", scratch.display().to_string());
    serene.env.remove("SERENE_ALLOW_NETWORKS");
    let mut process = serene.start(&["demo"]);
    wait_until("the demo is ready", || {
        assert!(process.is_running(), "{}", process.stderr());
        process.stdout().contains("Ctrl-C")
    });
    let welcome = process.stdout();
    let word = |part| {
        welcome
            .split_whitespace()
            .find(|word| word.contains(part))
            .unwrap()
    };

    let origin = word("/bot").trim_end_matches("/bot").to_owned();
    let mut demo = Daemon { process, origin };
    let link = word("http://").strip_prefix(&demo.origin).unwrap();
    let mut visitor = Visitor::new(&demo);
    visitor.get(link);
    visitor.post(link, &[]);
    visitor.get("/").says(200, "Slow Orbit");
    visitor.get("/hidden").says(200, "Sponsored");
    let recipes = visitor.get("/?label=1&show=all");
    for id in recipes.says(200, "A bread").entry_ids() {
        let entry = format!("/entries/{id}");
        let full = visitor.post(&format!("{entry}/article"), &[("back", &entry)]);
        full.says(200, "original=true");
    }

    serene
        .env
        .insert("SERENE_DATA_DIR", word("serene-demo-").to_owned());
    let feeds = serene.json(&["feeds"]);
    for feed in feeds.as_array().unwrap() {
        let expected = match feed["title"].as_str().unwrap() {
            "Busy Signal" => "failing",
            "Walled Garden" => "blocked",
            _ => "ok",
        };
        assert_eq!(feed["state"], expected, "{feed}");
        assert_eq!(feed["has_icon"], expected != "blocked", "{feed}");
        if feed["title"] == "Morning Word" {
            let page = visitor.get(&format!("/feeds/{}", feed["id"]));
            page.says(200, "usually posts around");
        }
        let has_moved = feed["url"].as_str().unwrap().contains("/new/");
        assert_eq!(has_moved, feed["title"] == "Footpath", "{feed}");
    }
    let tidelines = feeds
        .as_array()
        .unwrap()
        .iter()
        .find(|feed| feed["title"] == "Tidelines");
    let previews = serene.column(
        &["entries", tidelines.unwrap()["url"].as_str().unwrap()],
        "image",
    );
    assert!(previews.len() == 3 && previews.iter().all(Value::is_string));
    assert!(
        serene
            .column(&["catalog", "list"], "title")
            .contains(&"Understory".into())
    );
    assert!(
        serene
            .run(&["add", word(".localhost")])
            .contains("Night Train")
    );

    demo.process.signal("HUP");
    demo.process.exits_with(0);
    assert_eq!(fs::read_dir(&scratch).unwrap().count(), 0);
    assert!(!real_data.exists());
}
