//! How many requests a reader's question makes of the database. Across a network each is a round
//! trip, so their number must not grow with the account's feeds or the page's entries.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use serene_core::address::Address;
use serene_core::bot::http::FetchId;
use serene_core::content::parse_feed;
use serene_core::library::commit::{self, Payload};
use serene_core::library::entries::prepare;
use serene_core::library::lists::{self, Sorting};
use serene_core::library::loader::EntryLoader;
use serene_core::library::overview::Overview;
use serene_core::library::rules::{self, Action, Sweep};
use serene_core::library::search::Candidates;
use serene_core::library::sequence::{self, Listing};
use serene_core::library::{self, feeds, history, labels, marks, subscriptions};
use serene_core::query::Query;
use serene_core::storage::{
    self, Direction, KeyRange, Memory, RawRows, Result, Snapshot, Transaction,
};
use serene_core::time::Now;

use super::*;
use crate::app::service::reading;

/// More than a sidebar names, and more than a first round of chunks.
const FEEDS: u64 = 400;

/// Notes the table of each request, and what was asked of it.
struct Counting<'a>(&'a Memory, RefCell<Vec<(String, String)>>);

impl Counting<'_> {
    fn new(memory: &Memory) -> Counting<'_> {
        Counting(memory, RefCell::default())
    }

    fn note(&self, table: &str, question: impl Debug) -> &Memory {
        (self.1.borrow_mut()).push((table.to_owned(), format!("{question:?}")));
        self.0
    }

    fn tables_asked(&self) -> Vec<String> {
        self.1.take().into_iter().map(|(table, _)| table).collect()
    }
}

impl Snapshot for Counting<'_> {
    fn tables(&self) -> Result<Vec<String>> {
        self.note("", ()).tables()
    }

    fn get(&self, table: &str, key: &[u8]) -> Result<Option<Vec<u8>>> {
        self.note(table, key).get(table, key)
    }

    fn get_many(&self, table: &str, keys: &[Vec<u8>]) -> Result<Vec<Option<Vec<u8>>>> {
        self.note(table, keys).get_many(table, keys)
    }

    fn range(&self, table: &str, keys: KeyRange, direction: Direction) -> Result<RawRows<'_>> {
        self.note(table, &keys).range(table, keys, direction)
    }

    fn count(&self, table: &str) -> Result<u64> {
        self.note(table, ()).count(table)
    }
}

fn now() -> Now {
    storage::first_moment(START)
}

/// Three posts, whose dates lie between those of the other feeds. Some feeds' are long enough for
/// a block of several pieces.
fn add_feed(tx: &mut Transaction, feed: FeedId) -> Result<()> {
    let mut random = fastrand::Rng::with_seed(feed.0);
    let post = |number: u64| {
        let length = if feed.0.is_multiple_of(20) { 9_000 } else { 9 };
        let text = String::from_iter((0..length).map(|_| random.lowercase()));
        let date = minute((number * FEEDS + feed.0).cast_signed());
        item_with(
            &format!("{feed}-{number}"),
            Some(date),
            &format!("tide {text}"),
        )
    };
    let xml = String::from_iter((0..3).map(post));
    let (xml, at) = (
        format!("<rss><channel>{xml}</channel></rss>"),
        url(&feed_url(feed)),
    );
    let parsed = parse_feed(xml.as_bytes(), &at, None).unwrap();
    let delivery = prepare(tx, None, false, parsed)?.delivery;
    let record = Box::new(FeedRecord::new(Address::new(at).unwrap(), None));
    let settings = SubscriptionSettings {
        title: None,
        folder: Some(format!("Folder {}", feed.0 % 4)),
    };
    let (claim, fetch, moved) = (subscriptions::claim(OWNER, settings)?, FetchId(1), false);
    let changes = vec![
        Change::Put(Key::Feed(feed), Row::Feed(record)),
        Change::Entries { feed, fetch, moved },
        Change::Claimed { feed, claim },
    ];
    commit::apply(
        tx,
        changes,
        BTreeMap::from([(fetch, Payload::Entries(delivery))]),
    )
}

/// The first post of each of the first `count` feeds.
fn spread(count: u64) -> Vec<EntryId> {
    Vec::from_iter((0..count).map(|feed| EntryId(1 + 3 * feed)))
}

