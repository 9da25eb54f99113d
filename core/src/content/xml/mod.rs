//! A tolerant walk through an XML document, parent by parent, without building a tree.

mod entities;
mod inner;
mod lexer;
mod namespace;

use std::borrow::Cow;
use std::rc::Rc;

use url::Url;

use self::entities::Entities;
pub(super) use self::entities::decode_entities;
use self::lexer::Tag;
pub(super) use self::lexer::{Lexer, Token};
pub(super) use self::namespace::Ns;
use self::namespace::Scopes;
use super::context::ParseContext;
use super::text::is_one_of;
use super::{FeedError, Warning, text};
use crate::bot::policy::FEED_MAX_DEPTH;

pub(super) struct Document<'a> {
    pub context: &'a ParseContext,
    lexer: Lexer<'a>,
    url: Option<Rc<Url>>,
    /// The names of the open elements, outermost first.
    open: Vec<&'a str>,
    scopes: Scopes<'a>,
    entities: Entities<'a>,
    is_html: bool,
    is_cut_short: bool,
}

pub(super) struct Element<'a> {
    pub ns: Ns,
    /// Without its prefix, in lower case.
    pub name: Cow<'a, str>,
    /// The `xml:base` in force, if there is one.
    pub base: Option<Rc<Url>>,
    /// Where its start tag is in the source.
    pub offset: usize,
    tag: Tag<'a>,
    /// How many ancestors it has.
    depth: usize,
}

