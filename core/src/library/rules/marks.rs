//! Telling a rule's marks from the reader's own, which always win.

use std::collections::{BTreeMap, BTreeSet};

use super::{Effect, Rule, RuleId};
use crate::library::Mark;
use crate::library::entries::index::Seqs;
use crate::library::view::ViewRow;

impl ViewRow {
    pub fn hidden(&self) -> Seqs {
        self.by_rules(Effect::Hidden)
    }

    pub(in crate::library) fn by_rules(&self, effect: Effect) -> Seqs {
        let marks = self
            .marks
            .iter()
            .filter(|(mark, _)| matches!(mark, Mark::ByRule(_, own) if *own == effect));
        marks.fold(Seqs::new(), |all, (_, seqs)| all | seqs)
    }

    /// The entries that have this mark by the reader's own hand.
    fn own(&self, mark: Mark) -> Seqs {
        self.marked(mark) - Effect::of(mark).map_or_else(Seqs::new, |effect| self.by_rules(effect))
    }

    /// Sets or clears a mark as the reader's own choice, which no rule changes afterwards.
    pub fn choose(&mut self, mark: Mark, seqs: &Seqs, on: bool) {
        self.set(mark, seqs, on);
        let Some(effect) = Effect::of(mark) else {
            return;
        };
        self.take_from_rules(effect, seqs);
        self.set(Mark::Refused(effect), seqs, !on);
        if on == mark.keeps() {
            self.unhide(seqs);
        }
    }

    /// Adds to `twins` the marks of the entries that they replace. What the reader chose for either
    /// wins over what a rule did to the other.
    pub(in crate::library) fn join(&mut self, marks: BTreeMap<Mark, Seqs>, twins: &Seqs) {
        let other = ViewRow {
            marks,
            ..ViewRow::default()
        };
        let all = self.marks.keys().chain(other.marks.keys());
        let effects = BTreeSet::from_iter(all.filter_map(|&mark| Some((mark, Effect::of(mark)?))));
        let own = |(mark, effect)| (mark, effect, (self.own(mark) | other.own(mark)) & twins);
        let own = Vec::from_iter(effects.into_iter().map(own));
        for (mark, seqs) in &other.marks {
            self.set(*mark, seqs, true);
        }
        for (mark, effect, own) in own {
            let refused = (self.marked(Mark::Refused(effect)) & twins) - &own;
            self.set(mark, &refused, false);
            self.set(Mark::Refused(effect), &own, false);
            self.take_from_rules(effect, &(own | refused));
        }
        self.unhide(&(self.exempt(Effect::Hidden) & twins));
    }

    /// Says how many of `seqs` were hidden.
    pub(super) fn unhide(&mut self, seqs: &Seqs) -> u64 {
        let hidden = self.hidden() & seqs;
        self.take_from_rules(Effect::Hidden, &hidden);
        self.set(Mark::Refused(Effect::Hidden), &hidden, true);
        hidden.len()
    }

    fn take_from_rules(&mut self, effect: Effect, taken: &Seqs) {
        for (mark, seqs) in &mut self.marks {
            if matches!(mark, Mark::ByRule(_, own) if *own == effect) {
                *seqs -= taken;
            }
        }
    }

    /// The entries that the reader has decided about. One that they starred, labelled or marked as
    /// unread is not hidden.
    pub(super) fn exempt(&self, effect: Effect) -> Seqs {
        let chosen = match effect.mark() {
            Some(mark) => self.own(mark),
            None => {
                let keeping = self.marks.keys().filter(|mark| mark.keeps());
                keeping.fold(self.marked(Mark::Refused(Effect::Read)), |all, mark| {
                    all | self.own(*mark)
                })
            }
        };
        chosen | self.marked(Mark::Refused(effect))
    }

    /// The entries that have the effect already.
    pub(super) fn affected(&self, effect: Effect) -> Seqs {
        effect
            .mark()
            .map_or_else(|| self.hidden(), |mark| self.marked(mark))
    }

    pub(in crate::library) fn act(&mut self, rule: RuleId, effect: Effect, seqs: Seqs) {
        let seqs = seqs - self.exempt(effect);
        self.set(Mark::ByRule(rule, effect), &seqs, true);
        if let Some(mark) = effect.mark() {
            self.set(mark, &seqs, true);
        }
    }

    /// Stores the entries that match each of the rule's parts, and acts on them.
    pub(super) fn apply(&mut self, rule: &Rule, matches: Vec<Seqs>) {
        for (part, seqs) in (0..).zip(matches).filter(|(_, seqs)| !seqs.is_empty()) {
            self.set(Mark::Matches(rule.id, part), &seqs, true);
            if let Some(effect) = rule.action.effect() {
                self.act(rule.id, effect, seqs);
            }
        }
    }

    /// With `undo`, the rule's marks go unless another rule has set them too. Without, they become
    /// the reader's.
    pub(super) fn forget_rule(&mut self, rule: RuleId, undo: bool) {
        let is_of_rule = |mark: &Mark| matches!(mark, Mark::Matches(own, _) | Mark::ByRule(own, _) if *own == rule);
        for (mark, seqs) in Vec::from_iter(self.marks.extract_if(.., |mark, _| is_of_rule(mark))) {
            if let Mark::ByRule(_, effect) = mark
                && let Some(mark) = effect.mark().filter(|_| undo)
            {
                self.set(mark, &(seqs - self.by_rules(effect)), false);
            }
        }
    }
}
