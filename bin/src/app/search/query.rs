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

use super::terms;

/// At least the entries that match.
pub fn proposals(node: &Node, schema: &Schema) -> Box<dyn Query> {
    bound(node, schema, true)
}

/// At least the matches if `is_upper`, and else at most.
fn bound(node: &Node, schema: &Schema, is_upper: bool) -> Box<dyn Query> {
    let known = match node {
        Node::Any(parts) if parts.is_empty() => return Box::new(EmptyQuery),
        Node::Any(parts) => {
            let parts = parts.iter().map(|part| bound(part, schema, is_upper));
            return Box::new(BooleanQuery::union(parts.collect()));
        }
        Node::All(parts) => return all(parts, schema, is_upper),
        Node::Not(_) => return all(std::slice::from_ref(node), schema, is_upper),
        Node::Words(field, phrase) => words(*field, phrase, schema, is_upper),
        _ => None,
    };
    known.unwrap_or_else(|| match is_upper {
        true => Box::new(AllQuery),
        false => Box::new(EmptyQuery),
    })
}

fn all(parts: &[Node], schema: &Schema, is_upper: bool) -> Box<dyn Query> {
    let clause = |part: &Node| match part {
        Node::Not(part) => (Occur::MustNot, bound(part, schema, !is_upper)),
        _ => (Occur::Must, bound(part, schema, is_upper)),
    };
    let mut clauses = Vec::from_iter(parts.iter().map(clause));
    if clauses.iter().all(|(occur, _)| *occur == Occur::MustNot) {
        clauses.push((Occur::Must, Box::new(AllQuery)));
    }
    Box::new(BooleanQuery::new(clauses))
}

fn words(field: Field, phrase: &Phrase, schema: &Schema, is_upper: bool) -> Option<Box<dyn Query>> {
    let field = schema.get_field(field.name()).ok()?;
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
        _ if is_upper => Some(Box::new(BooleanQuery::intersection(vec![
            adjacent(before),
            last,
        ]))),
        _ => None,
    }
}
