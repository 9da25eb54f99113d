//! The bot's tables: what the engine restores at start-up, loads and commits.

use super::protocol::Restored;
use super::records::{
    AddressRecord, FeedId, FeedRecord, HostKey, HostRecord, IconRecord, Intent, IntentId, Key,
    Outage, PageQueue, PageRecord, Releases, RobotsRecord, Row, Slot, UrlKey, Validators,
};
use crate::address::Address;
use crate::storage::{FirstField, Raw, Result, StoreError, Table, Transaction, after, keys};
use crate::time::Time;

pub const FEEDS: Table<FeedId, FeedRecord> = Table::new("feeds");
pub const ADDRESSES: Table<UrlKey, AddressRecord> = Table::new("addresses");
/// Feeds with credentials, by the key of their address without them.
pub const PRIVATE_FEEDS: Table<(UrlKey, FeedId), ()> = Table::new("private_feeds");
/// At least the feeds that are not healthy, so that a reader's sidebar need not read every feed.
pub const TROUBLED_FEEDS: Table<FeedId, ()> = Table::new("troubled_feeds");
pub const HOSTS: Table<HostKey, HostRecord> = Table::new("hosts");
pub const ROBOTS: Table<UrlKey, RobotsRecord> = Table::new("robots");
pub const PAGES: Table<UrlKey, PageRecord> = Table::new("pages");
pub const PAGE_QUEUE: Table<QueueKey, ()> = Table::new("page_queue");
pub const ICONS: Table<UrlKey, IconRecord> = Table::new("icons");
pub const ICON_IMAGES: Table<UrlKey, Raw> = Table::new("icon_images");
pub const INTENTS: Table<IntentId, Intent> = Table::new("intents");
pub const OUTAGE: Table<(), Outage> = Table::new("outage");
/// The bot's inbox, which the library writes: see [`Releases`].
pub const RELEASES: Table<FeedId, u64> = Table::new("releases");

/// A queued page's host, whether it has had a turn, when it is due, and the page.
pub type QueueKey = ((HostKey, bool), (Time, UrlKey));

/// The rows in one piece of the start-up scan.
const SCAN_ROWS: usize = 20_000;
/// The releases that one commit heeds.
const RELEASES_AT_ONCE: usize = 5_000;

keys! {
    FeedId: |FeedId(id)| id, FeedId;
    IntentId: |IntentId(id)| id, IntentId;
    HostKey: |HostKey(hash)| hash, HostKey;
    UrlKey: |UrlKey(hash)| hash, UrlKey;
}

/// How far start-up has read. The default is the beginning.
#[derive(Clone, Copy, Debug, Default)]
pub enum Scan {
    #[default]
    Intents,
    FeedsAfter(Option<FeedId>),
    Hosts,
    PageHostsAfter(Option<HostKey>),
    Done,
}

/// The next piece of what the engine keeps in memory. The last is [`Restored::Done`].
pub fn scan(tx: &Transaction, from: Scan) -> Result<(Restored, Scan)> {
    Ok(match from {
        Scan::Intents => {
            let intents = readable(tx, tx.range(INTENTS, ..)?).collect::<Result<_>>()?;
            (Restored::Intents(intents), Scan::FeedsAfter(None))
        }
        Scan::FeedsAfter(last) => scan_feeds(tx, last)?,
        Scan::Hosts => {
            let mut hosts = Vec::new();
            for row in readable(tx, tx.range(HOSTS, ..)?) {
                let (host, record) = row?;
                if record.is_paused_or_held(tx.now().time) {
                    hosts.push((host, record));
                }
            }
            (Restored::Hosts(hosts), Scan::PageHostsAfter(None))
        }
        Scan::PageHostsAfter(last) => {
            let piece = tx.unless_damaged(scan_page_hosts(tx, last))?;
            piece.unwrap_or((Restored::PageHosts(Vec::new()), Scan::Done))
        }
        Scan::Done => (Restored::Done, Scan::Done),
    })
}

