//! Checks a request's signature as a publisher would, and says in plain words why one fails.

use ed25519_dalek::Signature;
use http::{HeaderMap, HeaderName};
use serene_core::time::Wall;
use sfv::{BareItem, Dictionary, FieldType, InnerList, Item, ListEntry, Parser};

use super::PublicKeys;
use super::signature::{self, AUTHORITY, REQUEST_TAG, SIGNATURE, SIGNATURE_AGENT, SIGNATURE_INPUT};

/// A signature that the holder of a published key made for this host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verified {
    pub key_id: String,
    /// Where the request says that its keys are published.
    pub agent: String,
    pub authority: String,
    pub created: Wall,
    pub expires: Wall,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejected {
    #[error("the request has no {0} header; SereneReader always sends one")]
    MissingHeader(String),
    #[error("the {0} header is malformed ({1}); check that it was copied whole")]
    Malformed(String, String),
    #[error("no signature has tag=\"{REQUEST_TAG}\", so this is not Web Bot Auth")]
    NotWebBotAuth,
    #[error("the signature has no usable `{0}` parameter; SereneReader always sends one")]
    MissingParameter(&'static str),
    #[error("the signature's algorithm is not ed25519, the only one that SereneReader uses")]
    Algorithm,
    #[error("the signature does not cover {0}; SereneReader's always do")]
    Uncovered(&'static str),
    #[error("the signature covers {0}; SereneReader's never do")]
    Unsupported(String),
    #[error(
        "key {0:?} is not in this directory: the request is another install's or an impostor's, \
         or the directory is from another day"
    )]
    UnknownKey(String),
    #[error(
        "the signature does not match: it is forged, or was made for another host than {0:?}, \
         or a signed header was changed on the way"
    )]
    Mismatch(String),
    #[error("the signature is genuine, but it expired at {expires}, before {at}")]
    Expired { expires: Wall, at: Wall },
    #[error("the signature is genuine, but it was not made until {created}, after {at}")]
    Early { created: Wall, at: Wall },
}

impl Verified {
    /// Whether the signature held at `at`. A request seen at any other time is a replay.
    pub fn check_time(&self, at: Wall) -> Result<(), Rejected> {
        let Verified {
            created, expires, ..
        } = *self;
        if at.seconds() < created.seconds() {
            Err(Rejected::Early { created, at })
        } else if at.seconds() > expires.seconds() {
            Err(Rejected::Expired { expires, at })
        } else {
            Ok(())
        }
    }
}

/// Checks everything but the time, which is left to [`Verified::check_time`].
/// `host` is the request's `Host` or `:authority`.
pub fn verify(host: &str, headers: &HeaderMap, keys: &PublicKeys) -> Result<Verified, Rejected> {
    let (label, input) = tagged_input(headers)?;
    let signature = signature_bytes(headers, &label)?;
    let agent = covered_agent(headers, &input)?;
    if !input.items.iter().any(|item| item.serialize() == AUTHORITY) {
        return Err(Rejected::Uncovered("the host"));
    }
    if input
        .params
        .get("alg")
        .is_some_and(|alg| text(alg) != Some("ed25519"))
    {
        return Err(Rejected::Algorithm);
    }
    let time = |name| {
        let seconds = input.params.get(name).and_then(BareItem::as_integer);
        let seconds = seconds.ok_or(Rejected::MissingParameter(name))?;
        Ok(Wall::from_seconds(seconds.into()))
    };
    let (created, expires) = (time("created")?, time("expires")?);
    let key_id = input.params.get("keyid").and_then(text);
    let key_id = key_id
        .ok_or(Rejected::MissingParameter("keyid"))?
        .to_owned();
    let Some(key) = keys.get(&key_id) else {
        return Err(Rejected::UnknownKey(key_id));
    };

    // A log may show a default port that was not sent, and does not say which scheme was used.
    let host = host.to_ascii_lowercase();
    let portless = host.strip_suffix(":443").or(host.strip_suffix(":80"));
    for authority in [Some(&*host), portless].into_iter().flatten() {
        let base = signature_base(authority, headers, &input)?;
        if key.verify_strict(base.as_bytes(), &signature).is_ok() {
            let authority = authority.to_owned();
            return Ok(Verified {
                key_id,
                agent,
                authority,
                created,
                expires,
            });
        }
    }
    Err(Rejected::Mismatch(host))
}

