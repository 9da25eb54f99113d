//! What is noted while one document is read: repairs, and work against a budget.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use url::Url;

use super::link::{address_cost, web_url};
use super::{FeedError, Warning, limits, parse_date};
use crate::time::Wall;

pub(super) struct ParseContext {
    budget: usize,
    warnings: RefCell<BTreeSet<Warning>>,
    spent: Cell<usize>,
    exceeded: RefCell<Option<FeedError>>,
}

impl ParseContext {
    pub fn new(document: &[u8]) -> ParseContext {
        ParseContext {
            budget: limits::work_max_bytes(document.len()),
            warnings: RefCell::default(),
            spent: Cell::new(0),
            exceeded: RefCell::new(None),
        }
    }

    pub fn warn(&self, warning: Warning) {
        self.warnings.borrow_mut().insert(warning);
    }

    pub fn warn_if(&self, damaged: bool, warning: Warning) {
        if damaged {
            self.warn(warning);
        }
    }

    pub fn into_warnings(self) -> BTreeSet<Warning> {
        self.warnings.into_inner()
    }

    pub fn spend(&self, bytes: usize) {
        self.spent.set(self.spent.get().saturating_add(bytes));
        if self.spent.get() > self.budget {
            self.exceed(FeedError::TooCostly);
        }
    }

    /// Ends the reading: from here on the document seems to have no more in it.
    pub fn exceed(&self, limit: FeedError) {
        self.exceeded.borrow_mut().get_or_insert(limit);
    }

    pub fn is_over(&self) -> bool {
        self.exceeded.borrow().is_some()
    }

    pub fn exceeded(&self) -> Option<FeedError> {
        self.exceeded.borrow().clone()
    }

    pub fn url(&self, base: Option<&Url>, text: &str) -> Option<Url> {
        let url = web_url(base, text);
        self.spend(address_cost(base, text, url.as_ref()));
        url
    }

    pub fn date(&self, text: &str) -> Option<Wall> {
        self.spend(8 * text.len());
        let date = parse_date(text);
        self.warn_if(date.is_none() && !text.trim().is_empty(), Warning::Date);
        date
    }
}
