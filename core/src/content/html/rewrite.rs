//! Making an entry's HTML fit to read before it is sanitised: addresses absolute, lazy images
//! loaded, counters gone, embeds turned into links, and footnotes pointing into the entry.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;
use url::{Position, Url};

use super::balance::Balanced;
use super::image;
use super::sanitize::{COMMON_ATTRIBUTES, allowed, is_inline_image};
use super::tokens::{Tag, Token, tokens, visible_tokens};
use crate::content::link::{address_cost, web_url};
use crate::content::text;

/// What an entry's addresses may add up to, since each relative one repeats the base.
const ADDRESS_BYTES_MAX: usize = 16 << 20;
const TARGETS_MAX: usize = 50_000;
/// A shorter inline image is a placeholder.
const INLINE_IMAGE_MIN_BYTES: usize = 200;

struct Rewriter<'a> {
    out: Balanced,
    base: Option<Url>,
    id_prefix: &'a str,
    /// The ids that links within the entry can reach.
    targets: BTreeSet<String>,
    address_bytes: usize,
    /// The address of the image just written, which a `<noscript>` tends to repeat.
    last_image: Option<String>,
}

pub fn rewrite(html: &str, base: Option<Url>, id_prefix: &str) -> String {
    if !html.contains('<') {
        // Text without any markup has only its blank lines to show its paragraphs.
        let html = html.replace("\r\n", "\n");
        return html
            .splitn(TARGETS_MAX, "\n\n")
            .collect::<Vec<_>>()
            .join("<br><br>");
    }
    let mut rewriter = Rewriter {
        out: Balanced::default(),
        base,
        id_prefix,
        targets: targets(html),
        address_bytes: 0,
        last_image: None,
    };
    for token in visible_tokens(html) {
        match token {
            Token::Start(_) if rewriter.out.is_full() => rewriter.out.text(" "),
            Token::Start(tag) => rewriter.start(&tag),
            Token::End(name) => {
                if let Some((name, _)) = allowed(modern(&name)) {
                    rewriter.out.end(name);
                }
            }
            Token::Text(text) => {
                rewriter.last_image.take_if(|_| !text.trim().is_empty());
                rewriter.out.text(&text);
            }
        }
    }
    rewriter.out.finish()
}

fn targets(html: &str) -> BTreeSet<String> {
    if !html.contains('#') || !(html.contains("id=") || html.contains("name=")) {
        return BTreeSet::new();
    }
    let ids = tokens(html).filter_map(|token| match token {
        Token::Start(tag) => id(&tag).map(str::to_owned),
        _ => None,
    });
    ids.take(TARGETS_MAX).collect()
}

fn id(tag: &Tag) -> Option<&str> {
    tag.get("id")
        .or(tag.get("name").filter(|_| tag.name == "a"))
}

/// The element to write for one that is obsolete, or that belongs to the page around the entry.
fn modern(name: &str) -> &str {
    match name {
        "center" | "main" | "nav" | "hgroup" | "fieldset" => "div",
        "acronym" => "abbr",
        "strike" => "s",
        "tt" => "code",
        "amp-img" => "img",
        other => other,
    }
}

