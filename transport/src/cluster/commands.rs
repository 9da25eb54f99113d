//! A command's way from any node to the leader's engine.

use std::sync::Arc;
use std::time::Duration;

use serene_core::bot::command::{Answer, Command, Refusal};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use super::roster::Member;
use super::wire::{Call, Response};
use super::{Cluster, PERMIT_LIFETIME, TAKEOVER};
use crate::driver::Question;

/// How long a command waits while the lease changes hands in good order.
const HANDOVER_PATIENCE: Duration = Duration::from_secs(3);
/// How long a process waits for a lease that it may have to take itself.
const TAKEOVER_PATIENCE: Duration = TAKEOVER.saturating_mul(2);
const LOOK_AGAIN: Duration = Duration::from_millis(250);

/// Answers this node's questions. It never ends, since their askers wait for that in a stop.
pub(super) async fn answer_all(
    cluster: &Arc<Cluster>,
    questions: &mut mpsc::UnboundedReceiver<Question>,
) {
    let mut answering = JoinSet::new();
    while let Some((command, asker)) = questions.recv().await {
        while answering.try_join_next().is_some() {}
        if matches!(command, Command::Stop) {
            cluster.stopping.cancel();
            continue;
        }
        cluster.needed.cancel();
        let cluster = cluster.clone();
        answering.spawn(async move { drop(asker.send(cluster.answer(command).await)) });
    }
    std::future::pending().await
}

impl Cluster {
    async fn answer(&self, command: Command) -> Answer {
        // Nobody should wait minutes for a status, and the next leader finds releases by itself.
        let can_wait =
            !self.me.is_daemon() && !matches!(command, Command::Status | Command::Release);
        let patience = if can_wait {
            TAKEOVER_PATIENCE
        } else {
            HANDOVER_PATIENCE
        };
        let clock = self.clock();
        let deadline = clock.elapsed() + patience;
        while !self.stopping.is_cancelled() {
            let update = self.view.next_update();
            let (leader, is_database_away) = {
                let view = self.view.lock();
                (self.leader(&view), view.is_database_away)
            };
            if is_database_away || deadline <= clock.elapsed() {
                return Err(Refusal::NoNode);
            }
            let answer = match leader {
                Some(leader) => self.forward(&leader, &command, can_wait).await,
                None => self.answer_as_leader(&command).await,
            };
            match answer {
                Some(Err(Refusal::Stopping)) if !self.stopping.is_cancelled() => {
                    return Err(Refusal::NoNode);
                }
                Some(answer) => return answer,
                None => _ = clock.before(clock.elapsed() + LOOK_AGAIN, update).await,
            }
        }
        Err(Refusal::Stopping)
    }

    /// `None` if this node does not lead, or cannot carry out the command yet.
    pub(super) async fn answer_as_leader(&self, command: &Command) -> Option<Answer> {
        let (term, capacity) = {
            let view = self.view.lock();
            (view.term.clone()?, self.capacity(&view.members))
        };
        // A pass would wait for ever while no node fetches.
        let is_futile = matches!(command, Command::Refresh(_)) && capacity == 0;
        if is_futile || term.valid_until() <= self.clock().elapsed() {
            return None;
        }
        // Without the database the engine would keep its asker waiting, and never hear of a successor.
        tokio::select! {
            biased;
            answer = term.bot.ask(command.clone()) => Some(answer),
            () = term.lapsed(self.clock()) => Some(Err(Refusal::NoNode)),
        }
    }

    /// `None` if the command was not carried out, and is worth another try.
    async fn forward(&self, leader: &Member, command: &Command, can_wait: bool) -> Option<Answer> {
        let link = self.link_to(leader);
        let Some(clocks) = link.clocks().await else {
            // A reader is told at once that the leader is dead, but a busy one gets its time.
            return (link.is_closed() && !can_wait).then_some(Err(Refusal::NoNode));
        };
        // A command that a broken network delivers minutes later must not undo a newer one.
        let void_at = clocks.theirs_at(self.clock().elapsed() + PERMIT_LIFETIME);
        let call = Call::Ask(Box::new(command.clone()), void_at);
        match link.converse().ask(call).await {
            Some(Response::Answer(answer)) => Some(*answer),
            Some(_) => None,
            None => Some(Err(Refusal::NoNode)),
        }
    }
}
