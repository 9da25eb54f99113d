#![no_main]

use serene_core::query::{self, Facts, Field, Query};
use serene_core::time::Wall;

// The input up to its first NUL is the query, and the rest is what every field of an entry holds.
libfuzzer_sys::fuzz_target!(|input: &str| {
    let (text, value) = input.split_once('\0').unwrap_or((input, ""));
    let (mut facts, now) = (Facts::default(), Wall(1_800_000_000_000));
    for field in Field::ALL {
        facts.set(field, [value]);
    }
    (facts.feed, facts.read, facts.starred) = (Some(1), Some(true), Some(false));
    (facts.date, facts.arrived) = (Some(now), Some(now));

    let query = Query::parse(text);
    let matches = query.decide(&facts, now).expect("every fact is known");
    assert!(!(matches && query.contradicts_itself(now)));

    // Spelling each label as it is spelt already changes nothing.
    let renamed = query::rename(text, Field::Label, |name| Some(name.to_owned()));
    let is_valid = |renamed: &String| query.problems().is_empty() && Query::strict(renamed).is_ok();
    if let Some(renamed) = renamed.filter(is_valid) {
        assert_eq!(Query::parse(&renamed).decide(&facts, now), Some(matches));
    }
});
