//! Finding rows that say nothing any more. The bot deletes its own, since it may be holding them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use roaring::RoaringBitmap;

use super::{Chore, Step, sweep, write_each};
use crate::bot::command::Command;
use crate::bot::records::{FeedId, Key, PageRecord, PageState};
use crate::bot::store::{ADDRESSES, FEEDS, HOSTS, ICONS, PAGES, ROBOTS};
use crate::library::credentials::{self, CREDENTIALS};
use crate::library::duplicates::{self, LINKS};
use crate::library::entries::index::{FEED_INDEXES, FeedIndex, entries_of, tag};
use crate::library::entries::log::EDITS;
use crate::library::imports::{self, AWAITED, IMPORTS};
use crate::library::state::State;
use crate::storage::{self, Table, Transaction, Unread, Value};
use crate::time::{Now, Time};

/// A search index that has not followed the log for this long is built anew.
const LOG_LIFETIME: Duration = Duration::from_hours(7 * 24);
/// A page or icon that was in use more lately may have been taken up again during the sweep.
const MARGIN: Duration = Duration::from_hours(24);

pub fn chores() -> Vec<Chore> {
    let mut chores = vec![
        bot_rows(ADDRESSES, Key::Address, |_, row, now| {
            row.is_spent(now.time)
        }),
        bot_rows(HOSTS, Key::Host, |_, row, now| row.is_spent(now)),
        bot_rows(ROBOTS, Key::Robots, |_, row, now| row.is_spent(now.time)),
    ];
    chores.extend(pages());
    chores.extend(icons());
    chores.extend([sessions(), edits(), awaited(), imports(), links(|_| true)]);
    chores
}

fn bot_rows<K, V>(
    table: Table<K, V>,
    name: fn(K) -> Key,
    is_spent: impl Fn(K, &V, Now) -> bool + Send + 'static,
) -> Chore
where
    K: storage::Key + Copy + Send + 'static,
    V: Value + 'static,
{
    sweep(
        table,
        move |tx, key, row| Ok(is_spent(key, &row, tx.now()).then(|| name(key))),
        |keys| Step::Ask(Command::Prune(keys)),
    )
}

/// The tags of the rows that are in use. One chore gathers them for the next.
#[derive(Clone, Default)]
struct InUse(Arc<Mutex<RoaringBitmap>>);

impl InUse {
    fn with<T>(&self, work: impl FnOnce(&mut RoaringBitmap) -> T) -> T {
        work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// A chore that adds the tags which each row of a table uses.
    fn gather<K, V>(
        &self,
        table: Table<K, V>,
        tags: impl Fn(&Transaction, K, V) -> storage::Result<Vec<u32>> + Send + 'static,
    ) -> Chore
    where
        K: storage::Key + Copy + Send + 'static,
        V: Value + 'static,
    {
        let in_use = self.clone();
        let add = move |tx: &Transaction, key, row| {
            let tags = tags(tx, key, row)?;
            in_use.with(|all| all.extend(tags));
            Ok(None::<()>)
        };
        sweep(table, add, |_| Step::Continue)
    }
}

/// A page is read only once (P1), so its row stays for as long as an entry that is stored or listed
/// links to it. That of an erased feed stays for good, since adding the feed again brings those back.
fn pages() -> [Chore; 2] {
    let linked = InUse::default();
    let gather = linked.gather(FEED_INDEXES, |tx, feed, index| {
        let entries = entries_of(tx, feed)?.into_iter();
        let entries =
            entries.filter(|(seq, _)| index.live.contains(*seq) || index.listed.contains(*seq));
        Ok(entries.filter_map(|(_, entry)| entry.page).collect())
    });
    let is_spent = move |key, page: &PageRecord, now: Now| {
        let is_old = (page.history.0.last()).is_none_or(|read| now.wall.since(read.at) >= MARGIN);
        let is_unused = || !page.is_erased() && !linked.with(|tags| tags.contains(tag(key)));
        if page.is_spent(now.time) {
            // A later read for the article may have failed, while the first one's image is shown.
            page.image().is_none() || is_unused()
        } else {
            matches!(page.state, PageState::Done { .. }) && is_old && is_unused()
        }
    };
    [gather, bot_rows(PAGES, Key::Page, is_spent)]
}

/// No feed takes up an icon whose check is overdue without first checking it again.
fn icons() -> [Chore; 2] {
    let shown = InUse::default();
    let gather = shown.gather(FEEDS, |_, _, feed| {
        Ok(Vec::from_iter(feed.icon.shown.map(tag)))
    });
    let prune = bot_rows(ICONS, Key::Icon, move |key, icon, now| {
        let is_overdue = icon.found && icon.next_check + MARGIN <= now.time;
        icon.is_spent(now.time) || is_overdue && !shown.with(|tags| tags.contains(tag(key)))
    });
    [gather, prune]
}

fn sessions() -> Chore {
    let delete = |tx: &mut Transaction, key| match tx.get(CREDENTIALS, key)? {
        Some(row) if row.is_expired(tx.now().time) => credentials::delete(tx, key),
        _ => Ok(()),
    };
    sweep(
        CREDENTIALS,
        |tx, key, row| Ok(row.is_expired(tx.now().time).then_some(key)),
        move |keys| write_each(keys, delete),
    )
}

fn edits() -> Chore {
    let trim = |tx: &mut Transaction, number: u64| {
        tx.delete(EDITS, number);
        State::update(tx, |state| {
            state.trimmed_edit = state.trimmed_edit.max(number)
        })
        .map(drop)
    };
    let is_old = |at: Time, tx: &Transaction| at + LOG_LIFETIME <= tx.now().time;
    sweep(
        EDITS,
        move |tx, number, row| Ok(is_old(row.at, tx).then_some(number)),
        move |numbers| write_each(numbers, trim),
    )
}

/// An imported entry that is gone can be replaced by no twin.
fn awaited() -> Chore {
    let is_gone = |tx: &Transaction, key @ (_, (feed, seq)), Unread| {
        Ok((!FeedIndex::of(tx, feed)?.live.contains(seq)).then_some(key))
    };
    let delete = |tx: &mut Transaction, key| {
        tx.delete(AWAITED, key);
        Ok(())
    };
    sweep(AWAITED.read_as(), is_gone, move |keys| {
        write_each(keys, delete)
    })
}

fn imports() -> Chore {
    sweep(
        IMPORTS,
        |tx, key @ (_, (_, feed)), _| Ok(FeedIndex::of(tx, feed)?.live.is_empty().then_some(key)),
        |keys| write_each(keys, imports::drop_if_empty),
    )
}

/// The links of entries that have been removed from some feeds.
pub(super) fn links(counts: impl Fn(FeedId) -> bool + Send + 'static) -> Chore {
    let mut live = BTreeMap::new();
    let is_stale = move |tx: &Transaction, key, places: Vec<(FeedId, u32)>| {
        for (feed, seq) in places.into_iter().filter(|(feed, _)| counts(*feed)) {
            let stored = match live.entry(feed) {
                Entry::Occupied(stored) => stored.into_mut(),
                Entry::Vacant(stored) => stored.insert(FeedIndex::of(tx, feed)?.live),
            };
            if !stored.contains(seq) {
                return Ok(Some(key));
            }
        }
        Ok(None)
    };
    sweep(LINKS, is_stale, |keys| {
        write_each(keys, duplicates::forget_removed)
    })
}
