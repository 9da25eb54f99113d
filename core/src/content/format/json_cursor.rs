//! A walk through JSON that builds no tree, takes a value of the wrong type for an absent one, and
//! keeps what it has read when it meets damage.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Visitor};

use crate::bot::policy::FEED_MAX_DEPTH;
use crate::content::context::ParseContext;
use crate::content::{FeedError, text};

pub struct Cursor<'a> {
    pub context: &'a ParseContext,
    rest: &'a str,
    depth: usize,
    is_stuck: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a str, context: &'a ParseContext) -> Cursor<'a> {
        Cursor {
            context,
            rest: source,
            depth: 0,
            is_stuck: false,
        }
    }

    /// What could not be read, if the walk has stopped short.
    pub fn stuck_at(&self) -> Option<&'a str> {
        (self.is_stuck || self.context.is_over()).then_some(self.rest)
    }

    pub fn peek(&mut self) -> Option<u8> {
        self.rest = self.rest.trim_ascii_start();
        self.rest
            .bytes()
            .next()
            .filter(|_| self.stuck_at().is_none())
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.rest = &self.rest[usize::from(is_next)..];
        is_next
    }

    /// Calls `member` at each value of an object. What it leaves unread is skipped.
    pub fn object(&mut self, mut member: impl FnMut(&mut Self, &str)) {
        self.sequence([b'{', b'}'], &mut |json| {
            let key = json.string();
            json.is_stuck |= !json.eat(b':');
            json.value(&mut |json| member(json, &key));
        });
    }

    /// Calls `element` at each value of an array.
    pub fn array(&mut self, mut element: impl FnMut(&mut Self)) {
        self.sequence([b'[', b']'], &mut |json| json.value(&mut element));
    }

    fn sequence(&mut self, [open, close]: [u8; 2], item: &mut dyn FnMut(&mut Self)) {
        if !self.eat(open) {
            return;
        }
        self.depth += 1;
        if self.depth > FEED_MAX_DEPTH {
            self.context.exceed(FeedError::TooDeep);
        }
        while self.stuck_at().is_none() && !self.eat(close) {
            item(self);
            // A comma between entries is easily left out, but inside one it means a stray quote.
            self.is_stuck |= !self.eat(b',') && self.peek() != Some(close) && self.depth > 2;
        }
        self.depth -= 1;
    }

    fn value(&mut self, read: &mut dyn FnMut(&mut Self)) {
        let first = self.peek();
        let before = self.rest.len();
        read(self);
        if self.rest.len() == before {
            match first {
                Some(b'{') => self.object(|_, _| {}),
                Some(b'[') => self.array(|_| {}),
                Some(b'"') => drop(self.string()),
                _ => self.is_stuck |= self.word().is_empty(),
            }
        }
    }

    /// A string, or a number as it is written. Anything else gives empty text.
    pub fn text(&mut self) -> String {
        match self.peek() {
            Some(b'"') => self.string(),
            Some(b'-' | b'0'..=b'9') => self.word().to_owned(),
            _ => String::new(),
        }
    }

    fn word(&mut self) -> &'a str {
        let ends = |byte: u8| !byte.is_ascii_alphanumeric() && !b"+-.".contains(&byte);
        let word;
        (word, self.rest) = self
            .rest
            .split_at(self.rest.bytes().position(ends).unwrap_or(self.rest.len()));
        word
    }

    fn string(&mut self) -> String {
        let is_string = self.peek() == Some(b'"');
        let mut stream = serde_json::Deserializer::from_str(self.rest).into_iter();
        if is_string && let Some(Ok(Lossy(string))) = stream.next() {
            self.rest = &self.rest[stream.byte_offset()..];
            return string;
        }
        self.is_stuck = true;
        String::new()
    }
}

/// A string read as bytes, for which serde_json accepts raw line breaks and half an emoji.
struct Lossy(String);

impl<'de> Deserialize<'de> for Lossy {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Lossy, D::Error> {
        deserializer.deserialize_bytes(Lossy(String::new()))
    }
}

impl Visitor<'_> for Lossy {
    type Value = Lossy;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Lossy, E> {
        Ok(Lossy(
            text::without_controls(&String::from_utf8_lossy(bytes)).into_owned(),
        ))
    }
}
