//! An article that several of a reader's feeds carry is unread once.

use super::Change;
use crate::audit::{Check, Findings};
use crate::log::Entry;
use crate::scenario::Mark;

impl Change<'_> {
    pub(super) fn is_unread_once(&self, entry: &Entry, findings: &mut Findings) {
        let (post, after) = (entry.post, self.after);
        // Of three feeds, two may be left apart by a merge, or when all are joined at once.
        if self.of(post).had != 2 {
            return;
        }
        let copies = after
            .entries_of(post)
            .filter(|copy| after.is_listed(copy.id));
        if copies.clone().count() < 2 || copies.clone().next() != Some(entry) {
            return;
        }
        let unread = copies.clone().filter(|copy| copy.is_unread()).count();
        // A copy is folded only into one that is shown, and never against the reader's word.
        let may_be_apart = self.has_tried(post, Mark::Read, false)
            || self.may_be_back(post)
            || self.was_ever_ruled(post, Mark::Hidden)
            || self.was_ever_ruled(post, Mark::Read);
        // Leaving parts two copies that marks keep, and a return may not join one that is read.
        let may_be_parted = |id| {
            let mut earlier = self.before.into_iter().flat_map(|before| before.open(id));
            self.of(post).has_left
                && after.open(id).is_some_and(Entry::is_kept)
                && earlier.all(|it| it.has(Mark::Read))
        };
        let is_just_read = self.markings_of(post).any(|one| {
            one.mark == Mark::Read
                && one.on
                && !may_be_parted(one.id)
                && one.outcome == Some((self.number, true))
                && after
                    .open(one.id)
                    .is_some_and(|read| after.is_listed(read.id))
        });
        let was_unread = self.before.is_some_and(|before| {
            let mut copies = before.entries_of(post);
            copies.any(|copy| {
                copy.is_unread() && before.is_listed(copy.id) && after.is_listed(copy.id)
            })
        });
        let stays_unread = was_unread
            && self.goes_on(post)
            && !self.of(post).is_merged
            && !self.has_tried(post, Mark::Read, true);
        let allowed = usize::from(stays_unread)..=usize::from(!is_just_read);
        let holds = may_be_apart || allowed.contains(&unread);
        after.expect(findings, Check::UnreadOnce, holds, &Vec::from_iter(copies));
    }
}
