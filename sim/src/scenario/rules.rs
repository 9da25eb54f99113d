//! The rules that readers make. Any two of them may match the same post.

use super::Mark;
use crate::time::{HOUR, Millis};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rule {
    pub mark: Mark,
    pub posts: Posts,
}

/// What a rule matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Posts {
    Odd,
    /// Those whose number ends in 0, 1 or 2.
    Low,
    /// Those whose date is [`Posts::AGE`] ago or more.
    Old,
}

impl Posts {
    pub const AGE: Millis = 6 * HOUR;

    pub fn query(self) -> String {
        match self {
            Posts::Odd => "title:/[13579]$/".to_owned(),
            Posts::Low => "title:/[012]$/".to_owned(),
            Posts::Old => format!("before:{}h", Posts::AGE / HOUR),
        }
    }
}

impl Rule {
    pub const AGING: Rule = Rule {
        mark: Mark::Read,
        posts: Posts::Old,
    };

    pub fn all() -> impl Iterator<Item = Rule> {
        let both = |mark| [Posts::Odd, Posts::Low].map(|posts| Rule { mark, posts });
        Mark::ALL.into_iter().flat_map(both).chain([Rule::AGING])
    }
}
