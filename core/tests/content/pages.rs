use serene_core::content::{FeedError, icon_type, og_image};

use crate::{cases, file, parse};

fn image(body: &[u8], content_type: Option<&str>) -> Option<String> {
    og_image(
        body,
        &"http://blog.example/posts/a/index.html".parse().unwrap(),
        content_type,
    )
    .map(String::from)
}

#[test]
fn the_cases() {
    for case in cases("pages") {
        let found = image(
            &file("pages", case["file"].as_str().unwrap()),
            case["content_type"].as_str(),
        );
        let expected = case["expect"]
            .as_str()
            .map(|url| url.replace("{page_origin}", "http://blog.example"));
        assert_eq!(found, expected, "{}", case["name"]);
    }
}

#[test]
fn pages_are_read_as_browsers_read_them() {
    let tag = |address: &str| format!("<meta property=og:image content='{address}'>");
    let (no, yes) = (tag("/no"), tag("/yes"));
    for html in [
        format!("<script>'{no}'</script><style>{no}</style><title>{no}</title>{yes}"),
        format!("<template>{no}</template><textarea>{no}</textarea><p title=\"{no}\">{yes}"),
        format!(
            "{}{}{}{yes}",
            tag(" "),
            tag("javascript:x"),
            tag("data:image/png;base64,AA")
        ),
        format!("<meta property=og:image:secure_url content=/no>{yes}{no}"),
        format!(
            "{}<base target=_top><base href=/><base href=/no/>",
            tag(" yes\n")
        ),
        "<meta property='OG:Image twitter:image' content=/yes content=/no>".to_owned(),
    ] {
        assert_eq!(
            image(html.as_bytes(), None).as_deref(),
            Some("http://blog.example/yes"),
            "{html}"
        );
    }
    assert_eq!(image(yes.as_bytes(), Some("text/plain")), None);
    assert_eq!(image((" ".repeat(1_000_000) + &yes).as_bytes(), None), None);

    let legacy = format!(
        "<meta http-equiv=Content-Type content='text/html; charset=koi8-r'>{}",
        tag("/я")
    );
    let found = image(&encoding_rs::KOI8_R.encode(&legacy).0, Some("text/html"));
    assert_eq!(found.as_deref(), Some("http://blog.example/%D1%8F"));
}

#[test]
fn a_page_gives_the_feeds_it_declares() {
    let page = r#"<!doctype html><head><base href="/blog/">
        <link rel=alternate type=application/rss+xml title="Comments Feed" href=c.xml>
        <link rel=alternate type=application/json href=/wp-json/feed>
        <link rel=alternate type=text/xml+oembed href=/oembed?feed><link rel=alternate hreflang=fr href=/fr>
        <!-- <link rel=alternate type=application/rss+xml href=old.xml> -->
        <LINK REL="Home Alternate" TYPE="Application/Atom+XML; charset=utf-8" title="A &amp; B" href=a.xml>
        <link rel=alternate type=application/atom+xml href=a.xml><link rel=alternate type=application/rss+xml href="">
        <link rel=alternate type=application/json href=feed.json>"#;
    let Err(FeedError::WebPage(links)) = parse(page) else {
        panic!("not taken for a page")
    };
    let found: Vec<_> = links
        .iter()
        .map(|link| (link.url.path(), link.title.as_deref()))
        .collect();
    assert_eq!(
        found,
        [
            ("/blog/a.xml", Some("A & B")),
            ("/blog/feed.json", None),
            ("/blog/c.xml", Some("Comments Feed"))
        ]
    );
}

#[test]
fn icons_are_known_by_their_bytes() {
    for (bytes, expected) in [
        (&b"\0\0\x01\0\x01\0\x10\x10"[..], Some("image/x-icon")),
        (b"\x89PNG\r\n\x1a\n", Some("image/png")),
        (b"\xff\xd8\xff\xe0", Some("image/jpeg")),
        (b"GIF89a", Some("image/gif")),
        (b"RIFF\0\0\0\0WEBPVP8 ", Some("image/webp")),
        (
            b"\xef\xbb\xbf<?xml version='1.0'?>\n<!-- a --><!DOCTYPE svg [<!ENTITY a 'b'>]><svg/>",
            Some("image/svg+xml"),
        ),
        (b"<!doctype html><html><svg></svg>", None),
        (b"<p>404 WEBP", None),
        (b"Not an <svg>", None),
        (b"", None),
    ] {
        assert_eq!(icon_type(bytes), expected, "{}", bytes.escape_ascii());
    }
}
