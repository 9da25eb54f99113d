//! HTML tokens, as a browser without scripts would find them.

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, State, Tokenizer};

/// A tag's further attributes are ignored.
const ATTRIBUTES_MAX: usize = 64;

/// Elements that hold markup, but nothing to read.
const HIDDEN: [&str; 6] = ["annotation", "button", "head", "select", "svg", "template"];

pub enum Token {
    Start(Tag),
    End(String),
    Text(String),
}

#[derive(Default)]
pub struct Tag {
    /// In lower case, as attribute names are.
    pub name: String,
    /// Where the tag ends in the source.
    pub end: usize,
    is_self_closing: bool,
    attributes: Vec<(String, String)>,
}

impl Tag {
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
    let mut tag = Tag::default();
    let mut wants_value = false;
    let emitter = CallbackEmitter::new(move |event: CallbackEvent<'_>, span: Span<usize>| {
        match event {
            CallbackEvent::OpenStartTag { name } => {
                tag = Tag {
                    name: string(name),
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
            CallbackEvent::EndTag { name } => return Some(Token::End(string(name))),
            CallbackEvent::String { value } => return Some(Token::Text(string(value))),
            _ => {}
        }
        None
    });
    let mut tokenizer = Tokenizer::new_with_emitter(html, emitter);
    let mut in_raw_text = false;
    std::iter::from_fn(move || {
        loop {
            let Ok(token) = tokenizer.next()?;
            match &token {
                Token::Text(_) if in_raw_text => continue,
                Token::Text(_) => {}
                Token::End(_) => in_raw_text = false,
                Token::Start(tag) => {
                    if let Some(state) = raw_text_state(tag) {
                        tokenizer.set_state(state);
                        in_raw_text = true;
                    }
                }
            }
            return Some(token);
        }
    })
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

/// The tokens of what there is to read.
pub fn visible_tokens(html: &str) -> impl Iterator<Item = Token> {
    // An element that is never closed is more likely mentioned than meant.
    let mut is_closed = [None; HIDDEN.len()];
    let mut hidden: Option<(&str, usize)> = None;
    tokens(html).filter(move |token| {
        match (token, &mut hidden) {
            (Token::Start(tag), None) if !tag.is_self_closing => {
                if let Some(index) = HIDDEN.iter().position(|name| *name == tag.name)
                    && *is_closed[index]
                        .get_or_insert_with(|| html.contains(&format!("</{}>", tag.name)))
                {
                    hidden = Some((HIDDEN[index], 1));
                }
            }
            (Token::Start(tag), Some((name, depth)))
                if tag.name == *name && !tag.is_self_closing =>
            {
                *depth += 1
            }
            (Token::End(end), Some((name, 1))) if end == name => hidden = None,
            (Token::End(end), Some((name, depth))) if end == name => *depth -= 1,
            _ => {}
        }
        hidden.is_none()
    })
}
