//! Why a query may not find what was meant.

use super::parse::{MAX_CHARS, MAX_DEPTH, MAX_REGEXES, MAX_TERMS};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    #[error("the query is empty; give a word, or is:any for every entry")]
    Empty,
    #[error("the query only leaves words out; add a word to find, or is:any")]
    OnlyExcludes,
    #[error("“{0}” has no letter or digit; to find signs, write a /regular expression/")]
    NoWords(String),
    #[error("nothing follows “{0}:”; put the value right after the colon")]
    NoValue(String),
    #[error("“is:{0}” is unknown; use is:unread, is:read, is:starred, is:unstarred or is:any")]
    UnknownState(String),
    #[error("“{0}” is not a date; write 2026-03-31, 2026-03, 2026, or an age such as 7d")]
    Date(String),
    #[error("/{pattern}/ is not a regular expression: {reason}")]
    Regex { pattern: String, reason: String },
    #[error("a bracket is empty, or is not closed")]
    Bracket,
    #[error("OR needs something on both sides")]
    LoneOr,
    #[error(
        "the query is over a limit: {MAX_CHARS} characters, {MAX_TERMS} terms, \
         {MAX_REGEXES} regular expressions, brackets {MAX_DEPTH} deep"
    )]
    TooLarge,
    #[error("“{0}:” is not a field, so it was read as a word")]
    UnknownField(String),
    #[error("“{0}” was read as a word; the operators are OR, a space for “and”, and - for “not”")]
    UnknownOperator(String),
    #[error("you have no feed that matches feed:")]
    NoSuchFeed,
    #[error("you have no folder “{0}”")]
    NoSuchFolder(String),
    #[error("you have no label “{0}”")]
    NoSuchLabel(String),
    #[error("no entry can meet all of these conditions at once")]
    Contradiction,
}
