//! Every way that an exchange fails, in words for a reader.

use std::error::Error;
use std::io;
use std::time::Duration;

use rustls::{AlertDescription, InvalidMessage};
use serene_core::bot::http::{Failure, FailureKind};
use serene_core::bot::lane::{Kind, Lane};
use serene_core::bot::policy::{BODY_BUDGET_BYTES, CONNECT_TIME_LIMIT, SILENCE_LIMIT};
use url::Url;

use super::certificate;
use super::connection::{self, Connection};

fn host(url: &Url) -> &str {
    url.host_str().unwrap_or_default()
}

/// It leaves out the address that a name stands for, which is no business of a reader's.
pub(super) fn not_public(url: &Url, class: &str) -> Failure {
    let message = format!(
        "{} is not a public address ({class}); to fetch from it, add its network to the setting \
         allow_networks",
        host(url)
    );
    Failure::new(FailureKind::Refused, message)
}

pub(super) fn no_source(url: &Url, lane: Lane) -> Failure {
    let message = format!(
        "{} has no address of the same family (IPv4 or IPv6) as the {} lane's egress addresses",
        host(url),
        lane.name()
    );
    Failure::new(FailureKind::Connect, message)
}

pub(super) fn unresolved(url: &Url, error: &io::Error) -> Failure {
    shortage(error).unwrap_or_else(|| {
        let message = format!("could not find {} in DNS: {}", host(url), plain(error));
        Failure::new(FailureKind::Dns, message)
    })
}

pub(super) fn unconnected(url: &Url, error: &io::Error) -> Failure {
    let message = format!("could not connect to {}: {}", host(url), plain(error));
    Failure::new(FailureKind::Connect, message)
}

pub(super) fn no_connection(url: &Url) -> Failure {
    let (host, limit) = (host(url), CONNECT_TIME_LIMIT.as_secs());
    let message = format!("timed out: no connection to {host} within the limit of {limit} s");
    Failure::new(FailureKind::Connect, message)
}

/// The failure to report if `error` says that this machine ran out of something.
pub(super) fn shortage(error: &io::Error) -> Option<Failure> {
    let resource = match error.raw_os_error()? {
        libc::EMFILE | libc::ENFILE => "open files",
        libc::ENOMEM | libc::ENOBUFS | libc::ENOSPC => "memory for sockets",
        libc::EADDRINUSE | libc::EAGAIN => "ports",
        _ => return None,
    };
    Some(short_of(resource))
}

pub(super) fn short_of(resource: &str) -> Failure {
    let message = format!("this machine ran out of {resource}; nothing was sent");
    Failure::new(FailureKind::Local, message)
}

pub(super) fn no_roots() -> Failure {
    let message = "this machine trusts no certificate; install ca-certificates, or point \
                   SSL_CERT_FILE at a PEM file";
    Failure::new(FailureKind::Certificate, message)
}

pub(super) fn handshake(url: &Url, error: &io::Error) -> Failure {
    use AlertDescription::{HandshakeFailure, InsufficientSecurity, ProtocolVersion};
    use rustls::Error::{AlertReceived, InvalidCertificate, PeerIncompatible};
    let host = host(url);
    let cause = match error.get_ref().and_then(|inner| inner.downcast_ref()) {
        Some(InvalidCertificate(fault)) => {
            let message = format!("the certificate of {host} {}", certificate::describe(fault));
            return Failure::new(FailureKind::Certificate, message);
        }
        Some(PeerIncompatible(_) | AlertReceived(InsufficientSecurity | ProtocolVersion)) => {
            "it offers only old ciphers or old versions of TLS, which are unsafe; its publisher \
             must update the server"
        }
        Some(AlertReceived(HandshakeFailure)) => {
            "it refused the handshake, as servers do that have only old ciphers, or no certificate \
             for this name; its publisher must update the server"
        }
        Some(AlertReceived(AlertDescription::UnrecognisedName)) => {
            "it has no certificate for this name; check the address, with and without www"
        }
        Some(rustls::Error::InvalidMessage(InvalidMessage::InvalidContentType)) => {
            "it answers in plain HTTP, or in something else that is not TLS; try the address with \
             http://"
        }
        _ if is_hang_up(error) => {
            "it hung up during the handshake, as servers do that have only old ciphers or speak \
             only plain HTTP; if this lasts, tell its publisher"
        }
        _ => &plain(error),
    };
    let message = format!("no TLS connection to {host}: {cause}");
    Failure::new(FailureKind::Connect, message)
}

