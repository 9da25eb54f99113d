//! What a reader is told when a response's status alone would mislead them.

use super::Fetch;
use crate::bot::http::Head;
use crate::bot::policy::BOT_NAME;

impl Fetch {
    /// The cause and the remedy, if `head` shows a better reason than its status for a failure.
    pub fn diagnose(&self, head: &Head) -> Option<String> {
        let url = &self.redirects.url;
        if let Some(firewall) = &head.challenge {
            return Some(format!(
                "the site's firewall ({firewall}) sent a bot challenge, which only a browser can \
                 pass. Its publisher can lift it; you could write to them: \"Your firewall \
                 challenges requests for {}, so feed readers such as {BOT_NAME} cannot read it. \
                 Could you exempt that path?\"",
                url.path()
            ));
        }
        let private = self.spec.address.as_ref().filter(|it| it.has_credentials());
        match (head.status, private) {
            (401, Some(address)) if address.authorization_for(url).is_some() => Some(
                "the site refused the name and password in the feed's address (401); correct \
                 them there"
                    .into(),
            ),
            (401, Some(_)) => Some(format!(
                "the feed redirects to {}, which asks for a password (401), and a password is sent \
                 only to the site that it was given for; if you trust that site, use its address",
                url.origin().ascii_serialization()
            )),
            (400, _) if url.scheme() == "http" && url.port().is_some() => Some(
                "the site answered 400 (a bad request), as servers do to plain HTTP on an HTTPS \
                 port; try the address with https://"
                    .into(),
            ),
            _ => None,
        }
    }
}
