#![no_main]

use serene_core::content::opml;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Ok(list) = opml::read(file) {
        let again = opml::read(opml::write("Feeds", &list.feeds).as_bytes()).unwrap();
        assert_eq!(again.feeds.len(), list.feeds.len());
        for feed in &list.feeds {
            let same = |other: &opml::Outline| {
                (&other.title, &other.folder) == (&feed.title, &feed.folder)
            };
            assert!(again.feeds.iter().any(same), "{feed:?}");
        }
    }
});
