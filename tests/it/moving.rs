//! Moving in from other readers, and out again. The readers of each format are tested in `core`.

use serde_json::{Value, json};

use crate::harness::{Publisher, Reply, Serene, feed, linked_item};

/// 2 March 2026.
const WHEN: i64 = 1_772_445_600;

pub fn titles(serene: &Serene, flags: &[&str]) -> Vec<String> {
    let titles = serene.column(&[&["entries"], flags].concat(), "title");
    let mut titles: Vec<String> = serde_json::from_value(titles.into()).unwrap();
    titles.sort();
    titles
}

pub fn id_of(serene: &Serene, title: &str) -> String {
    let entries = serene.json(&["entries"]);
    let mut entries = entries.as_array().unwrap().iter();
    entries.find(|entry| entry["title"] == title).unwrap()["id"].to_string()
}

pub fn add_guest(serene: &Serene) {
    serene.run_with_input(&["user", "add", "guest"], "a long enough password\n");
}

fn link(name: &str) -> String {
    format!("https://blog.example/{name}")
}

/// A feed whose entries are dated [`WHEN`], and have images, so that no page is fetched.
pub fn blog(names: &[&str]) -> Reply {
    let more = "<pubDate>2026-03-02T10:00:00Z</pubDate><enclosure url='https://blog.example/a.png'/></item>";
    let item =
        |name: &&str| linked_item(name, &(link(name) + "?utm_source=rss")).replace("</item>", more);
    feed(&Vec::from_iter(names.iter().map(item)))
}

fn opml(url: &str) -> String {
    format!("<opml><body><outline text='Blog' xmlUrl='{url}'/></body></opml>")
}

/// An entry as FreshRSS exports it.
fn exported(name: &str, feed: &str, tags: &[&str]) -> Value {
    let tags = Vec::from_iter(tags.iter().map(|tag| match tag.strip_prefix('#') {
        Some(label) => format!("user/-/label/{label}"),
        None => format!("user/-/state/com.google/{tag}"),
    }));
    json!({"guid": name, "title": name, "published": WHEN, "alternate": [{"href": link(name)}],
        "content": {"content": format!("Saved {name}")}, "origin": {"feedUrl": feed}, "categories": tags})
}

#[test]
fn stars_find_their_entries_in_whichever_order_things_come() {
    let site = Publisher::start();
    let url = site.serve("/feed", blog(&["new", "by-id", "by-link", "unread"]));
    let mut by_id = exported("by-id", &url, &["starred", "read"]);
    by_id["alternate"] = json!([]);
    let stars = json!({"items": [
        by_id,
        exported("unread", &url, &["starred", "unread"]),
        exported("dropped", &url, &["unread"]),
        exported("orphan", &site.url("/left"), &["starred", "read"]),
    ]});
    let feedbin =
        json!([{"title": "by-link", "url": link("by-link"), "published": "2026-03-02T10:00:00Z"}]);
    let (list, entries) = (
        &["import", "feeds"][..],
        &["import", "stars", "feedbin"][..],
    );
    let refresh = &["refresh", "--feeds-only"][..];
    for order in [
        [list, refresh, entries],
        [list, entries, refresh],
        [entries, list, refresh],
        [entries, &["add", &url], list],
    ] {
        let serene = Serene::new();
        serene.write("feeds", opml(&url));
        serene.write("stars", stars.to_string());
        serene.write("feedbin", feedbin.to_string());
        order.iter().for_each(|step| drop(serene.run(step)));
        assert_eq!(
            titles(&serene, &[]),
            ["by-id", "by-link", "dropped", "new", "unread"],
            "{order:?}"
        );
        assert_eq!(
            titles(&serene, &["--starred"]),
            ["by-id", "by-link", "orphan", "unread"],
            "{order:?}"
        );
        assert_eq!(
            titles(&serene, &["--unread"]),
            ["dropped", "new", "unread"],
            "{order:?}"
        );
        assert_eq!(serene.json(&["status"])["entries"], 6, "{order:?}");
    }
    assert_eq!(site.count("/left"), 0);
}

