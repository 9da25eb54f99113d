//! An entry's content as the publisher sent it.

use serde::{Deserialize, Serialize};

use super::SafeHtml;
use super::html::sanitize::sanitize;
use super::html::words::{Purpose, words};
use super::limits::SHOWN_MAX_BYTES;

/// Untrusted HTML and the address that its links are relative to.
///
/// It is stored as it came and sanitised when shown, so a better sanitiser also improves old
/// entries. No method hands out the raw markup as text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Content {
    pub(super) base: String,
    pub(super) html: String,
}

/// What the address that a content's links are relative to is the address of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Page,
    /// The entry has no page. A feed's address may hold a token, so no link may lead to it.
    Feed,
}

impl Content {
    pub fn new(html: impl Into<String>, base: &url::Url) -> Content {
        Content {
            base: base.as_str().to_owned(),
            html: html.into(),
        }
    }

    /// The memory that its text takes.
    pub fn bytes(&self) -> usize {
        self.base.len() + self.html.len()
    }

    /// The markup that is shown and searched, and whether that is all of it.
    pub(super) fn shown(&self) -> (&str, bool) {
        let end = self.html.floor_char_boundary(SHOWN_MAX_BYTES);
        (&self.html[..end], end == self.html.len())
    }

    /// HTML that is safe to show, with every address absolute. It is no longer than
    /// [`sanitized_max_bytes`](super::limits::sanitized_max_bytes) allows.
    pub fn sanitize(&self) -> SafeHtml {
        sanitize(self, Base::Page, "")
    }

    /// As [`Content::sanitize`], for a page that shows several entries: every id starts with
    /// `entry-{number}-`, and footnote links follow.
    pub fn sanitize_as(&self, number: u64, base: Base) -> SafeHtml {
        sanitize(self, base, &format!("{number}-"))
    }

    /// The words on one line, with the descriptions of pictures, for search. This is text: escape
    /// it to show it.
    pub fn text(&self) -> String {
        words(self.shown().0, usize::MAX, Purpose::Search)
    }

    /// The first words that a reader sees, at most `max_chars` long, with `…` if there are more.
    pub fn excerpt(&self, max_chars: usize) -> String {
        words(self.shown().0, max_chars, Purpose::Reading)
    }
}
