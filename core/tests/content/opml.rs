use serene_core::content::opml::{self, OpmlError};

use crate::{cases, file, rss};

/// Each feed as `folder|title|address`.
fn feeds(outlines: &str) -> Vec<String> {
    let list = opml::read(format!("<opml><body>{outlines}</body></opml>").as_bytes()).unwrap();
    let describe = |feed: opml::Outline| {
        format!(
            "{}|{}|{}",
            feed.folder.unwrap_or_default(),
            feed.title.unwrap_or_default(),
            feed.address
        )
    };
    list.feeds.into_iter().map(describe).collect()
}

#[test]
fn the_cases() {
    for case in cases("opml") {
        let list = opml::read(&file("opml", case["file"].as_str().unwrap())).unwrap();
        let urls: Vec<_> = list
            .feeds
            .iter()
            .map(|feed| feed.address.to_string())
            .collect();
        assert_eq!(
            serde_json::json!(urls),
            case["expect_urls"],
            "{}",
            case["name"]
        );
    }
}

#[test]
fn outlines_as_readers_export_them() {
    for (outline, expected) in [
        (
            r#"<outline text="The "Best" Blog" xmlUrl="http://a.example/"/>"#,
            r#"|The "Best" Blog|"#,
        ),
        (
            r#"<outline text="12" records" xmlUrl="http://a.example/"/>"#,
            r#"|12" records|"#,
        ),
        (
            r#"<outline text="a <b> c" description="<a href="/x">y</a>" xmlUrl="http://a.example/"/>"#,
            "|a <b> c|",
        ),
        (
            r#"<outline text='Caf&eacute;'xmlUrl=' feed://a.example/ '/>"#,
            "|Café|",
        ),
        (r#"<OUTLINE TITLE=A XMLURL=http://a.example/ />"#, "|A|"),
        (
            r#"<outline type="rss" url="http://a.example/" category="/News,/Other"/>"#,
            "News||",
        ),
        (
            r#"<outline text="A"><outline><outline title="B"><outline xmlUrl="http://a.example/"/></outline></outline></outline>"#,
            "A / B||",
        ),
        (
            r#"<outline text="A" xmlUrl=""><outline xmlUrl="http://a.example/"></outline></outline>"#,
            "A||",
        ),
        (
            r#"<outline xmlUrl="http://a.example/"/><outline text="A"><outline xmlUrl="http://a.example/"/></outline>"#,
            "A||",
        ),
        (
            r#"<outline text="A" xmlUrl="http://a.example/"><!-- <outline xmlUrl="http://no.example/"/> -->"#,
            "|A|",
        ),
    ] {
        let found = feeds(&format!(
            r#"{outline}<outline xmlUrl="http://z.example/?a&amp;amp;b"/>"#
        ));
        assert_eq!(
            found,
            [
                &format!("{expected}http://a.example/"),
                "||http://z.example/?a&b"
            ],
            "{outline}"
        );
    }
}

#[test]
fn outlines_that_are_never_closed_do_not_nest() {
    let outlines: String = (0..1000)
        .map(|n| format!("<outline xmlUrl='http://a.example/{n}'>"))
        .collect();
    assert_eq!(feeds(&outlines).len(), 1000);
}

#[test]
fn an_address_needs_a_host_but_no_scheme() {
    let outlines = ["/feed", "../feed", "none", "a.example/feed", "//b.example/"]
        .map(|address| format!("<outline xmlUrl='{address}'/>"));
    assert_eq!(
        feeds(&outlines.concat()),
        ["||https://a.example/feed", "||https://b.example/"]
    );
}

#[test]
fn long_credentials_survive_an_export() {
    let file = format!(
        "<opml><outline xmlUrl='https://{}@a.example/'/></opml>",
        "é".repeat(300)
    );
    let feeds = opml::read(file.as_bytes()).unwrap().feeds;
    assert_eq!(feeds.len(), 1);
    assert_eq!(
        opml::read(opml::write("", &feeds).as_bytes())
            .unwrap()
            .feeds,
        feeds
    );
}

#[test]
fn what_is_skipped_says_where_and_why() {
    let file = "<opml><body>\n<outline text='A' xmlUrl='ftp://a.example/'/>\n<outline text='B' htmlUrl='http://b.example/'/>
        <outline xmlUrl='http://c.example'/>\n<outline text='http://ann:secret@c' xmlUrl='HTTP://C.example:80/#a'/><outline xmlUrl='http://d.exa";
    let list = opml::read(file.as_bytes()).unwrap();
    let skipped: Vec<_> = list
        .skipped
        .iter()
        .map(|s| format!("{} {:?}: {}", s.line, s.title, s.reason))
        .collect();
    assert_eq!(
        skipped,
        [
            "2 Some(\"A\"): only http and https addresses can be fetched, not ftp",
            "3 Some(\"B\"): it names a site but no feed",
            "5 None: the same feed is listed earlier in the file",
        ]
    );
    assert_eq!((list.feeds.len(), list.complete), (1, false));
}

#[test]
fn a_legacy_encoding_is_read_and_a_false_declaration_is_reported() {
    let list =
        b"<opml><body><outline text='Caf\xe9 cr\xe8me' xmlUrl='http://a.example/'/></body></opml>";
    for (declaration, title, garbled) in [
        ("", "Café crème", false),
        ("<?xml encoding='ISO-8859-1'?>", "Café crème", false),
        ("<?xml encoding='UTF-8'?>", "Caf\u{fffd} cr\u{fffd}me", true),
    ] {
        let read = opml::read(&[declaration.as_bytes(), list].concat()).unwrap();
        assert_eq!(
            (read.feeds[0].title.as_deref(), read.garbled),
            (Some(title), garbled)
        );
    }
}

#[test]
fn other_files_are_refused() {
    assert_eq!(opml::read(b""), Err(OpmlError::NotOpml));
    assert_eq!(opml::read(b"<html><body>"), Err(OpmlError::NotOpml));
    assert_eq!(opml::read(rss("").as_bytes()), Err(OpmlError::Feed));
    assert_eq!(
        opml::read(format!("<opml>{}", "<outline>".repeat(300)).as_bytes()),
        Err(OpmlError::TooDeep)
    );
}

#[test]
fn a_category_is_a_folder_and_a_comment_is_no_feed() {
    let file = "<opml><body><outline xmlUrl='https://a.example/1' category='Science, Sea'/>\
        <outline isComment='true' text='Old'><outline xmlUrl='https://a.example/2'/></outline>\
        <outline isComment='false' xmlUrl='https://a.example/3'/></body></opml>";
    let list = opml::read(file.as_bytes()).unwrap();
    let folders = Vec::from_iter(list.feeds.iter().map(|feed| feed.folder.as_deref()));
    assert_eq!(folders, [Some("Science"), None]);
    assert_eq!(list.skipped[0].reason, opml::SkipReason::Comment);
}

#[test]
fn an_outermost_folder_s_name_is_cut_to_the_limit() {
    let name = "海".repeat(900);
    for outline in [
        format!("<outline text='{name}'><outline xmlUrl='http://a.example/'/></outline>"),
        format!("<outline category='{name}' xmlUrl='http://a.example/'/>"),
    ] {
        let expected = "海".repeat(170) + "||http://a.example/";
        assert_eq!(feeds(&outline), [expected]);
    }
}
