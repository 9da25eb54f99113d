//! The driver's tasks. Each waits for one thing, and says what came of it.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use serene_core::bot::http::{Failure, FailureKind, FetchId, Permit};
use serene_core::bot::protocol::{ParseAs, Parsed, Restored};
use serene_core::bot::records::{Change, Key, Row};
use serene_core::bot::store::{self, Scan};
use serene_core::library::commit::{self, Payload};
use serene_core::storage::{StoreError, Transaction};

use super::congestion::PROBE_SLEEP;
use crate::db::Store;
use crate::driver::parse::{ParsedBody, parse};
use crate::env::{Env, Panicked, Pool};
use crate::http::{Body, Client, Fetched, Lease};
use crate::node::NodeError;

pub(super) struct Worker {
    pub(super) env: Env,
    pub(super) store: Store,
    pub(super) client: Client,
}

pub(super) enum Done {
    Scanned(Restored, Scan),
    Loaded(Vec<(Key, Option<Row>)>),
    Committed,
    Fetched(FetchId, Box<Fetched>),
    Parsed(FetchId, ParsedBody, Lease),
    BudgetSpent(bool),
    Released,
    Probed,
}

/// An error stops the node.
pub(super) type Outcome = Result<Done, NodeError>;

impl Worker {
    pub(super) async fn scan(self: Arc<Self>, from: Scan) -> Outcome {
        let (restored, next) = self
            .store
            .read_on(Pool::Load, move |tx| store::scan(tx, from))
            .await?;
        Ok(Done::Scanned(restored, next))
    }

    pub(super) async fn load(self: Arc<Self>, keys: Vec<Key>) -> Outcome {
        let load = |tx: &Transaction| -> Result<_, StoreError> {
            keys.into_iter()
                .map(|key| Ok((key, store::load(tx, key)?)))
                .collect()
        };
        Ok(Done::Loaded(self.store.read_on(Pool::Load, load).await?))
    }

    pub(super) async fn commit(
        self: Arc<Self>,
        changes: Vec<Change>,
        payloads: BTreeMap<FetchId, Payload>,
        _held_until_durable: Vec<Lease>,
    ) -> Outcome {
        self.store
            .write(|tx| commit::apply(tx, changes, payloads))
            .await?;
        Ok(Done::Committed)
    }

    /// A panic, here or in [`Worker::parse`], fails that fetch only.
    pub(super) async fn fetch(self: Arc<Self>, permit: Permit) -> Outcome {
        let id = permit.id;
        let fetching = self.client.fetch(permit, self.store.now().time);
        let fetched = AssertUnwindSafe(fetching).catch_unwind().await;
        let fetched = fetched.unwrap_or_else(|_| Fetched {
            outcome: Err(Failure::new(FailureKind::Broken, Panicked.to_string())),
            body: None,
        });
        Ok(Done::Fetched(id, Box::new(fetched)))
    }

    pub(super) async fn parse(
        self: Arc<Self>,
        id: FetchId,
        body: Body,
        parse_as: ParseAs,
    ) -> Outcome {
        let ((mut encoded, lease), store) = (body.into_parts(), self.store.clone());
        let unless_bulky = move || {
            let is_bulky = encoded.is_bulky();
            let work = move || parse(encoded, parse_as, &store);
            match is_bulky {
                true => ControlFlow::Continue(work),
                false => ControlFlow::Break(work()),
            }
        };
        let outcome = match self.env.run(Pool::Cpu, unless_bulky).await {
            Ok(ControlFlow::Continue(work)) => self.env.run(Pool::Bulk, work).await,
            Ok(ControlFlow::Break(parsed)) => Ok(parsed),
            Err(panicked) => Err(panicked),
        };
        let parsed = match outcome {
            Ok(parsed) => parsed?,
            Err(panicked) => (Parsed::Unreadable(panicked.to_string()), None),
        };
        Ok(Done::Parsed(id, parsed, lease))
    }

    pub(super) async fn watch_budget(self: Arc<Self>, spent: bool) -> Outcome {
        self.client.budget().becomes(spent).await;
        Ok(Done::BudgetSpent(spent))
    }

    pub(super) async fn probe(self: Arc<Self>) -> Outcome {
        let clock = &self.env.clock;
        clock.sleep_until(clock.elapsed() + PROBE_SLEEP).await;
        Ok(Done::Probed)
    }

    /// A reader's write may be the one that fails.
    pub(super) async fn watch_store(self: Arc<Self>) -> Outcome {
        Err(self.store.failed().await.into())
    }

    pub(super) async fn watch_releases(self: Arc<Self>) -> Outcome {
        self.store.released().await;
        Ok(Done::Released)
    }

    pub(super) async fn close_idle(self: Arc<Self>) -> Outcome {
        match self.client.close_idle().await {}
    }
}
