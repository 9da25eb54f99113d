//! Spends permits and reads what they bring, for this node's engine or for another's.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use futures_util::FutureExt;
use serene_core::bot::http::{Failure, FailureKind, Permit};
use serene_core::bot::protocol::{ParseAs, Parsed};
use serene_core::storage::StoreError;

use super::parse::{ParsedBody, parse};
use crate::db::Store;
use crate::env::{Panicked, Pool};
use crate::http::{Client, Encoded, Fetched, MaySend};

/// How long a body is kept while the database, which knows its feed's entries, is unavailable.
const DATABASE_PATIENCE: Duration = Duration::from_mins(1);

/// A panic in its work fails that fetch only.
pub(crate) struct Fetcher {
    pub(crate) store: Store,
    pub(crate) client: Client,
}

impl Fetcher {
    pub(crate) async fn fetch(&self, permit: Permit, may_send: MaySend<'_>) -> Fetched {
        let fetching = self.client.fetch(permit, self.store.now().time, may_send);
        let fetched = AssertUnwindSafe(fetching).catch_unwind().await;
        fetched.unwrap_or_else(|_| {
            Fetched::failed(Failure::new(FailureKind::Broken, Panicked.to_string()))
        })
    }

    pub(crate) async fn parse(
        &self,
        body: Encoded,
        parse_as: ParseAs,
    ) -> Result<ParsedBody, StoreError> {
        if !self.store.is_remote() {
            return self.parse_once(body, parse_as).await;
        }
        let deadline = self.store.env().clock.elapsed() + DATABASE_PATIENCE;
        let attempt = || self.parse_once(body.clone(), parse_as.clone());
        match self.store.patiently(deadline, attempt).await {
            Err(error @ StoreError::Unavailable(_)) => {
                let failure = Failure::new(FailureKind::Lost, error.to_string());
                Ok((Parsed::Failed(failure), None))
            }
            parsed => parsed,
        }
    }

    async fn parse_once(&self, body: Encoded, parse_as: ParseAs) -> Result<ParsedBody, StoreError> {
        let outcome = if matches!(parse_as, ParseAs::Robots) && body.is_tiny() {
            // A request waits for these rules, and reading them costs less than a turn in the pool.
            catch_unwind(AssertUnwindSafe(|| parse(body, parse_as, &self.store))).or(Err(Panicked))
        } else {
            self.parse_in_pool(body, parse_as).await
        };
        outcome.unwrap_or_else(|panicked| Ok((Parsed::Unreadable(panicked.to_string()), None)))
    }

    async fn parse_in_pool(
        &self,
        mut body: Encoded,
        parse_as: ParseAs,
    ) -> Result<Result<ParsedBody, StoreError>, Panicked> {
        let (env, store) = (self.store.env(), self.store.clone());
        let unless_bulky = move || {
            let is_bulky = body.is_bulky();
            let work = move || parse(body, parse_as, &store);
            match is_bulky {
                true => ControlFlow::Continue(work),
                false => ControlFlow::Break(work()),
            }
        };
        match env.run(Pool::Cpu, unless_bulky).await {
            Ok(ControlFlow::Continue(work)) => env.run(Pool::Bulk, work).await,
            Ok(ControlFlow::Break(parsed)) => Ok(parsed),
            Err(panicked) => Err(panicked),
        }
    }
}
