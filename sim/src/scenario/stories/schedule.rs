//! What the schedule learns from a feed's posts.

use super::{Story, imported};
use crate::audit::Check;
use crate::run::Run;
use crate::time::{DAY, HOUR};
use crate::web::{Habit, Resource};

pub const STORIES: &[Story] = &[
    Story {
        name: "an-hourly-feed-without-validators-is-met-after-each-post",
        scenario: || {
            imported(&[0], 3 * DAY).with(|web| {
                let feed = &mut web.feeds[0];
                (feed.period, feed.habit) = (HOUR, Habit::Punctual);
                (feed.window, feed.etag) = (20, false);
            })
        },
        moral: |run| {
            run.judged(Check::RegularMet) > 60 && run.statuses(Resource::Feed(0)).len() < 80
        },
    },
    Story {
        name: "a-silent-feed-is-spared-and-is-followed-closely-once-it-wakes",
        scenario: || {
            imported(&[0], 14 * DAY)
                .with(|web| (web.feeds[0].period, web.feeds[0].habit) = (DAY, Habit::Silent(4)))
        },
        moral: |run| run.judged(Check::SilentSpared) > 5 && run.judged(Check::RegularMet) > 2,
    },
];

impl Run {
    pub(super) fn judged(&self, check: Check) -> u64 {
        self.findings.judged.get(&check).copied().unwrap_or(0)
    }
}
