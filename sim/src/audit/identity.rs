//! I1 to I3: what a request says about who sent it, checked as a publisher would.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use ed25519_dalek::{Signature, Verifier, VerifyingKey};

use super::evidence::Evidence;
use super::fetch::Hop;
use super::{Check, DISPATCH, Findings};
use crate::log::PublicKey;
use crate::time::{DAY, wall};

pub const USER_AGENT: &str = "SereneReader/1.0 (+https://serenereader.com/bot)";
/// The longest that a signature may hold, in seconds.
const LIFETIME: i64 = 600;

pub fn audit(evidence: &Evidence, findings: &mut Findings) {
    let log = evidence.log;
    let mut nonces = BTreeSet::new();
    for hop in Hop::all(log).filter(|_| log.wired) {
        let anonymous = hop.sent("referer").is_none();
        findings.on(hop).require(
            Check::UserAgent,
            anonymous && hop.sent("user-agent") == Some(USER_AGENT),
        );

        let input = hop.sent("signature-input").unwrap_or_default();
        let id = parameter(input, "keyid");
        let keys = log.directories.iter().flat_map(|(_, keys)| keys);
        let key = keys.clone().find(|key| Some(key.id.as_str()) == id);
        let is_new = parameter(input, "nonce").is_some_and(|nonce| nonces.insert(nonce));
        let verdict = verify(evidence, hop, input, key)
            .and(is_new.then_some(()).ok_or("its nonce is not new"));
        findings
            .on(hop)
            .expect(Check::Signature, verdict.is_ok(), || {
                verdict.unwrap_err().to_owned()
            });

        let mut cached =
            (log.directories.iter()).filter(|(read, _)| (*read..read + DAY).contains(&hop.at));
        let known = cached.all(|(_, keys)| keys.iter().any(|key| Some(key.id.as_str()) == id));
        findings.on(hop).require(Check::KeyPublished, known);
    }
}

fn verify(
    evidence: &Evidence,
    hop: Hop,
    input: &str,
    key: Option<&PublicKey>,
) -> Result<(), &'static str> {
    let key = key.and_then(|key| VerifyingKey::from_bytes(&key.bytes).ok());
    let key = key.ok_or("its key was never published")?;
    let (label, parameters) = input.split_once('=').ok_or("it has no label")?;
    let agent = hop.sent("signature-agent").ok_or("it names no agent")?;
    let covered = match agent
        .strip_prefix(label)
        .and_then(|rest| rest.strip_prefix('='))
    {
        Some(member) => (format!("\"signature-agent\";key=\"{label}\""), member),
        None => ("\"signature-agent\"".to_owned(), agent),
    };
    let well_formed = parameters.starts_with(&format!("(\"@authority\" {});", covered.0))
        && covered.1.starts_with("\"https://serenereader.com")
        && parameter(input, "tag") == Some("web-bot-auth")
        && parameter(input, "alg") == Some("ed25519");
    if !well_formed {
        return Err("it is not a Web Bot Auth signature");
    }
    if !is_current(evidence, hop, input).unwrap_or(false) {
        return Err("it is not valid at this time");
    }
    let authority = evidence.web.authority(hop.place().site);
    let base = format!(
        "\"@authority\": {authority}\n{}: {}\n\"@signature-params\": {parameters}",
        covered.0, covered.1
    );
    let encoded = hop
        .sent("signature")
        .and_then(|header| header.strip_prefix(label));
    let bytes = BASE64_STANDARD.decode(
        encoded
            .unwrap_or_default()
            .trim_start_matches('=')
            .trim_matches(':'),
    );
    let signature = bytes
        .ok()
        .and_then(|bytes| Signature::from_slice(&bytes).ok());
    key.verify(base.as_bytes(), &signature.ok_or("it is malformed")?)
        .map_err(|_| "it does not verify")
}

/// Judged by the bot's own wall clock, since it can do no better.
fn is_current(evidence: &Evidence, hop: Hop, input: &str) -> Option<bool> {
    let number = |name| parameter(input, name)?.parse::<i64>().ok();
    let (created, expires) = (number("created")?, number("expires")?);
    let holds_at = |at| {
        let now = wall(hop.at, evidence.log.skew_at(at)) / 1000;
        (created..expires).contains(&now)
    };
    let lag = DISPATCH + evidence.log.clock_lag;
    // A node learns the database's clock only once it reaches the database.
    let learnt_by = |at| {
        let strikes = evidence.log.strikes.iter();
        let strikes = strikes.filter(|strike| strike.during.contains(&at));
        strikes.fold(at, |at, strike| at.max(strike.during.end)) + lag
    };
    let mut moments = (evidence.log.clock_jumps.iter().map(|(at, _)| *at))
        .filter(|&at| (at..learnt_by(at)).contains(&hop.at))
        .flat_map(|at| [at.saturating_sub(1), at]);
    Some(
        expires - created <= LIFETIME
            && (holds_at(hop.at.saturating_sub(lag)) || moments.any(holds_at)),
    )
}

fn parameter<'a>(input: &'a str, name: &str) -> Option<&'a str> {
    let mut values = input
        .split(';')
        .filter_map(|part| part.strip_prefix(name)?.strip_prefix('='));
    Some(values.next()?.trim_matches('"'))
}
