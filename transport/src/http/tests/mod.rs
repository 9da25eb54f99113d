//! The client against scripted servers on loopback, on a clock that the test moves.

mod bodies;
mod certificates;
mod connections;
mod messages;
mod secure;
mod unhandled;

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serene_core::bot::http::{Failure, Head, Request};
use serene_core::bot::lane::{Kind, Lane};
use serene_core::time::{Now, Time, Wall};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

use super::Client;
use crate::env::{BoxFuture, Clock, Dial, Env, Stream};
use crate::http::identity::{Identity, Keyring};
use crate::metrics::Metrics;
use crate::node::NodeConfig;
use crate::system;

/// Addresses that the test's dialler answers for itself, with no socket.
const SILENT: &str = "127.0.0.201";
const OUT_OF_FILES: &str = "127.0.0.202";

struct Stopwatch(watch::Sender<Duration>);

impl Stopwatch {
    fn advance(&self, by: Duration) {
        self.0.send_modify(|elapsed| *elapsed += by);
    }

    /// Lets time pass for ever, slowly enough for every task to react to each second.
    async fn run(&self) {
        loop {
            tokio::time::sleep(Duration::from_millis(2)).await;
            self.advance(Duration::from_secs(1));
        }
    }
}

impl Clock for Stopwatch {
    fn elapsed(&self) -> Duration {
        *self.0.borrow()
    }

    fn wall(&self) -> Wall {
        Wall::from_seconds(1_800_000_000 + self.elapsed().as_secs().cast_signed())
    }

    fn sleep_until(&self, elapsed: Duration) -> BoxFuture<()> {
        let mut watcher = self.0.subscribe();
        Box::pin(async move { drop(watcher.wait_for(|now| *now >= elapsed).await) })
    }
}

/// Real sockets, with a name table in place of DNS.
struct Names {
    sockets: Arc<dyn Dial>,
    roots: rustls::RootCertStore,
}

impl Dial for Names {
    fn resolve(&self, name: &str) -> BoxFuture<io::Result<Vec<IpAddr>>> {
        let found: &[&str] = match name {
            "blog.test" | "other.test" => &["127.0.0.1"],
            "half-dead.test" => &[SILENT, "127.0.0.1"],
            "six.test" => &["::1"],
            _ => &[],
        };
        let found = found.iter().map(|it| it.parse().unwrap()).collect();
        Box::pin(async { Ok(found) })
    }

    fn connect(
        &self,
        to: SocketAddr,
        from: Option<IpAddr>,
    ) -> BoxFuture<io::Result<Box<dyn Stream>>> {
        match &*to.ip().to_string() {
            SILENT => Box::pin(std::future::pending()),
            OUT_OF_FILES => Box::pin(async { Err(io::Error::from_raw_os_error(libc::EMFILE)) }),
            _ => self.sockets.connect(to, from),
        }
    }

    fn check_source(&self, from: IpAddr) -> io::Result<()> {
        self.sockets.check_source(from)
    }

    fn roots(&self) -> rustls::RootCertStore {
        self.roots.clone()
    }
}

struct Rig {
    client: Client,
    clock: Arc<Stopwatch>,
}

fn loopback_allowed() -> NodeConfig {
    NodeConfig {
        identity: Identity {
            public_url: "https://reader.example".parse().ok(),
            ..Identity::default()
        },
        allow_networks: vec!["127.0.0.0/8".parse().unwrap(), "::1/128".parse().unwrap()],
        ..NodeConfig::default()
    }
}

impl Rig {
    async fn new() -> Rig {
        Rig::with(loopback_allowed(), rustls::RootCertStore::empty()).await
    }

    async fn with(config: NodeConfig, roots: rustls::RootCertStore) -> Rig {
        let clock = Arc::new(Stopwatch(watch::Sender::default()));
        let real = system::env();
        let sockets = real.dial;
        let env = Env {
            dial: Arc::new(Names { sockets, roots }),
            clock: clock.clone(),
            offload: real.offload,
        };
        let keys = Keyring::first_keys(Now::default()).unwrap();
        let keyring = Keyring::open(config.identity.clone(), &keys).unwrap();
        let client = Client::new(&config, env, keyring, Metrics::default());
        Rig { client, clock }
    }

