//! An open page says what is true, whatever happens elsewhere or to the network.

use super::driver::{Browser, ENTER};
use super::link::{Link, State};
use super::{HEADLINE, Scene, TITLES, UNREAD, three_posts};
use crate::harness::{Reply, feed};
use crate::reader::{PASSWORD, Visitor, post};

const STARRED: &str = ".entry.starred h2";
const TROUBLE: &str = "[data-trouble]:not([hidden])";

#[test]
#[ignore = "needs chromedriver"]
fn a_tab_hears_of_new_entries_and_of_marks_made_elsewhere() {
    let scene = Scene::with(three_posts);
    let browser = Browser::start(&scene.daemon.origin);
    browser.sign_in("owner");
    let first = browser.open_tab("/");
    browser.open_tab("/");
    browser.press("jsjm");
    browser.turn_to(&first);
    browser.shows(STARRED, &["A"]);
    browser.shows(".entry.read h2", &["B"]);
    browser.until("document.title.startsWith('(2) Unread')");

    let mut phone = Visitor::signed_in(&scene.daemon, "owner");
    let mark = format!("/entries/{}/mark", phone.get("/?show=all").entry_ids()[1]);
    phone.post(&mark, &[("read", "false")]);
    let late = [post("First", 9, "", ""), post("Between", 3, "", "")];
    scene.site.serve(
        "/feed",
        feed(&[three_posts(&scene.site), late.into()].concat()),
    );
    scene.serene.refresh(&["--all"]);
    browser.shows("[data-news]:not([hidden])", &["2 new"]);
    browser.shows(UNREAD, &["5"]);
    browser.shows(".entry:not(.read) h2", &["A", "B", "C"]);

    browser.click("[data-news]");
    browser.shows(TITLES, &["First", "A", "B", "Between", "C"]);
    browser.click("[popovertarget=sweep]");
    browser.click("#sweep .primary");
    browser.shows(".empty h2", &["You’re all caught up"]);

    // A page that has caught up does not go on saying so.
    phone.post(&mark, &[("read", "false")]);
    browser.shows(TITLES, &["B"]);
    browser.until("!document.querySelector('.empty').offsetParent");
}

#[test]
#[ignore = "needs chromedriver"]
fn keys_act_on_the_entry_that_shows_however_slow_the_link() {
    slow_link(Browser::start);
}

#[test]
#[ignore = "needs firefox-esr"]
fn a_slow_link_does_no_harm_in_firefox() {
    slow_link(Browser::firefox);
}

fn slow_link(start: fn(&str) -> Browser) {
    let scene = Scene::with(three_posts);
    let link = Link::to(&scene.daemon);
    let browser = start(&link.origin);
    browser.sign_in("owner");
    link.set(State::Held);
    browser.press("ojs");
    browser.shows("article h1", &["B"]);
    browser.shows(STARRED, &["B"]);
    browser.shows(UNREAD, &["1"]);

    // The page is left before the star has reached the server. The articles never came, so they
    // may rightly go back to unread.
    let away = scene
        .site
        .serve("/away", Reply::ok("text/html", "<h1>Away</h1>"));
    browser.run(&format!("location.assign('{away}')"));
    browser.shows("h1", &["Away"]);
    link.set(State::Open);
    scene.has_saved("/?show=starred", &["B"]);
}

#[test]
#[ignore = "needs chromedriver"]
fn marks_outlast_a_lost_connection_and_an_ended_session() {
    let scene = Scene::with(three_posts);
    let link = Link::to(&scene.daemon);
    let browser = Browser::start(&link.origin);
    browser.sign_in("owner");
    link.set(State::Down);
    browser.press("jssjso");
    browser.has("article[data-failed=unreachable]");
    browser.has(&format!("{TROUBLE}[data-trouble=unreachable]"));
    browser.shows(STARRED, &["B"]);
    browser.shows(UNREAD, &["3"]);

    link.set(State::Open);
    browser.click("[data-retry]");
    browser.shows(HEADLINE, &["B"]);
    browser.shows(TROUBLE, &[]);
    scene.has_saved("/?show=starred", &["B"]);

    scene
        .serene
        .run_with_input(&["user", "passwd", "owner"], PASSWORD);
    browser.press("s");
    browser.click("[data-trouble=signed-out] a");
    browser.fill("[name=name]", "owner");
    browser.fill("[name=password]", &format!("{PASSWORD}{ENTER}"));
    browser.shows(HEADLINE, &["B"]);
    scene.has_saved("/?show=starred", &[]);
}

#[test]
#[ignore = "needs chromedriver"]
fn a_star_that_was_lost_as_its_page_closed_is_sent_however_late() {
    let scene = Scene::with(three_posts);
    let link = Link::to(&scene.daemon);
    let browser = Browser::start(&link.origin);
    browser.sign_in("owner");
    link.set(State::Held);
    browser.press("jjs");
    browser.shows(STARRED, &["B"]);
    browser.run("dispatchEvent(new Event('pagehide')); const now = Date.now; Date.now = () => now() + 86400000");
    link.set(State::Down);
    browser.has(&format!("{TROUBLE}[data-trouble=unreachable]"));

    link.set(State::Open);
    browser.run("dispatchEvent(new Event('online'))");
    scene.has_saved("/?show=starred", &["B"]);
}

#[test]
#[ignore = "needs chromedriver"]
fn times_age() {
    let scene = Scene::with(three_posts);
    let browser = Browser::start(&scene.daemon.origin);
    browser.sign_in("owner");
    browser.visit("/settings");
    browser.run(
        "document.querySelector('time').dateTime = new Date(Date.now() - 119 * 60000).toJSON();
         document.dispatchEvent(new Event('visibilitychange'))",
    );
    browser.until("document.querySelector('time').textContent === '2 hours ago'");
}
