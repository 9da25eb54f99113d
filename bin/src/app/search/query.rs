//! Reads what a reader types: words that must all occur, `"a phrase"` and `-unwanted`.

use tantivy::Term;
use tantivy::query::{BooleanQuery, Occur, PhraseQuery, Query, TermQuery};
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::tokenizer::Token;

use super::words;

/// Enough for a pasted sentence. The rest of a longer query is not read.
const MAX_QUERY_CHARS: usize = 256;

const QUOTES: [char; 8] = ['"', '“', '”', '„', '«', '»', '「', '」'];

/// Any text is a query. One that asks for no word matches nothing.
pub fn parse(text: &str, field: Field) -> BooleanQuery {
    let text: String = text.chars().take(MAX_QUERY_CHARS).collect();
    let mut clauses = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (occur, clause) = match rest.strip_prefix('-') {
            Some(clause) => (Occur::MustNot, clause),
            None => (Occur::Must, rest),
        };
        let (words, after) = match clause.strip_prefix(QUOTES) {
            Some(quoted) => quoted.split_once(QUOTES).unwrap_or((quoted, "")),
            None => {
                let end = clause.find(|c: char| c.is_whitespace() || QUOTES.contains(&c));
                clause.split_at(end.unwrap_or(clause.len()))
            }
        };
        clauses.extend(phrase(words, field).map(|query| (occur, query)));
        rest = after.trim_start();
    }
    BooleanQuery::new(clauses)
}

/// The terms of `text`, next to each other.
fn phrase(text: &str, field: Field) -> Option<Box<dyn Query>> {
    let mut tokens: Vec<Token> = Vec::new();
    words::analyzer().token_stream(text).process(&mut |token| {
        // A pair says more than either of its characters, and is far rarer.
        tokens.pop_if(|last| last.position == token.position);
        let covered = tokens.last().map_or(0, |last| last.offset_to);
        if token.offset_to > covered {
            tokens.push(token.clone());
        }
    });
    let term = |token: &Token| Term::from_field_text(field, &token.text);
    Some(match tokens.as_slice() {
        [] => return None,
        [only] => Box::new(TermQuery::new(term(only), IndexRecordOption::Basic)),
        several => {
            let terms = several.iter().map(|token| (token.position, term(token)));
            Box::new(PhraseQuery::new_with_offset(terms.collect()))
        }
    })
}
