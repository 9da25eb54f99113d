//! The auditor's own reading of robots.txt: slow, plain, and enough for what publishers here write.

use crate::time::Millis;

/// The rules that apply to the bot.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Group {
    pub names_us: bool,
    pub delay: Millis,
    /// Each pattern, and whether it allows.
    rules: Vec<(String, bool)>,
}

impl Group {
    pub fn parse(text: &str) -> Group {
        let text = &text[..text.len().min(512 * 1024)];
        let named = Group::of(text, "serenereader").map(|group| Group {
            names_us: true,
            ..group
        });
        named.or_else(|| Group::of(text, "*")).unwrap_or_default()
    }

    fn of(text: &str, agent: &str) -> Option<Group> {
        let mut group: Option<Group> = None;
        let (mut inside, mut among_agents) = (false, false);
        for (key, value) in text.lines().filter_map(|line| line.split_once(": ")) {
            if key == "User-agent" {
                let name = value.split('/').next().unwrap_or(value);
                inside = inside && among_agents || name.eq_ignore_ascii_case(agent);
            }
            among_agents = key == "User-agent";
            if inside {
                let group = group.get_or_insert_default();
                match key {
                    "Allow" | "Disallow" => group.rules.push((value.to_owned(), key == "Allow")),
                    "Crawl-delay" => {
                        group.delay = (value.parse().unwrap_or(0.0) * 1000.0) as Millis
                    }
                    _ => {}
                }
            }
        }
        group
    }

    pub fn allows(&self, target: &str) -> bool {
        let matching = self
            .rules
            .iter()
            .filter(|(pattern, _)| matches(pattern.as_bytes(), target.as_bytes()));
        let best = matching
            .map(|(pattern, allows)| (pattern.len(), *allows))
            .max();
        best.is_none_or(|(_, allows)| allows)
    }
}

fn matches(pattern: &[u8], text: &[u8]) -> bool {
    match pattern {
        [] => true,
        [b'$'] => text.is_empty(),
        [b'*', rest @ ..] => (0..=text.len()).any(|skipped| matches(rest, &text[skipped..])),
        [byte, rest @ ..] => text.first() == Some(byte) && matches(rest, &text[1..]),
    }
}