impl Rewriter<'_> {
    fn start(&mut self, tag: &Tag) {
        let name = modern(&tag.name);
        if let Some(emoji) = image::emoji(tag) {
            return self.out.text(emoji);
        }
        match name {
            "iframe" | "embed" => return self.embed(tag, "src"),
            "object" => return self.embed(tag, "data"),
            "input" if tag.get("type") == Some("checkbox") && tag.has("disabled") => {
                return self.out.text(if tag.has("checked") { "☑" } else { "☐" });
            }
            _ => {}
        }
        let Some((name, own_attributes)) = allowed(name) else {
            return;
        };
        let mut picture = None;
        if name == "img" {
            picture = self
                .picture(tag)
                .filter(|address| self.last_image.as_ref() != Some(address));
            if picture.is_none() {
                return;
            }
            self.last_image.clone_from(&picture);
        }
        let mut attributes = String::new();
        for &key in own_attributes.iter().chain(&COMMON_ATTRIBUTES) {
            let value = match key {
                "src" if name == "img" => picture.take(),
                "src" | "poster" => tag
                    .get(key)
                    .and_then(|address| self.absolute(address))
                    .map(String::from),
                "srcset" => self.source_set(tag),
                "href" => tag.get(key).and_then(|address| self.link(address)),
                "id" => id(tag).map(|id| format!("{}{id}", self.id_prefix)),
                // Nothing plays or downloads until the reader asks.
                "controls" => Some(String::new()),
                "preload" => Some("none".to_owned()),
                "loading" => Some("lazy".to_owned()),
                "width" | "height" => tag
                    .get(key)
                    .and_then(image::pixels)
                    .filter(|&side| side > 1)
                    .map(|side| side.to_string()),
                _ => tag
                    .has(key)
                    .then(|| tag.get(key).and_then(text::line).unwrap_or_default()),
            };
            if let Some(value) = value {
                attributes.extend([" ", key, "=\"", &htmlize::escape_attribute(value), "\""]);
            }
        }
        self.out.start(name, &attributes);
    }

    fn absolute(&mut self, address: &str) -> Option<Url> {
        if self.address_bytes > ADDRESS_BYTES_MAX {
            return None;
        }
        let url = web_url(self.base.as_ref(), address);
        self.address_bytes +=
            address.len() + address_cost(self.base.as_ref(), address, url.as_ref());
        url
    }

    fn picture(&mut self, img: &Tag) -> Option<String> {
        let source = image::source(img).filter(|_| !image::is_invisible(img))?;
        if is_inline_image(source) {
            return (source.len() >= INLINE_IMAGE_MIN_BYTES).then(|| source.to_owned());
        }
        self.absolute(source)
            .filter(|url| !image::is_tracker(url))
            .map(String::from)
    }

    fn source_set(&mut self, tag: &Tag) -> Option<String> {
        let is_size = |size: &str| {
            size.bytes()
                .all(|byte| byte.is_ascii_digit() || b".wx".contains(&byte))
        };
        let sources = image::source_set(tag).filter(|(_, size)| is_size(size));
        let sources = sources
            .filter_map(|(address, size)| Some(format!("{} {size}", self.absolute(address)?)));
        Some(sources.collect::<Vec<_>>().join(", ")).filter(|set| !set.is_empty())
    }

    fn link(&mut self, address: &str) -> Option<String> {
        if text::starts_with(address, "mailto:") || text::starts_with(address, "tel:") {
            return Some(address.to_owned());
        }
        let url = self.absolute(address)?;
        let is_own_page = |base: &Url| base[..Position::AfterQuery] == url[..Position::AfterQuery];
        if let Some(fragment) = url
            .fragment()
            .filter(|_| self.base.as_ref().is_some_and(is_own_page))
            && self
                .targets
                .contains(&*percent_decode_str(fragment).decode_utf8_lossy())
        {
            return Some(format!("#{}{fragment}", self.id_prefix));
        }
        Some(url.into())
    }

    /// A frame would let another site watch the reader, so it becomes a link.
    fn embed(&mut self, tag: &Tag, key: &str) {
        let address = tag
            .get("data-src")
            .or(tag.get(key))
            .filter(|_| !image::is_invisible(tag));
        let Some(url) = address.and_then(|address| self.absolute(address)) else {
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
        let label = tag
            .get("title")
            .and_then(text::line)
            .unwrap_or_else(|| "Embedded content".to_owned());
        self.out.start("p", "");
        self.out.start(
            "a",
            &format!(" href=\"{}\"", htmlize::escape_attribute(page)),
        );
        self.out.text(&format!("{label} ({host})"));
        self.out.end("a");
        self.out.end("p");
    }
}
