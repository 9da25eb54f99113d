use serene_core::time::Wall;

use crate::{parse, rss};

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
