//! Telling pictures from tracking pixels, emoji and lazy-loading placeholders.

use url::Url;

use super::rewrite::rewrite;
use super::tokens::{Tag, Token, tokens};
use crate::content::context::ParseContext;
use crate::content::{Base, limits, text};

/// An article with this many images that are no pictures has none.
const CANDIDATES_MAX: usize = 32;
/// An image no wider or no higher than this is not meant to be seen.
const PIXEL_MAX: u64 = 3;
/// An image that fits a square of this size is an icon.
const ICON_MAX: u64 = 32;

/// Where scripts look for the real address, while `src` holds a placeholder.
const LAZY_SOURCES: [&str; 6] = [
    "data-src",
    "data-lazy-src",
    "data-original",
    "data-orig-src",
    "data-actualsrc",
    "data-lazy",
];
const SOURCE_SETS: [&str; 3] = ["data-srcset", "data-lazy-srcset", "srcset"];

/// Counters: the end of the host name, and the start of the path.
const TRACKERS: [(&str, &str); 17] = [
    ("assoc-amazon.com", "/e/ir"),
    ("amazon-adsystem.com", "/e/ir"),
    ("doubleclick.net", ""),
    ("facebook.com", "/tr"),
    ("feedblitz.com", "/~/i/"),
    ("feedburner.com", "/~"),
    ("feedpress.me", "/link/"),
    ("feedproxy.google.com", "/~"),
    ("feedsportal.com", ""),
    ("google-analytics.com", ""),
    ("googleusercontent.com", "/tracker/"),
    ("medium.com", "/_/stat"),
    ("met.vgwort.de", ""),
    ("pixel.quantserve.com", ""),
    ("pixel.wp.com", ""),
    ("stats.wordpress.com", ""),
    ("stats.wp.com", ""),
];

/// Names of files that show nothing, and of those that stand in for a picture while it loads.
const BLANKS: [&str; 9] = [
    "1px",
    "1x1",
    "beacon",
    "blank",
    "pixel",
    "spacer",
    "track",
    "tracking",
    "transparent",
];
const PLACEHOLDERS: [&str; 7] = [
    "lazy",
    "lazy-placeholder",
    "lazy_placeholder",
    "lazyload",
    "loading",
    "placeholder",
    "spinner",
];
/// Names of folders that hold emoji.
const EMOJI_FOLDERS: [&str; 7] = [
    "emoji",
    "emoji.php",
    "emojis",
    "emoticons",
    "smileys",
    "smilies",
    "twemoji",
];
/// Images that are seen, but say nothing about an article; written as [`TRACKERS`] is.
const DECORATION: [(&str, &str); 3] = [
    ("feeds.wordpress.com", "/1.0/"),
    ("gravatar.com", "/avatar"),
    ("twemoji.maxcdn.com", ""),
];

/// The first real picture in `html`.
pub fn first(html: &str, base: &Url, context: &ParseContext) -> Option<Url> {
    // Only a full reading knows which base an image has, or finds one that has no `<img>`.
    let rewritten = || {
        let shown = &html[..html.floor_char_boundary(limits::SHOWN_MAX_BYTES)];
        let rewritten = rewrite(shown, Some(base), Base::Page, "");
        context.spend(rewritten.work);
        first_img(&rewritten.html, base, context)
    };
    if html.contains("xml:base") {
        return rewritten();
    }
    first_img(html, base, context).or_else(|| html.contains("<picture").then(rewritten)?)
}

/// Only `<img>` tags are tokenised, so the rest costs little.
fn first_img(html: &str, base: &Url, context: &ParseContext) -> Option<Url> {
    let mut rest = html;
    let mut candidates = 0;
    while candidates < CANDIDATES_MAX {
        rest = &rest[memchr::memchr(b'<', rest.as_bytes())?..];
        let skip = if text::starts_with(rest, "<img") {
            let Token::Start(tag) = tokens(rest).next()? else {
                return None;
            };
            let is_candidate =
                tag.name == "img" && !is_tiny(size(&tag)) && !is_emoji(&tag) && !is_invisible(&tag);
            let url = source(&tag)
                .filter(|_| is_candidate)
                .and_then(|source| context.url(Some(base), source));
            if let Some(url) = url.filter(is_picture) {
                return Some(url);
            }
            candidates += 1;
            tag.end
        } else if rest.starts_with("<!--") {
            rest.find("-->")?
        } else if text::starts_with(rest, "<script") {
            let mut end_tags = rest.match_indices("</").map(|(at, _)| at);
            end_tags.find(|&at| text::starts_with(&rest[at..], "</script"))?
        } else {
            1
        };
        rest = rest.get(skip..)?;
    }
    None
}

/// The address that a browser with scripts would end up showing.
pub fn source(img: &Tag) -> Option<&str> {
    let is_address = |source: &&str| !text::starts_with(source, "data:");
    let mut lazy = LAZY_SOURCES.iter().filter_map(|name| img.get(name));
    (lazy.find(is_address))
        .or_else(|| widest(img).filter(|_| !img.has("srcset")))
        .or(img.get("src").filter(is_address))
        .or_else(|| widest(img))
        .or(img.get("src"))
}

