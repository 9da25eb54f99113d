//! Turning a publisher's HTML into HTML that is safe to show.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use ammonia::{Builder, UrlRelative};
use serde::Serialize;

use super::rewrite::rewrite;
use crate::content::Content;

/// Starts every id, so that none can stand in for an id or a global of the page around it.
pub(super) const ID_PREFIX: &str = "entry-";

/// The attributes that every element keeps.
pub(super) const COMMON_ATTRIBUTES: [&str; 4] = ["id", "dir", "lang", "title"];

/// The elements that survive, with the other attributes that they keep.
const ELEMENTS: [(&[&str], &[&str]); 13] = [
    (
        &[
            "abbr",
            "address",
            "article",
            "aside",
            "b",
            "bdi",
            "bdo",
            "blockquote",
            "br",
            "caption",
            "cite",
            "code",
            "dd",
            "del",
            "dfn",
            "div",
            "dl",
            "dt",
            "em",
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
            "i",
            "ins",
            "kbd",
            "mark",
            "p",
            "picture",
            "pre",
            "q",
            "rp",
            "rt",
            "ruby",
            "s",
            "samp",
            "section",
            "small",
            "span",
            "strong",
            "sub",
            "summary",
            "sup",
            "table",
            "tbody",
            "tfoot",
            "thead",
            "tr",
            "u",
            "ul",
            "var",
            "wbr",
        ],
        &[],
    ),
    (&["a"], &["href"]),
    (&["audio"], &["src", "controls", "preload"]),
    (&["details"], &["open"]),
    (
        &["img"],
        &[
            "src", "srcset", "sizes", "alt", "width", "height", "loading",
        ],
    ),
    (&["li"], &["value"]),
    (&["ol"], &["start", "reversed", "type"]),
    (&["source"], &["src", "srcset", "sizes", "type", "media"]),
    (&["td"], &["colspan", "rowspan", "align"]),
    (&["th"], &["colspan", "rowspan", "align", "scope"]),
    (&["time"], &["datetime"]),
    (&["track"], &["src", "kind", "srclang", "label"]),
    (
        &["video"],
        &["src", "poster", "width", "height", "controls", "preload"],
    ),
];

/// The name and attributes of an element that survives.
pub(super) fn allowed(name: &str) -> Option<(&'static str, &'static [&'static str])> {
    ELEMENTS.iter().find_map(|&(names, attributes)| {
        Some((*names.iter().find(|known| **known == name)?, attributes))
    })
}

/// Whether an address is itself an image, of a kind that cannot hold a script.
pub(super) fn is_inline_image(address: &str) -> bool {
    let kind = address
        .strip_prefix("data:image/")
        .and_then(|rest| rest.split_once(';'));
    kind.is_some_and(|(kind, _)| matches!(kind, "avif" | "gif" | "jpeg" | "png" | "webp"))
}

/// The judge of what is safe. It trusts nothing that [`rewrite`] did.
static SANITIZER: LazyLock<Builder<'static>> = LazyLock::new(|| {
    let mut builder = Builder::empty();
    for (names, attributes) in ELEMENTS {
        builder.add_tags(names);
        for name in names {
            builder.add_tag_attributes(*name, attributes);
        }
    }
    builder
        .add_generic_attributes(&COMMON_ATTRIBUTES)
        .url_schemes(["http", "https", "mailto", "tel", "data"].into())
        .url_relative(UrlRelative::Custom(Box::new(own_fragment)))
        .id_prefix(Some(ID_PREFIX))
        .link_rel(Some("noopener noreferrer"))
        .attribute_filter(|element, attribute, value| {
            let is_data = matches!(attribute, "href" | "src" | "poster")
                && url::Url::parse(value).is_ok_and(|url| url.scheme() == "data");
            (!is_data || (element == "img" && is_inline_image(value))).then_some(value.into())
        });
    builder
});

fn own_fragment(address: &str) -> Option<Cow<'_, str>> {
    address
        .strip_prefix('#')?
        .starts_with(ID_PREFIX)
        .then_some(address.into())
}

/// `scope` follows [`ID_PREFIX`] in every id.
pub(in crate::content) fn sanitize(content: &Content, scope: &str) -> SafeHtml {
    let (html, is_whole) = content.shown();
    let tame = rewrite(
        html,
        content.base.parse().ok(),
        &format!("{ID_PREFIX}{scope}"),
    );
    let mut safe = SANITIZER.clean(&tame).to_string();
    if !is_whole {
        safe.push_str(
            "<p><em>This entry is too long to show in full. The rest is on its site.</em></p>",
        );
    }
    SafeHtml(safe)
}

/// HTML without scripts, styles, handlers or forms. Only the sanitiser can make one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct SafeHtml(String);

impl SafeHtml {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn into_string(self) -> String {
        self.0
    }
}

impl fmt::Display for SafeHtml {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
