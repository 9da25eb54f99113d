use serde_json::json;
use serene_core::content::{FeedError, parse_feed};

use crate::expect::check;
use crate::{atom, cases, file, parse};

#[test]
fn the_cases() {
    let of = |kind| cases(kind).into_iter().map(move |case| (kind, case));
    for (kind, case) in of("feeds").chain(of("display")) {
        let text = |key: &str| case[key].as_str().unwrap();
        let url = text("url").parse().unwrap();
        let feed = parse_feed(
            &file(kind, text("file")),
            &url,
            case["content_type"].as_str(),
        );
        match case.get("expect") {
            Some(expected) => check(text("name"), feed, expected),
            None => assert!(feed.is_err(), "{}", text("name")),
        }
    }
}

#[test]
fn atom_text_types_and_inherited_authors() {
    let feed = atom(
        r#"<logo>/logo.png</logo><icon>/icon.png</icon><link rel="self" href="/feed"/>
        <entry><content>a &lt;b&gt;
b</content><source><title>No</title><id>no</id><author><name>Source</name></author></source></entry>
        <entry><author><email>a@b.example</email></author><contributor><name>No</name></contributor>
          <link type="application/pdf" href="/a.pdf"/><link type="text/html" href="/a"/>
          <content type="xhtml"><h:div xmlns:h="http://www.w3.org/1999/xhtml"><h:b/>a<h:br/><h:code><![CDATA[<i>]]></h:code></h:div></content></entry>
        <entry><title>It&amp;#8217;s</title><content type="html" src="/b"/><summary type="html">&lt;i&gt;a&lt;/i&gt;</summary></entry>
        <author><name>Feed</name></author>"#,
    );
    let expected = json!({"site_url": null, "icon_url": "https://blog.example/icon.png", "entries": [
        {"id": null, "title": null, "author": "Source", "content": "a &lt;b&gt;<br>b"},
        {"author": "a@b.example", "url": "https://blog.example/a", "content": "<b></b>a<br><code>&lt;i&gt;</code>"},
        {"title": "It’s", "author": "Feed", "url": "https://blog.example/b", "content": "<i>a</i>"},
    ]});
    check("atom", parse(feed), &expected);
}

#[test]
fn older_and_rarer_formats() {
    let atom_03 = r#"<a:feed version="0.3" xmlns:a="http://purl.org/atom/ns#"><a:entry>
        <a:title type="text/html" mode="escaped">&lt;b>One&lt;/b></a:title><a:issued>2004-01-02T03:04:05-01:00</a:issued>
        <a:modified>2004-02-03</a:modified><a:content type="text/html" mode="base64">PGI+YTwvYj4=</a:content></a:entry></a:feed>"#;
    let entry = json!({"title": "One", "published": "2004-01-02T04:04:05Z", "updated": "2004-02-03T00:00:00Z", "content": "<b>a</b>"});
    check(
        "Atom 0.3",
        parse(atom_03),
        &json!({"format": "atom", "entries": [entry]}),
    );

    let rss_090 = r#"<!DOCTYPE rdf:RDF [<!ENTITY site "https://blog.example"> <!ENTITY one '&site;/1'>]>
        <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://my.netscape.com/rdf/simple/0.9/">
        <channel><title>Yes</title></channel><image><title>No</title><url>&site;/a.png</url></image>
        <textinput><title>No</title></textinput><item rdf:about="&one;"><title>One</title></item></rdf:RDF>"#;
    let expected = json!({"format": "rdf", "title": "Yes", "icon_url": "https://blog.example/a.png", "entries": [{"url": "https://blog.example/1"}]});
    check("RSS 0.90", parse(rss_090), &expected);
}

#[test]
fn loose_json() {
    let feed = "\u{feff}{\"items\": [null, {\"id\": 1.50, \"title\": [], \"external_url\": \"/a\", \"authors\": null,
        \"content_html\": \"\", \"summary\": \"a\nb \\ud83d\", \"banner_image\": \"/b\", \"attachments\": {},},],
        \"author\": \"Ann\", \"favicon\": \"/f\", \"version\": \"https:\\/\\/jsonfeed.org\\/version\\/1\"}";
    let entry = json!({"id": "1.50", "title": null, "url": "https://blog.example/a", "author": "Ann",
        "image": "https://blog.example/b", "content_has": ["a<br>b"], "enclosures": []});
    check(
        "JSON",
        parse(feed),
        &json!({"icon_url": "https://blog.example/f", "entries": [entry]}),
    );
}

#[test]
fn other_things_are_not_feeds() {
    for (body, error) in [
        (" \n", FeedError::Empty),
        ("Not found", FeedError::Unknown),
        (
            "<urlset><url><loc>a</loc></url></urlset>",
            FeedError::Unknown,
        ),
        (
            "<tv><channel><title>a</title></channel></tv>",
            FeedError::Unknown,
        ),
        ("<rdf:RDF><foaf:Person/></rdf:RDF>", FeedError::Unknown),
        (r#"{"error": "none", "items": []}"#, FeedError::Unknown),
        (
            "{\"version\":\n  'a'}",
            FeedError::Json { line: 2, column: 3 },
        ),
        ("<opml><body/></opml>", FeedError::Opml),
        (
            "<rss><channel><title>a</title><item><title>b",
            FeedError::CutShort,
        ),
        ("<!DOCTYPE html><p>Moved", FeedError::WebPage(vec![])),
        (
            "<HTML><pre><rss><channel><item><title>a</title></item></channel></rss></pre>",
            FeedError::WebPage(vec![]),
        ),
        (
            "<!doctype html><title>RSS</title><pre><rss><channel></channel></rss></pre>",
            FeedError::WebPage(vec![]),
        ),
    ] {
        assert_eq!(parse(body), Err(error), "{body}");
    }
}
