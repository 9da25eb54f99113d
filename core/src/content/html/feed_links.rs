//! The feeds that a web page leads to (rule I5).

use url::Url;

use super::page::{essence, page_tokens};
use super::tokens::{Tag, Token};
use crate::address::sites;
use crate::bot::command::FeedLink;
use crate::content::link::web_url;
use crate::content::{charset, text};

const FEED_LINKS_MAX: usize = 50;
const FEED_TYPES: [&str; 5] = [
    "application/rss+xml",
    "application/atom+xml",
    "application/rdf+xml",
    "application/feed+json",
    "application/x.atom+xml",
];
/// Types that other things than feeds have too, such as WordPress's API.
const VAGUE_TYPES: [&str; 3] = ["application/json", "application/xml", "text/xml"];
/// How the addresses of feeds end, but for a slash.
const FEED_ENDINGS: [&str; 14] = [
    "/feed",
    "/rss",
    "/atom",
    "/rss2",
    ".rss",
    ".atom",
    "rss.xml",
    "atom.xml",
    "feed.xml",
    "/index.xml",
    "/feed.json",
    "/rss.php",
    "feed=rss2",
    "format=rss",
];
/// A link's label names a feed if it has one of these words and at most two others.
const FEED_WORDS: [&str; 2] = ["rss", "atom"];
const LABEL_MAX_BYTES: usize = 200;

/// The feeds that a page declares. Failing those, the one that its site is known to have, or else
/// those that it plainly links to. They are in the page's order, but with comment feeds last.
pub fn feed_links(body: &[u8], url: &Url, content_type: Option<&str>) -> Vec<FeedLink> {
    let html = charset::decode_page(body, content_type, url);
    let mut base = None;
    let (declared, anchors) = candidates(page_tokens(&html, url, &mut base));
    let resolve = |candidate: &Candidate| {
        let address = match candidate.href.strip_prefix("feed:") {
            Some(rest) if rest.starts_with("//") || rest.starts_with("http") => rest,
            _ => &candidate.href,
        };
        let target = web_url(Some(base.as_ref().unwrap_or(url)), address)?;
        (!address.starts_with('#')).then(|| FeedLink {
            url: target,
            title: text::line(&candidate.label),
        })
    };
    let untitled = |url| FeedLink { url, title: None };
    let mut found = Vec::from_iter(declared.iter().filter_map(resolve));
    if found.is_empty() {
        found.extend(sites::feed_of(url).map(untitled));
    }
    if found.is_empty() {
        let is_own = |link: &FeedLink| site(&link.url) == site(url);
        found.extend(anchors.iter().filter_map(resolve).filter(is_own));
    }
    if found.is_empty() {
        // A link to another site's feed is most often a recommendation, unless it just says "RSS".
        let labelled = anchors.iter().filter(|anchor| names_feed(&anchor.label));
        found.extend(labelled.filter_map(resolve));
        found.extend(sites::feed_of_profile(url).map(untitled));
    }
    let mut links: Vec<FeedLink> = Vec::new();
    for link in found {
        if links.iter().all(|known| known.url != link.url) {
            links.push(link);
        }
    }
    links.sort_by_key(is_for_comments);
    links
}

struct Candidate {
    href: String,
    label: String,
}

/// The feeds that are declared, and the links that look as if they lead to one.
fn candidates(tokens: impl Iterator<Item = Token>) -> (Vec<Candidate>, Vec<Candidate>) {
    let (mut declared, mut anchors) = (Vec::new(), Vec::new());
    let mut open: Option<(Tag, String)> = None;
    let of = |tag: &Tag, label: Option<&str>| Candidate {
        href: tag.get("href").unwrap_or_default().to_owned(),
        label: label.unwrap_or_default().to_owned(),
    };
    for token in tokens {
        match (token, &mut open) {
            (Token::Start(tag), _) if declares_feed(&tag) && declared.len() < FEED_LINKS_MAX => {
                declared.push(of(&tag, tag.get("title")));
            }
            (Token::Start(tag), _) if tag.name == "a" => open = Some((tag, String::new())),
            (Token::Start(tag), Some((_, label))) => label.extend(tag.get("alt")),
            (Token::Text(text) | Token::Title(text), Some((_, label))) => label.push_str(&text),
            (Token::End(name), Some((tag, label))) if name == "a" => {
                let label = Some(label.trim()).filter(|label| !label.is_empty());
                let anchor = of(tag, label.or(tag.get("aria-label")).or(tag.get("title")));
                let is_typed = FEED_TYPES.contains(&&*essence(tag.get("type").unwrap_or_default()));
                if anchors.len() < FEED_LINKS_MAX
                    && (is_typed || looks_like_feed(&anchor.href) || names_feed(&anchor.label))
                {
                    anchors.push(anchor);
                }
                open = None;
            }
            _ => {}
        }
    }
    // A link that only says "RSS" may lead to a page about feeds.
    anchors.sort_by_key(|anchor| !looks_like_feed(&anchor.href));
    (declared, anchors)
}

fn looks_like_feed(href: &str) -> bool {
    let href = format!("/{}", href.to_ascii_lowercase());
    let path = href.split(['?', '#']).next().unwrap_or_default();
    let ends = |ending| path.trim_end_matches('/').ends_with(ending) || href.ends_with(ending);
    href.starts_with("/feed:") || FEED_ENDINGS.into_iter().any(ends)
}

/// Whether a label is "RSS", "Subscribe via Atom" or "Feed", and not "Why I still use RSS".
fn names_feed(label: &str) -> bool {
    let words = || {
        label
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
    };
    label.len() <= LABEL_MAX_BYTES
        && words().count() <= 3
        && (words().any(|word| text::is_one_of(word, &FEED_WORDS))
            || label.eq_ignore_ascii_case("feed"))
}

/// The registrable domain, which `blog.example` and `feeds.blog.example` share.
fn site(url: &Url) -> Option<&str> {
    url.domain().and_then(psl::domain_str).or(url.host_str())
}

fn declares_feed(tag: &Tag) -> bool {
    if tag.name != "link" {
        return false;
    }
    let kind = essence(tag.get("type").unwrap_or_default());
    let sounds_like_feed = || {
        let words = [tag.get("href"), tag.get("title")]
            .map(Option::unwrap_or_default)
            .concat()
            .to_lowercase();
        ["feed", "rss", "atom"]
            .iter()
            .any(|word| words.contains(word))
            && !words.contains("/wp-json/")
    };
    let is_feed =
        FEED_TYPES.contains(&&*kind) || (VAGUE_TYPES.contains(&&*kind) && sounds_like_feed());
    (tag.lists("rel", "alternate") && is_feed)
        || (tag.lists("rel", "feed") && !kind.contains("html"))
}

fn is_for_comments(link: &FeedLink) -> bool {
    let title = link.title.as_deref().unwrap_or_default().to_lowercase();
    let address = &link.url[url::Position::BeforePath..];
    let words = [
        "comments",
        "commentaires",
        "comentarios",
        "commenti",
        "kommentar",
        "reacties",
    ];
    words
        .iter()
        .any(|word| address.contains(word) || title.contains(word))
}
