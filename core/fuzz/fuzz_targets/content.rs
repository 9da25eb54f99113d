#![no_main]

use serene_core::content::Content;

/// Long enough for quadratic work to stand out.
const BYTES: usize = 256 << 10;

// The input up to its first NUL is written once, and the rest is repeated.
libfuzzer_sys::fuzz_target!(|input: &str| {
    let (start, unit) = input.split_once('\0').unwrap_or(("", input));
    let html = start.to_owned() + &unit.repeat(BYTES / unit.len().max(1));
    let base = format!(
        "https://blog.example/{}/p",
        "x".repeat(input.len() % 2 * 8000)
    );
    serene_fuzz::show(&Content::new(&html, &base.parse().unwrap()), html.len());
});
