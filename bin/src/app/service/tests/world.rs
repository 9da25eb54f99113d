//! A node on a clock that the test moves, and short ways to fill it and to look at it.

use std::collections::BTreeMap;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use futures_util::TryStreamExt;
use redb::backends::InMemoryBackend;
use serene_core::address::Address;
use serene_core::bot::http::FetchId;
use serene_core::bot::policy::Policy;
use serene_core::bot::records::{History, IconRecord, PageRecord, Validators};
use serene_core::bot::store;
use serene_core::content::{opml, parse_feed};
use serene_core::library::commit::{self, Payload};
use serene_core::library::entries::{Prepared, prepare};
use serene_core::library::upkeep::Upkeep;
use serene_transport::db::{Store, open_backend};
use serene_transport::env::{BoxFuture, Clock, Dial, Env, Offload, Pool, Stream};
use serene_transport::node::{Node, NodeConfig, NodeError};
use tokio::sync::{oneshot, watch};

use super::*;
use crate::app::{ImportReport, Service, ServiceConfig};

pub const FETCH: FetchId = FetchId(1);

/// Moves only when a test moves it.
pub struct TestClock {
    elapsed: watch::Sender<Duration>,
    pub wall: AtomicI64,
}

impl Clock for TestClock {
    fn elapsed(&self) -> Duration {
        *self.elapsed.borrow()
    }

    fn wall(&self) -> Wall {
        Wall(self.wall.load(Ordering::Relaxed))
    }

    fn sleep_until(&self, moment: Duration) -> BoxFuture<()> {
        let mut elapsed = self.elapsed.subscribe();
        Box::pin(async move { drop(elapsed.wait_for(|now| *now >= moment).await) })
    }
}

/// Lets other tasks run before each piece of work, so that concurrent calls interleave.
struct Inline;

impl Offload for Inline {
    fn run(&self, _: Pool, work: Box<dyn FnOnce() + Send>) -> BoxFuture<()> {
        Box::pin(async move {
            tokio::task::yield_now().await;
            work();
        })
    }
}

struct Offline;

impl Dial for Offline {
    fn resolve(&self, _: &str) -> BoxFuture<io::Result<Vec<IpAddr>>> {
        Box::pin(async { Err(io::ErrorKind::NotFound.into()) })
    }

    fn connect(&self, _: SocketAddr, _: Option<IpAddr>) -> BoxFuture<io::Result<Box<dyn Stream>>> {
        Box::pin(async { Err(io::ErrorKind::ConnectionRefused.into()) })
    }

    fn check_source(&self, _: IpAddr) -> io::Result<()> {
        Ok(())
    }

    fn roots(&self) -> tokio_rustls::rustls::RootCertStore {
        tokio_rustls::rustls::RootCertStore::empty()
    }
}

pub fn env(wall: Wall) -> (Env, Arc<TestClock>) {
    let clock = Arc::new(TestClock {
        elapsed: watch::Sender::new(Duration::ZERO),
        wall: AtomicI64::new(wall.0),
    });
    let env = Env {
        dial: Arc::new(Offline),
        clock: clock.clone(),
        offload: Arc::new(Inline),
    };
    (env, clock)
}

pub struct World {
    pub store: Store,
    pub service: Service,
    pub clock: Arc<TestClock>,
}

impl World {
    pub async fn new() -> World {
        World::open(open_backend(InMemoryBackend::new()).unwrap(), START)
            .await
            .unwrap()
    }

    pub async fn open(database: redb::Database, wall: Wall) -> Result<World, StoreError> {
        let ((env, clock), (report, started)) = (env(wall), oneshot::channel());
        let mut config = NodeConfig::default();
        config.policy = Policy {
            background: false,
            ..config.policy
        };
        let run = async move || match Node::start(config, env, database).await {
            Ok((node, running)) => drop((report.send(Ok(node)), running.await)),
            Err(NodeError::Store(error)) => drop(report.send(Err(error))),
            Err(error) => drop(report.send(Err(StoreError::damaged(error)))),
        };
        // The engine cannot move between threads, so it has one of its own.
        let runtime = tokio::runtime::Handle::current();
        std::thread::spawn(move || runtime.block_on(run()));
        let node = started.await.unwrap()?;
        node.bot.status().await.or(Err(StoreError::Closed))?;
        let config = ServiceConfig {
            retention: None,
            max_feeds: 3,
            full_text: false,
        };
        Ok(World {
            store: node.store.clone(),
            service: Service::new(node, config),
            clock,
        })
    }

    pub async fn housekeep(&self, retention: Option<Duration>) {
        self.service
            .carry_out(Upkeep::housekeeping(retention))
            .await
            .unwrap();
    }

