//! An open HTTP connection, and what it shows of why a request on it failed.

use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use http::{Response, Version};
use hyper::body::Incoming;
use hyper::client::conn::{TrySendError, http1, http2};
use hyper_util::rt::{TokioExecutor, TokioIo};
use serene_core::bot::http::Unhandled;
use tokio_util::io::InspectReader;

use super::message::{Message, Outgoing};
use crate::env::Stream;

/// The largest response head, and the most that HTTP/1.1 buffers outside the budget.
const MAX_HEAD_BYTES: u32 = 128 << 10;
const MAX_HEADERS: usize = 256;
/// The most that HTTP/2 buffers outside the budget. It passes 64 MiB in 26 s at 200 ms a trip.
const HTTP2_WINDOW_BYTES: u32 = 512 << 10;

const NO_BYTE: u8 = 0;
/// The first byte of the TLS record with which a server rejects what is not TLS.
const TLS_ALERT: u8 = 21;

/// It carries one request at a time, and closes when dropped.
pub(super) enum Connection {
    Http1 {
        sender: http1::SendRequest<Outgoing>,
        /// The first byte that came after the latest request.
        first_byte: Arc<AtomicU8>,
    },
    Http2(http2::SendRequest<Outgoing>),
}

impl Connection {
    pub(super) async fn http1(stream: Box<dyn Stream>) -> hyper::Result<Connection> {
        let first_byte = Arc::new(AtomicU8::new(NO_BYTE));
        let noted = first_byte.clone();
        let stream = InspectReader::new(stream, move |bytes| {
            let first = bytes.first().copied().unwrap_or(NO_BYTE);
            let _ = noted.compare_exchange(NO_BYTE, first, Relaxed, Relaxed);
        });
        // Small servers bend the rules for headers, and some firewalls expect the usual case.
        let (sender, task) = http1::Builder::new()
            .title_case_headers(true)
            .allow_spaces_after_header_name_in_responses(true)
            .allow_obsolete_multiline_headers_in_responses(true)
            .ignore_invalid_headers_in_responses(true)
            .max_headers(MAX_HEADERS)
            .max_buf_size(MAX_HEAD_BYTES as usize)
            .handshake(TokioIo::new(stream))
            .await?;
        tokio::spawn(task);
        Ok(Connection::Http1 { sender, first_byte })
    }

    pub(super) async fn http2(stream: Box<dyn Stream>) -> hyper::Result<Connection> {
        let (sender, task) = http2::Builder::new(TokioExecutor::new())
            .initial_stream_window_size(HTTP2_WINDOW_BYTES)
            .initial_connection_window_size(HTTP2_WINDOW_BYTES)
            .max_header_list_size(MAX_HEAD_BYTES)
            .handshake(TokioIo::new(stream))
            .await?;
        tokio::spawn(task);
        Ok(Connection::Http2(sender))
    }

    pub(super) fn version(&self) -> Version {
        match self {
            Connection::Http1 { .. } => Version::HTTP_11,
            Connection::Http2(_) => Version::HTTP_2,
        }
    }

    /// Waits until the last response is out of the way, or the connection has closed.
    pub(super) async fn is_open(&mut self) -> bool {
        match self {
            Connection::Http1 { sender, .. } => sender.ready().await.is_ok(),
            Connection::Http2(sender) => sender.ready().await.is_ok(),
        }
    }

    pub(super) async fn send(
        &mut self,
        message: Message,
    ) -> Result<Response<Incoming>, TrySendError<Message>> {
        match self {
            Connection::Http1 { sender, first_byte } => {
                first_byte.store(NO_BYTE, Relaxed);
                sender.try_send_request(message).await
            }
            Connection::Http2(sender) => sender.try_send_request(message).await,
        }
    }

    /// Whether `error` is the connection's end, with no answer begun.
    pub(super) fn closed_unanswered(&self, error: &hyper::Error) -> bool {
        match self {
            Connection::Http1 { first_byte, .. } => first_byte.load(Relaxed) == NO_BYTE,
            Connection::Http2(_) => http2_error(error).is_none(),
        }
    }

    pub(super) fn answered_in_tls(&self) -> bool {
        matches!(self, Connection::Http1 { first_byte, .. } if first_byte.load(Relaxed) == TLS_ALERT)
    }
}

/// What an HTTP/2 server said, if it said that it did not begin on the request (RFC 9113, 8.7).
pub(super) fn refusal(error: &hyper::Error) -> Option<Unhandled> {
    let error = http2_error(error).filter(|error| error.is_remote())?;
    match error.reason()? {
        h2::Reason::HTTP_1_1_REQUIRED => Some(Unhandled::NeedsHttp1),
        h2::Reason::REFUSED_STREAM => Some(Unhandled::Refused),
        // Only the streams that a parting server has left out end with this error.
        h2::Reason::NO_ERROR if error.is_go_away() => Some(Unhandled::Refused),
        _ => None,
    }
}

fn http2_error(error: &hyper::Error) -> Option<&h2::Error> {
    std::error::Error::source(error)?.downcast_ref()
}
