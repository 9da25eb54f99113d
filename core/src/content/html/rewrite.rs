//! Making an entry's HTML fit to read before it is sanitised: addresses absolute, lazy images
//! loaded, counters gone, embeds turned into links, and footnotes pointing into the entry.

use linkify::{LinkFinder, LinkKind};
use url::Url;

use super::addresses::Addresses;
use super::allowed::{COMMON_ATTRIBUTES, Element, element};
use super::balance::{Balanced, attribute};
use super::math::Formula;
use super::pictures::Pictures;
use super::source::as_html;
use super::tokens::{Tag, Token};
use super::visible::visible_tokens;
use super::{image, is_block};
use crate::content::{Base, Direction, limits, text};

/// Elements in which an address stays text.
const VERBATIM: [&str; 5] = ["a", "code", "kbd", "pre", "samp"];
const LINKED_WORD_MAX_BYTES: usize = 2048;

pub struct Rewritten {
    pub html: String,
    /// False if it reached its limit before the end of the source.
    pub is_whole: bool,
    /// In bytes written or scanned, besides the source's own.
    pub work: usize,
}

struct Rewriter<'a> {
    out: Balanced,
    page: Option<&'a Url>,
    addresses: Addresses<'a>,
    pictures: Pictures,
    formula: Formula,
}

/// `id_prefix` starts every id.
pub fn rewrite(source: &str, base: Option<&Url>, kind: Base, id_prefix: &str) -> Rewritten {
    let room = limits::sanitized_max_bytes(source.len());
    let html = as_html(source);
    let mut rewriter = Rewriter {
        out: Balanced::new(room),
        page: base.filter(|_| kind == Base::Page),
        addresses: Addresses::new(&html, base.cloned(), kind, id_prefix, 4 * room),
        pictures: Pictures::default(),
        formula: Formula::default(),
    };
    for token in visible_tokens(&html) {
        match token {
            _ if rewriter.out.is_cut() => break,
            Token::Start(_) | Token::Drawing(_) if rewriter.out.is_full() => rewriter.out.text(" "),
            Token::Start(tag) => rewriter.start(&tag),
            Token::End(name) => rewriter.end(&name),
            Token::Text(text) => rewriter.text(&text),
            Token::Drawing(name) => rewriter.drawing(&name),
            Token::Title(_) => {}
        }
    }
    let is_whole = !rewriter.out.is_cut();
    let html = rewriter.out.finish();
    Rewritten {
        work: html.len() + rewriter.addresses.spent,
        html,
        is_whole,
    }
}

