//! Rules, and the reader's own marks, which win.

use super::{Story, imported, web};
use crate::audit::Check;
use crate::publisher::{FaultKind, Landing, Scope, StatusFault};
use crate::run::Run;
use crate::scenario::Mark::{self, Hidden, Read, Starred};
use crate::scenario::{Posts, Rule, Scenario, Setting, Step, UserAction};
use crate::time::{DAY, HOUR, MINUTE, Millis};
use crate::web::Resource;

pub const STORIES: &[Story] = &[
    Story {
        name: "a-rule-hides-no-star-and-its-removal-brings-back-the-rest",
        scenario: || {
            (imported(&[0], 10 * MINUTE).browse_and_mark(MINUTE, 0, Starred))
                .add_rule(2 * MINUTE, Hidden)
                .remove_rule(3 * MINUTE, Hidden)
        },
        moral: |run| run.counts(Hidden) == [0, 2, 0],
    },
    Story {
        name: "undoing-a-rule-leaves-the-reader-s-own-star",
        scenario: || {
            (imported(&[0], 10 * MINUTE).add_rule(0, Starred))
                .browse_and_mark(MINUTE, 0, Starred)
                .remove_rule(3 * MINUTE, Starred)
        },
        moral: |run| run.counts(Starred) == [0, 3, 1],
    },
    Story {
        name: "entries-that-grow-old-become-read",
        scenario: || {
            (imported(&[0], 3 * DAY).with(|web| web.feeds[0].window = 1))
                .set(MINUTE, Setting::AddRule(Rule::AGING))
                .then(3 * HOUR, Step::Browse { reader: 0, feed: 0 })
        },
        moral: |run| run.counts(Read).starts_with(&[0, 1]),
    },
    Story {
        name: "another-reader-s-star-keeps-no-entry-past-retention",
        scenario: || Scenario {
            retention: Some(6 * HOUR),
            ..(imported(&[0], 3 * DAY).import(0, 1, 0)).browse_and_mark(MINUTE, 1, Starred)
        },
        moral: |run| {
            let last = &run.log.views[run.log.views.len() - 1];
            let [owner, other] = [0, 1].map(|reader| &last.subscriptions[reader].entries);
            other.len() == owner.len() + 1 && last.accounts[1].starred.len() == 1
        },
    },
    Story {
        name: "a-star-is-not-hidden-with-its-twin-in-a-merge",
        scenario: || twins(Hidden).merge(),
        moral: |run| run.counts(Hidden).last() == Some(&2),
    },
    Story {
        name: "a-retry-by-a-merged-feed-s-old-id-skips-the-backoff",
        scenario: || {
            let failure = FaultKind::Status(StatusFault::Fixed(500));
            (twins(Starred)
                .merge()
                .fault(Scope::Feed(1), 30 * MINUTE..DAY, failure))
            .ask(40 * MINUTE, UserAction::RefreshAll)
            .ask(45 * MINUTE, UserAction::Retry(0))
        },
        moral: |run| run.times(Resource::Feed(1), MINUTE).contains(&45),
    },
    Story {
        name: "a-star-stays-the-reader-s-own-through-a-merge",
        scenario: || twins(Starred).merge().remove_rule(HOUR, Starred),
        moral: |run| run.counts(Starred).last() == Some(&1),
    },
    Story {
        name: "a-copy-is-folded-although-its-feed-s-latest-entries-were-yet-to-be-seen",
        scenario: || {
            (web(&[0, 1], 3 * DAY).with(|web| web.feeds[1].blog = 0))
                .with(|web| web.feeds[0].window = 9)
                .import(0, 1, 1)
                .import(MINUTE, 0, 0)
                .add_rule(2 * MINUTE, Starred)
                .import(12 * HOUR, 0, 1)
        },
        moral: |run| run.judged(Check::UnreadOnce) > 9,
    },
    Story {
        name: "rules-see-the-entries-of-a-feed-that-was-erased-before-they-had-caught-up",
        scenario: || {
            let remove = UserAction::Remove { reader: 0, feed: 0 };
            (web(&[0], 3 * DAY).with(|web| web.feeds[0].private = true))
                .import(0, 1, 0)
                .add_rule(MINUTE, Hidden)
                .then(30 * HOUR, Step::Browse { reader: 1, feed: 0 })
                .import(31 * HOUR, 0, 0)
                .ask(32 * HOUR, UserAction::Remove { reader: 1, feed: 0 })
                .ask(32 * HOUR, remove)
                .import(32 * HOUR + MINUTE, 0, 0)
                .then(34 * HOUR, Step::Browse { reader: 0, feed: 0 })
        },
        moral: |run| run.counts(Hidden).last() == Some(&3),
    },
    Story {
        name: "a-rule-s-star-on-a-hidden-entry-outlasts-the-rule-and-the-feed",
        scenario: || {
            let (rule, undo) = (
                Rule {
                    mark: Starred,
                    posts: Posts::Low,
                },
                false,
            );
            (imported(&[0], 10 * MINUTE)
                .add_rule(0, Hidden)
                .add_rule(0, Starred))
            .set(MINUTE, Setting::RemoveRule { rule, undo })
            .ask(2 * MINUTE, UserAction::Remove { reader: 0, feed: 0 })
            .then(3 * MINUTE, Step::Browse { reader: 0, feed: 0 })
            .remove_rule(4 * MINUTE, Hidden)
        },
        moral: |run| {
            run.log.views[run.log.views.len() - 1].accounts[0]
                .starred
                .len()
                == 3
        },
    },
];

/// The reader has the same posts in two feeds, has starred one in the first, and adds a rule.
fn twins(mark: Mark) -> Scenario {
    (web(&[0, 1], 2 * HOUR).with(|web| web.feeds[1].blog = 0))
        .import(0, 0, 0)
        .import(0, 0, 1)
        .browse_and_mark(MINUTE, 0, Starred)
        .add_rule(2 * MINUTE, mark)
}

impl Scenario {
    /// It matches a feed's first three posts.
    pub(super) fn add_rule(self, at: Millis, mark: Mark) -> Scenario {
        let posts = Posts::Low;
        self.set(at, Setting::AddRule(Rule { mark, posts }))
    }

    fn remove_rule(self, at: Millis, mark: Mark) -> Scenario {
        let (posts, undo) = (Posts::Low, true);
        let rule = Rule { mark, posts };
        self.set(at, Setting::RemoveRule { rule, undo })
    }

    fn merge(self) -> Scenario {
        self.redirect(MINUTE, &[(301, None)], Landing::Feed(1))
            .ask(20 * MINUTE, UserAction::Retry(0))
    }
}

impl Run {
    /// How many entries had a mark, as that changed from view to view.
    fn counts(&self, mark: Mark) -> Vec<usize> {
        let mut counts = Vec::from_iter(self.log.views.iter().map(|view| {
            let entries = view.subscriptions.iter().flat_map(|shown| &shown.entries);
            entries.filter(|entry| entry.marks.contains(&mark)).count()
        }));
        counts.dedup();
        counts
    }
}
