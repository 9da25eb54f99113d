//! Managing feeds and accounts, with forms that must do no harm by accident.

use super::driver::{Browser, ENTER};
use super::{Scene, TITLES, UNREAD, three_posts};
use crate::harness::{Publisher, Reply, feed};
use crate::reader::{PASSWORD, post};

#[test]
#[ignore = "needs chromedriver"]
fn a_reload_or_a_second_press_does_nothing_more() {
    let scene = Scene::with(three_posts);
    scene
        .serene
        .run_with_input(&["user", "add", "ann"], PASSWORD);
    let browser = Browser::start(&scene.daemon.origin);
    browser.sign_in("owner");
    browser.visit("/tokens");
    browser.fill("[name=name]", &format!("phone{ENTER}"));
    browser.click("[data-copy]");
    browser.shows("[data-toast]", &["Copied."]);
    browser.reload();
    browser.shows(".secret, .row .name", &["phone"]);

    for path in ["/tokens", "/people/2"] {
        browser.visit(path);
        browser.fill(".danger[popovertarget]", ENTER);
        browser.has(":popover-open");
        browser.press(ENTER);
        browser.shows(":popover-open", &[]);
        browser.reload();
        browser.has(".danger[popovertarget]");
    }
}

#[test]
#[ignore = "needs chromedriver"]
fn a_phone_sees_a_forms_error_and_undoes_leaving_its_feeds() {
    let scene = Scene::with(three_posts);
    let browser = Browser::phone(&scene.daemon.origin);
    browser.sign_in("owner");
    browser.visit("/settings");
    browser.fill("[name=current]", "not the password");
    browser.fill("[name=password]", &format!("{PASSWORD}{ENTER}"));
    browser.until(
        "document.querySelector('main [role=alert]').getBoundingClientRect().bottom < innerHeight",
    );

    browser.visit("/feeds");
    browser.click("[data-select-all]");
    browser.click("[value=leave]");
    browser.shows(".empty h2", &["No feeds yet"]);
    browser.click("[name=ticket]");
    browser.shows(".row .name", &["Blog"]);
    browser.visit("/");
    browser.shows(TITLES, &["A", "B", "C"]);
}

#[test]
#[ignore = "needs chromedriver"]
fn an_import_is_followed_and_its_failures_are_dealt_with_together() {
    let scene = Scene::with(three_posts);
    let [one, other] = [2, 3].map(Publisher::on_host);
    let outlines = [&one, &other].map(|site| {
        let url = site.serve("/feed", Reply::status(500));
        format!(r#"<outline xmlUrl="{url}"/>"#)
    });
    let (file, outlines) = (scene.serene.path("feeds.opml"), outlines.concat());
    std::fs::write(&file, format!("<opml><body>{outlines}</body></opml>")).unwrap();
    let browser = Browser::start(&scene.daemon.origin);
    browser.sign_in("owner");
    browser.visit("/import");
    browser.fill("[type=file]", file.to_str().unwrap());
    browser.click("[action='/import'] button");
    browser.has("progress[max='2'][value='2']");
    browser.click("main [href='/health']");
    browser.shows(".card .pill", &["Failing", "Failing"]);

    one.serve("/feed", feed(&[post("Mended", 9, "", "")]));
    browser.click("[data-select-all]");
    browser.click("[value=retry]");
    browser.shows(UNREAD, &["4"]);
    browser.reload();
    browser.click("[data-select-all]");
    browser.click("[value=pause]");
    browser.shows(".empty h2", &["All is well"]);
}

#[test]
#[ignore = "needs chromedriver"]
fn feeds_are_moved_and_a_folder_is_renamed_with_its_subfolder_and_removed() {
    const FOLDERS: &str = ".folder > .place .clip";
    let scene = Scene::with(three_posts);
    let second = scene.site.serve("/second", feed(&[post("D", 1, "", "")]));
    scene.serene.run(&["add", &second]);
    let browser = Browser::start(&scene.daemon.origin);
    browser.sign_in("owner");
    browser.visit("/feeds");
    for (feed, folder, all) in [
        (1, "Science", &["Science"][..]),
        (2, "science / Oceans", &["Science", "Science / Oceans"]),
    ] {
        browser.click(&format!("[name=feed][value='{feed}']"));
        browser.fill("[name=folder]", &format!("{folder}{ENTER}"));
        browser.shows(FOLDERS, all);
    }
    browser.shows(".folder > .place .count", &["4", "1"]);
    browser.click("[href='/folder?name=Science']");
    browser.run("document.querySelector('input[name=to]').value = ''");
    browser.fill("input[name=to]", &format!("Nature{ENTER}"));
    browser.shows(FOLDERS, &["Nature", "Nature / Oceans"]);
    browser.visit("/folder?name=Nature");
    browser.click(".danger");
    browser.until("!document.querySelector('[data-counts=\"folder:Nature\"]')");
    browser.shows(UNREAD, &["4"]);
}

#[test]
#[ignore = "needs chromedriver"]
fn marking_all_is_undone_and_what_was_read_is_found_again_in_any_language() {
    let scene = Scene::with(three_posts);
    let browser = Browser::start(&scene.daemon.origin);
    browser.sign_in("owner");
    browser.press("jjm");
    browser.click("[popovertarget=sweep]");
    browser.click("#sweep .primary");
    browser.shows(".empty h2", &["You’re all caught up"]);
    browser.click("[name=ticket]");
    browser.shows(TITLES, &["A", "C"]);

    browser.visit("/settings");
    browser.click("[name=language][value=fr]");
    browser.has("html[lang=fr]");
    browser.click(".sidebar [href='/?show=recent']");
    browser.shows(TITLES, &["B"]);
    browser.until("document.querySelector('.entry time').textContent.includes('janv')");
}