    pub fn pass(&self, time: Duration) {
        self.clock
            .wall
            .fetch_add(time.as_millis() as i64, Ordering::Relaxed);
        self.clock.elapsed.send_modify(|elapsed| *elapsed += time);
    }

    pub fn time(&self) -> Time {
        self.store.now().time
    }

    pub async fn commit(&self, changes: impl IntoIterator<Item = Change>) {
        self.commit_with(Vec::from_iter(changes), None)
            .await
            .unwrap();
    }

    pub async fn commit_with(
        &self,
        changes: Vec<Change>,
        payload: Option<Payload>,
    ) -> Result<(), StoreError> {
        let payloads = BTreeMap::from_iter(payload.map(|payload| (FETCH, payload)));
        self.store
            .write(|tx| commit::apply(tx, changes, payloads))
            .await
    }

    pub async fn load(&self, key: Key) -> Option<Row> {
        self.store
            .read(move |tx| store::load(tx, key))
            .await
            .unwrap()
    }

    /// An account that nobody can sign in to, which saves hashing a password.
    pub async fn reader(&self, name: &'static str) -> AccountId {
        let added = self
            .store
            .write(|tx| serene_core::library::accounts::add(tx, name, None));
        added.await.unwrap().unwrap().id
    }

    pub async fn create_feed(&self, feed: FeedId, at: &str) {
        let row = Box::new(FeedRecord::new(Address::new(url(at)).unwrap(), None));
        let record = AddressRecord {
            feed: Some(feed),
            retry_after: None,
        };
        let address = Change::Put(Key::Address(row.address.key()), Row::Address(record));
        self.commit([address, Change::Put(Key::Feed(feed), Row::Feed(row))])
            .await;
    }

    /// Creates the feed at [`feed_url`] if need be.
    pub async fn edit_feed(&self, feed: FeedId, change: impl FnOnce(&mut FeedRecord)) {
        if self.load(Key::Feed(feed)).await.is_none() {
            self.create_feed(feed, &feed_url(feed)).await;
        }
        let Some(Row::Feed(mut row)) = self.load(Key::Feed(feed)).await else {
            panic!("feed {feed} was not stored");
        };
        change(&mut row);
        self.commit([Change::Put(Key::Feed(feed), Row::Feed(row))])
            .await;
    }

    pub async fn subscribe(&self, account: AccountId, feed: FeedId) {
        self.subscribe_in(account, feed, None).await;
    }

    pub async fn subscribe_in(&self, account: AccountId, feed: FeedId, folder: Option<&str>) {
        let mut at = String::new();
        self.edit_feed(feed, |row| at = row.address.expose().to_string())
            .await;
        assert_eq!(self.import(account, &at, folder).await, feed);
    }

    pub async fn import(&self, account: AccountId, at: &str, folder: Option<&str>) -> FeedId {
        self.import_all(account, [at.to_owned()], folder)
            .await
            .unwrap();
        self.service.resolve(account, at).await.unwrap()
    }

    /// Says how many of the feeds were new to the account, and how many it had already.
    pub async fn import_all(
        &self,
        account: AccountId,
        addresses: impl IntoIterator<Item = String>,
        folder: Option<&str>,
    ) -> Result<(u64, u64), ServiceError> {
        let outlines = Vec::from_iter(addresses.into_iter().map(|at| opml::Outline {
            address: Address::new(url(&at)).unwrap(),
            fallback: None,
            title: None,
            folder: folder.map(str::to_owned),
            site_url: None,
        }));
        let report = self
            .service
            .import(account, opml::write("", &outlines).into(), drop)
            .await?;
        Ok((report.added, report.already))
    }

    pub async fn list(&self, feed: FeedId) {
        self.edit_feed(feed, |row| row.listed = true).await;
        let category = Some("Science".into());
        self.commit([Change::Listed { feed, category }]).await;
    }

    pub async fn merge(&self, from: FeedId, into: FeedId) {
        self.edit_feed(from, |row| {
            (row.slot.subscribed, row.merged_into) = (false, Some(into))
        })
        .await;
        self.edit_feed(into, |row| {
            (row.slot.subscribed, row.claims) = (true, row.claims + 1)
        })
        .await;
        self.commit([Change::Merged { from, into }]).await;
    }

    /// What the bot does when a fetch of a dormant feed succeeds.
    pub async fn resume(&self, feed: FeedId) {
        self.edit_feed(feed, |row| row.dormant = false).await;
        self.commit([Change::Resumed(feed)]).await;
    }

    pub async fn prepare(&self, known: Option<FeedId>, items: &[String]) -> Prepared {
        self.prepare_at("https://blog.example/feed", known, false, items)
            .await
    }