fn scan_feeds(tx: &Transaction, last: Option<FeedId>) -> Result<(Restored, Scan)> {
    let rows = tx.range(FEEDS.read_as::<FirstField<Slot>>(), after(last))?;
    let slots = readable(tx, rows).map(|row| row.map(|(id, FirstField(slot))| (id, slot)));
    let mut slots: Vec<_> = slots.take(SCAN_ROWS).collect::<Result<_>>()?;
    if let Some(&(feed, _)) = slots.get(SCAN_ROWS - 1) {
        return Ok((Restored::Feeds(slots), Scan::FeedsAfter(Some(feed))));
    }
    // No feed's row is ever deleted, so the count is the greatest id, even if that row is damaged.
    let greatest = FeedId(tx.count(FEEDS)?);
    if slots
        .last()
        .map(|(id, _)| *id)
        .or(last)
        .unwrap_or(FeedId(0))
        < greatest
    {
        slots.push((greatest, FeedRecord::lost().slot));
    }
    Ok((Restored::Feeds(slots), Scan::Hosts))
}

fn scan_page_hosts(tx: &Transaction, last: Option<HostKey>) -> Result<(Restored, Scan)> {
    let mut hosts: Vec<(HostKey, Time)> = Vec::new();
    let mut queue = last.map(|host| (host, true));
    loop {
        // This skips the rest of the last queue, however long it is.
        let end = queue.map(|queue| (queue, (Time(u64::MAX), UrlKey([u8::MAX; 16]))));
        let Some(row) = tx.range(PAGE_QUEUE, after(end))?.next() else {
            return Ok((Restored::PageHosts(hosts), Scan::Done));
        };
        let (((host, begun), (due, _)), ()) = row?;
        let is_full = hosts.len() == SCAN_ROWS;
        match hosts.last_mut() {
            Some((last, earliest)) if *last == host => *earliest = due.min(*earliest),
            Some(&mut (last, _)) if is_full => {
                return Ok((Restored::PageHosts(hosts), Scan::PageHostsAfter(Some(last))));
            }
            _ => hosts.push((host, due)),
        }
        queue = Some((host, begun));
    }
}

fn readable<T>(
    tx: &Transaction,
    rows: impl Iterator<Item = Result<T>>,
) -> impl Iterator<Item = Result<T>> {
    rows.filter_map(|row| tx.unless_damaged(row).transpose())
}

/// Loads rows with as few requests to the backend as it can.
pub fn load_all(tx: &Transaction, keys: &[Key]) -> Result<Vec<(Key, Option<Row>)>> {
    macro_rules! read_ahead {
        ($($kind:ident in $table:ident),*) => {$(
            tx.read_ahead($table, keys.iter().filter_map(|key| match key {
                Key::$kind(key) => Some(*key),
                _ => None,
            }))?;
        )*};
    }
    read_ahead!(Feed in FEEDS, Address in ADDRESSES, Host in HOSTS);
    read_ahead!(Robots in ROBOTS, Page in PAGES, Icon in ICONS);
    keys.iter().map(|&key| Ok((key, load(tx, key)?))).collect()
}

/// A damaged row counts as absent, and a damaged feed as erased, so that the bot goes on.
pub fn load(tx: &Transaction, key: Key) -> Result<Option<Row>> {
    let lost = || matches!(key, Key::Feed(_)).then(|| Row::Feed(Box::new(FeedRecord::lost())));
    Ok(tx.unless_damaged(read(tx, key))?.unwrap_or_else(lost))
}

fn read(tx: &Transaction, key: Key) -> Result<Option<Row>> {
    Ok(match key {
        Key::Feed(feed) => tx.get(FEEDS, feed)?.map(Box::new).map(Row::Feed),
        Key::Address(address) => tx.get(ADDRESSES, address)?.map(Row::Address),
        Key::Host(host) => tx.get(HOSTS, host)?.map(Box::new).map(Row::Host),
        Key::Robots(file) => tx.get(ROBOTS, file)?.map(Box::new).map(Row::Robots),
        Key::Page(page) => tx.get(PAGES, page)?.map(Box::new).map(Row::Page),
        Key::Icon(icon) => read_icon(tx, icon)?.map(Box::new).map(Row::Icon),
        Key::Intent(intent) => tx.get(INTENTS, intent)?.map(Row::Intent),
        Key::Outage => tx.get(OUTAGE, ())?.map(Row::Outage),
        Key::PageQueue(host) => Some(Row::PageQueue(page_queue(tx, host)?)),
        Key::Releases => {
            let releases = readable(tx, tx.range(RELEASES, ..)?).take(RELEASES_AT_ONCE);
            Some(Row::Releases(Releases(releases.collect::<Result<_>>()?)))
        }
    })
}

