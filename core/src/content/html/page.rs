//! What a web page says about itself: its preview image and its feeds.

use url::Url;

use super::tokens::{Tag, Token, tokens};
use crate::bot::command::FeedLink;
use crate::bot::policy::PAGE_MAX_BYTES;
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

/// P1: the page's `og:image`, if it is HTML and names an `http` or `https` one.
pub fn og_image(body: &[u8], url: &Url, content_type: Option<&str>) -> Option<Url> {
    let stated = content_type.map(essence).filter(|name| !name.is_empty());
    if stated.is_some_and(|name| !name.contains("html")) {
        return None;
    }
    let html = charset::decode_page(&body[..body.len().min(PAGE_MAX_BYTES)], content_type, url);
    let mut base = None;
    let mut found = Vec::new();
    let mut in_body = false;
    for tag in tags(&html, url, &mut base) {
        let names = |name: &str| {
            tag.name == "meta" && (tag.lists("property", name) || tag.lists("name", name))
        };
        let rank = ["og:image", "og:image:url", "og:image:secure_url"]
            .into_iter()
            .position(names);
        let is_usable = |address: &&str| web_url(Some(url), address).is_some();
        if let Some(rank) = rank
            && found.iter().all(|&(held, _)| rank < held)
            && let Some(address) = tag.get("content").filter(is_usable)
        {
            found.push((rank, address.to_owned()));
        }
        // Only a `<base>` later in the head could still change the answer.
        in_body |= tag.name == "body";
        if in_body && matches!(found.last(), Some((0, _))) {
            break;
        }
    }
    web_url(Some(base.as_ref().unwrap_or(url)), &found.last()?.1)
}

/// I5: the feeds that a page declares, in its order but with comment feeds last.
pub fn feed_links(body: &[u8], url: &Url, content_type: Option<&str>) -> Vec<FeedLink> {
    let html = charset::decode_page(body, content_type, url);
    let mut base = None;
    let declared: Vec<Tag> = tags(&html, url, &mut base)
        .filter(declares_feed)
        .take(FEED_LINKS_MAX)
        .collect();
    let mut links: Vec<FeedLink> = Vec::new();
    for tag in declared {
        let address = tag
            .get("href")
            .map(|href| match href.strip_prefix("feed:") {
                Some(rest) if rest.starts_with("//") || rest.starts_with("http") => rest,
                _ => href,
            });
        if let Some(url) =
            address.and_then(|address| web_url(Some(base.as_ref().unwrap_or(url)), address))
            && links.iter().all(|link| link.url != url)
        {
            links.push(FeedLink {
                url,
                title: tag.get("title").and_then(text::line),
            });
        }
    }
    links.sort_by_key(is_for_comments);
    links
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

/// A media type without its parameters, in lower case.
fn essence(media_type: &str) -> String {
    media_type
        .split(';')
        .next()
        .unwrap_or(media_type)
        .trim()
        .to_ascii_lowercase()
}

/// The start tags of the page proper. The first `<base>` among them is left in `base`.
fn tags(html: &str, url: &Url, base: &mut Option<Url>) -> impl Iterator<Item = Tag> {
    let mut templates = 0_usize;
    tokens(html).filter_map(move |token| {
        match token {
            Token::Start(tag) if tag.name == "template" => templates += 1,
            Token::End(name) if name == "template" => templates = templates.saturating_sub(1),
            Token::Start(tag) if templates == 0 => {
                if tag.name == "base" && base.is_none() && tag.has("href") {
                    *base = web_url(Some(url), tag.get("href").unwrap_or_default())
                        .or(Some(url.clone()));
                }
                return Some(tag);
            }
            _ => {}
        }
        None
    })
}
