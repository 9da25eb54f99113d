//! The one language of search, saved searches, rules and webhooks.
//!
//! [`Query::decide`] defines what matches. A search index may only narrow down the entries that
//! it is asked about.
//!
//! ```
//! use serene_core::query::{Facts, Field, Query};
//! use serene_core::time::Wall;
//!
//! let query = Query::strict("title:(tide* OR ferry) -sponsored")?;
//! let mut facts = Facts::default();
//! facts.set(Field::Title, ["Tides of the week"]);
//! assert_eq!(query.decide(&facts, Wall(0)), None, "it depends on the text");
//! facts.set(Field::Author, ["Ann"]);
//! facts.set(Field::Text, ["High water is at noon."]);
//! assert_eq!(query.decide(&facts, Wall(0)), Some(true));
//! # Ok::<(), serene_core::query::Problem>(())
//! ```

mod dates;
mod facts;
mod parse;
mod problem;
mod words;

use percent_encoding::percent_decode_str;
use regex::Regex;
use url::Url;

pub use self::dates::{Moment, Period};
pub use self::facts::Facts;
pub use self::problem::Problem;
pub use self::words::{Phrase, Word, Words};
use crate::time::Wall;

#[derive(Clone, Debug)]
pub struct Query {
    root: Node,
    problems: Vec<Problem>,
    hint: Option<Problem>,
}

#[derive(Clone, Debug)]
pub enum Node {
    /// With no parts, this matches every entry.
    All(Vec<Node>),
    /// With no parts, this matches none.
    Any(Vec<Node>),
    Not(Box<Node>),
    Words(Field, Phrase),
    Regex(Field, Regex),
    /// The whole name of a label, or of a folder or one above it, in lower case.
    Name(Field, String),
    FeedId(u64),
    Read,
    Starred,
    Date(Period),
    Arrived(Period),
}

/// A part of an entry that holds text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Title,
    Author,
    /// The content, and the full article if it was fetched.
    Text,
    Url,
    Category,
    /// The address of the comments.
    Comments,
    /// The feed's title and address.
    Feed,
    Folder,
    Label,
}

impl Field {
    pub const ALL: [Field; 9] = [
        Field::Title,
        Field::Author,
        Field::Text,
        Field::Url,
        Field::Category,
        Field::Comments,
        Field::Feed,
        Field::Folder,
        Field::Label,
    ];
    /// Where a word without a field is looked for.
    pub const DEFAULT: [Field; 3] = [Field::Title, Field::Author, Field::Text];

    pub fn name(self) -> &'static str {
        match self {
            Field::Title => "title",
            Field::Author => "author",
            Field::Text => "text",
            Field::Url => "url",
            Field::Category => "category",
            Field::Comments => "comments",
            Field::Feed => "feed",
            Field::Folder => "folder",
            Field::Label => "label",
        }
    }

    /// The clause that finds `text` in this field, whatever characters it holds.
    pub fn phrase(self, text: &str) -> String {
        format!("{}:{}", self.name(), self.quoted(text))
    }

    /// The clause that tries `pattern` on this field. It ignores case unless it starts with `(?-i)`.
    pub fn regex(self, pattern: &str) -> String {
        format!("{}:{}", self.name(), between_slashes(pattern))
    }

    fn quoted(self, text: &str) -> String {
        let is_name = matches!(self, Field::Folder | Field::Label);
        match text.contains(parse::QUOTES) && is_name || !is_name && Words::of(text).is_empty() {
            true => between_slashes(&format!("^{}$", regex::escape(text))),
            false => format!("\"{}\"", text.replace(parse::QUOTES, " ")),
        }
    }
}

fn between_slashes(pattern: &str) -> String {
    let mut clause = String::from("/");
    if pattern.is_empty() || pattern.starts_with(char::is_whitespace) {
        clause.push_str("(?:)");
    }
    let mut is_escaped = false;
    for c in pattern.chars() {
        if c == '/' && !is_escaped {
            clause.push('\\');
        }
        is_escaped = c == '\\' && !is_escaped;
        clause.push(c);
    }
    clause + "/"
}