#[test]
fn imported_entries_are_one_account_s_and_a_second_import_changes_nothing() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let url = site.serve("/feed", blog(&["kept"]));
    let stars = ["kept", "dropped"].map(|name| exported(name, &url, &["starred", "read", "#Sea"]));
    serene.write("feeds", opml(&url));
    serene.write("stars", json!(stars).to_string());
    add_guest(&serene);
    let import = || serene.run(&["import", "feeds", "stars", "--user", "guest"]);
    assert_eq!(
        import(),
        "Imported 1 feed\nImported 2 entries (2 starred, 2 labelled)\n"
    );
    let held = serene.column(&["entries", "--user", "guest"], "id");
    serene.refresh(&["--feeds-only"]);
    serene.run(&["add", &url]);
    assert_eq!(
        (serene.titles(), titles(&serene, &["--starred"]).len()),
        (vec!["kept".into()], 0)
    );

    // An id from before the feed delivered its own copy still leads to the entry.
    let [one, other] = [0, 1].map(|at| held[at].to_string());
    assert!(
        serene
            .refused(&["mark", &one, &other, "--read"])
            .contains("no entry")
    );
    serene.run(&[
        "mark", &one, &other, "--unstar", "--unread", "--user", "guest",
    ]);
    assert_eq!(
        import(),
        "Imported 0 feeds (1 already there)\nImported 0 entries (2 already there)\n"
    );
    assert_eq!(
        titles(&serene, &["--unread", "--user", "guest"]),
        ["dropped", "kept"]
    );
    assert!(titles(&serene, &["--starred", "--user", "guest"]).is_empty());
    serene.run(&["check"]);
    serene.run(&["user", "remove", "guest"]);
    assert_eq!(serene.json(&["status"])["entries"], 1);
}

#[test]
fn episodes_that_share_a_link_keep_their_own_marks() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let episode = |name: &str| linked_item(name, &link("podcast"));
    let url = site.serve("/feed", feed(&[episode("three"), episode("two")]));
    let star = |name| json!({"title": name, "link": link("podcast"), "feed_url": url, "marked": 1});
    serene.write("feeds", opml(&url));
    serene.write(
        "stars",
        json!({"articles": [star("one"), star("two")]}).to_string(),
    );
    serene.run(&["import", "feeds", "stars"]);
    serene.refresh(&["--feeds-only"]);
    assert_eq!(serene.titles(), ["one", "three", "two"]);
    assert_eq!(titles(&serene, &["--starred"]), ["one", "two"]);
}

#[test]
fn what_is_older_than_the_move_can_be_marked_as_read_before_or_after_the_first_fetch() {
    let site = Publisher::start();
    for is_fetched in [false, true] {
        let (serene, url) = (Serene::new(), site.serve("/feed", blog(&["old", "unread"])));
        serene.write("feeds", opml(&url));
        serene.write(
            "unread",
            json!([exported("unread", &url, &["unread"])]).to_string(),
        );
        let mut first = serene.start(&["import", "feeds", "unread"]);
        first.succeeds();
        assert!(first.stderr().contains("--mark-read"));
        if is_fetched {
            serene.refresh(&["--feeds-only"]);
        }
        serene.run(&["import", "feeds", "unread", "--mark-read"]);
        serene.refresh(&["--feeds-only"]);
        site.serve("/feed", blog(&["back-dated", "old", "unread"]));
        serene.refresh(&["--feeds-only", "--all"]);
        assert_eq!(titles(&serene, &["--unread"]), ["back-dated", "unread"]);
    }
}

#[test]
fn one_damaged_file_keeps_the_others_from_changing_anything() {
    let serene = Serene::new();
    serene.write("feeds", opml("https://blog.example/feed"));
    serene.write(
        "stars",
        &json!([exported("a", "", &["starred"])]).to_string()[..60],
    );
    assert!(
        serene
            .refused(&["import", "feeds", "stars"])
            .contains("stars: the file is damaged")
    );
    assert_eq!(serene.json(&["feeds"]), json!([]));
}

