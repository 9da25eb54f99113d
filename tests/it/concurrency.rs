//! Every command works, whatever else is running on the same data.

use crate::harness::{Daemon, Process, Publisher, Serene, feed, item, wait_until};

/// A `refresh` that holds the data until the site resumes.
fn long_refresh(serene: &Serene, site: &Publisher) -> Process {
    site.stall("/slow");
    serene.subscribe(&[site.serve("/slow", feed(&[item("slow")]))]);
    let refresh = serene.start(&["refresh", "--feeds-only"]);
    wait_until("the refresh is under way", || site.count("/slow") == 1);
    refresh
}

#[test]
fn many_commands_at_once_all_take_effect() {
    for with_daemon in [false, true] {
        let serene = Serene::new();
        let _daemon = with_daemon.then(|| serene.serve());
        let mut commands: Vec<_> = (0..24)
            .map(|_| serene.start(&["token", "create"]))
            .collect();
        let mut tokens: Vec<_> = commands.iter_mut().map(Process::succeeds).collect();
        tokens.sort();
        tokens.dedup();
        assert_eq!(
            (tokens.len(), serene.column(&["token", "list"], "id").len()),
            (24, 24)
        );
    }
}

#[test]
fn a_command_outlasts_those_that_it_serves() {
    let (serene, slow, other) = (Serene::new(), Publisher::start(), Publisher::on_host(2));
    let mut refresh = long_refresh(&serene, &slow);
    other.stall("/feed");
    let mut add = serene.start(&["add", &other.serve("/feed", feed(&[item("added")]))]);
    wait_until("the add is under way", || other.count("/feed") == 1);
    slow.resume();
    wait_until("the refresh has reported", || {
        refresh.stdout().contains("1 new entry")
    });
    assert!(refresh.is_running());
    other.resume();
    add.succeeds();
    refresh.succeeds();
    assert_eq!(serene.titles(), ["added", "slow"]);
}

#[test]
fn serve_waits_for_an_add_which_is_not_sent_again() {
    let (serene, site) = (Serene::new(), Publisher::start());
    site.stall("/feed");
    let mut add = serene.start(&["add", &site.serve("/feed", feed(&[item("a")]))]);
    wait_until("the add is under way", || site.count("/feed") == 1);
    let serve = serene.start(&["serve"]);
    wait_until("serve waits", || serve.stderr().contains("waiting for"));
    site.resume();
    add.succeeds();
    let _daemon = Daemon::once_ready(serve);
    assert_eq!((serene.titles().len(), site.count("/feed")), (1, 1));
}

#[test]
fn serve_takes_over_from_a_refresh_but_not_from_another_daemon() {
    let (serene, slow, quick) = (Serene::new(), Publisher::start(), Publisher::on_host(2));
    slow.stall("/slow");
    serene.subscribe(&[
        slow.serve("/slow", feed(&[item("slow")])),
        quick.serve("/feed", feed(&[item("quick")])),
    ]);
    let mut refresh = serene.start(&["refresh", "--all", "--feeds-only"]);
    wait_until("only the slow feed is left", || {
        slow.count("/slow") == 1 && quick.count("/feed") == 1
    });
    let mut joined = serene.start(&["refresh", "--feeds-only"]);
    wait_until("the quick feed is stored", || serene.titles() == ["quick"]);
    let _daemon = serene.serve();
    slow.resume();
    refresh.succeeds();
    joined.succeeds();
    assert!(refresh.stderr().contains("taking over"));
    assert_eq!(quick.count("/feed"), 1);
    assert_eq!(serene.json(&["status"])["serving"], true);
    assert!(serene.refused(&["serve"]).contains("already serving"));
}

#[test]
fn a_refresh_stops_when_told_to() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let mut refresh = long_refresh(&serene, &site);
    refresh.signal("TERM");
    assert!(refresh.is_refused().contains("interrupted"));
    assert!(!serene.path("data/control.sock").exists());
    serene.run(&["check"]);
}

#[test]
fn a_command_whose_holder_dies_says_so_and_is_not_sent_again() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let daemon = serene.serve();
    site.stall("/feed");
    let mut add = serene.start(&["add", &site.serve("/feed", feed(&[item("a")]))]);
    wait_until("the add is under way", || site.count("/feed") == 1);
    drop(daemon);
    assert!(add.is_refused().contains("stopped before"));
    assert_eq!((serene.titles().len(), site.count("/feed")), (0, 1));
}

#[test]
fn a_data_directory_may_be_too_deep_for_a_socket_address() {
    let mut serene = Serene::new();
    serene.env.insert("SERENE_DATA_DIR", "deep/".repeat(60));
    let _daemon = serene.serve();
    assert_eq!(serene.json(&["status"])["serving"], true);
}
