//! The Ed25519 vectors that the IETF drafts publish; `vectors.json` names the source of each.

use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use http::HeaderMap;
use serde_json::Value;

use super::*;
use crate::http::identity::keys::Key;

fn vectors() -> Value {
    serde_json::from_str(include_str!("vectors.json")).unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn key(vectors: &Value) -> Key {
    let secret = BASE64_URL_SAFE_NO_PAD
        .decode(text(&vectors["key"]["d"]))
        .unwrap();
    Key::new((secret.try_into().unwrap(), Wall(0), Time(0)))
}

fn headers(vector: &Value) -> HeaderMap {
    let pairs = vector["headers"].as_object().unwrap().iter();
    pairs
        .map(|(name, value)| (name.parse().unwrap(), text(value).parse().unwrap()))
        .collect()
}

#[test]
fn i2_the_published_requests_are_reproduced_byte_for_byte() {
    let vectors = vectors();
    assert_eq!(key(&vectors).id, vectors["thumbprint"]);
    let cases = [
        (0, AgentForm::String, 1735693200),
        (1, AgentForm::Dictionary, 4889289600),
    ];
    for (index, form, expires) in cases {
        let vector = &vectors["requests"][index];
        let (_, nonce) = text(&vector["signature_base"])
            .split_once("nonce=\"")
            .unwrap();
        let request = RequestSignature {
            label: "sig2",
            authority: text(&vector["authority"]),
            form,
            agent: "https://signature-agent.test",
            validity: Validity {
                created: 1735689600,
                expires,
            },
            nonce: nonce.split_once('"').unwrap().0,
        };
        assert_eq!(
            HeaderMap::from_iter(request.sign(&key(&vectors))),
            headers(vector)
        );
    }
}

#[test]
fn i3_the_published_directory_is_reproduced_byte_for_byte() {
    let vectors = vectors();
    let vector = &vectors["directory"];
    let validity = Validity {
        created: 1735689600,
        expires: 4889289600,
    };
    let mut made = Directory::new(Some(text(&vector["authority"])), &[key(&vectors)], validity);
    assert_eq!(made.body, vector["body"]);
    assert_eq!(
        made.headers.remove("cache-control").unwrap(),
        "max-age=86400"
    );
    assert_eq!(made.headers, headers(vector));
}

#[test]
fn the_verifier_agrees_with_every_published_verdict() {
    let vectors = vectors();
    let keys = PublicKeys::parse(text(&vectors["directory"]["body"])).unwrap();
    let now = Wall::from_seconds(vectors["now"].as_i64().unwrap());
    for vector in vectors["requests"].as_array().unwrap() {
        let verdict = verify(text(&vector["authority"]), &headers(vector), &keys)
            .and_then(|verified| verified.check_time(now));
        assert_eq!(
            verdict.is_ok(),
            vector["accept"],
            "{}: {verdict:?}",
            vector["name"]
        );
    }
}

#[tokio::test]
async fn i2_the_signed_authority_is_the_host_as_it_is_sent() {
    let ring = keyring(AgentForm::String);
    let keys = public_keys(&ring, hour(0)).await;
    for (url, host) in [
        ("https://user:secret@EXAMPLE.com:443/feed", "example.com"),
        ("http://example.com:443/", "example.com:443"),
        ("https://bücher.example:8443/", "xn--bcher-kva.example:8443"),
        ("http://[2001:DB8::1]:80/", "[2001:db8::1]"),
    ] {
        let verified = verify(host, &signed(&ring, url, hour(0)), &keys).unwrap();
        assert_eq!(verified.authority, host);
    }
}

#[tokio::test]
async fn i2_each_signature_has_its_own_nonce_and_names_the_install() {
    let directory = "https://serenereader.com/.well-known/http-message-signatures-directory";
    for (form, agent) in [
        (AgentForm::String, "\"https://serenereader.com\"".to_owned()),
        (AgentForm::Dictionary, format!("sig1=\"{directory}\"")),
    ] {
        let ring = keyring(form);
        let [first, second] = [(); 2].map(|()| signed(&ring, "https://example.com/", hour(0)));
        assert_ne!(first["signature-input"], second["signature-input"]);
        assert_eq!(first["signature-agent"], agent);
        assert_eq!(ring.identity().signature_agent(), agent);
    }
}
