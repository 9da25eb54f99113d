//! Published client libraries of both sync protocols, driven by `tests/clients/sync.py`.

use std::process::Command;

use serde_json::{Value, json};

use super::{Client, dated, owner_token};
use crate::harness::{Publisher, Serene, feed};

#[test]
#[ignore = "needs the Python libraries that .ci/run installs"]
fn a_library_of_each_protocol_syncs_and_sees_the_marks_of_the_other() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (token, daemon) = (owner_token(&serene), serene.serve());
    let client = Client::new(&daemon, &token);
    client.add(
        &site.serve(
            "/feed",
            feed(&[dated("Two", 2, "Text"), dated("One", 1, "Text")]),
        ),
        "News",
    );

    let root = env!("CARGO_MANIFEST_DIR");
    let mut python = Command::new(format!("{root}/target/clients/bin/python"));
    python
        .env_clear()
        .arg(format!("{root}/tests/clients/sync.py"));
    let run = python
        .args([&daemon.origin, &token])
        .output()
        .expect("the libraries are installed");
    assert!(
        run.status.success(),
        "{}",
        String::from_utf8_lossy(&run.stderr)
    );
    assert_eq!(
        serde_json::from_slice::<Value>(&run.stdout).unwrap(),
        json!([
            {"feeds": ["Blog"], "unread": ["Two", "One"], "tags": ["News", "Later"]},
            {"feeds": ["Blog"], "groups": ["News"], "unread": ["Two"], "saved": ["Two"]},
        ])
    );
    assert_eq!(client.titles("starred=true&read=false"), json!(["Two"]));
}
