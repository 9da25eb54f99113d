//! The database that the nodes share, as one of them reaches it.

use std::convert::Infallible;
use std::future::poll_fn;
use std::sync::{MutexGuard, PoisonError};
use std::task::Poll;

use serene_core::bot::store::INTENTS;
use serene_core::storage::{Memory, Result, StoreError};
use serene_core::time::Wall;
use serene_transport::db::remote::{Commit, Hear, Read, Remote, Signals};
use serene_transport::env::BoxFuture;

use super::Machine;
use crate::scenario::TroubleKind::{CutFromBoth, CutFromDatabase, LostAcknowledgements};
use crate::time::wall;

impl Machine {
    fn reaches_database(&self) -> bool {
        let fleet = self.fleet.state();
        !fleet.is_database_down() && !fleet.suffers(self.node, &[CutFromDatabase, CutFromBoth])
    }

    /// Fails if a message to or from the database is lost.
    fn cross(&self) -> Result<()> {
        let is_flaky =
            (self.fleet.state().troubles.iter()).any(|it| it.kind == LostAcknowledgements);
        if !self.reaches_database() || is_flaky && self.stage.state().rng.u32(..4) == 0 {
            return Err(StoreError::Unavailable("the connection broke".into()));
        }
        Ok(())
    }

    fn rows(&self) -> MutexGuard<'_, Memory> {
        self.fleet
            .rows
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl Remote for Machine {
    fn read(&self, _: bool, work: Read) -> Result<()> {
        self.cross()?;
        work(&*self.rows());
        Ok(())
    }

    fn commit(&self, work: Commit) -> Result<()> {
        self.cross()?;
        let wall = Wall(wall(self.stage.clock.now(), self.fleet.state().skew));
        let (batch, signals) = work(&*self.rows(), wall)?;
        self.cross()?;
        self.fleet.state().intents += u32::from(batch.adds_to(INTENTS));
        self.rows().apply(batch);
        if signals != Signals::default() {
            let mut fleet = self.fleet.state();
            for unheard in fleet.nodes.iter_mut().map(|node| &mut node.signals) {
                unheard.news |= signals.news;
                unheard.release |= signals.release;
                unheard.roster |= signals.roster;
            }
            fleet.wake_all();
        }
        self.cross()
    }

    fn listen(&self, hear: Hear) -> BoxFuture<Infallible> {
        let machine = self.clone();
        self.fleet.state().nodes[self.node].signals = Signals::ALL;
        let listen = poll_fn(move |context| {
            let is_in_reach = machine.reaches_database();
            let mut fleet = machine.fleet.state();
            // This is polled with all else that its node does, and one waker is enough.
            let waker = context.waker();
            if !fleet.held.iter().any(|held| held.will_wake(waker)) {
                fleet.held.push(waker.clone());
            }
            if is_in_reach {
                hear(std::mem::take(&mut fleet.nodes[machine.node].signals));
            }
            Poll::Pending
        });
        self.when_open(None, listen)
    }

    fn size(&self) -> Result<u64> {
        unreachable!("no simulated operator asks for it")
    }

    fn vacuum(&self) -> Result<()> {
        unreachable!("no simulated operator asks for it")
    }
}
