//! What an operator does with a cluster, and what it does when a part of it goes away.

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};

use super::{address, leader, node};
use crate::api::owner_token;
use crate::harness::{Postgres, Publisher, Reply, Serene, feed, item, wait_until};

const DIRECTORY: &str = "/.well-known/http-message-signatures-directory";

#[test]
#[ignore = "needs PostgreSQL"]
fn publishers_see_one_identity_and_a_leader_that_stops_hands_over_at_once() {
    let (database, site) = (Postgres::start(), Publisher::start());
    let mut nodes = ["both", "fetch", "web"].map(|role| node(&database, role));
    for (number, node) in nodes.iter_mut().enumerate() {
        node.env
            .insert("SERENE_PUBLIC_URL", "https://reader.example".into());
        node.env
            .insert("SERENE_EGRESS_PUBLISHED", format!("192.0.2.{number}"));
    }
    let first = nodes[0].serve();
    wait_until("it leads", || leader(&nodes[0]).is_some());
    let others = [&nodes[1], &nodes[2]].map(|node| node.serve());
    let ips = others[1].get("/bot/ips.json", &[]).body;
    assert_eq!(
        [0, 1, 2].map(|it| ips.contains(&format!("192.0.2.{it}/32"))),
        [true, true, false]
    );
    nodes[2].run(&["key", "rotate"]);
    let keys = first.get(DIRECTORY, &[]).body;
    assert_eq!(
        (keys.matches("kid").count(), &keys),
        (2, &others[0].get(DIRECTORY, &[]).body)
    );
    let refusal = node(&database, "both").refused(&["serve"]);
    assert!(refusal.contains("public_url"), "{refusal}");

    first.stop();
    nodes[2].subscribe(&[site.serve("/feed", feed(&[item("Ferry")]))]);
    wait_until("another node fetches", || nodes[2].titles() == ["Ferry"]);
    assert!(site.requests("/feed")[0].headers.contains_key("signature"));
    assert_ne!(leader(&nodes[2]).unwrap(), address(&nodes[0]));
    let bearer = format!("Bearer {}", owner_token(&nodes[2]));
    let metrics = others[0]
        .get("/metrics", &[("Authorization", &bearer)])
        .body;
    for line in [
        "serene_lease_epoch 2",
        "serene_nodes{role=\"fetch\"} 1",
        "serene_nodes{role=\"both\"} 0",
    ] {
        assert!(metrics.lines().any(|found| found == line), "{metrics}");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn nodes_say_that_the_database_is_away_and_keep_the_wait_that_came_meanwhile() {
    let (database, site) = (Postgres::start(), Publisher::start());
    let nodes = ["web", "fetch"].map(|role| node(&database, role));
    let daemons = nodes.each_ref().map(|node| node.serve());
    let bearer = format!("Bearer {}", owner_token(&nodes[0]));
    let url = site.serve("/feed", Reply::status(503).header("Retry-After", "86400"));
    site.stall("/feed");
    nodes[0].subscribe(std::slice::from_ref(&url));
    wait_until("the request is in flight", || site.count("/feed") == 1);

    database.crash();
    site.resume();
    for daemon in &daemons {
        wait_until("it is unhealthy", || {
            daemon.get("/healthz", &[]).status == 503
        });
        wait_until("its log says why", || {
            daemon
                .process
                .stderr()
                .contains("until the database is back")
        });
    }
    let refused = daemons[0].get("/api/v1/entries", &[("Authorization", &bearer)]);
    assert!(refused.status == 503 && refused.body.contains("database"));
    assert!(nodes[0].refused(&["entries"]).contains("unavailable"));

    database.resume();
    wait_until("it is healthy", || {
        daemons[0].get("/healthz", &[]).status == 200
    });
    // Pages are served at once, but commands only after each node's next heartbeat.
    for daemon in &daemons {
        wait_until("its log says so", || {
            (daemon.process.stderr().lines())
                .any(|line| line.contains("the database is back") && !line.contains("until"))
        });
    }
    wait_until("the wait is stored", || {
        nodes[0].column(&["feeds"], "last_error")[0]
            .as_str()
            .is_some_and(|it| it.contains("503"))
    });
    assert_eq!(nodes[0].json(&["status"])["cluster"]["lease"]["epoch"], 1);
    assert!(nodes[0].refused(&["retry", &url]).contains("Retry-After"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_backup_moves_an_install_there_and_back_and_commands_need_no_daemon() {
    let (database, site, single) = (Postgres::start(), Publisher::start(), Serene::new());
    single.run(&["add", &site.serve("/first", feed(&[item("Ferry")]))]);
    single.run(&["mark", "1", "--star"]);
    let [there, back] = ["there", "back"].map(|name| single.path(name).display().to_string());
    single.run(&["backup", &there]);
    let node = node(&database, "both");
    assert!(node.refused(&["backup", &back]).contains("no install"));
    node.run(&["restore", &there]);
    assert!(node.refused(&["restore", &there]).contains("already holds"));

    node.run(&["add", &site.serve("/second", feed(&[item("Tide")]))]);
    node.refresh(&["--all"]);
    assert_eq!(
        (
            site.count("/first"),
            site.count("/second"),
            site.count("/robots.txt")
        ),
        (2, 2, 1)
    );
    node.run(&["check", "--compact"]);
    database.sql("UPDATE serene_rows SET value = set_bit(value, 60, 1 - get_bit(value, 60)) WHERE name = 'accounts'");
    node.start(&["check"]).exits_with(1);
    assert!(node.run(&["check", "--repair"]).contains("mended"));
    node.run(&["backup", &back]);
    assert!(!node.path("data/serene.redb").exists());

    let returned = Serene::new();
    returned.run(&["restore", &back]);
    assert_eq!(returned.titles(), ["Ferry", "Tide"]);
    assert_eq!(
        returned.column(&["entries", "--starred"], "title"),
        ["Ferry"]
    );
    let keys = [&single, &returned].map(|it| it.column(&["key", "list"], "id"));
    assert_eq!(keys[0], keys[1]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_database_is_reached_over_tls_and_only_with_a_trusted_certificate() {
    let authority = || {
        let mut params = CertificateParams::default();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
    };
    let (database, ours, key) = (Postgres::start(), authority(), KeyPair::generate().unwrap());
    let names = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
    database.sql("ALTER ROLE serene PASSWORD 'hunter2'");
    database.crash();
    database.write("server.crt", &names.signed_by(&key, &ours).unwrap().pem());
    database.write("server.key", &key.serialize_pem());
    database.write("postgresql.auto.conf", "ssl = on");
    database.write("pg_hba.conf", "hostssl all all 127.0.0.1/32 scram-sha-256");
    database.resume();

    let mut node = node(&database, "both");
    let url = database.url().replace("serene@", "serene:hunter2@") + "?sslrootcert=roots.pem";
    node.env.insert("SERENE_DATABASE_URL", url);
    node.write("roots.pem", authority().pem());
    let refusal = node.refused(&["feeds"]);
    assert!(refusal.contains("certificate"), "{refusal}");
    node.write("roots.pem", ours.pem());
    let shown = node.run(&["status"]) + &node.run(&["settings"]);
    assert!(
        shown.contains("postgres://serene@") && !shown.contains("hunter2"),
        "{shown}"
    );
}
