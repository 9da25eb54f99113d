use serene_core::bot::http::FailureKind;

use super::*;
use crate::http::pool::IDLE_TIME;
use crate::node::Egress;

fn addresses(list: &[&str]) -> Vec<IpAddr> {
    list.iter().map(|it| it.parse().unwrap()).collect()
}

#[tokio::test]
async fn loopback_is_refused_by_default_however_it_is_written() {
    let rig = Rig::with(NodeConfig::default(), rustls::RootCertStore::empty()).await;
    let server = Server::answering(ok("", b"")).await;
    for host in ["127.0.0.1", "0x7f000001", "[::ffff:127.0.0.1]", "blog.test"] {
        let url = server.url_at(&format!("http://{host}"));
        let outcome = rig.get(Kind::Feed, &url).await;
        assert_fails(outcome, FailureKind::Refused, "allow_networks");
    }
    assert!(server.peers().is_empty());
}

#[tokio::test]
async fn a_connection_is_reused_even_after_a_404_but_only_for_a_moment() {
    let missing = "HTTP/1.1 404 No\r\nContent-Length: 2\r\n\r\nno";
    for answer in [ok("", b"hi"), missing.into()] {
        let (rig, server) = (Rig::new().await, Server::answering(answer).await);
        for connections in [1, 1, 1, 2] {
            if connections == 2 {
                rig.clock.advance(IDLE_TIME);
            }
            rig.get(Kind::Feed, &server.url()).await.unwrap();
            assert_eq!(server.peers().len(), connections);
        }
    }
}

#[tokio::test]
async fn hanging_up_closes_only_that_lanes_connection() {
    let (rig, server) = (Rig::new().await, Server::answering(ok("", b"")).await);
    let request = request(Kind::Feed, &server.url());
    rig.send(&request).await.unwrap();
    for (lane, connections) in [(Lane::Admin, 1), (request.lane, 2)] {
        rig.client.hang_up(lane, &request.url);
        rig.send(&request).await.unwrap();
        assert_eq!(server.peers().len(), connections);
    }
}

#[tokio::test]
async fn an_idle_connection_is_closed_unprompted() {
    let (closed, mut has_closed) = watch::channel(false);
    let server = Server::scripted(move |mut visitor| {
        let closed = closed.clone();
        async move {
            visitor.answer(&ok("", b"")).await?;
            closed.send_replace(visitor.answer(b"").await.is_err());
            Ok(())
        }
    });
    let (rig, server) = (Rig::new().await, server.await);
    rig.get(Kind::Feed, &server.url()).await.unwrap();
    tokio::select! {
        never = rig.client.close_idle() => match never {},
        (_, seconds) = rig.timed(has_closed.wait_for(|it| *it)) => assert!(seconds >= 2),
    }
}

#[tokio::test]
async fn a_connection_that_the_server_closed_is_replaced() {
    let closing = ok("Connection: close\r\n", b"hi");
    let (rig, server) = (Rig::new().await, Server::answering(closing).await);
    for _ in 0..3 {
        assert_eq!(rig.get(Kind::Feed, &server.url()).await.unwrap(), b"hi");
    }
    assert_eq!((server.peers().len(), server.requests().len()), (3, 3));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn each_lane_leaves_from_its_own_addresses_and_from_no_other() {
    let egress = Egress {
        scheduled: addresses(&["127.0.0.11"]),
        first_add: addresses(&["::1", "127.0.0.12"]),
        admin: Vec::new(),
    };
    let config = NodeConfig {
        egress,
        ..loopback_allowed()
    };
    let rig = Rig::with(config, rustls::RootCertStore::empty()).await;
    let server = Server::answering(ok("", b"")).await;
    for lane in [Lane::Scheduled, Lane::FirstAdd, Lane::Admin].repeat(2) {
        let request = request(Kind::Feed, &server.url());
        rig.send(&Request { lane, ..request }).await.unwrap();
    }
    let expected = addresses(&["127.0.0.11", "127.0.0.12", "127.0.0.1"]);
    assert_eq!(server.peers(), expected);

    let outcome = rig.get(Kind::Feed, &server.url_at("http://six.test")).await;
    assert_fails(outcome, FailureKind::Connect, "scheduled lane's egress");
}

#[tokio::test]
async fn a_silent_address_delays_the_next_only_by_its_head_start() {
    let (rig, server) = (Rig::new().await, Server::answering(ok("", b"hi")).await);
    let url = server.url_at("http://half-dead.test");
    let later = async { rig.clock.advance(Duration::from_millis(250)) };
    let (body, ()) = tokio::join!(biased; rig.get(Kind::Feed, &url), later);
    assert_eq!(body.unwrap(), b"hi");
}

#[tokio::test]
async fn failures_to_connect_name_their_cause() {
    let rig = Rig::new().await;
    let outcome = rig.get(Kind::Feed, "http://missing.test/").await;
    assert_fails(outcome, FailureKind::Dns, "missing.test");

    let outcome = rig
        .get(Kind::Feed, &format!("http://{OUT_OF_FILES}/"))
        .await;
    assert_fails(outcome, FailureKind::Local, "open files");

    let deaf = tokio::net::TcpSocket::new_v4().unwrap();
    deaf.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}/", deaf.local_addr().unwrap());
    let outcome = rig.get(Kind::Feed, &url).await;
    assert_fails(outcome, FailureKind::Connect, "refused");

    let url = format!("http://{SILENT}/");
    let (outcome, seconds) = rig.timed(rig.get(Kind::Feed, &url)).await;
    assert_fails(outcome, FailureKind::Connect, "limit of 10 s");
    assert_eq!(seconds, 10);
}
