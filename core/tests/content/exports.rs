//! Other readers' exports, and our own archive.

use std::io::{Cursor, Write};

use proptest::prelude::*;
use serde_json::{Value, json};
use serene_core::content::exports::archive::{FeedSettings, Settings, Writer};
use serene_core::content::exports::{Export, ExportError, Fault, Importer, Item};
use serene_core::content::permalink;
use serene_core::time::Wall;
use zip::write::SimpleFileOptions;

const FEED: &str = "https://blog.example/feed";
const LINK: &str = "https://blog.example/tides";
const WHEN: i64 = 1_772_445_600;

fn read(files: &[&[u8]]) -> Result<Export, ExportError> {
    let mut importer = Importer::default();
    for file in files {
        importer.read("file", Cursor::new(file))?;
    }
    Ok(importer.finish())
}

fn items(export: &Export) -> Vec<Item> {
    export
        .batches
        .iter()
        .flat_map(|batch| batch.items())
        .collect()
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn miniflux_entry(id: u64, status: &str, starred: bool) -> Value {
    json!({"id": id, "status": status, "starred": starred, "hash": "ab".repeat(32), "url": LINK,
        "title": "Tides & café", "published_at": "2026-03-02T10:00:00Z", "content": "<p>Words</p>",
        "feed": {"feed_url": FEED, "checked_at": "2026-03-03T10:00:00.5Z", "username": "ann", "password": "50%"}})
}

/// The same starred entry as each reader exports it, whether that names its feed, and its labels.
fn samples() -> Vec<(String, bool, &'static [&'static str])> {
    let (title, html, link) = ("Tides & café", "<p>Words</p>", json!([{"href": LINK}]));
    let stream = format!("feed/{FEED}");
    let json: [(Value, bool, &[&str]); 8] = [
        (
            json!({"id": "user/me/state/org.freshrss/starred", "items": [{"guid": "1", "title": "Tides &amp; café",
            "published": WHEN, "alternate": link, "content": {"content": html},
            "origin": {"streamId": "feed/7", "feedUrl": FEED},
            "categories": ["user/-/state/com.google/read", "user/-/state/com.google/starred", "user/-/label/Sea", "tag"]}]}),
            true,
            &["Sea"],
        ),
        (
            json!({"items": [{"title": title, "published": WHEN, "updated": 0, "canonical": link, "summary": {"content": html},
            "origin": {"streamId": stream}, "categories": ["user/10/state/com.google/starred", "user/10/label/Sea"]}]}),
            true,
            &["Sea"],
        ),
        (
            json!([{"originId": "1", "title": title, "published": WHEN * 1000, "alternate": link, "summary": {"content": html},
            "origin": {"streamId": stream}, "unread": false, "categories": [{"id": "user/u/category/x", "label": "Folder"}],
            "tags": [{"id": "user/u/tag/global.saved"}, {"id": "user/u/tag/1f", "label": "Sea"}]}]),
            true,
            &["Sea"],
        ),
        (
            json!({"total": 1, "entries": [miniflux_entry(1, "read", true)]}),
            true,
            &[],
        ),
        (
            json!([{"id": 5, "title": title, "author": null, "content": html, "url": LINK,
            "published": "2026-03-02T10:00:00.000000Z", "created_at": "2026-03-04T10:00:00.000000Z"}]),
            false,
            &[],
        ),
        (
            json!({"version": 1, "articles": [{"guid": "SHA1:0", "title": title, "content": html, "link": LINK, "published": 0,
            "updated": "2026-03-02 10:00:00", "marked": 1, "unread": "f", "feed_url": FEED,
            "label_cache": r#"[[-1026, "Sea", "", ""]]"#}]}),
            true,
            &["Sea"],
        ),
        (
            json!({"stories": [{"id": "1", "story_feed_id": 9, "story_title": title, "story_content": html, "story_permalink": LINK,
            "story_timestamp": WHEN.to_string(), "starred": true, "user_tags": ["Sea"]}], "feeds": {"9": {"feed_address": FEED}}}),
            true,
            &["Sea"],
        ),
        (
            json!([{"guid": "1", "url": LINK, "title": title, "pubDate": WHEN, "body": html, "unread": false, "starred": true,
            "feedLink": "https://blog.example/"}]),
            false,
            &[],
        ),
    ];
    let xml = format!(
        "<articles schema-version=\"137\">\n<article><title><![CDATA[{title}]]></title><content><![CDATA[{html}]]></content>\n\
         <link>{LINK}</link><marked>1</marked><published>0</published><updated>2026-03-02 10:00:00</updated>\n\
         <feed_url>{FEED}</feed_url><label_cache>{{\"no-labels\":1}}</label_cache></article></articles>"
    );
    let json = json.map(|(file, has_feed, labels)| (format!("{file:#}"), has_feed, labels));
    json.into_iter().chain([(xml, true, &[][..])]).collect()
}

const CHANNELS: &str = "Kanaal-ID,Kanaal-URL,Kanaaltitel\n\
    UCabcdefghijklmnopqrstuv,http://www.youtube.com/channel/UCabcdefghijklmnopqrstuv,\"Café, tea\"\n\n";

#[test]
fn every_reader_s_star_becomes_the_same_entry_and_subscribes_to_nothing() {
    for (file, has_feed, labels) in samples() {
        let export = read(&[file.as_bytes()]).expect(&file);
        let [item] = &items(&export)[..] else {
            panic!("{file}")
        };
        assert_eq!(item.entry.title.as_deref(), Some("Tides & café"), "{file}");
        assert_eq!(item.entry.url.as_ref().unwrap().as_str(), LINK, "{file}");
        assert_eq!(
            item.entry.published,
            Some(Wall::from_seconds(WHEN)),
            "{file}"
        );
        assert_eq!(item.entry.content.text(), "Words", "{file}");
        assert!(item.starred && item.read != Some(false), "{file}");
        assert_eq!(item.labels, labels, "{file}");
        let feed = export.origins[item.origin]
            .address
            .as_ref()
            .map(ToString::to_string);
        assert_eq!(feed.as_deref(), has_feed.then_some(FEED), "{file}");
        assert!(
            export.feeds.is_empty() && export.omissions.is_empty(),
            "{file}"
        );
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    for file in samples()
        .into_iter()
        .map(|(file, ..)| file)
        .chain([CHANNELS.into()])
    {
        let (clean, marked) = (read(&[file.as_bytes()]), format!("\u{feff}{file}"));
        for saved in [
            marked.clone().into_bytes(),
            file.replace('\n', "\r").into_bytes(),
            file.replace('\n', "\r\n").into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            zip(&[
                ("a/b.txt", marked.as_bytes()),
                ("__MACOSX/a/._b.txt", b"\0"),
            ]),
        ] {
            assert_eq!(read(&[&saved]), clean, "{file}");
        }
    }
}

#[test]
fn youtube_s_channels_become_feeds_whatever_the_language_of_the_table() {
    for table in [
        CHANNELS.to_owned(),
        "Café, tea\thttp://www.youtube.com/channel/x\tUCabcdefghijklmnopqrstuv".into(),
        CHANNELS.replace(",h", ";h").replace(",\"", ";\""),
    ] {
        let [feed] = &read(&[table.as_bytes()]).unwrap().feeds[..] else {
            panic!("{table}")
        };
        let address =
            "https://www.youtube.com/feeds/videos.xml?channel_id=UCabcdefghijklmnopqrstuv";
        assert_eq!(
            (feed.address.to_string(), feed.title.as_deref()),
            (address.into(), Some("Café, tea"))
        );
    }
}

#[test]
fn freshrss_s_file_of_stars_also_holds_entries_that_are_only_labelled() {
    let item = |tags: &[&str]| json!({"guid": "1", "title": "T", "categories": tags});
    let file = json!({"id": "user/me/state/org.freshrss/starred", "items": [item(&["user/-/label/Sea"]), item(&[])]});
    let export = read(&[file.to_string().as_bytes()]).unwrap();
    assert_eq!(
        Vec::from_iter(items(&export).iter().map(|item| item.starred)),
        [false, true]
    );
}

#[test]
fn settings_come_along_or_are_named_and_a_scraper_is_no_feed() {
    let opml = br#"<opml><body><outline text="News" frss:opmlUrl="https://a.example/list">
        <outline xmlUrl="https://a.example/" m:disabled="true" m:hideGlobally="true" m:blocklistRules="(?i)ad"/>
        <outline xmlUrl="https://b.example/" frss:cssFullContent="main" frss:CURLOPT_COOKIE="secret"/>
        <outline text="Shop" type="HTML+XPath" xmlUrl="https://c.example/"/></outline></body></opml>"#;
    let export = read(&[opml]).unwrap();
    let flags = export
        .feeds
        .iter()
        .map(|feed| (feed.paused, feed.keep_out_of_unread, feed.full_text));
    assert_eq!(
        Vec::from_iter(flags),
        [(true, true, false), (false, false, true)]
    );
    assert_eq!(
        export.own.rules[0].feed.as_ref().unwrap().as_str(),
        "https://a.example/"
    );
    assert_eq!(
        Vec::from_iter(export.omissions.lacking.keys()),
        ["CURLOPT_COOKIE", "opmlUrl"]
    );
    assert_eq!(export.omissions.skipped[0].what, "line 4 (Shop)");
}

#[test]
fn other_readers_rules_are_put_in_our_language_or_named() {
    let rules = |attributes: &str| {
        let opml = format!("<opml><body><outline xmlUrl='{FEED}' {attributes}/></body></opml>");
        let export = read(&[opml.as_bytes()]).unwrap();
        let rules = export
            .own
            .rules
            .iter()
            .map(|rule| format!("{} {}", rule.then, rule.query));
        (
            Vec::from_iter(rules).join("\n"),
            export.omissions.skipped_count,
        )
    };
    for (attributes, expected, skipped) in [
        (
            "m:blocklistRules='(?i)a/b'",
            r"hide title:/a\/b/ OR url:/a\/b/ OR author:/a\/b/ OR category:/a\/b/",
            0,
        ),
        (
            "m:blockFilterEntryRules='EntryTitle=A=b&#xA;EntryTag=(&#xA;EntryDate=future'",
            "hide title:/(?-i)A=b/",
            2,
        ),
        (
            "m:keeplistRules='unused' m:keepFilterEntryRules='EntryAuthor=(?i)ann&#xA;EntryDate=after:2026-01-01'",
            "hide -(author:/ann/ OR after:2026-01-01)",
            0,
        ),
        (
            r#"f:filtersActionRead='intitle:"a b" -author:c OR (#d+e !/F/)&#xA;f:3'"#,
            "read title:/a b/ -author:/c/ OR (category:/^d e$/ -(title:/(?-i)F/ OR text:/(?-i)F/))",
            1,
        ),
    ] {
        assert_eq!(rules(attributes), (expected.to_owned(), skipped));
    }

    let lines = "EntryDate=after:2026-01-01&#xA;".repeat(5000);
    let (blocking, skipped) = rules(&format!("m:blockFilterEntryRules='{lines}'"));
    assert_eq!((blocking.lines().count(), skipped), (500, 1));
    let keeping = rules(&format!("m:keepFilterEntryRules='{lines}'"));
    assert_eq!(keeping, (String::new(), 1));
}

#[test]
fn s2_a_title_that_is_only_the_address_is_dropped() {
    let file = b"<opml><body><outline text='https://ann:secret@a.example' xmlUrl='https://ann:secret@a.example'/>\
        <outline text='Re: b.example' xmlUrl='https://b.example/'/></body></opml>";
    let titles = read(&[file])
        .unwrap()
        .feeds
        .into_iter()
        .map(|feed| feed.title);
    assert_eq!(Vec::from_iter(titles), [None, Some("Re: b.example".into())]);
}

#[test]
fn all_else_is_read_only_if_miniflux_s_list_of_unread_entries_is_whole() {
    let opml = format!("<opml><body><outline xmlUrl='{FEED}'/></body></opml>");
    let page = |total: u64, id, starred| {
        json!({"total": total, "entries": [miniflux_entry(id, "unread", starred)]}).to_string()
    };
    let feed = |pages: String| {
        read(&[pages.as_bytes(), opml.as_bytes()])
            .unwrap()
            .feeds
            .remove(0)
    };
    let checked = Some(Wall::from_seconds(WHEN + 86_400));
    assert_eq!(
        feed(page(2, 1, false) + &page(1, 2, false))
            .read_before
            .map(Wall::seconds),
        checked.map(Wall::seconds)
    );
    assert_eq!(feed(page(2, 1, false)).read_before, None);
    let stars_only = feed(page(1, 1, true));
    assert_eq!(stars_only.read_before, None);
    assert_eq!(
        stars_only.address.expose().as_str(),
        "https://ann:50%25@blog.example/feed"
    );
}

#[test]
fn images_no_longer_point_at_miniflux_s_proxy() {
    let mut entry = miniflux_entry(1, "read", true);
    let proxied = format!(
        "https://old.example/proxy/{}=/aHR0cHM6Ly9hLmV4YW1wbGUvYS5wbmc=",
        "a".repeat(43)
    );
    entry["content"] = format!("<img src=\"{proxied}\">").into();
    let export = read(&[json!([entry]).to_string().as_bytes()]).unwrap();
    assert_eq!(
        items(&export)[0].entry.image.as_ref().unwrap().as_str(),
        "https://a.example/a.png"
    );
}

#[test]
fn what_cannot_be_imported_is_refused_by_its_cause() {
    let (stars, ..) = samples().remove(0);
    let packed = zip(&[("starred.json", stars.as_bytes())]);
    let mut flipped = packed.clone();
    flipped[90] ^= 1;
    let mut bomb = packed.clone();
    let directory = bomb
        .windows(4)
        .position(|bytes| bytes == b"PK\x01\x02")
        .unwrap();
    bomb[directory + 24..][..4].copy_from_slice(&(600_u32 << 20).to_le_bytes());
    let endless = format!("[\"{}", "a".repeat(17 << 20));
    let cases: [(&[u8], &str); 11] = [
        (b" \n", "is empty"),
        (b"{\"a\": 1}", "not an OPML file"),
        (b"[1, 2]", "not an OPML file"),
        (&zip(&[("a.txt", b"hello")]), "not an OPML file"),
        (
            br#"{"version": "https://jsonfeed.org/version/1", "items": []}"#,
            "is a feed",
        ),
        (&stars.as_bytes()[..200], "ends early"),
        (b"[{\"title\": \"caf\xe9\"}]", "not in UTF-8"),
        (&packed[..packed.len() - 30], "damaged"),
        (&flipped, "starred.json in file: the file is damaged"),
        (&bomb, "limit of 512 MiB"),
        (endless.as_bytes(), "limit of 16 MiB"),
    ];
    for (file, cause) in cases {
        let error = read(&[file]).expect_err(cause).to_string();
        assert!(error.contains(cause), "{error} lacks {cause}");
    }
    assert_eq!(read(&[b"\x1f\x8b\x08"]).unwrap_err().fault, Fault::Gzip);
}

#[test]
fn our_archive_reads_back_the_same() {
    let (stars, ..) = samples().remove(0);
    let source = read(&[stars.as_bytes()]).unwrap();
    let mut starred = items(&source).remove(0);
    starred.entry.title = Some("<b>&amp;</b> \"so\"".into());
    starred.entry.categories = vec!["user/-/state/com.google/starred".into()];
    starred.id_hash = Some([7; 32]);
    let plain = Item {
        starred: false,
        read: Some(false),
        labels: Vec::new(),
        ..starred.clone()
    };
    let feed = FeedSettings {
        url: FEED.parse().unwrap(),
        paused: true,
        keep_out_of_unread: false,
        full_text: true,
    };
    let settings = Settings {
        feeds: vec![feed],
        labels: vec!["Empty".into()],
        ..Settings::default()
    };
    let opml = format!("<opml><body><outline text='Blog' xmlUrl='{FEED}'/></body></opml>");
    let mut writer = Writer::new(Vec::new(), &opml, &settings).unwrap();
    let entries = [starred, plain];
    writer
        .entries(
            &entries
                .clone()
                .map(|item| (source.origins[0].clone(), item)),
        )
        .unwrap();
    let copy = read(&[&writer.finish(0).unwrap()]).unwrap();
    assert_eq!(
        (items(&copy), &copy.origins),
        (entries.to_vec(), &source.origins)
    );
    let [feed] = &copy.feeds[..] else {
        panic!("{:?}", copy.feeds)
    };
    assert!(feed.paused && feed.full_text && feed.title.is_some() && copy.omissions.is_empty());
    assert_eq!(copy.own.labels, ["Empty"]);
}

#[test]
fn a_permalink_drops_only_what_does_not_name_the_article() {
    let of = |link: &str| permalink(&link.parse().unwrap());
    let plain = of("https://blog.example/a?p=1&q=2");
    assert_eq!(
        of("http://www.blog.example/a/?q=2&UTM_source=x&p=1&fbclid=y&ref=rss#xtor=RSS-1"),
        plain
    );
    for other in [
        "?p=2&q=2",
        "?p=1&q=2#second",
        "?p=1&q=2&ref=main",
        "/b?p=1&q=2",
    ] {
        assert_ne!(of(&format!("https://blog.example/a{other}")), plain);
    }
}

proptest! {
    #![proptest_config(super::seeded(200))]

    #[test]
    fn no_damage_makes_a_reader_panic(sample in 0..9_usize, at: prop::sample::Index, byte: u8, is_zipped: bool) {
        let mut file = samples().remove(sample).0.into_bytes();
        if is_zipped {
            file = zip(&[("a", &file)]);
        }
        *at.get_mut(&mut file) = byte;
        if let Ok(export) = read(&[&file]) {
            prop_assert_eq!(items(&export).len() as u64, export.entries);
        }
    }
}
