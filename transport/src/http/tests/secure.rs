use std::convert::Infallible;

use http_body_util::Full;
use hyper::server::conn::http2;
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo};
use rustls::pki_types::PrivateKeyDer;
use rustls::{RootCertStore, ServerConfig};
use serene_core::bot::http::FailureKind;
use tokio_rustls::TlsAcceptor;

use super::*;
use crate::http::crypto_provider;

/// A server's side of TLS for `blog.test`, with X25519 and valid until 2030, and the roots that
/// trust it.
pub(super) fn certified(protocols: &[&[u8]]) -> (TlsAcceptor, RootCertStore) {
    let key = rcgen::KeyPair::generate().unwrap();
    let mut params = rcgen::CertificateParams::new(["blog.test".into()]).unwrap();
    params.not_after = rcgen::date_time_ymd(2030, 1, 1);
    let certificate = params.self_signed(&key).unwrap().der().clone();
    let mut roots = RootCertStore::empty();
    roots.add(certificate.clone()).unwrap();
    let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
    let mut provider = Arc::unwrap_or_clone(crypto_provider());
    provider.kx_groups = vec![rustls::crypto::aws_lc_rs::kx_group::X25519];
    let mut config = ServerConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![certificate], key)
        .unwrap();
    config.alpn_protocols = protocols.iter().map(|it| it.to_vec()).collect();
    (Arc::new(config).into(), roots)
}

/// Answers over HTTP/1.1, and hangs up without TLS's own goodbye.
async fn abrupt_server() -> (Server, RootCertStore) {
    let (tls, roots) = certified(&[b"http/1.1"]);
    let server = Server::scripted(move |Visitor { stream, requests }| {
        let accepting = tls.accept(stream);
        async move {
            let stream = BufReader::new(accepting.await?);
            let mut visitor = Visitor { stream, requests };
            visitor.answer(b"HTTP/1.0 200 OK\r\n\r\nhi").await
        }
    });
    (server.await, roots)
}

#[tokio::test]
async fn http2_is_spoken_and_reused_when_the_server_offers_it() {
    let (tls, roots) = certified(&[b"h2"]);
    let server = Server::scripted(move |visitor| {
        let accepting = tls.accept(visitor.stream);
        let echo = service_fn(async |request: http::Request<_>| {
            let signed = request.headers().contains_key("signature");
            let echo = format!("{:?} {} {signed}", request.version(), request.uri());
            Ok::<_, Infallible>(http::Response::new(Full::new(bytes::Bytes::from(echo))))
        });
        async move {
            let stream = TokioIo::new(accepting.await?);
            let serving = http2::Builder::new(TokioExecutor::new()).serve_connection(stream, echo);
            serving.await.map_err(io::Error::other)
        }
    });
    let (rig, server) = (Rig::with(loopback_allowed(), roots).await, server.await);
    let url = server.url_at("https://blog.test");
    for _ in 0..2 {
        let echo = rig.get(Kind::Feed, &url).await.unwrap();
        assert_eq!(echo, format!("HTTP/2.0 {url} true").as_bytes());
    }
    assert_eq!(server.peers().len(), 1);
}

#[tokio::test]
async fn the_first_key_share_is_x25519_so_the_server_need_not_ask_again() {
    let (tls, roots) = certified(&[b"http/1.1"]);
    let server = Server::scripted(move |Visitor { stream, requests }| {
        let accepting = tls.accept(stream);
        async move {
            let stream = accepting.await?;
            let kind = stream.get_ref().1.handshake_kind().unwrap();
            let answer = format!("HTTP/1.0 200 OK\r\n\r\n{kind:?}");
            let stream = BufReader::new(stream);
            Visitor { stream, requests }.answer(answer.as_bytes()).await
        }
    });
    let (rig, server) = (Rig::with(loopback_allowed(), roots).await, server.await);
    let url = server.url_at("https://blog.test");
    assert_eq!(rig.get(Kind::Feed, &url).await.unwrap(), b"Full");
}

#[tokio::test]
async fn a_certificate_must_be_trusted_current_and_for_the_name() {
    let (server, roots) = abrupt_server().await;
    let url = server.url_at("https://blog.test");
    let rig = Rig::with(loopback_allowed(), roots.clone()).await;
    assert_eq!(rig.get(Kind::Feed, &url).await.unwrap(), b"hi");

    let other_name = server.url_at("https://other.test");
    for (roots, days, url, says) in [
        (roots.clone(), 0, &other_name, "is for another name"),
        (roots, 4000, &url, "certificate of blog.test has expired"),
        (certified(&[b"h2"]).1, 0, &url, "certificate of blog.test"),
        (RootCertStore::empty(), 0, &url, "SSL_CERT_FILE"),
    ] {
        let rig = Rig::with(loopback_allowed(), roots).await;
        rig.clock.advance(Duration::from_hours(24 * days));
        let outcome = rig.get(Kind::Feed, url).await;
        assert_fails(outcome, FailureKind::Certificate, says);
    }
    assert_eq!(server.requests().len(), 1);
}
