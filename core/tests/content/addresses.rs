//! From what people paste to the address of a feed.

use serene_core::address::{Typed, sites};
use serene_core::content::{FeedError, parse_feed};

#[test]
fn pasted_addresses_are_cleaned() {
    for (text, address) in [
        (
            "\u{feff}\u{202a}https://a.example/\u{200b}feed\u{202c}\u{200d}\n",
            "https://a.example/feed",
        ),
        ("<a.example/feed>", "https://a.example/feed"),
        (
            "https://a.example/a\u{200c}b",
            "https://a.example/a%E2%80%8Cb",
        ),
        ("@ann@social.example", "https://social.example/@ann"),
        (
            "https://ann:p#s/s?@a.example/@feed",
            "https://ann:p%23s%2Fs%3F@a.example/@feed",
        ),
        (
            "ann:123#x@a.example/feed",
            "https://ann:123%23x@a.example/feed",
        ),
        (
            "http://ann:p@s#s@a.example",
            "http://ann:p%40s%23s@a.example/",
        ),
        ("http://a.example:8080/@ann", "http://a.example:8080/@ann"),
        (
            "http://nas:8080/feed?for=ann@a.example",
            "http://nas:8080/feed?for=ann@a.example",
        ),
    ] {
        assert_eq!(
            Typed::parse(text).unwrap().address.expose().as_str(),
            address
        );
    }
}

#[test]
fn a_few_large_sites_have_known_feeds() {
    let feed_of = |page| sites::feed_of(&format!("https://{page}").parse().unwrap());
    for (page, feed) in [
        (
            "m.youtube.com/channel/UC-1_a/videos",
            "www.youtube.com/feeds/videos.xml?channel_id=UC-1_a",
        ),
        (
            "youtube.com/playlist?si=x&list=PL1",
            "www.youtube.com/feeds/videos.xml?playlist_id=PL1",
        ),
        ("old.reddit.com/r/moss/", "www.reddit.com/r/moss/.rss"),
        (
            "github.com/ann/moss.git",
            "github.com/ann/moss/releases.atom",
        ),
        (
            "github.com/ann/moss/commits/main",
            "github.com/ann/moss/commits/main.atom",
        ),
    ] {
        assert_eq!(feed_of(page).unwrap().as_str(), format!("https://{feed}"));
        assert_eq!(feed_of(feed), None);
    }
    for page in [
        "youtube.com/watch?v=1",
        "reddit.com.example/r/moss",
        "github.com/topics/rss",
    ] {
        assert_eq!(feed_of(page), None, "{page}");
    }
}

#[track_caller]
fn check(url: &str, html: &str, expected: &[&str]) {
    let page = format!("<!doctype html>{html}");
    let Err(FeedError::WebPage(links)) = parse_feed(page.as_bytes(), &url.parse().unwrap(), None)
    else {
        panic!("not taken for a page")
    };
    assert_eq!(
        Vec::from_iter(links.iter().map(|link| link.url.path())),
        expected
    );
}

#[test]
fn a_page_that_declares_nothing_leads_to_what_it_plainly_links_to() {
    let home = "https://blog.example/";
    let links = "<a href=/why>Why I still use RSS</a><a href=https://friend.example/rss.xml>Ben</a>\
        <a href=/follow><img alt='RSS feed'></a><a href=/feed/>Subscribe</a><a href=/sitemap.xml>Map</a>";
    check(home, links, &["/feed/", "/follow"]);
    check(
        home,
        &format!("<link rel=feed href=/own>{links}"),
        &["/own"],
    );
    check(home, "<a href=https://friend.example/rss.xml>Ben</a>", &[]);
    check(
        home,
        "<a href=https://host.example/blog>RSS</a>",
        &["/blog"],
    );
    check(
        "https://github.com/ann/moss",
        links,
        &["/ann/moss/releases.atom"],
    );
    check("https://social.example/@ann", "", &["/@ann.rss"]);
    check(
        "https://social.example/@ann@other.example",
        "",
        &["/@ann.rss"],
    );
}
