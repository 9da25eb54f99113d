//! What the index can say about a query.
//!
//! It knows words, and nothing of regular expressions, marks or feeds. So it proposes at least
//! every entry that matches, and the library then judges each.

use std::ops::Bound::{Excluded, Included};

use serene_core::query::{Field, Node, Phrase};
use tantivy::Term;
use tantivy::query::{
    AllQuery, BooleanQuery, EmptyQuery, Occur, PhraseQuery, Query, RangeQuery, TermQuery,
};
use tantivy::schema::{IndexRecordOption, Schema};

use super::index::ARTICLE;
use super::terms;

/// At least the entries that match.
pub fn proposals(node: &Node, schema: &Schema) -> Box<dyn Query> {
    match node {
        Node::Any(parts) if parts.is_empty() => Box::new(EmptyQuery),
        Node::Any(parts) => {
            let parts = parts.iter().map(|part| proposals(part, schema));
            Box::new(BooleanQuery::union(parts.collect()))
        }
        Node::All(parts) => {
            let mut clauses = Vec::new();
            for part in parts {
                match part {
                    Node::Not(part) => clauses.extend(exclusions(part, schema)),
                    _ => clauses.push((Occur::Must, proposals(part, schema))),
                }
            }
            if clauses.iter().all(|(occur, _)| *occur == Occur::MustNot) {
                clauses.push((Occur::Must, Box::new(AllQuery)));
            }
            Box::new(BooleanQuery::new(clauses))
        }
        Node::Words(field @ Field::Text, phrase) => {
            let either = [field.name(), ARTICLE].map(|name| words(name, phrase, schema));
            Box::new(BooleanQuery::union(either.into_iter().flatten().collect()))
        }
        Node::Words(field, phrase) => {
            words(field.name(), phrase, schema).unwrap_or_else(|| Box::new(AllQuery))
        }
        _ => Box::new(AllQuery),
    }
}

/// The single words that are each enough to match. Tantivy seeks backwards in an excluded phrase,
/// which fails its own assertions, so phrases are left to the library.
fn exclusions(node: &Node, schema: &Schema) -> Vec<(Occur, Box<dyn Query>)> {
    match node {
        Node::Any(parts) => parts
            .iter()
            .flat_map(|part| exclusions(part, schema))
            .collect(),
        Node::Words(field, phrase) if terms::of_phrase(phrase).len() == 1 => {
            Vec::from_iter(words(field.name(), phrase, schema).map(|word| (Occur::MustNot, word)))
        }
        _ => Vec::new(),
    }
}

/// `None` if the field is not indexed.
fn words(field: &str, phrase: &Phrase, schema: &Schema) -> Option<Box<dyn Query>> {
    let field = schema.get_field(field).ok()?;
    let term = |text: &str| Term::from_field_text(field, text);
    let adjacent = |terms: &[(usize, String)]| -> Box<dyn Query> {
        match terms {
            [(_, only)] => Box::new(TermQuery::new(term(only), IndexRecordOption::Basic)),
            _ => {
                let terms = terms.iter().map(|(position, text)| (*position, term(text)));
                Box::new(PhraseQuery::new_with_offset(terms.collect()))
            }
        }
    };
    let terms = terms::of_phrase(phrase);
    if !phrase.is_prefix {
        return Some(adjacent(&terms));
    }
    let ((_, start), before) = terms.split_last()?;
    let end = term(&format!("{start}{}", char::MAX));
    let last = Box::new(RangeQuery::new(Included(term(start)), Excluded(end)));
    match before {
        [] => Some(last),
        // The index cannot tell cheaply whether the last word follows the others.
        _ => Some(Box::new(BooleanQuery::intersection(vec![
            adjacent(before),
            last,
        ]))),
    }
}
