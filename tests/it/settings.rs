//! Flags, the environment, `serene.toml` and the data directory.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::harness::{Daemon, Publisher, Serene, feed};

/// The value and the source that `serene settings` shows.
fn shown(serene: &Serene, name: &str, flags: &[&str]) -> String {
    let table = serene.run(&[&["settings"], flags].concat());
    let row = table.lines().find(|row| row.starts_with(name)).unwrap();
    row.split_whitespace().skip(1).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_flag_beats_a_variable_which_beats_the_file() {
    let mut serene = Serene::new();
    assert_eq!(shown(&serene, "retention", &[]), "forever default");
    serene.write("data/serene.toml", "retention = '1y'");
    assert!(shown(&serene, "retention", &[]).starts_with("1y /"));
    serene.write("other.toml", "retention = '2y'");
    assert_eq!(
        shown(&serene, "retention", &["--config", "other.toml"]),
        "2y other.toml"
    );
    serene.env.insert("SERENE_RETENTION", "3y".into());
    assert_eq!(shown(&serene, "retention", &[]), "3y SERENE_RETENTION");
    assert_eq!(
        shown(&serene, "retention", &["--retention", "4y"]),
        "4y --retention"
    );
}

#[test]
fn the_file_reads_the_same_however_it_was_saved() {
    let (mut serene, site) = (Serene::new(), Publisher::start());
    serene.env.remove("SERENE_ALLOW_NETWORKS");
    let url = site.serve("/feed", feed(&[]));
    let text = "# Café\r\nallow_networks = ['::1', '127.0.0.0/8']\r\n[host_concurrency]\r\n'a.example' = 2";
    let marked = format!("\u{feff}{text}");
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = text.chars().map(|c| c as u8).collect();
    for bytes in [text.into(), marked.into_bytes(), utf16, latin1] {
        serene.write("data/serene.toml", bytes);
        serene.run(&["catalog", "add", &url]);
        assert!(shown(&serene, "host_concurrency", &[]).starts_with("a.example=2 "));
    }
}

#[test]
fn a_bad_setting_gets_one_line_that_names_it_and_changes_nothing() {
    let mut serene = Serene::new();
    for (line, expected) in [
        (
            "alow_networks = []",
            "`alow_networks`; did you mean `allow_networks`?",
        ),
        ("[server]\nport = 1", "unknown setting `server`"),
        ("\nlisten = 127.0.0.1:80", "line 2"),
        ("listen = 'everywhere'", "listen in bad.toml"),
        ("previews = 'maybe'", "neither on nor off"),
        ("retention = '6m'", "a day or more"),
        ("retention = 90", "such as 90d"),
        ("public_url = 'https://reader.example/feeds'", "no path"),
        ("host_concurrency = { a.example = 2 }", "in quotes"),
        ("host_concurrency = 'a.example:80=2'", "no scheme or port"),
        ("contact = 'javascript:alert(1)'", "email address"),
    ] {
        serene.write("bad.toml", line);
        let error = serene.refused(&["status", "--config", "bad.toml"]);
        assert!(error.contains(expected), "{line}: {error}");
    }
    assert!(
        serene
            .refused(&["status", "--config", "absent.toml"])
            .contains("absent.toml")
    );
    serene
        .env
        .insert("SERENE_ALLOW_NETWORKS", "10.0.0.0/33".into());
    assert!(serene.refused(&["serve"]).contains("SERENE_ALLOW_NETWORKS"));
    assert!(!serene.path("data").exists());
}

#[test]
fn a_setting_that_the_daemon_cannot_honour_is_not_ignored() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let url = site.serve("/feed", feed(&[]));
    let _daemon = serene.serve();
    let error = serene.refused(&["add", &url, "--public-url", "https://reader.example"]);
    assert!(
        error.contains("--public-url") && error.contains("restart"),
        "{error}"
    );
    assert_eq!(site.count("/"), 0);
    serene.run(&["feeds", "--public-url", "https://reader.example"]);

    serene.write("data/serene.toml", "previews = false");
    let mut add = serene.start(&["add", &url, "--signature-form", "string"]);
    add.succeeds();
    assert!(
        add.stderr().contains("does not use the previews"),
        "{}",
        add.stderr()
    );
}

#[test]
fn the_data_directory_is_private_and_a_shared_one_is_left_alone() {
    let serene = Serene::new();
    let mode = |name| serene.path(name).metadata().unwrap().permissions().mode() & 0o777;
    let open_up = |name| fs::set_permissions(serene.path(name), Permissions::from_mode(0o755));
    serene.write("data/serene.toml", "");
    open_up("data").unwrap();
    let _daemon = serene.serve();
    assert_eq!(
        ["data", "data/control.sock", "data/serene.redb"].map(mode),
        [0o700, 0o600, 0o600]
    );

    serene.write("shared/holiday.jpg", "");
    open_up("shared").unwrap();
    assert!(
        serene
            .refused(&["status", "--data-dir", "shared"])
            .contains("other files")
    );
    assert_eq!(mode("shared"), 0o755);
}

#[test]
fn beside_a_daemon_the_settings_are_those_in_force() {
    let serene = Serene::new();
    let retention = || {
        let table = serene.run(&["settings"]);
        let row = table.lines().find(|row| row.starts_with("retention"));
        Vec::from_iter(row.unwrap().split_whitespace().skip(1)).join(" ")
    };
    assert_eq!(retention(), "forever default");
    assert!(!serene.path("data").exists());
    let daemon = Daemon::once_ready(serene.start(&["serve", "--retention", "90d"]));
    serene.write("data/serene.toml", "retention = '1y'");
    assert_eq!(retention(), "90d --retention");
    daemon.stop();
    assert!(retention().starts_with("1y "));
}

#[test]
fn the_manual_covers_every_setting() {
    let manual = include_str!("../../docs/operations.md");
    for row in Serene::new().run(&["settings"]).lines().skip(1) {
        let name = row.split(' ').next().unwrap();
        assert!(manual.contains(&format!("| `{name}` |")), "{name}");
    }
}

#[test]
fn only_a_named_directory_needs_a_database_to_export() {
    let mut serene = Serene::new();
    assert!(serene.refused(&["export"]).contains("no database"));
    serene.json(&["feeds"]);
    serene.run(&["export"]);
    serene.env.remove("SERENE_DATA_DIR");
    assert!(
        serene
            .refused(&["export", "--data-dir", "dtaa"])
            .contains("no database")
    );
    assert!(serene.run(&["export"]).contains("<opml"));
}

#[test]
fn a_tilde_in_a_file_is_the_home_directory() {
    let mut serene = Serene::new();
    serene.env.remove("SERENE_DATA_DIR");
    serene.write("etc/my.toml", "data_dir = '~/x'");
    serene.run(&["status", "--config", "etc/my.toml"]);
    assert!(serene.path("x/serene.redb").exists());
}
