//! robots.txt, reduced to what it means for us.

mod explain;
mod lines;
mod parse;
mod verdict;

use serde::{Deserialize, Serialize};

pub use self::explain::{Explained, Ground, Ignored};

/// The group that names us, else that of `*`. The default allows everything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rules {
    names_us: bool,
    /// One rule a line, strongest first: `+` or `-`, then the pattern as [`normalize`] spells it.
    rules: String,
    delay_millis: Option<u64>,
}

impl Rules {
    /// Whether they come from a group that names us, and not from that of `*`.
    pub fn names_us(&self) -> bool {
        self.names_us
    }

    /// Each rule as a robots.txt would state it, strongest first.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let rules = self
            .rules
            .lines()
            .filter_map(|rule| rule.split_at_checked(1));
        rules.map(|(sign, pattern)| match sign {
            "+" => format!("Allow: {pattern}"),
            _ => format!("Disallow: {pattern}"),
        })
    }
}

fn sign(allows: bool) -> &'static str {
    if allows { "+" } else { "-" }
}

/// Appends the one spelling that patterns and addresses are compared in (RFC 9309, 2.2.2).
/// `*` and `$` come out escaped, so that only a pattern's own operators are ever bare.
fn normalize(text: &str, out: &mut String) {
    let is_unreserved = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte);
    let hex = |digit: &u8| char::from(*digit).to_digit(16);
    let mut rest = text.as_bytes();
    while let [first, after @ ..] = rest {
        let escaped = match rest {
            [b'%', high, low, ..] => hex(high).zip(hex(low)),
            _ => None,
        };
        let (byte, bare) = match escaped {
            Some((high, low)) => {
                rest = &rest[3..];
                let byte = (high * 16 + low) as u8;
                (byte, is_unreserved(byte))
            }
            None => {
                rest = after;
                let is_delimiter = b":/?@!&()+,;=[]".contains(first);
                (*first, is_unreserved(*first) || is_delimiter)
            }
        };
        if bare {
            out.push(char::from(byte));
        } else {
            out.push_str(percent_encoding::percent_encode_byte(byte));
        }
    }
}
