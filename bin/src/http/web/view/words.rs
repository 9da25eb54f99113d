//! Numbers, spans of time and messages, as people write them.

use std::fmt::Display;
use std::time::Duration;

use indicatif::HumanCount;
use url::Url;

pub use crate::plural::count;

/// As in `12,345`.
pub fn number(value: u64) -> String {
    HumanCount(value).to_string()
}

/// In its largest whole unit.
pub fn span(span: Duration) -> String {
    match span.as_secs() {
        seconds @ ..60 => count(seconds, "second"),
        seconds @ ..3600 => count(seconds / 60, "minute"),
        seconds @ ..86_400 => count(seconds / 3600, "hour"),
        seconds => count(seconds / 86_400, "day"),
    }
}

pub fn size(bytes: u64) -> String {
    match bytes {
        ..0x10_0000 => format!("{} KiB", bytes.div_ceil(1 << 10)),
        _ => format!("{} MiB", number(bytes >> 20)),
    }
}

/// An error's text with a capital and a full stop.
pub fn sentence(text: impl Display) -> String {
    let mut text = text.to_string();
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    if !text.ends_with(['.', '?', '!']) {
        text.push('.');
    }
    text
}

/// The name that people know a site by.
pub fn site(url: &Url) -> &str {
    let host = url.host_str().unwrap_or_default();
    host.strip_prefix("www.").unwrap_or(host)
}

/// An address that is safe in `href` and `src`. The parser lets no other through; this is the
/// second lock.
pub fn web_address(url: Option<&Url>) -> Option<&Url> {
    url.filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// What stands in for a feed's icon.
pub fn initial(title: &str) -> String {
    let title = title.strip_prefix("The ").unwrap_or(title);
    let letter = title.chars().find(|letter| letter.is_alphanumeric());
    letter.unwrap_or('·').to_uppercase().collect()
}

/// A form's field, trimmed, if anything is in it.
pub fn filled(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_read_naturally() {
        assert_eq!(count(1, "entry"), "1 entry");
        assert_eq!(count(1_002_003, "entry"), "1,002,003 entries");
        assert_eq!(span(Duration::from_hours(49)), "2 days");
        assert_eq!(sentence("été"), "été.");
        assert_eq!(sentence("no feed"), "No feed.");
    }

    #[test]
    fn only_web_addresses_are_linked() {
        let linked = |text| web_address(Some(&Url::parse(text).unwrap())).is_some();
        assert!(linked("https://blog.example/"));
        assert!(!linked("javascript:alert(1)") && !linked("data:text/html,x"));
    }
}
