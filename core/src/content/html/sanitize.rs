//! Turning a publisher's HTML into HTML that is safe to show.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use ammonia::{Builder, UrlRelative};
use serde::Serialize;

use super::allowed::{COMMON_ATTRIBUTES, ELEMENTS, LINK_SCHEMES, is_inline_image};
use super::rewrite::rewrite;
use crate::content::{Base, Content};

/// Starts every id, so that none can stand in for an id or a global of the page around it.
const ID_PREFIX: &str = "entry-";

/// The judge of what is safe. It trusts nothing that [`rewrite`] did.
static SANITIZER: LazyLock<Builder<'static>> = LazyLock::new(|| {
    let mut builder = Builder::empty();
    for element in ELEMENTS.values() {
        builder.add_tags([element.name]);
        builder.add_tag_attributes(element.name, element.attributes.iter().copied());
    }
    builder
        .add_generic_attributes(&COMMON_ATTRIBUTES)
        .url_schemes(["http", "https", "data"].into())
        .add_url_schemes(&LINK_SCHEMES)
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
pub(in crate::content) fn sanitize(content: &Content, base: Base, scope: &str) -> SafeHtml {
    let (html, is_whole) = content.shown();
    let tame = rewrite(
        html,
        content.base.parse().ok().as_ref(),
        base,
        &format!("{ID_PREFIX}{scope}"),
    );
    let mut safe = SANITIZER.clean(&tame.html).to_string();
    if !(is_whole && tame.is_whole) {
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
