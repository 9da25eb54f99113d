//! TLS, with certificates judged by the environment's roots and clock.

use std::sync::Arc;
use std::time::Duration;

use rustls::ClientConfig;
use rustls::crypto::CryptoProvider;
use rustls::crypto::aws_lc_rs::{self, kx_group};
use rustls::pki_types::{ServerName, UnixTime};
use rustls::time_provider::TimeProvider;
use serene_core::bot::http::Failure;
use tokio::sync::OnceCell;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use url::{Host, Url};

use super::certificate::Verifier;
use super::failure;
use super::p521::P521;
use crate::env::{Clock, Env, Pool, Stream};

pub(super) const HTTP2: &[u8] = b"h2";
const HTTP1: &[u8] = b"http/1.1";

/// The cryptography behind TLS.
pub fn crypto_provider() -> Arc<CryptoProvider> {
    Arc::new(CryptoProvider {
        // rustls would open with P-384, which costs both ends several times the rest of a handshake.
        kx_groups: vec![
            kx_group::X25519,
            kx_group::SECP256R1,
            kx_group::SECP384R1,
            &P521,
        ],
        ..aws_lc_rs::default_provider()
    })
}

pub(super) struct Tls {
    env: Env,
    connectors: OnceCell<Connectors>,
}

struct Connectors {
    either_version: TlsConnector,
    http1_only: TlsConnector,
}

impl Tls {
    pub(super) fn new(env: Env) -> Tls {
        let connectors = OnceCell::new();
        Tls { env, connectors }
    }

    pub(super) async fn secure(
        &self,
        url: &Url,
        stream: Box<dyn Stream>,
        offers_http2: bool,
    ) -> Result<TlsStream<Box<dyn Stream>>, Failure> {
        let connectors = self.connectors.get_or_try_init(|| self.configure()).await?;
        let connector = match offers_http2 {
            true => &connectors.either_version,
            false => &connectors.http1_only,
        };
        let handshake = async { connector.connect(server_name(url)?, stream).await };
        let secured = handshake.await;
        secured.map_err(|error| failure::handshake(url, &error))
    }

    async fn configure(&self) -> Result<Connectors, Failure> {
        let dial = self.env.dial.clone();
        let roots = self.env.run(Pool::Load, move || dial.roots()).await.ok();
        let verifier = roots
            .and_then(Verifier::new)
            .ok_or_else(failure::no_roots)?;
        let clock = Arc::new(CertificateClock(self.env.clock.clone()));
        let config = ClientConfig::builder_with_details(crypto_provider(), clock)
            .with_safe_default_protocol_versions()
            .expect("aws-lc-rs supports the default versions")
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier))
            .with_no_client_auth();
        let offering = |protocols: &[&[u8]]| {
            let mut config = config.clone();
            config.alpn_protocols = protocols.iter().map(|it| it.to_vec()).collect();
            TlsConnector::from(Arc::new(config))
        };
        Ok(Connectors {
            either_version: offering(&[HTTP2, HTTP1]),
            http1_only: offering(&[HTTP1]),
        })
    }
}

fn server_name(url: &Url) -> std::io::Result<ServerName<'static>> {
    match url.host() {
        Some(Host::Ipv6(address)) => Ok(address.into()),
        _ => ServerName::try_from(url.host_str().unwrap_or_default().to_owned())
            .map_err(std::io::Error::other),
    }
}

struct CertificateClock(Arc<dyn Clock>);

impl TimeProvider for CertificateClock {
    fn current_time(&self) -> Option<UnixTime> {
        let seconds = self.0.wall().seconds().try_into().ok()?;
        Some(UnixTime::since_unix_epoch(Duration::from_secs(seconds)))
    }
}

impl std::fmt::Debug for CertificateClock {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.wall().fmt(f)
    }
}
