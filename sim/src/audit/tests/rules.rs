use super::marks::entry;
use super::*;
use crate::log::SettingChange;
use crate::scenario::Mark::{self, Hidden, Read, Starred};
use crate::scenario::{Posts, Rule, Setting};
use crate::time::HOUR;

const HIDE: Rule = low(Hidden);
const STAR: Rule = low(Starred);

const fn low(mark: Mark) -> Rule {
    Rule {
        mark,
        posts: Posts::Low,
    }
}

impl Sketch {
    /// The answer comes with the next view.
    pub(super) fn sets(&mut self, at: Millis, setting: Setting) {
        self.log.settings.push(SettingChange {
            at,
            end: at,
            reader: 0,
            setting,
            outcome: Some((self.log.views.len(), true)),
        });
    }

    /// Reader 0 has these rules, and their entry has the mark if it is `on`.
    fn ruled(&mut self, at: Millis, rules: &[Rule], mark: Mark, on: bool) -> &mut View {
        let view = self.sees(at, entry(1, &[mark][..usize::from(on)]));
        view.accounts[0].rules = rules.iter().copied().collect();
        view
    }

    fn adds(&mut self, at: Millis, rule: Rule, has_mark: bool) -> &mut View {
        self.sets(at, Setting::AddRule(rule));
        self.ruled(at, &[rule], rule.mark, has_mark)
    }

    fn removes(&mut self, at: Millis, rule: Rule, undo: bool, has_mark: bool) {
        self.sets(at, Setting::RemoveRule { rule, undo });
        self.ruled(at, &[], rule.mark, has_mark);
    }

    /// Reader 0 has the post in both feeds.
    fn sees_copies(&mut self, at: Millis, are_read: [bool; 2]) {
        self.web.feeds[1].blog = 0;
        let feeds = vec![1];
        self.ask(0, UserAction::Import { reader: 0, feeds });
        let view = self.ruled(at, &[], Read, are_read[0]);
        view.subscriptions.push(Subscription {
            feed: 1,
            entries: vec![entry(2, &[Read][..usize::from(are_read[1])])],
            ..view.subscriptions[0].clone()
        });
    }
}

pub const CASES: &[Case] = &[
    (Check::MarksKept, |sketch, bad| {
        _ = sketch.adds(HOUR, HIDE, !bad)
    }),
    (Check::MarksKept, |sketch, bad| {
        _ = sketch.adds(HOUR, STAR, !bad)
    }),
    (Check::MarksKept, |sketch, bad| {
        _ = sketch.adds(HOUR, low(Read), !bad)
    }),
    // What a rule hid comes back.
    (Check::MarksKept, |sketch, bad| {
        sketch.adds(HOUR, HIDE, true);
        sketch.removes(2 * HOUR, HIDE, false, bad);
    }),
    // Its other marks stay, unless it is undone.
    (Check::MarksKept, |sketch, bad| {
        sketch.adds(HOUR, STAR, true);
        sketch.removes(2 * HOUR, STAR, bad, true);
    }),
    (Check::MarksKept, |sketch, bad| {
        sketch.sees(HOUR, entry(1, &[]));
        sketch.adds(2 * HOUR, low(Read), true);
        sketch.removes(3 * HOUR, low(Read), true, bad);
    }),
    // Undoing it leaves the reader's own.
    (Check::MarksKept, |sketch, bad| {
        sketch.adds(HOUR, STAR, true);
        sketch.stars(2 * HOUR, 0, Some(true));
        sketch.ruled(2 * HOUR, &[STAR], Starred, true);
        sketch.removes(3 * HOUR, STAR, true, !bad);
    }),
    // It sets no mark that the reader took off.
    (Check::MarksKept, |sketch, bad| {
        sketch.adds(HOUR, STAR, true);
        sketch.stars(2 * HOUR, 0, Some(true));
        sketch.log.markings[0].on = false;
        sketch.ruled(2 * HOUR, &[STAR], Starred, false);
        sketch.ruled(3 * HOUR, &[STAR], Starred, bad);
    }),
    // It hides no star.
    (Check::MarksKept, |sketch, bad| {
        sketch.stars(HOUR, 0, Some(true));
        sketch.sees(HOUR, entry(1, &[Starred]));
        sketch.sets(2 * HOUR, Setting::AddRule(HIDE));
        let marks = &[Starred, Hidden][..1 + usize::from(bad)];
        sketch.sees(2 * HOUR, entry(1, marks)).accounts[0]
            .rules
            .insert(HIDE);
    }),
    // An entry that grows old is read within the hour.
    (Check::MarksKept, |sketch, bad| {
        sketch.web.feeds[0].window = 1;
        sketch.adds(HOUR / 2, Rule::AGING, false);
        sketch.ruled(3 * HOUR, &[Rule::AGING], Read, !bad);
    }),
    (Check::RulesKept, |sketch, bad| {
        sketch.adds(HOUR, HIDE, true);
        sketch.ruled(2 * HOUR, &[HIDE][..usize::from(!bad)], Hidden, !bad);
    }),
    (Check::NeverFlickers, |sketch, bad| {
        sketch.adds(HOUR, HIDE, true);
        let view = sketch.ruled(2 * HOUR, &[HIDE], Hidden, true);
        view.accounts[0].glimpsed = Some(bad.then_some(1).into_iter().collect());
    }),
    (Check::NeverFlickers, |sketch, bad| {
        sketch.adds(HOUR, STAR, true);
        let view = sketch.ruled(2 * HOUR, &[STAR], Starred, true);
        view.accounts[0].glimpsed = Some((!bad).then_some(1).into_iter().collect());
    }),
    (Check::UnreadOnce, |sketch, bad| {
        sketch.sees_copies(HOUR, [false, !bad])
    }),
    (Check::UnreadOnce, |sketch, bad| {
        sketch.sees_copies(HOUR, [false, true]);
        sketch.sees_copies(2 * HOUR, [bad, true]);
    }),
];
