//! What the two sync protocols share.

pub mod form;

use serene_core::bot::records::FeedId;

use crate::app::Entry;

/// Stands for every feed that the account has left and still has stars or labels in. Apps refuse
/// an entry whose feed they are not told of. Some keep a feed's id in 32 bits.
pub const KEPT_FEED: FeedId = FeedId(i32::MAX as u64);
pub const KEPT_TITLE: &str = "Kept entries";
pub const KEPT_ADDRESS: &str = "https://kept.invalid/";

const TITLE_CHARS: usize = 100;

/// The addresses that apps make by adding `path` to the server's, which may end in a slash.
pub fn spellings(server: &str, path: &str) -> [String; 2] {
    [format!("{server}{path}"), format!("{server}/{path}")]
}

/// Apps show nothing for an entry without a title, or fail, so its first words stand in.
pub fn title(entry: &Entry) -> String {
    if let Some(title) = &entry.title {
        return title.clone();
    }
    match (entry.excerpt.char_indices().nth(TITLE_CHARS), &entry.url) {
        (Some((end, _)), _) => format!("{}…", entry.excerpt[..end].trim_end()),
        _ if !entry.excerpt.is_empty() => entry.excerpt.clone(),
        (_, Some(url)) => url.to_string(),
        (_, None) => entry.feed_title.clone(),
    }
}

/// Apps need a link, so the site's stands in.
pub fn link(entry: &Entry) -> &str {
    let link = entry.url.as_ref().or(entry.feed_site_url.as_ref());
    link.map_or("", url::Url::as_str)
}
