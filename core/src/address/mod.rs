//! Feed addresses: how people type them, and the credentials that they may hold.

pub mod sites;
mod typed;

use std::fmt;

use base64::Engine as _;
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use url::Url;

pub use self::typed::Typed;
use crate::bot::records::UrlKey;

/// Longer addresses are refused by common servers, and would bloat every row that holds them.
pub const MAX_URL_BYTES: usize = 8192;

/// What a row holds in place of an address that was erased. No feed or page can have it.
pub(crate) const ERASED: &str = "about:erased";

/// A feed's `http` or `https` address. It prints without its credentials.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Address(Url);

/// Why some text is no feed address. It never repeats the text, which may hold a password.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadAddress {
    #[error("the address is empty; give one such as https://blog.example/feed.xml")]
    Empty,
    #[error("only http and https addresses can be fetched, not {0}")]
    Scheme(String),
    #[error("the address is longer than {MAX_URL_BYTES} bytes")]
    TooLong,
    #[error("that is not a web address ({0}); give one such as https://blog.example/feed.xml")]
    Malformed(url::ParseError),
}

impl Address {
    pub fn new(mut url: Url) -> Result<Address, BadAddress> {
        if !matches!(url.scheme(), "http" | "https") {
            return Err(BadAddress::Scheme(url.scheme().to_owned()));
        }
        url.set_fragment(None);
        if url.as_str().len() > MAX_URL_BYTES {
            return Err(BadAddress::TooLong);
        }
        Ok(Address(url))
    }

    /// Stands in for an address that was erased, and cannot be fetched.
    pub fn erased() -> Address {
        Address(Url::parse(ERASED).expect("it is a URL"))
    }

    pub fn is_erased(&self) -> bool {
        self.0.as_str() == ERASED
    }

    /// The address without its credentials: what is requested, shown and logged.
    pub fn public(&self) -> Url {
        let mut url = self.0.clone();
        set_credentials(&mut url, "", None);
        url
    }

    /// The whole address, for its subscriber's own export.
    pub fn expose(&self) -> &Url {
        &self.0
    }

    /// Credentials are part of a feed's identity, so they are part of its key.
    pub fn key(&self) -> UrlKey {
        UrlKey::of(&self.0)
    }

    pub fn has_credentials(&self) -> bool {
        !self.0.username().is_empty() || self.0.password().is_some()
    }

    /// The name among its credentials, as the reader would type it.
    pub fn username(&self) -> String {
        percent_decode_str(self.0.username())
            .decode_utf8_lossy()
            .into()
    }

    /// With another name or password, as the reader would type them. An empty name removes both.
    pub fn with_credentials(
        &self,
        name: Option<&str>,
        password: Option<&str>,
    ) -> Result<Address, BadAddress> {
        // They are decoded again when they are sent.
        let [name, password] =
            [name, password].map(|text| text.map(|text| text.replace('%', "%25")));
        let password = password.as_deref().or(self.0.password());
        let password = password.filter(|_| name.as_deref() != Some(""));
        let mut url = self.0.clone();
        set_credentials(
            &mut url,
            name.as_deref().unwrap_or(self.0.username()),
            password,
        );
        Address::new(url)
    }

    /// The `Authorization` header for a request to `url`, if that is on this address's origin.
    pub(crate) fn authorization_for(&self, url: &Url) -> Option<String> {
        if !self.has_credentials() || self.0.origin() != url.origin() {
            return None;
        }
        let pair = format!("{}:{}", self.0.username(), self.0.password().unwrap_or(""));
        let pair: Vec<u8> = percent_decode_str(&pair).collect();
        let encoded = base64::engine::general_purpose::STANDARD.encode(pair);
        Some(format!("Basic {encoded}"))
    }

    /// This feed's address after a move to `target`. Credentials never move to another origin.
    pub fn moved_to(&self, target: &Url) -> Option<Address> {
        if self.has_credentials() && self.0.origin() != target.origin() {
            return None;
        }
        let mut url = target.clone();
        set_credentials(&mut url, self.0.username(), self.0.password());
        Address::new(url).ok()
    }
}

/// A link as the bot would request it: `http` or `https`, with no credentials and no fragment.
pub fn fetchable(url: Url) -> Option<Url> {
    Address::new(url).ok().map(|address| address.public())
}

fn set_credentials(url: &mut Url, name: &str, password: Option<&str>) {
    // These fail only for an address without a host, which `http` and `https` always have.
    let _ = url.set_password(password);
    let _ = url.set_username(name);
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.public().as_str().fmt(f)
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
