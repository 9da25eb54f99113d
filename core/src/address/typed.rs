//! Addresses as people type and paste them.

use percent_encoding::{AsciiSet, CONTROLS};
use serde::{Deserialize, Serialize};
use url::Url;

use super::{Address, BadAddress, sites};

const DELIMITERS: &AsciiSet = &CONTROLS.add(b'#').add(b'?').add(b'/').add(b'\\');

/// An address as a reader typed it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Typed {
    pub address: Address,
    /// The `http` twin of an address typed without a scheme, for a host that does not speak TLS.
    pub fallback: Option<Address>,
}

impl From<Address> for Typed {
    fn from(address: Address) -> Typed {
        Typed {
            address,
            fallback: None,
        }
    }
}

impl Typed {
    /// Reads a full address, a `feed:` address, a bare `blog.example/feed` or `@ann@social.example`.
    pub fn parse(text: &str) -> Result<Typed, BadAddress> {
        let text = cleaned(text);
        let text = &*sites::profile_of_handle(&text).unwrap_or(text);
        if text.is_empty() {
            return Err(BadAddress::Empty);
        }
        let exact = |text: &str| {
            let address = Address::new(parse_url(text).map_err(BadAddress::Malformed)?)?;
            Ok(Typed::from(address))
        };
        match scheme_of(text) {
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("feed") => {
                let rest = rest.trim_start_matches('/');
                match scheme_of(rest) {
                    Some(_) => exact(rest),
                    None => exact(&format!("http://{rest}")),
                }
            }
            Some(_) => exact(text),
            None => {
                let bare = text.strip_prefix("//").unwrap_or(text);
                let Typed { address, .. } = exact(&format!("https://{bare}"))?;
                let plain = exact(&format!("http://{bare}"))?.address;
                // A password is sent in the clear only if the reader wrote `http` themselves.
                let fallback = (!address.has_credentials()).then_some(plain);
                Ok(Typed { address, fallback })
            }
        }
    }
}

/// Splits off a scheme, telling `mailto:ann` from `blog.example:8080` and `ann:secret@blog.example/`.
fn scheme_of(text: &str) -> Option<(&str, &str)> {
    const SLASHLESS: [&str; 8] = [
        "feed",
        "http",
        "https",
        "mailto",
        "javascript",
        "data",
        "file",
        "about",
    ];
    let (scheme, rest) = text.split_once(':')?;
    let is_word = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme
            .bytes()
            .all(|b| b.is_ascii_alphanumeric() || b"+-.".contains(&b));
    let is_known = SLASHLESS
        .iter()
        .any(|known| known.eq_ignore_ascii_case(scheme));
    (is_known || is_word && rest.starts_with("//")).then_some((scheme, rest))
}

/// Drops what comes along unseen when an address is copied, and the brackets or quotes around it.
fn cleaned(text: &str) -> String {
    let is_invisible = |c| matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffc}');
    // Within an address, the two joiners are part of Persian words and of emoji.
    let is_padding =
        |c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{200c}' | '\u{200d}');
    let text = text.replace(is_invisible, "");
    let text = text.trim_matches(is_padding);
    let pairs = [('<', '>'), ('"', '"'), ('\'', '\''), ('“', '”')];
    let inside = pairs
        .into_iter()
        .find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close));
    inside.unwrap_or(text).trim().to_owned()
}

/// Reads a full address. A `#`, `?` or `/` in its password would end the host early, so they are
/// escaped where the address makes no sense otherwise.
fn parse_url(text: &str) -> Result<Url, url::ParseError> {
    let parsed = Url::parse(text);
    let escaped = || {
        let (scheme, rest) = text.split_once("://")?;
        let (start, after) = rest.split_at(rest.find(['#', '?', '/', '\\'])?);
        let at = after.find('@').filter(|_| start.contains(':'))?;
        // `ann:123#x@blog.example` can be read as port 123 of a host named `ann`.
        let is_sound = |url: &Url| {
            after.starts_with('/')
                || url
                    .domain()
                    .is_none_or(|host| host.contains('.') || host == "localhost")
        };
        if parsed.as_ref().is_ok_and(is_sound) {
            return None;
        }
        let host_end = after[at..]
            .find('/')
            .map_or(after.len(), |slash| at + slash);
        let (password, place) = after.split_at(after[..host_end].rfind('@')?);
        let password = percent_encoding::utf8_percent_encode(password, DELIMITERS);
        Url::parse(&format!("{scheme}://{start}{password}{place}")).ok()
    };
    escaped().map_or(parsed, Ok)
}
