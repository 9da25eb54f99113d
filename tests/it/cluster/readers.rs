//! A reader may meet another node at each request.

use serde_json::json;

use super::{leader, node};
use crate::api::events::Events;
use crate::api::{Client, owner_token};
use crate::harness::{Postgres, Publisher, Reply, feed, item, wait_until};
use crate::reader::{PASSWORD, Visitor, between};

#[test]
#[ignore = "needs PostgreSQL"]
fn sessions_forms_and_limits_follow_a_reader_from_node_to_node() {
    let (database, site) = (Postgres::start(), Publisher::start());
    let nodes = [node(&database, "both"), node(&database, "web")];
    let [one, other] = nodes.each_ref().map(|node| node.serve());
    nodes[0].run_with_input(&["user", "passwd", "owner"], PASSWORD);
    let mut here = Visitor::signed_in(&one, "owner");
    let mut there = Visitor::new(&other);
    there.cookies = here.cookies.clone();
    there.get("/add");
    let id = there.add(&site.serve("/feed", feed(&[item("Ferry")])));
    assert_eq!(here.get("/").titles(), ["Ferry"]);

    let made = here.post_once("/tokens", &[("name", "Phone")]);
    let page = there.get(made.line("location"));
    let token = between(&page.body, "class=\"secret\">", "<")[0];
    assert_eq!(Client::new(&one, token).titles(""), json!(["Ferry"]));
    assert!(!here.get(made.line("location")).body.contains(token));

    here.post_once(&format!("/feeds/{id}/unsubscribe"), &[]);
    there.cookies = here.cookies.clone();
    let ticket = there.get("/feeds").field("ticket").to_owned();
    there.post("/undo", &[("ticket", &ticket)]);
    assert_eq!(here.get("/").titles(), ["Ferry"]);
    here.get("/status").says(200, "has the lease");

    let daemons = [&one, &other].into_iter().cycle().take(12);
    let guesses = daemons.map(|daemon| {
        Visitor::new(daemon)
            .sign_in("owner", "a wrong guess")
            .status
    });
    assert_eq!(guesses.filter(|status| *status != 429).count(), 10);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn new_entries_reach_every_nodes_stream_and_search_and_pass_rules_and_webhooks_once() {
    let (database, site, service) = (Postgres::start(), Publisher::start(), Publisher::on_host(2));
    let nodes = ["fetch", "web", "web"].map(|role| node(&database, role));
    let daemons = nodes.each_ref().map(|node| node.serve());
    wait_until("a node leads", || leader(&nodes[1]).is_some());
    let token = owner_token(&nodes[1]);
    let clients = [&daemons[1], &daemons[2]].map(|daemon| Client::new(daemon, &token));
    let hook = service.serve("/hook", Reply::status(204));
    nodes[1].run(&["webhook", "add", &hook, "--on", "new"]);
    nodes[2].run(&["rule", "add", "title:advert", "--then", "hide"]);
    let streams = clients.each_ref().map(|it| Events::open(it, None).unwrap());

    nodes[2].subscribe(&[site.serve(
        "/feed",
        feed(&[item("Tide"), item("Advert"), item("Ferry")]),
    )]);
    for (client, mut stream) in clients.iter().zip(streams) {
        assert_eq!(
            [stream.title(), stream.title()].map(Option::unwrap),
            ["Ferry", "Tide"]
        );
        client.finds("tide", json!(["Tide"]));
    }
    wait_until("both are delivered", || service.count("/hook") >= 2);
    assert_eq!(daemons[0].get("/sign-in", &[]).status, 404);
    daemons.into_iter().for_each(|daemon| drop(daemon.stop()));
    assert_eq!((service.count("/hook"), site.count("/feed")), (2, 1));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_status_page_warns_of_a_leader_that_has_died() {
    let database = Postgres::start();
    let nodes = [node(&database, "fetch"), node(&database, "web")];
    let first = nodes[0].serve();
    wait_until("it leads", || leader(&nodes[0]).is_some());
    let second = nodes[1].serve();
    nodes[1].run_with_input(&["user", "passwd", "owner"], PASSWORD);
    let mut owner = Visitor::signed_in(&second, "owner");

    first.process.signal("KILL");
    wait_until("the page says so", || {
        owner.get("/status").body.contains("not running")
    });
    owner.get("/status").says(200, "No node has a valid lease");
}
