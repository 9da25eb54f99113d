//! Reads what a reader types. It never fails: what it cannot understand, it notes.

use std::ops::Range;

use regex::RegexBuilder;

use super::{Field, Node, Period, Phrase, Problem, Query};

pub const MAX_CHARS: usize = 4096;
pub const MAX_TERMS: usize = 128;
pub const MAX_REGEXES: usize = 16;
pub const MAX_DEPTH: usize = 16;
/// Matching takes time in proportion to the compiled size, and to the length of the text.
const REGEX_MAX_BYTES: usize = 1 << 20;

pub const QUOTES: [char; 8] = ['"', '“', '”', '„', '«', '»', '「', '」'];
const NOTHING: Node = Node::Any(Vec::new());

/// A feed's id, or the whole name of a folder or label, and where a query has it.
pub struct Reference<'a> {
    pub field: Field,
    pub name: &'a str,
    pub place: Range<usize>,
}

#[derive(Default)]
struct Parser<'a> {
    rest: &'a str,
    /// The length of all the text that is read.
    length: usize,
    references: Vec<Reference<'a>>,
    depth: usize,
    terms: usize,
    regexes: usize,
    /// Something other than `-word` or `-"a phrase"` was asked for.
    is_selective: bool,
    problems: Vec<Problem>,
    hint: Option<Problem>,
}

pub fn parse(text: &str) -> (Query, Vec<Reference<'_>>) {
    let mut parser = Parser {
        rest: text,
        ..Parser::default()
    };
    if let Some((end, _)) = text.char_indices().nth(MAX_CHARS) {
        parser.rest = &text[..end];
        parser.problems.push(Problem::TooLarge);
    }
    parser.length = parser.rest.len();
    let root = match parser.alternatives(None) {
        Some(root) if parser.is_selective => root,
        Some(_) => parser.fail(Problem::OnlyExcludes),
        None => parser.fail(Problem::Empty),
    };
    let query = Query {
        root,
        problems: parser.problems,
        hint: parser.hint,
    };
    (query, parser.references)
}

impl<'a> Parser<'a> {
    /// Everything up to a closing bracket, or the end. A space binds more tightly than `OR`.
    fn alternatives(&mut self, field: Option<Field>) -> Option<Node> {
        let mut alternatives = vec![Vec::new()];
        loop {
            self.rest = self.rest.trim_start();
            if self.rest.is_empty() || (self.depth > 0 && self.rest.starts_with(')')) {
                break;
            }
            self.terms += 1;
            if self.terms > MAX_TERMS {
                self.give_up();
            } else if self.take_or() {
                alternatives.push(Vec::new());
            } else if let Some(clause) = self.clause(field) {
                alternatives.last_mut()?.push(clause);
            }
        }
        if alternatives.len() > 1 && alternatives.iter().any(Vec::is_empty) {
            self.problems.push(Problem::LoneOr);
        }
        let all = |clauses| join(clauses, Node::All);
        join(
            alternatives.into_iter().filter_map(all).collect(),
            Node::Any,
        )
    }

    fn take_or(&mut self) -> bool {
        let goes_on = |c: char| !c.is_whitespace() && c != '(' && !QUOTES.contains(&c);
        let rest = self.rest.strip_prefix("OR");
        let rest = rest.filter(|rest| !rest.starts_with(goes_on));
        rest.inspect(|&rest| self.rest = rest).is_some()
    }

    fn clause(&mut self, field: Option<Field>) -> Option<Node> {
        let is_negated = self.take('-');
        let node = match self.key() {
            Some(key) => {
                self.is_selective = true;
                self.keyed(&key)
            }
            None => self.value(field),
        }?;
        self.is_selective |= !is_negated;
        Some(if is_negated { not(node) } else { node })
    }

    /// Takes `name:` if that is one of the language's.
    fn key(&mut self) -> Option<String> {
        const OTHER_KEYS: [&str; 6] = [
            "is",
            "date",
            "after",
            "before",
            "arrived-after",
            "arrived-before",
        ];
        let is_in_key = |c: char| c.is_ascii_alphabetic() || c == '-';
        let (key, rest) = self.rest.split_at(self.rest.find(|c| !is_in_key(c))?);
        let (key, rest) = (key.to_ascii_lowercase(), rest.strip_prefix(':')?);
        if field_named(&key).is_some() || OTHER_KEYS.contains(&&*key) {
            self.rest = rest;
            return Some(key);
        }
        if !key.is_empty() && rest.starts_with(|c: char| c.is_alphanumeric() || c == '"') {
            self.hint.get_or_insert(Problem::UnknownField(key));
        }
        None
    }

    fn keyed(&mut self, key: &str) -> Option<Node> {
        if self.rest.chars().next().is_none_or(char::is_whitespace) {
            self.problems.push(Problem::NoValue(key.to_owned()));
            return None;
        }
        if let Some(field) = field_named(key) {
            return self.value(Some(field));
        }
        let value = self.text().0.to_lowercase();
        let node = match (key, &*value) {
            ("is", "read") => Some(Node::Read),
            ("is", "unread") => Some(not(Node::Read)),
            ("is", "starred") => Some(Node::Starred),
            ("is", "unstarred") => Some(not(Node::Starred)),
            ("is", "any") => Some(Node::All(Vec::new())),
            ("is", _) => return Some(self.fail(Problem::UnknownState(value))),
            ("after", _) => Period::after(&value).map(Node::Date),
            ("before", _) => Period::before(&value).map(Node::Date),
            ("arrived-after", _) => Period::after(&value).map(Node::Arrived),
            ("arrived-before", _) => Period::before(&value).map(Node::Arrived),
            _ => Period::during(&value).map(Node::Date),
        };
        Some(node.unwrap_or_else(|| self.fail(Problem::Date(value))))
    }

