//! Times, counts and records, as people and programs read them.

use std::time::Duration;

use anyhow::Result;
use indicatif::HumanCount;
use serde::Serialize;
use serene_core::time::Wall;

use super::Context;
use crate::cli::terminal;

/// As in `1 feed` and `2,048 entries`.
pub fn count(number: u64, noun: &str) -> String {
    match noun.strip_suffix("ry") {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) => format!("{} {stem}ries", HumanCount(number)),
        None => format!("{} {noun}s", HumanCount(number)),
    }
}

/// In the largest unit that there are at least one and a half of.
pub fn span(length: Duration) -> String {
    let seconds = length.as_secs();
    let units = [
        (31_557_600, "years"),
        (86_400, "days"),
        (3600, "h"),
        (60, "min"),
    ];
    let unit = units.into_iter().find(|(unit, _)| seconds >= unit * 3 / 2);
    let (unit, name) = unit.unwrap_or((1, "s"));
    format!("{} {name}", (seconds + unit / 2) / unit)
}

/// As in `in 20 min` and `3 days ago`.
pub fn relative(time: Wall, now: Wall) -> String {
    match (time.since(now), now.since(time)) {
        (ahead, _) if ahead.as_secs() > 0 => format!("in {}", span(ahead)),
        (_, ago) if ago.as_secs() > 0 => format!("{} ago", span(ago)),
        _ => "just now".into(),
    }
}

/// A time that is due when it has passed.
pub fn due(time: Wall, now: Wall) -> String {
    match time.since(now).as_secs() {
        0 => "due now".into(),
        _ => relative(time, now),
    }
}

/// The non-zero ones of some counts, as in `3 ok, 1 failing`.
pub fn tally(counts: &[(u64, &str)]) -> String {
    let counts = counts.iter().filter(|(number, _)| *number > 0);
    let parts: Vec<_> = counts
        .map(|(n, what)| format!("{} {what}", HumanCount(*n)))
        .collect();
    parts.join(", ")
}

pub fn json_line(value: &impl Serialize) -> Result<String> {
    Ok(format!(
        "{}\n",
        terminal::plain_json(&serde_json::to_string(value)?)
    ))
}

/// Labelled values, lined up. Those with no value are left out.
pub async fn fields(cx: &mut Context, fields: &[(&str, String)]) -> Result<()> {
    let fields = || fields.iter().filter(|(_, value)| !value.is_empty());
    let width = fields().map(|(label, _)| label.len()).max().unwrap_or(0);
    let lines: Vec<_> =
        (fields().map(|(label, value)| format!("{label:width$}  {value}"))).collect();
    for line in lines {
        cx.line(line).await?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_read_naturally() {
        let at = |seconds| relative(Wall::from_seconds(seconds), Wall(0));
        let shown = [
            0,
            45,
            -89,
            900,
            3600,
            -5400,
            86_400,
            -30 * 86_400,
            -63_200_000,
        ]
        .map(at);
        let expected =
            "just now|in 45 s|89 s ago|in 15 min|in 60 min|2 h ago|in 24 h|30 days ago|2 years ago";
        assert_eq!(shown.join("|"), expected);
    }
}
