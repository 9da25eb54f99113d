//! A count with its noun, for the terminal and the web reader alike.

use indicatif::HumanCount;

/// As in `1 feed` and `2,048 entries`.
pub fn count(number: u64, noun: &str) -> String {
    match noun.strip_suffix("ry") {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) => format!("{} {stem}ries", HumanCount(number)),
        None => format!("{} {noun}s", HumanCount(number)),
    }
}
