//! axe-core finds nothing serious on any screen.

use std::fs;

use serde_json::json;

use super::driver::Browser;
use super::{Scene, three_posts};
use crate::harness::Reply;
use crate::reader::PASSWORD;

/// Where `.ci/run` installs it.
const AXE: &str = "target/node_modules/axe-core/axe.min.js";

const SCREENS: &[&str] = &[
    "/",
    "/?show=starred",
    "/?show=recent",
    "/?feed=1",
    "/entries/1",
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
                 {axe};
                 return axe.run({{ resultTypes: ['violations'] }}).then(({{ violations }}) => violations
                   .filter(({{ impact }}) => ['serious', 'critical'].includes(impact))
                   .map(({{ id, nodes }}) => `${{id}}: ${{nodes[0].html}}`))"
            ));
            if found != json!([]) {
                faults.push(format!("{screen} ({theme}): {found}"));
            }
        };
        browser.visit("/sign-in");
        audit("/sign-in");
        browser.sign_in("owner");
        for screen in SCREENS {
            browser.visit(screen);
            audit(screen);
        }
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
