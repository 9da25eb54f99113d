use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{RootCertStore, ServerConfig};
use serene_core::bot::http::FailureKind;
use tokio::io::AsyncReadExt;
use tokio_rustls::TlsAcceptor;

use super::*;
use crate::http::crypto_provider;

/// For `blog.test`, until 2030.
fn params(subject: &str, is_authority: bool) -> CertificateParams {
    let mut params = CertificateParams::new(["blog.test".into()]).unwrap();
    params.distinguished_name.push(DnType::CommonName, subject);
    params.not_after = rcgen::date_time_ymd(2030, 1, 1);
    if is_authority {
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    }
    params
}

fn key() -> KeyPair {
    KeyPair::generate().unwrap()
}

async fn presenting(chain: &[&CertificateDer<'static>], key: &KeyPair) -> Server {
    let chain = chain.iter().copied().cloned().collect();
    let mut provider = Arc::unwrap_or_clone(crypto_provider());
    if key.algorithm() == &rcgen::PKCS_ECDSA_P521_SHA512 {
        (provider.kx_groups).retain(|group| group.name() == rustls::NamedGroup::secp521r1);
    }
    let config = ServerConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(chain, PrivateKeyDer::Pkcs8(key.serialize_der().into()));
    let tls = TlsAcceptor::from(Arc::new(config.unwrap()));
    let server = Server::scripted(move |Visitor { stream, requests }| {
        let accepting = tls.accept(stream);
        async move {
            let stream = BufReader::new(accepting.await?);
            Visitor { stream, requests }.answer(&ok("", b"hi")).await
        }
    });
    server.await
}

async fn trusting(root: &CertificateDer<'static>) -> Rig {
    let mut roots = RootCertStore::empty();
    roots.add(root.clone()).unwrap();
    Rig::with(loopback_allowed(), roots).await
}

async fn visit(rig: &Rig, server: &Server) -> Result<Vec<u8>, Failure> {
    let url = server.url_at("https://blog.test");
    rig.get(Kind::Feed, &url).await
}

#[tokio::test]
async fn p521_works_for_the_issuer_the_server_and_the_key_exchange() {
    let p521 = || KeyPair::generate_for(&rcgen::PKCS_ECDSA_P521_SHA512).unwrap();
    let root = CertifiedIssuer::self_signed(params("root", true), p521()).unwrap();
    let key = p521();
    let leaf = params("leaf", false).signed_by(&key, &root).unwrap();
    let (rig, server) = (
        trusting(root.der()).await,
        presenting(&[leaf.der()], &key).await,
    );
    assert_eq!(visit(&rig, &server).await.unwrap(), b"hi");
}

#[tokio::test]
async fn a_self_signed_certificate_passes_only_if_trusted_current_and_for_the_name() {
    for is_authority in [false, true] {
        let (own, kind) = (key(), FailureKind::Certificate);
        let certificate = params("nas", is_authority).self_signed(&own).unwrap();
        let server = presenting(&[certificate.der()], &own).await;
        let stranger = params("other", true).self_signed(&key()).unwrap();
        let outcome = visit(&trusting(stranger.der()).await, &server).await;
        assert_fails(outcome, kind, "is self-signed; if you trust it");
        let namesake = params("nas", is_authority).self_signed(&key()).unwrap();
        assert_fails(
            visit(&trusting(namesake.der()).await, &server).await,
            kind,
            "",
        );

        let rig = trusting(certificate.der()).await;
        let other_name = server.url_at("https://other.test");
        assert_fails(rig.get(Kind::Feed, &other_name).await, kind, "another name");
        assert_eq!(visit(&rig, &server).await.unwrap(), b"hi");
        rig.clock.advance(Duration::from_hours(24 * 4000));
        assert_fails(visit(&rig, &server).await, kind, "has expired");
    }
}

#[tokio::test]
async fn a_missing_intermediate_is_named() {
    let root = CertifiedIssuer::self_signed(params("root", true), key()).unwrap();
    let middle = CertifiedIssuer::signed_by(params("middle", true), key(), &root).unwrap();
    let (rig, key) = (trusting(root.der()).await, key());
    let leaf = params("leaf", false).signed_by(&key, &middle).unwrap();
    let whole = presenting(&[leaf.der(), middle.der()], &key).await;
    assert!(visit(&rig, &whole).await.is_ok());
    let outcome = visit(&rig, &presenting(&[leaf.der()], &key).await).await;
    assert_fails(outcome, FailureKind::Certificate, "serve the full chain");
}

#[tokio::test]
async fn old_tls_and_the_wrong_scheme_are_named() {
    let root = params("root", true).self_signed(&key()).unwrap();
    let rig = trusting(root.der()).await;
    let alert = |code| vec![21, 3, 1, 0, 2, 2, code];
    for (scheme, answer, says) in [
        ("https", alert(70), "only old ciphers or old versions"),
        ("https", alert(40), "only old ciphers, or no certificate"),
        ("https", ok("", b""), "try the address with http://"),
        ("http", alert(10), "expects HTTPS on this port"),
        ("http", Vec::new(), "if this port is for HTTPS"),
    ] {
        let server = Server::scripted(move |mut visitor| {
            let answer = answer.clone();
            async move {
                visitor.stream.read_u8().await?;
                visitor.say(&answer).await
            }
        });
        let url = server.await.url_at(&format!("{scheme}://blog.test"));
        let message = rig.get(Kind::Feed, &url).await.unwrap_err().message;
        assert!(message.contains(says), "{message}");
    }
}