/// Each feed has a star and a label, and there is a saved search that asks about feeds and dates.
fn account() -> Result<Memory> {
    let mut memory = Memory::default();
    memory.write(now(), |tx| {
        library::initialize(tx)?;
        (1..=FEEDS).try_for_each(|feed| add_feed(tx, FeedId(feed)))?;
        let label = labels::find_or_create(tx, OWNER, "Later")?.unwrap().id;
        marks::set(tx, OWNER, &spread(FEEDS), Mark::Starred, true)?;
        marks::set(tx, OWNER, &spread(FEEDS), Mark::Label(label), true)?;
        let (query, action) = (
            "tide feed:example after:12h".into(),
            Action::List("Tides".into()),
        );
        let mut sweep = Sweep::new(tx, OWNER, query, Scope::All, action)?;
        while sweep.step(tx)? {}
        sweep.save(tx)
    })?;
    Ok(memory)
}

/// `ask` gives how many things it found or changed, which shows that the work was done.
#[track_caller]
fn assert_takes(
    memory: &Memory,
    most: usize,
    expected: usize,
    ask: impl FnOnce(&mut Transaction) -> Result<usize, ServiceError>,
) {
    let counting = Counting::new(memory);
    assert_eq!(ask(&mut Transaction::new(&counting, now())), Ok(expected));
    let tables = counting.tables_asked();
    assert!(
        tables.len() <= most,
        "{} requests: {tables:?}",
        tables.len()
    );
}

fn list(limit: usize, change: impl FnOnce(&mut EntryQuery)) -> EntryQuery {
    let mut query = EntryQuery {
        limit,
        ..EntryQuery::default()
    };
    change(&mut query);
    query
}

fn lists_of(limit: usize) -> [EntryQuery; 8] {
    let middle = Cursor {
        date: minute(600),
        id: EntryId(0),
    };
    [
        list(limit, |_| {}),
        list(limit, |it| it.filter.read = Some(false)),
        list(limit, |it| it.order = Order::Oldest),
        list(limit, |it| it.filter.starred = Some(true)),
        list(limit, |it| it.filter.label = Some(LabelId(1))),
        list(limit, |it| it.filter.search = Some(library::RuleId(1))),
        list(limit, |it| {
            it.filter.scope = Scope::Folder("Folder 1".into())
        }),
        list(limit, |it| {
            (it.after, it.filter.up_to) = (Some(middle), Some(EntryId(1_000)))
        }),
    ]
}

#[test]
fn a_list_takes_few_requests_however_many_feeds_and_entries_it_has() {
    let memory = &account().unwrap();
    for limit in [1, 50, 200] {
        for query in lists_of(limit) {
            assert_takes(memory, 25, limit, |tx| {
                let (overview, page) = reading::overview_with_entries(tx, OWNER, &query)?;
                assert_eq!(overview.feeds.len() as u64, FEEDS);
                Ok(page.items.len())
            });
            assert_takes(memory, 20, limit, |tx| {
                let page = lists::page(tx, OWNER, &query)?.unwrap();
                let page = EntryLoader::new(tx, OWNER).page(page, EntryLoader::article)?;
                Ok(page.items.len())
            });
            let shown = spread(limit as u64);
            assert_takes(memory, 21, limit, |tx| {
                let changes = reading::changes(tx, OWNER, &shown, Some(query.clone()))?;
                Ok(changes.marks.iter().flatten().count())
            });
            for sorting in [Sorting::Arrival, Sorting::Id] {
                let mut listing = Listing::new(sorting);
                listing.query = query.clone();
                listing.query.after = None;
                listing.query.filter.arrived_since = Some(START);
                assert_takes(memory, 12, limit, |tx| {
                    Ok(sequence::page(tx, OWNER, &listing)?.unwrap().items.len())
                });
            }
        }
    }
}

#[test]
fn the_lists_of_feeds_and_folders_take_few_requests() {
    let (memory, all) = (&account().unwrap(), FEEDS as usize);
    assert_takes(memory, 4, all, |tx| {
        Ok(feeds::subscriptions(tx, OWNER, None, usize::MAX)?.len())
    });
    assert_takes(memory, 2, all, |tx| Ok(feeds::outlines(tx, OWNER)?.len()));
    assert_takes(memory, 3, 4, |tx| Ok(feeds::folders(tx, OWNER)?.len()));
    assert_takes(memory, 2, 0, |tx| Ok(sequence::has_kept(tx, OWNER)?.into()));
    assert_takes(memory, 12, all / 4, |tx| {
        let feeds = Overview::of(tx, OWNER, Some(&Scope::Feed(A)))?.feeds;
        Ok(feeds.iter().filter(|feed| feed.name.is_some()).count())
    });
}

