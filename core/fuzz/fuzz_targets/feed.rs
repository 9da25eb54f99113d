#![no_main]

use serene_core::content::{Match, identify, match_identities, parse_feed};

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let url = "https://blog.example/news/feed".parse().unwrap();
    let Ok(feed) = serene_fuzz::in_linear_time(body.len(), || parse_feed(body, &url, None)) else {
        return;
    };
    for entry in &feed.entries {
        // Escaping makes five bytes of one, and an attached picture repeats the base.
        serene_fuzz::show(&entry.content, 5 * body.len() + (512 << 10));
        assert!(
            !entry
                .title
                .as_deref()
                .unwrap_or_default()
                .contains(char::is_control)
        );
    }

    // Once a response is stored, the same response changes nothing.
    let offered = identify(&feed.entries);
    let first = offered.iter().zip(match_identities(&offered, &[]));
    let new = first.filter(|(_, verdict)| *verdict == Match::New);
    let stored = Vec::from_iter(new.map(|(identity, _)| *identity));
    for verdict in match_identities(&offered, &stored) {
        assert!(matches!(verdict, Match::Unchanged(_) | Match::Repeated));
    }
});
