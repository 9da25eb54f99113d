use std::time::Duration;

use serde_json::json;
use serene_core::content::Warning;

use crate::expect::check;
use crate::{parse, rss};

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