impl<'a> Document<'a> {
    pub fn new(source: &'a str, url: Option<&Url>, context: &'a ParseContext) -> Document<'a> {
        Document {
            context,
            lexer: Lexer::new(source, context),
            url: url.cloned().map(Rc::new),
            open: Vec::new(),
            scopes: Scopes::default(),
            entities: Entities::default(),
            is_html: false,
            is_cut_short: false,
        }
    }

    /// The first element with one of these names, past any junk but never inside a web page.
    /// A lone `<channel>` or `<entry>` also counts, if nothing comes before it.
    pub fn root(&mut self, names: &[&str]) -> Option<Element<'a>> {
        let (mut in_page, mut is_quoting, mut is_first) = (false, false, true);
        loop {
            let offset = self.lexer.position;
            let mut opens_page = false;
            match self.lexer.next("")? {
                Token::Start(tag) => {
                    let name = tag.local_name();
                    let is_root = is_one_of(name, names)
                        || (is_first && is_one_of(name, &["channel", "entry"]));
                    if is_root && (is_first || !in_page) {
                        self.context.warn_if(!is_first, Warning::Junk);
                        return self.enter(tag, offset, None);
                    }
                    opens_page = is_one_of(name, &["html", "head", "body"]);
                    is_quoting |=
                        in_page && is_one_of(name, &["code", "pre", "script", "textarea", "xmp"]);
                    is_first = false;
                }
                Token::End(name) => in_page &= !name.eq_ignore_ascii_case("html"),
                // A server's error page may come before the feed, unclosed.
                Token::Ignorable
                    if self.lexer.source[offset..].starts_with("<?xml ") && !is_quoting =>
                {
                    in_page = false
                }
                Token::Doctype(doctype) => {
                    let kind = doctype.split_ascii_whitespace().nth(1);
                    opens_page = kind.is_some_and(|kind| text::starts_with(kind, "html"));
                    self.entities.define(doctype, self.context);
                }
                token => self.note_junk(&token),
            }
            in_page |= opens_page;
            self.is_html |= opens_page;
        }
    }

    /// Whether the search for a root came across a web page.
    pub fn is_html(&self) -> bool {
        self.is_html
    }

    /// Whether the source ended inside an element.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// Looks at what follows the root, and tells whether the document was whole.
    pub fn finish(mut self) -> bool {
        for _ in 0..8 {
            if let Some(token) = self.lexer.next("") {
                self.note_junk(&token);
            }
        }
        !self.is_cut_short
    }

    fn note_junk(&self, token: &Token<'_>) {
        let is_harmless = match token {
            Token::Text(text) => text.chars().all(text::is_padding),
            token => matches!(token, Token::Ignorable),
        };
        self.context.warn_if(!is_harmless, Warning::Junk);
    }

    /// The next child of `parent`. Whatever was left unread of the one before is skipped.
    pub fn child(&mut self, parent: &Element<'a>) -> Option<Element<'a>> {
        if self.open.len() > parent.depth + 1 {
            self.skip(parent.depth + 1);
        }
        while self.open.len() > parent.depth {
            let offset = self.lexer.position;
            match self.lexer.next(parent.tag.name) {
                // Entries do not nest: the end tag of this one is missing.
                Some(Token::Start(tag))
                    if tag.name == parent.tag.name && matches!(tag.name, "item" | "entry") =>
                {
                    self.context.warn(Warning::Markup);
                    self.lexer.position = offset;
                    self.open.truncate(parent.depth);
                }
                Some(Token::Start(tag)) => return self.enter(tag, offset, Some(parent)),
                Some(Token::End(name)) => {
                    let depth = self.depth_of(name);
                    self.context
                        .warn_if(depth != Some(parent.depth), Warning::Markup);
                    self.open.truncate(depth.unwrap_or(usize::MAX));
                }
                Some(_) => {}
                None => {
                    self.is_cut_short = true;
                    self.open.clear();
                }
            }
        }
        None
    }

    /// Ends `parent`, whose end tag must be missing, so that `child` is met again beside it.
    pub fn disown(&mut self, parent: &Element<'a>, child: &Element<'a>) {
        self.context.warn(Warning::Markup);
        self.lexer.position = child.offset;
        self.close(parent);
    }

    /// Ends an element that was just entered, as if it had been written `<so/>`.
    pub fn close(&mut self, element: &Element<'a>) {
        self.open.truncate(element.depth);
    }

    /// Whether the next markup, inside an element that was just entered, is a start tag.
    pub fn has_children(&mut self, element: &Element<'a>) -> bool {
        if element.tag.is_empty {
            return false;
        }
        let position = self.lexer.position;
        let mut tokens = std::iter::from_fn(|| self.lexer.next(element.tag.name));
        let markup = tokens.find(|token| !matches!(token, Token::Text(_) | Token::Ignorable));
        self.context.spend(self.lexer.position - position);
        self.lexer.position = position;
        matches!(markup, Some(Token::Start(_)))
    }

    /// The depth of the innermost open element that an end tag with this name closes.
    fn depth_of(&self, name: &str) -> Option<usize> {
        let depth = self
            .open
            .iter()
            .rposition(|open| open.eq_ignore_ascii_case(name));
        self.context
            .spend(self.open.len() - depth.map_or(0, |depth| depth + 1));
        depth
    }

    /// Opens an element, unless that passes the limit on depth.
    fn push(&mut self, tag: Tag<'a>) {
        if self.open.len() >= FEED_MAX_DEPTH {
            self.context.exceed(FeedError::TooDeep);
        } else if !tag.is_empty {
            self.open.push(tag.name);
        }
    }

    fn enter(
        &mut self,
        tag: Tag<'a>,
        offset: usize,
        parent: Option<&Element<'a>>,
    ) -> Option<Element<'a>> {
        let depth = self.open.len();
        self.push(tag);
        let local = tag.local_name();
        let prefix = tag.name[..tag.name.len() - local.len()].strip_suffix(':');
        let mut element = Element {
            ns: Ns::Plain,
            name: match local.bytes().any(|byte| byte.is_ascii_uppercase()) {
                true => local.to_ascii_lowercase().into(),
                false => local.into(),
            },
            base: parent.and_then(|parent| parent.base.clone()),
            offset,
            tag,
            depth,
        };
        self.scopes.leave(depth);
        if tag.attributes.contains("xmlns") || tag.attributes.contains("xml:base") {
            self.declare(&mut element);
        }
        element.ns = match (self.scopes.get(prefix), prefix) {
            (Some(ns), _) => ns,
            (None, None) => Ns::Plain,
            (None, Some(prefix)) => {
                self.context.warn(Warning::UndeclaredPrefix);
                Ns::of_usual_prefix(prefix)
            }
        };
        (!self.context.is_over()).then_some(element)
    }

    fn declare(&mut self, element: &mut Element<'a>) {
        for (key, value) in element.tag.attributes() {
            if key == "xml:base" {
                let base = self.url(element, &self.unescaped(value));
                element.base = base.map(Rc::new).or(element.base.take());
            } else if let Some(prefix) = key.strip_prefix("xmlns:") {
                self.scopes.bind(
                    element.depth,
                    Some(prefix),
                    Ns::of_uri(&self.unescaped(value)),
                );
            } else if key == "xmlns" {
                // Whatever namespace a feed puts its own frame in is the feed's own.
                let ns = match (Ns::of_uri(&self.unescaped(value)), &*element.name) {
                    (_, "rss" | "channel") | (Ns::Other, "feed" | "rdf") => Ns::Plain,
                    (ns, _) => ns,
                };
                self.scopes.bind(element.depth, None, ns);
            }
        }
    }

    fn unescaped(&self, raw: &'a str) -> Cow<'a, str> {
        if !raw.contains('&') {
            return raw.into();
        }
        let mut value = String::new();
        self.entities.unescape(raw, &mut value, self.context);
        value.into()
    }

    /// The value of an attribute, unless it is missing or blank.
    pub fn attribute(&self, element: &Element<'a>, name: &str) -> Option<Cow<'a, str>> {
        let [value] = self.attributes(element, [name]);
        value
    }

    /// The same for several, in one pass.
    pub fn attributes<const N: usize>(
        &self,
        element: &Element<'a>,
        names: [&str; N],
    ) -> [Option<Cow<'a, str>>; N] {
        let values = element.tag.values(names);
        values.map(|raw| Some(self.unescaped(raw.map(str::trim).filter(|raw| !raw.is_empty())?)))
    }

    /// The first attributes that have a prefix other than XML's own, named without it.
    pub fn prefixed_attributes(&self, element: &Element<'a>) -> Vec<(String, String)> {
        let prefixed = element.tag.attributes().filter_map(|(name, value)| {
            let (prefix, name) = name.split_once(':')?;
            (!prefix.starts_with("xml")).then(|| (name.to_owned(), self.unescaped(value).into()))
        });
        prefixed.take(64).collect()
    }

    /// An address that stands in `element`, made absolute.
    pub fn url(&self, element: &Element<'a>, text: &str) -> Option<Url> {
        self.context
            .url(element.base.as_deref().or(self.url.as_deref()), text)
    }

    pub fn attribute_url(&self, element: &Element<'a>, name: &str) -> Option<Url> {
        self.url(element, &self.attribute(element, name)?)
    }

    pub fn text_url(&mut self, element: &Element<'a>) -> Option<Url> {
        let text = self.text(element);
        // Inside CDATA, or escaped twice, an ampersand is still spelt as a reference.
        self.url(element, &text.replace("&amp;", "&").replace("&#038;", "&"))
    }
}
