//! A page as a tree of bounded size and depth.
//!
//! A browser's tree builder takes quadratic time over deep nesting and formatting that is left
//! open, and the extractor recurses. Neither ever sees the page as it came.

use std::collections::BTreeMap;

use crate::bot::policy::PAGE_MAX_BYTES;
use crate::content::html::is_void;
use crate::content::html::tokens::{Tag, Token, tokens};

/// Deeper elements are flattened to their content.
const DEPTH_MAX: usize = 56;
/// Mere wrappers are flattened sooner, which leaves room for the paragraphs inside them.
const WRAPPER_DEPTH_MAX: usize = 40;
/// Past either of these, the rest of a page is not read.
const ELEMENTS_MAX: usize = 12_000;
const TOKENS_MAX: usize = 200_000;

/// Elements that do not end a paragraph.
const INLINE: &str = "a abbr b bdi bdo big br cite code del dfn em font i img ins kbd mark nobr \
    noscript picture q rp rt ruby s samp small source span strike strong sub sup time tt u var wbr";
/// Elements that a tree builder opens again after each block that closes them.
const FORMATTING: &str = "b big code em font i nobr s small strike strong tt u";
/// Elements whose content is nothing to read.
const UNREAD: &str = "select svg template";
/// The attributes by which the extractor tells an article from what surrounds it.
const TELLING: &str = "aria-hidden class content hidden href id itemprop itemtype lang name \
    property rel role style type";

pub struct Tree {
    /// In document order, so a parent comes before its children. The first is the root.
    pub nodes: Vec<Node>,
}

pub struct Node {
    pub parent: usize,
    pub children: Vec<usize>,
    pub kind: Kind,
    /// It does not end a paragraph.
    pub is_inline: bool,
}

pub enum Kind {
    Element(Tag),
    Text(String),
    /// The content of `<title>`, as markup.
    Title(String),
}

pub fn is_among(name: &str, names: &str) -> bool {
    names.contains(name) && names.split(' ').any(|known| known == name)
}

impl Node {
    /// Empty for text.
    pub fn name(&self) -> &str {
        match &self.kind {
            Kind::Element(tag) => &tag.name,
            Kind::Text(_) | Kind::Title(_) => "",
        }
    }
}

impl Tree {
    pub fn parse(html: &str) -> Tree {
        let mut tree = Tree { nodes: Vec::new() };
        let mut open = vec![tree.add(0, Kind::Element(Tag::default()))];
        let (mut elements, mut bytes) = (0, 0);
        // How many start tags of each name were too deep, so that their end tags close nothing.
        let mut flattened = BTreeMap::<String, usize>::new();
        for token in tokens(html).take(TOKENS_MAX) {
            let parent = open[open.len() - 1];
            let is_unread = is_among(tree.nodes[parent].name(), UNREAD);
            match token {
                _ if elements > ELEMENTS_MAX || bytes >= PAGE_MAX_BYTES => break,
                Token::End(name) if is_unread => tree.close(&mut open, &[&name], &[]),
                _ if is_unread => {}
                Token::Text(mut text) => {
                    text.truncate(text.floor_char_boundary(PAGE_MAX_BYTES - bytes));
                    bytes += text.len();
                    tree.add_text(parent, text);
                }
                Token::Title(_) | Token::Drawing(_) => {}
                Token::Start(tag) if is_among(&tag.name, "head html") => {}
                Token::End(name) if is_among(&name, "body head html") => {}
                Token::End(name) => match flattened.get_mut(&name) {
                    Some(count @ 1..) => *count -= 1,
                    _ => tree.close(&mut open, &[&name], &[]),
                },
                Token::Start(tag) => {
                    tree.close_implied(&mut open, &tag.name);
                    let is_empty = is_void(&tag.name) || html[..tag.end].ends_with("/>");
                    let parent = open[open.len() - 1];
                    let depth_max = match &*tag.name {
                        "div" | "font" | "section" | "span" => WRAPPER_DEPTH_MAX,
                        _ if is_among(&tag.name, FORMATTING) => WRAPPER_DEPTH_MAX,
                        _ => DEPTH_MAX,
                    };
                    if open.len() > depth_max && !is_empty {
                        *flattened.entry(tag.name).or_default() += 1;
                        tree.add_text(parent, " ".to_owned());
                        continue;
                    }
                    elements += 1;
                    let title = title_after(html, &tag).map(str::to_owned);
                    let element = tree.add(parent, Kind::Element(tag));
                    open.extend((!is_empty).then_some(element));
                    if let Some(title) = title.filter(|_| !is_empty) {
                        bytes += title.len();
                        tree.add(element, Kind::Title(title));
                    }
                }
            }
        }
        tree
    }

