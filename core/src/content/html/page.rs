//! What a web page says about itself: its preview image and its base.

use url::Url;

use super::tokens::{Token, tokens};
use crate::bot::policy::PAGE_MAX_BYTES;
use crate::content::charset;
use crate::content::link::web_url;

/// The page's `og:image`, if it is HTML and names an `http` or `https` one.
pub fn og_image(body: &[u8], url: &Url, content_type: Option<&str>) -> Option<Url> {
    let stated = content_type.map(essence).filter(|name| !name.is_empty());
    if stated.is_some_and(|name| !name.contains("html")) {
        return None;
    }
    let html = charset::decode_page(&body[..body.len().min(PAGE_MAX_BYTES)], content_type, url);
    let mut base = None;
    let mut found = Vec::new();
    let mut in_body = false;
    for token in page_tokens(&html, url, &mut base) {
        let Token::Start(tag) = token else { continue };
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

/// A media type without its parameters, in lower case.
pub(super) fn essence(media_type: &str) -> String {
    media_type
        .split(';')
        .next()
        .unwrap_or(media_type)
        .trim()
        .to_ascii_lowercase()
}

/// The tokens of the page proper. The first `<base>` among them is left in `base`.
pub(super) fn page_tokens(
    html: &str,
    url: &Url,
    base: &mut Option<Url>,
) -> impl Iterator<Item = Token> {
    let mut templates = 0_usize;
    tokens(html).filter(move |token| {
        match token {
            Token::Start(tag) if tag.name == "template" => templates += 1,
            Token::End(name) if name == "template" => templates = templates.saturating_sub(1),
            Token::Start(tag)
                if templates == 0 && tag.name == "base" && base.is_none() && tag.has("href") =>
            {
                *base =
                    web_url(Some(url), tag.get("href").unwrap_or_default()).or(Some(url.clone()));
            }
            _ => {}
        }
        templates == 0
    })
}