fn is_hang_up(error: &io::Error) -> bool {
    use io::ErrorKind::{ConnectionReset, UnexpectedEof};
    matches!(error.kind(), ConnectionReset | UnexpectedEof)
}

/// A request was sent, and no response's head came back.
pub(super) fn unanswered(url: &Url, connection: &Connection, error: &hyper::Error) -> Failure {
    let mut failure = broken(error);
    failure.unhandled = connection::refusal(error);
    let may_be_https_port = url.scheme() == "http" && url.port().is_some();
    if failure.unhandled.is_some() {
        failure.message = "the server declined to handle the request; it may be overloaded".into();
    } else if connection.answered_in_tls() {
        failure.message =
            "the server expects HTTPS on this port; use https:// in the address".into();
    } else if may_be_https_port && connection.closed_unanswered(error) {
        failure.message += "; if this port is for HTTPS, use https:// in the address";
    }
    failure
}

pub(super) fn broken(error: &hyper::Error) -> Failure {
    let message = if error.is_parse() {
        format!("the server's answer is not valid HTTP: {error}")
    } else if error.is_incomplete_message() || error.is_canceled() || is_eof(error) {
        "the server closed the connection before the end of its response".into()
    } else {
        format!("the connection broke: {}", plain(root_cause(error)))
    };
    Failure::new(FailureKind::Broken, message)
}

pub(super) fn is_eof(error: &hyper::Error) -> bool {
    let cause = error.source().and_then(|it| it.downcast_ref::<io::Error>());
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::UnexpectedEof)
}

pub(super) fn silence() -> Failure {
    let limit = SILENCE_LIMIT.as_secs();
    let message = format!("timed out: the server said nothing for the limit of {limit} s");
    Failure::new(FailureKind::Timeout, message)
}

pub(super) fn too_slow(limit: Duration) -> Failure {
    let limit = limit.as_secs();
    let message = format!("timed out: the response took longer than the limit of {limit} s");
    Failure::new(FailureKind::Timeout, message)
}

/// It counts as a time-out, so that the request is tried again after a wait.
pub(super) fn crowded_out() -> Failure {
    let limit = BODY_BUDGET_BYTES >> 20;
    let message = format!(
        "too many large responses were arriving at once for this server's limit of {limit} MiB, \
         so this one was given up"
    );
    Failure::new(FailureKind::Timeout, message)
}

pub(super) fn too_large(kind: Kind, limit: usize) -> Failure {
    let limit = [(1 << 20, "MiB"), (1_000_000, "MB"), (1 << 10, "KiB")]
        .into_iter()
        .find(|(size, _)| limit.is_multiple_of(*size))
        .map_or(format!("{limit} bytes"), |(size, unit)| {
            format!("{} {unit}", limit / size)
        });
    let message = format!("the {} is larger than the limit of {limit}", kind.name());
    Failure::new(FailureKind::TooLarge, message)
}

pub(super) fn damaged(coding: &str, error: &io::Error) -> Failure {
    let message = format!("the response could not be decompressed as {coding}: {error}");
    Failure::new(FailureKind::Broken, message)
}

fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a dyn Error {
    error.source().map_or(error, root_cause)
}

/// An error without its number. It may quote the server, so it is kept to one short line.
fn plain(error: &dyn Error) -> String {
    let text = error.to_string();
    let text = text.split(" (os error").next().unwrap_or_default();
    text.chars().filter(|c| !c.is_control()).take(200).collect()
}
