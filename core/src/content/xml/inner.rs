//! What is inside one element: text, HTML that may not have been escaped, or XHTML.

use super::lexer::{Tag, local_name};
use super::{Document, Element, Token};
use crate::content::text::is_one_of;
use crate::content::{Warning, html};

/// HTML elements that need no end tag, and so do not count as nesting.
const END_OPTIONAL: [&str; 8] = ["p", "li", "dt", "dd", "tr", "td", "th", "option"];

/// Where an element that was never closed must have ended. Any name with a prefix counts too.
const FIELDS: [&str; 17] = [
    "author",
    "category",
    "channel",
    "content",
    "description",
    "enclosure",
    "entry",
    "guid",
    "id",
    "item",
    "link",
    "outline",
    "pubdate",
    "published",
    "summary",
    "title",
    "updated",
];

/// Reading a token again takes as long as scanning this many bytes.
const TOKEN_COST: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Skip,
    Text,
    Html,
    Xhtml,
}

impl<'a> Document<'a> {
    /// The element's text. Tags that should have been escaped stay in it.
    pub fn text(&mut self, element: &Element<'a>) -> String {
        self.inner(element.depth, Mode::Text)
    }

    /// The element's HTML, whether it is escaped, in CDATA or simply written out.
    pub fn html(&mut self, element: &Element<'a>) -> String {
        self.inner(element.depth, Mode::Html)
    }

    /// The element's XHTML as HTML, without the `<div>` that Atom wraps it in.
    pub fn xhtml(&mut self, element: &Element<'a>) -> String {
        let html = self.inner(element.depth, Mode::Xhtml);
        let unwrapped = || {
            let inside = html.trim().strip_prefix("<div")?.strip_suffix("</div>")?;
            let (attributes, inside) = inside.split_once('>')?;
            let is_one_div = inside
                .find("</div>")
                .is_none_or(|end| inside[..end].contains("<div"));
            // What it says of direction or addresses holds for all that is in it.
            let says_more = ["dir", "xml:base"]
                .iter()
                .any(|word| attributes.contains(word));
            (is_one_div && !says_more).then(|| inside.to_owned())
        };
        unwrapped().unwrap_or(html)
    }

    pub(super) fn skip(&mut self, depth: usize) {
        self.inner(depth, Mode::Skip);
    }

    /// Reads to the end of the open element at `depth`.
    fn inner(&mut self, depth: usize, mode: Mode) -> String {
        let mut out = String::new();
        let Some(&own_name) = self.open.get(depth) else {
            return out;
        };
        // Where to resume, and how much of `out` to keep, should the end tag never come.
        let mut likely_end = None;
        // Text between unescaped tags is HTML already, so its references must stay.
        let mut open_tags = 0_usize;
        let mut tokens = 0;
        let last_offset = loop {
            tokens += 1;
            let offset = self.lexer.position;
            let parent = self.open.last().copied().unwrap_or(own_name);
            let Some(token) = self.lexer.next(parent) else {
                break offset;
            };
            match token {
                Token::Start(tag) => {
                    if likely_end.is_none()
                        && (tag.name.contains(':') || is_one_of(tag.name, &FIELDS))
                    {
                        likely_end = Some((offset, out.len()));
                    }
                    self.context
                        .warn_if(matches!(mode, Mode::Text | Mode::Html), Warning::Markup);
                    let is_void = html::is_void(tag.local_name()) && !is_one_of(tag.name, &FIELDS);
                    if tag.name == own_name || !(is_void || is_one_of(tag.name, &END_OPTIONAL)) {
                        self.push(tag);
                    }
                    open_tags += usize::from(!is_void && !tag.is_empty);
                    write_start(tag, mode, &mut out);
                }
                Token::End(name) => {
                    match self.depth_of(name) {
                        Some(closed) if closed == depth => {
                            self.open.truncate(depth);
                            return out;
                        }
                        Some(closed) if closed < depth => break offset,
                        Some(closed) => self.open.truncate(closed),
                        // Most likely the element's own end tag, misspelt.
                        None if open_tags == 0 && mode == Mode::Text => {
                            likely_end.get_or_insert((self.lexer.position, out.len()));
                        }
                        None => {}
                    }
                    let is_void = html::is_void(local_name(name));
                    open_tags = open_tags.saturating_sub(usize::from(!is_void));
                    if mode != Mode::Skip && !is_void {
                        out.extend(["</", written_name(name, mode), ">"]);
                    }
                }
                _ if mode == Mode::Skip => {}
                Token::Text(text) if open_tags > 0 && mode != Mode::Text => out.push_str(text),
                Token::Text(text) => self.entities.unescape(text, &mut out, self.context),
                Token::CData(text) if open_tags > 0 && mode == Mode::Xhtml => {
                    out.push_str(&htmlize::escape_text(text));
                }
                Token::CData(text) => out.push_str(text),
                Token::Doctype(_) | Token::Ignorable => {}
            }
        };
        let (resume, keep) = likely_end.unwrap_or((last_offset, out.len()));
        self.context
            .warn_if(self.lexer.position > last_offset, Warning::Markup);
        let reread_tokens = likely_end.map_or(0, |_| tokens);
        self.context
            .spend(self.lexer.position - resume + reread_tokens * TOKEN_COST);
        self.lexer.position = resume;
        self.open.truncate(depth);
        out.truncate(keep);
        out
    }
}

fn written_name(name: &str, mode: Mode) -> &str {
    if mode == Mode::Xhtml {
        local_name(name)
    } else {
        name
    }
}

fn write_start(tag: Tag<'_>, mode: Mode, out: &mut String) {
    if mode != Mode::Skip {
        let name = written_name(tag.name, mode);
        out.extend(["<", name, tag.attributes]);
        match (tag.is_empty, html::is_void(name)) {
            (false, _) => out.push('>'),
            (true, true) => out.push_str(" />"),
            // HTML would take `<a/>` for a start tag.
            (true, false) => out.extend(["></", name, ">"]),
        }
    }
}
