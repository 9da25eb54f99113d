use serde_json::{Value, json};

use crate::expect::check;
use crate::{atom, parse, rss};

/// Checks the one entry of an RSS feed for each pair of an item's inside and an expectation.
#[track_caller]
fn check_items(pairs: &[(&str, Value)]) {
    for (inside, expected) in pairs {
        check(
            inside,
            parse(rss(&format!("<item>{inside}</item>"))),
            &json!({"entries": [expected]}),
        );
    }
}

#[test]
fn titles_and_authors() {
    check_items(&[
        (
            "<title>\n  Two\n  lines </title>",
            json!({"title": "Two lines"}),
        ),
        (
            "<title>It&#146;s &#xD83D;&#xDE00; &#x1B;&nope;</title>",
            json!({"title": "It’s 😀 &nope;"}),
        ),
        (
            "<title>The &lt;br&gt; and &lt;b&gt; elements</title>",
            json!({"title": "The <br> and <b> elements"}),
        ),
        (
            "<title><![CDATA[<em>Vec<T></em><br>again]]></title>",
            json!({"title": "Vec<T> again"}),
        ),
        (
            "<title>&lt;![CDATA[One]]&gt;</title>",
            json!({"title": "One"}),
        ),
        (
            "<title/><itunes:title>One</itunes:title>",
            json!({"title": "One"}),
        ),
        (
            "<author>ann@blog.example (Ann Lee)</author>",
            json!({"author": "Ann Lee"}),
        ),
        (
            "<author>Ann Lee <ann@blog.example></author>",
            json!({"author": "Ann Lee"}),
        ),
        (
            "<author>Ann (Editor)</author>",
            json!({"author": "Ann (Editor)"}),
        ),
        (
            "<author><name>Ann</name><uri>/ann</uri></author>",
            json!({"author": "Ann"}),
        ),
        (
            "<author>a@b.example</author><dc:creator>Ann</dc:creator><dc:creator>Bo</dc:creator>",
            json!({"author": "Ann, Bo"}),
        ),
    ]);
}

#[test]
fn elements_count_by_namespace_and_depth() {
    check_items(&[
        (
            "<title xmlns='urn:x'>No</title><x xmlns='urn:x'/><title>Yes</title>",
            json!({"title": "Yes"}),
        ),
        (
            "<source><title>No</title><link>/no</link></source><title>Yes</title>",
            json!({"title": "Yes", "url": null}),
        ),
        (
            "<dc:creator xmlns:dc='urn:x'>No</dc:creator><guid>1</guid>",
            json!({"author": null, "url": null}),
        ),
        (
            "<c:encoded xmlns:c='https://purl.org/rss/1.0/modules/content'>Yes</c:encoded>",
            json!({"content": "Yes"}),
        ),
        (
            "<itunes:summary>No</itunes:summary><description>Yes</description>",
            json!({"content": "Yes"}),
        ),
        (
            "<atom:link href='/no'/><link>yes</link>",
            json!({"url": "https://blog.example/news/yes"}),
        ),
        (
            "<link/><atom:link href='/yes'/>",
            json!({"url": "https://blog.example/yes"}),
        ),
        (
            "<link>javascript:x()</link><guid>1</guid>",
            json!({"url": null}),
        ),
        (
            "<link><![CDATA[ /?a=1&amp;b=2 ]]></link>",
            json!({"url": "https://blog.example/?a=1&b=2"}),
        ),
        (
            "<link>www.other.example/a</link>",
            json!({"url": "https://www.other.example/a"}),
        ),
        (
            "<guid isPermaLink='False'>https://blog.example/?p=1</guid>",
            json!({"url": null}),
        ),
        (
            "<guid isPermaLink='true'>/1</guid>",
            json!({"id": "/1", "url": "https://blog.example/1"}),
        ),
        (
            "<PUBDATE>soon</PUBDATE><dc:date>2026-01-02</dc:date>",
            json!({"published": "2026-01-02T00:00:00Z"}),
        ),
        (
            "<atom:updated>2026-01-02</atom:updated>",
            json!({"published": null, "updated": "2026-01-02T00:00:00Z"}),
        ),
        (
            "<description><p>Use &lt;b&gt;</p></description>",
            json!({"content": "<p>Use &lt;b&gt;</p>"}),
        ),
        (
            "<description>&lt;b>a&lt;/b><br>&lt;i>b&lt;/i></description>",
            json!({"content": "<b>a</b><br><i>b</i>"}),
        ),
    ]);
    let undeclared =
        "<rss><channel><item><content:encoded>Yes</content:encoded></item></channel></rss>";
    check(
        "undeclared",
        parse(undeclared),
        &json!({"entries": [{"content": "Yes"}]}),
    );
}

