//! The next hop of a redirect.

use url::Url;

use super::Cookies;
use crate::address;
use crate::bot::http::{Failure, FailureKind, Head, Request};
use crate::bot::lane::{Kind, Lane};
use crate::bot::policy;
use crate::bot::records::Redirects;
use crate::time::Wall;

impl Redirects {
    pub(crate) fn start(url: Url) -> Redirects {
        Redirects {
            url,
            hops: 0,
            permanent: true,
            cookies: Cookies::default(),
        }
    }

    /// The request for this hop, with the cookies that earlier hops set for it.
    pub(crate) fn request(&self, lane: Lane, kind: Kind) -> Request {
        let mut request = Request::plain(self.url.clone(), lane, kind);
        let cookies = self.cookies.header(&self.url);
        request
            .headers
            .extend(cookies.map(|it| ("cookie".into(), it)));
        request
    }

    /// Where `head` sends us on to; `None` if it is no redirect.
    pub(crate) fn follow(&self, head: &Head, wall: Wall) -> Option<Result<Redirects, Failure>> {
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
            let mut cookies = self.cookies.clone();
            for line in &head.set_cookies {
                cookies.set(line, &self.url, wall);
            }
            Ok(Redirects {
                url: url.ok_or_else(|| failure("a redirect names no http or https address"))?,
                hops: self.hops + 1,
                permanent: self.permanent && matches!(head.status, 301 | 308),
                cookies,
            })
        })
    }
}
