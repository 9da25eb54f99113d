//! One certificate authority for all runs, since keys are slow to make.

use std::sync::{Arc, LazyLock};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{RootCertStore, ServerConfig};
use tokio_rustls::TlsAcceptor;

use crate::web::host_name;

/// The most hosts that the turmoil world can hold.
pub const MAX_HOSTS: usize = 64;

struct Authority {
    root: CertificateDer<'static>,
    /// For HTTP/1.1 alone, and for HTTP/2.
    good: [TlsAcceptor; 2],
    /// One that no authority signed, and one for another name.
    bad: [TlsAcceptor; 2],
}

static AUTHORITY: LazyLock<Authority> =
    LazyLock::new(|| Authority::new().expect("certificates can be made"));

impl Authority {
    fn new() -> Result<Authority, Box<dyn std::error::Error>> {
        let key = || KeyPair::generate_for(&rcgen::PKCS_ED25519);
        let mut root = CertificateParams::default();
        root.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        let root = CertifiedIssuer::self_signed(root, key()?)?;
        let names = CertificateParams::new((0..MAX_HOSTS).map(host_name).collect::<Vec<_>>())?;
        let other = CertificateParams::new(["other.example".to_owned()])?;
        let key = key()?;
        // Most servers take the client's first key share. Left the choice, rustls would ask for P-384.
        let mut provider = Arc::unwrap_or_clone(serene_transport::http::crypto_provider());
        provider.kx_groups.truncate(1);
        let provider = Arc::new(provider);
        let acceptor = |certificate: rcgen::Certificate, protocol: &[u8]| {
            let mut config = ServerConfig::builder_with_provider(provider.clone())
                .with_safe_default_protocol_versions()?
                .with_no_client_auth()
                .with_single_cert(
                    vec![certificate.into()],
                    PrivateKeyDer::Pkcs8(key.serialize_der().into()),
                )?;
            config.alpn_protocols = vec![protocol.to_vec(), b"http/1.1".to_vec()];
            // Sessions would be shared between runs, and make one depend on another.
            config.send_tls13_tickets = 0;
            Ok::<_, rustls::Error>(TlsAcceptor::from(Arc::new(config)))
        };
        Ok(Authority {
            good: [
                acceptor(names.signed_by(&key, &root)?, b"http/1.1")?,
                acceptor(names.signed_by(&key, &root)?, b"h2")?,
            ],
            bad: [
                acceptor(names.self_signed(&key)?, b"http/1.1")?,
                acceptor(other.signed_by(&key, &root)?, b"h2")?,
            ],
            root: root.der().clone(),
        })
    }
}

pub fn roots() -> RootCertStore {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates([AUTHORITY.root.clone()]);
    roots
}

pub fn acceptor(http2: bool, bad: bool) -> &'static TlsAcceptor {
    let acceptors = if bad { &AUTHORITY.bad } else { &AUTHORITY.good };
    &acceptors[usize::from(http2)]
}
