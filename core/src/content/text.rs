//! Plain text: titles, names and their repairs.

use std::borrow::Cow;

use super::html::words::{Purpose, words};
use super::limits::LINE_MAX_CHARS;
use super::xml::decode_entities;

/// Elements that mark a title as HTML when it also closes them.
const TITLE_MARKUP: [&str; 18] = [
    "a", "b", "cite", "code", "del", "div", "em", "font", "i", "mark", "p", "s", "small", "span",
    "strong", "sub", "sup", "u",
];

/// White space, or a stray byte order mark.
pub(super) fn is_padding(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

/// Drops the control characters that XML forbids.
pub(super) fn without_controls(text: &str) -> Cow<'_, str> {
    let forbidden = |byte: u8| (byte < b' ') & (byte != b'\t') & (byte != b'\n') & (byte != b'\r');
    // Without an early exit inside a chunk, the compiler checks many bytes at once.
    let has_any = |chunk: &[u8]| chunk.iter().fold(false, |any, &byte| any | forbidden(byte));
    if !text.as_bytes().chunks(512).any(has_any) {
        return text.into();
    }
    let kept = text.chars().filter_map(|c| match u8::try_from(c) {
        // Word processors write these for line and page breaks.
        Ok(0x0b | 0x0c) => Some(' '),
        Ok(byte) if forbidden(byte) => None,
        _ => Some(c),
    });
    Cow::Owned(kept.collect())
}

/// As `text.split(byte)` for an ASCII byte, and much faster on whole articles.
pub(super) fn split(text: &str, byte: u8) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = memchr::memchr_iter(byte, text.as_bytes()).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

/// The same for `text.split_once(byte)`.
pub(super) fn split_once(text: &str, byte: u8) -> Option<(&str, &str)> {
    memchr::memchr(byte, text.as_bytes()).map(|at| (&text[..at], &text[at + 1..]))
}

/// Collects text on one line, with single spaces and no control characters.
pub(super) struct Line {
    text: String,
    room: usize,
    wants_space: bool,
    is_cut: bool,
}

impl Line {
    /// `source_bytes` is the length of what the text is taken from.
    pub fn new(max_chars: usize, source_bytes: usize) -> Line {
        Line {
            text: String::with_capacity(source_bytes.min(max_chars.saturating_add('…'.len_utf8()))),
            room: max_chars,
            wants_space: false,
            is_cut: false,
        }
    }

    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    pub fn ends_with_digit(&self) -> bool {
        !self.wants_space && self.text.ends_with(|c: char| c.is_ascii_digit())
    }

    pub fn push(&mut self, text: &str) {
        // Most text is already as a line would have it, but for a space at either end.
        let (start, rest) = text.split_at(usize::from(text.starts_with(' ')));
        let (words, rest) = rest.split_at(tidy_length(rest, self.room.saturating_sub(1)));
        let (first, words) = words.split_at(words.len().min(1));
        self.push_each(start);
        self.push_each(first);
        self.text.push_str(words);
        self.room -= words.len();
        self.push_each(rest);
    }

    fn push_each(&mut self, text: &str) {
        for c in text.chars() {
            if c.is_control() || c == ' ' || (self.text.is_empty() && is_padding(c)) {
                self.wants_space |= c.is_whitespace() && !self.text.is_empty();
                continue;
            }
            let Some(room) = self.room.checked_sub(1 + usize::from(self.wants_space)) else {
                self.is_cut = true;
                return;
            };
            self.room = room;
            if std::mem::take(&mut self.wants_space) {
                self.text.push(' ');
            }
            self.text.push(c);
        }
    }

    pub fn finish(mut self) -> String {
        let has_room = self.is_cut && (self.room > 0 || self.text.pop().is_some());
        self.text
            .truncate(self.text.trim_end_matches(is_padding).len());
        if has_room {
            self.text.push('…');
        }
        self.text
    }
}

/// How much of the start of `text`, up to `most`, is ASCII words with one space between each two.
fn tidy_length(text: &str, most: usize) -> usize {
    let mut last = b' ';
    let is_tidy = |&&byte: &&u8| {
        let before = std::mem::replace(&mut last, byte);
        // One test for each byte, which a space between words does not make the processor miss.
        matches!(byte, b' '..=b'~') & (byte.max(before) != b' ')
    };
    let length = text
        .as_bytes()
        .iter()
        .take(most)
        .take_while(is_tidy)
        .count();
    text[..length].trim_ascii_end().len()
}

