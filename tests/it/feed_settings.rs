//! A feed's own settings: its address and password, a pause, and its place in Unread.

use crate::harness::{Publisher, Reply, Serene};
use crate::moving::{add_guest, blog, id_of, titles};

fn refresh(serene: &Serene) {
    serene.refresh(&["--all", "--feeds-only"]);
}

#[test]
fn an_address_changes_for_one_account_and_back_without_loss() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (old, new) = (
        site.serve("/old", blog(&["b", "a"])),
        site.serve("/new", blog(&["c", "b"])),
    );
    add_guest(&serene);
    serene.run(&["add", &old, "--title", "Mine"]);
    serene.run(&["add", &old, "--user", "guest"]);
    let held = id_of(&serene, "b");
    serene.run(&["mark", &held, "--read", "--star"]);
    assert!(
        serene
            .refused(&["edit", &old, "--url", &site.url("/none"), "--title", "Lost"])
            .contains("404")
    );

    assert!(
        serene
            .run(&["edit", &old, "--url", &new])
            .contains("is Mine")
    );
    site.serve("/old", blog(&["later", "b"]));
    refresh(&serene);
    assert_eq!(serene.titles(), ["a", "b", "c"]);
    assert_eq!(titles(&serene, &["--user", "guest"]), ["a", "b", "later"]);
    serene.run(&["remove", &old, "--user", "guest"]);
    assert_eq!(titles(&serene, &["--unread"]), ["a", "c"]);
    assert_eq!(titles(&serene, &["--starred"]), ["b"]);

    serene.run(&["edit", &new, "--url", &old]);
    assert_eq!(serene.titles(), ["a", "b", "c", "later"]);
    assert_eq!(titles(&serene, &["--unread"]), ["a", "c", "later"]);
    serene.run(&["mark", &held, "--unstar"]);
    assert!(titles(&serene, &["--starred"]).is_empty());
    let before = site.count("/new");
    refresh(&serene);
    assert_eq!(site.count("/new"), before);
    serene.run(&["check"]);
}

#[test]
fn s2_a_new_password_is_checked_and_none_goes_to_another_origin() {
    let (serene, site, elsewhere) = (Serene::new(), Publisher::start(), Publisher::on_host(2));
    let url = site.serve("/feed", blog(&["a"]));
    serene.run(&["add", &url.replace("://", "://ann:old@")]);
    serene.run(&["mark", &id_of(&serene, "a"), "--read"]);
    let moved = site.serve("/moved", blog(&["b"]));
    let said = serene.run_with_input(&["edit", &url, "--password"], "50% n@w\n");
    serene.run(&["edit", &url, "--url", &moved]);
    // `ann:50% n@w`
    assert_eq!(
        site.requests("/moved")[0].headers["authorization"],
        "Basic YW5uOjUwJSBuQHc="
    );
    assert!(!said.contains("ann"));

    serene.run(&[
        "edit",
        &moved,
        "--url",
        &elsewhere.serve("/feed", blog(&["b"])),
    ]);
    assert!(
        !elsewhere.requests("/feed")[0]
            .headers
            .contains_key("authorization")
    );
    assert_eq!(
        (serene.titles(), titles(&serene, &["--unread"])),
        (vec!["a".into(), "b".into()], vec!["b".into()])
    );
}

#[test]
fn f1_a_paused_feed_keeps_its_entries_takes_no_more_and_is_fetched_only_for_others() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let url = site.serve("/feed", blog(&["a"]));
    serene.run(&["add", &url]);
    serene.run(&["edit", &url, "--pause"]);
    site.serve("/feed", blog(&["b"]));
    refresh(&serene);
    assert_eq!(
        (site.count("/feed"), serene.titles()),
        (1, vec!["a".into()])
    );
    assert!(serene.refused(&["retry", &url]).contains("paused"));

    add_guest(&serene);
    serene.run(&["add", &url, "--user", "guest"]);
    assert_eq!(serene.titles(), ["a"]);
    serene.run(&["remove", &url, "--user", "guest"]);
    refresh(&serene);
    assert_eq!(site.count("/feed"), 2);

    site.serve("/feed", Reply::status(500));
    serene.run(&["edit", &url, "--resume"]);
    assert_eq!(serene.titles(), ["a"]);
    site.serve("/feed", blog(&["c", "b"]));
    refresh(&serene);
    assert_eq!(titles(&serene, &["--unread"]), ["a", "b", "c"]);
}

#[test]
fn retrying_all_failing_feeds_passes_over_the_paused() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let url = site.serve("/feed", blog(&["a"]));
    serene.run(&["add", &url]);
    site.serve("/feed", Reply::status(500));
    refresh(&serene);
    serene.run(&["edit", &url, "--pause"]);
    assert!(serene.run(&["retry"]).contains("No feed is failing"));
}

#[test]
fn a_feed_that_is_kept_out_of_unread_shows_only_under_itself() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let busy = site.serve("/busy", blog(&["noise"]));
    serene.run(&["add", &busy, "--folder", "Loud"]);
    serene.run(&["add", &site.serve("/calm", blog(&["news"]))]);
    serene.run(&["edit", &busy, "--keep-out-of-unread"]);
    assert_eq!(titles(&serene, &["--unread"]), ["news"]);
    assert_eq!(
        titles(&serene, &["--unread", "--folder", "Loud"]),
        ["noise"]
    );
    serene.run(&["edit", &busy, "--show-in-unread"]);
    assert_eq!(titles(&serene, &["--unread"]), ["news", "noise"]);
}
