//! Mutual TLS between nodes. Each makes a certificate as it starts, and trusts those in the database.

use std::io;
use std::sync::Arc;

use rcgen::{CertificateParams, DnType, KeyPair};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName};
use rustls::server::WebPkiClientVerifier;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::version::TLS13;
use rustls::{ClientConfig, RootCertStore, ServerConfig};
use tokio_rustls::{TlsAcceptor, TlsConnector};

use super::roster::NodeId;
use crate::env::{BoxFuture, Stream};
use crate::http::crypto_provider;

/// A node is known by its certificate, so all have one name.
const NAME: &str = "node.invalid";

/// Its private key never leaves the process.
pub(super) struct Credentials {
    certificate: Vec<u8>,
    signer: Arc<SingleCertAndKey>,
}

impl Credentials {
    pub fn new(id: NodeId) -> Result<Credentials, rcgen::Error> {
        let key = KeyPair::generate_for(&rcgen::PKCS_ED25519)?;
        let mut params = CertificateParams::new([NAME.to_owned()])?;
        (params.distinguished_name).push(DnType::CommonName, format!("{id:016x}"));
        let certificate = params.self_signed(&key)?.der().clone();
        let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
        let signer = CertifiedKey::from_der(vec![certificate.clone()], key, &crypto_provider());
        Ok(Credentials {
            certificate: certificate.to_vec(),
            signer: Arc::new(signer.expect("the key was made for the certificate").into()),
        })
    }

    pub fn certificate(&self) -> Vec<u8> {
        self.certificate.clone()
    }

    /// Fails unless the other end has the key of `theirs`.
    pub fn connect(
        &self,
        stream: BoxFuture<io::Result<Box<dyn Stream>>>,
        theirs: &[u8],
    ) -> BoxFuture<io::Result<Box<dyn Stream>>> {
        let config = ClientConfig::builder_with_provider(crypto_provider())
            .with_protocol_versions(&[&TLS13])
            .expect("aws-lc-rs supports TLS 1.3")
            .with_root_certificates(roots(vec![theirs]))
            .with_client_cert_resolver(self.signer.clone());
        Box::pin(async move {
            let name = ServerName::try_from(NAME).map_err(io::Error::other)?;
            let stream = TlsConnector::from(Arc::new(config)).connect(name, stream.await?);
            Ok(Box::new(stream.await?) as Box<dyn Stream>)
        })
    }

    /// Fails unless the other end has the key of one of `trusted`.
    pub async fn accept(
        &self,
        stream: Box<dyn Stream>,
        trusted: Vec<&[u8]>,
    ) -> io::Result<Box<dyn Stream>> {
        let verifier =
            WebPkiClientVerifier::builder_with_provider(roots(trusted), crypto_provider());
        let mut config = ServerConfig::builder_with_provider(crypto_provider())
            .with_protocol_versions(&[&TLS13])
            .expect("aws-lc-rs supports TLS 1.3")
            .with_client_cert_verifier(verifier.build().map_err(io::Error::other)?)
            .with_cert_resolver(self.signer.clone());
        config.send_tls13_tickets = 0;
        Ok(Box::new(
            TlsAcceptor::from(Arc::new(config)).accept(stream).await?,
        ))
    }
}

fn roots(certificates: Vec<&[u8]>) -> Arc<RootCertStore> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(certificates.into_iter().map(CertificateDer::from));
    Arc::new(roots)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn both_ends_must_have_a_certificate_that_the_other_trusts() {
        let [caller, callee, stranger] = [1, 2, 1].map(|id| Credentials::new(id).unwrap());
        let connects = async |client: &Credentials, server: &Credentials| {
            let (near, far) = tokio::io::duplex(1 << 16);
            let near = Box::pin(async { Ok(Box::new(near) as Box<dyn Stream>) });
            let trusted = vec![&caller.certificate[..], &callee.certificate[..]];
            let (connected, accepted) = tokio::join!(
                client.connect(near, &callee.certificate),
                server.accept(Box::new(far), trusted)
            );
            connected.is_ok() && accepted.is_ok()
        };
        assert!(connects(&caller, &callee).await);
        assert!(!connects(&stranger, &callee).await);
        assert!(!connects(&caller, &stranger).await);
    }
}
