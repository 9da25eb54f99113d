//! XML tokens from text that may be damaged. quick-xml reads each piece of markup; where it would
//! give up or run away with the rest of the document, this finds the place to go on from.

use memchr::{memchr, memmem};
use quick_xml::Reader;
use quick_xml::events::Event;
use quick_xml::events::attributes::Attributes;

use crate::content::context::ParseContext;
use crate::content::{Warning, text};

const CDATA_OPEN: &str = "<![CDATA[";
/// How far a tag may reach once it holds an unescaped `<`.
const DAMAGED_TAG_MAX_BYTES: usize = 16 << 10;

pub enum Token<'a> {
    Start(Tag<'a>),
    End(&'a str),
    /// With its entities still in it.
    Text(&'a str),
    CData(&'a str),
    Doctype(&'a str),
    /// A comment, declaration or processing instruction.
    Ignorable,
}

#[derive(Clone, Copy)]
pub struct Tag<'a> {
    /// With its prefix.
    pub name: &'a str,
    /// Everything after the name, as written.
    pub attributes: &'a str,
    pub is_empty: bool,
}

pub struct Lexer<'a> {
    pub source: &'a str,
    /// The offset of the next token. Set it to that of an earlier one to go back.
    pub position: usize,
    context: &'a ParseContext,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str, context: &'a ParseContext) -> Lexer<'a> {
        Lexer {
            source,
            position: 0,
            context,
        }
    }

    /// `parent` names the open element, whose end tag also ends an unclosed CDATA section.
    pub fn next(&mut self, parent: &str) -> Option<Token<'a>> {
        let rest = &self.source[self.position..];
        if self.context.is_over() {
            return None;
        }
        let starts_name = |byte: &u8| byte.is_ascii_alphabetic() || *byte == b'_' || *byte > 127;
        let markup = match rest.as_bytes() {
            [] => return None,
            [b'<', b'!', b'[', ..] if text::starts_with(rest, CDATA_OPEN) => {
                Some(self.cdata(rest, parent))
            }
            [b'<', b'!' | b'?', ..] => self.aside(rest),
            [b'<', b'/', first, ..] | [b'<', first, ..] if starts_name(first) => self.tag(rest),
            _ => None,
        };
        let (token, length) = markup.unwrap_or_else(|| {
            self.context.warn_if(rest.starts_with('<'), Warning::Markup);
            let text = up_to_markup(rest);
            (Token::Text(text), text.len())
        });
        self.position += length;
        Some(token)
    }

    fn tag(&self, rest: &'a str) -> Option<(Token<'a>, usize)> {
        let length = bare_tag_length(rest).or_else(|| {
            let near = up_to_markup(rest);
            markup_length(near).or_else(|| {
                self.context.warn(Warning::Markup);
                self.damaged_tag_length(rest, near)
            })
        })?;
        let inner = &rest[1..length - 1];
        if let Some(name) = inner.strip_prefix('/') {
            return Some((Token::End(name.trim_ascii_end()), length));
        }
        let open = inner.strip_suffix('/');
        let inner = open.unwrap_or(inner);
        let name_length = inner.bytes().position(|byte| byte.is_ascii_whitespace());
        let (name, attributes) = inner.split_at(name_length.unwrap_or(inner.len()));
        let is_empty = open.is_some();
        // `<ann@blog.example>` and `<https://blog.example>` are text.
        let is_name = !name.bytes().any(|byte| matches!(byte, b'@' | b'/'));
        is_name.then_some((
            Token::Start(Tag {
                name,
                attributes,
                is_empty,
            }),
            length,
        ))
    }

    /// The tag has an odd quote, or a `<` in a value, or is no tag at all.
    fn damaged_tag_length(&self, rest: &str, near: &str) -> Option<usize> {
        let ends_after_value = |tag: &str| {
            let inner = tag
                .strip_suffix('>')
                .map(|inner| inner.trim_end_matches(['/', ' ']));
            inner.is_some_and(|inner| inner.ends_with(['"', '\'']))
        };
        if ends_after_value(near.trim_end()) {
            return Some(near.trim_end().len());
        }
        if near.contains("=\"") || near.contains("='") {
            let far = &rest[..rest.floor_char_boundary(DAMAGED_TAG_MAX_BYTES)];
            let length = markup_length(far);
            self.context.spend(length.unwrap_or(far.len()));
            if length.is_some_and(|length| ends_after_value(&far[..length])) {
                return length;
            }
        }
        near.find('>').map(|end| end + 1)
    }

    fn cdata(&self, rest: &'a str, parent: &str) -> (Token<'a>, usize) {
        let inner = &rest[CDATA_OPEN.len()..];
        let end =
            memchr::memchr_iter(b']', inner.as_bytes()).find(|&at| inner[at..].starts_with("]]>"));
        let body = &inner[..end.unwrap_or(inner.len())];
        // An end that belongs to a later section, unless the publisher split this one to quote it.
        let reopened = memchr::memchr_iter(b'[', body.as_bytes())
            .find(|&at| body[..=at].ends_with(CDATA_OPEN))
            .filter(|_| !body.ends_with(']'));
        if end.is_none() || reopened.is_some() {
            let own = &body[..reopened.unwrap_or(body.len())];
            if let Some(cut) = memmem::find(own.as_bytes(), format!("</{parent}>").as_bytes()) {
                self.context.warn(Warning::Markup);
                self.context.spend(body.len() - cut);
                let text = body[..cut].trim_end_matches("]>").trim_end_matches(']');
                return (Token::CData(text), CDATA_OPEN.len() + cut);
            }
        }
        (
            Token::CData(body),
            end.map_or(rest.len(), |end| CDATA_OPEN.len() + end + "]]>".len()),
        )
    }

    /// A comment, document type or processing instruction.
    fn aside(&self, rest: &'a str) -> Option<(Token<'a>, usize)> {
        let is_doctype = text::starts_with(rest, "<!doctype");
        let may_hold_markup = is_doctype || rest.starts_with("<!--");
        let reach = if may_hold_markup {
            rest
        } else {
            up_to_markup(rest)
        };
        let length = markup_length(reach).or_else(|| {
            self.context.warn(Warning::Markup);
            self.context.spend(reach.len());
            up_to_markup(rest).find('>').map(|end| end + 1)
        })?;
        let token = if is_doctype {
            Token::Doctype(&rest[..length])
        } else {
            Token::Ignorable
        };
        Some((token, length))
    }
}

