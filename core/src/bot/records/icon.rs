//! What is stored about one icon address, for all the feeds that share it.

use serde::{Deserialize, Serialize};
use url::Url;

use super::{History, Redirects, Validators};
use crate::bot::policy;
use crate::time::Time;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct IconRecord {
    pub url: Url,
    /// Whether an image is stored for it.
    pub found: bool,
    pub next_check: Time,
    pub validators: Validators,
    pub redirects: Option<Redirects>,
    pub history: History,
}

impl IconRecord {
    /// Whether the row is a miss that nobody has asked about for long, and may be deleted.
    pub fn is_spent(&self, now: Time) -> bool {
        !self.found && self.next_check + policy::ICON_RECHECK <= now
    }
}
