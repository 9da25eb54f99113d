//! Bodies as bytes, for the world in which they cross a network.

use std::io::{Read, repeat};
use std::sync::LazyLock;

use bytes::Bytes;
use flate2::Compression;
use flate2::read::GzEncoder;

use crate::log::{Body, Listing};
use crate::time::{MINUTE, http_date, wall};
use crate::web::{Post, Resource, Web};

static BOMB: LazyLock<Bytes> = LazyLock::new(|| {
    let mut bomb = Vec::new();
    let mut encoder = GzEncoder::new(repeat(b' ').take(65 << 20), Compression::new(2));
    encoder
        .read_to_end(&mut bomb)
        .expect("memory does not fail");
    bomb.into()
});

const GIF: &[u8] =
    b"GIF89a\x01\0\x01\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";

/// The `og:image` of a post's article page.
pub fn preview_image(web: &Web, post: Post) -> Option<String> {
    post.has_preview()
        .then(|| link(web, Resource::Article(post)) + "/cover.jpg")
}

pub fn render(web: &Web, body: &Body) -> Bytes {
    match body {
        Body::Empty => Bytes::new(),
        Body::Feed(listing) => rss(web, listing).into(),
        Body::WebPage(feed) => html(feed.map(|feed| {
            let declare = |feed| {
                let href = link(web, feed);
                format!(r#"<link rel="alternate" type="application/rss+xml" href="{href}">"#)
            };
            declare(Resource::OldFeed(feed)) + &declare(Resource::Feed(feed))
        })),
        Body::Article(post) => html(
            preview_image(web, *post)
                .map(|image| format!(r#"<meta property="og:image" content="{image}">"#)),
        ),
        Body::Image => Bytes::from_static(GIF),
        Body::Robots(text) => Bytes::copy_from_slice(text.as_bytes()),
        Body::Bomb => BOMB.clone(),
    }
}

fn link(web: &Web, resource: Resource) -> String {
    web.url(&web.place(resource))
}

fn html(head: Option<String>) -> Bytes {
    let head = head.unwrap_or_default();
    let body = r#"<body><p>The tide came in, and went out again.</p><a href="/bait">More</a><img src="/bait.png"></body>"#;
    format!("<!doctype html><html><head><title>A page</title>{head}</head>{body}</html>").into()
}

fn rss(web: &Web, listing: &Listing) -> String {
    let blog = &web.feeds[listing.blog];
    let home = link(web, Resource::Home(listing.blog));
    let mut xml =
        format!(r#"<rss version="2.0"><channel><title>A blog</title><link>{home}</link>"#);
    if let Some(ttl) = listing.ttl {
        xml += &format!("<ttl>{}</ttl>", ttl / MINUTE);
    }
    if blog.declares_icon {
        let icon = link(web, Resource::DeclaredIcon(listing.blog));
        xml += &format!("<image><url>{icon}</url></image>");
    }
    let revision = if blog.restless {
        listing.numbers.end
    } else {
        0
    };
    let scheme = ["http", "https"][revision as usize % 2];
    for post in listing.posts().rev() {
        let Post { blog: id, number } = post;
        let page = link(web, Resource::Article(post));
        let date = http_date(wall(0, blog.date(number)));
        xml += &format!(
            "<item><title>{post}</title><link>{page}</link><pubDate>{date}</pubDate>\
             <guid isPermaLink=\"false\">{scheme}://ids.example/{id}/{number}</guid>\
             <description>Note {}, revision {revision}.</description>",
            // Some posts have the same text, and must not be taken for each other.
            number % 8
        );
        if blog.articles.is_none() {
            xml += &format!(r#"<enclosure url="{page}/own.jpg" type="image/jpeg" length="9000"/>"#);
        }
        xml += "</item>";
    }
    xml + if listing.cut_short {
        "<item><tit"
    } else {
        "</channel></rss>"
    }
}
