//! Deleting what nothing needs any more.
//!
//! Each sweep finds its candidates in a snapshot, a bounded chunk at a time, and judges each again
//! in the commit that deletes it. So it holds up no refresh, and deletes nothing that one revived.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use roaring::RoaringBitmap;
use serene_core::bot::records::{Key as RowKey, PageRecord, PageState};
use serene_core::time::Time;

use super::Store;
use super::error::Result;
use super::ingest::removable;
use super::key::Key;
use super::model::LogPosition;
use super::schema::{ADDRESSES, CREDENTIALS, EDITS, FEEDS, HOSTS, ICONS, PACKS, PAGES, ROBOTS};
use super::shelf::{Shelf, tag};
use super::table::{Edit, Rows, Snapshot, Table, Value, after};

/// The rows that one snapshot reads, and the most that one commit deletes.
const CHUNK_ROWS: usize = 2_000;
/// The same for packs, which are decompressed and may be written again.
const CHUNK_PACKS: usize = 100;
/// A search index that has not followed the log for this long is built anew.
const LOG_LIFETIME: Duration = Duration::from_hours(7 * 24);

impl Store {
    /// When the housekeeping was last finished.
    pub(crate) async fn last_housekeeping(&self) -> Result<Time> {
        self.read(|rows| Ok(rows.state().last_housekeeping)).await
    }

    pub(crate) async fn housekeep(&self, retention: Option<Duration>) -> Result<()> {
        if let Some(retention) = retention {
            self.remove_old_entries(retention).await?;
        }
        self.sweep_rows(ADDRESSES, RowKey::Address, |_, row, now| row.is_spent(now))
            .await?;
        self.sweep_rows(HOSTS, RowKey::Host, |_, row, now| row.is_spent(now))
            .await?;
        self.sweep_rows(ROBOTS, RowKey::Robots, |_, row, now| row.is_spent(now))
            .await?;
        self.sweep_rows(PAGES, RowKey::Page, |_, row, now| row.is_spent(now))
            .await?;
        self.sweep_unlinked_pages().await?;
        self.sweep_icons().await?;
        let revoke = |edit: &mut Edit, (account, id)| edit.delete_credential(account, id);
        self.sweep(CREDENTIALS, |_, row, now| row.is_expired(now), revoke)
            .await?;
        let trim = |edit: &mut Edit, number: u64| {
            edit.state.trimmed_edit = edit.state.trimmed_edit.max(number);
            edit.delete(EDITS, number).map(drop)
        };
        self.sweep(EDITS, |_, row, now| row.at + LOG_LIFETIME <= now, trim)
            .await?;
        self.write(|edit| {
            edit.state.last_housekeeping = edit.now().time;
            Ok(())
        })
        .await
    }

    async fn remove_old_entries(&self, retention: Duration) -> Result<()> {
        let mut last = None;
        loop {
            let find = move |rows: &Snapshot| -> Result<_> {
                let (mut doomed, mut next) = (Vec::new(), None);
                for row in rows.range(PACKS, after(last))?.take(CHUNK_PACKS) {
                    let (first, head) = row?;
                    if head.arrived.time + retention > rows.now().time {
                        return Ok((doomed, None));
                    }
                    let shelf = Shelf::of(rows, head.feed)?;
                    let places = removable(rows, head.feed, &shelf, head.places().collect())?;
                    doomed.extend((!places.is_empty()).then_some((head.feed, places)));
                    next = Some(first);
                }
                Ok((doomed, next))
            };
            let (doomed, next) = self.read(find).await?;
            if !doomed.is_empty() {
                let remove = |edit: &mut Edit| {
                    (doomed.into_iter())
                        .try_for_each(|(feed, places)| edit.remove_entries(feed, places).map(drop))
                };
                self.write(remove).await?;
            }
            if next.is_none() {
                return Ok(());
            }
            last = next;
        }
    }

