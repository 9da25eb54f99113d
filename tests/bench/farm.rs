//! Any number of publishers, on one thread. Each host is an address of 127.0.0.0/8, and one
//! listener answers for them all. It is bound to the loopback device, so nobody else can reach it.

use std::io;
use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use anyhow::Result;
use serene_transport::env::Stream;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinHandle;
use tokio_rustls::TlsAcceptor;

use crate::prose::{self, Vocabulary};

const FIRST_HOST: Ipv4Addr = Ipv4Addr::new(127, 1, 0, 0);
const ROBOTS: &[u8] = b"User-agent: *\nDisallow: /private/\n";
const ICON: &[u8] = b"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1 1'/>";
/// One feed in this many gains an entry with [`Farm::publish_news`].
pub const NEWS_EVERY: usize = 10;

/// What the publishers are like. By default they answer at once, with small feeds, over HTTP.
#[derive(Default)]
pub struct Plan {
    /// How many of the feeds, counting from the first, hold full articles.
    pub full_feeds: usize,
    /// Those feeds hold this many short entries instead.
    pub short_entries: Option<usize>,
    /// Makes each response, in place of all that, from the feed, its site and the edition.
    pub serial: Option<Serial>,
    pub delay: Duration,
    /// One for each host.
    pub tls: Vec<TlsAcceptor>,
}

pub type Serial = Box<dyn Fn(usize, &str, usize) -> String + Send + Sync>;

/// What [`Farm::break_hosts`] does to a host.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Healthy,
    Hangs,
    Dead,
}

pub struct Farm {
    state: Arc<State>,
    /// The listener of the hosts that will be dead.
    doomed: JoinHandle<()>,
    runtime: Runtime,
}

struct State {
    plan: Plan,
    port: u16,
    doomed_port: u16,
    /// Compressed, for each full feed: the first edition, and the second if it has one.
    editions: Vec<Vec<Vec<u8>>>,
    edition: AtomicUsize,
    is_broken: AtomicBool,
    full: AtomicUsize,
    not_modified: AtomicUsize,
}

pub fn address(host: usize) -> Ipv4Addr {
    Ipv4Addr::from_bits(FIRST_HOST.to_bits() + host as u32)
}

pub fn fate(host: usize) -> Fate {
    match host % 20 {
        7 => Fate::Hangs,
        17 => Fate::Dead,
        _ => Fate::Healthy,
    }
}

impl Farm {
    pub fn start(plan: Plan) -> Result<Farm> {
        let mut builder = Builder::new_multi_thread();
        let runtime = builder
            .worker_threads(1)
            .thread_name("farm")
            .enable_all()
            .build()?;
        let listen = || runtime.block_on(async { socket(0)?.listen(1 << 15) });
        let (listener, doomed) = (listen()?, listen()?);
        let mut state = State {
            plan,
            port: listener.local_addr()?.port(),
            doomed_port: doomed.local_addr()?.port(),
            editions: Vec::new(),
            edition: 0.into(),
            is_broken: false.into(),
            full: 0.into(),
            not_modified: 0.into(),
        };
        let vocabulary = Vocabulary::new();
        for feed in 0..state.plan.full_feeds {
            let site = state.site(feed);
            let edition = |news| match state.plan.short_entries {
                Some(count) => prose::gzip(&vocabulary.archive(feed, &site, count + news)),
                None => prose::gzip(&vocabulary.articles(feed, &site, news)),
            };
            let editions = (0..=usize::from(feed % NEWS_EVERY == 0)).map(edition);
            state.editions.push(editions.collect());
        }
        let state = Arc::new(state);
        runtime.spawn(state.clone().accept(listener));
        Ok(Farm {
            doomed: runtime.spawn(state.clone().accept(doomed)),
            state,
            runtime,
        })
    }

    pub fn url(&self, host: usize, feed: usize) -> String {
        format!("{}/feed/{feed}", self.state.site(host))
    }

    /// The addresses of `count` feeds that have a host each.
    pub fn urls(&self, count: usize) -> impl Iterator<Item = String> {
        (0..count).map(|feed| self.url(feed, feed))
    }

    pub fn publish_news(&self, has_news: bool) {
        self.publish(has_news.into());
    }

    pub fn publish(&self, edition: usize) {
        self.state.edition.store(edition, Relaxed);
    }

    /// From now on, each host meets its [`fate`]. The socket keeps the dead hosts' port ours.
    pub fn break_hosts(&mut self) -> Result<TcpSocket> {
        self.state.is_broken.store(true, Relaxed);
        self.doomed.abort();
        drop(self.runtime.block_on(&mut self.doomed));
        Ok(socket(self.state.doomed_port)?)
    }

