//! The snippets that the page offers publishers. The tests hold each to what the page says of it.

pub const BLOCK: &str = "User-agent: SereneReader\nDisallow: /";
pub const FEED_ONLY: &str = "User-agent: SereneReader\nAllow: /feed.xml\nDisallow: /";
pub const SPACED_OUT: &str = "User-agent: SereneReader\nCrawl-delay: 30\nDisallow: /drafts/";
pub const LESS_OFTEN: &str = "Cache-Control: max-age=21600";
/// What [`LESS_OFTEN`] asks for.
pub const LESS_OFTEN_WAIT: std::time::Duration = std::time::Duration::from_hours(6);

#[cfg(test)]
mod tests {
    use serene_core::bot::http::Head;
    use serene_core::bot::lane::Kind;
    use serene_core::bot::robots::Rules;
    use serene_core::time::Wall;

    use super::*;

    #[test]
    fn each_snippet_does_what_the_page_says_and_the_manual_has_it_too() {
        for (snippet, expected) in [
            (BLOCK, [false, false, false]),
            (FEED_ONLY, [true, false, false]),
            (SPACED_OUT, [true, true, false]),
        ] {
            let file = format!("User-agent: *\nDisallow: /drafts/\n\n{snippet}");
            let rules = Rules::parse(file.as_bytes());
            let requests = [
                (Kind::Feed, "https://blog.example/feed.xml"),
                (Kind::Page, "https://blog.example/post"),
                (Kind::Page, "https://blog.example/drafts/post"),
            ];
            let allowed = requests.map(|(kind, url)| rules.allows(kind, &url.parse().unwrap()));
            let is_delayed = rules.crawl_delay(Kind::Feed).is_some();
            assert_eq!((allowed, is_delayed), (expected, snippet == SPACED_OUT));
        }
        let head = Head {
            cache_control: LESS_OFTEN.strip_prefix("Cache-Control: ").map(Into::into),
            ..Head::default()
        };
        assert_eq!(head.freshness(Wall(0)), Some(LESS_OFTEN_WAIT));

        let manual = include_str!("../../../../docs/operations.md");
        for snippet in [BLOCK, FEED_ONLY, SPACED_OUT, LESS_OFTEN] {
            assert!(manual.contains(&snippet.replace('\n', "<br>")), "{snippet}");
        }
    }
}
