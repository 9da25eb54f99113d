//! The daemon.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use crate::harness::{Daemon, Publisher, Serene, feed, item, wait_until};

#[test]
fn it_fetches_by_itself_shares_its_data_and_stops_cleanly() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let daemon = serene.serve();
    assert_eq!(daemon.get("/healthz", &[]).status, 200);
    serene.subscribe(&[site.serve("/feed", feed(&[item("a")]))]);
    wait_until("the imported feed is fetched", || serene.titles() == ["a"]);
    serene.run(&["add", &site.serve("/other", feed(&[item("b")]))]);

    let mut half_sent = TcpStream::connect(&daemon.origin["http://".len()..]).unwrap();
    half_sent.write_all(b"GET /healthz HTTP/1.1\r\n").unwrap();
    assert!(daemon.stop().trim_end().ends_with("stopped"));
    assert_eq!(serene.titles(), ["a", "b"]);
    assert_eq!(serene.json(&["status"])["serving"], false);
}

#[test]
fn its_log_can_be_json() {
    let mut serene = Serene::new();
    serene.env.insert("SERENE_LOG_FORMAT", "json".into());
    for line in serene.serve().stop().lines() {
        let event: serde_json::Value = serde_json::from_str(line).expect(line);
        assert!(event["message"].is_string() && event["level"].is_string());
    }
}

#[test]
fn a_port_that_is_taken_gets_one_line() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    let error = Serene::new().refused(&["serve", "--listen", &address]);
    assert!(
        error.contains(&address) && error.contains("--listen"),
        "{error}"
    );
}

#[test]
fn with_few_open_files_a_crowd_of_connections_fails_no_feed() {
    let serene = Serene::new();
    let daemon = Daemon::once_ready(serene.shell("ulimit -n 128; exec $0 serve"));
    let connect = || TcpStream::connect(&daemon.origin["http://".len()..]).unwrap();
    let crowd: Vec<_> = std::iter::repeat_with(connect).take(120).collect();
    let mut last = connect();
    last.write_all(b"GET /healthz HTTP/1.0\r\n\r\n").unwrap();

    let sites: Vec<_> = (1..=100).map(Publisher::on_host).collect();
    let urls: Vec<_> = sites
        .iter()
        .map(|site| site.serve("/feed", feed(&[item("a")])))
        .collect();
    serene.subscribe(&urls);
    serene.refresh(&["--feeds-only"]);
    assert_eq!(serene.json(&["status"])["states"]["ok"], 100);

    drop(crowd);
    let mut answer = String::new();
    last.read_to_string(&mut answer).unwrap();
    assert!(answer.ends_with("ok\n"), "{answer}");
}
