use htmlize::escape_attribute as escape;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;
use serene_core::address::Typed;
use serene_core::bot::robots::Rules;
use serene_core::content::opml::{self, Outline};
use serene_core::content::{Content, icon_type, og_image, parse_date};
use serene_core::time::Wall;

use crate::{FEED_URL, atom, parse, rss, seeded};

/// Random bytes alone would never get past the first tag.
fn soup() -> impl Strategy<Value = Vec<u8>> {
    let pieces = "<rss>|<channel>|<item>|</item>|<title>|</title>|<description>|<feed>|<entry>|<content type='xhtml'>|\
        <opml>|<outline xmlUrl=|<![CDATA[|]]>|<!--|-->|<!DOCTYPE a [<!ENTITY a |&a;|&#xD83D;|&|<|>|/>|</|\"|'|=| |é|\
        <script>|<img src=|<a href=|javascript:| onclick=|<table>|<svg>|<math>|<noscript>|<style>|{\"items\":[|{|}|,|:|2026|12|-|Mar";
    let piece = prop_oneof![
        9 => select(pieces.split('|').collect::<Vec<_>>()).prop_map(|piece| piece.as_bytes().to_vec()),
        1 => prop::collection::vec(any::<u8>(), 1..4),
    ];
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

/// Text on one line, with everything that needs escaping.
const WORDS: &str = "[a-zé漢🙂<>&\"'/\\]]{1,8}( [a-z<>&]{1,8}){0,2}";

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_bytes_are_read_without_panic_and_shown_without_scripts(
        start in select(&["", "<rss><channel><item>", "<feed><entry>", "<opml>"][..]),
        soup in soup(),
    ) {
        let (bytes, url) = ([start.as_bytes(), &soup].concat(), FEED_URL.parse().unwrap());
        let text = String::from_utf8_lossy(&soup);
        let _ = (opml::read(&bytes), og_image(&bytes, &url, None), icon_type(&bytes), Rules::parse(&bytes), parse_date(&text));
        let entries = parse(&bytes).map(|feed| feed.entries).unwrap_or_default();
        for content in entries.into_iter().map(|entry| entry.content).chain([Content::new(text, &url)]) {
            for token in html5gum::Tokenizer::new(content.sanitize().as_str()).flatten() {
                if let html5gum::Token::StartTag(tag) = token {
                    prop_assert!(!matches!(&tag.name[..], b"script" | b"style" | b"svg" | b"noscript"));
                    for (name, value) in &tag.attributes {
                        prop_assert!(!name.starts_with(b"on") && !value.starts_with(b"javascript:"));
                    }
                }
            }
        }
    }

    #[test]
    fn a_generated_feed_round_trips_in_every_format(
        posts in prop::collection::vec((WORDS, WORDS, WORDS, 100_000..4_000_000_000_u64), 0..4),
    ) {
        let (mut items, mut entries, mut objects) = (String::new(), String::new(), Vec::new());
        for (n, (id, title, text, seconds)) in posts.iter().enumerate() {
            let date = Wall::from_seconds(seconds.cast_signed());
            let html = format!("<p>{}</p>", escape(text));
            objects.push(json!({"id": id, "url": format!("/{n}"), "title": title, "content_html": html, "date_published": date.to_string()}));
            let sent = httpdate::fmt_http_date(std::time::UNIX_EPOCH + std::time::Duration::from_secs(*seconds));
            let (id, title) = (escape(id), escape(title));
            items += &format!("<item><guid isPermaLink='false'>{id}</guid><link>/{n}</link><title><![CDATA[{title}]]></title>\
                <description><![CDATA[{html}]]></description><pubDate>{sent}</pubDate></item>");
            entries += &format!("<entry><id>{id}</id><link href='/{n}'/><title>{title}</title>\
                <content type='html'>{}</content><published>{date}</published></entry>", escape(&html));
        }
        let read = parse(rss(&items)).unwrap().entries;
        let fields = read.iter().map(|entry| {
            let seconds = entry.published.unwrap().seconds().cast_unsigned();
            (entry.id.clone().unwrap(), entry.title.clone().unwrap(), entry.content.text(), seconds)
        });
        prop_assert_eq!(fields.collect::<Vec<_>>(), posts);
        prop_assert_eq!(&parse(atom(&entries)).unwrap().entries, &read);
        let json = json!({"version": "https://jsonfeed.org/version/1.1", "items": objects});
        prop_assert_eq!(&parse(json.to_string()).unwrap().entries, &read);
    }

    #[test]
    fn opml_round_trips(names in prop::collection::vec((prop::option::of(WORDS), prop::option::of(WORDS)), 0..6)) {
        let outline = |(n, (title, folder))| Outline {
            address: Typed::parse(&format!("https://ann:s%40@a.example/{n}?a&copy=1")).unwrap().address,
            fallback: None,
            title,
            folder,
            site_url: FEED_URL.parse().ok(),
        };
        let feeds: Vec<_> = names.into_iter().enumerate().map(outline).collect();
        let mut read = opml::read(opml::write("<Mine>", &feeds).as_bytes()).unwrap().feeds;
        read.sort_by(|a, b| a.address.cmp(&b.address));
        prop_assert_eq!(read, feeds);
    }
}
