//! robots.txt, reduced to what it means for us.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::lane::Kind;

/// The group that names us, else that of `*`. The default allows everything.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rules {}

impl Rules {
    /// R1.
    pub fn parse(_body: &[u8]) -> Rules {
        todo!()
    }

    /// R2, R3.
    pub fn allows(&self, _kind: Kind, _url: &Url) -> bool {
        todo!()
    }

    /// R4: the delay as it applies to this kind of request.
    pub fn crawl_delay(&self, _kind: Kind) -> Option<Duration> {
        todo!()
    }
}
