//! Turning a publisher's HTML into HTML that is safe to show.

use std::fmt;

use serde::Serialize;

/// HTML without scripts, styles, handlers or forms. Only the sanitiser can make one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct SafeHtml(String);

impl SafeHtml {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn into_string(self) -> String {
        self.0
    }
}

impl fmt::Display for SafeHtml {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
