//! Preview images and icons.

use serde_json::json;

use crate::harness::{Publisher, Reply, Serene, article, feed, item, linked_item, png};

#[test]
fn p1_a_page_is_read_once_by_the_scheduler_for_all_its_entries() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let page = site.serve("/post", article("/cover.png"));
    let entries = feed(&[linked_item("a", &page), linked_item("b", &page)]);
    serene.run(&["add", &site.serve("/feed", entries)]);
    serene.refresh(&["--feeds-only"]);
    assert_eq!(site.count("/post"), 0);
    assert_eq!(serene.json(&["why", &page])["state"], "queued");
    serene.refresh(&[]);
    serene.refresh(&["--all"]);
    let cover = json!(site.url("/cover.png"));
    assert_eq!(serene.column(&["entries"], "image"), [cover.clone(), cover]);
    assert_eq!((site.count("/post"), site.count("/cover.png")), (1, 0));
}

#[test]
fn f1_s2_a_removed_feed_s_pages_are_dropped_and_a_private_one_is_erased() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let page = site.serve("/post", article("/cover.png"));
    let public = site.serve("/feed", feed(&[linked_item("a", &page)]));
    let private = public.replace("//", "//ann:s3cret@");
    for url in [public, private] {
        serene.run(&["add", &url]);
        assert_eq!(serene.json(&["why", &page])["state"], "queued");
        serene.run(&["remove", &url]);
        serene.refresh(&[]);
        assert_eq!(serene.json(&["status"])["entries"], 1);
    }
    assert_eq!(site.count("/post"), 0);
}

#[test]
fn why_explains_a_missing_preview() {
    let (serene, site) = (Serene::new(), Publisher::start());
    site.robots("User-agent: *\nDisallow: /private\n");
    site.serve("/broken", Reply::status(500));
    let pages = ["/private", "/missing", "/broken"].map(|path| site.url(path));
    let entries = pages.each_ref().map(|page| linked_item(page, page));
    serene.subscribe(&[site.serve("/feed", feed(&entries))]);
    serene.refresh(&[]);
    let rules = pages.map(|page| serene.json(&["why", &page])["rule"].clone());
    assert_eq!(rules, ["R2", "P3", "P4"]);
    assert_eq!((site.count("/private"), site.count("/missing")), (0, 1));
}

#[test]
fn previews_can_be_turned_off() {
    let (serene, site) = (Serene::new(), Publisher::start());
    serene.write("data/serene.toml", "previews = false");
    let page = site.serve("/post", article("/cover.png"));
    serene.subscribe(&[site.serve("/feed", feed(&[linked_item("a", &page)]))]);
    serene.refresh(&[]);
    assert_eq!((serene.titles().len(), site.count("/post")), (1, 0));
}

#[test]
fn c1_c2_icons_are_tried_in_order_and_only_a_first_add_skips_robots() {
    let (added, imported, site) = (Serene::new(), Serene::new(), Publisher::start());
    site.robots("User-agent: *\nDisallow: /\n");
    site.serve("/favicon.ico", Reply::ok("image/x-icon", "<p>Not found"));
    site.serve("/apple-touch-icon.png", png());
    let url = site.serve("/feed", feed(&[item("a")]));
    imported.subscribe(std::slice::from_ref(&url));
    imported.refresh(&[]);
    assert_eq!(imported.column(&["feeds"], "has_icon"), [false]);

    added.run(&["add", &url]);
    assert_eq!(added.column(&["feeds"], "has_icon"), [true]);
    let paths = site.requests("/").into_iter().map(|request| request.path);
    let icons: Vec<_> = paths.filter(|path| path.contains("icon")).collect();
    assert_eq!(icons, ["/favicon.ico", "/apple-touch-icon.png"]);
}

#[test]
fn an_icon_that_hangs_does_not_fail_an_add() {
    let (serene, site) = (Serene::new(), Publisher::start());
    site.stall("/favicon.ico");
    serene.run(&["add", &site.serve("/feed", feed(&[item("a")]))]);
    assert_eq!((serene.titles().len(), site.count("/favicon.ico")), (1, 1));
}
