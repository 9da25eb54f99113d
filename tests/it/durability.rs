//! Real kills, a disk that fills up, and data that is not ours to touch.

use std::fs;

use crate::harness::{Publisher, Serene, feed, heavy_feed, item, wait_until};

#[test]
fn h5_kills_lose_no_entry_and_double_none() {
    let serene = Serene::new();
    let sites: Vec<_> = (1..=4).map(Publisher::on_host).collect();
    let names: Vec<_> = (100..220).map(|number| format!("entry {number}")).collect();
    let publish = |(at, name): (usize, &String)| {
        let reply = feed(&[item(name)]).header("ETag", "\"1\"");
        sites[at % sites.len()].serve(&format!("/feed{at}"), reply)
    };
    sites
        .iter()
        .for_each(|site| site.robots("User-agent: *\nCrawl-delay: 0.02\n"));
    serene.subscribe(&names.iter().enumerate().map(publish).collect::<Vec<_>>());

    for seen in [2, 7, 13, 20] {
        let daemon = serene.serve();
        wait_until("fetching is under way", || sites[0].count("/feed") >= seen);
        let shown = serene.titles();
        drop(daemon);
        let kept = serene.titles();
        assert!(shown.iter().all(|title| kept.contains(title)));
    }
    serene.refresh(&["--feeds-only"]);
    // A request that was in flight at a kill counts as a failure, and backs off.
    serene.run(&["retry"]);
    assert_eq!(serene.titles(), names);
    serene.run(&["check"]);
}

#[test]
fn h5_a_kill_forgets_neither_the_request_in_flight_nor_the_crawl_delay() {
    let (serene, site) = (Serene::new(), Publisher::start());
    site.robots("User-agent: *\nCrawl-delay: 60\n");
    site.stall("/feed");
    serene.subscribe(&["/feed1", "/feed2"].map(|path| site.serve(path, feed(&[]))));
    let daemon = serene.serve();
    wait_until("a request is in flight", || site.count("/feed") == 1);
    drop(daemon);
    site.resume();
    serene.refresh(&["--all"]);
    assert_eq!(site.count("/feed"), 1);
    assert_eq!(serene.column(&["feeds", "--troubled"], "failures"), [1]);
}

#[test]
fn a_full_disk_stops_us_with_a_clear_error_and_a_database_that_opens() {
    for command in ["refresh", "serve"] {
        let (serene, site) = (Serene::new(), Publisher::start());
        serene.run(&["add", &site.serve("/feed", feed(&[item("a")]))]);
        serene.subscribe(&[site.serve("/heavy", heavy_feed())]);
        serene.run(&["check", "--compact"]);
        // The limit on a file's size stands in for the disk's, which only root could set.
        let blocks = serene.path("data/serene.redb").metadata().unwrap().len() / 512 * 2 + 1;
        let mut full = serene.shell(&format!("ulimit -f {blocks}; exec $0 {command}"));
        full.exits_with(1);
        let log = full.stderr();
        assert!(
            log.lines().last().unwrap().contains("the disk is full"),
            "{log}"
        );

        serene.run(&["check"]);
        assert_eq!(serene.titles(), ["a"]);
    }
}

#[test]
fn a_file_that_is_no_database_is_refused_untouched() {
    let serene = Serene::new();
    let contents = "These are somebody's notes. ".repeat(1000);
    serene.write("data/serene.redb", &contents);
    assert!(serene.refused(&["status"]).contains("restore a backup"));
    assert_eq!(
        fs::read_to_string(serene.path("data/serene.redb")).unwrap(),
        contents
    );
}

#[test]
fn an_overwritten_database_is_refused_in_one_line() {
    let serene = Serene::new();
    serene.run(&["status"]);
    let mut bytes = fs::read(serene.path("data/serene.redb")).unwrap();
    bytes[4096..].as_chunks_mut().0.fill([1, 0, 0xff, 0xff]);
    serene.write("data/serene.redb", bytes);
    assert!(serene.refused(&["status"]).contains("makes no sense"));
}

#[test]
fn a_newer_format_is_refused_untouched() {
    let serene = Serene::new();
    serene.run(&["status"]);
    let path = serene.path("data/serene.redb");
    let database = redb::Database::open(&path).unwrap();
    let transaction = database.begin_write().unwrap();
    let format = redb::TableDefinition::<&[u8], &[u8]>::new("format");
    let mut table = transaction.open_table(format).unwrap();
    table.insert([].as_slice(), [99].as_slice()).unwrap();
    drop(table);
    transaction.commit().unwrap();
    drop(database);

    let before = fs::read(&path).unwrap();
    for command in ["status", "serve"] {
        let error = serene.refused(&[command]);
        assert!(
            error.contains("format 99") && error.contains("upgrade"),
            "{error}"
        );
    }
    assert!(fs::read(&path).unwrap() == before);
}
