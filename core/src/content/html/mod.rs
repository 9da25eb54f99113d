//! HTML: a publisher's pages, and the content of entries.

mod balance;
pub mod image;
pub mod page;
mod rewrite;
pub mod sanitize;
pub mod tokens;

use self::tokens::{Token, visible_tokens};
use super::text::{Line, is_one_of};

/// Elements that do not separate the words on either side of them.
const INLINE: [&str; 24] = [
    "a", "abbr", "b", "bdi", "cite", "code", "del", "em", "font", "i", "ins", "kbd", "mark", "q",
    "s", "small", "span", "strong", "sub", "sup", "time", "tt", "u", "wbr",
];

/// Whether an element never has content or an end tag.
pub fn is_void(name: &str) -> bool {
    const VOID: [&str; 14] = [
        "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param",
        "source", "track", "wbr",
    ];
    is_one_of(name, &VOID)
}

/// The text that a reader would see, on one line of at most `max_chars`.
pub fn words(html: &str, max_chars: usize) -> String {
    let mut line = Line::new(max_chars);
    for token in visible_tokens(html) {
        match token {
            Token::Text(text) => line.push(&text),
            Token::Start(tag) if !INLINE.contains(&&*tag.name) => {
                line.push(image::emoji(&tag).unwrap_or(" "))
            }
            Token::End(name) if !INLINE.contains(&&*name) => line.push(" "),
            _ => {}
        }
        if line.is_cut() {
            break;
        }
    }
    line.finish()
}
