//! The terms under which the index knows a text.

use serene_core::query::{Phrase, Words};
use tantivy::tokenizer::{Token, TokenStream, Tokenizer};

/// Gives each word and, in scripts that do not part their words, at the same position the pair of
/// characters that it starts.
#[derive(Clone)]
pub struct Terms;

impl Tokenizer for Terms {
    type TokenStream<'a> = Stream;

    fn token_stream(&mut self, text: &str) -> Stream {
        let words = Words::of(text);
        let mut terms = Stream::default();
        let mut words = words.iter().enumerate().peekable();
        while let Some((position, word)) = words.next() {
            terms.push(position, &[word.text]);
            if let Some((_, next)) = words.peek().filter(|_| word.touches_next) {
                terms.push(position, &[word.text, next.text]);
            }
        }
        terms
    }
}

#[derive(Default)]
pub struct Stream {
    /// All the terms, one after the other.
    text: String,
    /// Each term's position, and where it ends.
    ends: Vec<(usize, usize)>,
    given: usize,
    token: Token,
}

impl Stream {
    fn push(&mut self, position: usize, parts: &[&str]) {
        self.text.extend(parts.iter().copied());
        self.ends.push((position, self.text.len()));
    }
}

impl TokenStream for Stream {
    fn advance(&mut self) -> bool {
        let Some(&(position, end)) = self.ends.get(self.given) else {
            return false;
        };
        let token = &mut self.token;
        (token.position, token.offset_from, token.offset_to) = (position, token.offset_to, end);
        token.text.clear();
        token.text.push_str(&self.text[token.offset_from..end]);
        self.given += 1;
        true
    }

    fn token(&self) -> &Token {
        &self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        &mut self.token
    }
}

/// The terms of a phrase, with their positions. A pair says more than either of its characters,
/// and is far rarer.
pub fn of_phrase(phrase: &Phrase) -> Vec<(usize, String)> {
    let words = Vec::from_iter(phrase.words.iter());
    let term = |position: usize| match &words[position..] {
        [word, next, ..] if word.touches_next => Some([word.text, next.text].concat()),
        _ if position > 0 && words[position - 1].touches_next => None,
        _ => Some(words[position].text.to_owned()),
    };
    let terms = (0..words.len()).map(|position| Some((position, term(position)?)));
    terms.flatten().collect()
}
