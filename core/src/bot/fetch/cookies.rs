//! The cookies that the redirects of one chain have set. They go back to their own site, by the
//! rules of RFC 6265, and end with the chain (I1).

use serde::{Deserialize, Serialize};
use url::Url;

use crate::time::Wall;

/// Common servers refuse a longer header. The limit also bounds a stored chain's row.
const MAX_BYTES: usize = 8000;
const MAX_COOKIES: usize = 50;

/// Oldest first. Its `Debug` shows no value, since a cookie may stand for a password.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cookies(Vec<Cookie>);

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Cookie {
    name: String,
    value: String,
    domain: String,
    /// Whether the domain's subdomains get it too.
    shared: bool,
    path: String,
    secure: bool,
}

impl Cookies {
    /// Takes in one `Set-Cookie` line of the response from `url`.
    pub(super) fn set(&mut self, line: &str, url: &Url, wall: Wall) {
        let Ok(parsed) = cookie::Cookie::parse(line) else {
            return;
        };
        let Some(new) = Cookie::accept(&parsed, url) else {
            return;
        };
        self.0.retain(|old| old.key() != new.key());
        let has_expired = match (parsed.max_age(), parsed.expires_datetime()) {
            (Some(max_age), _) => !max_age.is_positive(),
            (None, Some(expires)) => expires.unix_timestamp() <= wall.seconds(),
            (None, None) => false,
        };
        let bytes: usize = self.0.iter().chain([&new]).map(Cookie::bytes).sum();
        if !has_expired && self.0.len() < MAX_COOKIES && bytes <= MAX_BYTES {
            self.0.push(new);
        }
    }

    /// The `Cookie` header of a request for `url`, if it has one.
    pub(super) fn header(&self, url: &Url) -> Option<String> {
        let mut cookies: Vec<_> = self.0.iter().filter(|it| it.goes_to(url)).collect();
        cookies.sort_by_key(|cookie| std::cmp::Reverse(cookie.path.len()));
        let pairs = cookies.iter().map(|it| format!("{}={}", it.name, it.value));
        pairs.reduce(|all, pair| all + "; " + &pair)
    }
}

impl Cookie {
    /// `None` if the cookie claims a domain that is not its sender's, or cannot be sent back.
    fn accept(parsed: &cookie::Cookie, url: &Url) -> Option<Cookie> {
        let host = url.host_str()?;
        let claimed = parsed.domain().map(str::to_ascii_lowercase);
        // An IP address has no subdomains, and those of a suffix such as `co.uk` are strangers.
        let shared = (claimed.as_deref())
            .is_some_and(|domain| url.domain().is_some() && psl::domain_str(domain).is_some());
        let directory = url.path().rsplit_once('/').map(|(directory, _)| directory);
        let mut paths = parsed.path().into_iter().chain(directory);
        let cookie = Cookie {
            name: parsed.name().to_owned(),
            value: parsed.value().to_owned(),
            domain: claimed.unwrap_or_else(|| host.to_owned()),
            shared,
            path: paths.find(|it| it.starts_with('/')).unwrap_or("/").into(),
            secure: parsed.secure() == Some(true),
        };
        let mut text = cookie.name.chars().chain(cookie.value.chars());
        (cookie.covers(host) && !text.any(char::is_control)).then_some(cookie)
    }

    fn key(&self) -> [&str; 3] {
        [&self.name, &self.domain, &self.path]
    }

    fn bytes(&self) -> usize {
        self.key().map(str::len).iter().sum::<usize>() + self.value.len()
    }

    fn covers(&self, host: &str) -> bool {
        host.strip_suffix(&self.domain)
            .is_some_and(|before| before.is_empty() || self.shared && before.ends_with('.'))
    }

    fn goes_to(&self, url: &Url) -> bool {
        let is_below = url.path().strip_prefix(&self.path).is_some_and(|rest| {
            rest.is_empty() || rest.starts_with('/') || self.path.ends_with('/')
        });
        is_below
            && self.covers(url.host_str().unwrap_or_default())
            && (!self.secure || url.scheme() == "https")
    }
}

impl std::fmt::Debug for Cookies {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} cookies", self.0.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sent_back(lines: &[&str], from: &str, to: &str) -> String {
        let (mut cookies, wall) = (Cookies::default(), Wall::from_seconds(1_800_000_000));
        for line in lines {
            cookies.set(line, &from.parse().unwrap(), wall);
        }
        cookies.header(&to.parse().unwrap()).unwrap_or_default()
    }

    #[test]
    fn i1_a_cookie_goes_back_to_its_own_site_only() {
        let from = "https://id.press.co.uk/sign/in";
        for (attributes, to, is_sent) in [
            ("", "https://id.press.co.uk/sign/on", true),
            ("", "https://id.press.co.uk/signs", false),
            ("Path=/", "http://id.press.co.uk/feed", true),
            ("Path=/; Secure", "http://id.press.co.uk/feed", false),
            ("Path=/", "https://sub.id.press.co.uk/", false),
            ("Path=/; Domain=.Press.co.uk", "https://a.press.co.uk", true),
            ("Path=/; Domain=press.co.uk", "https://express.co.uk", false),
            ("Path=/; Domain=co.uk", "https://other.co.uk/", false),
            ("Path=/; Domain=other.co.uk", "https://other.co.uk/", false),
        ] {
            let sent = sent_back(&[&format!("a=1; {attributes}")], from, to);
            assert_eq!(sent == "a=1", is_sent, "{attributes} to {to}");
        }
        let (one, other) = ("http://192.0.2.1/", "http://198.0.2.1/");
        assert_eq!(sent_back(&["a=1; Domain=0.2.1"], one, other), "");
        assert_eq!(sent_back(&["a=1; Domain=192.0.2.1"], one, one), "a=1");
    }

    #[test]
    fn cookies_are_replaced_withdrawn_and_bounded() {
        let site = "https://blog.example/";
        let past = "c=; Expires=Thu, 01 Jan 1970 00:00:00 GMT";
        let huge = format!("e={}", "x".repeat(MAX_BYTES));
        let set = ["a=1", "b=1", "c=1", "d=\"1\""];
        let later = ["a=2", "b=; Max-Age=0", past, "junk", "f=\u{7f}", &huge];
        let lines = [&set[..], &later].concat();
        assert_eq!(sent_back(&lines, site, site), "d=\"1\"; a=2");
    }
}
