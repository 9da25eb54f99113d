//! What one entry may hold and expand to. `docs/feeds.md` states these numbers.

use crate::bot::policy::FEED_MAX_BYTES;

/// Of a title, of all the authors' names together, and of any attribute's text.
pub const LINE_MAX_CHARS: usize = 1000;
/// A longer id is kept as its hash.
pub const ID_MAX_BYTES: usize = 8192;
pub const CATEGORIES_MAX: usize = 50;
pub const CATEGORY_MAX_CHARS: usize = 100;
pub const ENCLOSURES_MAX: usize = 100;
/// Of all their addresses and types together.
pub const ENCLOSURES_MAX_BYTES: usize = 32 << 10;
/// What the limits above come to, with the link, the comments link and the image: all that an
/// entry holds besides its content.
pub const HEADING_MAX_BYTES: usize = 96 << 10;

/// How much of an entry's content is shown and searched. Sanitising is paid for at every showing.
pub const SHOWN_MAX_BYTES: usize = 4 << 20;
/// The longest that any sanitised content is.
pub const SANITIZED_MAX_BYTES: usize = 6 << 20;

/// The longest that content of this length is once it is sanitised.
pub fn sanitized_max_bytes(source_bytes: usize) -> usize {
    SANITIZED_MAX_BYTES.min(source_bytes.saturating_mul(8).saturating_add(16 << 10))
}

/// Entities, relative addresses and repairs can each cost far more than the bytes that ask for
/// them. In a document of this length, they may together touch or produce this many bytes.
pub(super) fn work_max_bytes(document_bytes: usize) -> usize {
    (2 * FEED_MAX_BYTES).min(document_bytes.saturating_mul(64).saturating_add(8 << 20))
}