/// A title or name that is known to be plain text; `None` if it is blank.
pub(super) fn line(text: &str) -> Option<String> {
    short_line(text, LINE_MAX_CHARS)
}

pub(super) fn short_line(text: &str, max_chars: usize) -> Option<String> {
    let mut line = Line::new(max_chars, text.len());
    line.push(text);
    Some(line.finish()).filter(|line| !line.is_empty())
}

/// A title or name that is known to be HTML.
pub(super) fn html_line(html: &str) -> Option<String> {
    Some(words(html, LINE_MAX_CHARS, Purpose::Reading)).filter(|line| !line.is_empty())
}

/// A title or name from RSS, which never says whether it is text or HTML. Entities are decoded and
/// plain formatting is dropped, but `Vec<String>` and `the <b> element` stay as they are.
pub(super) fn loose_line(text: &str) -> Option<String> {
    if memchr::memchr2(b'<', b'&', text.as_bytes()).is_none() {
        return line(text);
    }
    let text = &text[..text.floor_char_boundary(16 * LINE_MAX_CHARS)];
    let text = text.trim();
    let text = text
        .strip_prefix("<![CDATA[")
        .and_then(|t| t.strip_suffix("]]>"))
        .unwrap_or(text);
    let end_tags = text
        .split("</")
        .skip(1)
        .filter_map(|rest| rest.split_once('>'));
    let markup = |name: &str| {
        TITLE_MARKUP
            .iter()
            .position(|known| known.eq_ignore_ascii_case(name))
    };
    let mut closed = [false; TITLE_MARKUP.len()];
    end_tags
        .filter_map(|(name, _)| markup(name))
        .for_each(|index| closed[index] = true);

    let mut pieces = text.split('<');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (tag, after) = piece.split_once('>').unwrap_or(("", piece));
        let name = tag
            .trim_start_matches('/')
            .split([' ', '/'])
            .next()
            .unwrap_or(tag);
        // "the <br> element" has spaces on both sides; a line break does not need them.
        let is_break = name.eq_ignore_ascii_case("br")
            && (tag.ends_with('/') || !(plain.ends_with(' ') && after.starts_with(' ')));
        if is_break {
            plain.extend([" ", after]);
        } else if markup(name).is_some_and(|index| closed[index]) {
            plain.push_str(after);
        } else {
            plain.extend(["<", piece]);
        }
    }
    line(&decode_entities(&plain))
}

/// The name in `ann@blog.example (Ann)` or `Ann <ann@blog.example>`, else all of the text.
pub(super) fn person(text: &str) -> Option<String> {
    let whole = loose_line(text)?;
    let is_mail =
        |text: &str| text.trim().find('@').is_some_and(|at| at > 0) && !text.trim().contains(' ');
    let name = [('(', ')'), ('<', '>')]
        .into_iter()
        .find_map(
            |(open, close)| match whole.strip_suffix(close)?.split_once(open)? {
                (mail, name) if is_mail(mail) => line(name),
                (name, mail) if is_mail(mail) => line(name.trim().trim_matches('"')),
                _ => None,
            },
        );
    name.or(Some(whole))
}

/// Plain text as HTML, with its line breaks.
pub(super) fn to_html(text: &str) -> String {
    htmlize::escape_text(text.trim())
        .replace("\r\n", "\n")
        .replace('\n', "<br>")
}

pub(super) fn language_tag(text: &str) -> Option<String> {
    let tag = text.trim().replace('_', "-");
    let is_tag = (2..=35).contains(&tag.len())
        && tag.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-');
    is_tag.then_some(tag)
}

/// Whether `text` starts with `prefix`, in any letter case.
pub(super) fn starts_with(text: &str, prefix: &str) -> bool {
    let start = text.as_bytes().get(..prefix.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}

/// Whether `word` is among `words`, in any letter case.
pub(super) fn is_one_of(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_line_is_the_same_however_its_text_is_taken(
            parts in prop::collection::vec("[ab  \n\u{1}\u{7f}\u{a0}é]{0,12}", 0..4),
            max_chars in 0..30_usize,
        ) {
            let [mut whole, mut singly] = [(); 2].map(|()| Line::new(max_chars, 0));
            for part in &parts {
                whole.push(part);
                singly.push_each(part);
            }
            prop_assert_eq!(whole.finish(), singly.finish());
        }
    }
}
