//! Writing HTML that the sanitiser reads and writes again in linear time, to a known length.
//!
//! Its tree builder takes quadratic time over deep nesting, misplaced table content and formatting
//! that is left open. Its serialiser searches the rest of a text or an attribute again for each `&`
//! or no-break space. So here every element is closed in order, nothing nests deeply, and no text
//! or attribute has many of those characters.

use super::{is_block, is_void};

/// Deeper elements are flattened to their content, as are those past [`ELEMENTS_MAX`].
const DEPTH_MAX: usize = 64;
const ELEMENTS_MAX: usize = 200_000;
/// How many characters in one text or attribute may make the serialiser search again.
const SEARCHES_MAX: usize = 128;
/// The sanitiser drops a comment, but keeps the texts on either side of it apart.
const TEXT_BREAK: &str = "<!---->";
/// Room for a note that there is more.
const RESERVE_BYTES: usize = 256;

const HEADINGS: [&str; 6] = ["h1", "h2", "h3", "h4", "h5", "h6"];

pub struct Balanced {
    html: String,
    open: Vec<&'static str>,
    /// Start tags that were too deep, so that their end tags close nothing.
    flattened: usize,
    elements: usize,
    /// How many more bytes the sanitised form may take. `None` once something did not fit.
    room: Option<usize>,
    /// Since the last [`TEXT_BREAK`].
    searches: usize,
}

/// An attribute with the space before it, or nothing if it would be slow to serialise.
pub fn attribute(name: &str, value: &str) -> String {
    if value.chars().filter(|&c| causes_search(c)).count() > SEARCHES_MAX {
        return String::new();
    }
    let value = htmlize::escape_attribute(value).replace('\u{a0}', "&nbsp;");
    format!(" {name}=\"{value}\"")
}

/// The serialiser stops at every character that starts with the same byte as a no-break space.
fn causes_search(c: char) -> bool {
    matches!(c, '&' | '\u{80}'..='\u{bf}')
}

impl Balanced {
    /// `max_bytes` bounds the length once it is sanitised.
    pub fn new(max_bytes: usize) -> Balanced {
        Balanced {
            html: String::new(),
            open: Vec::new(),
            flattened: 0,
            elements: 0,
            room: max_bytes.checked_sub(RESERVE_BYTES),
            searches: 0,
        }
    }

    /// Whether something did not fit, so that nothing more is written.
    pub fn is_cut(&self) -> bool {
        self.room.is_none()
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn is_open(&self, name: &str) -> bool {
        self.open.contains(&name)
    }

    pub fn innermost(&self) -> Option<&str> {
        self.open.last().copied()
    }

    /// Whether it takes no more elements.
    pub fn is_full(&self) -> bool {
        self.elements >= ELEMENTS_MAX
    }

    /// `attributes` is what [`attribute`] gave.
    pub fn start(&mut self, name: &'static str, attributes: &str) {
        let is_table_part = matches!(
            name,
            "caption" | "tbody" | "td" | "tfoot" | "th" | "thead" | "tr"
        );
        let is_astray = match name {
            "rt" | "rp" => !self.is_open("ruby"),
            _ => is_table_part && !self.is_open("table"),
        };
        if is_astray {
            return self.text(" ");
        }
        match name {
            "td" | "th" => self.close_inside(&["tr", "tbody", "tfoot", "thead", "table"]),
            "tr" => self.close_inside(&["tbody", "tfoot", "thead", "table"]),
            _ if is_table_part => self.close_inside(&["table"]),
            "li" => self.close(&["li"], &["ol", "ul", "table"]),
            "dd" | "dt" => self.close(&["dd", "dt"], &["dl", "table"]),
            "a" => self.close(&["a"], &["table"]),
            "rt" | "rp" => self.close_inside(&["ruby"]),
            _ => {}
        }
        if is_block(name) {
            self.close(&["p"], &["table"]);
        }
        if HEADINGS.contains(&name) {
            self.close(&HEADINGS, &["table"]);
        }
        if self.is_full() || (self.open.len() >= DEPTH_MAX && !is_void(name)) {
            self.flattened += usize::from(!is_void(name));
            return self.text(" ");
        }
        if !is_table_part {
            self.enter_cell();
        }
        self.write_start(name, attributes);
    }

    fn write_start(&mut self, name: &'static str, attributes: &str) {
        // The sanitiser adds to links, and the tree builder to rows and cells that lack a parent.
        let added = match (name, self.innermost()) {
            ("a", _) => r#" rel="noopener noreferrer""#.len(),
            ("td" | "th" | "tr", Some("table" | "tbody" | "tfoot" | "thead")) => {
                "<tbody><tr></tr></tbody>".len()
            }
            _ => 0,
        };
        if self.take_room("<></>".len() + 2 * name.len() + attributes.len() + added) {
            self.elements += 1;
            self.html.extend(["<", name, attributes, ">"]);
            if !is_void(name) {
                self.open.push(name);
            }
        }
    }

    fn take_room(&mut self, bytes: usize) -> bool {
        self.room = self.room.and_then(|room| room.checked_sub(bytes));
        self.room.is_some()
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
        let is_special = |c| causes_search(c) || c == '<' || c == '>';
        for piece in text.split_inclusive(is_special) {
            let (plain, last) = piece.split_at(piece.trim_end_matches(is_special).len());
            self.push(plain);
            self.push(match last {
                "&" => "&amp;",
                "<" => "&lt;",
                ">" => "&gt;",
                "\u{a0}" => "&nbsp;",
                other => other,
            });
            self.searches += usize::from(last.starts_with(causes_search));
            if self.is_cut() {
                return;
            }
            if self.searches == SEARCHES_MAX {
                self.searches = 0;
                self.html.push_str(TEXT_BREAK);
            }
        }
    }

    /// Writes as much as fits, but never part of a reference.
    fn push(&mut self, text: &str) {
        let room = self.room.unwrap_or(0);
        if self.take_room(text.len()) || !text.starts_with('&') {
            self.html.push_str(&text[..text.floor_char_boundary(room)]);
        }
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
            self.write_start("td", "");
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 50,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        /// The serialiser's work on a text or an attribute is its length times its searches.
        #[test]
        fn the_serialiser_searches_each_byte_a_bounded_number_of_times(
            texts in prop::collection::vec(("[&\u{a0}«a<]{1,6}", 1..200_usize), 1..6),
        ) {
            let mut out = Balanced::new(usize::MAX);
            let texts = Vec::from_iter(texts.iter().map(|(text, count)| text.repeat(*count)));
            out.start("p", &attribute("title", &texts[0]));
            texts.iter().for_each(|text| out.text(text));
            for run in out.finish().split(['<', '>']) {
                let searches = htmlize::unescape(run).matches(['&', '\u{a0}', '«']).count();
                prop_assert!(searches <= SEARCHES_MAX);
            }
        }
    }
}
