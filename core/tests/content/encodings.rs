use encoding_rs::{
    BIG5, EUC_JP, Encoding, GBK, ISO_2022_JP, ISO_8859_2, KOI8_R, SHIFT_JIS, UTF_8, WINDOWS_1251,
    WINDOWS_1252,
};
use serde_json::json;
use serene_core::content::{Feed, FeedError, Warning, parse_feed};

use crate::expect::check;
use crate::{FEED_URL, parse, rss};

const RUSSIAN: &str = "Новости нашего сада: первые цветы";
const JAPANESE: &str = "新しい記事を公開しました";
const FRENCH: &str = "Crème brûlée à l’été";
const POLISH: &str = "Zażółć gęślą jaźń";

/// A feed's title, its encoding, the header's label and the declaration's.
type Labelled = (&'static str, &'static Encoding, &'static str, &'static str);

fn read((title, actual, sent, declared): Labelled) -> Result<Feed, FeedError> {
    let feed = rss(&format!("<title>{title}</title>"));
    let xml = format!("<?xml version='1.0' encoding='{declared}'?>{feed}");
    let header = format!("text/xml; Charset={sent}");
    let url = FEED_URL.parse().unwrap();
    parse_feed(&actual.encode(&xml).0, &url, Some(&header))
}

#[track_caller]
fn check_titles(cases: &[Labelled]) {
    for &case in cases {
        let expected = json!({"title": case.0, "warnings": []});
        check(&format!("{case:?}"), read(case), &expected);
    }
}

#[test]
fn a_label_is_believed() {
    check_titles(&[
        (RUSSIAN, WINDOWS_1251, "", "windows-1251"),
        (RUSSIAN, WINDOWS_1251, "\"windows-1251\"", "cp1251"),
        (JAPANESE, SHIFT_JIS, "", "Shift_JIS"),
        (JAPANESE, ISO_2022_JP, "", "ISO-2022-JP"),
        ("今天的天氣很好", BIG5, "big5", "no-such-encoding"),
        (FRENCH, WINDOWS_1252, "us-ascii", ""),
        (RUSSIAN, UTF_8, "", "utf-16"),
    ]);
}

#[test]
fn the_bytes_settle_labels_that_are_missing_or_disagree() {
    check_titles(&[
        (RUSSIAN, UTF_8, "", ""),
        (RUSSIAN, WINDOWS_1251, "", ""),
        (FRENCH, WINDOWS_1252, "", ""),
        (JAPANESE, EUC_JP, "", ""),
        (RUSSIAN, WINDOWS_1251, "utf-8", "windows-1251"),
        (RUSSIAN, WINDOWS_1251, "iso-8859-1", "cp1251"),
        (RUSSIAN, WINDOWS_1251, "windows-1251", "koi8-r"),
        (RUSSIAN, KOI8_R, "windows-1251", "KOI8-R"),
        (RUSSIAN, KOI8_R, "koi8-r", "iso-8859-1"),
        (JAPANESE, EUC_JP, "euc-jp", "utf-8"),
        (JAPANESE, ISO_2022_JP, "utf-8", "ISO-2022-JP"),
        ("今天的天气很好，我们一起去公园散步", GBK, "utf-8", "gb2312"),
        (POLISH, ISO_8859_2, "iso-8859-1", "iso-8859-2"),
        (POLISH, ISO_8859_2, "iso-8859-2", "iso-8859-1"),
        (FRENCH, UTF_8, "iso-8859-1", "utf-8"),
        (FRENCH, WINDOWS_1252, "iso-8859-1", "utf-8"),
    ]);
}

#[test]
fn bytes_that_do_not_fit_are_replaced_and_reported() {
    let feed = read(("Café noir", WINDOWS_1252, "utf-8", "utf-8")).unwrap();
    assert_eq!(feed.title.as_deref(), Some("Caf\u{fffd} noir"));
    assert_eq!(feed.warnings, [Warning::Encoding].into());
}

#[test]
fn a_byte_order_mark_beats_any_label() {
    let feed = rss("<title>Blåbær 🫐</title>");
    let xml = format!("\u{feff}<?xml version='1.0' encoding='koi8-r'?>{feed}");
    let utf16 = [u16::to_le_bytes, u16::to_be_bytes]
        .map(|order| xml.encode_utf16().flat_map(order).collect::<Vec<u8>>());
    for bytes in [xml.as_bytes(), &utf16[0], &utf16[1]] {
        check("marked", parse(bytes), &json!({"title": "Blåbær 🫐"}));
    }
}

#[test]
fn a_label_inside_an_entry_is_not_the_feeds() {
    let pasted = "<?xml encoding='koi8-r'?><meta charset='koi8-r'>";
    let item =
        format!("<item><title>é</title><description><![CDATA[{pasted}]]></description></item>");
    let xml = format!("<?xml version='1.0'?>{}", rss(&item));
    check("pasted", parse(xml), &json!({"entries": [{"title": "é"}]}));
}

#[test]
fn a_page_names_its_feeds_in_its_own_encoding() {
    let page = "<html><META charset=koi8-r><link rel=feed href=/a title=Сад>";
    let Err(FeedError::WebPage(links)) = parse(KOI8_R.encode(page).0) else {
        panic!("not taken for a page")
    };
    assert_eq!(links[0].title.as_deref(), Some("Сад"));
}
