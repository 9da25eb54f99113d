//! The hosts that the bot visits, as its operator sees them.

use std::cmp::Reverse;

use super::{OWNER, accounts, subscriptions};
use crate::bot::records::{Controls, FeedId, FeedState, Tally};
use crate::bot::store::{FEEDS, HOSTS, OUTAGE};
use crate::storage::{Result, Transaction};
use crate::time::Wall;

/// How many hosts each ranking names.
const RANKED: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostSummary {
    pub name: String,
    pub controls: Controls,
    pub total: Tally,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HostLists {
    /// Every host that is paused or slowed, by name.
    pub controlled: Vec<HostSummary>,
    pub busiest: Vec<HostSummary>,
    pub most_refusing: Vec<HostSummary>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostFeed {
    pub id: FeedId,
    /// Without credentials. It is only the origin unless the owner subscribes or the feed is in the
    /// catalogue, since a path or query may hold a token.
    pub url: String,
    pub state: FeedState,
    /// The names of their accounts.
    pub subscribers: Vec<String>,
}

pub fn lists(tx: &Transaction) -> Result<HostLists> {
    let mut lists = HostLists::default();
    for row in tx.range(HOSTS, ..)? {
        let Some((_, record)) = tx.unless_damaged(row)? else {
            continue;
        };
        let Some(name) = record.name else {
            continue;
        };
        let host = HostSummary {
            name,
            controls: record.controls,
            total: record.activity.total(tx.now().wall),
        };
        rank(&mut lists.busiest, &host, |total| total.requests);
        rank(&mut lists.most_refusing, &host, |total| total.refused);
        if host.controls != Controls::default() {
            lists.controlled.push(host);
        }
    }
    lists.controlled.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(lists)
}

fn rank(ranking: &mut Vec<HostSummary>, host: &HostSummary, score: fn(&Tally) -> u64) {
    let key = (Reverse(score(&host.total)), &host.name);
    let place = ranking.partition_point(|it| (Reverse(score(&it.total)), &it.name) < key);
    if score(&host.total) > 0 && place < RANKED {
        ranking.insert(place, host.clone());
        ranking.truncate(RANKED);
    }
}

pub fn feed(tx: &Transaction, id: FeedId) -> Result<HostFeed> {
    let record = tx.need(FEEDS, id)?;
    let (readers, url) = (subscriptions::subscribers(tx, id)?, record.address.public());
    let url = match record.listed || readers.contains(&OWNER) {
        true => url.into(),
        false => format!("{}/…", url.origin().ascii_serialization()),
    };
    let mut subscribers = Vec::new();
    for account in readers {
        subscribers.extend(accounts::get(tx, account)?.map(|account| account.name));
    }
    Ok(HostFeed {
        id,
        url,
        state: record.slot.state,
        subscribers,
    })
}

/// Since when the bot has reached no host, if it takes this server to be offline (F11).
pub fn offline_since(tx: &Transaction) -> Result<Option<Wall>> {
    let outage = tx.unless_damaged(tx.get(OUTAGE, ()))?.flatten();
    Ok(outage.and_then(|outage| outage.offline_since(tx.now().time)))
}
