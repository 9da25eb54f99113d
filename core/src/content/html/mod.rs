//! HTML: a publisher's pages, and the content of entries.

mod addresses;
mod allowed;
mod balance;
pub mod feed_links;
pub mod image;
mod math;
pub mod page;
mod pictures;
mod rewrite;
pub mod sanitize;
pub mod source;
pub mod tokens;
mod visible;
pub mod words;

use super::text::is_one_of;

/// Whether an element never has content or an end tag.
pub fn is_void(name: &str) -> bool {
    const VOID: [&str; 14] = [
        "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param",
        "source", "track", "wbr",
    ];
    is_one_of(name, &VOID)
}

/// Whether an element ends a paragraph that is open.
#[rustfmt::skip]
fn is_block(name: &str) -> bool {
    matches!(
        name,
        "address" | "article" | "aside" | "blockquote" | "dd" | "details" | "div" | "dl" | "dt"
            | "figcaption" | "figure" | "footer" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6"
            | "header" | "hr" | "li" | "ol" | "p" | "pre" | "section" | "summary" | "table" | "ul"
    )
}
