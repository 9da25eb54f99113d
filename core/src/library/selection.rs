//! Which of an account's entries a [`Filter`] selects, as bitmaps.

use super::entries::arrivals::last_arrival;
use super::entries::index::Seqs;
use super::rules::saved;
use super::view::{VIEWS, View};
use super::{AccountId, EntryId, Filter, Mark, Scope, subscriptions};
use crate::storage::{Result, Transaction};
use crate::time::Wall;

/// Some entries of one stored feed.
pub struct Selected {
    pub view: View,
    pub seqs: Seqs,
}

/// What a filter selects, its dates aside; `None` if its scope is not the account's.
pub fn select(
    tx: &Transaction,
    account: AccountId,
    filter: &Filter,
) -> Result<Option<Vec<Selected>>> {
    let views = match (&filter.scope, filter.required_marks().next()) {
        (Scope::All, Some(mark)) => views_with(tx, account, mark)?,
        (scope, _) => {
            let mut subscriptions = subscriptions::in_scope(tx, account, scope)?;
            if *scope == Scope::All && filter.read == Some(false) && !filter.with_kept_out {
                subscriptions.retain(|(_, row)| !row.options.keep_out_of_unread);
            }
            if subscriptions.is_empty() && *scope != Scope::All {
                return Ok(None);
            }
            View::all_of(tx, account, &subscriptions)?
        }
    };
    let selection = narrow(tx, views, filter, |view| view.held.clone())?;
    match filter.search {
        Some(search) => saved::narrow(tx, account, search, selection),
        None => Ok(Some(selection)),
    }
}

/// What a filter would select of the stars and labels in feeds that the account has left, where
/// [`select`] does not give those itself.
pub fn select_left(tx: &Transaction, account: AccountId, filter: &Filter) -> Result<Vec<Selected>> {
    let mut views = Vec::new();
    if filter.required_marks().next().is_none() && filter.search.is_none() {
        for row in tx.under(VIEWS, account)? {
            let (feed, row) = row?;
            if !row.reachable.is_empty() {
                views.push(View::of(tx, account, feed)?);
            }
        }
    }
    views.retain(|view| view.subscription.is_none());
    narrow(tx, views, filter, |view| {
        (view.row.kept() & &view.index.live) - view.row.hidden()
    })
}

/// `shown` gives the entries of a view that count where no mark is required.
fn narrow(
    tx: &Transaction,
    views: Vec<View>,
    filter: &Filter,
    shown: fn(&View) -> Seqs,
) -> Result<Vec<Selected>> {
    let (ids, mut selection) = (IdRange::of(tx, filter)?, Vec::new());
    for view in views {
        let seqs = ids.narrow(tx, &view, by_marks(&view, filter, shown))?;
        if !seqs.is_empty() {
            selection.push(Selected { view, seqs });
        }
    }
    Ok(selection)
}

/// The views that have this mark, those of feeds that the account has left too.
fn views_with(tx: &Transaction, account: AccountId, mark: Mark) -> Result<Vec<View>> {
    let mut views = Vec::new();
    for row in tx.under(VIEWS, account)? {
        let (feed, row) = row?;
        if row.marks.contains_key(&mark) {
            views.push(View::of(tx, account, feed)?);
        }
    }
    Ok(views)
}

fn by_marks(view: &View, filter: &Filter, shown: fn(&View) -> Seqs) -> Seqs {
    let required = filter.required_marks().map(|mark| view.row.marked(mark));
    let mut seqs = match required.reduce(|all, marked| all & marked) {
        Some(marked) if filter.hidden => marked & &view.hidden,
        Some(marked) => (marked & &view.index.live) - view.row.hidden(),
        None if filter.hidden => view.hidden.clone(),
        None => shown(view),
    };
    for (mark, wanted) in [(Mark::Read, filter.read), (Mark::Starred, filter.starred)] {
        match (wanted, view.row.marks.get(&mark)) {
            (Some(true), Some(marked)) => seqs &= marked,
            (Some(true), None) => seqs.clear(),
            (Some(false), Some(marked)) => seqs -= marked,
            (Some(false), None) | (None, _) => {}
        }
    }
    seqs
}

impl Filter {
    /// The marks that select an entry even where no subscription shows it.
    fn required_marks(&self) -> impl Iterator<Item = Mark> {
        let starred = (self.starred == Some(true)).then_some(Mark::Starred);
        starred.into_iter().chain(self.label.map(Mark::Label))
    }
}

/// Ids follow the order of arrival, so bounds on one are bounds on the other.
struct IdRange {
    after: Option<EntryId>,
    through: Option<EntryId>,
    /// The bounds on arrival themselves, for entries that reached the account late.
    since: Option<Wall>,
    until: Option<Wall>,
}

impl IdRange {
    fn of(tx: &Transaction, filter: &Filter) -> Result<IdRange> {
        let after = (filter.arrived_since).map(|since| last_arrival(tx, |at| at.wall < since));
        let until = (filter.arrived_until).map(|until| last_arrival(tx, |at| at.wall <= until));
        Ok(IdRange {
            after: after.transpose()?,
            through: until.transpose()?.into_iter().chain(filter.up_to).min(),
            since: filter.arrived_since,
            until: filter.arrived_until,
        })
    }

    fn narrow(&self, tx: &Transaction, view: &View, mut seqs: Seqs) -> Result<Seqs> {
        let revealed_from = |is_late: &dyn Fn(Wall) -> bool| {
            let revealed = view.row.revealed.as_ref().filter(|(_, at)| is_late(*at));
            revealed.map_or(u32::MAX, |(seqs, _)| seqs.start)
        };
        if let Some(after) = self.after.filter(|_| !seqs.is_empty()) {
            let first = view.index.seqs_through(tx, view.feed, after)?;
            seqs.remove_range(..first.min(revealed_from(&|at| Some(at) >= self.since)));
        }
        if let Some(until) = self.until {
            seqs.remove_range(revealed_from(&|at| at > until)..);
        }
        if let Some(through) = self.through.filter(|_| !seqs.is_empty()) {
            seqs.remove_range(view.index.seqs_through(tx, view.feed, through)?..);
        }
        Ok(seqs)
    }
}