impl Query {
    /// Any text is a search. What cannot be understood is noted in [`Query::problems`].
    pub fn parse(text: &str) -> Query {
        parse::parse(text).0
    }

    /// For a query that is kept and acts by itself, where a guess at its meaning could do harm.
    pub fn strict(text: &str) -> Result<Query, Problem> {
        let query = Query::parse(text);
        match query.problems.first() {
            Some(problem) => Err(problem.clone()),
            None => Ok(query),
        }
    }

    pub fn root(&self) -> &Node {
        &self.root
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The likely reason, if a search found nothing.
    pub fn why_empty(&self) -> Option<&Problem> {
        self.problems.first().or(self.hint.as_ref())
    }

    /// Whether the entry matches, or `None` if that depends on something that `facts` lacks.
    pub fn decide(&self, facts: &Facts, now: Wall) -> Option<bool> {
        facts.decide(&self.root, now)
    }

    /// Whether an entry can come to match by growing older.
    pub fn depends_on_time(&self) -> bool {
        let is_age = |test| matches!(test, &(Node::Date(period) | Node::Arrived(period)) if period.is_relative());
        self.root.tests().into_iter().any(is_age)
    }

    /// Whether its conditions plainly exclude each other, as `is:read is:unread` do.
    pub fn contradicts_itself(&self, now: Wall) -> bool {
        let conditions = self.root.conditions();
        let (mut from, mut until) = (Wall(i64::MIN), Wall(i64::MAX));
        for condition in &conditions {
            match condition {
                Node::Date(period) => {
                    let period = period.at(now);
                    (from, until) = (from.max(period.start), until.min(period.end));
                }
                Node::Not(part) if conditions.iter().any(|other| other.is_same(part)) => {
                    return true;
                }
                _ => {}
            }
        }
        from >= until
    }
}

/// The query with other feed ids, or other names of folders or labels, in `field`. `None` if
/// that changes nothing. The result may be over the limits.
pub fn rename(
    text: &str,
    field: Field,
    mut renamed: impl FnMut(&str) -> Option<String>,
) -> Option<String> {
    let (mut result, (_, references)) = (text.to_owned(), parse::parse(text));
    for reference in references.into_iter().rev().filter(|it| it.field == field) {
        let value = match renamed(reference.name) {
            Some(id) if id.parse::<u64>().is_ok() => id,
            Some(name) => field.quoted(&name),
            None => continue,
        };
        result.replace_range(reference.place, &value);
    }
    (result != text).then_some(result)
}

/// An address as `url:` sees it: without percent signs, so that its words can be typed.
pub fn readable(url: &Url) -> String {
    percent_decode_str(url.as_str())
        .decode_utf8_lossy()
        .into_owned()
}

impl Node {
    /// The field that a test reads.
    pub fn field(&self) -> Option<Field> {
        match self {
            Node::Words(field, _) | Node::Regex(field, _) | Node::Name(field, _) => Some(*field),
            _ => None,
        }
    }

    fn is_same(&self, other: &Node) -> bool {
        match (self, other) {
            (Node::Read, Node::Read) | (Node::Starred, Node::Starred) => true,
            (Node::Words(field, phrase), Node::Words(other_field, other)) => {
                (field, &phrase.words, phrase.is_prefix)
                    == (other_field, &other.words, other.is_prefix)
            }
            (Node::Any(parts), Node::Any(others)) => {
                parts.len() == others.len() && parts.iter().zip(others).all(|(a, b)| a.is_same(b))
            }
            _ => false,
        }
    }

    /// The nodes that have no parts.
    pub fn tests(&self) -> Vec<&Node> {
        match self {
            Node::All(parts) | Node::Any(parts) => parts.iter().flat_map(Node::tests).collect(),
            Node::Not(part) => part.tests(),
            test => vec![test],
        }
    }

    /// The nodes that every match must satisfy.
    pub fn conditions(&self) -> Vec<&Node> {
        match self {
            Node::All(parts) => parts.iter().flat_map(Node::conditions).collect(),
            other => vec![other],
        }
    }
}
