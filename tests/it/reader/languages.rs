use super::{Visitor, install, post};
use crate::harness::{Publisher, feed};

#[test]
fn pages_follow_the_browser_unless_a_language_is_chosen() {
    let (_serene, daemon) = install();
    let site = Publisher::start();
    let mut owner = Visitor::signed_in(&daemon, "owner");
    owner.add(&site.serve("/feed", feed(&[post("One", 2, "", "")])));

    owner.headers.push(("Accept-Language", "de, fr-CA;q=0.8"));
    let page = owner.get("/feeds");
    assert!(page.says(200, "1 article").body.contains(r#"lang="fr""#));
    owner.get("/nowhere").says(404, "pas de page");

    let back = ("back", "/settings");
    owner
        .post("/settings/appearance", &[("language", "zh"), back])
        .says(200, "外观");
    owner.get("/").says(200, "月2日");
    owner
        .post("/settings/appearance", &[("language", ""), back])
        .says(200, "Apparence");
}

#[test]
fn refusals_are_in_the_readers_language() {
    let (_serene, daemon) = install();
    let site = Publisher::start();
    let mut owner = Visitor::signed_in(&daemon, "owner");
    owner.headers.push(("Accept-Language", "nl"));
    let missing = site.url("/missing");
    let short = [("name", "ann"), ("password", "short")];
    for (page, why) in [
        (
            owner.post("/add", &[("address", &missing)]),
            "antwoordde 404",
        ),
        (
            owner.post("/add", &[("address", "ftp://a.example")]),
            "Alleen http",
        ),
        (owner.post("/people", &short), "Een wachtwoord heeft 8 tot"),
        (owner.import("Dear diary"), "geen OPML-bestand"),
    ] {
        assert!(!page.says(422, why).body.contains("in het Engels"));
    }
}
