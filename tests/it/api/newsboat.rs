//! The real Newsboat, syncing through its `feedhq` source.

use std::fs::{self, File};
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::json;

use super::{Client, column, dated, owner_token};
use crate::harness::{Publisher, feed, wait_until};
use crate::reader::{Visitor, install};

#[test]
#[ignore = "needs newsboat"]
fn newsboat_lists_feeds_fetches_entries_and_shares_read_marks_with_the_web_reader() {
    let ((serene, daemon), site) = (install(), Publisher::start());
    let token = owner_token(&serene);
    let client = Client::new(&daemon, &token);
    let entries = [
        dated("Older", 1, "Tea &amp; <b>cake</b>"),
        dated("Newer", 2, "Scones"),
    ];
    client.add(&site.serve("/feed", feed(&entries)), "News");
    let config = format!(
        "urls-source feedhq\nfeedhq-url {}\nfeedhq-login owner\nfeedhq-password {token}\n\
         feedhq-show-special-feeds no\n",
        daemon.origin
    );
    serene.write(".newsboat/config", config);
    serene.write(".newsboat/urls", "");
    let command = |program: &str| {
        let mut command = Command::new(program);
        command.env_clear().env("HOME", serene.path(""));
        command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.envs([("TERM", "xterm"), ("LANG", "C.UTF-8")]);
        command
    };
    let sync = || {
        let run = command("newsboat")
            .args(["-x", "reload", "print-unread"])
            .output();
        String::from_utf8(run.expect("newsboat is installed").stdout).unwrap()
    };
    assert_eq!(sync(), "2 unread articles\n");

    // Only its full-screen interface marks entries, and `script` gives that a terminal.
    let screen = serene.path("screen");
    let mut newsboat = command("script")
        .args(["-qec", "stty rows 24 cols 80; exec newsboat", "/dev/null"])
        .stdin(Stdio::piped())
        .stdout(File::create(&screen).unwrap())
        .spawn()
        .unwrap();
    let mut keys = newsboat.stdin.take().unwrap();
    for (shown, key) in [("Blog", "\r"), ("Older", "\r"), ("Scones", "Q")] {
        wait_until(&format!("Newsboat shows {shown}"), || {
            String::from_utf8_lossy(&fs::read(&screen).unwrap()).contains(shown)
        });
        keys.write_all(key.as_bytes()).unwrap();
    }
    wait_until("Newsboat has quit", || {
        newsboat.try_wait().unwrap().is_some()
    });
    assert!(newsboat.wait().unwrap().success());

    let mut reader = Visitor::signed_in(&daemon, "owner");
    assert_eq!(reader.get("/").titles(), ["Older"]);
    assert_eq!(reader.get("/?show=all").titles(), ["Newer", "Older"]);

    let ids = column(&client.get("/entries")["items"], "id");
    for (read, unread) in [
        (true, "0 unread articles\n"),
        (false, "2 unread articles\n"),
    ] {
        client.send("PATCH", "/entries", json!({"ids": ids, "read": read}));
        assert_eq!(sync(), unread);
    }
    assert_eq!(site.count("/feed"), 1);
}