/// Whether an image waits for a script to give it its real address.
pub fn is_lazy(img: &Tag) -> bool {
    LAZY_SOURCES
        .iter()
        .chain(&SOURCE_SETS[..2])
        .any(|name| img.has(name))
}

/// The address of the largest size in a `srcset`.
pub fn widest(tag: &Tag) -> Option<&str> {
    let largest = source_set(tag).max_by_key(|(_, size)| pixels(size));
    largest.map(|(address, _)| address)
}

/// The last segment of an address's path.
pub fn file_name(address: &str) -> &str {
    let path = address.split(['?', '#']).next().unwrap_or(address);
    path.rsplit('/').next().unwrap_or(path)
}

/// Each address of a `srcset` with its size, such as `640w`. Addresses may hold commas.
pub fn source_set(tag: &Tag) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = SOURCE_SETS
        .iter()
        .find_map(|name| tag.get(name))
        .unwrap_or_default();
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
        let (address, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        let size;
        (size, rest) = match address.ends_with(',') {
            true => ("", after),
            false => after.split_once(',').unwrap_or((after, "")),
        };
        (!address.is_empty()).then(|| (address.trim_end_matches(','), size.trim()))
    })
}

/// The number that `600`, `600px` or `600w` starts with. A share of something else is no size.
pub fn pixels(size: &str) -> Option<u64> {
    let size = size.trim();
    let size = size
        .strip_suffix("px")
        .unwrap_or(size)
        .trim_end_matches(['w', 'x']);
    size.split('.')
        .next()
        .filter(|_| size.ends_with(|c: char| c.is_ascii_digit()))?
        .parse()
        .ok()
}

/// The stated width and height, unless they are a placeholder's.
fn size(img: &Tag) -> [Option<u64>; 2] {
    let size = ["width", "height"].map(|name| {
        img.style(name)
            .and_then(pixels)
            .or_else(|| pixels(img.get(name)?))
    });
    let is_placeholder =
        img.get("src").is_some_and(|src| src.starts_with("data:")) && source(img) != img.get("src");
    if is_placeholder && is_pixel(size) {
        [None, None]
    } else {
        size
    }
}

fn is_pixel(size: [Option<u64>; 2]) -> bool {
    size.iter().flatten().any(|&side| side <= PIXEL_MAX)
}

pub fn is_tiny(size: [Option<u64>; 2]) -> bool {
    is_pixel(size)
        || size
            .iter()
            .flatten()
            .max()
            .is_some_and(|&side| side <= ICON_MAX)
}

/// Whether the image is there to be requested, not seen.
pub fn is_invisible(img: &Tag) -> bool {
    is_pixel(size(img))
        || img.has("hidden")
        || img.has_style("display", "none")
        || img.has_style("visibility", "hidden")
}

fn is_emoji(img: &Tag) -> bool {
    let class = img.get("class").unwrap_or_default();
    // An `alt` of nothing but pictographs, with whatever joins and varies them.
    let is_pictograph = |c| matches!(c, '\u{200d}' | '\u{2600}'..='\u{27bf}' | '\u{fe0f}' | '\u{1f000}'..='\u{1faff}');
    let is_emoji_class =
        |word| text::is_one_of(word, &["emoji", "emojione", "emoticon", "smiley", "smilie"]);
    class.split([' ', '-', '_']).any(is_emoji_class)
        || img
            .get("alt")
            .is_some_and(|alt| alt.chars().all(is_pictograph))
            && size(img)[0].is_none_or(|width| width <= 72)
}

/// The text that an emoji image stands for.
pub fn emoji(tag: &Tag) -> Option<&str> {
    let is_marked = tag.name == "img" && tag.get("class").is_some() && is_emoji(tag);
    tag.get("alt").filter(|_| is_marked)
}

fn is_listed(url: &Url, places: &[(&str, &str)]) -> bool {
    let host = url.domain().unwrap_or_default();
    places.iter().any(|(domain, start)| {
        let subdomain = host.strip_suffix(domain);
        subdomain.is_some_and(|sub| sub.is_empty() || sub.ends_with('.'))
            && url.path().starts_with(start)
    })
}

/// The name of the file, and its extension.
fn file(url: &Url) -> (&str, &str) {
    let name = file_name(url.path());
    name.split_once('.').unwrap_or((name, ""))
}

pub fn is_tracker(url: &Url) -> bool {
    let (name, extension) = file(url);
    is_listed(url, &TRACKERS)
        || (text::is_one_of(name, &BLANKS) && matches!(extension, "gif" | "php"))
}

/// Whether an address, by itself, could be that of an entry's picture.
pub fn is_picture(url: &Url) -> bool {
    let (name, extension) = file(url);
    // A photograph may well be of a track, a beacon or a phone called Pixel.
    let is_blank =
        text::is_one_of(name, &BLANKS) && !matches!(extension, "avif" | "jpeg" | "jpg" | "webp");
    let mut folders = url.path().split(['/', '@']).rev().skip(1);
    !(is_blank
        || text::is_one_of(name, &PLACEHOLDERS)
        || is_listed(url, &TRACKERS)
        || is_listed(url, &DECORATION)
        || folders.any(|folder| text::is_one_of(folder, &EMOJI_FOLDERS)))
}
