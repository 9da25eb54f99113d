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
    only: Option<String>,
    page: usize,
    #[serde(skip)]
    more: bool,
}

impl Pager {
    fn href(&self, page: usize) -> String {
        super::query([
            ("q", super::words::filled(&self.q)),
            ("only", self.only.clone()),
            ("page", Some(page.to_string())),
        ])
    }

    /// This page's share of `items`. Past the end it is the last page's, as the list may have shrunk.
    pub fn cut<T>(&mut self, items: impl Iterator<Item = T>, size: usize) -> Vec<T> {
        let items: Vec<T> = items.collect();
        self.page = self.page.min(items.len().div_ceil(size)).max(1);
        let mut rest = items.into_iter().skip((self.page - 1) * size);
        let share = rest.by_ref().take(size).collect();
        self.more = rest.next().is_some();
        share
    }
}