#[test]
fn a_search_takes_few_requests() {
    let memory = &account().unwrap();
    let query = Query::parse("tide folder:\"Folder 0\"");
    assert_takes(memory, 16, 200, |tx| {
        let candidates = Candidates::of(tx, OWNER, &Filter::default(), &query)?.unwrap();
        let proposed = candidates.page(tx, &list(200, |_| {}))?;
        Ok(candidates.judge(tx, &query, &proposed, 200)?.items.len())
    });
}

#[test]
fn noting_the_links_of_new_entries_takes_few_requests() {
    let mut memory = account().unwrap();
    let removed = memory.write(now(), |tx| {
        rules::remove(tx, OWNER, library::RuleId(1), false)
    });
    assert!(removed.unwrap().is_some());
    assert_takes(&memory, 20, 3 * FEEDS as usize, |tx| {
        rules::follow::dispatch(tx)?.unwrap()(tx)?;
        Ok(rules::follow::dispatched(tx)?.0 as usize)
    });
}

#[test]
fn a_commit_of_many_feeds_asks_few_different_questions() {
    let memory = &account().unwrap();
    let (mut changes, mut payloads) = (Vec::new(), BTreeMap::new());
    for (feed, new) in (1..=100).map(|id| (FeedId(id), FeedId(FEEDS + id))) {
        let xml = format!(
            "<rss><channel>{}</channel></rss>",
            item_with("new", None, "")
        );
        let parsed = parse_feed(xml.as_bytes(), &url(&feed_url(feed)), None).unwrap();
        let prepared = prepare(&Transaction::new(memory, now()), Some(feed), false, parsed);
        let (fetch, moved) = (FetchId(feed.0), false);
        let delivery = Payload::Entries(prepared.unwrap().delivery);
        payloads.insert(fetch, delivery);
        let record = FeedRecord::new(Address::new(url(&feed_url(new))).unwrap(), None);
        let claim = subscriptions::claim(OWNER, SubscriptionSettings::default()).unwrap();
        changes.extend([
            Change::Entries { feed, fetch, moved },
            Change::Put(Key::Feed(new), Row::Feed(Box::new(record))),
            Change::Claimed { feed: new, claim },
        ]);
    }
    // PostgreSQL's backend asks each of a commit's questions once.
    let counting = Counting::new(memory);
    commit::apply(&mut Transaction::new(&counting, now()), changes, payloads).unwrap();
    let different = BTreeSet::from_iter(counting.1.take());
    assert!(different.len() <= 20, "{different:?}");
}

#[test]
fn pausing_reads_no_entry_even_in_an_account_that_has_imported_some() {
    let mut memory = account().unwrap();
    let imports = storage::Table::<(AccountId, (u64, FeedId)), (Option<Url>,)>::new("imports");
    (memory.write(now(), |tx| tx.put(imports, (OWNER, (0, B)), &(None,)))).unwrap();
    let counting = Counting::new(&memory);
    let paused = library::options::pause(&mut Transaction::new(&counting, now()), OWNER, A);
    assert_eq!(paused, Ok(true));
    let tables = counting.tables_asked();
    assert!(tables.contains(&"imports".into()) && !tables.contains(&"blocks".into()));
}

#[test]
fn opening_and_marking_take_few_requests() {
    let memory = &account().unwrap();
    assert_takes(memory, 14, 1, |tx| {
        Ok(reading::open(tx, OWNER, EntryId(60))?.labels.len())
    });
    for ids in [spread(1), spread(FEEDS)] {
        assert_takes(memory, 10, ids.len(), |tx| {
            history::note(tx, OWNER, &ids, true)?;
            Ok(marks::set(tx, OWNER, &ids, Mark::Read, true)? as usize)
        });
        assert_takes(memory, 10, ids.len(), |tx| {
            Ok(marks::set(tx, OWNER, &ids, Mark::Starred, false)? as usize)
        });
    }
    assert_takes(memory, 8, 600, |tx| {
        let older = list(0, |it| it.filter.until = Some(minute(600))).filter;
        Ok(marks::mark_all_read(tx, OWNER, &older)?.unwrap() as usize)
    });
}
