use serene_core::bot::policy::{FEED_MAX_BYTES, FEED_MAX_DEPTH, FEED_MAX_ENTRIES};
use serene_core::content::FeedError;

use crate::{parse, rss};

#[test]
fn size() {
    assert_eq!(parse(vec![0; FEED_MAX_BYTES + 1]), Err(FeedError::TooLarge));
}

#[test]
fn entries() {
    let feed = |count| parse(rss(&"<item><guid>1</guid></item>".repeat(count)));
    assert_eq!(
        feed(FEED_MAX_ENTRIES).unwrap().entries.len(),
        FEED_MAX_ENTRIES
    );
    let error = feed(FEED_MAX_ENTRIES + 1).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the feed has more than the limit of 50,000 entries"
    );
}

#[test]
fn depth() {
    for name in ["div", "x:y", "media:group"] {
        let nested = |depth: usize| {
            format!("<{name}>").repeat(depth - 3) + &format!("</{name}>").repeat(depth - 3)
        };
        let feed = |depth| {
            parse(rss(&format!(
                "<item><guid>1</guid>{}</item>",
                nested(depth)
            )))
        };
        assert!(feed(FEED_MAX_DEPTH).is_ok(), "{name}");
        assert_eq!(feed(FEED_MAX_DEPTH + 1), Err(FeedError::TooDeep), "{name}");
    }
    assert_eq!(
        parse(rss(&"<channel>".repeat(100_000))),
        Err(FeedError::TooDeep)
    );
    assert_eq!(
        parse("{\"a\":".to_owned() + &"[".repeat(100_000)),
        Err(FeedError::TooDeep)
    );
}

#[test]
fn html_that_needs_no_end_tags_is_not_nesting() {
    let feed = parse(rss(&format!(
        "<item><description>{}</description></item>",
        "<p>a<br>".repeat(1000)
    )));
    assert_eq!(
        feed.unwrap().entries[0].content.text(),
        ["a"; 1000].join(" ")
    );
}

fn titled(definitions: &str, title: &str) -> Result<Option<String>, FeedError> {
    let feed = parse(format!(
        "<!DOCTYPE rss [{definitions}]>{}",
        rss(&format!("<title>{title}</title>"))
    ));
    Ok(feed?.title)
}

#[test]
fn entities_neither_multiply_nor_reach_outside() {
    let level = |n| format!("<!ENTITY e{n} \"{}\">", format!("&e{};", n - 1).repeat(10));
    let laughs = "<!ENTITY e0 'lol'>".to_owned() + &(1..10).map(level).collect::<String>();
    assert!(titled(&laughs, "&e9;").unwrap().unwrap().len() < 1024);

    let wide = format!("<!ENTITY a '{}'>", "a".repeat(1000));
    assert_eq!(
        titled(&wide, &"&a;".repeat(100_000)),
        Err(FeedError::TooCostly)
    );

    let external = "<!ENTITY x SYSTEM 'Cargo.toml'><!ENTITY % y SYSTEM 'Cargo.toml'>%y;";
    assert_eq!(titled(external, "&x;").unwrap().as_deref(), Some("&x;"));
}

#[test]
fn a_long_base_cannot_multiply_the_feed() {
    let entries = "<entry><link href='?://'/></entry>".repeat(20_000);
    let feed = format!("<feed xml:base='/{}'>{entries}</feed>", "a".repeat(8000));
    assert_eq!(parse(feed), Err(FeedError::TooCostly));
}

#[test]
fn a_host_too_long_to_exist_is_no_link() {
    let feed = parse(rss(&format!("<link>http://{}/</link>", "漢".repeat(900))));
    assert_eq!(feed.unwrap().site_url, None);
}

#[test]
fn repairs_cannot_take_quadratic_time() {
    let unclosed = rss(&"<a>x<!--</a>".repeat(200).replace('x', &" ".repeat(10_000)));
    assert_eq!(parse(unclosed), Err(FeedError::TooCostly));
}
