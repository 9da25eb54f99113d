//! The few large sites whose feeds can be told from the addresses that people copy (rule I5).

use url::Url;

/// The first segments of GitHub's own pages, which are no accounts.
const GITHUB_PAGES: [&str; 10] = [
    "about",
    "explore",
    "features",
    "login",
    "marketplace",
    "orgs",
    "search",
    "settings",
    "sponsors",
    "topics",
];

/// The feed of a page on YouTube, Reddit or GitHub.
pub fn feed_of(page: &Url) -> Option<Url> {
    let path = segments(page);
    let feed = match psl::domain_str(page.domain()?)? {
        "youtube.com" => youtube(page, &path),
        "reddit.com" => reddit(&path),
        "github.com" if matches!(page.domain()?, "github.com" | "www.github.com") => github(&path),
        _ => None,
    };
    feed?.parse().ok().filter(|feed| feed != page)
}

fn youtube(page: &Url, path: &[&str]) -> Option<String> {
    let playlist = page.query_pairs().find(|(key, _)| key == "list");
    let (key, value) = match (path, &playlist) {
        (["channel", id, ..], _) => ("channel_id", *id),
        (["user", name, ..], _) => ("user", *name),
        (["playlist" | "watch"], Some((_, id))) => ("playlist_id", &**id),
        _ => return None,
    };
    is_name(value).then(|| format!("https://www.youtube.com/feeds/videos.xml?{key}={value}"))
}

fn reddit(path: &[&str]) -> Option<String> {
    let is_feed = path.last()?.ends_with(".rss");
    let listing = match path {
        ["r", name, order @ ("new" | "top" | "hot" | "rising")] => format!("r/{name}/{order}"),
        ["r", name, "comments", post, ..] => format!("r/{name}/comments/{post}"),
        ["r", name, ..] => format!("r/{name}"),
        ["u" | "user", name, ..] => format!("user/{name}"),
        _ => return None,
    };
    (!is_feed).then(|| format!("https://www.reddit.com/{listing}/.rss"))
}

fn github(path: &[&str]) -> Option<String> {
    if path.last()?.ends_with(".atom") || GITHUB_PAGES.contains(path.first()?) {
        return None;
    }
    let listing = match path {
        [_] | [_, _, "commits" | "tags", ..] => path.join("/"),
        [owner, name, ..] => format!("{owner}/{}/releases", name.trim_end_matches(".git")),
        [] => return None,
    };
    Some(format!("https://github.com/{listing}.atom"))
}

/// The feed of a Mastodon profile. Any host can be one, so this is for a page that has been read
/// and leads to no feed.
pub fn feed_of_profile(page: &Url) -> Option<Url> {
    let [handle] = segments(page)[..] else {
        return None;
    };
    // A server shows the profiles of other servers too, without their feeds.
    match profile_of_handle(handle) {
        Some(profile) => format!("{profile}.rss").parse().ok(),
        None if is_name(handle.strip_prefix('@')?) => page.join(&format!("/{handle}.rss")).ok(),
        None => None,
    }
}

/// The address of `@ann@social.example`.
pub(super) fn profile_of_handle(handle: &str) -> Option<String> {
    let (name, host) = handle.strip_prefix('@')?.split_once('@')?;
    let is_host = host.contains('.') && host.split('.').all(is_name);
    (is_name(name) && is_host).then(|| format!("https://{host}/@{name}"))
}

fn segments(page: &Url) -> Vec<&str> {
    page.path()
        .split('/')
        .filter(|segment| !segment.is_empty())
        .collect()
}

fn is_name(text: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || c == '_' || c == '-')
}
