//! What reaches the terminal and the next program in a pipe.

use crate::harness::{Publisher, Reply, Serene, feed, item};

#[test]
fn a_publishers_text_cannot_steer_the_terminal() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let text = r"a\u001b[2J\u009b1m\u0007\nb";
    let json = format!(
        r#"{{"version": "https://jsonfeed.org/version/1.1", "title": "{text}",
            "items": [{{"id": "1", "title": "{text}", "content_text": "{text}"}}]}}"#
    );
    serene.write("feed.json", &json);
    let url = site.serve("/feed", Reply::ok("application/feed+json", json));
    for args in [
        ["add", &url, "--folder", "\u{9b}1m"].as_slice(),
        &["feeds"],
        &["feeds", "--json"],
        &["entries"],
        &["entries", "--json"],
        &["export"],
        &["catalog", "add", &url],
        &["catalog", "list"],
        &["parse", "feed.json", "--url", &url],
        &["remove", &url],
    ] {
        let output = serene.run(args);
        assert!(output.contains("[2J"), "{args:?} shows no title: {output}");
        assert!(
            !output.contains(|c: char| c.is_control() && c != '\n'),
            "{args:?}: {output:?}"
        );
    }
}

#[test]
fn long_lists_arrive_whole_and_a_closed_pipe_is_quiet() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let names: Vec<_> = (1000..3500)
        .map(|number| format!("entry {number}"))
        .collect();
    let items: Vec<_> = names.iter().map(|name| item(name)).collect();
    serene.run(&["add", &site.serve("/feed", feed(&items))]);
    assert_eq!(serene.titles(), names);
    assert_eq!(
        serene.run(&["entries", "--limit", "1200"]).lines().count(),
        1201
    );

    let mut pipeline = serene.shell("{ $0 entries --json; echo status $? >&2; } | read first");
    pipeline.succeeds();
    assert_eq!(pipeline.stderr(), "status 0\n");

    let urls: Vec<_> = (0..2500)
        .map(|number| site.url(&format!("/feed{number}")))
        .collect();
    serene.subscribe(&urls);
    assert_eq!(serene.column(&["feeds"], "url").len(), 2501);
}

#[test]
fn wrong_usage_exits_with_2_and_help_with_0() {
    let serene = Serene::new();
    for args in [
        [].as_slice(),
        &["fetch"],
        &["add"],
        &["refresh", "--wait", "soon"],
        &["edit", "1"],
    ] {
        serene.start(args).exits_with(2);
    }
    assert!(serene.run(&["add", "--help"]).contains("Examples:"));
    assert!(
        serene
            .run(&["completions", "bash"])
            .contains("--feeds-only")
    );
    assert!(!serene.path("data").exists());
}
