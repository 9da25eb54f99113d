//! The reader never loses their place.

use super::driver::{Browser, ESCAPE};
use super::{HEADLINE, Scene, TITLES, UNREAD, three_posts};
use crate::harness::Reply;
use crate::reader::post;

const CURRENT: &str = ".entry.current h2";

#[test]
#[ignore = "needs chromedriver"]
fn a_place_survives_a_link_a_reload_and_a_footnote() {
    away_and_back(Browser::start);
}

#[test]
#[ignore = "needs chromedriver"]
fn a_place_survives_on_a_phone() {
    away_and_back(Browser::phone);
}

#[test]
#[ignore = "needs firefox-esr"]
fn a_place_survives_in_firefox() {
    away_and_back(Browser::firefox);
}

fn away_and_back(start: fn(&str) -> Browser) {
    let scene = Scene::with(|site| {
        let away = site.serve("/away", Reply::ok("text/html", "<h1>Away</h1>"));
        let text = "<p>Words</p>".repeat(60);
        let html = format!(
            r##"<a href="#note">1</a>{text}<a href="{away}">Away</a><p id="note">Note</p>"##
        );
        let one = |n| {
            let link = format!("<link>{}</link>", site.url(&format!("/{n}")));
            post(&format!("P{n}"), 1, &html, &link)
        };
        (0..70).map(one).collect()
    });
    let browser = start(&scene.daemon.origin);
    browser.sign_in("owner");
    browser.click("[data-more]");
    browser.click(".entry:nth-child(60) [data-open]");
    browser.has(".prose");
    let title = browser.value("document.querySelector('article h1').textContent");
    let title = [title.as_str().unwrap()];
    let is_in_place = || {
        browser.until("document.querySelectorAll('.entry').length === 70");
        browser.shows(CURRENT, &title);
    };

    browser.click(".prose [href$=away]");
    browser.shows("h1", &["Away"]);
    browser.back();
    browser.shows(HEADLINE, &title);
    is_in_place();
    browser.until("scrollY > 500");

    browser.reload();
    is_in_place();
    browser.click(".prose [href^='#']");
    browser.press("o");
    browser.shows("article", &[]);
    let top = "document.querySelector('.current').getBoundingClientRect().top";
    browser.until(&format!("{top} >= 0 && {top} < innerHeight"));
    let before = browser.value(top);

    browser.reload();
    is_in_place();
    browser.until(&format!("Math.abs({top} - {before}) < 2"));
    browser.shows(UNREAD, &["69"]);
}

#[test]
#[ignore = "needs chromedriver"]
fn keys_follow_the_focus_and_the_scroll_and_rest_behind_a_dialog() {
    let scene = Scene::with(|_| {
        (1..=28)
            .map(|day| post(&day.to_string(), day, "", ""))
            .collect()
    });
    let browser = Browser::start(&scene.daemon.origin);
    browser.sign_in("owner");
    browser.run("document.querySelector('.entry:nth-child(3) [data-open]').focus()");
    browser.press("j");
    browser.shows(CURRENT, &["25"]);

    browser.press(&format!("?js{ESCAPE}"));
    browser.shows(":popover-open", &[]);
    browser.press("A");
    browser.shows(".entry.read h2", &["28", "27", "26"]);
    browser.shows(".entry.starred", &[]);
    browser.click("[data-toast] button");
    browser.shows(UNREAD, &["28"]);

    browser.run(
        "scrollBy(0, document.querySelector('.entry:nth-child(12)').getBoundingClientRect().top)",
    );
    browser.press("j");
    browser.shows(CURRENT, &["17"]);
}

#[test]
#[ignore = "needs chromedriver"]
fn a_phone_marks_and_turns_pages_by_swiping() {
    let scene = Scene::with(three_posts);
    let browser = Browser::phone(&scene.daemon.origin);
    browser.sign_in("owner");
    browser.swipe(".entry:nth-child(3) h2", 280, 80);
    scene.has_saved("/?show=starred", &["C"]);
    browser.swipe(".entry:nth-child(3) h2", 80, 280);
    scene.has_saved("/", &["A", "B"]);

    browser.click("[data-open]");
    browser.swipe(".prose", 280, 80);
    browser.shows(HEADLINE, &["B"]);
}

#[test]
#[ignore = "needs chromedriver"]
fn preferences_apply_at_once_and_last() {
    let scene = Scene::with(three_posts);
    let browser = Browser::start(&scene.daemon.origin);
    browser.sign_in("owner");
    browser.click("[popovertarget=appearance]");
    browser.click("[name=density][value=compact]");
    browser.until("!document.querySelector('.excerpt').offsetParent");
    browser.until("performance.getEntriesByName(location.origin + '/settings/appearance').length");
    browser.click("[name=order][value=oldest]");
    browser.shows(TITLES, &["C", "B", "A"]);
    browser.has("html[data-density=compact]");
}