    /// How many requests for feeds have been answered with 200, and with 304.
    pub fn answers(&self) -> (usize, usize) {
        let state = &self.state;
        (state.full.load(Relaxed), state.not_modified.load(Relaxed))
    }
}

fn socket(port: u16) -> io::Result<TcpSocket> {
    let socket = TcpSocket::new_v4()?;
    #[cfg(target_os = "linux")]
    socket.bind_device(Some(b"lo"))?;
    if !cfg!(target_os = "linux") {
        return Err(io::Error::other("the benchmarks need Linux"));
    }
    socket.set_reuseaddr(true)?;
    socket.set_nodelay(true)?;
    socket.bind((Ipv4Addr::UNSPECIFIED, port).into())?;
    Ok(socket)
}

impl State {
    fn site(&self, host: usize) -> String {
        let scheme = if self.plan.tls.is_empty() {
            "http"
        } else {
            "https"
        };
        let port = match fate(host) {
            Fate::Dead => self.doomed_port,
            Fate::Healthy | Fate::Hangs => self.port,
        };
        format!("{scheme}://{}:{port}", address(host))
    }

    async fn accept(self: Arc<Self>, listener: TcpListener) {
        loop {
            let (stream, _) = listener.accept().await.expect("enough open files");
            tokio::spawn(self.clone().visit(stream));
        }
    }

    async fn visit(self: Arc<Self>, stream: TcpStream) -> io::Result<()> {
        let IpAddr::V4(address) = stream.local_addr()?.ip() else {
            return Ok(());
        };
        let host = address.to_bits().wrapping_sub(FIRST_HOST.to_bits()) as usize;
        match self.plan.tls.get(host) {
            Some(tls) => {
                self.take_time().await;
                self.converse(host, Box::pin(tls.accept(stream)).await?)
                    .await
            }
            None => self.converse(host, stream).await,
        }
    }

    async fn converse(&self, host: usize, mut stream: impl Stream) -> io::Result<()> {
        let mut head = Vec::with_capacity(1024);
        while stream.read_buf(&mut head).await? > 0 {
            let is_silent = self.is_broken.load(Relaxed) && fate(host) != Fate::Healthy;
            if head.ends_with(b"\r\n\r\n") && !is_silent {
                self.take_time().await;
                head.make_ascii_lowercase();
                let response = self.respond(host, &String::from_utf8_lossy(&head));
                stream.write_all(&response).await?;
                stream.flush().await?;
                head.clear();
            }
        }
        Ok(())
    }

    async fn take_time(&self) {
        if !self.plan.delay.is_zero() {
            tokio::time::sleep(self.plan.delay).await;
        }
    }

    fn respond(&self, host: usize, head: &str) -> Vec<u8> {
        let path = head.split(' ').nth(1).unwrap_or_default();
        let Some(Ok(feed)) = path.strip_prefix("/feed/").map(str::parse::<usize>) else {
            return match path {
                "/robots.txt" => response("200 OK", "", ROBOTS),
                "/favicon.ico" => response("200 OK", "", ICON),
                _ => response("404 Not Found", "", b""),
            };
        };
        let editions = self.editions.get(feed);
        let changes = self.plan.serial.is_some() || editions.is_some_and(|it| it.len() > 1);
        let edition = usize::from(changes) * self.edition.load(Relaxed);
        let headers = format!("ETag: \"{edition}\"\r\nContent-Type: application/xml\r\n");
        if head.contains(&format!("if-none-match: \"{edition}\"")) {
            self.not_modified.fetch_add(1, Relaxed);
            return format!("HTTP/1.1 304 Not Modified\r\n{headers}\r\n").into_bytes();
        }
        self.full.fetch_add(1, Relaxed);
        match editions {
            Some(editions) => {
                let headers = headers + "Content-Encoding: gzip\r\n";
                response("200 OK", &headers, &editions[edition])
            }
            None => {
                let body = match &self.plan.serial {
                    Some(serial) => serial(feed, &self.site(host), edition),
                    None => prose::notes(feed, &self.site(host)),
                };
                response("200 OK", &headers, body.as_bytes())
            }
        }
    }
}

fn response(status: &str, headers: &str, body: &[u8]) -> Vec<u8> {
    let length = body.len();
    let head = format!("HTTP/1.1 {status}\r\n{headers}Content-Length: {length}\r\n\r\n");
    [head.as_bytes(), body].concat()
}
