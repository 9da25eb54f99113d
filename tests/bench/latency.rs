//! Loopback hides distance and TLS. Here the handshake and every response each take their time.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair, PKCS_ECDSA_P256_SHA256,
    PKCS_ECDSA_P384_SHA384, SignatureAlgorithm,
};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::pki_types::PrivateKeyDer;

use crate::farm::{self, Farm, Plan};
use crate::prose::NOTES;
use crate::serene::{REFRESH, Serene};

#[derive(clap::Parser)]
pub struct Options {
    /// Small feeds, each on a host of its own, so each needs a full handshake
    #[arg(long, default_value_t = 20_000)]
    feeds: usize,
    /// How long the handshake and each response wait
    #[arg(long, default_value_t = 200)]
    delay_ms: u64,
    /// Sign the certificates with P-384, as some large authorities do, and not P-256
    #[arg(long)]
    p384: bool,
}

pub fn run(binary: &Path, options: Options) -> Result<()> {
    let Options {
        feeds,
        delay_ms,
        p384,
    } = options;
    let curve = if p384 {
        &PKCS_ECDSA_P384_SHA384
    } else {
        &PKCS_ECDSA_P256_SHA256
    };
    let serene = Serene::new(binary)?;
    let farm = Farm::start(Plan {
        delay: Duration::from_millis(delay_ms),
        tls: certify(feeds, curve, &serene.roots())?,
        ..Plan::default()
    })?;
    serene.import(farm.urls(feeds))?;

    println!("| Round | s | feeds a second | CPU ms a feed | peak MB |\n|---|--:|--:|--:|--:|");
    for (round, answers) in [("cold", (feeds, 0)), ("unchanged", (feeds, feeds))] {
        let cost = serene.measure(&REFRESH)?;
        ensure!(
            farm.answers() == answers,
            "only {:?} answers",
            farm.answers()
        );
        serene.expect_entries(feeds * NOTES)?;
        println!(
            "| {round} | {:.1} | {:.0} | {:.2} | {:.0} |",
            cost.seconds,
            feeds as f64 / cost.seconds,
            1e3 * cost.cpu_seconds / feeds as f64,
            cost.peak_mb,
        );
    }
    Ok(())
}

/// Gives each host a P-256 key with a certificate, and writes their issuer's to `roots`.
fn certify(
    hosts: usize,
    curve: &'static SignatureAlgorithm,
    roots: &Path,
) -> Result<Vec<TlsAcceptor>> {
    let mut root = CertificateParams::default();
    root.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let issuer = CertifiedIssuer::self_signed(root, KeyPair::generate_for(curve)?)?;
    std::fs::write(roots, issuer.pem())?;
    let key = KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)?;
    // Most servers take the client's first key share. Left the choice, rustls would ask for P-384.
    let mut provider = Arc::unwrap_or_clone(serene_transport::http::crypto_provider());
    provider.kx_groups.truncate(1);
    let provider = Arc::new(provider);
    let acceptor = |host| {
        let names = CertificateParams::new([farm::address(host).to_string()])?;
        let chain = vec![names.signed_by(&key, &issuer)?.into()];
        let config = ServerConfig::builder_with_provider(provider.clone())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(chain, PrivateKeyDer::Pkcs8(key.serialize_der().into()))?;
        Ok(Arc::new(config).into())
    };
    (0..hosts).map(acceptor).collect()
}
