//! The engine's side of the store: its start-up scan, its loads and its commits.

use std::collections::BTreeMap;

use serene_core::bot::http::FetchId;
use serene_core::bot::protocol::Restored;
use serene_core::bot::records::{
    Change, FeedId, HostKey, IconRecord, Key, PageQueue, PageRecord, Row, Slot, UrlKey, Validators,
};
use serene_core::time::Time;

use super::error::{Result, StoreError};
use super::schema::{
    ADDRESSES, ALIASES, CATALOGUE, FEEDS, HOSTS, ICONS, IMAGES, INTENTS, PAGE_QUEUE, PAGES, ROBOTS,
};
use super::table::{Edit, Rows, Snapshot, after};
use super::{Batch, Store};
use crate::env::Pool;

/// The rows in one piece of the start-up scan.
const SCAN_ROWS: usize = 20_000;

/// What a [`Change`] that names a fetch stores.
pub enum Payload {
    Entries(Batch),
    Icon(Vec<u8>),
}

/// How far start-up has read. The default is the beginning.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scan(Stage);

#[derive(Clone, Copy, Debug, Default)]
enum Stage {
    #[default]
    Intents,
    FeedsAfter(Option<FeedId>),
    Holds,
    PageHostsAfter(Option<HostKey>),
    Done,
}

impl Store {
    /// The next piece of what the engine keeps in memory. The last is [`Restored::Done`].
    pub async fn scan(&self, from: Scan) -> Result<(Restored, Scan)> {
        let (piece, next) = self
            .read_on(Pool::Load, move |rows| scan(rows, from.0))
            .await?;
        Ok((piece, Scan(next)))
    }

    pub async fn load(&self, keys: Vec<Key>) -> Result<Vec<(Key, Option<Row>)>> {
        self.read_on(Pool::Load, |rows| {
            keys.into_iter()
                .map(|key| Ok((key, load(rows, key)?)))
                .collect()
        })
        .await
    }

    /// Ends when the changes are durable.
    pub async fn commit(
        &self,
        changes: Vec<Change>,
        mut payloads: BTreeMap<FetchId, Payload>,
    ) -> Result<()> {
        self.write(move |edit| {
            changes
                .into_iter()
                .try_for_each(|change| edit.apply(change, &mut payloads))
        })
        .await
    }
}

fn scan(rows: &Snapshot, stage: Stage) -> Result<(Restored, Stage)> {
    Ok(match stage {
        Stage::Intents => {
            let intents = rows.range(INTENTS, ..)?.collect::<Result<_>>()?;
            (Restored::Intents(intents), Stage::FeedsAfter(None))
        }
        Stage::FeedsAfter(last) => {
            let slots = rows.range(FEEDS.read_as::<Slot>(), after(last))?;
            let slots: Vec<_> = slots.take(SCAN_ROWS).collect::<Result<_>>()?;
            let next = match slots.get(SCAN_ROWS - 1) {
                Some(&(feed, _)) => Stage::FeedsAfter(Some(feed)),
                None => Stage::Holds,
            };
            (Restored::Feeds(slots), next)
        }
        Stage::Holds => {
            let mut holds = Vec::new();
            for row in rows.range(HOSTS, ..)? {
                let (host, record) = row?;
                let until = record.holds.first().map(|hold| hold.until);
                holds.extend(
                    until
                        .filter(|until| rows.now().time < *until)
                        .map(|until| (host, until)),
                );
            }
            (Restored::Holds(holds), Stage::PageHostsAfter(None))
        }
        Stage::PageHostsAfter(mut last) => {
            let mut hosts = Vec::new();
            while hosts.len() < SCAN_ROWS {
                // Leaps over the rest of the last host's queue, however long it is.
                let end = last.map(|host| ((host, true), (Time(u64::MAX), UrlKey([u8::MAX; 16]))));
                let Some(row) = rows.range(PAGE_QUEUE, after(end))?.next() else {
                    return Ok((Restored::PageHosts(hosts), Stage::Done));
                };
                let (((host, _), (due, _)), ()) = row?;
                let begun = page_queue(rows, host)?.begun;
                hosts.push((host, begun.map_or(due, |(other, _)| other.min(due))));
                last = Some(host);
            }
            (Restored::PageHosts(hosts), Stage::PageHostsAfter(last))
        }
        Stage::Done => (Restored::Done, Stage::Done),
    })
}

fn load(rows: &Snapshot, key: Key) -> Result<Option<Row>> {
    Ok(match key {
        Key::Feed(feed) => rows.get(FEEDS, feed)?.map(Box::new).map(Row::Feed),
        Key::Address(address) => rows.get(ADDRESSES, address)?.map(Row::Address),
        Key::Host(host) => rows.get(HOSTS, host)?.map(Row::Host),
        Key::Robots(file) => rows.get(ROBOTS, file)?.map(Box::new).map(Row::Robots),
        Key::Page(page) => rows.get(PAGES, page)?.map(Box::new).map(Row::Page),
        Key::Icon(icon) => load_icon(rows, icon)?.map(Box::new).map(Row::Icon),
        Key::Intent(intent) => rows.get(INTENTS, intent)?.map(Row::Intent),
        Key::PageQueue(host) => Some(Row::PageQueue(page_queue(rows, host)?)),
    })
}

