//! The stream of new entries.

use std::io::{BufRead, BufReader};

use serde_json::Value;

use super::{Client, dated, guest_token, owner_token, problem};
use crate::harness::{PATIENCE, Publisher, Serene, feed, item, wait_until};

pub struct Events {
    lines: std::io::Lines<BufReader<ureq::BodyReader<'static>>>,
    last_id: String,
}

impl Events {
    pub fn open(client: &Client, last_id: Option<&str>) -> Result<Events, ureq::Error> {
        let config = ureq::Agent::config_builder().proxy(None);
        let agent = config.timeout_global(Some(PATIENCE)).build().new_agent();
        let mut request = agent.get(format!("{}/api/v1/events", client.daemon.origin));
        if let Some(id) = last_id {
            request = request.header("Last-Event-ID", id);
        }
        let response = request.header("Authorization", format!("Bearer {}", client.token));
        let mut lines = BufReader::new(response.call()?.into_body().into_reader()).lines();
        let last_id = lines.next().unwrap()?.strip_prefix("id: ").unwrap().into();
        Ok(Events { lines, last_id })
    }

    /// The next entry's title, or `None` once the stream has ended cleanly.
    pub fn title(&mut self) -> Option<String> {
        loop {
            match self.lines.next()?.unwrap().split_once(": ") {
                Some(("id", id)) => self.last_id = id.into(),
                Some(("data", data)) => {
                    let entry: Value = serde_json::from_str(data).unwrap();
                    assert_eq!(entry["id"].to_string(), self.last_id);
                    return Some(entry["title"].as_str().unwrap().into());
                }
                _ => {}
            }
        }
    }
}

#[test]
fn a_stream_resumes_across_a_kill_with_no_gap_and_no_repeat() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let publish = |path: &str, items: &[String], user: &str| {
        serene.run(&["add", &site.serve(path, feed(items)), "--user", user]);
    };
    let (token, _) = (owner_token(&serene), guest_token(&serene));
    publish("/before", &[item("before")], "owner");
    let daemon = serene.serve();
    let mut events = Events::open(&Client::new(&daemon, &token), None).unwrap();
    let mut expected: Vec<_> = (100..160).map(|number| number.to_string()).collect();
    publish("/theirs", &[item("theirs")], "guest");
    publish(
        "/many",
        &Vec::from_iter(expected.iter().map(|name| item(name))),
        "owner",
    );
    let mut seen: Vec<_> = (0..10).map(|_| events.title().unwrap()).collect();

    drop(daemon);
    publish("/meanwhile", &[dated("back-dated", 1, "")], "owner");
    let daemon = serene.serve();
    let client = Client::new(&daemon, &token);
    let mut events = Events::open(&client, Some(&events.last_id)).unwrap();
    seen.extend((0..51).map(|_| events.title().unwrap()));
    publish("/live", &[item("live")], "owner");
    seen.extend(events.title());

    daemon.stop();
    assert_eq!(events.title(), None);
    seen[..60].sort();
    expected.extend(["back-dated".into(), "live".into()]);
    assert_eq!(seen, expected);
}

#[test]
fn a_stream_ends_when_its_token_is_revoked() {
    let serene = Serene::new();
    let (token, daemon) = (owner_token(&serene), serene.serve());
    let client = Client::new(&daemon, &token);
    let mut events = Events::open(&client, None).unwrap();
    let id = serene.column(&["token", "list"], "id")[0].to_string();
    serene.run(&["token", "revoke", &id]);
    assert_eq!(events.title(), None);
    problem(client.request("GET", "/api/v1/feeds", ""), 401);
}

#[test]
fn an_account_has_only_so_many_streams() {
    let serene = Serene::new();
    let (owner, guest) = (owner_token(&serene), guest_token(&serene));
    let daemon = serene.serve();
    let [owner, guest] = [&owner, &guest].map(|token| Client::new(&daemon, token));
    let mut open: Vec<_> = (0..8)
        .map(|_| Events::open(&guest, None).unwrap())
        .collect();
    assert!(problem(guest.request("GET", "/api/v1/events", ""), 429).contains("8 streams"));
    assert!(Events::open(&owner, None).is_ok());
    open.pop();
    wait_until("a closed stream frees its place", || {
        Events::open(&guest, None).is_ok()
    });
}

#[test]
fn a_consumer_that_stalls_holds_nothing_up_and_misses_nothing() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (token, daemon) = (owner_token(&serene), serene.serve());
    let client = Client::new(&daemon, &token);
    let mut events = Events::open(&client, None).unwrap();
    // Far more than the sockets between us can hold.
    let text = "word".repeat(50_000);
    let long: Vec<_> = (1..=25).map(|day| dated("long", day, &text)).collect();
    for path in ["/a", "/b", "/c"] {
        client.add(&site.serve(path, feed(&long)), "");
    }
    client.add(&site.serve("/last", feed(&[item("last")])), "");
    let titles: Vec<_> = (0..76).map(|_| events.title().unwrap()).collect();
    assert_eq!(titles, [vec!["long"; 75], vec!["last"]].concat());
}
