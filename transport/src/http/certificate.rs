//! Judges a server's certificate as rustls does, and says what is wrong with one that fails.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, DigitallySignedStruct, Error, OtherError, RootCertStore, SignatureScheme,
};

/// The commonest reasons why a certificate's issuer is unknown. Each has its own remedy.
#[derive(Debug, thiserror::Error)]
enum Untrusted {
    #[error("is self-signed; if you trust it, add it to the file that SSL_CERT_FILE names")]
    SelfSigned,
    #[error(
        "came without an intermediate certificate that links it to an issuer we trust; its \
         publisher should serve the full chain, or you can add its issuer to the file that \
         SSL_CERT_FILE names"
    )]
    NoIntermediate,
}

#[derive(Debug)]
pub(super) struct Verifier {
    standard: Arc<WebPkiServerVerifier>,
    roots: Arc<RootCertStore>,
}

impl Verifier {
    /// `None` if there are no roots.
    pub(super) fn new(roots: RootCertStore) -> Option<Verifier> {
        let (roots, provider) = (Arc::new(roots), super::crypto_provider());
        let standard = WebPkiServerVerifier::builder_with_provider(roots.clone(), provider);
        let standard = standard.build().ok()?;
        Some(Verifier { standard, roots })
    }

    /// Whether the certificate is itself a root that may vouch for any name.
    fn is_root(&self, certificate: &CertificateDer<'_>) -> bool {
        webpki::anchor_from_trusted_cert(certificate)
            .is_ok_and(|root| root.name_constraints.is_none() && self.roots.roots.contains(&root))
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let standard = &self.standard;
        let fault = match standard.verify_server_cert(certificate, intermediates, name, ocsp, now) {
            Err(Error::InvalidCertificate(fault)) => fault,
            verdict => return verdict,
        };
        // `openssl req -x509` marks a self-signed certificate as an authority's. webpki refuses
        // that, after it has checked the dates, even if the operator trusts the very certificate.
        let is_authority = matches!(&fault, CertificateError::Other(other)
            if other.0.downcast_ref() == Some(&webpki::Error::CaUsedAsEndEntity));
        if is_authority && self.is_root(certificate) {
            verify_server_name(&ParsedCertificate::try_from(certificate)?, name)?;
            return Ok(ServerCertVerified::assertion());
        }
        let is_self_signed = webpki::EndEntityCert::try_from(certificate)
            .is_ok_and(|parsed| parsed.issuer() == parsed.subject());
        let is_unknown = fault == CertificateError::UnknownIssuer;
        let cause = if is_self_signed && (is_unknown || is_authority) {
            Untrusted::SelfSigned
        } else if is_unknown && intermediates.is_empty() {
            Untrusted::NoIntermediate
        } else {
            return Err(fault.into());
        };
        Err(CertificateError::Other(OtherError(Arc::new(cause))).into())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        (self.standard).verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        (self.standard).verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.standard.supported_verify_schemes()
    }
}

/// The end of a sentence that begins "the certificate of this host": the cause, and the remedy.
pub(super) fn describe(fault: &CertificateError) -> String {
    use CertificateError::*;
    let text = match fault {
        Other(other) if other.0.is::<Untrusted>() => return other.0.to_string(),
        Other(other) => {
            let rule = &other.0;
            return format!(
                "breaks the rules for certificates ({rule}); its publisher must replace it"
            );
        }
        Expired | ExpiredContext { .. } => "has expired; its publisher must renew it",
        NotValidYet | NotValidYetContext { .. } => "is not valid yet; check this machine's clock",
        NotValidForName | NotValidForNameContext { .. } => {
            "is for another name; check the address, with and without www"
        }
        UnknownIssuer => {
            "is not from an issuer that we trust; if you trust its issuer, add that to the file \
             that SSL_CERT_FILE names"
        }
        UnsupportedSignatureAlgorithmContext { .. }
        | UnsupportedSignatureAlgorithmForPublicKeyContext { .. } => {
            "is signed by an old or unusual method, such as SHA-1; its publisher must replace it"
        }
        BadSignature => {
            "has a signature that does not hold, or a key that is too short; its publisher must \
             replace it"
        }
        _ => "is damaged, or not meant for a web server; its publisher must replace it",
    };
    text.into()
}
