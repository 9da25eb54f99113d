//! From a file's lines to the one group that applies to us.

use std::cmp::Reverse;

use super::lines::{self, Directive};
use super::{Rules, sign};

/// Everything said to one agent, from all the groups that name it.
#[derive(Default)]
struct Group {
    is_named: bool,
    rules: Vec<(bool, String)>,
    delay_millis: Option<u64>,
}

impl Group {
    fn take_in(&mut self, directive: &Directive) {
        self.is_named = true;
        match directive {
            Directive::Rule { allows, pattern } if !pattern.is_empty() => {
                self.rules.push((*allows, pattern.clone()));
            }
            Directive::Delay(millis) => self.delay_millis = self.delay_millis.max(*millis),
            _ => {}
        }
    }
}

impl Rules {
    /// Any bytes are a valid file: a line that is not understood has no effect.
    pub fn parse(body: &[u8]) -> Rules {
        let (mut ours, mut anyones) = (Group::default(), Group::default());
        lines::read(body, |line| match line.group {
            Some(agents) if agents.us => ours.take_in(&line.directive),
            Some(agents) if agents.anyone => anyones.take_in(&line.directive),
            _ => {}
        });
        let names_us = ours.is_named;
        let mut group = if names_us { ours } else { anyones };
        // The longest pattern wins, and Allow wins a tie.
        group.rules.sort();
        group.rules.dedup();
        group
            .rules
            .sort_by_key(|(allows, pattern)| Reverse((pattern.len(), *allows)));
        let lines = group.rules.iter();
        let lines = lines.flat_map(|(allows, pattern)| [sign(*allows), pattern, "\n"]);
        Rules {
            names_us,
            rules: lines.collect(),
            delay_millis: group.delay_millis,
        }
    }
}
