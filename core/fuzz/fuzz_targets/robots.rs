#![no_main]

use serene_core::bot::lane::Kind;
use serene_core::bot::policy::CRAWL_DELAY_MAX;
use serene_core::bot::robots::Rules;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let rules = Rules::parse(file);
    // The last line doubles as the path, so that it mutates along with the rules.
    let path = file
        .rsplit(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    if let Ok(url) = format!("https://blog.example/{}", String::from_utf8_lossy(path)).parse() {
        assert!(rules.allows(Kind::Feed, &url) || !rules.allows(Kind::Page, &url));
    }
    assert!(rules.crawl_delay(Kind::Page) <= Some(CRAWL_DELAY_MAX));
});
