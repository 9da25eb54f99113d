//! Writing HTML in which every element is closed in order and nothing nests deeply.
//!
//! A tree builder takes quadratic time over deep nesting, misplaced table content and formatting
//! that is left open. What is written here has none of those.

use super::is_void;

/// Deeper elements are flattened to their content, as are those past [`ELEMENTS_MAX`].
const DEPTH_MAX: usize = 64;
const ELEMENTS_MAX: usize = 200_000;

const BLOCKS: [&str; 27] = [
    "address",
    "article",
    "aside",
    "blockquote",
    "dd",
    "details",
    "div",
    "dl",
    "dt",
    "figcaption",
    "figure",
    "footer",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "header",
    "hr",
    "li",
    "ol",
    "p",
    "pre",
    "section",
    "summary",
    "ul",
];

#[derive(Default)]
pub struct Balanced {
    html: String,
    open: Vec<&'static str>,
    /// Start tags that were too deep, so that their end tags close nothing.
    flattened: usize,
    elements: usize,
}

impl Balanced {
    pub fn is_full(&self) -> bool {
        self.elements >= ELEMENTS_MAX
    }

    /// `attributes` is written as it is.
    pub fn start(&mut self, name: &'static str, attributes: &str) {
        let is_table_part = matches!(
            name,
            "caption" | "tbody" | "td" | "tfoot" | "th" | "thead" | "tr"
        );
        if is_table_part && !self.open.contains(&"table") {
            return self.text(" ");
        }
        match name {
            "td" | "th" => self.close_inside(&["tr", "tbody", "tfoot", "thead", "table"]),
            "tr" => self.close_inside(&["tbody", "tfoot", "thead", "table"]),
            _ if is_table_part => self.close_inside(&["table"]),
            "li" => self.close(&["li"], &["ol", "ul", "table"]),
            "dd" | "dt" => self.close(&["dd", "dt"], &["dl", "table"]),
            "a" => self.close(&["a"], &["table"]),
            _ => {}
        }
        if name == "table" || BLOCKS.contains(&name) {
            self.close(&["p"], &["table"]);
        }
        if self.is_full() || (self.open.len() >= DEPTH_MAX && !is_void(name)) {
            self.flattened += usize::from(!is_void(name));
            return self.text(" ");
        }
        if !is_table_part {
            self.enter_cell();
        }
        self.elements += 1;
        self.html.extend(["<", name, attributes, ">"]);
        if !is_void(name) {
            self.open.push(name);
        }
    }

    pub fn end(&mut self, name: &str) {
        if self.flattened > 0 && !is_void(name) {
            self.flattened -= 1;
        } else {
            self.close(&[name], if name == "table" { &[] } else { &["table"] });
        }
    }

    pub fn text(&mut self, text: &str) {
        if !text.trim_ascii().is_empty() {
            self.enter_cell();
        }
        self.html.push_str(&htmlize::escape_text(text));
    }

    pub fn finish(self) -> String {
        self.html
    }

    /// Gives content that stands directly in a table a cell.
    fn enter_cell(&mut self) {
        if matches!(
            self.open.last(),
            Some(&("table" | "tbody" | "tfoot" | "thead" | "tr"))
        ) {
            if self.is_full() {
                return self.close_from(0);
            }
            self.elements += 1;
            self.html.push_str("<td>");
            self.open.push("td");
        }
    }

    /// Closes the innermost of `names`, unless one of `fences` is open inside it.
    fn close(&mut self, names: &[&str], fences: &[&str]) {
        let nearest = self
            .open
            .iter()
            .rposition(|open| names.contains(open) || fences.contains(open));
        if let Some(depth) = nearest.filter(|&depth| names.contains(&self.open[depth])) {
            self.close_from(depth);
        }
    }

    /// Closes whatever is open inside the innermost of `names`.
    fn close_inside(&mut self, names: &[&str]) {
        if let Some(depth) = self.open.iter().rposition(|open| names.contains(open)) {
            self.close_from(depth + 1);
        }
    }

    fn close_from(&mut self, depth: usize) {
        for name in self.open.drain(depth..).rev() {
            self.html.extend(["</", name, ">"]);
            self.flattened = 0;
        }
    }
}
