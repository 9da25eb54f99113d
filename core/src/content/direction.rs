//! Which way text runs.

use serde::{Deserialize, Serialize};

use super::text::is_one_of;

/// Languages that are written from right to left unless their tag names another script.
const RTL_LANGUAGES: [&str; 19] = [
    "ar", "ara", "arz", "azb", "ckb", "dv", "fa", "fas", "he", "heb", "iw", "pnb", "prs", "ps",
    "sd", "syr", "ug", "ur", "yi",
];
const RTL_SCRIPTS: [&str; 8] = [
    "adlm", "arab", "aran", "hebr", "nkoo", "rohg", "syrc", "thaa",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Ltr,
    Rtl,
}

impl Direction {
    /// As HTML's `dir` attribute and CSS write it.
    pub fn as_str(self) -> &'static str {
        match self {
            Direction::Ltr => "ltr",
            Direction::Rtl => "rtl",
        }
    }

    pub(super) fn named(name: &str) -> Option<Direction> {
        let is_named = |way: &Direction| way.as_str().eq_ignore_ascii_case(name.trim());
        [Direction::Ltr, Direction::Rtl].into_iter().find(is_named)
    }

    /// Right to left, if that is how a language is written. Other tags say nothing, since many a
    /// feed in Arabic or Hebrew carries its software's default of `en-US`.
    pub fn of_language(tag: &str) -> Option<Direction> {
        let mut parts = tag.split('-');
        let language = parts.next()?;
        let is_rtl = match parts.next().filter(|part| part.len() == 4) {
            Some(script) => is_one_of(script, &RTL_SCRIPTS),
            None => is_one_of(language, &RTL_LANGUAGES),
        };
        is_rtl.then_some(Direction::Rtl)
    }
}
