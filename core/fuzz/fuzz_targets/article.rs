#![no_main]

use serene_core::content::article::extract;

libfuzzer_sys::fuzz_target!(
    // The fuzzer's own hook would stop at the library's panics, which `extract` catches.
    init: drop(std::panic::take_hook()),
    |page: &[u8]| {
        let url = "https://blog.example/post".parse().unwrap();
        if let Ok(article) = serene_fuzz::in_linear_time(page.len(), || extract(page, &url, None)) {
            serene_fuzz::show(&article.content, article.content.bytes());
        }
    }
);
