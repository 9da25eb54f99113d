//! The key directory: a JWK set, written for verifiers and read by ours.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use ed25519_dalek::VerifyingKey;
use http::header::{CACHE_CONTROL, CONTENT_TYPE};
use http::{HeaderMap, HeaderName};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::DIRECTORY_MAX_AGE;
use super::keys::Key;
use super::signature::{self, SIGNATURE, SIGNATURE_INPUT, Validity, header};

const MEDIA_TYPE: &str = "application/http-message-signatures-directory+json";
const TAG: &str = "http-message-signatures-directory";
const CONTENT_DIGEST: HeaderName = HeaderName::from_static("content-digest");
const KEY_TYPE: &str = "OKP";
const CURVE: &str = "Ed25519";

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an object with a list of \"keys\"")]
struct JwkSet {
    keys: Vec<Jwk>,
}

/// Other kinds of key lack some of these fields.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, expecting = "a key")]
struct Jwk {
    kty: String,
    crv: String,
    kid: String,
    x: String,
    r#use: String,
}

pub(super) fn encode_public(key: &VerifyingKey) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(key)
}

/// RFC 7638.
pub(super) fn thumbprint(key: &VerifyingKey) -> String {
    let x = encode_public(key);
    let canonical = format!(r#"{{"crv":"{CURVE}","kty":"{KEY_TYPE}","x":"{x}"}}"#);
    BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(canonical))
}

/// A complete 200 response. The body is signed, so it must be sent as it is, uncompressed.
#[derive(Clone, Debug)]
pub struct Directory {
    pub headers: HeaderMap,
    pub body: String,
}

impl Directory {
    pub(super) fn new(authority: Option<&str>, keys: &[Key], validity: Validity) -> Directory {
        let jwk = |key: &Key| Jwk {
            kty: KEY_TYPE.into(),
            crv: CURVE.into(),
            kid: key.id.clone(),
            x: encode_public(&key.secret.verifying_key()),
            r#use: "sig".into(),
        };
        let set = JwkSet {
            keys: keys.iter().map(jwk).collect(),
        };
        let body = serde_json::to_string(&set).expect("strings can be written as JSON");
        let digest = format!(
            "sha-256=:{}:",
            BASE64_STANDARD.encode(Sha256::digest(&body))
        );

        let max_age = format!("max-age={}", DIRECTORY_MAX_AGE.as_secs());
        let mut headers = HeaderMap::from_iter([
            header(CONTENT_TYPE, MEDIA_TYPE.into()),
            header(CACHE_CONTROL, max_age),
            header(CONTENT_DIGEST, digest.clone()),
        ]);
        let Some(authority) = authority else {
            return Directory { headers, body };
        };

        let Validity { created, expires } = validity;
        let covered = [
            ("\"@authority\";req", authority),
            ("\"content-digest\"", &digest),
        ];
        let sign = |(index, key): (usize, &Key)| {
            let label = match index {
                0 => "binding".to_owned(),
                _ => format!("binding{index}"),
            };
            let id = &key.id;
            let parameters =
                format!("created={created};expires={expires};keyid=\"{id}\";tag=\"{TAG}\"");
            signature::sign(key, &label, &covered, &parameters)
        };
        let (inputs, signatures): (Vec<_>, Vec<_>) = keys.iter().enumerate().map(sign).unzip();

        headers.extend([
            header(SIGNATURE_INPUT, inputs.join(", ")),
            header(SIGNATURE, signatures.join(", ")),
        ]);
        Directory { headers, body }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum BadDirectory {
    #[error("it is not a key directory: {0}")]
    NotJwkSet(#[from] serde_json::Error),
    #[error("its key {0:?} is not an Ed25519 public key in base64url")]
    BadKey(String),
    #[error("it holds no Ed25519 key")]
    Empty,
}

/// A directory's Ed25519 keys, by the thumbprints that we compute: its `kid`s prove nothing.
#[derive(Clone, Debug)]
pub struct PublicKeys(BTreeMap<String, VerifyingKey>);

impl PublicKeys {
    pub fn parse(json: &str) -> Result<PublicKeys, BadDirectory> {
        let set: JwkSet = serde_json::from_str(json)?;
        let mut keys = BTreeMap::new();
        for jwk in set.keys {
            if jwk.kty == KEY_TYPE && jwk.crv == CURVE {
                let bytes = BASE64_URL_SAFE_NO_PAD.decode(&jwk.x).ok();
                let key = bytes.and_then(|bytes| VerifyingKey::try_from(&bytes[..]).ok());
                let key = key.ok_or(BadDirectory::BadKey(jwk.x))?;
                keys.insert(thumbprint(&key), key);
            }
        }
        if keys.is_empty() {
            return Err(BadDirectory::Empty);
        }
        Ok(PublicKeys(keys))
    }

    pub(super) fn get(&self, id: &str) -> Option<&VerifyingKey> {
        self.0.get(id)
    }
}
