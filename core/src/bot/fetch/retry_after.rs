//! F5: a `Retry-After` binds the address that sent it, whichever feed's redirect leads there.

use super::{Fetch, FetchError};
use crate::bot::http::{Failure, FailureKind, Head};
use crate::bot::records::{AddressRecord, UrlKey};
use crate::bot::runtime::Held;

impl Fetch {
    /// The row of this hop's address, if a feed is being fetched.
    async fn address_row(&self) -> Option<Held<AddressRecord>> {
        let here = self.spec.address.as_ref()?.moved_to(&self.redirects.url);
        let key = here.map_or_else(|| UrlKey::of(&self.redirects.url), |here| here.key());
        Some(self.cx.load(key).or_default().await)
    }

    /// For redirects and alternatives only: a feed's own wait is in its row, and in its due time.
    pub(super) async fn heed_retry_after(&self) -> Result<(), FetchError> {
        if (self.redirects.hops > 0 || self.in_place_of.is_some())
            && let Some(row) = self.address_row().await
            && row.get().retry_after > Some(self.cx.time())
        {
            let why = "it redirects to an address that asked us to wait, with Retry-After";
            return Err(FetchError::Failed(Failure::new(FailureKind::Redirect, why)));
        }
        Ok(())
    }

    pub(super) async fn note_retry_after(&self, head: &Head) {
        let now = self.cx.now();
        if let Some(wait) = head.retry_after(now.wall)
            && let Some(row) = self.address_row().await
        {
            let mut row = row.edit();
            row.retry_after = row.retry_after.max(Some(now.time + wait));
        }
    }
}
