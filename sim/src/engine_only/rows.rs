//! The store of the leap mode: maps in memory, in which every commit is whole or absent.

use std::collections::{BTreeMap, BTreeSet};

use serene_core::bot::protocol::Restored;
use serene_core::bot::records::{
    AccountId, Change, FeedId, FeedRecord, HostKey, Key, PageQueue, Row, UrlKey,
};
use serene_core::time::Time;

use crate::web::Post;

#[derive(Default)]
pub struct Rows {
    rows: BTreeMap<Key, Row>,
    /// Queued pages, by host, whether they have begun, and due time.
    queue: BTreeSet<(HostKey, bool, Time, UrlKey)>,
    entries: BTreeMap<FeedId, BTreeSet<Post>>,
    /// Each with the entries that it brought along from feeds that merged into its own.
    subscriptions: BTreeMap<(AccountId, FeedId), BTreeSet<Post>>,
}

impl Rows {
    pub fn restore(&self) -> [Restored; 4] {
        let (mut feeds, mut intents) = (Vec::new(), Vec::new());
        for row in &self.rows {
            match row {
                (Key::Feed(id), Row::Feed(feed)) => feeds.push((*id, feed.slot)),
                (Key::Intent(id), Row::Intent(intent)) => intents.push((*id, *intent)),
                _ => {}
            }
        }
        let mut hosts = BTreeMap::new();
        for &(host, _, due, _) in &self.queue {
            let earliest = hosts.entry(host).or_insert(due);
            *earliest = due.min(*earliest);
        }
        let hosts = Restored::PageHosts(hosts.into_iter().collect());
        [
            Restored::Intents(intents),
            hosts,
            Restored::Feeds(feeds),
            Restored::Done,
        ]
    }

    pub fn load(&self, key: Key) -> Option<Row> {
        let Key::PageQueue(host) = key else {
            return self.rows.get(&key).cloned();
        };
        let front = |begun| {
            let first = self
                .queue
                .range((host, begun, Time(0), UrlKey([0; 16]))..)
                .next();
            first
                .filter(|page| (page.0, page.1) == (host, begun))
                .map(|page| (page.2, page.3))
        };
        Some(Row::PageQueue(PageQueue {
            begun: front(true),
            waiting: front(false),
        }))
    }

    /// `posts` are those of the body that the change names, if it names one.
    pub fn apply(&mut self, change: Change, posts: Vec<Post>) {
        match change {
            Change::Put(key, row) => self.set(key, Some(row)),
            Change::Delete(key) => self.set(key, None),
            Change::Entries { feed, .. } => self.entries.entry(feed).or_default().extend(posts),
            Change::Subscribed { account, feed, .. } => {
                self.subscriptions.entry((account, feed)).or_default();
            }
            Change::Unsubscribed { account, feed } => {
                drop(self.subscriptions.remove(&(account, feed)))
            }
            Change::Merged { from, into } => {
                let moved: Vec<_> = self
                    .subscriptions
                    .extract_if(.., |(_, feed), _| *feed == from)
                    .collect();
                for ((account, _), inherited) in moved {
                    let own = self.entries.get(&from).into_iter().flatten();
                    self.subscriptions
                        .entry((account, into))
                        .or_default()
                        .extend(own.chain(&inherited));
                }
            }
            Change::PreviewExpired { feed } | Change::Erased { feed, .. } => {
                drop(self.entries.remove(&feed))
            }
            Change::IconImage { .. } | Change::Moved { .. } | Change::Listed { .. } => {}
        }
    }

    fn set(&mut self, key: Key, row: Option<Row>) {
        let place = |row: &Row| match (key, row) {
            (Key::Page(url), Row::Page(page)) => page
                .place()
                .map(|(host, begun, due)| (host, begun, due, url)),
            _ => None,
        };
        if let Some(old) = self.rows.remove(&key).as_ref().and_then(place) {
            self.queue.remove(&old);
        }
        self.queue.extend(row.as_ref().and_then(place));
        self.rows.extend(row.map(|row| (key, row)));
    }

    /// Deletes what the real store's housekeeping may.
    pub fn prune(&mut self, now: Time) {
        let spent = self.rows.iter().filter(|(_, row)| match row {
            Row::Address(row) => row.is_spent(now),
            Row::Host(row) => row.is_spent(now),
            Row::Robots(row) => row.is_spent(now),
            Row::Page(row) => row.is_spent(now),
            Row::Icon(row) => row.is_spent(now),
            _ => false,
        });
        for key in spent.map(|(key, _)| *key).collect::<Vec<_>>() {
            self.set(key, None);
        }
    }

    pub fn holds(&self, feed: FeedId, post: Post) -> bool {
        self.entries
            .get(&feed)
            .is_some_and(|posts| posts.contains(&post))
    }

    pub fn has_preview(&self, page: UrlKey) -> bool {
        matches!(self.rows.get(&Key::Page(page)), Some(Row::Page(page)) if page.image().is_some())
    }

    pub fn subscriptions(
        &self,
        of: AccountId,
    ) -> impl Iterator<Item = (FeedId, &FeedRecord, BTreeSet<Post>)> {
        let own = self
            .subscriptions
            .iter()
            .filter(move |((account, _), _)| *account == of);
        own.filter_map(|(&(_, id), inherited)| {
            let Row::Feed(feed) = self.rows.get(&Key::Feed(id))? else {
                return None;
            };
            let posts = self.entries.get(&id).into_iter().flatten().chain(inherited);
            Some((id, &**feed, posts.copied().collect()))
        })
    }
}
