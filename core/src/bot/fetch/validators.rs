//! F2: validators, kept and sent byte for byte.

use crate::bot::http::Head;
use crate::bot::records::Validators;

const GZIP_SUFFIX: &[u8] = b"-gzip\"";

impl Validators {
    /// A server that is blind to its own `"x-gzip"` answers 304 to the list `"x-gzip", "x"`.
    pub(crate) fn if_none_match(&self) -> Option<Vec<u8>> {
        let etag = self.etag.as_deref()?;
        Some(match etag.strip_suffix(GZIP_SUFFIX) {
            Some(plain) if self.gzip_blind => [etag, b", ", plain, b"\""].concat(),
            _ => etag.to_vec(),
        })
    }

    /// A 200 with a whole, readable body replaces both.
    pub(crate) fn replace(&mut self, head: &Head, body_hash: u64, was_conditional: bool) {
        let is_gzip_tag = head
            .etag
            .as_ref()
            .is_some_and(|tag| tag.ends_with(GZIP_SUFFIX));
        let was_wasted = was_conditional && self.etag == head.etag && self.body_hash == body_hash;
        *self = Validators {
            etag: head.etag.clone(),
            last_modified: head.last_modified.clone(),
            body_hash,
            gzip_blind: is_gzip_tag && (self.gzip_blind || was_wasted),
        };
    }

    /// A 304 replaces those that it brings.
    pub(crate) fn renew(&mut self, head: &Head) {
        if head.etag.is_some() {
            self.etag.clone_from(&head.etag);
        }
        if head.last_modified.is_some() {
            self.last_modified.clone_from(&head.last_modified);
        }
    }
}
