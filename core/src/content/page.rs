//! What a web page says about itself: its preview image and its feeds.

use url::Url;

/// P1: the page's `og:image`, if it is HTML and names an `http` or `https` one.
pub fn og_image(_body: &[u8], _url: &Url, _content_type: Option<&str>) -> Option<Url> {
    todo!()
}