    /// The head, and the decoded body if there is one.
    async fn send(&self, request: &Request) -> Result<(Head, Vec<u8>), Failure> {
        let fetched = self.client.measured(request, Time(0), &|| Ok(())).await;
        let body = fetched.body.map(|body| body.into_parts().0.decode());
        Ok((fetched.outcome?, body.transpose()?.unwrap_or_default()))
    }

    async fn get(&self, kind: Kind, url: &str) -> Result<Vec<u8>, Failure> {
        Ok(self.send(&request(kind, url)).await?.1)
    }

    /// The outcome of `work` while time passes, and how many seconds it took.
    async fn timed<T>(&self, work: impl Future<Output = T>) -> (T, u64) {
        let started = self.clock.elapsed();
        tokio::select! {
            biased;
            outcome = work => (outcome, (self.clock.elapsed() - started).as_secs()),
            () = self.clock.run() => unreachable!(),
        }
    }
}

fn request(kind: Kind, url: &str) -> Request {
    Request::plain(url.parse().unwrap(), Lane::Scheduled, kind)
}

/// A server that runs a script on each connection.
struct Server {
    port: u16,
    peers: Arc<Mutex<Vec<IpAddr>>>,
    requests: Arc<Mutex<Vec<String>>>,
}

struct Visitor<S = TcpStream> {
    stream: BufReader<S>,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    async fn scripted<F>(script: impl Fn(Visitor) -> F + Send + 'static) -> Server
    where
        F: Future<Output = io::Result<()>> + Send + 'static,
    {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let server = Server {
            port: listener.local_addr().unwrap().port(),
            peers: Arc::default(),
            requests: Arc::default(),
        };
        let (peers, requests) = (server.peers.clone(), server.requests.clone());
        tokio::spawn(async move {
            while let Ok((stream, peer)) = listener.accept().await {
                peers.lock().unwrap().push(peer.ip());
                let (stream, requests) = (BufReader::new(stream), requests.clone());
                tokio::spawn(script(Visitor { stream, requests }));
            }
        });
        server
    }

    /// Answers every request with the same bytes, and keeps the connection open.
    async fn answering(bytes: impl Into<Vec<u8>>) -> Server {
        let bytes: Arc<[u8]> = bytes.into().into();
        Server::scripted(move |mut visitor| {
            let bytes = bytes.clone();
            async move {
                loop {
                    visitor.answer(&bytes).await?;
                }
            }
        })
        .await
    }

    fn url(&self) -> String {
        self.url_at("http://127.0.0.1")
    }

    fn url_at(&self, scheme_and_host: &str) -> String {
        format!("{scheme_and_host}:{}/feed", self.port)
    }

    fn peers(&self) -> Vec<IpAddr> {
        self.peers.lock().unwrap().clone()
    }

    fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

impl<S: Stream> Visitor<S> {
    /// Reads one request and says `bytes`.
    async fn answer(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") {
            if self.stream.read_until(b'\n', &mut head).await? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        let head = head.iter().copied().map(char::from).collect();
        self.requests.lock().unwrap().push(head);
        self.say(bytes).await
    }

    async fn say(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.stream.write_all(bytes).await?;
        self.stream.flush().await
    }
}

fn ok(headers: &str, body: &[u8]) -> Vec<u8> {
    let length = body.len();
    let head = format!("HTTP/1.1 200 OK\r\n{headers}Content-Length: {length}\r\n\r\n");
    [head.as_bytes(), body].concat()
}

#[track_caller]
fn assert_fails<T>(
    outcome: Result<T, Failure>,
    kind: serene_core::bot::http::FailureKind,
    says: &str,
) {
    let failure = outcome.err().expect("a failure");
    assert!(
        failure.kind == kind && failure.message.contains(says),
        "{failure:?}"
    );
}
