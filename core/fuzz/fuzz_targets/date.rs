#![no_main]

use serene_core::content::parse_date;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(date) = parse_date(text).filter(|date| date.seconds() >= 0) {
        let printed = date.to_string();
        assert_eq!(
            parse_date(&printed).map(|again| again.to_string()),
            Some(printed)
        );
    }
});
