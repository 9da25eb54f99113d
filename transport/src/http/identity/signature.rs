//! HTTP message signatures (RFC 9421), as far as Web Bot Auth uses them.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use http::{HeaderName, HeaderValue};
use serene_core::time::Wall;

use super::AgentForm;
use super::keys::Key;

pub const SIGNATURE_AGENT: HeaderName = HeaderName::from_static("signature-agent");
pub const SIGNATURE_INPUT: HeaderName = HeaderName::from_static("signature-input");
pub const SIGNATURE: HeaderName = HeaderName::from_static("signature");

pub const LABEL: &str = "sig1";
pub const REQUEST_TAG: &str = "web-bot-auth";
pub const AUTHORITY: &str = "\"@authority\"";

/// Verifiers refuse a `created` in their future, with no allowance for a clock that runs ahead.
const BACKDATING_SECONDS: i64 = 5;

/// In seconds since the Unix epoch.
#[derive(Clone, Copy)]
pub struct Validity {
    pub created: i64,
    pub expires: i64,
}

impl Validity {
    pub fn around(now: Wall, lifetime: Duration) -> Validity {
        let created = now.seconds() - BACKDATING_SECONDS;
        let expires = created.saturating_add_unsigned(lifetime.as_secs());
        Validity { created, expires }
    }
}

/// A covered component: its serialised identifier, and its value.
pub type Component<'a> = (&'a str, &'a str);

/// The bytes that are signed (RFC 9421, 2.5). `input` is the signature's `Signature-Input`.
pub fn base(components: &[Component], input: &str) -> String {
    let lines = components
        .iter()
        .map(|(name, value)| format!("{name}: {value}\n"));
    lines.collect::<String>() + "\"@signature-params\": " + input
}

/// One signature's members of `Signature-Input` and of `Signature`.
pub fn sign(key: &Key, label: &str, covered: &[Component], parameters: &str) -> (String, String) {
    let names: Vec<_> = covered.iter().map(|(name, _)| *name).collect();
    let input = format!("({});{parameters}", names.join(" "));
    let signature = key.sign(base(covered, &input).as_bytes());
    let signature = BASE64_STANDARD.encode(signature);
    (format!("{label}={input}"), format!("{label}=:{signature}:"))
}

pub fn agent_header(form: AgentForm, label: &str, agent: &str) -> String {
    match form {
        AgentForm::String => quoted(agent),
        AgentForm::Dictionary => format!("{label}={}", quoted(agent)),
    }
}

fn quoted(url: &str) -> String {
    let url = sfv::StringRef::from_str(url).expect("a serialised URL is printable ASCII");
    sfv::ItemSerializer::new(url).finish()
}

pub fn header(name: HeaderName, value: String) -> (HeaderName, HeaderValue) {
    let value = HeaderValue::try_from(value).expect("structured fields are printable ASCII");
    (name, value)
}

pub struct RequestSignature<'a> {
    pub label: &'a str,
    pub authority: &'a str,
    pub form: AgentForm,
    pub agent: &'a str,
    pub validity: Validity,
    pub nonce: &'a str,
}

impl RequestSignature<'_> {
    pub fn sign(&self, key: &Key) -> [(HeaderName, HeaderValue); 3] {
        let RequestSignature { label, nonce, .. } = self;
        let Validity { created, expires } = self.validity;
        let agent_component = match self.form {
            AgentForm::String => format!("\"{SIGNATURE_AGENT}\""),
            AgentForm::Dictionary => format!("\"{SIGNATURE_AGENT}\";key=\"{label}\""),
        };
        let agent = quoted(self.agent);
        let covered = [(AUTHORITY, self.authority), (&agent_component, &agent)];
        let parameters = format!(
            "created={created};keyid=\"{}\";alg=\"ed25519\";expires={expires};\
             nonce=\"{nonce}\";tag=\"{REQUEST_TAG}\"",
            key.id
        );
        let (input, signature) = sign(key, label, &covered, &parameters);
        [
            header(SIGNATURE_AGENT, agent_header(self.form, label, self.agent)),
            header(SIGNATURE_INPUT, input),
            header(SIGNATURE, signature),
        ]
    }
}
