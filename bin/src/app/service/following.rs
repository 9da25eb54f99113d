//! Keeping the rules up with new entries.

use std::collections::HashMap;
use std::time::Duration;

use serene_core::library::rules::{self, Judge, follow};
use serene_core::library::upkeep::Step;
use serene_core::library::{AccountId, last_entry};
use serene_core::storage::{StoreError, Transaction};
use tokio::task::JoinSet;

use super::{Result, Service, ServiceError};

/// Each has a task of its own, so that one account's slow rules hold up no other's entries.
const ACCOUNTS_AT_ONCE: usize = 3;
/// So many entries are dispatched in a small part of a second.
const SHORT_BACKLOG: u64 = 2_000;
/// Between rounds, so that a stream of arrivals shares its commits.
const REST: Duration = Duration::from_millis(50);
/// Without any arrival, only the rules that depend on age have work.
const IDLE_CHECK: Duration = Duration::from_mins(5);

impl Service {
    /// Judges every entry that is stored by now, so that the account's lists are complete.
    pub async fn catch_up(&self, account: AccountId) -> Result<()> {
        let last = self.last_entry().await?;
        while self.store.read(follow::dispatched).await? < last && self.dispatch().await? {}
        let mut judge = Judge::new(account);
        while let Some(unfinished) = self.judge(account, judge).await? {
            judge = unfinished;
        }
        Ok(())
    }

    /// The same, before a new subscription is shown. An account without rules would only see its
    /// copies as unread for a moment, so it waits for no long backlog.
    pub(super) async fn catch_up_with_rules(&self, account: AccountId) -> Result<()> {
        let is_worthwhile = move |tx: &Transaction| -> Result<_> {
            let backlog = last_entry(tx)?.0.saturating_sub(follow::dispatched(tx)?.0);
            Ok(backlog <= SHORT_BACKLOG || rules::has_any(tx, account)?)
        };
        match self.read(account, is_worthwhile).await? {
            true => self.catch_up(account).await,
            false => Ok(()),
        }
    }

    /// Does the same for every account as entries arrive. It ends only with the store.
    pub async fn follow_rules(&self) {
        let (clock, mut changes) = (&self.store.env().clock, self.watch());
        let mut round = Round::default();
        loop {
            changes.mark_unchanged();
            let has_more = match self.start_round(&mut round).await {
                Ok(has_more) => has_more,
                Err(ServiceError::Store(StoreError::Closed)) => return,
                Err(error) => {
                    tracing::warn!(%error, "new entries could not be handed to the rules");
                    false
                }
            };
            if has_more {
                clock.sleep_until(clock.elapsed() + REST).await;
                continue;
            }
            tokio::select! {
                biased;
                Some(ended) = round.tasks.join_next_with_id() => round.note_end(ended),
                changed = changes.changed() => if changed.is_err() { return },
                () = clock.sleep_until(clock.elapsed() + IDLE_CHECK) => {}
            }
        }
    }

    /// Dispatches new entries and gives the next accounts their turn. Says whether there were any entries.
    async fn start_round(&self, round: &mut Round) -> Result<bool> {
        let has_dispatched = self.dispatch().await?;
        while let Some(ended) = round.tasks.try_join_next_with_id() {
            round.note_end(ended);
        }
        let waiting = self.store.read(follow::accounts_with_work).await?;
        let (later, earlier) = waiting
            .into_iter()
            .partition::<Vec<_>, _>(|account| Some(*account) > round.last);
        for account in later.into_iter().chain(earlier) {
            if round.tasks.len() < ACCOUNTS_AT_ONCE
                && !round.busy.values().any(|busy| *busy == account)
            {
                let task = round.tasks.spawn(self.clone().take_turn(account));
                round.busy.insert(task.id(), account);
                round.last = Some(account);
            }
        }
        Ok(has_dispatched)
    }

    async fn take_turn(self, account: AccountId) {
        /// So that an account with a long backlog lets others have a turn.
        const TURN: Duration = Duration::from_secs(1);
        const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);
        let clock = &self.store.env().clock;
        let (end, mut judge) = (clock.elapsed() + TURN, Judge::new(account));
        while clock.elapsed() < end || judge.is_sweeping() {
            match self.judge(account, judge).await {
                Ok(Some(unfinished)) => judge = unfinished,
                Ok(None) => return,
                Err(error) => {
                    tracing::warn!(%error, account = account.0, "an account's rules could not be applied");
                    return clock
                        .sleep_until(clock.elapsed() + PAUSE_AFTER_FAILURE)
                        .await;
                }
            }
        }
    }

    /// Says whether there was anything to dispatch.
    async fn dispatch(&self) -> Result<bool> {
        let Some(write) = self.store.read(follow::dispatch).await? else {
            return Ok(false);
        };
        self.store.write(write).await?;
        Ok(true)
    }

    /// Takes one step, and gives the judge back unless it has finished.
    async fn judge(&self, account: AccountId, mut judge: Judge) -> Result<Option<Judge>> {
        let next = move |tx: &Transaction| judge.next(tx).map(|step| (step, judge));
        let (step, judge) = self.read(account, next).await?;
        match step {
            Some(Step::Write(write)) => self.write(account, write).await?,
            Some(_) => {}
            None => return Ok(None),
        }
        Ok(Some(judge))
    }
}

/// The accounts whose turn it is.
#[derive(Default)]
struct Round {
    tasks: JoinSet<()>,
    busy: HashMap<tokio::task::Id, AccountId>,
    /// The account that had the latest turn.
    last: Option<AccountId>,
}

impl Round {
    fn note_end(&mut self, ended: Result<(tokio::task::Id, ()), tokio::task::JoinError>) {
        self.busy
            .remove(&ended.map_or_else(|error| error.id(), |(id, ())| id));
    }
}
