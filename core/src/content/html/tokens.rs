//! HTML tokens, as a browser without scripts would find them.

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Emitter, ForwardingEmitter, Span, State, Tokenizer};

/// A tag's further attributes are ignored.
const ATTRIBUTES_MAX: usize = 64;

/// Publishers of papers write MathML with a prefix, which HTML has no notion of.
const MATHML_PREFIXES: [&str; 2] = ["mml:", "m:"];

pub enum Token {
    Start(Tag),
    End(String),
    Text(String),
    /// The text of a `<title>`, which is not shown.
    Title(String),
    /// An inline SVG, and its name if it has one. Only `visible_tokens` gives these.
    Drawing(String),
}

#[derive(Default)]
pub struct Tag {
    /// In lower case, as attribute names are.
    pub name: String,
    /// Where the tag ends in the source.
    pub end: usize,
    pub is_self_closing: bool,
    attributes: Vec<(String, String)>,
}

impl Tag {
    pub fn named(name: &str) -> Tag {
        Tag {
            name: name.to_owned(),
            ..Tag::default()
        }
    }

    /// The value of an attribute, unless it is missing or blank.
    pub fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.attributes.iter().find(|(key, _)| key == name)?;
        Some(value.trim()).filter(|value| !value.is_empty())
    }

    pub fn attributes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.attributes
            .iter()
            .map(|(key, value)| (&**key, &**value))
    }

    pub fn has(&self, name: &str) -> bool {
        self.attributes.iter().any(|(key, _)| key == name)
    }

    /// The value that the `style` attribute gives a property.
    pub fn style(&self, property: &str) -> Option<&str> {
        let mut declarations = self
            .get("style")?
            .rsplit(';')
            .filter_map(|line| line.split_once(':'));
        let (_, value) =
            declarations.find(|(name, _)| name.trim().eq_ignore_ascii_case(property))?;
        Some(value.trim().trim_end_matches("!important").trim_end())
    }

    pub fn has_style(&self, property: &str, value: &str) -> bool {
        self.style(property)
            .is_some_and(|own| own.eq_ignore_ascii_case(value))
    }

    /// Whether `word` is among the space-separated words of an attribute.
    pub fn lists(&self, name: &str, word: &str) -> bool {
        let mut words = self.get(name).unwrap_or_default().split_ascii_whitespace();
        words.any(|listed| listed.eq_ignore_ascii_case(word))
    }
}

/// Every token but comments and the text of scripts, styles and the like.
pub fn tokens(html: &str) -> impl Iterator<Item = Token> {
    let string = |bytes: &[u8]| match str::from_utf8(bytes) {
        Ok(text) => text.to_owned(),
        Err(_) => String::from_utf8_lossy(bytes).into_owned(),
    };
    let local = move |name: &[u8]| {
        let mut bare = MATHML_PREFIXES
            .iter()
            .filter_map(|prefix| name.strip_prefix(prefix.as_bytes()));
        string(bare.next().unwrap_or(name))
    };
    let mut tag = Tag::default();
    let mut wants_value = false;
    let emitter = CallbackEmitter::new(move |event: CallbackEvent<'_>, span: Span<usize>| {
        match event {
            CallbackEvent::OpenStartTag { name } => {
                tag = Tag {
                    name: local(name),
                    ..Tag::default()
                }
            }
            CallbackEvent::AttributeName { name } => {
                wants_value = tag.attributes.len() < ATTRIBUTES_MAX;
                tag.attributes
                    .extend(wants_value.then(|| (string(name), String::new())));
            }
            CallbackEvent::AttributeValue { value } if wants_value => {
                tag.attributes.last_mut()?.1 = string(value)
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                (tag.is_self_closing, tag.end) = (self_closing, span.end);
                return Some(Token::Start(std::mem::take(&mut tag)));
            }
            CallbackEvent::EndTag { name } => return Some(Token::End(local(name))),
            CallbackEvent::String { value } => return Some(Token::Text(string(value))),
            _ => {}
        }
        None
    });
    let mut tokenizer = Tokenizer::new_with_emitter(html, WithoutErrors(emitter));
    let (mut in_raw_text, mut in_title) = (false, false);
    std::iter::from_fn(move || {
        loop {
            let Ok(token) = tokenizer.next()?;
            match &token {
                Token::Text(text) if in_title => return Some(Token::Title(text.clone())),
                Token::Text(_) if in_raw_text => continue,
                Token::Text(_) | Token::Title(_) | Token::Drawing(_) => {}
                Token::End(_) => (in_raw_text, in_title) = (false, false),
                Token::Start(tag) => {
                    if let Some(state) = raw_text_state(tag) {
                        tokenizer.set_state(state);
                        (in_raw_text, in_title) = (true, tag.name == "title");
                    }
                }
            }
            return Some(token);
        }
    })
}

/// Nobody reads the tokeniser's errors, and looking for them is half of its work.
struct WithoutErrors<E>(E);

impl<E: Emitter> ForwardingEmitter for WithoutErrors<E> {
    type Token = E::Token;

    fn inner(&mut self) -> &mut impl Emitter<Token = E::Token> {
        &mut self.0
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }
}

fn raw_text_state(tag: &Tag) -> Option<State> {
    match &*tag.name {
        // Written by an XML serialiser; a browser would lose the rest of the article.
        _ if tag.is_self_closing => None,
        "script" => Some(State::ScriptData),
        "textarea" | "title" => Some(State::RcData),
        "iframe" | "noembed" | "noframes" | "style" | "xmp" => Some(State::RawText),
        _ => None,
    }
}
