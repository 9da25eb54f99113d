//! Bugs that seeds have found, each cut down to what it needs.

use super::{Story, web};
use crate::publisher::FaultKind::Wire;
use crate::publisher::{Scope, WireFault};
use crate::scenario::UserAction;
use crate::time::{MINUTE, SECOND};
use crate::web::{Post, Resource};

pub const STORIES: &[Story] = &[
    Story {
        name: "a-previewed-feed-gets-its-images-once-it-is-added",
        scenario: || {
            (web(&[0], 10 * MINUTE).with(|web| web.feeds[0].articles = Some(1)))
                .ask(0, UserAction::Vet(0))
                .ask(MINUTE, UserAction::Preview(0))
                .add(2 * MINUTE, 0)
        },
        moral: |run| run.times(Resource::Article(Post { blog: 0, number: 0 }), MINUTE) == [2],
    },
    Story {
        name: "an-import-during-an-add-does-not-void-the-add",
        scenario: || {
            (web(&[0], MINUTE).with(|web| web.feeds[0].declares_icon = true))
                .fault(Scope::Feed(0), 0..SECOND, Wire(WireFault::Slow(3 * SECOND)))
                .fault(Scope::Feed(0), SECOND..MINUTE, Wire(WireFault::Silence))
                .add(0, 0)
                .ask(
                    2 * SECOND,
                    UserAction::Import {
                        reader: 1,
                        feeds: vec![0],
                    },
                )
        },
        moral: |run| {
            run.statuses(Resource::DeclaredIcon(0)) == [200]
                && run.shown().iter().all(|(_, entries)| *entries == 3)
        },
    },
    Story {
        name: "a-previewed-feed-that-is-imported-is-refreshed-conditionally",
        scenario: || {
            let feeds = vec![0];
            web(&[0], 10 * MINUTE)
                .ask(0, UserAction::Vet(0))
                .ask(MINUTE, UserAction::Preview(0))
                .ask(2 * MINUTE, UserAction::Import { reader: 0, feeds })
        },
        moral: |run| {
            run.statuses(Resource::Feed(0))
                .starts_with(&[200, 200, 304])
        },
    },
];
