//! Rules, labels, saved searches, copies, full articles and what goes out to other tools.

use super::driver::{Browser, ENTER};
use super::{HEADLINE, Scene, TITLES, UNREAD, three_posts};
use crate::harness::{Publisher, Reply, feed, wait_until};
use crate::reader::{Visitor, post};

#[test]
#[ignore = "needs chromedriver"]
fn a_search_becomes_a_rule_that_is_previewed_and_undone() {
    let scene = Scene::with(three_posts);
    let browser = Browser::phone(&scene.daemon.origin);
    browser.sign_in("owner");
    browser.visit("/search?q=title:A+OR+title:B");
    browser.click(".keep [href^='/rules']");
    browser.shows("[aria-labelledby=trial] .title", &["A", "B"]);
    browser.until("document.querySelector('#trial').getBoundingClientRect().bottom < innerHeight");
    browser.click("[aria-labelledby=trial] .primary");
    browser.shows(UNREAD, &["1"]);

    browser.until("[...document.querySelectorAll('.tabs a')].every((tab) => tab.getBoundingClientRect().right <= innerWidth)");
    browser.click(".tabs [href='/hidden']");
    browser.click("[formaction$=unhide]");
    browser.shows(".row .title", &["B"]);
    browser.click(".reasons a");
    browser.click(".row:target .danger");
    browser.shows(UNREAD, &["3"]);
}

#[test]
#[ignore = "needs chromedriver"]
fn labels_and_a_full_article_come_without_losing_the_place() {
    let scene = Scene::with(|site| {
        let text = "<p>The ferry leaves at dawn, and takes two hours in fair weather.</p>";
        let page = format!("<body><article>{}</article>", text.repeat(12));
        let link = site.serve("/ferry", Reply::ok("text/html", page));
        let ferry = post("Ferry", 1, "Teaser", &format!("<link>{link}</link>"));
        vec![post("First", 2, "Words", ""), ferry]
    });
    let browser = Browser::start(&scene.daemon.origin);
    browser.sign_in("owner");
    browser.press("oj");
    browser.shows(HEADLINE, &["Ferry"]);
    browser.fill(".filing [list]", &format!("Travel{ENTER}"));
    browser.shows(".filing .on", &["Travel"]);
    browser.shows("[data-collections] .clip", &["Travel"]);

    browser.click("[formaction='/full-text']");
    browser.has("[data-full-text]");
    browser.press("f");
    browser.until("document.querySelector('.prose').textContent.includes('at dawn')");
    browser.press("f");
    browser.shows(".prose", &["Teaser"]);
    browser.click(".filing .on");
    browser.shows(".filing .on", &[]);
    // Both are read by now, so a list that was loaded afresh would be empty.
    browser.shows(TITLES, &["First", "Ferry"]);
    assert_eq!(browser.errors().first(), None);
}

#[test]
#[ignore = "needs chromedriver"]
fn opening_a_copy_reads_its_original() {
    let tides = |site: &Publisher| {
        let link = format!("<link>{}</link>", site.url("/tides"));
        vec![post("Tides", 1, "Words", &link)]
    };
    let scene = Scene::with(tides);
    let second = scene.site.serve("/second", feed(&tides(&scene.site)));
    Visitor::signed_in(&scene.daemon, "owner").add(&second);
    let browser = Browser::start(&scene.daemon.origin);
    browser.sign_in("owner");
    browser.visit("/?show=all");
    browser.shows(UNREAD, &["1"]);
    browser.click(".entry.read [data-open]");
    browser.shows(".entry.read h2", &["Tides", "Tides"]);
    scene.has_saved("/", &[]);
}

#[test]
#[ignore = "needs chromedriver"]
fn a_saved_search_counts_down_as_it_is_read() {
    let scene = Scene::with(three_posts);
    let browser = Browser::start(&scene.daemon.origin);
    browser.sign_in("owner");
    browser.visit("/search?q=words+-title:B");
    browser.click("[popovertarget=save-search]");
    browser.click("#save-search .primary");
    browser.shows(TITLES, &["A", "C"]);
    browser.shows("[data-collections] .count", &["2"]);
    browser.press("o");
    browser.shows("[data-collections] .count", &["1"]);
}

#[test]
#[ignore = "needs chromedriver"]
fn a_webhook_and_a_shared_list_show_their_secrets_once_and_ask_before_they_end() {
    let scene = Scene::with(three_posts);
    let hook = scene.site.serve("/hook", Reply::status(204));
    let browser = Browser::start(&scene.daemon.origin);
    browser.sign_in("owner");
    browser.visit("/outlets");
    browser.fill("[name=url]", &hook);
    browser.fill("[action$=webhooks] [name=q]", &format!("-ferry{ENTER}"));
    browser.has("[action$=webhooks] [role=alert]");
    browser.fill("[action$=webhooks] [name=q]", &format!(" words{ENTER}"));
    browser.click("[data-copy]");
    browser.shows("[data-toast]", &["Copied."]);
    browser.reload();
    browser.shows(".secret, .query", &[&hook]);
    browser.click("[formaction$=test]");
    wait_until("the test arrives", || scene.site.count("/hook") == 1);
    browser.has(".card .log");

    browser.click("[action$=shared] button");
    browser.until("document.querySelector('.secret')?.textContent.includes('/shared/')");
    for (dialog, left) in [("remove-1", &["is:starred"][..]), ("revoke-1", &[])] {
        browser.click(&format!(".danger[popovertarget={dialog}]"));
        let beside = browser.value("document.elementFromPoint(5, 5).id");
        assert_eq!(beside, dialog, "a click must not reach the page");
        browser.click(&format!("#{dialog} .danger"));
        browser.shows(".query", left);
    }
}
