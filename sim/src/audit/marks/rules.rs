//! What rules do to entries, and what is left when they are removed.

use super::{Bounds, Change};
use crate::audit::{Check, Findings};
use crate::log::{Entry, SettingChange};
use crate::scenario::{Mark, Posts, Rule, Setting};
use crate::time::{HOUR, Millis};
use crate::web::Post;

/// How often a rule with an age is tried again.
const AGING_INTERVAL: Millis = HOUR;
/// What a reader does to keep an entry from being hidden: the mark, and whether they set it.
const KEEP_IN_SIGHT: [(Mark, bool); 4] = [
    (Mark::Starred, true),
    (Mark::Labelled, true),
    (Mark::Read, false),
    (Mark::Hidden, false),
];

impl Change<'_> {
    /// The settings that may have been changed between the views.
    fn recent_settings(&self) -> impl Iterator<Item = &SettingChange> {
        let settings = self.settings.iter().copied();
        settings.filter(|one| self.is_recent(one.end, one.outcome))
    }

    pub(super) fn rules_follow(&self, findings: &mut Findings) {
        for rule in Rule::all() {
            let had = self
                .before
                .is_some_and(|before| before.account.rules.contains(&rule));
            let mut bounds = Bounds::exactly(had);
            for change in self.recent_settings() {
                let on = match change.setting {
                    Setting::AddRule(added) if added == rule => true,
                    Setting::RemoveRule { rule: removed, .. } if removed == rule => false,
                    _ => continue,
                };
                bounds = change
                    .outcome
                    .map_or(Bounds::EITHER, |_| Bounds::exactly(on));
            }
            let has = self.after.account.rules.contains(&rule);
            let fits = if has { bounds.may } else { !bounds.must };
            (self.after).expect(findings, Check::RulesKept, fits, &rule);
        }
    }

    /// Whether a rule has matched a post by now.
    fn matches(&self, rule: Rule, post: Post) -> Bounds {
        let (log, view) = (self.evidence.log, self.after.view);
        match rule.posts {
            Posts::Odd => Bounds::exactly(!post.number.is_multiple_of(2)),
            Posts::Low => Bounds::exactly(post.number % 10 <= 2),
            Posts::Old if log.clock_jumps.iter().any(|(at, _)| *at <= view.until) => Bounds::EITHER,
            Posts::Old => {
                let old =
                    self.evidence.web.feeds[post.blog].date(post.number) + Posts::AGE.cast_signed();
                // It passes over what is read already, so an undoing may have to wait for it too.
                let is_undoing = |one: &&&SettingChange| {
                    matches!(one.setting, Setting::RemoveRule { undo: true, .. })
                };
                let undone = self
                    .settings
                    .iter()
                    .filter(is_undoing)
                    .map(|one| one.end.cast_signed());
                let tried = view.at.cast_signed() - AGING_INTERVAL.cast_signed();
                Bounds {
                    must: undone.fold(old, i64::max) < tried && !self.of(post).has_copies(),
                    may: old <= view.until.cast_signed(),
                }
            }
        }
    }

    fn may_mark(&self, rule: Rule, post: Post, mark: Mark) -> bool {
        rule.mark == mark && self.matches(rule, post).may
    }

    /// What the account's present rules make of a post.
    fn ruled(&self, post: Post, mark: Mark) -> Bounds {
        let rules = self
            .after
            .account
            .rules
            .iter()
            .filter(|rule| rule.mark == mark);
        let matches = rules.map(|rule| self.matches(*rule, post));
        matches.fold(Bounds::exactly(false), |all, one| Bounds {
            must: all.must || one.must,
            may: all.may || one.may,
        })
    }

    /// Whether a change removes a rule that may have set this mark, and with `undo` or without.
    fn removes(&self, change: &SettingChange, post: Post, mark: Mark, with_undo: bool) -> bool {
        matches!(change.setting, Setting::RemoveRule { rule, undo } if undo == with_undo && self.may_mark(rule, post, mark))
    }

    pub(super) fn may_be_undone(&self, post: Post, mark: Mark) -> bool {
        self.recent_settings()
            .any(|change| self.removes(change, post, mark, true))
    }

    /// The marks of a rule that is removed without being undone become the reader's own.
    pub(super) fn was_left_by_rule(&self, post: Post, mark: Mark) -> bool {
        (self.settings.iter()).any(|change| self.removes(change, post, mark, false))
    }

    /// Whether any rule with this mark may ever have matched the post.
    pub(super) fn was_ever_ruled(&self, post: Post, mark: Mark) -> bool {
        let mut settings = self.settings.iter();
        settings.any(
            |one| matches!(one.setting, Setting::AddRule(rule) if self.may_mark(rule, post, mark)),
        )
    }

    /// Such an entry stays within reach, even if the rule was undone before anybody saw its mark.
    pub(super) fn may_have_been_kept_by_rule(&self, post: Post) -> bool {
        let mut keeping = Mark::ALL.into_iter().filter(|mark| mark.keeps());
        self.of(post).had > 0 && keeping.any(|mark| self.was_ever_ruled(post, mark))
    }

    /// What becomes of the marks that were `carried` over from the earlier view.
    pub(super) fn after_rules(&self, entry: &Entry, mark: Mark, carried: Bounds) -> Bounds {
        let post = entry.post;
        let ruled = self.ruled(post, mark);
        let is_owed = ruled.must
            && self.after.is_listed(entry.id)
            && !self.has_tried(post, mark, false)
            && !self.may_be_back(post);
        // A hidden entry of a feed that was left is in no list, and keeps its marks meanwhile.
        let was_unseen = self
            .before
            .is_none_or(|before| before.open(entry.id).is_none());
        let may_be_left = was_unseen && self.was_left_by_rule(post, mark)
            || self
                .recent_settings()
                .any(|change| self.removes(change, post, mark, false));
        let may_be_undone = self.may_be_undone(post, mark);
        let is_undone = may_be_undone
            && !self.has_tried(post, mark, true)
            && !self.was_left_by_rule(post, mark)
            && (mark != Mark::Read || self.was_seen_unread(entry));
        // A rule may have marked a new entry just before it was undone, and a copy or twin kept that.
        let may_stay =
            (carried.may || may_be_undone && self.has_tried(post, mark, true)) && !is_undone;
        Bounds {
            must: is_owed || carried.must && !may_be_undone,
            may: ruled.may || may_be_left || may_stay,
        }
    }

    /// Whether nothing but the reader or a rule can have marked the entry as read.
    fn was_seen_unread(&self, entry: &Entry) -> bool {
        let (post, reader) = (entry.post, self.after.reader);
        let views = self.evidence.log.views[..self.number].iter().rev();
        let views = views.take_while(|view| self.is_undisturbed_since(post, view.at));
        let subscriptions = views.flat_map(|view| &view.subscriptions);
        let own = subscriptions.filter(|shown| shown.reader == reader);
        let mut seen = own.flat_map(|shown| &shown.entries);
        !self.of(post).has_copies() && seen.any(|then| then.id == entry.id && !then.has(Mark::Read))
    }

    fn may_be_newly_hidden(&self, post: Post) -> bool {
        let mut settings = self.recent_settings();
        settings.any(|one| matches!(one.setting, Setting::AddRule(rule) if self.may_mark(rule, post, Mark::Hidden)))
    }

    pub(super) fn expected_hidden(&self, entry: &Entry) -> Bounds {
        let post = entry.post;
        if !self.ruled(post, Mark::Hidden).may {
            return Bounds::exactly(false);
        }
        let is_chosen = |&(mark, on): &(Mark, bool)| {
            (self.chosen(entry, mark))
                .is_some_and(|bounds| if on { bounds.must } else { !bounds.may })
        };
        let stays_shown = self.before.is_some_and(|before| before.is_shown(entry.id))
            && self.goes_on(post)
            && !self.may_be_newly_hidden(post);
        if stays_shown || KEEP_IN_SIGHT.iter().any(is_chosen) {
            return Bounds::exactly(false);
        }
        let may_be_exempt = KEEP_IN_SIGHT.iter().any(|&(mark, on)| {
            self.has_tried(post, mark, on) || on && self.was_left_by_rule(post, mark)
        });
        Bounds {
            must: self.after.is_listed(entry.id) && !may_be_exempt,
            may: true,
        }
    }

    /// Compares the view with what was listed just before the rules saw the latest entries.
    pub(super) fn nothing_flickers(&self, findings: &mut Findings) {
        let Some(glimpsed) = &self.after.account.glimpsed else {
            return;
        };
        let flickered = self
            .after
            .entries()
            .find(|entry| match glimpsed.contains(&entry.id) {
                true => entry.has(Mark::Hidden) && !self.may_be_newly_hidden(entry.post),
                false => {
                    let was_shown = self.before.is_some_and(|before| before.is_shown(entry.id));
                    was_shown
                        && self.after.is_shown(entry.id)
                        && self.goes_on(entry.post)
                        && !self
                            .evidence
                            .may_have_expired(entry.post, self.after.view.until)
                }
            });
        (self.after).expect(
            findings,
            Check::NeverFlickers,
            flickered.is_none(),
            &flickered,
        );
    }
}
