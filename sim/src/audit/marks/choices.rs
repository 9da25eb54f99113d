//! The marks that a reader has set or cleared by hand, which no rule changes afterwards.

use super::{Bounds, Change};
use crate::log::{Entry, Marking};
use crate::scenario::Mark;
use crate::web::Post;

impl Change<'_> {
    pub(super) fn markings_of(&self, post: Post) -> impl DoubleEndedIterator<Item = &Marking> {
        self.markings.get(&post).into_iter().flatten().copied()
    }

    /// Whether the reader may ever have set or cleared this mark on an entry of the post.
    pub(super) fn has_tried(&self, post: Post, mark: Mark, on: bool) -> bool {
        (self.markings_of(post)).any(|one| one.mark == mark && one.on == on)
    }

    /// Whether the reader may have brought back, by an old id, an entry that was past retention.
    /// No rule has seen it meanwhile.
    pub(super) fn may_be_back(&self, post: Post) -> bool {
        self.evidence.may_have_expired(post, self.after.view.until)
            && (self.markings_of(post)).any(|one| one.mark.keeps() && one.on)
    }

    /// In a merge, what a rule has set gives way to what the reader took off its twin.
    pub(super) fn may_yield_to_twin(&self, post: Post, mark: Mark) -> bool {
        self.of(post).is_merged
            && self.has_tried(post, mark, false)
            && (mark == Mark::Read || self.was_ever_ruled(post, mark))
    }

    /// Whether a stop has just left a change to this mark unanswered.
    pub(super) fn is_in_doubt(&self, post: Post, mark: Mark) -> bool {
        let mut unanswered = self.markings_of(post).filter(|one| one.outcome.is_none());
        unanswered.any(|one| one.mark == mark && self.is_recent(one.end, None))
    }

    /// What the reader's last word on a mark demands, if it still stands.
    pub(super) fn chosen(&self, entry: &Entry, mark: Mark) -> Option<Bounds> {
        let post = entry.post;
        let last = self.markings_of(post).rfind(|one| one.mark == mark)?;
        let is_here = self.after.leads(last.id, entry);
        if is_here && last.outcome.is_some_and(|(view, _)| view == self.number) {
            // A read mark on an entry of the catalogue is neither set nor cleared.
            let is_owned = mark != Mark::Read || self.after.is_listed(entry.id) || entry.is_kept();
            return Some(Bounds {
                must: last.on && is_owned,
                may: last.on || !is_owned,
            });
        }
        if self.is_in_doubt(post, mark) {
            return Some(Bounds::EITHER);
        }
        let then = &self.evidence.log.views[last.outcome?.0];
        let account = &then.accounts[last.reader];
        let is_same = account.opened.get(&last.id)?.as_ref()?.id == entry.id;
        // Only a star or a label outlasts the subscription.
        let lasts = mark.keeps() && last.on && is_same
            || then.listed(last.reader, last.id).is_some()
                && self.is_undisturbed_since(post, last.at);
        // A merge joins twins, and the other may have been read, or marked by hand.
        let may_be_joined = self.of(post).is_merged
            && !last.on
            && (mark == Mark::Read
                || self.has_tried(post, mark, true)
                || self.was_left_by_rule(post, mark));
        let stands = is_here && account.id == self.after.account.id && lasts && !may_be_joined;
        stands.then_some(Bounds::exactly(last.on))
    }
}
