//! Making HTML of what a feed offers as HTML, which is often plain text, or nearly.

use std::borrow::Cow;

use super::allowed::is_element;
use crate::content::text;

/// `source` as HTML that a tokeniser reads the way that its author meant.
pub fn as_html(source: &str) -> Cow<'_, str> {
    match source.contains("<![CDATA[") {
        true => escaped(&without_cdata(source)).into_owned().into(),
        false => escaped(source),
    }
}

/// A publisher who escapes a CDATA section leaves its brackets in the content, where HTML takes
/// them for a comment.
fn without_cdata(source: &str) -> String {
    let mut sections = source.split("<![CDATA[");
    let mut html = sections.next().unwrap_or_default().to_owned();
    for section in sections {
        let ended = section
            .split_once("]]>")
            .or_else(|| section.split_once("]]&gt;"));
        let (inside, after) = ended.unwrap_or((section, ""));
        html.extend([inside, after]);
    }
    html
}

fn escaped(source: &str) -> Cow<'_, str> {
    let pieces = || text::split(source, b'<').skip(1);
    if !pieces().any(is_surely_markup) {
        return plain_text(source).into();
    }
    if !pieces().any(is_stray) {
        return source.into();
    }
    let mut html = source.split('<').next().unwrap_or_default().to_owned();
    for piece in pieces() {
        html.extend([if is_stray(piece) { "&lt;" } else { "<" }, piece]);
    }
    html.into()
}

/// Text has only its lines for layout. References stay, since they were meant.
fn plain_text(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    let mut breaks = "";
    for line in text.trim().lines().map(str::trim_ascii) {
        if line.is_empty() {
            breaks = "<br><br>";
        } else {
            html.extend([breaks, &line.replace('<', "&lt;")]);
            breaks = "<br>";
        }
    }
    html
}

/// Whether the text from one `<` to the next is a tag, and not `Vec<String>` or `a<b and c>d`.
fn is_surely_markup(piece: &str) -> bool {
    let (tag, is_closed) = piece
        .split_once('>')
        .map_or((piece, false), |(tag, _)| (tag, true));
    if let Some(name) = tag.strip_prefix('/') {
        return is_closed && starts_with_letter(name);
    }
    let (name, rest) = tag
        .split_once(|c: char| c.is_ascii_whitespace() || c == '/')
        .unwrap_or((tag, ""));
    let is_bare = rest.trim_ascii().trim_end_matches('/').is_empty();
    tag.starts_with("!--")
        || (starts_with_letter(name) && has_quoted_value(rest))
        || (is_closed && (is_bare || rest.contains('=')) && is_element(name))
}

/// Whether the text from one `<` to the next would open a tag that swallows what follows, as in
/// `i<len`.
fn is_stray(piece: &str) -> bool {
    starts_with_letter(piece) && text::split_once(piece, b'>').is_none() && !has_quoted_value(piece)
}

fn starts_with_letter(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
}

fn has_quoted_value(text: &str) -> bool {
    text.contains("=\"") || text.contains("='")
}
