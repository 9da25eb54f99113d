//! The store and the service together, over a real database, with the tests in the engine's seat.

mod abandoned;
mod accounts;
mod crawl;
mod entries;
mod files;
mod fixture;
mod housekeeping;
mod merges;
mod paging;
mod privacy;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use redb::backends::InMemoryBackend;
use serene_core::address::Address;
use serene_core::bot::command::{Command, Refusal, Reply};
use serene_core::bot::http::FetchId;
use serene_core::bot::reason::Reason;
use serene_core::bot::records::{
    AccountId, AddressRecord, Change, FeedIcon, FeedId, FeedRecord, FeedState, History, HostKey,
    IconRecord, Key, PageRecord, PageState, Row, Slot, SubscriptionSettings, UrlKey, Validators,
};
use serene_core::content::parse_feed;
use serene_core::time::{Time, Wall};
use tokio::sync::watch;
use url::Url;

use super::{Payload, Prepared, Store, StoreError, open_backend};
use crate::driver::Bot;
use crate::env::{BoxFuture, Clock, Env, Offload, Pool};
use crate::metrics::Metrics;
use crate::service::{
    Entry, EntryId, EntryQuery, Filter, Missing, OWNER, Order, Scope, Service, ServiceError,
};

const HOUR: Duration = Duration::from_hours(1);
const DAY: Duration = Duration::from_hours(24);
/// 2026-01-01T00:00:00Z.
const START: Wall = Wall(1_767_225_600_000);
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
const A: FeedId = FeedId(1);
const B: FeedId = FeedId(2);
const C: FeedId = FeedId(3);

/// Moves only when a test moves it.
struct TestClock {
    elapsed: watch::Sender<Duration>,
    wall: AtomicI64,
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

struct World {
    store: Store,
    service: Service,
    clock: Arc<TestClock>,
}

impl World {
    async fn new() -> World {
        World::open(open_backend(InMemoryBackend::new()).unwrap(), START)
            .await
            .unwrap()
    }

    async fn open(database: redb::Database, wall: Wall) -> Result<World, StoreError> {
        let clock = Arc::new(TestClock {
            elapsed: watch::Sender::new(Duration::ZERO),
            wall: AtomicI64::new(wall.0),
        });
        let env = Env {
            clock: clock.clone(),
            offload: Arc::new(Inline),
            ..crate::system::env()
        };
        let store = Store::open(database, env, Metrics::default()).await?;
        let (bot, mut questions) = Bot::channel();
        let service = Service::new(store.clone(), bot, None);
        let engine = World {
            store: store.clone(),
            service: service.clone(),
            clock: clock.clone(),
        };
        tokio::spawn(async move {
            while let Some((command, reply)) = questions.recv().await {
                drop(reply.send(engine.answer(command).await));
            }
        });
        Ok(World {
            store,
            service,
            clock,
        })
    }

    /// Whatever would take a request is refused as `Busy`, which shows that the service let it by.
    async fn answer(&self, command: Command) -> Result<Reply, Refusal> {
        match command {
            Command::CloseAccount(_) => {}
            Command::Unsubscribe { account, feeds } => {
                for feed in feeds {
                    self.edit_feed(feed, |row| {
                        row.subscribers.retain(|&other| other != account)
                    })
                    .await;
                    self.commit([Change::Unsubscribed { account, feed }]).await;
                }
            }
            Command::DropPages(_) | Command::Erase(_) => return self.ask_engine(command).await,
            _ => return Err(Refusal::Busy),
        }
        Ok(Reply::Done)
    }

    fn pass(&self, time: Duration) {
        self.clock
            .wall
            .fetch_add(time.as_millis() as i64, Ordering::Relaxed);
        self.clock.elapsed.send_modify(|elapsed| *elapsed += time);
    }

    fn time(&self) -> Time {
        self.store.now().time
    }

    async fn commit(&self, changes: impl IntoIterator<Item = Change>) {
        self.store
            .commit(Vec::from_iter(changes), BTreeMap::new())
            .await
            .unwrap();
    }

    async fn load(&self, key: Key) -> Option<Row> {
        self.store.load(vec![key]).await.unwrap().remove(0).1
    }

    /// An account that nobody can sign in to, which saves hashing a password.
    async fn reader(&self, name: &'static str) -> AccountId {
        let added = self.store.write(|edit| edit.add_account(name, None));
        added.await.unwrap().unwrap().id
    }

