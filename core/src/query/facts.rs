//! What is known of an entry, and whether that satisfies a query.

use std::cell::OnceCell;

use super::{Field, Node, Words};
use crate::library::folders;
use crate::time::Wall;

/// About a novel. What one value says beyond that is not searched.
const VALUE_MAX_BYTES: usize = 1 << 20;

/// Anything may be left unknown, so that a caller can try a feed before its entries, and a title
/// before reading the content. Text is cut into words once, however many queries ask.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    fields: [Option<Vec<Value>>; Field::ALL.len()],
    pub feed: Option<u64>,
    pub read: Option<bool>,
    pub starred: Option<bool>,
    /// The entry's place in lists.
    pub date: Option<Wall>,
    pub arrived: Option<Wall>,
}

#[derive(Clone, Debug)]
struct Value {
    text: String,
    words: OnceCell<Words>,
}

impl Value {
    fn words(&self) -> &Words {
        self.words.get_or_init(|| Words::of(&self.text))
    }
}

impl Facts {
    /// With no values, the field is known to be empty.
    pub fn set(&mut self, field: Field, values: impl IntoIterator<Item = impl Into<String>>) {
        let values = values.into_iter().map(|text| {
            let mut text: String = text.into();
            text.truncate(text.floor_char_boundary(VALUE_MAX_BYTES));
            let words = OnceCell::new();
            Value { text, words }
        });
        self.fields[field as usize] = Some(values.collect());
    }

    pub fn forget(&mut self, field: Field) {
        self.fields[field as usize] = None;
    }

    pub fn knows(&self, field: Field) -> bool {
        self.fields[field as usize].is_some()
    }

    /// The field's values, as far as they are searched.
    pub fn values(&self, field: Field) -> impl Iterator<Item = &str> {
        let values = self.fields[field as usize].iter().flatten();
        values.map(|value| value.text.as_str())
    }

    /// `None` if the answer depends on something unknown.
    pub fn decide(&self, node: &Node, now: Wall) -> Option<bool> {
        match node {
            Node::All(parts) => self.settle(parts, false, now),
            Node::Any(parts) => self.settle(parts, true, now),
            Node::Not(part) => self.decide(part, now).map(|matches| !matches),
            Node::Words(field, phrase) => self.any(*field, |value| value.words().contains(phrase)),
            Node::Regex(field, regex) => self.any(*field, |value| regex.is_match(&value.text)),
            Node::Name(field, name) => {
                self.any(*field, |value| is_named(*field, &value.text, name))
            }
            Node::FeedId(id) => self.feed.map(|feed| feed == *id),
            Node::Read => self.read,
            Node::Starred => self.starred,
            Node::Date(period) => self.date.map(|date| period.at(now).contains(&date)),
            Node::Arrived(period) => self.arrived.map(|date| period.at(now).contains(&date)),
        }
    }

    /// One part that gives the `decisive` answer settles the whole, whatever else is unknown.
    fn settle(&self, parts: &[Node], decisive: bool, now: Wall) -> Option<bool> {
        let mut answer = Some(!decisive);
        for part in parts {
            match self.decide(part, now) {
                Some(matches) if matches == decisive => return Some(decisive),
                Some(_) => {}
                None => answer = None,
            }
        }
        answer
    }

    fn any(&self, field: Field, test: impl Fn(&Value) -> bool) -> Option<bool> {
        Some(self.fields[field as usize].as_ref()?.iter().any(test))
    }
}

fn is_named(field: Field, text: &str, name: &str) -> bool {
    let is_below = |rest: &str| field == Field::Folder && rest.starts_with(folders::SEPARATOR);
    let text = text.to_lowercase();
    text.strip_prefix(name)
        .is_some_and(|rest| rest.is_empty() || is_below(rest))
}
