//! One turmoil host that serves every site, with hyper and rustls, and logs what it sees.

use std::future::pending;
use std::io;
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use hyper::body::{Frame, Incoming, SizeHint};
use hyper::server::conn::{http1, http2};
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo};
use serene_transport::env::Stream;
use tokio::io::AsyncReadExt;
use turmoil::net::{TcpListener, TcpStream};

use super::clock::Sleep;
use super::machine::Connection;
use super::{Stage, State, certificates};
use crate::log::{Delivery, Exchange, Headers, Request};
use crate::publisher::{Link, Unhandled, render};
use crate::time::SECOND;
use crate::web::{Place, Protocol};

pub const HOST: &str = "web";
pub const PORT: u16 = 80;

static SPACES: [u8; 1 << 20] = [b' '; 1 << 20];

pub async fn serve(stage: Stage) -> turmoil::Result {
    let listener = TcpListener::bind(("0.0.0.0", PORT)).await?;
    loop {
        let (stream, _) = listener.accept().await?;
        tokio::spawn(converse(stage.clone(), stream));
    }
}

/// An error here is the bot hanging up, or a fault at work.
async fn converse(stage: Stage, mut stream: TcpStream) -> io::Result<()> {
    let number = stream.read_u64().await? as usize;
    let connection = stage.state().connections[number];
    let site = &stage.web.sites[connection.site];
    let (protocol, mut is_http2) = (site.protocol, false);
    let stream: Box<dyn Stream> = if site.is_tls() {
        let tls = certificates::acceptor(protocol == Protocol::Http2, connection.bad_certificate);
        let stream = tls.accept(stream).await?;
        is_http2 = stream.get_ref().1.alpn_protocol() == Some(b"h2");
        Box::new(stream)
    } else {
        Box::new(stream)
    };
    let (stream, is_used) = (TokioIo::new(stream), AtomicBool::new(false));
    let service = service_fn(|request| {
        let is_kept = is_used.swap(true, Ordering::Relaxed);
        let link = Link { is_kept, is_http2 };
        respond(stage.clone(), connection, link, request)
    });
    let served = if is_http2 {
        http2::Builder::new(TokioExecutor::new())
            .serve_connection(stream, service)
            .await
    } else {
        http1::Builder::new()
            .keep_alive(protocol != Protocol::HttpClose)
            .serve_connection(stream, service)
            .await
    };
    served.map_err(io::Error::other)
}

/// An error resets the stream of HTTP/2, and closes a connection of HTTP/1.1.
async fn respond(
    stage: Stage,
    connection: Connection,
    link: Link,
    request: hyper::Request<Incoming>,
) -> Result<hyper::Response<Sending>, h2::Error> {
    let mut headers = Headers::default();
    for (name, value) in request.headers() {
        headers.add(name.to_string(), String::from_utf8_lossy(value.as_bytes()));
    }
    let target = request
        .uri()
        .path_and_query()
        .map(ToString::to_string)
        .unwrap_or_default();
    let request = Request {
        place: Place {
            site: connection.site,
            target,
        },
        source: connection.source,
        headers,
    };
    let is_feed = stage
        .web
        .resource(&request.place)
        .is_some_and(|resource| resource.is_feed());
    let (behaviour, number) = {
        let (
            now,
            State {
                publishers,
                log,
                beats,
                ..
            },
        ) = (stage.clock.now(), &mut *stage.state());
        *beats += 1;
        if let Some(dismissal) = publishers.turn_away(now, &request, link, log) {
            let failure = dismissal.is_failure.then(|| Exchange::begin(now, request));
            log.exchanges.extend(failure);
            return Err(match dismissal.fault {
                Unhandled::Http2 => h2::Reason::HTTP_1_1_REQUIRED.into(),
                Unhandled::Kept | Unhandled::Always => h2::Reason::REFUSED_STREAM.into(),
            });
        }
        let behaviour = publishers.respond(now, &request, log);
        log.exchanges.push(Exchange {
            impostor: connection.bad_certificate,
            ..Exchange::begin(now, request)
        });
        (behaviour, log.exchanges.len() - 1)
    };
    let mut sending = Sending {
        stage: stage.clone(),
        number,
        bytes: Bytes::new(),
        delivery: Delivery::Whole,
        pause: stage.clock.sleep(0),
        pour: if is_feed {
            SPACES.len()
        } else {
            SPACES.len() / 16
        },
    };
    let latency = stage.state().rng.u64(..12);
    stage.clock.sleep(behaviour.delay + latency).await;
    let Some(response) = behaviour.response else {
        return pending().await;
    };
    (sending.bytes, sending.delivery) = (render(&stage.web, &response.body), response.delivery);
    let mut builder = hyper::Response::builder().status(response.status);
    for (name, value) in &response.headers.0 {
        builder = builder.header(&**name, value);
    }
    sending.note(|exchange| {
        exchange.complete = response.delivery == Delivery::Whole;
        exchange.response = Some(response);
    });
    Ok(builder.body(sending).expect("simulated headers are valid"))
}

/// A response body on its way. The exchange ends when hyper drops it.
struct Sending {
    stage: Stage,
    /// The exchange's position in the log.
    number: usize,
    bytes: Bytes,
    delivery: Delivery,
    pause: Sleep,
    /// How much of an endless body goes at a time.
    pour: usize,
}

impl Sending {
    fn note(&self, change: impl FnOnce(&mut Exchange)) {
        change(&mut self.stage.state().log.exchanges[self.number]);
    }
}

impl hyper::body::Body for Sending {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        ready!(Pin::new(&mut self.pause).poll(context));
        let bytes = std::mem::take(&mut self.bytes);
        let (chunk, pause) = match (self.delivery, bytes.is_empty()) {
            (Delivery::Whole, true) => return Poll::Ready(None),
            (Delivery::Reset, true) => {
                return Poll::Ready(Some(Err(io::ErrorKind::ConnectionReset.into())));
            }
            (Delivery::Whole | Delivery::Endless, false) => (bytes, 0),
            (Delivery::Reset, false) => (bytes.slice(..bytes.len() * 9 / 10), 50),
            (Delivery::Drip, _) => (Bytes::from_static(b" "), 4 * SECOND),
            (Delivery::Endless, true) => {
                self.note(|exchange| exchange.poured += self.pour);
                (Bytes::from_static(&SPACES[..self.pour]), 10)
            }
        };
        self.pause = self.stage.clock.sleep(pause);
        Poll::Ready(Some(Ok(Frame::data(chunk))))
    }

    fn size_hint(&self) -> SizeHint {
        match self.delivery {
            Delivery::Whole => SizeHint::with_exact(self.bytes.len() as u64),
            _ => SizeHint::new(),
        }
    }
}

impl Drop for Sending {
    fn drop(&mut self) {
        let now = self.stage.clock.now();
        self.note(|exchange| exchange.end = now);
    }
}
