//! Checking a push's `X-Hub-Signature`, piece by piece, so that its body is never held.

use hmac::{Hmac, KeyInit, Mac};
use sha1::Sha1;
use sha2::{Sha256, Sha384, Sha512};

use super::Secret;

pub struct SignatureCheck {
    mac: Box<dyn AnyMac>,
    claimed: Vec<u8>,
}

/// The hub chooses the hash.
trait AnyMac: Send {
    fn add(&mut self, piece: &[u8]);
    fn is(self: Box<Self>, claimed: &[u8]) -> bool;
}

impl<T: Mac + Send> AnyMac for T {
    fn add(&mut self, piece: &[u8]) {
        Mac::update(self, piece);
    }

    fn is(self: Box<Self>, claimed: &[u8]) -> bool {
        self.verify_slice(claimed).is_ok()
    }
}

impl SignatureCheck {
    /// `None` unless the header has the form `sha256=HEX`, with one of the standard's four hashes.
    pub fn new(secret: &Secret, header: &str) -> Option<SignatureCheck> {
        let (hash, hex) = header.trim().split_once('=')?;
        let key = secret.0.as_bytes();
        let mac: Box<dyn AnyMac> = match hash.to_ascii_lowercase().as_str() {
            "sha1" => Box::new(Hmac::<Sha1>::new_from_slice(key).ok()?),
            "sha256" => Box::new(Hmac::<Sha256>::new_from_slice(key).ok()?),
            "sha384" => Box::new(Hmac::<Sha384>::new_from_slice(key).ok()?),
            "sha512" => Box::new(Hmac::<Sha512>::new_from_slice(key).ok()?),
            _ => return None,
        };
        let byte = |at: usize| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok();
        let claimed = (0..hex.len()).step_by(2).map(byte).collect::<Option<_>>()?;
        Some(SignatureCheck { mac, claimed })
    }

    pub fn update(&mut self, piece: &[u8]) {
        self.mac.add(piece);
    }

    pub fn holds(self) -> bool {
        self.mac.is(&self.claimed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The signatures are those of test case 2 in RFC 2202 and RFC 4231.
    #[test]
    fn w2_only_a_whole_and_right_signature_holds() {
        let holds = |header: &str| {
            SignatureCheck::new(&Secret("Jefe".into()), header).is_some_and(|mut check| {
                check.update(b"what do ya want ");
                check.update(b"for nothing?");
                check.holds()
            })
        };
        let sha256 = "sha256=5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843";
        assert!(holds("sha1=effcdf6ae5eb2fa2d27416d5f184df9c259a7c79"));
        assert!(holds(sha256) && holds(&sha256.to_uppercase()));
        let other_hash = sha256.replace("sha256", "sha512");
        let one_off = sha256.replace("43", "44");
        for wrong in [
            &sha256[..39],
            &other_hash,
            &one_off,
            "sha256=",
            "sha1=éé",
            "md5=00",
            "",
        ] {
            assert!(!holds(wrong), "{wrong}");
        }
    }
}
