//! Forms that must do no harm by accident.

use super::driver::{Browser, ENTER};
use super::{Scene, TITLES, three_posts};
use crate::reader::PASSWORD;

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
