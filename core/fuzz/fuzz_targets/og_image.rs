#![no_main]

use serene_core::content::{icon_type, og_image};

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let url = "https://blog.example/posts/1".parse().unwrap();
    if let Some(image) = og_image(body, &url, Some("text/html")) {
        assert!(matches!(image.scheme(), "http" | "https"));
    }
    icon_type(body);
});