    /// P1: a page is read only once, so its row must stay for as long as any entry links to it.
    /// That of an erased feed stays for good, since adding the feed again brings its entries back.
    async fn sweep_unlinked_pages(&self) -> Result<()> {
        let position = self.read(|rows| -> Result<_> {
            Ok(rows
                .state()
                .pages_unlinked
                .then(|| LogPosition::start(rows)))
        });
        let Some(position) = position.await? else {
            return Ok(());
        };
        let links = Links(Arc::new(Mutex::new((position, RoaringBitmap::new()))));
        loop {
            let links = links.clone();
            if !self.read(move |rows| links.follow(rows)).await? {
                break;
            }
        }
        let (judge, check) = (links.clone(), links.clone());
        let is_unlinked = move |key: &_, page: &PageRecord, _| {
            matches!(page.state, PageState::Done { .. })
                && !page.is_erased()
                && !judge.has(tag(*key))
        };
        let delete = move |edit: &mut Edit, key| {
            while check.follow(edit)? {}
            if check.has(tag(key)) {
                return Ok(());
            }
            edit.delete_row(RowKey::Page(key))
        };
        self.sweep(PAGES, is_unlinked, delete).await?;
        self.write(move |edit| {
            // An entry that changed or went during the sweep may have left a page behind.
            edit.state.pages_unlinked = edit.state.last_edit != position.edit;
            Ok(())
        })
        .await
    }

    /// No feed takes up an icon whose check is overdue without first writing its row again.
    async fn sweep_icons(&self) -> Result<()> {
        let (began, mut shown, mut last) = (self.now().time, RoaringBitmap::new(), None);
        loop {
            let read = move |rows: &Snapshot| -> Result<Vec<_>> {
                let feeds = rows.range(FEEDS, after(last))?.take(CHUNK_ROWS);
                feeds
                    .map(|row| row.map(|(id, feed)| (id, feed.icon.shown)))
                    .collect()
            };
            let chunk = self.read(read).await?;
            let Some(&(id, _)) = chunk.last() else { break };
            shown.extend(chunk.iter().filter_map(|&(_, icon)| icon.map(tag)));
            last = Some(id);
        }
        self.sweep_rows(ICONS, RowKey::Icon, move |key, icon, now| {
            icon.is_spent(now)
                || icon.found && icon.next_check <= began && !shown.contains(tag(*key))
        })
        .await
    }

    /// Sweeps a table of the engine's.
    async fn sweep_rows<K, V>(
        &self,
        table: Table<K, V>,
        name: fn(K) -> RowKey,
        is_spent: impl Fn(&K, &V, Time) -> bool + Send + Sync + 'static,
    ) -> Result<()>
    where
        K: Key + Copy + Send + 'static,
        V: Value + 'static,
    {
        self.sweep(table, is_spent, move |edit, key| edit.delete_row(name(key)))
            .await
    }

    async fn sweep<K, V>(
        &self,
        table: Table<K, V>,
        is_spent: impl Fn(&K, &V, Time) -> bool + Send + Sync + 'static,
        delete: impl Fn(&mut Edit, K) -> Result<()> + Send + Sync + 'static,
    ) -> Result<()>
    where
        K: Key + Copy + Send + 'static,
        V: Value + 'static,
    {
        let (is_spent, delete) = (Arc::new(is_spent), Arc::new(delete));
        let mut last = None;
        loop {
            let judge = is_spent.clone();
            let find = move |rows: &Snapshot| -> Result<_> {
                let (mut doomed, mut next) = (Vec::new(), None);
                for row in rows.range(table, after(last))?.take(CHUNK_ROWS) {
                    let (key, value) = row?;
                    doomed.extend(judge(&key, &value, rows.now().time).then_some(key));
                    next = Some(key);
                }
                Ok((doomed, next))
            };
            let (doomed, next) = self.read(find).await?;
            if !doomed.is_empty() {
                let (is_spent, delete) = (is_spent.clone(), delete.clone());
                self.write(move |edit| {
                    for key in doomed {
                        let row = edit.get(table, key)?;
                        if row.is_some_and(|row| is_spent(&key, &row, edit.now().time)) {
                            delete(edit, key)?;
                        }
                    }
                    Ok(())
                })
                .await?;
            }
            if next.is_none() {
                return Ok(());
            }
            last = next;
        }
    }
}

/// The tags of the pages that entries link to, as far as the log has been followed.
#[derive(Clone)]
struct Links(Arc<Mutex<(LogPosition, RoaringBitmap)>>);

impl Links {
    /// Follows a chunk of the log, and says whether there is more.
    fn follow(&self, rows: &impl Rows) -> Result<bool> {
        let (position, tags) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut count = 0;
        if position.is_behind(rows) {
            position.follow(rows, |_, line| {
                tags.extend(line.page);
                count += 1;
                Ok(count >= 10 * CHUNK_ROWS)
            })?;
        }
        Ok(position.is_behind(rows))
    }

    fn has(&self, tag: u32) -> bool {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .1
            .contains(tag)
    }
}
