//! Verifying the database, repairing it, and giving back its free space.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use redb::Database;
use serde::{Deserialize, Serialize};
use serene_core::bot::command::BotStatus;
use serene_core::bot::store::FEEDS;
use serene_core::library::check::reconcile;
use serene_core::library::{self, feeds};
use serene_core::storage::checksum::{self, Condition};
use serene_core::storage::{
    self, Batch, CLOCK, Direction, FORMAT_TABLE, KeyRange, Result, Snapshot, StoreError,
    Transaction,
};
use serene_core::time::Wall;

use super::backend::{RedbSnapshot, apply, guarded, transact};
use super::file::{BUILDING, FILE_NAME, NewFile, Upgrading, format, open_existing, open_in};
use super::remote::{self, Remote, Signals};
use super::{Store, random};
use crate::env::Pool;

const MENDED: &str = "that had a flipped bit, and are mended";
const LOST: &str = "that are lost";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckReport {
    pub rows: u64,
    pub feeds: u64,
    pub entries: u64,
    /// Empty if the database is sound or, after a repair, if it was.
    pub problems: Vec<String>,
}

/// How many rows of each table were found in a bad way.
#[derive(Default)]
struct Tally(BTreeMap<(String, &'static str), u64>);

impl Tally {
    fn add(&mut self, table: &str, what: &'static str, rows: u64) {
        *self.0.entry((table.to_owned(), what)).or_default() += rows;
    }

    fn into_problems(self) -> impl Iterator<Item = String> {
        let describe = |((table, what), rows)| format!("rows of {table} {what}: {rows}");
        self.0.into_iter().map(describe)
    }
}

impl Store {
    /// Verifies that every row matches its checksum and agrees with the others, then every page of a file.
    pub async fn check(&self) -> Result<CheckReport> {
        let shared = self.shared.clone();
        let check_rows = move || {
            shared.with_raw_snapshot(false, |snapshot| {
                check_rows(snapshot, &mut Transaction::new(snapshot, shared.now()))
            })?
        };
        let mut report = self.env().run(Pool::Read, check_rows).await??;
        if report.problems.is_empty() && !self.is_remote() {
            let pages = self
                .exclusively(|database| check_pages(database.as_mut().ok_or(StoreError::Closed)?));
            report.problems.extend(pages.await?);
        }
        Ok(report)
    }

    /// As [`repair`], for the database of `directory` while it is this one. All other work pauses.
    pub async fn repair(&self, directory: PathBuf) -> Result<CheckReport> {
        let wall = self.now().wall;
        let report = self.exclusively(move |database| {
            // This fails if a backup is reading the old file.
            check_pages(database.as_mut().ok_or(StoreError::Closed)?)?;
            drop(database.take());
            let report = repair(&directory, wall);
            *database = Some(open_existing(&directory.join(FILE_NAME))?);
            report
        });
        let report = report.await?;
        // Whoever follows the log must start again.
        self.shared.news.send_replace(());
        Ok(report)
    }

    pub async fn compact(&self) -> Result<()> {
        if let Some(remote) = self.shared.remote().cloned() {
            return self.env().run(Pool::Read, move || remote.vacuum()).await?;
        }
        self.exclusively(|database| {
            let database = database.as_mut().ok_or(StoreError::Closed)?;
            guarded(|| database.compact(redb::CompactionMode::Balanced)).map(drop)
        })
        .await
    }
}

fn check_rows(snapshot: &dyn Snapshot, tx: &mut Transaction) -> Result<CheckReport> {
    let (mut report, mut tally) = (CheckReport::default(), Tally::default());
    for table in snapshot
        .tables()?
        .iter()
        .filter(|name| *name != FORMAT_TABLE)
    {
        let mut sound = 0;
        let rows = tx.unless_damaged(snapshot.range(table, KeyRange::ALL, Direction::Forward))?;
        for row in rows.into_iter().flatten() {
            if let Some((key, mut value)) = tx.unless_damaged(row)? {
                sound += u64::from(checksum::verify(table, &key, &mut value) == Condition::Sound);
            }
        }
        report.rows += sound;
        let stated = tx.unless_damaged(snapshot.count(table))?;
        let unsound = stated.map_or(1, |stated| stated.abs_diff(sound));
        if unsound > 0 {
            tally.add(table, "that are damaged or missing", unsound);
        }
    }
    report.problems.extend(tally.into_problems());
    if report.problems.is_empty() {
        match reconcile(tx) {
            Err(StoreError::Damaged(problem)) => report.problems.push(problem),
            problems => report.problems = problems?,
        }
        count(tx, &mut report)?;
    }
    Ok(report)
}

fn count(tx: &Transaction, report: &mut CheckReport) -> Result<()> {
    report.feeds = tx.count(FEEDS)?;
    report.entries = feeds::status(tx, BotStatus::default())?.entries;
    Ok(())
}

fn check_pages(database: &mut Database) -> Result<Option<String>> {
    match guarded(|| database.check_integrity()) {
        Ok(true) => Ok(None),
        Ok(false) => Ok(Some("the file needed a repair, and has had it".into())),
        Err(StoreError::Damaged(problem)) => Ok(Some(problem)),
        Err(error) => Err(error),
    }
}

/// Copies every row that can be read or mended into a new file, and drops what depended on the
/// others. The report says what that was. Nobody may have the database open. Blocks.
pub fn repair(directory: &Path, wall: Wall) -> Result<CheckReport> {
    let path = directory.join(FILE_NAME);
    let (mut old, mut report) = (open_existing(&path)?, CheckReport::default());
    match format(&old) {
        Err(error @ StoreError::Newer(_)) => return Err(error),
        Ok(None | Some(1)) => {
            drop(old);
            old = open_in(directory, &mut |news| {
                if let Upgrading::Damage(problem) = news {
                    report.problems.push(problem);
                }
            })?;
        }
        _ => {}
    }
    let new = NewFile::create(directory, BUILDING)?;
    let (snapshot, mut tally) = (RedbSnapshot::begin(&old)?.unchecked(), Tally::default());
    for table in snapshot
        .tables()?
        .iter()
        .filter(|name| *name != FORMAT_TABLE)
    {
        report.rows += salvage(&snapshot, table, &new.database, &mut tally)?;
    }
    report.problems.extend(tally.into_problems());
    let stored = transact(&new.database, storage::first_moment(wall), |tx| {
        tx.get(CLOCK, ())
    })?;
    let now = stored.unwrap_or(storage::first_moment(wall));
    transact(&new.database, now, |tx| {
        tx.put(CLOCK, (), &now)?;
        report.problems.extend(reconcile(tx)?);
        library::renew_database_id(tx, random()?)
    })?;
    transact(&new.database, now, |tx| count(tx, &mut report))?;
    new.set_format()?;
    drop((snapshot, old));
    new.replace(&path)?;
    Ok(report)
}

/// Mends or drops each row that does not match its checksum, and drops what depended on those that
/// are lost. Other nodes may go on meanwhile. Blocks.
pub fn repair_remote(remote: &dyn Remote) -> Result<CheckReport> {
    let (mut report, mut tally) = (CheckReport::default(), Tally::default());
    remote.commit(Box::new(|snapshot, _| {
        storage::format_of(snapshot)?;
        let mut batch = Batch::default();
        for table in snapshot.tables()?.iter().filter(|it| *it != FORMAT_TABLE) {
            for row in snapshot.range(table, KeyRange::ALL, Direction::Forward)? {
                let (stored_key, mut value) = row?;
                let mut key = stored_key.clone();
                let condition = checksum::salvage(table, &mut key, &mut value);
                report.rows += u64::from(condition != Condition::Damaged);
                if condition != Condition::Sound {
                    batch.set(table, stored_key, None);
                }
                match condition {
                    Condition::Sound => {}
                    Condition::Damaged => tally.add(table, LOST, 1),
                    Condition::Mended => {
                        tally.add(table, MENDED, 1);
                        batch.set(table, key, Some(value));
                    }
                }
            }
        }
        Ok((batch, Signals::default()))
    }))?;
    report.problems.extend(tally.into_problems());
    remote::transact(remote, storage::first_moment, |tx| {
        if !tx.has(CLOCK, ())? {
            tx.put(CLOCK, (), &tx.now())?;
        }
        report.problems.extend(reconcile(tx)?);
        if !report.problems.is_empty() {
            library::renew_database_id(tx, random()?)?;
        }
        count(tx, &mut report)
    })?;
    Ok(report)
}

/// Copies a table from both ends, since a damaged page stops a scan, and says how many rows it got.
fn salvage(old: &RedbSnapshot, table: &str, new: &Database, tally: &mut Tally) -> Result<u64> {
    let (mut batch, mut saved, mut last_key) = (Batch::default(), 0, None);
    for direction in [Direction::Forward, Direction::Backward] {
        let Ok(rows) = old.range(table, KeyRange::ALL, direction) else {
            continue;
        };
        for (mut key, mut value) in rows.map_while(Result::ok) {
            let condition = checksum::salvage(table, &mut key, &mut value);
            match (condition, direction) {
                (Condition::Damaged, _) => continue,
                (_, Direction::Forward) => last_key = last_key.max(Some(key.clone())),
                (_, Direction::Backward) if last_key.as_ref() >= Some(&key) => break,
                (_, Direction::Backward) => {}
            }
            if condition == Condition::Mended {
                tally.add(table, MENDED, 1);
            }
            saved += 1;
            batch.set(table, key, Some(value));
            if batch.is_large() {
                apply(new, std::mem::take(&mut batch))?;
            }
        }
    }
    apply(new, batch)?;
    match old.count(table).map(|stated| stated.saturating_sub(saved)) {
        Ok(0) => {}
        lost => tally.add(table, LOST, lost.unwrap_or(1)),
    }
    Ok(saved)
}
