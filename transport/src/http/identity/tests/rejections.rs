use super::*;

#[tokio::test]
async fn each_kind_of_tampering_is_named() {
    let ring = keyring(AgentForm::String);
    let keys = public_keys(&ring, hour(0)).await;
    let genuine = signed(&ring, "https://example.com/", hour(0));
    let input = "signature-input";
    for (header, from, to, cause) in [
        (
            "signature-agent",
            "serenereader",
            "impostor",
            "does not match",
        ),
        (
            "signature-agent",
            ".com\"",
            ".com",
            "signature-agent header is malformed",
        ),
        ("signature", "sig1=:", "sig1=:AAAA", "has 64 bytes"),
        ("signature", "sig1", "sig2", "no value for sig1"),
        (input, "expires=1", "expires=2", "does not match"),
        (input, "expires=", "expiry=", "no usable `expires`"),
        (input, "keyid=\"", "keyid=\"x", "is not in this directory"),
        (input, "ed25519", "hmac-sha256", "not ed25519"),
        (input, "web-bot-auth", "other", "not Web Bot Auth"),
        (input, "\"@authority\" ", "", "does not cover the host"),
        (
            input,
            " \"signature-agent\"",
            "",
            "does not cover Signature-Agent",
        ),
        (input, "(", "(\"@path\" ", "covers \"@path\""),
        (input, "(", "(\"@authority\" ", "twice"),
    ] {
        let mut headers = genuine.clone();
        let changed = genuine[header].to_str().unwrap().replacen(from, to, 1);
        headers.insert(header, changed.parse().unwrap());
        let rejected = verify(HOST, &headers, &keys).unwrap_err().to_string();
        assert!(rejected.contains(cause), "{from} -> {to}: {rejected}");
    }
    for header in genuine.keys() {
        let mut headers = genuine.clone();
        headers.remove(header);
        let missing = Rejected::MissingHeader(header.to_string());
        assert_eq!(verify(HOST, &headers, &keys), Err(missing));
    }
}

#[tokio::test]
async fn a_signature_holds_for_one_host_and_a_few_minutes() {
    let ring = keyring(AgentForm::Dictionary);
    let keys = public_keys(&ring, hour(1)).await;
    let headers = signed(&ring, "https://example.com/", hour(1));
    for other in ["example.org", "example.com:8443"] {
        assert_eq!(
            verify(other, &headers, &keys),
            Err(Rejected::Mismatch(other.into()))
        );
    }
    let verified = verify("Example.com:443", &headers, &keys).unwrap();
    let at = |seconds| verified.check_time(Wall::from_seconds(hour(1).wall.seconds() + seconds));
    assert!(matches!(at(-60), Err(Rejected::Early { .. })));
    assert_eq!([at(-3), at(0), at(240)], [Ok(()), Ok(()), Ok(())]);
    assert!(matches!(at(301), Err(Rejected::Expired { .. })));
}

#[test]
fn an_unusable_directory_says_what_is_wrong() {
    for (json, cause) in [
        ("<html>", "not a key directory"),
        ("{}", "missing field `keys`"),
        (r#"{"keys":[{"kty":"RSA","n":"AQAB"}]}"#, "no Ed25519 key"),
        (
            r#"{"keys":[{"kty":"OKP","crv":"Ed25519","x":"short"}]}"#,
            "\"short\" is not",
        ),
    ] {
        let error = PublicKeys::parse(json).unwrap_err().to_string();
        assert!(error.contains(cause), "{json}: {error}");
    }
}