    fn value(&mut self, field: Option<Field>) -> Option<Node> {
        if self.take('(') {
            return self.group(field);
        }
        if let Some((pattern, flags)) = self.take_regex() {
            return Some(self.regex(field, pattern, flags));
        }
        let start = self.length - self.rest.len();
        let (text, is_prefix) = self.text();
        let place = start..self.length - self.rest.len();
        let reference = |field| Reference {
            field,
            name: text,
            place,
        };
        if let Some(field @ (Field::Folder | Field::Label)) = field {
            return Some(match is_prefix {
                true => self.regex(Some(field), &format!("^{}", regex::escape(text)), ""),
                false => {
                    self.references.push(reference(field));
                    Node::Name(field, text.to_lowercase())
                }
            });
        }
        if let (Some(Field::Feed), Ok(id), false) = (field, text.parse(), is_prefix) {
            self.references.push(reference(Field::Feed));
            return Some(Node::FeedId(id));
        }
        if matches!(text, "AND" | "NOT" | "or") {
            self.hint = Some(Problem::UnknownOperator(text.to_owned()));
        }
        let Some(phrase) = Phrase::new(text, is_prefix) else {
            self.problems.push(Problem::NoWords(text.to_owned()));
            // Stray punctuation between words is passed over, but a field was meant to select.
            return field.map(|_| NOTHING);
        };
        Some(in_fields(field, |field| Node::Words(field, phrase.clone())))
    }

    fn group(&mut self, field: Option<Field>) -> Option<Node> {
        if self.depth == MAX_DEPTH {
            self.give_up();
            return Some(NOTHING);
        }
        self.depth += 1;
        let node = self.alternatives(field);
        self.depth -= 1;
        if !self.take(')') || node.is_none() {
            self.problems.push(Problem::Bracket);
        }
        node
    }

    /// A quoted phrase or a bare word, and whether a `*` ends it.
    fn text(&mut self) -> (&'a str, bool) {
        if let Some(quoted) = self.rest.strip_prefix(QUOTES) {
            let (text, rest) = quoted.split_once(QUOTES).unwrap_or((quoted, ""));
            self.rest = rest;
            return (text, self.take('*'));
        }
        // The brackets of `main()` belong to the word.
        let mut own_brackets = 0;
        let end = self.rest.find(|c: char| {
            own_brackets += i32::from(c == '(') - i32::from(c == ')');
            c.is_whitespace() || QUOTES.contains(&c) || (own_brackets < 0 && self.depth > 0)
        });
        let (text, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        match text.strip_suffix('*').filter(|start| !start.is_empty()) {
            Some(start) => (start, true),
            None => (text, false),
        }
    }

    /// Takes `/pattern/` and its flags. A path such as `/usr/bin/env` is not one.
    fn take_regex(&mut self) -> Option<(&'a str, &'a str)> {
        let inside = self.rest.strip_prefix('/')?;
        let mut is_escaped = false;
        let end = inside.find(|c| {
            let is_end = c == '/' && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            is_end
        })?;
        let (pattern, after) = (&inside[..end], &inside[end + 1..]);
        let rest = after.trim_start_matches(['i', 'm', 's']);
        let is_regex = pattern.starts_with(|c: char| !c.is_whitespace())
            && !rest.starts_with(|c: char| !c.is_whitespace() && c != ')');
        is_regex.then(|| {
            self.rest = rest;
            (pattern, &after[..after.len() - rest.len()])
        })
    }

    fn regex(&mut self, field: Option<Field>, pattern: &str, flags: &str) -> Node {
        self.is_selective = true;
        self.regexes += 1;
        if self.regexes > MAX_REGEXES {
            return self.fail(Problem::TooLarge);
        }
        let built = RegexBuilder::new(pattern)
            .case_insensitive(true)
            .multi_line(flags.contains('m'))
            .dot_matches_new_line(flags.contains('s'))
            .size_limit(REGEX_MAX_BYTES)
            .dfa_size_limit(REGEX_MAX_BYTES)
            .build();
        match built {
            Ok(regex) => in_fields(field, |field| Node::Regex(field, regex.clone())),
            Err(error) => {
                // The lines before the last draw the pattern, with a mark under the mistake.
                let error = error.to_string();
                let reason = error.lines().last().unwrap_or_default();
                self.fail(Problem::Regex {
                    pattern: pattern.to_owned(),
                    reason: reason.trim_start_matches("error: ").to_owned(),
                })
            }
        }
    }

    fn take(&mut self, c: char) -> bool {
        let rest = self.rest.strip_prefix(c);
        rest.inspect(|&rest| self.rest = rest).is_some()
    }

    fn fail(&mut self, problem: Problem) -> Node {
        self.problems.push(problem);
        NOTHING
    }

    fn give_up(&mut self) {
        self.problems.push(Problem::TooLarge);
        self.rest = "";
    }
}

fn field_named(name: &str) -> Option<Field> {
    Field::ALL.into_iter().find(|field| field.name() == name)
}

fn in_fields(field: Option<Field>, test: impl Fn(Field) -> Node) -> Node {
    match field {
        Some(field) => test(field),
        None => Node::Any(Field::DEFAULT.map(test).into()),
    }
}

fn not(node: Node) -> Node {
    match node {
        Node::Not(inner) => *inner,
        _ => Node::Not(Box::new(node)),
    }
}

fn join(mut parts: Vec<Node>, several: fn(Vec<Node>) -> Node) -> Option<Node> {
    match parts.len() {
        0 | 1 => parts.pop(),
        _ => Some(several(parts)),
    }
}