fn tagged_input(headers: &HeaderMap) -> Result<(sfv::Key, InnerList), Rejected> {
    let inputs: Dictionary = parse(headers, &SIGNATURE_INPUT)?;
    let tagged = inputs.into_iter().find_map(|(label, entry)| match entry {
        ListEntry::InnerList(input) if text(input.params.get("tag")?)? == REQUEST_TAG => {
            Some((label, input))
        }
        _ => None,
    });
    tagged.ok_or(Rejected::NotWebBotAuth)
}

fn signature_bytes(headers: &HeaderMap, label: &sfv::Key) -> Result<Signature, Rejected> {
    let item = member(headers, &SIGNATURE, label.as_str())?;
    let bytes = item.bare_item.as_byte_sequence();
    let signature = bytes.and_then(|bytes| Signature::from_slice(bytes).ok());
    signature.ok_or_else(|| malformed(&SIGNATURE, "an Ed25519 signature has 64 bytes"))
}

fn covered_agent(headers: &HeaderMap, input: &InnerList) -> Result<String, Rejected> {
    let is_agent = |item: &&Item| text(&item.bare_item) == Some(SIGNATURE_AGENT.as_str());
    let component = input.items.iter().find(is_agent);
    let component = component.ok_or(Rejected::Uncovered("Signature-Agent"))?;
    let agent: Item = match component.params.get("key").and_then(text) {
        Some(key) => member(headers, &SIGNATURE_AGENT, key)?,
        None => parse(headers, &SIGNATURE_AGENT)?,
    };
    let agent = text(&agent.bare_item).map(str::to_owned);
    agent.ok_or_else(|| malformed(&SIGNATURE_AGENT, "the address is not in quotes"))
}

fn signature_base(host: &str, headers: &HeaderMap, input: &InnerList) -> Result<String, Rejected> {
    let mut covered = Vec::new();
    for component in &input.items {
        let identifier = component.serialize();
        let key = component.params.get("key").and_then(text);
        let value = match (text(&component.bare_item), key, component.params.len()) {
            _ if covered.iter().any(|(seen, _)| *seen == identifier) => {
                return Err(Rejected::Unsupported(identifier + " twice"));
            }
            (Some("@authority"), None, 0) => host.to_owned(),
            (Some("signature-agent"), None, 0) => field(headers, &SIGNATURE_AGENT)?,
            (Some("signature-agent"), Some(key), 1) if covered.len() < 2 => {
                member(headers, &SIGNATURE_AGENT, key)?.serialize()
            }
            _ => return Err(Rejected::Unsupported(identifier)),
        };
        covered.push((identifier, value));
    }
    let covered: Vec<_> = covered
        .iter()
        .map(|(name, value)| (&**name, &**value))
        .collect();
    let input = vec![ListEntry::InnerList(input.clone())].serialize();
    Ok(signature::base(&covered, &input.unwrap_or_default()))
}

/// A header's lines, joined (RFC 9421, 2.1).
fn field(headers: &HeaderMap, name: &HeaderName) -> Result<String, Rejected> {
    let lines = headers
        .get_all(name)
        .iter()
        .map(|line| line.to_str().map(str::trim));
    let lines: Result<Vec<_>, _> = lines.collect();
    match lines.map_err(|_| malformed(name, "it is not plain ASCII"))? {
        lines if lines.is_empty() => Err(Rejected::MissingHeader(name.to_string())),
        lines => Ok(lines.join(", ")),
    }
}

fn parse<T: FieldType>(headers: &HeaderMap, name: &HeaderName) -> Result<T, Rejected> {
    let parsed = Parser::new(&field(headers, name)?).parse();
    parsed.map_err(|error| malformed(name, error))
}

fn member(headers: &HeaderMap, name: &HeaderName, key: &str) -> Result<Item, Rejected> {
    match parse::<Dictionary>(headers, name)?.get(key) {
        Some(ListEntry::Item(item)) => Ok(item.clone()),
        _ => Err(malformed(name, format!("it has no value for {key}"))),
    }
}

fn text(item: &BareItem) -> Option<&str> {
    item.as_string().map(sfv::StringRef::as_str)
}

fn malformed(name: &HeaderName, cause: impl ToString) -> Rejected {
    Rejected::Malformed(name.to_string(), cause.to_string())
}
