//! axe-core finds nothing serious on any screen.

use std::fs;

use serde_json::json;

use super::driver::Browser;
use super::{Scene, three_posts};
use crate::harness::{Reply, Serene};
use crate::reader::{PASSWORD, Visitor, routes, setup_link};

/// Where `.ci/run` installs it.
const AXE: &str = "target/node_modules/axe-core/axe.min.js";

const SCREENS: &[&str] = &[
    "/",
    "/?show=starred",
    "/?show=recent",
    "/?feed=1",
    "/entries/1",
    "/entries/2",
    "/search?q=words",
    "/add",
    "/feeds",
    "/feeds/1",
    "/folder?name=News",
    "/health",
    "/import",
    "/import/progress",
    "/feeds/1/address",
    "/rules",
    "/rules?q=words&then=label&label=Later",
    "/rules?q=(",
    "/outlets",
    "/?label=1&show=all",
    "/?saved=3",
    "/search?q=nothing",
    "/feeds/2",
    "/bot",
    "/labels",
    "/hidden",
    "/hosts",
    "/hosts/127.0.0.1",
    "/discover",
    "/discover/1",
    "/settings",
    "/tokens",
    "/people",
    "/people/2",
    "/status",
    "/nowhere",
];

/// Parts of pages, and files.
const NO_SCREENS: [&str; 5] = [
    "/entries/1/pane",
    "/rows",
    "/icons/1",
    "/export",
    "/export/all",
];

#[test]
fn every_screen_is_audited() {
    for (method, path) in routes("1") {
        let path = (path.replace("/hosts/1", "/hosts/127.0.0.1")).replace("/people/1", "/people/2");
        let is_audited = SCREENS.iter().any(|it| it.split('?').next() == Some(&path));
        assert!(
            method != "GET" || is_audited || NO_SCREENS.contains(&&*path),
            "{path}"
        );
    }
}

#[test]
#[ignore = "needs chromedriver"]
fn no_screen_has_a_serious_fault() {
    let axe = fs::read_to_string(AXE).expect("npm install --prefix target axe-core");
    let scene = Scene::with(three_posts);
    let (serene, site) = (&scene.serene, &scene.site);
    serene.run_with_input(&["user", "add", "ann"], PASSWORD);
    let broken = site.serve("/broken", Reply::status(500));
    let opml = format!(
        r#"<opml><body><outline text="News"><outline xmlUrl="{broken}"/></outline></body></opml>"#
    );
    serene.run_with_input(&["import", "-"], &opml);
    serene.run(&["catalog", "add", &site.url("/feed")]);

    serene.run(&["rule", "add", "title:B", "--then", "hide"]);
    serene.run(&["rule", "add", "words", "--then", "label:Later"]);
    serene.run(&["search", "save", "Wordy", "words"]);
    serene.run(&["token", "create"]);
    let hook = site.serve("/hook", Reply::status(500));
    serene.run(&["webhook", "add", &hook, "--on", "starred"]);
    let mut owner = Visitor::signed_in(&scene.daemon, "owner");
    owner.post("/outlets/webhooks/1/test", &[]);
    owner.post("/outlets/shared", &[("q", "words")]);
    let new_install = Serene::new();
    let new_daemon = new_install.serve();

    let mut faults = Vec::new();
    for (start, theme) in [
        (Browser::start as fn(&str) -> Browser, "light"),
        (Browser::phone, "dark"),
    ] {
        let browser = start(&scene.daemon.origin);
        let mut audit = |screen: &str| {
            let found = browser.run(&format!(
                "document.documentElement.dataset.theme = '{theme}';
                 document.getAnimations().forEach((it) => it.finish());
                 if (!window.axe) {{ {axe}; }}
                 return axe.run({{ resultTypes: ['violations'] }}).then(({{ violations }}) => violations
                   .filter(({{ impact }}) => ['serious', 'critical'].includes(impact))
                   .map(({{ id, nodes }}) => `${{id}}: ${{nodes[0].html}}`))"
            ));
            if found != json!([]) {
                faults.push(format!("{screen} ({theme}): {found}"));
            }
        };
        browser.visit("/sign-in");
        let welcome = format!("{}{}", new_daemon.origin, setup_link(&new_daemon));
        browser.run(&format!("location.assign({welcome:?})"));
        browser.has("[name=name][readonly]");
        audit("/welcome");
        browser.visit("/sign-in");
        audit("/sign-in");
        browser.sign_in("owner");
        for screen in SCREENS {
            browser.visit(screen);
            audit(screen);
            let own = "[...document.querySelectorAll('main [popover]')].map((it) => it.id)";
            let dialogs = browser.value(own);
            let dialogs = dialogs.as_array().unwrap().iter();
            // Every list has this one, which is seen below.
            for dialog in dialogs.filter(|id| *id != "sweep") {
                browser.run(&format!("document.getElementById({dialog}).showPopover()"));
                audit(&format!("{dialog} of {screen}"));
            }
        }
        browser.visit("/outlets");
        browser.click("[action$=shared] button");
        browser.has(".secret");
        audit("a new secret");
        browser.visit("/?show=all");
        for dialog in ["keys", "sweep", "appearance", "sidebar"] {
            browser.run(&format!(
                "document.getElementById('{dialog}').showPopover()"
            ));
            audit(dialog);
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
