//! The addresses in a document, made absolute at a cost that can be counted.

use url::Url;

use crate::address::MAX_URL_BYTES;

/// A host name has 253 bytes at most, and takes up to four times that before it is punycode.
const HOST_MAX_BYTES: usize = 1024;

/// `text` as an absolute `http` or `https` address. Empty text is no address, not the base itself.
pub(super) fn web_url(base: Option<&Url>, text: &str) -> Option<Url> {
    let text = text.trim();
    if text.is_empty() || text.len() > MAX_URL_BYTES || !has_plausible_host(text) {
        return None;
    }
    let url = if text.starts_with("www.") && text.split('/').next()?.matches('.').count() > 1 {
        Url::parse(&format!("{}://{text}", base.map_or("https", Url::scheme)))
    } else {
        Url::options().base_url(base).parse(text)
    };
    url.ok().filter(|url| {
        matches!(url.scheme(), "http" | "https") && url.as_str().len() <= MAX_URL_BYTES
    })
}

/// The work of making `url` of `text`, in bytes scanned or added.
pub(super) fn address_cost(base: Option<&Url>, text: &str, url: Option<&Url>) -> usize {
    let added = match url {
        Some(url) => url.as_str().len().saturating_sub(text.len()),
        None => base.map_or(0, |base| base.as_str().len()),
    };
    // Punycode takes quadratic time.
    let host_length = host(text).len().min(HOST_MAX_BYTES);
    32 + added + host_length * host_length / 16
}

pub(super) fn has_plausible_host(text: &str) -> bool {
    text.len() <= HOST_MAX_BYTES || host(text).len() <= HOST_MAX_BYTES
}

/// The host and port, if `text` has them; else its first segment.
fn host(text: &str) -> &str {
    let is_slash = |c| matches!(c, '/' | '\\');
    let (start, rest) = text.split_once(is_slash).unwrap_or((text, ""));
    let rest = rest.trim_ascii_start();
    let has_slashes =
        start.trim_ascii_end().ends_with(':') || (start.is_empty() && rest.starts_with(is_slash));
    let rest = if has_slashes {
        rest.trim_start_matches(|c: char| is_slash(c) || c.is_ascii_whitespace())
    } else {
        start
    };
    let authority = rest.split(['/', '\\', '?', '#']).next().unwrap_or(rest);
    authority.rsplit('@').next().unwrap_or(authority)
}
