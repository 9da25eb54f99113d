//! An entry's words on one line, for lists and for search.

use super::image;
use super::source::as_html;
use super::tokens::{Tag, Token};
use super::visible::visible_tokens;
use crate::content::text::Line;

const RAISED_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Reading,
    /// What describes a picture counts too, and a footnote's number is a word of its own.
    Search,
}

/// The text that a reader would see, on one line of at most `max_chars`.
pub fn words(source: &str, max_chars: usize, purpose: Purpose) -> String {
    let mut words = Words {
        line: Line::new(max_chars, source.len()),
        purpose,
        is_raised: false,
        is_ruby_text: false,
    };
    for token in visible_tokens(&as_html(source)) {
        match token {
            Token::Text(text) => words.text(&text),
            Token::Start(tag) => words.start(&tag),
            Token::End(name) => words.end(&name),
            Token::Drawing(name) | Token::Title(name) => words.describe(Some(&name)),
        }
        if words.line.is_cut() {
            break;
        }
    }
    words.line.finish()
}

struct Words {
    line: Line,
    purpose: Purpose,
    /// Whether the next text starts a superscript.
    is_raised: bool,
    /// A reading that stands above a word would cut the word in two.
    is_ruby_text: bool,
}

impl Words {
    fn start(&mut self, tag: &Tag) {
        match &*tag.name {
            "rt" | "rp" => self.is_ruby_text = true,
            "rb" | "ruby" => self.is_ruby_text = false,
            "sup" => self.is_raised = true,
            "img" => match image::emoji(tag) {
                Some(emoji) => self.line.push(emoji),
                None => {
                    self.describe(tag.get("alt"));
                    self.describe(
                        tag.get("title")
                            .filter(|&title| Some(title) != tag.get("alt")),
                    );
                }
            },
            name => self.separate(name),
        }
    }

    fn end(&mut self, name: &str) {
        match name {
            "rt" | "rp" | "ruby" => self.is_ruby_text = false,
            "sup" => {
                self.is_raised = false;
                if self.purpose == Purpose::Search {
                    self.line.push(" ");
                }
            }
            _ => self.separate(name),
        }
    }

    fn text(&mut self, text: &str) {
        if self.is_ruby_text {
            return;
        }
        if std::mem::take(&mut self.is_raised) {
            let raise = |c: char| Some(RAISED_DIGITS[c.to_digit(10)? as usize]);
            if self.purpose == Purpose::Reading
                && let Some(raised) = text.chars().map(raise).collect::<Option<String>>()
            {
                return self.line.push(&raised);
            }
            let is_ordinal = self.line.ends_with_digit() && text.starts_with(char::is_alphabetic);
            if !is_ordinal && text.starts_with(char::is_alphanumeric) {
                self.line.push(" ");
            }
        }
        self.line.push(text);
    }

    fn describe(&mut self, description: Option<&str>) {
        self.line.push(" ");
        if let Some(description) = description.filter(|_| self.purpose == Purpose::Search) {
            self.line.push(description);
            self.line.push(" ");
        }
    }

    fn separate(&mut self, name: &str) {
        if !is_inline(name) {
            self.is_ruby_text = false;
            self.line.push(" ");
        }
    }
}

/// Whether an element leaves the words on either side of it joined.
#[rustfmt::skip]
fn is_inline(name: &str) -> bool {
    matches!(
        name,
        "a" | "abbr" | "acronym" | "b" | "bdi" | "bdo" | "big" | "cite" | "code" | "data" | "del"
            | "dfn" | "em" | "font" | "i" | "ins" | "kbd" | "mark" | "nobr" | "q" | "rb" | "rtc"
            | "s" | "samp" | "small" | "span" | "strike" | "strong" | "sub" | "time" | "tt" | "u"
            | "var" | "wbr"
    )
}