/// If a repair has dropped the image, the next check must ask for the whole of it.
fn read_icon(tx: &Transaction, key: UrlKey) -> Result<Option<IconRecord>> {
    let mut icon = tx.get(ICONS, key)?;
    if let Some(icon) = &mut icon
        && icon.found
        && !tx.has(ICON_IMAGES, key)?
    {
        icon.validators = Validators::default();
    }
    Ok(icon)
}

fn page_queue(tx: &Transaction, host: HostKey) -> Result<PageQueue> {
    let front = |begun| -> Result<_> {
        let first = tx.under(PAGE_QUEUE, (host, begun))?.next().transpose()?;
        Ok(first.map(|(due_and_page, ())| due_and_page))
    };
    Ok(PageQueue {
        begun: front(true)?,
        waiting: front(false)?,
    })
}

/// Stores a row, and keeps the indexes in step with it.
pub fn put(tx: &mut Transaction, key: Key, row: &Row) -> Result<()> {
    match (key, row) {
        (Key::Feed(feed), Row::Feed(record)) => {
            if let Some(key) = private_key(feed, &record.address) {
                tx.put(PRIVATE_FEEDS, key, &())?;
            }
            if !record.slot.state.is_healthy() {
                tx.put(TROUBLED_FEEDS, feed, &())?;
            } else if record.history.0.iter().any(|it| !it.outcome.is_success()) {
                tx.delete(TROUBLED_FEEDS, feed);
            }
            tx.put(FEEDS, feed, record)
        }
        (Key::Address(address), Row::Address(record)) => tx.put(ADDRESSES, address, record),
        (Key::Host(host), Row::Host(record)) => tx.put(HOSTS, host, record),
        (Key::Robots(file), Row::Robots(record)) => tx.put(ROBOTS, file, record),
        (Key::Page(page), Row::Page(record)) => {
            dequeue(tx, page)?;
            if let Some(key) = queue_key(page, record) {
                tx.put(PAGE_QUEUE, key, &())?;
            }
            tx.put(PAGES, page, record)
        }
        (Key::Icon(icon), Row::Icon(record)) => tx.put(ICONS, icon, record),
        (Key::Intent(id), Row::Intent(intent)) => tx.put(INTENTS, id, intent),
        (Key::Outage, Row::Outage(outage)) => tx.put(OUTAGE, (), outage),
        _ => Err(StoreError::Bug),
    }
}

pub fn delete(tx: &mut Transaction, key: Key) -> Result<()> {
    match key {
        Key::Address(address) => tx.delete(ADDRESSES, address),
        Key::Host(host) => tx.delete(HOSTS, host),
        Key::Robots(file) => tx.delete(ROBOTS, file),
        Key::Page(page) => {
            dequeue(tx, page)?;
            tx.delete(PAGES, page);
        }
        Key::Icon(icon) => {
            tx.delete(ICON_IMAGES, icon);
            tx.delete(ICONS, icon);
        }
        Key::Intent(intent) => tx.delete(INTENTS, intent),
        Key::Feed(_) | Key::Outage | Key::PageQueue(_) | Key::Releases => {
            return Err(StoreError::Bug);
        }
    }
    Ok(())
}

fn dequeue(tx: &mut Transaction, page: UrlKey) -> Result<()> {
    let old = tx.unless_damaged(tx.get(PAGES, page))?.flatten();
    if let Some(key) = old.and_then(|old| queue_key(page, &old)) {
        tx.delete(PAGE_QUEUE, key);
    }
    Ok(())
}

pub(crate) fn queue_key(key: UrlKey, page: &PageRecord) -> Option<QueueKey> {
    let (host, begun, due) = page.queue_position()?;
    Some(((host, begun), (due, key)))
}

/// The feed's key in [`PRIVATE_FEEDS`], if it belongs there.
pub(crate) fn private_key(feed: FeedId, address: &Address) -> Option<(UrlKey, FeedId)> {
    (address.has_credentials()).then(|| (UrlKey::of(&address.public()), feed))
}
