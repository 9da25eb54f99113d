//! A feed's latest requests, as a row of bars.

use askama::Template;
use serene_core::bot::reason::{Attempt, Outcome};
use serene_core::bot::records::History;

use super::When;
use crate::http::web::language::Translate;
use crate::http::web::language::bot::Words;

const HEIGHT: u32 = 44;

#[derive(Template)]
#[template(path = "parts/plot.html")]
pub struct Plot {
    /// Oldest first.
    pub attempts: Vec<Attempt>,
}

impl Plot {
    /// A place for each request that can be remembered, filled from the start.
    fn places(&self) -> impl Iterator<Item = Option<&Attempt>> {
        let vacant = History::LENGTH.saturating_sub(self.attempts.len());
        let taken = self.attempts.iter().map(Some);
        taken.chain(std::iter::repeat_n(None, vacant))
    }

    fn failures(&self) -> usize {
        let outcomes = self.attempts.iter().map(|attempt| attempt.outcome);
        outcomes.filter(|outcome| !outcome.is_success()).count()
    }
}

/// A bar's class and height. The heights differ too, for those who cannot tell the colours apart.
fn bar(attempt: &Attempt) -> (&'static str, u32) {
    match attempt.outcome {
        Outcome::Entries(new @ 1..) => ("fresh", 20 + 2 * new.min(7)),
        outcome if outcome.is_success() => ("same", 10),
        _ => ("failed", HEIGHT),
    }
}