    fn add(&mut self, parent: usize, kind: Kind) -> usize {
        let index = self.nodes.len();
        if let Some(parent) = self.nodes.get_mut(parent) {
            parent.children.push(index);
        }
        self.nodes.push(Node {
            parent,
            children: Vec::new(),
            is_inline: !matches!(&kind, Kind::Element(tag) if !is_among(&tag.name, INLINE)),
            kind,
        });
        index
    }

    fn add_text(&mut self, parent: usize, text: String) {
        let last = self.nodes.last_mut().filter(|last| last.parent == parent);
        match last.map(|last| &mut last.kind) {
            Some(Kind::Text(earlier)) => earlier.push_str(&text),
            _ => drop(self.add(parent, Kind::Text(text))),
        }
    }

    /// Closes the elements whose end tag may be left out before `name`.
    fn close_implied(&self, open: &mut Vec<usize>, name: &str) {
        match name {
            "a" => self.close(open, &["a"], &["table"]),
            "li" => self.close(open, &["li"], &["ol", "table", "ul"]),
            "dd" | "dt" => self.close(open, &["dd", "dt"], &["dl", "table"]),
            "td" | "th" => self.close(open, &["td", "th"], &["table"]),
            "tr" => self.close(open, &["tr"], &["table"]),
            _ => {}
        }
        const ENDS_PARAGRAPH: &str = "article aside blockquote div dl figure footer form h1 h2 h3 \
            h4 h5 h6 header hr nav ol p pre section table ul";
        if is_among(name, ENDS_PARAGRAPH) {
            self.close(open, &["p"], &["table"]);
        }
    }

    /// Closes the innermost of `names`, unless one of `fences` is open inside it.
    fn close(&self, open: &mut Vec<usize>, names: &[&str], fences: &[&str]) {
        // A stray `</span>` must not end the blocks that were opened since.
        let stops_at_blocks = names != ["a"] && is_among(names[0], INLINE);
        for depth in (1..open.len()).rev() {
            let node = &self.nodes[open[depth]];
            if names.contains(&node.name()) {
                return open.truncate(depth);
            }
            if (stops_at_blocks && !node.is_inline) || fences.contains(&node.name()) {
                return;
            }
        }
    }

    pub fn base(&self) -> Option<&str> {
        self.nodes.iter().find_map(|node| match &node.kind {
            Kind::Element(tag) if tag.name == "base" => tag.get("href"),
            _ => None,
        })
    }

    /// The page's text and structure, for the extractor.
    pub fn outline(&self) -> String {
        let mut html = String::new();
        for &child in &self.nodes[0].children {
            self.write_outline(child, &mut html);
        }
        html
    }

    fn write_outline(&self, index: usize, html: &mut String) {
        match &self.nodes[index].kind {
            Kind::Text(text) => html.push_str(&htmlize::escape_text(text)),
            Kind::Title(title) => html.push_str(title),
            Kind::Element(tag) => {
                let is_formatting = is_among(&tag.name, FORMATTING);
                let name = if is_formatting { "span" } else { &tag.name };
                let attributes = tag.attributes().filter(|(key, _)| is_among(key, TELLING));
                write_start(name, attributes, html);
                for &child in &self.nodes[index].children {
                    self.write_outline(child, html);
                }
                write_end(name, html);
            }
        }
    }
}

/// The content of `<title>`, which the tokens leave out.
fn title_after<'a>(html: &'a str, tag: &Tag) -> Option<&'a str> {
    const TITLE_MAX_BYTES: usize = 2_000;
    let rest = (tag.name == "title").then(|| &html[tag.end..])?;
    let rest = &rest[..rest.floor_char_boundary(TITLE_MAX_BYTES)];
    Some(rest.split_once("</")?.0)
}

pub fn write_start<'a>(
    name: &str,
    attributes: impl Iterator<Item = (&'a str, &'a str)>,
    html: &mut String,
) {
    html.extend(["<", name]);
    for (key, value) in attributes {
        html.extend([" ", key, "=\"", &htmlize::escape_attribute(value), "\""]);
    }
    html.push('>');
}

pub fn write_end(name: &str, html: &mut String) {
    if !is_void(name) {
        html.extend(["</", name, ">"]);
    }
}