#[test]
fn images_and_files() {
    let image = |name: &str| json!({"image": format!("https://blog.example/{name}")});
    check_items(&[
        ("<enclosure url='/a.JPG'/>", image("a.JPG")),
        (
            "<itunes:image href='/no.png'/><enclosure url='/a' type='image/png'/>",
            image("a"),
        ),
        (
            "<media:content url='/s.jpg' width='140'/><media:content url='/l.jpg' width='460'/>",
            image("l.jpg"),
        ),
        (
            "<media:content url='/a.mp4'><media:thumbnail url='/a'/></media:content>",
            image("a"),
        ),
        (
            "<media:content url='https://0.gravatar.com/avatar/1' medium='image'/><description><img src='/a'></description>",
            image("a"),
        ),
        (
            "<media:thumbnail url='/no.gif' width='1' height='1'/><itunes:image>/a</itunes:image>",
            image("a"),
        ),
        (
            "<description><img src='/a'/></description><content:encoded>Text</content:encoded>",
            image("a"),
        ),
        (
            "<enclosure url='/a.mp3' length='0'/><enclosure url='/a.mp3'/><enclosure url=''/><media:content url='/b.mp3'/>",
            json!({"image": null, "enclosures": [{"url": "https://blog.example/a.mp3", "length": null}]}),
        ),
        (
            "<media:group><media:content url='/a' type='video/mp4' fileSize='7'/><media:content url='/b.webm'/></media:group>",
            json!({"enclosures": [{"url": "https://blog.example/a", "type": "video/mp4", "length": 7}]}),
        ),
    ]);
}

#[test]
fn categories_and_comments() {
    let item = "<item><category>Moss &amp;amp; slate</category><dc:subject>Roofs</dc:subject>\
        <category>Roofs</category><category/><comments>/1#talk</comments></item>";
    let entry = "<entry><category term='m' label='Moss &amp; slate'/><category term='Roofs'/>\
        <category scheme='http://schemas.google.com/g/2005#kind' term='post'/>\
        <link rel='replies' href='/1.atom'/><link rel='replies' type='text/html' href='/1#talk'/></entry>";
    for body in [rss(item), atom(entry)] {
        let entry = parse(body).unwrap().entries.remove(0);
        assert_eq!(entry.categories, ["Moss & slate", "Roofs"]);
        assert_eq!(
            entry.comments.unwrap().as_str(),
            "https://blog.example/1#talk"
        );
    }
    let json = r#"{"title": "T", "items": [{"id": "1", "tags": ["a", " ", "b"]}]}"#;
    assert_eq!(parse(json).unwrap().entries[0].categories, ["a", "b"]);
}

#[test]
fn a_feeds_direction_follows_its_language() {
    let direction = |tag: &str| {
        let feed = parse(rss(&format!("<language>{tag}</language>"))).unwrap();
        feed.direction.map(|direction| direction.as_str())
    };
    for tag in ["he", "fa_IR", "az-Arab"] {
        assert_eq!(direction(tag), Some("rtl"), "{tag}");
    }
    for tag in ["en-US", "ar-Latn", ""] {
        assert_eq!(direction(tag), None, "{tag}");
    }
}