/// Housekeeping may take an unused image while a check of it is in flight. The next check must
/// then ask for the whole image.
fn load_icon(rows: &Snapshot, key: UrlKey) -> Result<Option<IconRecord>> {
    let mut icon = rows.get(ICONS, key)?;
    if let Some(icon) = &mut icon
        && icon.found
        && !rows.has(IMAGES, key)?
    {
        icon.validators = Validators::default();
    }
    Ok(icon)
}

fn page_queue(rows: &Snapshot, host: HostKey) -> Result<PageQueue> {
    let front = |begun| -> Result<_> {
        let first = rows.under(PAGE_QUEUE, (host, begun))?.next().transpose()?;
        Ok(first.map(|((_, place), ())| place))
    };
    Ok(PageQueue {
        begun: front(true)?,
        waiting: front(false)?,
    })
}

impl Edit<'_> {
    fn apply(&mut self, change: Change, payloads: &mut BTreeMap<FetchId, Payload>) -> Result<()> {
        match change {
            Change::Put(key, row) => self.put_row(key, row),
            Change::Delete(key) => self.delete_row(key),
            Change::Entries { feed, fetch } => match payloads.remove(&fetch) {
                Some(Payload::Entries(batch)) => self.ingest(feed, batch),
                _ => Err(StoreError::Bug),
            },
            Change::IconImage { icon, fetch } => match payloads.get(&fetch) {
                Some(Payload::Icon(image)) => self.put_bytes(IMAGES, icon, image),
                _ => Err(StoreError::Bug),
            },
            Change::Subscribed {
                account,
                feed,
                filing,
            } => self.subscribe(account, feed, filing),
            Change::Unsubscribed { account, feed } => self.unsubscribe(account, feed),
            Change::Moved { feed } => self.moved(feed),
            Change::Merged { from, into } => self.merge(from, into),
            Change::Listed { feed, listed: true } => self.put(CATALOGUE, feed, &()),
            Change::Listed {
                feed,
                listed: false,
            } => self.delete(CATALOGUE, feed).map(drop),
            Change::PreviewExpired { feed } => self.expire_preview(feed),
            Change::Erased { feed, address } => self.erase(feed, address),
        }
    }

    fn put_row(&mut self, key: Key, row: Row) -> Result<()> {
        match (key, row) {
            (Key::Feed(feed), Row::Feed(record)) => {
                if record.address.has_credentials() {
                    let alias = (UrlKey::of(&record.address.public()), feed);
                    if !self.has(ALIASES, alias)? {
                        self.put(ALIASES, alias, &())?;
                    }
                }
                self.put(FEEDS, feed, &record)
            }
            (Key::Address(address), Row::Address(record)) => self.put(ADDRESSES, address, &record),
            (Key::Host(host), Row::Host(record)) => self.put(HOSTS, host, &record),
            (Key::Robots(file), Row::Robots(record)) => self.put(ROBOTS, file, &record),
            (Key::Page(page), Row::Page(record)) => {
                self.dequeue(page)?;
                if let Some(place) = queue_key(page, &record) {
                    self.put(PAGE_QUEUE, place, &())?;
                }
                self.put(PAGES, page, &record)
            }
            (Key::Icon(icon), Row::Icon(record)) => self.put(ICONS, icon, &record),
            (Key::Intent(id), Row::Intent(intent)) => self.put(INTENTS, id, &intent),
            _ => Err(StoreError::Bug),
        }
    }

    pub(super) fn delete_row(&mut self, key: Key) -> Result<()> {
        match key {
            Key::Address(address) => self.delete(ADDRESSES, address),
            Key::Host(host) => self.delete(HOSTS, host),
            Key::Robots(file) => self.delete(ROBOTS, file),
            Key::Page(page) => self.dequeue(page).and_then(|()| self.delete(PAGES, page)),
            Key::Icon(icon) => self
                .delete(IMAGES, icon)
                .and_then(|_| self.delete(ICONS, icon)),
            Key::Intent(intent) => self.delete(INTENTS, intent),
            Key::Feed(_) | Key::PageQueue(_) => Err(StoreError::Bug),
        }
        .map(drop)
    }

    fn dequeue(&mut self, page: UrlKey) -> Result<()> {
        if let Some(place) = self.get(PAGES, page)?.and_then(|old| queue_key(page, &old)) {
            self.delete(PAGE_QUEUE, place)?;
        }
        Ok(())
    }
}

pub(super) fn queue_key(
    key: UrlKey,
    page: &PageRecord,
) -> Option<((HostKey, bool), (Time, UrlKey))> {
    let (host, begun, due) = page.place()?;
    Some(((host, begun), (due, key)))
}
