//! Finding the article in a web page.
//!
//! `rs-trafilatura` judges which text is the article, but what it writes has no images. So the
//! page's own markup is cut down to that text, with the pictures, code and tables that go with it.

mod cut;
mod tree;

use rs_trafilatura::Options;
use rs_trafilatura::page_type::PageType;
use url::Url;

use self::tree::Tree;
use super::link::web_url;
use super::{Content, charset, text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Article {
    pub title: Option<String>,
    pub content: Content,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoArticle {
    #[error("it is not a web page")]
    NotHtml,
    #[error("no article was found in the page; it may need a script or a sign-in to show one")]
    NotFound,
}

/// The article of the page at `url`.
pub fn extract(body: &[u8], url: &Url, content_type: Option<&str>) -> Result<Article, NoArticle> {
    let stated = content_type.filter(|name| !name.trim().is_empty());
    let is_other = stated.is_some_and(|name| !name.to_ascii_lowercase().contains("html"));
    if is_other || infer::get(body).is_some_and(|kind| !kind.mime_type().starts_with("text/")) {
        return Err(NoArticle::NotHtml);
    }
    let tree = Tree::parse(&charset::decode_page(body, content_type, url));
    let (outline, address) = (tree.outline(), url.to_string());
    // The library cuts strings at byte offsets, so some pages make it panic.
    let judged = std::panic::catch_unwind(move || {
        let options = Options {
            url: Some(address),
            page_type: Some(PageType::Article),
            ..Options::default()
        };
        rs_trafilatura::extract_with_options(&outline, &options)
    });
    let judged = judged.ok().and_then(Result::ok);
    let judged = judged.filter(|judged| judged.content_text.contains(char::is_alphanumeric));
    let judged = judged.ok_or(NoArticle::NotFound)?;

    // Some pages hide their article until a script has run.
    let html = cut::cut(&tree, &judged.content_text);
    let html = html.unwrap_or_else(|| text::to_html(&judged.content_text));
    let base = tree.base().and_then(|base| web_url(Some(url), base));
    Ok(Article {
        title: judged.metadata.title.as_deref().and_then(text::line),
        content: Content::new(html, base.as_ref().unwrap_or(url)),
    })
}