#[test]
fn o1_a_running_miniflux_is_read_page_by_page_with_its_token() {
    let (serene, site, miniflux) = (Serene::new(), Publisher::start(), Publisher::on_host(2));
    let url = site.serve("/feed", blog(&["archived", "star", "unread", "advert"]));
    let source = json!({"feed_url": url, "title": "Mine", "checked_at": "2026-03-03T00:00:00Z", "blocklist_rules": "^adv"});
    let paused =
        json!({"feed_url": site.url("/paused"), "disabled": true, "scraper_rules": "main"});
    let answer = |path: &str, body: Value| {
        miniflux.serve(path, Reply::ok("application/json", body.to_string()))
    };
    let entry = |id: u64, name, status, starred| {
        json!({"id": id, "title": name, "url": link(name), "published_at": "2026-03-02T10:00:00Z",
            "status": status, "starred": starred, "feed": source})
    };
    let list =
        |name, after| format!("/rss/v1/entries?{name}&limit=250&order=id&direction=asc{after}");
    answer("/rss/v1/me", json!({"block_filter_entry_rules": ""}));
    answer("/rss/v1/feeds", json!([source, paused]));
    answer(
        &list("starred=true", ""),
        json!({"total": 2, "entries": [entry(1, "star", "read", true)]}),
    );
    answer(
        &list("starred=true", "&after_entry_id=1"),
        json!({"total": 1, "entries": [entry(2, "dropped", "read", true)]}),
    );
    answer(
        &list("status=unread", ""),
        json!({"total": 1, "entries": [entry(3, "unread", "unread", false)]}),
    );
    answer(&list("status=read", ""), json!({"total": 0, "entries": []}));

    serene.run_with_input(
        &["import", "--from", "miniflux", &miniflux.url("/rss/")],
        "secret\n",
    );
    serene.refresh(&["--feeds-only", "--all"]);
    assert_eq!(serene.titles(), ["archived", "dropped", "star", "unread"]);
    assert_eq!(titles(&serene, &["--starred"]), ["dropped", "star"]);
    assert_eq!(titles(&serene, &["--unread"]), ["unread"]);
    let asked = miniflux.requests("/");
    assert!(
        asked.len() == 6
            && asked
                .iter()
                .all(|request| request.headers["x-auth-token"] == "secret")
    );
    assert_eq!(site.count("/paused"), 0);

    miniflux.serve(
        "/moved/v1/me",
        Reply::status(302).header("Location", &site.url("/elsewhere")),
    );
    let script = format!(
        "echo secret | $0 import --from miniflux {}",
        miniflux.url("/moved")
    );
    assert!(
        serene
            .shell(&script)
            .is_refused()
            .contains("follows no redirect")
    );
    assert_eq!(site.count("/elsewhere"), 0);
}

#[test]
fn an_export_of_everything_gives_the_same_account_elsewhere() {
    let (serene, other, site) = (Serene::new(), Serene::new(), Publisher::start());
    let (url, quiet) = (
        site.serve("/feed", blog(&["a", "b", "c"])),
        site.serve("/quiet", blog(&["d"])),
    );
    serene.run(&["add", &url, "--folder", "R&D", "--title", "Mine"]);
    serene.run(&["add", &quiet]);
    serene.run(&["edit", &quiet, "--pause", "--keep-out-of-unread"]);
    serene.run(&["mark", &id_of(&serene, "a"), "--star", "--read"]);
    serene.write(
        "stars",
        json!([exported("orphan", &site.url("/left"), &["starred", "#Sea"])]).to_string(),
    );
    serene.run(&["import", "stars"]);
    serene.run(&["rule", "add", "feed:1 title:c", "--then", "hide"]);
    site.serve("/feed", blog(&["b", "c"]));

    let archive = other.path("all.zip");
    serene
        .shell(&format!("$0 export --all > {}", archive.display()))
        .succeeds();
    assert!(
        other
            .run(&["import", "all.zip"])
            .contains("5 entries (2 starred, 3 unread, 1 labelled)")
    );
    other.refresh(&["--feeds-only"]);
    let state = |serene: &Serene| {
        let feeds = [
            "url",
            "title",
            "folder",
            "paused",
            "keep_out_of_unread",
            "entries",
            "unread",
        ];
        let lists = [&[][..], &["--starred"], &["--unread"]];
        (
            feeds.map(|field| serene.column(&["feeds"], field)),
            lists.map(|flags| titles(serene, flags)),
        )
    };
    assert_eq!(state(&other), state(&serene));
    assert_eq!(other.titles(), ["a", "b", "d"]);
    assert_eq!(site.count("/quiet"), 1);
}
