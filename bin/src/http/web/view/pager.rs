//! Numbered pages, for lists of feeds.

use askama::Template;
use serde::Deserialize;

use crate::http::web::language::Translate;

#[derive(Default, Deserialize, Template)]
#[template(path = "parts/pager.html")]
#[serde(default)]
pub struct Pager {
    /// What the list was narrowed to.
    pub q: String,
    page: usize,
    #[serde(skip)]
    more: bool,
}

impl Pager {
    /// This page's share of `items`.
    pub fn cut<T>(&mut self, items: impl Iterator<Item = T>, size: usize) -> Vec<T> {
        self.page = self.page.max(1);
        let mut rest = items.skip((self.page - 1).saturating_mul(size));
        let share = rest.by_ref().take(size).collect();
        self.more = rest.next().is_some();
        share
    }
}