    pub async fn prepare_at(
        &self,
        from: &str,
        known: Option<FeedId>,
        moved: bool,
        items: &[String],
    ) -> Prepared {
        let xml = format!("<rss><channel>{}</channel></rss>", items.concat());
        let feed = parse_feed(xml.as_bytes(), &url(from), None).unwrap();
        self.store
            .read(move |tx| prepare(tx, known, moved, feed))
            .await
            .unwrap()
    }

    pub async fn store_delivery(&self, feed: FeedId, prepared: Prepared) -> Result<(), StoreError> {
        let change = Change::Entries {
            feed,
            fetch: FETCH,
            moved: false,
        };
        self.commit_with(vec![change], Some(Payload::Entries(prepared.delivery)))
            .await
    }

    /// The first response from a new address. Says how many entries were new.
    pub async fn move_to(&self, feed: FeedId, at: &str, items: &[String]) -> u32 {
        let Prepared {
            delivery,
            new_entries,
            ..
        } = self.prepare_at(at, Some(feed), true, items).await;
        let change = Change::Entries {
            feed,
            fetch: FETCH,
            moved: true,
        };
        self.commit_with(vec![change], Some(Payload::Entries(delivery)))
            .await
            .unwrap();
        new_entries
    }

    /// One refresh. Says how many entries were new.
    pub async fn deliver(&self, feed: FeedId, items: &[String]) -> u32 {
        let prepared = self.prepare(Some(feed), items).await;
        let new_entries = prepared.new_entries;
        self.store_delivery(feed, prepared).await.unwrap();
        new_entries
    }

    pub async fn put_page(&self, address: &str, state: PageState) -> Key {
        let page = PageRecord {
            article: Default::default(),
            url: url(address),
            state,
            rests: 0,
            history: History::default(),
            wanted_by: Vec::new(),
        };
        let key = Key::Page(UrlKey::of(&page.url));
        self.commit([Change::Put(key, Row::Page(Box::new(page)))])
            .await;
        key
    }

    /// An icon that is due for a check in 30 days.
    pub async fn put_icon(&self, address: &str) -> UrlKey {
        let row = IconRecord {
            url: url(address),
            found: true,
            next_check: self.time() + 30 * DAY,
            validators: Validators::default(),
            redirects: None,
            history: History::default(),
        };
        let (icon, fetch) = (UrlKey::of(&row.url), FETCH);
        let put = Change::Put(Key::Icon(icon), Row::Icon(Box::new(row)));
        let changes = vec![put, Change::IconImage { icon, fetch }];
        self.commit_with(changes, Some(Payload::Icon(PNG.to_vec())))
            .await
            .unwrap();
        icon
    }

    pub async fn entries(&self, account: AccountId, filter: Filter) -> Vec<Entry> {
        let query = EntryQuery {
            filter,
            limit: EntryQuery::MAX_ENTRIES,
            ..EntryQuery::default()
        };
        self.service.entries(account, query).await.unwrap().items
    }

    /// The account's list, newest first: each title, with `+` if read and `*` if starred.
    pub async fn shown(&self, account: AccountId) -> String {
        describe(&self.entries(account, Filter::default()).await)
    }

    pub async fn starred(&self, account: AccountId) -> String {
        let filter = Filter {
            starred: Some(true),
            ..Filter::default()
        };
        describe(&self.entries(account, filter).await)
    }

    pub async fn entry(&self, account: AccountId, title: &str) -> Entry {
        let mut entries = self.entries(account, Filter::default()).await.into_iter();
        entries
            .find(|entry| entry.title.as_deref() == Some(title))
            .expect(title)
    }

    pub async fn read(&self, account: AccountId, title: &str) {
        let ids = vec![self.entry(account, title).await.id];
        assert_eq!(self.service.set_read(account, ids, true).await, Ok(1));
    }

    pub async fn star(&self, account: AccountId, title: &str) {
        let ids = vec![self.entry(account, title).await.id];
        assert_eq!(self.service.set_starred(account, ids, true).await, Ok(1));
    }

    pub async fn content(&self, account: AccountId, id: EntryId) -> String {
        self.service
            .article(account, id)
            .await
            .unwrap()
            .content
            .into_string()
    }

    /// A new install that has imported the owner's archive.
    pub async fn move_out_and_in(&self) -> (World, ImportReport) {
        let pieces = Box::pin(self.service.archive(OWNER)).await.unwrap();
        let archive = Box::pin(pieces)
            .map_ok(|piece| piece.bytes)
            .try_concat()
            .await;
        let copy = Box::pin(World::new()).await;
        let report = Box::pin(copy.service.import(OWNER, archive.unwrap(), drop)).await;
        (copy, report.unwrap())
    }

    pub async fn assert_sound(&self) {
        assert_eq!(self.service.check(OWNER).await.unwrap().problems, [""; 0]);
    }
}
