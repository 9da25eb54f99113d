use std::collections::BTreeMap;

use super::*;
use crate::log::{Account, Marking};
use crate::scenario::Mark;
use crate::time::HOUR;

pub(super) fn entry(id: u64, marks: &[Mark]) -> Entry {
    Entry {
        id,
        post: POST,
        has_image: false,
        marks: marks.iter().copied().collect(),
    }
}

impl Sketch {
    /// Reader 0 sees one entry, to which id 1 leads. Reader 1 sees nothing.
    pub(super) fn sees(&mut self, at: Millis, entry: Entry) -> &mut View {
        let is_starred = entry.marks.contains(&Mark::Starred);
        let account = |id, opened: Option<Entry>| Account {
            id,
            starred: opened.iter().filter(|_| is_starred).cloned().collect(),
            opened: BTreeMap::from([(1, opened)]),
            ..Account::default()
        };
        self.view(at, "ok", &[]);
        let view = self.log.views.last_mut().unwrap();
        view.accounts = vec![account(1, Some(entry.clone())), account(2, None)];
        view.subscriptions[0].unread = u64::from(entry.marks.iter().all(|mark| mark.keeps()));
        view.subscriptions[0].entries = vec![entry];
        view
    }

    /// With `accepted`, the answer comes with the next view.
    pub(super) fn stars(&mut self, at: Millis, reader: usize, accepted: Option<bool>) {
        self.log.markings.push(Marking {
            at,
            end: at + SECOND,
            reader,
            id: 1,
            mark: Mark::Starred,
            on: true,
            outcome: accepted.map(|accepted| (self.log.views.len(), accepted)),
        });
    }
}

pub const CASES: &[Case] = &[
    // A mark that was acknowledged is there, and one that was not may be missing.
    (Check::MarksKept, |sketch, bad| {
        sketch.sees(HOUR, entry(1, &[]));
        sketch.stars(2 * HOUR, 0, bad.then_some(true));
        sketch.sees(2 * HOUR, entry(1, &[]));
    }),
    // The entry that takes another's place takes its marks.
    (Check::MarksKept, |sketch, bad| {
        sketch.sees(HOUR, entry(1, &[Mark::Read]));
        sketch.sees(2 * HOUR, entry(7, if bad { &[] } else { &[Mark::Read] }));
    }),
    // One reader's star is not another's.
    (Check::MarksKept, |sketch, bad| {
        sketch.sees(HOUR, entry(1, &[]));
        sketch.stars(2 * HOUR, usize::from(bad), Some(true));
        sketch.sees(2 * HOUR, entry(1, &[Mark::Starred]));
    }),
    (Check::IdLeads, |sketch, bad| {
        sketch.sees(HOUR, entry(1, &[]));
        let view = sketch.sees(2 * HOUR, entry(7, &[]));
        view.accounts[0]
            .opened
            .insert(1, (!bad).then(|| entry(7, &[])));
    }),
    (Check::OwnEntries, |sketch, bad| {
        let view = sketch.sees(HOUR, entry(1, &[]));
        view.accounts[1]
            .opened
            .insert(1, bad.then(|| entry(1, &[])));
    }),
    (Check::OwnEntries, |sketch, bad| {
        sketch.sees(HOUR, entry(1, &[]));
        sketch.stars(2 * HOUR, 1, Some(bad));
        sketch.sees(2 * HOUR, entry(1, &[]));
    }),
    (Check::ListsAgree, |sketch, bad| {
        let view = sketch.sees(HOUR, entry(1, &[Mark::Starred]));
        view.accounts[0].starred.retain(|_| !bad);
    }),
    // Retention excuses the loss of an entry only once it is that old.
    (Check::NothingLost, |sketch, bad| {
        sketch.log.retention = Some(DAY);
        sketch.get(HOUR, FEED, posts(0..1));
        sketch.view(early(bad, DAY + HOUR), "ok", &[]);
    }),
    // A newcomer gets what a quiet feed lists, however long ago that arrived.
    (Check::NothingLost, |sketch, bad| {
        sketch.log.retention = Some(DAY);
        sketch.get(HOUR, FEED, posts(0..1).with("etag", "a"));
        let feeds = vec![0];
        sketch.ask(9 * DAY, UserAction::Import { reader: 1, feeds });
        let refresh = sketch.get(9 * DAY + HOUR, FEED, status(304));
        refresh.sending("if-none-match", "a");
        sketch.view(
            9 * DAY + 2 * HOUR,
            "ok",
            &[(POST, false)][..usize::from(!bad)],
        );
        sketch.log.views[0].subscriptions[0].reader = 1;
    }),
    (Check::PageWanted, |sketch, bad| {
        let reader = usize::from(!bad);
        sketch.ask(HOUR, UserAction::Remove { reader, feed: 0 });
        sketch.get(2 * HOUR, PAGE, status(404));
    }),
];
