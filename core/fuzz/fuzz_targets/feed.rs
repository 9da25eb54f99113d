#![no_main]

use std::convert::Infallible;

use serene_core::content::{Match, match_entries, parse_feed};

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let url = "https://blog.example/news/feed".parse().unwrap();
    let Ok(feed) = parse_feed(body, &url, None) else {
        return;
    };
    for entry in &feed.entries {
        assert!(!entry.content.sanitize().as_str().contains("<script"));
        assert!(entry.content.excerpt(20).chars().count() <= 20);
        assert!(
            !entry
                .title
                .as_deref()
                .unwrap_or_default()
                .contains(char::is_control)
        );
    }

    // Once a response is stored, the same response changes nothing.
    let Ok(first) = match_entries::<(), Infallible>(&feed.entries, |_| Ok(Vec::new()));
    let stored = |key| {
        let new = first
            .iter()
            .filter(|seen| seen.key == key && seen.verdict == Match::New);
        Ok::<_, Infallible>(new.map(|seen| ((), seen.mark)).collect())
    };
    let Ok(second) = match_entries(&feed.entries, stored);
    assert!(
        second
            .iter()
            .all(|seen| matches!(seen.verdict, Match::Unchanged(()) | Match::Repeated))
    );
});
