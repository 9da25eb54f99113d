//! The elements, attributes and kinds of address that an entry keeps.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::content::text::is_one_of;

/// The attributes that every element keeps.
pub const COMMON_ATTRIBUTES: [&str; 4] = ["id", "dir", "lang", "title"];

/// The schemes of links, besides the web's own. Each hands an address to some other program.
pub const LINK_SCHEMES: [&str; 18] = [
    "ed2k", "ftp", "ftps", "gemini", "geo", "gopher", "irc", "ircs", "magnet", "mailto", "matrix",
    "news", "nntp", "sftp", "sms", "tel", "webcal", "xmpp",
];

/// Names of elements, and the other attributes that they keep.
type Rows = &'static [(&'static str, &'static str)];

const HTML: Rows = &[
    (
        "abbr address article aside b bdi bdo blockquote br caption cite code dd del dfn div dl dt \
         em figcaption figure footer h1 h2 h3 h4 h5 h6 header hr i ins kbd mark p picture pre q rp \
         rt ruby s samp section small span strong sub summary sup table tbody tfoot thead tr u ul \
         var wbr",
        "",
    ),
    ("a", "href"),
    ("audio", "src controls preload"),
    ("details", "open"),
    ("img", "src srcset sizes alt width height loading"),
    ("li", "value"),
    ("ol", "start reversed type"),
    ("source", "src srcset sizes type media"),
    ("td", "colspan rowspan align"),
    ("th", "colspan rowspan align scope"),
    ("time", "datetime"),
    ("track", "src kind srclang label"),
    ("video", "src poster width height controls preload"),
];

/// What browsers draw of MathML, without what links, colours or moves over the text around it.
const MATHML: Rows = &[
    (
        "merror mmultiscripts mpadded mphantom mprescripts mroot mrow ms msqrt msub msubsup msup \
         mtr none semantics",
        "",
    ),
    ("math", "display displaystyle"),
    ("menclose", "notation"),
    ("mfrac", "linethickness"),
    ("mi mn mtext", "mathvariant"),
    (
        "mo",
        "form fence separator stretchy symmetric largeop movablelimits lspace rspace",
    ),
    ("mover munder munderover", "accent accentunder"),
    ("mspace", "width"),
    ("mstyle", "displaystyle scriptlevel"),
    ("mtable", "columnalign displaystyle"),
    ("mtd", "columnalign columnspan rowspan"),
];

/// Elements that are replaced or dropped, but which show that some text is HTML.
const OTHERS: [&str; 16] = [
    "body", "button", "embed", "font", "form", "html", "iframe", "input", "link", "meta",
    "noscript", "object", "script", "style", "svg", "textarea",
];

/// An element that survives.
pub struct Element {
    pub name: &'static str,
    /// Besides the [`COMMON_ATTRIBUTES`].
    pub attributes: Vec<&'static str>,
    pub is_math: bool,
}

pub static ELEMENTS: LazyLock<BTreeMap<&str, Element>> = LazyLock::new(|| {
    let mut elements = BTreeMap::new();
    for (rows, is_math) in [(HTML, false), (MATHML, true)] {
        for (names, attributes) in rows {
            for name in names.split_ascii_whitespace() {
                let attributes = attributes.split_ascii_whitespace().collect();
                elements.insert(
                    name,
                    Element {
                        name,
                        attributes,
                        is_math,
                    },
                );
            }
        }
    }
    elements
});

/// The element to write for a name in lower case, which may be obsolete, or belong to the page
/// around the entry.
pub fn element(name: &str) -> Option<&'static Element> {
    ELEMENTS.get(match name {
        "center" | "main" | "nav" | "hgroup" | "fieldset" => "div",
        "acronym" => "abbr",
        "strike" => "s",
        "tt" => "code",
        "amp-img" => "img",
        "mfenced" => "mrow",
        "mlabeledtr" => "mtr",
        other => other,
    })
}

/// Whether a word, in any letter case, names an element.
pub fn is_element(word: &str) -> bool {
    element(&word.to_ascii_lowercase()).is_some() || is_one_of(word, &OTHERS)
}

/// Whether an address is itself an image, of a kind that cannot hold a script.
pub fn is_inline_image(address: &str) -> bool {
    let kind = address
        .strip_prefix("data:image/")
        .and_then(|rest| rest.split_once(';'));
    kind.is_some_and(|(kind, _)| matches!(kind, "avif" | "gif" | "jpeg" | "png" | "webp"))
}