    async fn create_feed(&self, feed: FeedId, at: &str) {
        let row = feed_row(at);
        let record = AddressRecord {
            feed: Some(feed),
            retry_after: None,
        };
        let address = Change::Put(Key::Address(row.address.key()), Row::Address(record));
        self.commit([address, Change::Put(Key::Feed(feed), Row::Feed(row))])
            .await;
    }

    /// Creates the feed at [`feed_url`] if need be.
    async fn edit_feed(&self, feed: FeedId, change: impl FnOnce(&mut FeedRecord)) {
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

    async fn subscribe(&self, account: AccountId, feed: FeedId) {
        self.subscribe_in(account, feed, None).await;
    }

    async fn subscribe_in(&self, account: AccountId, feed: FeedId, folder: Option<&str>) {
        self.edit_feed(feed, |row| join(&mut row.subscribers, [account]))
            .await;
        let filing = SubscriptionSettings {
            title: None,
            folder: folder.map(str::to_owned),
        };
        self.commit([Change::Subscribed {
            account,
            feed,
            filing,
        }])
        .await;
    }

    async fn list(&self, feed: FeedId) {
        self.edit_feed(feed, |row| row.category = Some("Science".into()))
            .await;
        self.commit([Change::Listed { feed, listed: true }]).await;
    }

    async fn merge(&self, from: FeedId, into: FeedId) {
        let mut heirs = Vec::new();
        self.edit_feed(from, |row| {
            heirs = std::mem::take(&mut row.subscribers);
            row.merged_into = Some(into);
        })
        .await;
        self.edit_feed(into, |row| join(&mut row.subscribers, heirs))
            .await;
        self.commit([Change::Merged { from, into }]).await;
    }

    fn prepare(&self, known: Option<FeedId>, items: &[String]) -> Prepared {
        self.prepare_at("https://blog.example/feed", known, items)
    }

    fn prepare_at(&self, from: &str, known: Option<FeedId>, items: &[String]) -> Prepared {
        let xml = format!("<rss><channel>{}</channel></rss>", items.concat());
        let feed = parse_feed(xml.as_bytes(), &url(from), None).unwrap();
        self.store.prepare(known, feed).unwrap()
    }

    async fn store_batch(&self, feed: FeedId, prepared: Prepared) -> Result<(), StoreError> {
        let fetch = FetchId(1);
        let payloads = BTreeMap::from([(fetch, Payload::Entries(prepared.batch))]);
        self.store
            .commit(vec![Change::Entries { feed, fetch }], payloads)
            .await
    }

    /// One refresh. Says how many entries were new.
    async fn deliver(&self, feed: FeedId, items: &[String]) -> u32 {
        let prepared = self.prepare(Some(feed), items);
        let new_entries = prepared.new_entries;
        self.store_batch(feed, prepared).await.unwrap();
        new_entries
    }

    async fn put_page(&self, address: &str, state: PageState) -> Key {
        let page = PageRecord {
            url: url(address),
            state,
            rests: 0,
            history: History::default(),
        };
        let key = Key::Page(UrlKey::of(&page.url));
        self.commit([Change::Put(key, Row::Page(Box::new(page)))])
            .await;
        key
    }

    /// An icon that is due for a check in 30 days.
    async fn put_icon(&self, address: &str) -> UrlKey {
        let row = IconRecord {
            url: url(address),
            found: true,
            next_check: self.time() + 30 * DAY,
            validators: Validators::default(),
            redirects: None,
            history: History::default(),
        };
        let (icon, fetch) = (UrlKey::of(&row.url), FetchId(1));
        let put = Change::Put(Key::Icon(icon), Row::Icon(Box::new(row)));
        let payloads = BTreeMap::from([(fetch, Payload::Icon(PNG.to_vec()))]);
        let changes = vec![put, Change::IconImage { icon, fetch }];
        self.store.commit(changes, payloads).await.unwrap();
        icon
    }

    async fn entries(&self, account: AccountId, filter: Filter) -> Vec<Entry> {
        let query = EntryQuery {
            filter,
            limit: EntryQuery::MAX_ENTRIES,
            ..EntryQuery::default()
        };
        self.service.entries(account, query).await.unwrap().items
    }

    /// The account's list, newest first: each title, with `+` if read and `*` if starred.
    async fn shown(&self, account: AccountId) -> String {
        describe(&self.entries(account, Filter::default()).await)
    }

    async fn starred(&self, account: AccountId) -> String {
        let filter = Filter {
            starred: Some(true),
            ..Filter::default()
        };
        describe(&self.entries(account, filter).await)
    }

    async fn entry(&self, account: AccountId, title: &str) -> Entry {
        let mut entries = self.entries(account, Filter::default()).await.into_iter();
        entries
            .find(|entry| entry.title.as_deref() == Some(title))
            .expect(title)
    }

    async fn read(&self, account: AccountId, title: &str) {
        let ids = vec![self.entry(account, title).await.id];
        assert_eq!(self.service.set_read(account, ids, true).await, Ok(1));
    }

    async fn star(&self, account: AccountId, title: &str) {
        let ids = vec![self.entry(account, title).await.id];
        assert_eq!(self.service.set_starred(account, ids, true).await, Ok(1));
    }

    async fn content(&self, account: AccountId, id: EntryId) -> String {
        self.service
            .article(account, id)
            .await
            .unwrap()
            .content
            .into_string()
    }

    async fn assert_sound(&self) {
        assert_eq!(self.service.check(OWNER).await.unwrap().problems, [""; 0]);
    }
}

fn url(text: &str) -> Url {
    text.parse().unwrap()
}

fn feed_url(feed: FeedId) -> String {
    format!("https://site{feed}.example/feed")
}

fn feed_row(at: &str) -> Box<FeedRecord> {
    Box::new(FeedRecord {
        slot: Slot {
            host: HostKey::of(&url(at)),
            due: Some(Time(1)),
            state: FeedState::Ok,
            subscribed: true,
            icon_host: None,
        },
        address: Address::new(url(at)).unwrap(),
        title: None,
        site_url: None,
        icon: FeedIcon::default(),
        subscribers: Vec::new(),
        category: None,
        validators: Validators::default(),
        interval: HOUR,
        ttl: None,
        failures: 0,
        last_error: None,
        next_fetch: Time(1),
        reason: Reason::Schedule,
        retry_after: None,
        last_success: None,
        last_asked: None,
        preview_expires: None,
        redirects: None,
        merged_into: None,
        history: History::default(),
    })
}

fn join(subscribers: &mut Vec<AccountId>, more: impl IntoIterator<Item = AccountId>) {
    subscribers.extend(more);
    subscribers.sort_unstable();
    subscribers.dedup();
}

/// An entry whose id, title and link come from `name`.
fn item_with(name: &str, published: Option<Wall>, html: &str) -> String {
    let date = published.map_or(String::new(), |date| format!("<pubDate>{date}</pubDate>"));
    format!(
        "<item><guid isPermaLink='false'>{name}</guid><title>{name}</title>\
         <link>https://blog.example/{name}</link>{date}\
         <description><![CDATA[{html}]]></description></item>"
    )
}

/// A minute of the day before [`START`].
fn minute(number: i64) -> Wall {
    Wall::from_seconds(START.seconds() - 86_400 + 60 * number)
}

/// An entry for each letter. Later letters were published later.
fn items(names: &str) -> Vec<String> {
    let item = |name: char| {
        let published = Some(minute(i64::from(u32::from(name))));
        item_with(&name.to_string(), published, &format!("About {name}"))
    };
    names.chars().map(item).collect()
}

fn describe(entries: &[Entry]) -> String {
    let describe = |entry: &Entry| {
        let read = if entry.read { "+" } else { "" };
        let starred = if entry.starred { "*" } else { "" };
        format!("{}{read}{starred}", entry.title.as_deref().unwrap())
    };
    Vec::from_iter(entries.iter().map(describe)).join(" ")
}

fn queued(due: Time, failures: u8) -> PageState {
    PageState::Queued {
        due,
        failures,
        throttle: None,
        redirects: None,
    }
}

fn done(image: &str) -> PageState {
    let image = Some(url(image));
    PageState::Done { image }
}

#[track_caller]
fn assert_missing<T: std::fmt::Debug>(result: Result<T, ServiceError>, what: Missing) {
    assert_eq!(result.unwrap_err(), ServiceError::NotFound(what));
}
