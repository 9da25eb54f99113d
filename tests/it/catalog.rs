//! The Discover catalogue.

use serde_json::json;

use crate::harness::{Publisher, Serene, feed, linked_item};

#[test]
fn d1_a_listed_feed_is_fetched_for_its_first_preview_and_scheduled_once_subscribed() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let url = site.serve("/feed", feed(&[linked_item("a", &site.url("/post"))]));
    serene.run(&["catalog", "add", &url, "--category", "Science"]);
    let listing = json!([{"id": 1, "url": url, "title": "Blog", "category": "Science"}]);
    assert_eq!(serene.json(&["catalog", "list"]), listing);
    assert_eq!(serene.json(&["status"])["entries"], 0);

    for _ in 0..2 {
        assert_eq!(serene.column(&["catalog", "preview", &url], "title"), ["a"]);
    }
    serene.refresh(&["--all"]);
    assert_eq!((site.count("/feed"), site.count("/post")), (2, 0));
    assert!(serene.titles().is_empty());

    serene.run(&["add", &url]);
    serene.run(&["catalog", "remove", "1"]);
    assert_eq!(serene.json(&["catalog", "list"]), json!([]));
    let before = site.count("/feed");
    serene.refresh(&["--all", "--feeds-only"]);
    assert_eq!(
        (site.count("/feed"), serene.titles().len()),
        (before + 1, 1)
    );
}

#[test]
fn d2_an_import_takes_categories_from_folders_and_reports_each_refusal() {
    let (serene, site) = (Serene::new(), Publisher::start());
    site.robots("User-agent: SereneReader\nDisallow: /private\n");
    site.serve("/good", feed(&[]));
    let outline = |path| format!("<outline xmlUrl='{}'/>", site.url(path));
    let outlines = ["/good", "/private", "/missing"].map(outline).concat();
    let opml = format!("<opml><body><outline text='Art'>{outlines}</outline></body></opml>");
    serene.write("list.opml", opml);
    let mut import = serene.start(&["catalog", "import", "list.opml"]);
    assert_eq!(import.succeeds(), "Listed 1 feed (2 skipped)\n");
    let refusals = import.stderr();
    for (path, cause) in [("/private", "robots.txt"), ("/missing", "404")] {
        let is_told = refusals
            .lines()
            .any(|line| line.contains(path) && line.contains(cause));
        assert!(is_told, "{refusals}");
    }
    assert_eq!(serene.column(&["catalog", "list"], "category"), ["Art"]);
}
