//! Which of an account's entries a [`Filter`] selects, as bitmaps.

use std::ops::RangeInclusive;

use super::entries::index::{INDEX_CHUNKS, Seqs, successor};
use super::holdings::Holdings;
use super::periods::{self, Moment};
use super::rules::saved;
use super::view::{VIEWS, View};
use super::{AccountId, Filter, Mark, Scope, subscriptions};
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
        (Scope::All, None) => return select_among(tx, account, Holdings::of(tx, account)?, filter),
        (scope, _) => match &subscriptions::in_scope(tx, account, scope)?[..] {
            [] => return Ok(None),
            subscriptions => View::all_of(tx, account, subscriptions)?,
        },
    };
    narrow(tx, account, views, filter, held)
}

/// The same for an account whose views have been read.
pub(super) fn select_among(
    tx: &Transaction,
    account: AccountId,
    mut holdings: Holdings,
    filter: &Filter,
) -> Result<Option<Vec<Selected>>> {
    let mut views = std::mem::take(&mut holdings.views);
    let scope = match filter.scope {
        Scope::Feed(feed) => &Scope::Feed(successor(tx, feed)?),
        ref scope => scope,
    };
    let is_in_scope = |view: &View| {
        let row = (view.subscription).and_then(|it| holdings.subscriptions.get_key_value(&it));
        row.is_some_and(|(feed, row)| scope.holds(*feed, row.settings.folder.as_deref()))
    };
    match scope {
        Scope::All if filter.required_marks().next().is_some() => {}
        Scope::All if filter.read == Some(false) && !filter.with_kept_out => {
            views.retain(|view| holdings.is_in_unread(view));
        }
        _ => views.retain(is_in_scope),
    }
    if views.is_empty() && *scope != Scope::All {
        return Ok(None);
    }
    narrow(tx, account, views, filter, held)
}

/// As [`select`]. Where that is of everything, this adds the stars and labels in the feeds that
/// the account has left.
pub fn select_with_left(
    tx: &Transaction,
    account: AccountId,
    filter: &Filter,
) -> Result<Option<Vec<Selected>>> {
    let is_plain = filter.required_marks().next().is_none() && filter.search.is_none();
    if filter.scope != Scope::All || !is_plain {
        return select(tx, account, filter);
    }
    let mut holdings = Holdings::of(tx, account)?;
    let left = (holdings.views).extract_if(.., |view| view.subscription.is_none());
    let kept = |view: &View| (view.row.kept() & &view.index.live) - view.row.hidden();
    let left = narrow(tx, account, left.collect(), filter, kept)?;
    let own = select_among(tx, account, holdings, filter)?;
    Ok(Some(own.into_iter().chain(left).flatten().collect()))
}

fn held(view: &View) -> Seqs {
    view.held.clone()
}

/// `shown` gives the entries of a view that count where no mark is required.
fn narrow(
    tx: &Transaction,
    account: AccountId,
    views: Vec<View>,
    filter: &Filter,
    shown: fn(&View) -> Seqs,
) -> Result<Option<Vec<Selected>>> {
    let selection = views.into_iter().filter_map(|view| {
        let seqs = by_marks(&view, filter, shown);
        (!seqs.is_empty()).then_some(Selected { view, seqs })
    });
    let mut selection = Vec::from_iter(selection);
    if let Some(last) = filter.up_to {
        let views = selection.iter().map(|it| &it.view);
        let chunks = views.filter_map(|view| Some((view.feed, view.index.chunk_after(last)?)));
        tx.read_ahead(INDEX_CHUNKS, chunks)?;
        for Selected { view, seqs } in &mut selection {
            seqs.remove_range(view.index.seqs_through(tx, view.feed, last)?..);
        }
    }
    let arrivals = period(filter.arrived_since, filter.arrived_until);
    keep_during(tx, &mut selection, Moment::Arrival, arrivals)?;
    match filter.search {
        Some(search) => saved::narrow(tx, account, search, selection),
        None => Ok(Some(selection)),
    }
}

/// `None` if it has neither bound.
pub(super) fn period(since: Option<Wall>, until: Option<Wall>) -> Option<RangeInclusive<Wall>> {
    let period = since.unwrap_or(Wall(i64::MIN))..=until.unwrap_or(Wall(i64::MAX));
    since.or(until).map(|_| period)
}

/// Also drops the views of which nothing is left.
pub(super) fn keep_during(
    tx: &Transaction,
    selection: &mut Vec<Selected>,
    moment: Moment,
    period: Option<RangeInclusive<Wall>>,
) -> Result<()> {
    if let Some(period) = &period {
        let chunks = selection.iter();
        let chunks = chunks.flat_map(|it| periods::undecided(&it.view, &it.seqs, moment, period));
        tx.read_ahead(INDEX_CHUNKS, chunks)?;
        for Selected { view, seqs } in selection.iter_mut() {
            *seqs = periods::narrow(tx, view, std::mem::take(seqs), moment, period)?;
        }
    }
    selection.retain(|selected| !selected.seqs.is_empty());
    Ok(())
}

/// The views that have this mark, those of feeds that the account has left too.
fn views_with(tx: &Transaction, account: AccountId, mark: Mark) -> Result<Vec<View>> {
    let mut feeds = Vec::new();
    for row in tx.under(VIEWS, account)? {
        let (feed, row) = row?;
        feeds.extend(row.marks.contains_key(&mark).then_some(feed));
    }
    View::read_ahead(tx, account, &feeds)?;
    (feeds.into_iter().map(|feed| View::of(tx, account, feed))).collect()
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
