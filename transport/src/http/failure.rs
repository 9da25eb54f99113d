//! Every way that an exchange fails, in words for a reader.

use std::error::Error;
use std::io;
use std::time::Duration;

use rustls::CertificateError;
use serene_core::bot::http::{Failure, FailureKind};
use serene_core::bot::lane::{Kind, Lane};
use serene_core::bot::policy::{CONNECT_TIME_LIMIT, SILENCE_LIMIT};
use url::Url;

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
    let host = host(url);
    let tls = error.get_ref().and_then(|inner| inner.downcast_ref());
    let Some(rustls::Error::InvalidCertificate(fault)) = tls else {
        let message = format!("no TLS connection to {host}: {}", plain(error));
        return Failure::new(FailureKind::Connect, message);
    };
    use CertificateError::*;
    let fault = match fault {
        Expired | ExpiredContext { .. } => "has expired".into(),
        NotValidYet | NotValidYetContext { .. } => "is not valid yet".into(),
        NotValidForName | NotValidForNameContext { .. } => "is for another name".into(),
        UnknownIssuer => "is not from an issuer that we trust (SSL_CERT_FILE names those)".into(),
        other => format!("is not valid: {other}"),
    };
    let message = format!("the certificate of {host} {fault}");
    Failure::new(FailureKind::Certificate, message)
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