/// `text` up to the next `<` after its first byte.
fn up_to_markup(text: &str) -> &str {
    let next = memchr(b'<', &text.as_bytes()[1..]);
    &text[..next.map_or(text.len(), |at| at + 1)]
}

/// Most tags have no quotes, so that they end at the first `>` and need no reader to be set up.
fn bare_tag_length(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().skip(1);
    let (at, byte) = bytes.find(|(_, byte)| matches!(byte, b'>' | b'<' | b'"' | b'\''))?;
    (byte == b'>').then_some(at + 1)
}

/// The length of the piece of markup that `text` starts with, if it is whole.
fn markup_length(text: &str) -> Option<usize> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().allow_unmatched_ends = true;
    match reader.read_event() {
        Ok(Event::Eof) | Err(_) => None,
        Ok(_) => usize::try_from(reader.buffer_position()).ok(),
    }
}

impl<'a> Tag<'a> {
    pub fn local_name(&self) -> &'a str {
        local_name(self.name)
    }

    /// Names and values as written, entities and all.
    pub fn attributes(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let source = self.attributes;
        let mut attributes = Attributes::html(source, 0);
        attributes.with_checks(false);
        attributes
            .flatten()
            .filter_map(|attribute| match attribute.value {
                std::borrow::Cow::Borrowed(value) => Some((attribute.key.0, value)),
                std::borrow::Cow::Owned(_) => None,
            })
    }

    /// The values of the attributes with these names, in any letter case.
    pub fn values<const N: usize>(&self, names: [&str; N]) -> [Option<&'a str>; N] {
        let mut values = [None; N];
        for (key, value) in self.attributes() {
            if let Some(index) = names.iter().position(|name| name.eq_ignore_ascii_case(key)) {
                values[index].get_or_insert_with(|| self.with_inner_quotes(value).unwrap_or(value));
            }
        }
        values
    }

    /// All of `text="The "Best" Blog"`: a quote ends a value only if an attribute or the end follows.
    fn with_inner_quotes(&self, value: &'a str) -> Option<&'a str> {
        let start = value
            .as_ptr()
            .addr()
            .checked_sub(self.attributes.as_ptr().addr())?;
        let (before, rest) = self.attributes.split_at_checked(start)?;
        let quote = before
            .chars()
            .next_back()
            .filter(|c| matches!(c, '"' | '\''))?;
        let ends_value = |after: &str| {
            let after = after.trim_ascii_start();
            let beyond_name =
                after.trim_start_matches(|c: char| c.is_alphanumeric() || ":-_.".contains(c));
            after.is_empty() || beyond_name.trim_ascii_start().starts_with('=')
        };
        let mut quotes = rest.match_indices(quote).map(|(at, _)| at);
        quotes
            .find(|&at| ends_value(&rest[at + 1..]))
            .map(|end| &rest[..end])
    }
}

pub fn local_name(name: &str) -> &str {
    name.bytes()
        .position(|byte| byte == b':')
        .map_or(name, |colon| &name[colon + 1..])
}
