//! That no shape of content grows past its stated limit.

use proptest::prelude::*;
use proptest::sample::select;
use serene_core::content::limits::{HEADING_MAX_BYTES, sanitized_max_bytes};
use serene_core::content::{Content, FeedError};

use crate::html::content;
use crate::{parse, rss, seeded};

const NOTE: &str = "too long to show in full";

fn shape(most: usize) -> impl Strategy<Value = String> {
    let pieces = "&|\u{a0}|<|>|\"|\n|x|http://a.bc |<p>|</p>|<b title=bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb>|</b>|<a href=x>|</a>|\
        <h1>|<h2>|</h2>|<li>|<ul>|<dd>|<dl>|</dd>|<ruby>|<rt>|<table>|<td>|<tr>|</table>|<caption>|<math>|<mi>|\
        <mfenced>|</math>|<svg></svg>|<img src=i srcset='a, b, c'>|<picture><source srcset=a>|</picture>|\
        <iframe src=f />|<video>|<div xml:base=y/>|<span hidden>|<noscript>|<![CDATA[";
    let piece = select(pieces.split('|').collect::<Vec<_>>());
    prop::collection::vec(piece, 1..most).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(150))]

    /// A shape that multiplies is some markup that is left open, and then a piece that is repeated.
    #[test]
    fn sanitized_content_stays_within_its_limit(
        start in shape(12),
        unit in shape(5),
        base_bytes in select(&[1, 8000][..]),
    ) {
        let html = start + &unit.repeat(3000 / unit.len());
        let base = format!("https://blog.example/{}/p", "x".repeat(base_bytes));
        let content = Content::new(&html, &base.parse().unwrap());
        prop_assert!(content.sanitize().as_str().len() <= sanitized_max_bytes(html.len()));
        prop_assert!(content.text().len() <= 3 * html.len());
    }
}

#[test]
fn a_long_run_of_escapes_is_shown_whole() {
    let code = "a &amp;&amp; b&nbsp;«&lt;".repeat(5000);
    let html = format!("<pre>{code}</pre>");
    assert!(content(&html).sanitize().as_str() == html);
}

#[test]
fn content_that_would_expand_too_far_is_cut_with_a_note() {
    let base = format!("https://blog.example/{}/p", "x".repeat(8000));
    let html = "<a href=a>a</a>".repeat(100);
    let safe = Content::new(&html, &base.parse().unwrap()).sanitize();
    assert!(safe.as_str().starts_with("<a href") && safe.as_str().contains(NOTE));
    assert!(!content(&html).sanitize().as_str().contains(NOTE));
}

#[test]
fn all_but_the_content_fits_a_list() {
    let long = "🙂".repeat(3000);
    let many = |element: &dyn Fn(usize) -> String| (0..200).map(element).collect::<String>();
    let item = format!(
        "<item xml:base='/{}/'><guid>{long}</guid><title>{long}</title><link>a</link>\
         <comments>./b</comments><image>c.png</image>{}{}{}</item>",
        "x".repeat(8000),
        many(&|n| format!("<author>{n}{long}</author>")),
        many(&|n| format!("<category>{n}{long}</category>")),
        many(&|n| format!("<enclosure url='{n}' type='audio/mpeg'/>")),
    );
    let entry = parse(rss(&item)).unwrap().entries.remove(0);
    let files = entry.enclosures.iter().map(|file| file.url.clone());
    let urls = [entry.url, entry.comments, entry.image].map(Option::unwrap);
    let texts = [entry.id, entry.title, entry.author].map(Option::unwrap);
    let all = (urls.into_iter().chain(files).map(String::from))
        .chain(texts)
        .chain(entry.categories);
    let bytes: usize = all.map(|text| text.len()).sum();
    assert!(
        (HEADING_MAX_BYTES / 2..=HEADING_MAX_BYTES).contains(&bytes),
        "{bytes}"
    );
}

#[test]
fn a_small_feed_has_a_small_budget() {
    let item = "<item><description>&lt;img src=blank.gif></description></item>";
    let items = format!(
        "<channel xml:base='/{}/'>{}</channel>",
        "x".repeat(8000),
        item.repeat(1500)
    );
    assert_eq!(parse(rss(&items)), Err(FeedError::TooCostly));
}
