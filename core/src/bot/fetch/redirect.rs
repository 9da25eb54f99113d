//! The next hop of a redirect.

use url::Url;

use crate::address;
use crate::bot::http::{Failure, FailureKind, Head};
use crate::bot::policy;
use crate::bot::records::Redirects;

impl Redirects {
    pub(crate) fn start(url: Url) -> Redirects {
        Redirects {
            url,
            hops: 0,
            permanent: true,
        }
    }

    /// Where `head` sends us on to; `None` if it is no redirect.
    pub(crate) fn follow(&self, head: &Head) -> Option<Result<Redirects, Failure>> {
        let is_redirect = matches!(head.status, 301 | 302 | 303 | 307 | 308);
        is_redirect.then(|| {
            let failure = |message: &str| Failure::new(FailureKind::Redirect, message);
            if self.hops >= policy::MAX_REDIRECTS {
                let limit = policy::MAX_REDIRECTS;
                return Err(failure(&format!("more than {limit} redirects in a row")));
            }
            let target = head
                .location
                .as_deref()
                .and_then(|to| self.url.join(to).ok());
            let url = target.and_then(address::fetchable);
            Ok(Redirects {
                url: url.ok_or_else(|| failure("a redirect names no http or https address"))?,
                hops: self.hops + 1,
                permanent: self.permanent && matches!(head.status, 301 | 308),
            })
        })
    }
}
