//! Webhooks, shared lists and stars in the stream.

use std::io::{BufRead, BufReader};

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;

use super::{Client, body, column, dated, owner_token};
use crate::harness::{PATIENCE, Publisher, Reply, Serene, feed, wait_until};

fn news() -> Reply {
    feed(&[
        dated("One", 1, "ferry"),
        dated("Two", 2, "tide"),
        dated("Three", 3, "ferry"),
    ])
}

#[test]
fn a_webhook_delivers_in_order_and_signed_after_a_failure_and_a_kill() {
    let (serene, site, service) = (Serene::new(), Publisher::start(), Publisher::on_host(2));
    let url = service.serve("/hook", Reply::status(500));
    let secret = serene.run(&["webhook", "add", &url, "--on", "new", "--search", "ferry"]);
    let key = BASE64_STANDARD
        .decode(secret.trim().strip_prefix("whsec_").unwrap())
        .unwrap();
    serene.run(&["add", &site.serve("/feed", news())]);
    let daemon = serene.serve();
    wait_until("the failure is logged", || {
        serene.run(&["webhook", "log", "1"]).contains("HTTP 500")
    });
    drop(daemon);

    service.serve("/hook", Reply::status(204));
    let _daemon = serene.serve();
    let delivered = || {
        Vec::from_iter(
            service
                .requests("/hook")
                .into_iter()
                .filter(|it| it.status == 204),
        )
    };
    wait_until("both entries are delivered", || delivered().len() == 2);
    assert_eq!(
        delivered()[0].headers["webhook-id"],
        service.requests("/hook")[0].headers["webhook-id"]
    );
    for (request, title) in delivered().iter().zip(["One", "Three"]) {
        let event: Value = serde_json::from_slice(&request.body).unwrap();
        assert_eq!(event["data"]["title"], title);
        let mut signer = Hmac::<Sha256>::new_from_slice(&key).unwrap();
        let (id, timestamp) = (
            &request.headers["webhook-id"],
            &request.headers["webhook-timestamp"],
        );
        signer.update(format!("{id}.{timestamp}.").as_bytes());
        signer.update(&request.body);
        let signature = BASE64_STANDARD.encode(signer.finalize().into_bytes());
        assert_eq!(
            request.headers["webhook-signature"],
            format!("v1,{signature}")
        );
    }
}

#[test]
fn a_star_reaches_a_stream_that_asks_and_a_shared_list_until_that_is_revoked() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (token, daemon) = (owner_token(&serene), serene.serve());
    let client = Client::new(&daemon, &token);
    client.add(&site.serve("/feed", news()), "");
    let two = column(&client.get("/entries")["items"], "id")[1].take();

    let config = ureq::Agent::config_builder().proxy(None);
    let agent = config.timeout_global(Some(PATIENCE)).build().new_agent();
    let request = agent.get(format!("{}/api/v1/events?stars=true", daemon.origin));
    let response = request
        .header("Authorization", format!("Bearer {token}"))
        .call()
        .unwrap();
    let mut lines = BufReader::new(response.into_body().into_reader()).lines();
    body(
        client.send(
            "PATCH",
            &format!("/entries/{two}"),
            json!({"starred": true}),
        ),
        200,
    );
    let data = lines.find_map(|line| Some(line.unwrap().strip_prefix("data: ")?.to_owned()));
    let star: Value = serde_json::from_str(&data.unwrap()).unwrap();
    assert_eq!(star, json!({"id": two, "starred": true}));

    let shared = body(
        client.send("POST", "/shared", json!({"query": "is:starred"})),
        201,
    );
    let read = || daemon.request("GET", shared["path"].as_str().unwrap(), &[], b"");
    wait_until("the star is in the feed", || {
        read().body.contains("<title>Two</title>")
    });
    assert!(!read().body.contains("Three"));
    body(
        client.send("DELETE", &format!("/shared/{}", shared["id"]), Value::Null),
        204,
    );
    assert_eq!(read().status, 404);
}

#[test]
fn a_shared_list_that_is_read_too_often_must_wait_and_another_need_not() {
    let (serene, daemon) = crate::reader::install();
    let [busy, quiet] = [(); 2].map(|()| {
        let address = serene.run(&["share", "add", "is:starred"]);
        address[address.find("/shared/").unwrap()..]
            .trim()
            .to_owned()
    });
    let mut answers = (0..200).map(|_| daemon.get(&busy, &[]));
    let refusal = answers.find(|answer| answer.status != 200).unwrap();
    assert_eq!(refusal.status, 429);
    assert!(refusal.headers.contains_key("retry-after"));
    assert_eq!(daemon.get(&quiet, &[]).status, 200);
}

#[test]
fn a_shared_list_of_a_server_that_listens_everywhere_has_an_address_that_opens() {
    let args = ["share", "add", "is:starred", "--listen", "0.0.0.0:8080"];
    let address = Serene::new().run(&args);
    assert!(
        address.starts_with("http://127.0.0.1:8080/shared/"),
        "{address}"
    );
}
