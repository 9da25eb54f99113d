//! `backup`, `restore` and `check`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;

use crate::harness::{Publisher, Serene, feed, heavy_feed, item, wait_until};

#[test]
fn a_backup_taken_while_serving_restores_entries_validators_and_keys() {
    let (serene, restored, site) = (Serene::new(), Serene::new(), Publisher::start());
    let signing = "public_url = \"https://reader.example\"";
    serene.write("data/serene.toml", signing);
    serene.run(&[
        "add",
        &site.serve("/feed", feed(&[item("a")]).header("ETag", "\"1\"")),
    ]);
    let _daemon = serene.serve();
    let file = restored.path("backup");
    serene.run(&["backup", file.to_str().unwrap()]);
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0);

    restored.write("data/serene.toml", signing);
    restored.write("data/serene.redb.restoring", "what a killed restore left");
    assert!(
        restored
            .run(&["restore", "backup"])
            .contains("1 feed, 1 entry")
    );
    assert_eq!(restored.titles(), ["a"]);
    assert!(restored.run(&["check", "--compact"]).contains("sound"));
    restored.refresh(&["--all"]);
    let requests = site.requests("/feed");
    assert_eq!(requests[1].status, 304);
    let key = |at: usize| {
        let mut parameters = requests[at].headers["signature-input"].split(';');
        parameters.find(|it| it.starts_with("keyid=")).unwrap()
    };
    assert_eq!(key(0), key(1));
}

#[test]
fn a_restore_never_overwrites_and_a_cut_backup_leaves_nothing() {
    let (serene, site) = (Serene::new(), Publisher::start());
    serene.run(&["add", &site.serve("/feed", feed(&[item("a")]))]);
    serene.shell("$0 backup - > whole").succeeds();
    assert!(serene.refused(&["restore", "whole"]).contains("not empty"));
    let daemon = serene.serve();
    assert!(
        serene
            .refused(&["restore", "whole"])
            .contains("serene serve")
    );
    drop(daemon);

    let whole = fs::read(serene.path("whole")).unwrap();
    serene.write("cut", &whole[..whole.len() - 9]);
    assert!(
        serene
            .refused(&["restore", "cut", "--data-dir", "new"])
            .contains("backup")
    );
    serene
        .shell("$0 restore - --data-dir new < whole")
        .succeeds();
    assert_eq!(
        serene.column(&["entries", "--data-dir", "new"], "title"),
        ["a"]
    );
}

#[test]
fn a_mistaken_backup_replaces_nothing() {
    let serene = Serene::new();
    let older = b"SereneReader backup\nlast night's";
    serene.write("backup", older);
    assert!(
        serene
            .refused(&["backup", "backup"])
            .contains("no database")
    );
    assert!(serene.refused(&["check"]).contains("no database"));
    assert_eq!(fs::read(serene.path("backup")).unwrap(), older);

    serene.run(&["status"]);
    assert!(
        serene
            .refused(&["backup", "data/serene.redb"])
            .contains("data directory")
    );
    assert!(serene.refused(&["backup", "data"]).contains("regular file"));
    assert!(
        serene
            .refused(&["backup", "missing/backup"])
            .contains("missing/backup")
    );
    serene.write("feeds.opml", "<opml/>");
    assert!(
        serene
            .refused(&["backup", "feeds.opml"])
            .contains("not a backup")
    );
    assert_eq!(fs::read(serene.path("feeds.opml")).unwrap(), b"<opml/>");
    serene.write("empty", "");
    for file in ["empty", "backup"] {
        serene.run(&["backup", file]);
    }
    serene.run(&["check"]);
}

#[test]
fn a_killed_backup_leaves_nothing_behind() {
    let serene = Serene::new();
    serene.run(&["status"]);
    serene.write("vault/backup", "");
    let silent_holder = UnixListener::bind(serene.path("data/control.sock")).unwrap();
    let backup = serene.start(&["backup", "vault/backup"]);
    let _under_way = silent_holder.accept().unwrap();
    drop(backup);
    assert_eq!(serene.path("vault").read_dir().unwrap().count(), 1);
}

#[test]
fn a_redirected_backup_or_export_is_private() {
    let serene = Serene::new();
    serene.run(&["status"]);
    for (command, file) in [("backup -", "backup"), ("export", "opml")] {
        serene
            .shell(&format!("umask 022; $0 {command} > {file}"))
            .succeeds();
        let mode = serene.path(file).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600, "{command}");
    }
}

#[test]
fn backups_that_nobody_reads_hold_up_neither_commands_nor_a_stop() {
    let (serene, site) = (Serene::new(), Publisher::start());
    serene.run(&["add", &site.serve("/feed", heavy_feed())]);
    let daemon = serene.serve();
    let reader =
        "read magic; echo $magic; while [ -d data ] && [ ! -e go ]; do /bin/sleep 0.1; done";
    let script = format!("{{ $0 backup -; echo status $? >&2; }} | {{ {reader}; }}");
    // As many as readers have threads.
    let count = std::thread::available_parallelism().map_or(4, |cores| cores.get().clamp(4, 16));
    let mut pipelines = Vec::new();
    for _ in 0..count {
        let pipeline = serene.shell(&script);
        wait_until("the backup has begun", || {
            pipeline.stdout().contains("backup")
        });
        pipelines.push(pipeline);
    }
    serene.run(&["edit", "1", "--title", "Heavy"]);
    daemon.stop();
    serene.write("go", "");
    for mut pipeline in pipelines {
        pipeline.succeeds();
        let errors = pipeline.stderr();
        assert!(errors.ends_with("status 1\n"), "{errors}");
    }
}
