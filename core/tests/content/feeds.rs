use std::time::Duration;

use encoding_rs::{
    BIG5, EUC_JP, EUC_KR, GBK, ISO_2022_JP, ISO_8859_2, KOI8_R, SHIFT_JIS, UTF_8, WINDOWS_1251,
    WINDOWS_1252,
};
use serde_json::{Value, json};
use serene_core::content::{Feed, FeedError, Warning, parse_feed};
use serene_core::time::Wall;

use crate::{FEED_URL, atom, cases, file, parse, rss};

/// An expectation is partial: only the keys that it names are compared.
#[track_caller]
fn check(name: &str, feed: Result<Feed, FeedError>, expected: &Value) {
    let feed = feed.unwrap_or_else(|error| panic!("{name}: {error}"));
    compare(name, expected, &serde_json::to_value(feed.view()).unwrap());
}

#[track_caller]
fn compare(path: &str, expected: &Value, got: &Value) {
    match (expected, got) {
        (Value::Object(fields), _) => {
            for (key, value) in fields {
                if !key.starts_with("content_") {
                    compare(&format!("{path}.{key}"), value, got.get(key).expect(key));
                    continue;
                }
                let content = got["content"].as_str().unwrap_or_default();
                for text in value.as_array().unwrap() {
                    let has = content.contains(text.as_str().unwrap());
                    assert_eq!(has, key == "content_has", "{path}: {text} in {content}");
                }
            }
        }
        (Value::Array(expected), Value::Array(items)) => {
            assert_eq!(items.len(), expected.len(), "{path}: {got}");
            for (index, (expected, item)) in expected.iter().zip(items).enumerate() {
                compare(&format!("{path}[{index}]"), expected, item);
            }
        }
        _ => assert_eq!(got, expected, "{path}"),
    }
}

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
fn the_cases() {
    for case in cases("feeds") {
        let text = |key: &str| case[key].as_str().unwrap();
        let url = text("url").parse().unwrap();
        let feed = parse_feed(
            &file("feeds", text("file")),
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
fn labels_that_are_missing_or_disagree() {
    let russian = "Новости нашего сада: первые цветы";
    let japanese = "新しい記事を公開しました";
    let french = "Crème brûlée à l’été";
    for (title, actual, sent, declared) in [
        (russian, WINDOWS_1251, "", "windows-1251"),
        (russian, WINDOWS_1251, "", ""),
        (russian, WINDOWS_1251, "utf-8", "windows-1251"),
        (russian, WINDOWS_1251, "iso-8859-1", "cp1251"),
        (russian, WINDOWS_1251, "\"windows-1251\"", "koi8-r"),
        (russian, WINDOWS_1251, "utf-8", "utf-8"),
        (russian, KOI8_R, "windows-1251", "KOI8-R"),
        (russian, KOI8_R, "koi8-r", "iso-8859-1"),
        (russian, KOI8_R, "", "iso-8859-1"),
        (russian, UTF_8, "windows-1251", "windows-1251"),
        (russian, UTF_8, "", "utf-16"),
        (japanese, SHIFT_JIS, "", "Shift_JIS"),
        (japanese, SHIFT_JIS, "", ""),
        (japanese, SHIFT_JIS, "ISO-8859-1", ""),
        // Too short for the detector, which takes it for Cyrillic.
        (
            "今日の東京はとても良い天気です",
            SHIFT_JIS,
            "shift_jis",
            "iso-8859-1",
        ),
        (japanese, EUC_JP, "euc-jp", "utf-8"),
        (japanese, ISO_2022_JP, "", "ISO-2022-JP"),
        ("今天的天气很好，我们一起去公园散步", GBK, "utf-8", ""),
        ("今天的天氣很好，我們一起去公園散步", BIG5, "", "big5"),
        (
            "오늘은 날씨가 정말 좋습니다",
            EUC_KR,
            "",
            "no-such-encoding",
        ),
        ("Zażółć gęślą jaźń", ISO_8859_2, "iso-8859-1", "iso-8859-2"),
        ("Zażółć gęślą jaźń", ISO_8859_2, "iso-8859-2", "iso-8859-1"),
        (french, WINDOWS_1252, "utf-8", "utf-8"),
        (french, WINDOWS_1252, "us-ascii", ""),
        (french, UTF_8, "iso-8859-1", ""),
    ] {
        let xml = format!(
            "<?xml version='1.0' encoding='{declared}'?>{}",
            rss(&format!("<title>{title}</title>"))
        );
        let header = format!("text/xml; Charset={sent}");
        let feed = parse_feed(
            &actual.encode(&xml).0,
            &FEED_URL.parse().unwrap(),
            Some(&header),
        );
        check(
            &format!("{actual:?} as {sent}, {declared}"),
            feed,
            &json!({"title": title}),
        );
    }
}

#[test]
fn utf16_with_and_without_a_mark() {
    for mark in ["", "\u{feff}"] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let xml = format!("{mark}{}", rss("<title>Blåbær 🫐</title>"));
            let bytes: Vec<u8> = xml.encode_utf16().flat_map(order).collect();
            check(mark, parse(bytes), &json!({"title": "Blåbær 🫐"}));
        }
    }
}

#[test]
fn damage_costs_no_entry_and_is_reported() {
    let link = "<link>https://blog.example/1</link>";
    let second = "<item><title>Two</title><description><![CDATA[b]]></description></item>";
    for (first, title) in [
        ("<item><title>1 < 2 > 0</title>LINK</item>", "1 < 2 > 0"),
        ("<item><title>I <3 AT&T;</title>LINK</item>", "I <3 AT&T;"),
        (
            "<item><title>Vec<String> is it</title>LINK</item>",
            "Vec<String> is it",
        ),
        ("<item><title>if a<b then</title>LINK</item>", "if a<b then"),
        (
            "<item><title>A <b>bold</b> one</title>LINK</item>",
            "A bold one",
        ),
        ("<item><title>One</titel>LINK</item>", "One"),
        ("<item><title>One LINK</item>", "One"),
        ("<item><title>One</title>LINK", "One"),
        ("<item><title>One</title></p></title>LINK</item>", "One"),
        ("<item><title><![CDATA[One</title>LINK</item>", "One"),
        ("<item><title><![CDATA[One]></title>LINK</item>", "One"),
        (
            "<item><enclosure url='a.mp3'><title>One</title>LINK</item>",
            "One",
        ),
        (
            "<item><media:content url='a.mp3'><title>One</title>LINK</item>",
            "One",
        ),
        (
            "<item><enclosure url=\"a.mp3 /><title>One</title>LINK</item>",
            "One",
        ),
        (
            "<item><category domain=\"a<b\">c</category><title>One</title>LINK</item>",
            "One",
        ),
        (
            "<item><description><p>a<br><div><img src=x.png></description><title>One</title>LINK</item>",
            "One",
        ),
        (
            "<item><description><a href=\"x>y</a></description><title>One</title>LINK</item>",
            "One",
        ),
        (
            "<item><description>a <!-- b</description><title>One</title>LINK</item>",
            "One",
        ),
        (
            "<item><description><?php echo</description><title>One</title>LINK</item>",
            "One",
        ),
        (
            "<item><og:title>No</og:title><title>One</title>LINK</item>",
            "One",
        ),
        (
            "<atom:link href='/feed' rel='self'><item><title>One</title>LINK</item>",
            "One",
        ),
        ("<item><title>O\0n\u{1b}e</title>LINK</item>", "One"),
    ] {
        let feed = parse(rss(&(first.replace("LINK", link) + second)));
        assert!(
            feed.as_ref()
                .is_ok_and(|feed| feed.complete && !feed.warnings.is_empty()),
            "{first}: {feed:?}"
        );
        let entries = json!([{"title": title, "url": "https://blog.example/1"}, {"title": "Two", "content": "b"}]);
        check(first, feed, &json!({"entries": entries}));
    }
}

#[test]
fn a_sound_feed_has_no_warnings() {
    let quoted = "<![CDATA[<item><description><![CDATA[x]]]]><![CDATA[></description></item>]]>";
    let items = format!(
        "<ttl>90</ttl><language>en_GB</language><item><title>{quoted}</title><!-- <item> --></item>"
    );
    let feed = parse(format!(
        "<?xml version='1.0'?>\n<?xml-stylesheet href='a'?>{}<!-- 3 ms -->\n",
        rss(&items)
    ))
    .unwrap();
    assert_eq!((feed.entries.len(), feed.warnings.len()), (1, 0));
    assert_eq!(
        (feed.ttl, feed.language.as_deref()),
        (Some(Duration::from_mins(90)), Some("en-GB"))
    );
}

#[test]
fn junk_before_the_document() {
    let json = r#"{"version": "https://jsonfeed.org/version/1", "items": [{"title": "One"}]}"#;
    for junk in [
        "<br />\n<b>Warning</b>: x in <b>a.php</b><br />\n",
        "Notice: x\n",
        "{debug}",
        "<script>a<b</script>",
    ] {
        for document in [&*rss("<item><title>One</title></item>"), json] {
            let feed = parse(format!("{junk}{document}"));
            assert!(
                feed.as_ref()
                    .is_ok_and(|feed| feed.warnings.contains(&Warning::Junk)),
                "{junk}{document}"
            );
            check(junk, feed, &json!({"entries": [{"title": "One"}]}));
        }
    }
}

#[test]
fn a_feed_cut_anywhere_keeps_exactly_its_whole_entries() {
    let item = |n| {
        format!(
            "<item><title>é{n}</title><description><![CDATA[<p>a]]></description><guid a=\"b\">{n}</guid></item>"
        )
    };
    let object = |n| format!(r#"{{"title": "é{n}", "tags": ["a"], "id": {n}}}"#);
    let json = format!(
        r#"{{"version": "https://jsonfeed.org/version/1", "items": [{}, {}]}}"#,
        object(1),
        object(2)
    );
    for (whole, entry_end) in [(rss(&(item(1) + &item(2))), "</item>"), (json, "}")] {
        let entries = parse(&whole).unwrap().entries;
        for cut in 0..whole.len() {
            let part = &whole.as_bytes()[..cut];
            let count = String::from_utf8_lossy(part).matches(entry_end).count();
            match parse(part) {
                Ok(feed) => assert!(
                    !feed.complete && count > 0 && feed.entries == entries[..count],
                    "{cut}: {feed:?}"
                ),
                Err(error) => assert_eq!(count, 0, "{cut}: {error}"),
            }
        }
    }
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
fn previews_are_for_the_newest_fifty_imageless_entries() {
    let item = |n| {
        format!(
            "<item><link>/{n}#a</link><pubDate>{}</pubDate></item>",
            1_700_000_000 + n
        )
    };
    let pictured = "<item><link>/no</link><enclosure url='/a.png'/></item>";
    let feed = parse(rss(
        &((1..=60).chain([60]).map(item).collect::<String>() + pictured)
    ))
    .unwrap();
    let pages = feed.preview_pages(Wall::from_seconds(1_800_000_000));
    let paths: Vec<_> = pages
        .iter()
        .map(|page| page.as_str().rsplit('/').next().unwrap())
        .collect();
    assert_eq!(
        paths,
        (12..=60).rev().map(|n| n.to_string()).collect::<Vec<_>>()
    );
}

#[test]
fn a_missing_or_future_date_sorts_as_first_seen() {
    let items = "<item><title>a</title></item><item><pubDate>2099-01-01</pubDate></item><item><pubDate>1970-01-02</pubDate></item>";
    let seen = Wall::from_seconds(1_800_000_000);
    let times: Vec<_> = parse(rss(items))
        .unwrap()
        .entries
        .iter()
        .map(|entry| entry.sort_time(seen))
        .collect();
    assert_eq!(times, [seen, seen, Wall::from_seconds(86_400)]);
}
