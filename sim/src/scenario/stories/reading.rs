//! What readers keep, one situation at a time.

use super::{Story, imported, web};
use crate::log::Entry;
use crate::publisher::Landing;
use crate::run::Run;
use crate::scenario::{Mark, Posts, Rule, Scenario, Setting, Step, Stop, UserAction};
use crate::time::{DAY, HOUR, MINUTE, Millis, SECOND};
use crate::web::{Feed, Resource};

const LABEL_ODD: Rule = Rule {
    mark: Mark::Labelled,
    posts: Posts::Odd,
};

pub const STORIES: &[Story] = &[
    Story {
        name: "an-old-id-and-its-marks-follow-an-entry-through-a-merge",
        scenario: || {
            web(&[0, 1], 2 * HOUR)
                .with(|web| web.feeds[1].blog = 0)
                .import(0, 0, 0)
                .import(0, 1, 1)
                .browse_and_mark(MINUTE, 0, Mark::Starred)
                .redirect(MINUTE, &[(301, None)], Landing::Feed(1))
                .ask(20 * MINUTE, UserAction::Retry(0))
                .stop(21 * MINUTE, Stop::Kill, 0)
                .mark(30 * MINUTE, 0, Mark::Read)
                .mark(30 * MINUTE, 1, Mark::Labelled)
        },
        moral: |run| {
            let id = run.log.markings[0].id;
            let has_moved = |entry: &Entry| entry.id != id && entry.marks.len() == 2;
            run.opened(0, id).is_some_and(has_moved) && run.opened(1, id).is_none()
        },
    },
    Story {
        name: "retention-spares-a-star-and-what-a-newcomer-is-owed",
        scenario: || {
            let mut scenario = imported(&[0], 5 * DAY).with(|web| web.feeds[0].period = 99 * DAY);
            scenario.retention = Some(DAY);
            (scenario.browse_and_mark(MINUTE, 0, Mark::Starred)).import(5 * DAY - HOUR, 1, 0)
        },
        moral: |run| run.shown() == [("ok", 1), ("ok", 3)],
    },
    Story {
        name: "a-newcomer-keeps-an-old-entry-that-the-feed-then-drops",
        scenario: || {
            let mut scenario = imported(&[0], 90 * HOUR).with(|web| web.feeds[0].period = 3 * DAY);
            scenario.retention = Some(DAY);
            (scenario.import(70 * HOUR, 1, 0)).ask(3 * DAY, UserAction::Retry(0))
        },
        moral: |run| run.shown() == [("ok", 1), ("ok", 4)],
    },
    Story {
        name: "a-rule-labels-what-arrives-through-a-merge",
        scenario: || {
            imported(&[0], 3 * DAY)
                .set(0, Setting::AddRule(LABEL_ODD))
                .with(|web| {
                    web.feeds.push(Feed::plain(1, 1));
                    web.feeds.iter_mut().for_each(|feed| feed.period = 99 * DAY);
                })
                .import(0, 1, 1)
                .redirect(MINUTE, &[(301, None)], Landing::Feed(1))
        },
        moral: |run| {
            let accounts = &run.log.views[run.log.views.len() - 1].accounts;
            run.shown() == [("ok", 6), ("ok", 3)]
                && (accounts[0].labelled.len(), accounts[1].labelled.len()) == (2, 0)
        },
    },
    Story {
        name: "entries-that-went-before-any-rule-saw-them-are-no-damage",
        scenario: || {
            let mut scenario = imported(&[0], 3 * DAY);
            scenario.retention = Some(12 * HOUR);
            scenario.set(3 * DAY - HOUR, Setting::AddRule(LABEL_ODD))
        },
        moral: |run| {
            !run.log.views[run.log.views.len() - 1].accounts[0]
                .labelled
                .is_empty()
        },
    },
    Story {
        name: "a-label-outlives-the-erasure-of-its-feed",
        scenario: || {
            imported(&[0], 33 * DAY)
                .browse_and_mark(MINUTE, 0, Mark::Labelled)
                .ask(HOUR, UserAction::Remove { reader: 0, feed: 0 })
                .ask(32 * DAY, UserAction::RefreshAll)
        },
        moral: |run| {
            let opened = &run.log.views[run.log.views.len() - 1].accounts[0].opened;
            opened.values().flatten().count() == 1
                && run.opened(0, run.log.markings[0].id).is_some()
        },
    },
    Story {
        name: "a-removal-that-a-kill-interrupts-is-finished",
        scenario: || {
            web(&[0], 3 * DAY)
                .import(0, 1, 0)
                .browse_and_mark(MINUTE, 1, Mark::Starred)
                .ask(10 * MINUTE, UserAction::StartOver(1))
                .stop(10 * MINUTE, Stop::Kill, 1)
        },
        moral: |run| {
            run.log.asks[1].answer.is_none()
                && run.statuses(Resource::Feed(0)) == [200]
                && run.opened(1, run.log.markings[0].id).is_none()
        },
    },
    Story {
        name: "a-removed-account-s-import-takes-no-feed-from-another",
        scenario: || {
            let scenario = web(&[0], 10 * MINUTE).import(0, 1, 0).import(0, 0, 0);
            scenario.ask(0, UserAction::StartOver(1))
        },
        moral: |run| run.statuses(Resource::Feed(0)) == [200],
    },
    Story {
        name: "a-redirect-that-waits-lapses-with-its-last-reader",
        scenario: || {
            (web(&[0, 1], 3 * DAY).import(0, 1, 0))
                .redirect(MINUTE, &[(301, None)], Landing::Feed(1))
                .ask(
                    MINUTE,
                    UserAction::Control {
                        host: 1,
                        paused: true,
                        delay: 0,
                    },
                )
                .ask(20 * MINUTE, UserAction::Retry(0))
                .ask(HOUR, UserAction::StartOver(1))
                .ask(
                    2 * HOUR,
                    UserAction::Control {
                        host: 1,
                        paused: false,
                        delay: 0,
                    },
                )
                .import(DAY, 1, 1)
        },
        moral: |run| run.times(Resource::Feed(1), HOUR).first() == Some(&24),
    },
];

impl Scenario {
    pub(super) fn import(self, at: Millis, reader: usize, feed: usize) -> Scenario {
        let feeds = vec![feed];
        self.ask(at, UserAction::Import { reader, feeds })
    }

    /// The owner changes a setting.
    pub(super) fn set(self, at: Millis, setting: Setting) -> Scenario {
        self.then(at, Step::Set { reader: 0, setting })
    }

    pub(super) fn browse_and_mark(self, at: Millis, reader: usize, mark: Mark) -> Scenario {
        let browse = Step::Browse { reader, feed: 0 };
        self.then(at, browse).mark(at + SECOND, reader, mark)
    }

    pub(super) fn mark(self, at: Millis, reader: usize, mark: Mark) -> Scenario {
        self.set_mark(at, reader, mark, true)
    }

    pub(super) fn set_mark(self, at: Millis, reader: usize, mark: Mark, on: bool) -> Scenario {
        let step = Step::Mark {
            reader,
            nth_latest: 0,
            mark,
            on,
        };
        self.then(at, step)
    }
}

impl Run {
    /// What an id leads a reader to, at the end.
    pub(super) fn opened(&self, reader: usize, id: u64) -> Option<&Entry> {
        self.log.views.last()?.accounts[reader].opened[&id].as_ref()
    }
}
