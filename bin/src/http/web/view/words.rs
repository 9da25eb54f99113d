//! Numbers, spans of time and messages, as people write them.

use std::fmt::Display;
use std::time::Duration;

use url::Url;

use crate::http::web::language::{self, Message, t};

/// As in `12,345`.
pub fn number(value: u64) -> String {
    language::current().count(value)
}

/// To the nearest unit. Hours and days count from two, as one of either would be too rough.
pub fn span(span: Duration) -> Message {
    const HOUR: u64 = 3600;
    let seconds = span.as_secs();
    let (message, unit) = match seconds {
        ..60 => (t("span-seconds"), 1),
        _ if seconds < HOUR * 3 / 2 => (t("span-minutes"), 60),
        _ if seconds < HOUR * 36 => (t("span-hours"), HOUR),
        _ => (t("span-days"), 24 * HOUR),
    };
    message.with("count", seconds.saturating_add(unit / 2) / unit)
}

pub fn size(bytes: u64) -> Message {
    match bytes {
        ..0x10_0000 => t("size-kib").with("count", bytes.div_ceil(1 << 10)),
        _ => t("size-mib").with("count", bytes >> 20),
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
        assert_eq!(number(1_002_003), "1,002,003");
        let spans = [1, 80, 119, 49 * 60].map(|n| span(Duration::from_mins(n)).to_string());
        assert_eq!(spans, ["1 minute", "80 minutes", "2 hours", "2 days"]);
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