impl Rewriter<'_> {
    fn start(&mut self, tag: &Tag) {
        let element = element(&tag.name);
        if self.out.is_open("math") && element.is_none_or(|element| !element.is_math) {
            if !is_block(&tag.name) {
                return;
            }
            self.out.end("math");
        }
        self.addresses.enter(tag, self.out.depth() + 1);
        if let Some(emoji) = image::emoji(tag) {
            return self.out.text(emoji);
        }
        match &*tag.name {
            "iframe" | "embed" => self.embed(tag, "src"),
            "object" => self.embed(tag, "data"),
            "input" if tag.get("type") == Some("checkbox") && tag.has("disabled") => {
                self.out.text(if tag.has("checked") { "☑" } else { "☐" });
            }
            "noscript" => self.pictures.in_noscript = true,
            "source" if self.out.is_open("picture") => {
                if let Some(address) = image::widest(tag) {
                    self.pictures.fallback = Some(address.to_owned());
                }
            }
            _ => {}
        }
        if let Some(element) = element {
            self.write(tag, element);
        }
    }

    fn write(&mut self, tag: &Tag, element: &Element) {
        let mut picture = None;
        if element.name == "img" {
            picture = self.pictures.address(tag, &mut self.addresses);
            if picture.is_none() {
                return;
            }
        }
        let mut attributes = String::new();
        for &key in element.attributes.iter().chain(&COMMON_ATTRIBUTES) {
            let value = match key {
                "src" if element.name == "img" => picture.take(),
                "src" | "poster" => {
                    let address = tag
                        .get(key)
                        .and_then(|address| self.addresses.absolute(address));
                    address.map(String::from)
                }
                "srcset" => self.addresses.source_set(tag),
                "href" => tag
                    .get(key)
                    .and_then(|address| self.addresses.link(address)),
                "id" => self.addresses.id(tag),
                "dir" => direction(tag).map(str::to_owned),
                // Nothing plays or downloads until the reader asks.
                "controls" => Some(String::new()),
                "preload" => Some("none".to_owned()),
                "loading" => Some("lazy".to_owned()),
                "width" | "height" if !element.is_math => {
                    let side = tag.get(key).and_then(image::pixels);
                    side.filter(|&side| side > 1).map(|side| side.to_string())
                }
                _ => (tag.has(key)).then(|| tag.get(key).and_then(text::line).unwrap_or_default()),
            };
            attributes.extend(value.map(|value| attribute(key, &value)));
        }
        if element.is_math {
            self.formula
                .start(&mut self.out, tag, element.name, &attributes);
        } else {
            self.out.start(element.name, &attributes);
        }
    }

    fn end(&mut self, name: &str) {
        match name {
            "noscript" => self.pictures.in_noscript = false,
            // A `<picture>` shows nothing without an `<img>`.
            "picture" if self.pictures.fallback.is_some() => self.start(&Tag::named("img")),
            _ => {}
        }
        match element(name) {
            Some(element) if element.is_math => self.formula.end(&mut self.out, element.name),
            Some(element) if is_block(element.name) || !self.out.is_open("math") => {
                self.out.end(element.name);
            }
            _ => {}
        }
    }

    fn text(&mut self, text: &str) {
        self.pictures.last.take_if(|_| !text.trim().is_empty());
        if self.out.is_open("math") {
            Formula::text(&mut self.out, text);
        } else if text.contains("://") && !VERBATIM.iter().any(|name| self.out.is_open(name)) {
            text.split_inclusive(char::is_whitespace)
                .for_each(|word| self.word(word));
        } else {
            self.out.text(text);
        }
    }

    /// Writes a word, with a link if it spells out a web address.
    fn word(&mut self, word: &str) {
        let mut finder = LinkFinder::new();
        // In a language without spaces, an address ends where the sentence goes on.
        finder
            .kinds(&[LinkKind::Url])
            .url_can_be_iri(word.starts_with("http"));
        if word.len() > LINKED_WORD_MAX_BYTES || !(1..=4).contains(&word.matches("://").count()) {
            return self.out.text(word);
        }
        for span in finder.spans(word) {
            match span
                .kind()
                .and_then(|_| self.addresses.absolute(span.as_str()))
            {
                Some(url) if !self.out.is_full() => self.link(url.as_str(), span.as_str()),
                _ => self.out.text(span.as_str()),
            }
        }
    }

    /// SVG can hold scripts and needs its site's styles, so a link to the site takes its place.
    fn drawing(&mut self, name: &str) {
        let label = match text::line(name) {
            Some(name) => format!("[Drawing: {name}]"),
            None => "[Drawing]".to_owned(),
        };
        match self
            .page
            .filter(|_| !self.out.is_open("a") && !self.out.is_open("math"))
        {
            Some(page) => self.link(page.as_str(), &label),
            None => self.text(&label),
        }
    }

    /// A frame would let another site watch the reader, so it becomes a link.
    fn embed(&mut self, tag: &Tag, key: &str) {
        let address = tag
            .get("data-src")
            .or(tag.get(key))
            .filter(|_| !image::is_invisible(tag));
        let Some(url) = address.and_then(|address| self.addresses.absolute(address)) else {
            return;
        };
        let host = url
            .host_str()
            .unwrap_or_default()
            .trim_start_matches("www.");
        let page = match (host, url.path().rsplit_once('/')) {
            ("youtube.com" | "youtube-nocookie.com", Some(("/embed" | "/v", video)))
                if video != "videoseries" =>
            {
                format!("https://www.youtube.com/watch?v={video}")
            }
            _ => url.to_string(),
        };
        let title = tag.get("title").and_then(text::line);
        let label = title.as_deref().unwrap_or("Embedded content");
        self.out.start("p", "");
        self.link(&page, &format!("{label} ({host})"));
        self.out.end("p");
    }

    fn link(&mut self, address: &str, label: &str) {
        self.out.start("a", &attribute("href", address));
        self.out.text(label);
        self.out.end("a");
    }
}

/// Which way an element's text runs, by its style, its own word or its language.
fn direction(tag: &Tag) -> Option<&str> {
    let styled = tag.style("direction").and_then(Direction::named);
    let spoken = || Direction::of_language(tag.get("lang").or(tag.get("xml:lang"))?);
    (styled.map(Direction::as_str))
        .or(tag
            .get("dir")
            .filter(|name| text::is_one_of(name, &["ltr", "rtl", "auto"])))
        .or_else(|| spoken().map(Direction::as_str))
}
