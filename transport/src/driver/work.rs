//! The driver's tasks. Each waits for one thing, and says what came of it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serene_core::bot::http::{Failure, FetchId, Head, Permit};
use serene_core::bot::protocol::{ParseAs, Restored};
use serene_core::bot::records::{Change, Key, Row};
use serene_core::bot::store::{self, Scan};
use serene_core::library::commit::{self, Payload};
use serene_core::storage::{StoreError, Transaction};
use serene_core::time::Time;

use super::congestion::PROBE_SLEEP;
use super::{FetchedBody, Fetcher, ParsedBody};
use crate::cluster::Leader;
use crate::db::Store;
use crate::env::Pool;
use crate::http::Lease;
use crate::node::NodeError;

pub(super) struct Worker {
    pub(super) store: Store,
    pub(super) fetcher: Arc<Fetcher>,
    /// In a cluster, permits and commits go through this.
    pub(super) leader: Option<Leader>,
}

pub(super) enum Done {
    Scanned(Restored, Scan),
    Loaded(Vec<(Key, Option<Row>)>),
    Committed,
    Fetched(FetchId, Box<Exchanged>),
    Parsed(FetchId, ParsedBody, Lease),
    BudgetSpent(bool),
    Capacity(usize),
    Released,
    Probed,
}

/// What came of a request. Only a 2xx has a body.
pub(crate) type Exchanged = (Result<Head, Failure>, Option<FetchedBody>);

/// An error stops the node.
pub(super) type Outcome = Result<Done, NodeError>;

impl Worker {
    pub(super) async fn scan(self: Arc<Self>, from: Scan) -> Outcome {
        let (mut restored, next) = self.read(move |tx| store::scan(tx, from)).await?;
        if let (Some(leader), Restored::Intents(intents)) = (&self.leader, &mut restored) {
            // An earlier leader may have waited long for the database between an intent and its request.
            for (_, intent) in intents {
                intent.at = intent.at.max(leader.last_inherited_request());
            }
        }
        Ok(Done::Scanned(restored, next))
    }

    pub(super) async fn load(self: Arc<Self>, keys: Vec<Key>) -> Outcome {
        let keys = Arc::new(keys);
        let rows = self.read(move |tx| store::load_all(tx, &keys)).await?;
        Ok(Done::Loaded(rows))
    }

    /// To the engine, a database that is unavailable is only a slow one.
    async fn read<T: Send + 'static>(
        &self,
        question: impl Fn(&Transaction) -> Result<T, StoreError> + Clone + Send + 'static,
    ) -> Result<T, StoreError> {
        let attempt = || self.store.read_on(Pool::Load, question.clone());
        self.store.patiently(Duration::MAX, attempt).await
    }

    pub(super) async fn commit(
        self: Arc<Self>,
        pause: Option<Duration>,
        changes: Vec<Change>,
        payloads: BTreeMap<FetchId, Payload>,
        _held_until_durable: Vec<Lease>,
    ) -> Outcome {
        if let Some(pause) = pause {
            self.sleep(pause).await;
        }
        match &self.leader {
            Some(leader) => leader.commit(changes, payloads).await?,
            None => (self.store.write(|tx| commit::apply(tx, changes, payloads))).await?,
        }
        Ok(Done::Committed)
    }

    /// `is_last` says that the engine has nothing else for the host just now.
    pub(super) async fn fetch(
        self: Arc<Self>,
        permit: Permit,
        issued: Time,
        is_last: bool,
    ) -> Outcome {
        let (id, last) = (
            permit.id,
            is_last.then(|| (permit.request.lane, permit.request.url.clone())),
        );
        let exchanged = match &self.leader {
            // Boxed, so that a single machine's many tasks do not carry its state.
            Some(leader) => Box::pin(leader.fetch(permit, self.store.elapsed_at(issued))).await,
            None => {
                let fetched = self.fetcher.fetch(permit, &|| Ok(())).await;
                (fetched.outcome, fetched.body.map(FetchedBody::Here))
            }
        };
        // Other answers often bring work, such as a redirect or a new entry's page. A connection
        // of another node's is left to expire.
        if let (Some((lane, url)), Ok(Head { status: 304, .. })) = (last, &exchanged.0) {
            self.fetcher.client.hang_up(lane, &url);
        }
        Ok(Done::Fetched(id, Box::new(exchanged)))
    }

    pub(super) async fn parse(
        self: Arc<Self>,
        id: FetchId,
        body: FetchedBody,
        parse_as: ParseAs,
    ) -> Outcome {
        let (parsed, lease) = match body {
            FetchedBody::Here(body) => {
                let (encoded, lease) = body.into_parts();
                (self.fetcher.parse(encoded, parse_as).await?, lease)
            }
            FetchedBody::There(body) => {
                let parsed = body.parse(parse_as).await;
                (parsed, self.fetcher.client.budget().lease())
            }
        };
        Ok(Done::Parsed(id, parsed, lease))
    }

    pub(super) async fn watch_budget(self: Arc<Self>, spent: bool) -> Outcome {
        self.fetcher.client.budget().becomes(spent).await;
        Ok(Done::BudgetSpent(spent))
    }

    pub(super) async fn watch_capacity(self: Arc<Self>, known: Option<usize>) -> Outcome {
        match &self.leader {
            Some(leader) => Ok(Done::Capacity(leader.capacity_other_than(known).await)),
            None => std::future::pending().await,
        }
    }

    pub(super) async fn probe(self: Arc<Self>) -> Outcome {
        self.sleep(PROBE_SLEEP).await;
        Ok(Done::Probed)
    }

    async fn sleep(&self, duration: Duration) {
        let clock = &self.store.env().clock;
        clock.sleep_until(clock.elapsed() + duration).await;
    }

    /// A reader's write may be the one that fails.
    pub(super) async fn watch_store(self: Arc<Self>) -> Outcome {
        Err(self.store.failed().await.into())
    }

    pub(super) async fn watch_releases(self: Arc<Self>) -> Outcome {
        self.store.released().await;
        Ok(Done::Released)
    }
}
