//! Verifying the database, and giving back its free space.

use serde::{Deserialize, Serialize};
use serene_core::bot::records::FeedId;

use super::Store;
use super::crawl::queue_key;
use super::error::{Result, StoreError};
use super::pack::Opened;
use super::schema::{
    self, ACCOUNT_NAMES, ACCOUNTS, CATALOGUE, CREDENTIALS, FEEDS, IDENTITIES, LINES, PACKS,
    PAGE_QUEUE, PAGES, SECRETS, SHELVES, STARS, SUBSCRIPTIONS,
};
use super::shelf::{LineReader, Shelf};
use super::table::{Rows, Snapshot};

/// A report names no more than this.
const MOST_PROBLEMS: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckReport {
    pub rows: u64,
    pub feeds: u64,
    pub entries: u64,
    /// Empty if the database is sound.
    pub problems: Vec<String>,
}

impl CheckReport {
    fn expect(&mut self, holds: bool, problem: std::fmt::Arguments) {
        if !holds && self.problems.len() < MOST_PROBLEMS {
            self.problems.push(problem.to_string());
        }
    }
}

impl Store {
    /// Verifies the checksum of every page, then that every row can be read and agrees with the others.
    pub(crate) async fn check(&self) -> Result<CheckReport> {
        let verify = |database: &mut Option<redb::Database>| {
            Ok(database
                .as_mut()
                .ok_or(StoreError::Closed)?
                .check_integrity()?)
        };
        let mut report = CheckReport::default();
        match self.exclusively(verify).await {
            Ok(was_sound) => report.expect(
                was_sound,
                format_args!("the file needed a repair, and has had it"),
            ),
            Err(StoreError::Damaged(problem)) => {
                report.problems.push(problem);
                return Ok(report);
            }
            Err(error) => return Err(error),
        }
        self.read(|rows| {
            for part in [rows_readable, shelves, packs, accounts, pages] {
                match part(rows, &mut report) {
                    Err(StoreError::Damaged(problem)) => report.problems.push(problem),
                    other => other?,
                }
            }
            Ok(report)
        })
        .await
    }

    pub(crate) async fn compact(&self) -> Result<()> {
        self.exclusively(|database| {
            let database = database.as_mut().ok_or(StoreError::Closed)?;
            database.compact(redb::CompactionMode::Balanced)?;
            Ok(())
        })
        .await?;
        // Compacting commits without what a quick repair needs.
        self.write(|_| Ok(())).await
    }
}

fn rows_readable(rows: &Snapshot, report: &mut CheckReport) -> Result<()> {
    (report.feeds, report.entries) = (rows.count(FEEDS)?, rows.state().entries);
    report.rows = schema::read_every_row(rows)?;
    Ok(())
}

fn shelves(rows: &Snapshot, report: &mut CheckReport) -> Result<()> {
    let (mut entries, mut subscriptions) = (0, 0);
    for row in rows.range(SHELVES, ..)? {
        let (feed, shelf) = row?;
        entries += shelf.live.len();
        subscriptions += shelf.subscribers.len() as u64;
        let agrees = rows.need(FEEDS, feed)?.subscribers == shelf.subscribers;
        report.expect(
            agrees,
            format_args!("feed {feed} has two different lists of subscribers"),
        );
        report.expect(
            is_whole(rows, feed, &shelf)?,
            format_args!("the entries of feed {feed} are not all listed"),
        );
        for &account in &shelf.subscribers {
            rows.need(ACCOUNTS, account)?;
            rows.need(SUBSCRIPTIONS, (account, feed))?;
        }
    }
    report.expect(
        entries == rows.state().entries,
        format_args!("the count of entries is wrong"),
    );
    let agrees = subscriptions == rows.count(SUBSCRIPTIONS)?;
    report.expect(
        agrees,
        format_args!("a subscription is unknown to its feed"),
    );
    for row in rows.range(CATALOGUE, ..)? {
        rows.need(FEEDS, row?.0)?;
    }
    Ok(())
}

/// Whether the shelf says what its lines and identities do.
fn is_whole(rows: &Snapshot, feed: FeedId, shelf: &Shelf) -> Result<bool> {
    let (mut rebuilt, mut identities) = (Shelf::default(), 0);
    for row in rows.under(LINES, feed)? {
        row?.1.iter().for_each(|line| rebuilt.push(line));
    }
    for row in rows.under(IDENTITIES, feed)? {
        identities += row?.1.len() as u32;
    }
    Ok((rebuilt.len, identities) == (shelf.len, shelf.len)
        && rebuilt.spans == shelf.spans
        && shelf.live.is_subset(&rebuilt.live))
}

fn packs(rows: &Snapshot, report: &mut CheckReport) -> Result<()> {
    let (mut entries, mut lines) = (0, LineReader::default());
    for row in rows.range(PACKS, ..)? {
        let (first, head) = row?;
        let live = rows.need(SHELVES, head.feed)?.live;
        let bodies = Opened::read(rows, first, &head)?.bodies()?;
        for ((id, place), body) in (first.0..).zip(head.places()).zip(bodies) {
            let agrees = body.is_some() == live.contains(place)
                && lines.get(rows, head.feed, place)?.id.0 == id;
            report.expect(
                agrees,
                format_args!("entry {id} is not where feed {} has it", head.feed),
            );
            entries += u64::from(body.is_some());
        }
    }
    report.expect(
        entries == rows.state().entries,
        format_args!("not every entry has a body"),
    );
    Ok(())
}

fn accounts(rows: &Snapshot, report: &mut CheckReport) -> Result<()> {
    for row in rows.range(ACCOUNTS, ..)? {
        let (id, account) = row?;
        let agrees = rows.get(ACCOUNT_NAMES, account.name.to_lowercase())? == Some(id);
        report.expect(
            agrees,
            format_args!("account {} cannot be found by its name", id.0),
        );
    }
    for row in rows.range(CREDENTIALS, ..)? {
        let (key, credential) = row?;
        rows.need(ACCOUNTS, key.0)?;
        let agrees = rows.get(SECRETS, credential.hash)? == Some(key);
        report.expect(
            agrees,
            format_args!("session or token {} cannot be found by its secret", key.1),
        );
    }
    for row in rows.range(STARS, ..)? {
        let ((account, feed), stars) = row?;
        let shelf = rows.need(SHELVES, feed)?;
        let is_kept = shelf.starred_by.contains(&account) && stars.starred.is_subset(&shelf.live);
        report.expect(
            is_kept,
            format_args!("feed {feed} does not keep its starred entries"),
        );
    }
    Ok(())
}

fn pages(rows: &Snapshot, report: &mut CheckReport) -> Result<()> {
    let mut queued = 0;
    for row in rows.range(PAGES, ..)? {
        let (key, page) = row?;
        if let Some(place) = queue_key(key, &page) {
            rows.need(PAGE_QUEUE, place)?;
            queued += 1;
        }
    }
    let agrees = queued == rows.count(PAGE_QUEUE)?;
    report.expect(
        agrees,
        format_args!("the queue holds a page that is not queued"),
    );
    Ok(())
}
