//! The HTTP listener: bounded connections, and no patience with silent ones.

use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::http::{HeaderMap, Request};
use futures_util::TryFutureExt;
use hyper::body::Incoming;
use hyper::rt::Timer;
use hyper::server::conn::http1;
use hyper::service::{Service as _, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use ipnet::IpNet;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::MissedTickBehavior;
use tokio_util::sync::CancellationToken;

use super::unsent::{self, Unsent};
use crate::app::{App, ClientIp};
use crate::cli::control::ACCEPT_RETRY;

/// How long a request's headers may take, and how long a connection may idle between requests.
const HEADER_TIME_LIMIT: Duration = Duration::from_secs(20);
/// How long a client may take none of a response before it loses its place.
#[cfg(target_os = "linux")]
const STALL_TIME_LIMIT: Duration = Duration::from_secs(30);
/// How much the kernel queues for a client, beyond what is on its way.
#[cfg(target_os = "linux")]
const MAX_QUEUED_BYTES: u32 = 256 << 10;
const MAX_HEADER_BYTES: usize = 128 << 10;
/// How long responses that are under way get to finish when we stop.
const DRAIN_TIME_LIMIT: Duration = Duration::from_secs(3);

/// Serves until the app shuts down. Connections past `max_connections` wait in the backlog.
pub async fn serve(listener: TcpListener, router: Router, app: App, max_connections: usize) {
    let mut connections = JoinSet::new();
    let (unsent, mut review) = (Unsent::default(), tokio::time::interval(unsent::GRACE));
    review.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            () = app.shutdown.cancelled() => break,
            Some(_) = connections.join_next() => {}
            _ = review.tick(), if !connections.is_empty() => unsent.enforce(Instant::now()),
            accepted = listener.accept(), if connections.len() < max_connections => match accepted {
                Ok((stream, peer)) => {
                    let (router, app) = (router.clone(), app.clone());
                    connections.spawn(converse(stream, peer.ip(), router, app, unsent.clone()));
                }
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    tokio::time::sleep(ACCEPT_RETRY).await;
                }
            },
        }
    }
    drop(listener);
    let drained = async { while connections.join_next().await.is_some() {} };
    let _ = tokio::time::timeout(DRAIN_TIME_LIMIT, drained).await;
    connections.shutdown().await;
}

/// When a client hangs up, hyper drops its request's future, and so the work that was for it.
async fn converse(stream: TcpStream, peer: IpAddr, router: Router, app: App, unsent: Unsent) {
    let _ = stream.set_nodelay(true);
    #[cfg(target_os = "linux")]
    {
        let socket = socket2::SockRef::from(&stream);
        let _ = socket.set_tcp_user_timeout(Some(STALL_TIME_LIMIT));
        let _ = socket.set_tcp_notsent_lowat(MAX_QUEUED_BYTES);
    }
    let cut_off = &CancellationToken::new();
    let unsent = &unsent;
    let router = TowerToHyperService::new(router);
    let settings = Arc::clone(&app.settings);
    let service = service_fn(move |mut request: Request<Incoming>| {
        let client = client_ip(peer, request.headers(), &settings.trusted_proxies);
        request.extensions_mut().insert(ClientIp(client));
        let count = move |body| unsent.count(body, cut_off.clone());
        router
            .call(request)
            .map_ok(move |response| response.map(count))
    });
    let mut connection =
        pin!(protocol(TokioTimer::new()).serve_connection(TokioIo::new(stream), service));
    let ended = tokio::select! {
        ended = connection.as_mut() => ended,
        () = cut_off.cancelled() => {
            return tracing::debug!(%peer, "cut off a client that held too much memory");
        }
        () = app.shutdown.cancelled() => {
            connection.as_mut().graceful_shutdown();
            connection.await
        }
    };
    if let Err(error) = ended {
        tracing::debug!(%peer, %error, "a connection ended badly");
    }
}

fn protocol(timer: impl Timer + Send + Sync + 'static) -> http1::Builder {
    let mut protocol = http1::Builder::new();
    protocol
        .timer(timer)
        .header_read_timeout(HEADER_TIME_LIMIT)
        .max_buf_size(MAX_HEADER_BYTES);
    protocol
}

/// The nearest hop that is not one of our proxies. What lies beyond it is the client's own word.
fn client_ip(peer: IpAddr, headers: &HeaderMap, proxies: &[IpNet]) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").into_iter().rev();
    let mut hops = lines.flat_map(|line| line.to_str().unwrap_or_default().rsplit(','));
    let mut client = peer.to_canonical();
    while proxies.iter().any(|network| network.contains(&client))
        && let Some(Ok(hop)) = hops.next().map(|hop| hop.trim().parse::<IpAddr>())
    {
        client = hop.to_canonical();
    }
    client
}

#[cfg(test)]
mod tests {
    use std::pin::Pin;

    use hyper::rt::Sleep;
    use tokio::io::AsyncWriteExt;

    use super::*;

    /// Every deadline comes this much sooner.
    struct Hastened(Duration);

    impl Timer for Hastened {
        fn sleep(&self, duration: Duration) -> Pin<Box<dyn Sleep>> {
            TokioTimer::new().sleep(duration.saturating_sub(self.0))
        }

        fn sleep_until(&self, deadline: Instant) -> Pin<Box<dyn Sleep>> {
            self.sleep(deadline - Instant::now())
        }
    }

    #[tokio::test]
    async fn a_client_that_falls_silent_is_dropped_after_twenty_seconds() {
        for sent in ["", "GET / HTTP/1.1\r\n", "GET / HTTP/1.1\r\n\r\n"] {
            let (mut client, server) = tokio::io::duplex(1 << 10);
            client.write_all(sent.as_bytes()).await.unwrap();
            let service = TowerToHyperService::new(Router::new());
            let protocol = protocol(Hastened(Duration::from_secs(20)));
            let connection = protocol.serve_connection(TokioIo::new(server), service);
            let ended = tokio::time::timeout(Duration::from_secs(5), connection).await;
            assert!(ended.expect(sent).unwrap_err().is_timeout(), "{sent}");
        }
    }

    #[test]
    fn only_trusted_proxies_may_name_the_client() {
        let proxies = ["10.0.0.0/8".parse().unwrap()];
        for (peer, forwarded, expected) in [
            ("192.0.2.1", "198.51.100.1", "192.0.2.1"),
            ("10.0.0.1", "198.51.100.1", "198.51.100.1"),
            ("::ffff:10.0.0.1", "198.51.100.1", "198.51.100.1"),
            (
                "10.0.0.1",
                "203.0.113.9, 198.51.100.1, 10.0.0.2",
                "198.51.100.1",
            ),
            ("10.0.0.1", "198.51.100.1, junk", "10.0.0.1"),
        ] {
            let mut headers = HeaderMap::new();
            headers.insert("x-forwarded-for", forwarded.parse().unwrap());
            let client = client_ip(peer.parse().unwrap(), &headers, &proxies);
            assert_eq!(client.to_string(), expected, "{peer} says {forwarded}");
        }
    }
}
