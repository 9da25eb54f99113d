//! A node's regular commit: it says that it is alive, learns who else is, and keeps or takes the lease.

use std::sync::Arc;
use std::time::Duration;

use serene_core::bot::lane::Lane;
use serene_core::storage::{CLOCK, StoreError, Transaction};
use serene_core::time::{Now, Time};

use super::leader::Term;
use super::roster::{self, Lease, Member};
use super::{Cluster, HEARTBEAT, LEASE, TAKEOVER};
use crate::db::RETRY_PAUSE;
use crate::keys;
use crate::node::NodeError;

pub(super) struct Heartbeat {
    cluster: Arc<Cluster>,
    /// The lease as it was last seen, and since when it has been seen like that.
    watched: Option<(Lease, Duration)>,
    /// The leader's clock as it was last seen.
    clock: Option<Now>,
    keys: Option<Vec<u8>>,
}

/// What a heartbeat does about the lease.
#[derive(Clone, Copy)]
enum Aim {
    Look,
    /// Take it if it is free, or is still this one, which has stood still for long enough.
    Take {
        expired: Option<Lease>,
    },
    Renew {
        epoch: u64,
        began: Time,
    },
}

struct Sight {
    members: Vec<Member>,
    lease: Lease,
    clock: Now,
    keys: Option<Vec<u8>>,
}

/// The lease, newly won.
pub(super) struct Election {
    pub epoch: u64,
    /// The latest that a request of an earlier leader can have left.
    pub last_inherited_request: Time,
}

impl Heartbeat {
    pub fn new(cluster: Arc<Cluster>) -> Heartbeat {
        Heartbeat {
            cluster,
            watched: None,
            clock: None,
            keys: None,
        }
    }

    /// The first heartbeat of a daemon, whose failure keeps it from starting.
    pub async fn introduce(&mut self) -> Result<(), NodeError> {
        self.beat(Aim::Look).await.map(drop)
    }

    pub async fn until_elected(&mut self) -> Result<Election, NodeError> {
        loop {
            let now = self.cluster.clock().elapsed();
            let expired = self.watched.filter(|(_, since)| *since + TAKEOVER <= now);
            let expired = expired.map(|(lease, _)| lease);
            let lease = self.beat_patiently(|_| Aim::Take { expired }).await?;
            if let Some(clock) = self
                .clock
                .filter(|_| lease.holder == Some(self.cluster.me.id))
            {
                return Ok(Election {
                    epoch: lease.epoch,
                    last_inherited_request: clock.time + LEASE,
                });
            }
            let expires = self.watched.map(|(_, since)| since + TAKEOVER);
            self.rest(expires.filter(|expires| now < *expires)).await;
        }
    }

    /// Says whether the lease is still ours.
    pub async fn renew(&mut self, term: &Term) -> Result<bool, NodeError> {
        let (epoch, mut began) = (term.epoch, Time::default());
        let lease = self.beat_patiently(|now| {
            began = now;
            Aim::Renew { epoch, began }
        });
        let is_ours = lease.await?.epoch == epoch;
        if is_ours {
            term.renewed(self.cluster.store.elapsed_at(began));
        }
        Ok(is_ours)
    }

    /// Ends when another node has taken the lease.
    pub async fn keep(&mut self, term: &Term) -> Result<(), NodeError> {
        loop {
            self.rest(None).await;
            if !self.renew(term).await? {
                return Ok(());
            }
        }
    }

    /// Until the next heartbeat, or until there is reason for one sooner.
    async fn rest(&self, sooner: Option<Duration>) {
        let Cluster {
            store, stopping, ..
        } = &*self.cluster;
        let (clock, was_stopping) = (self.cluster.clock(), stopping.is_cancelled());
        let next = (clock.elapsed() + HEARTBEAT).min(sooner.unwrap_or(Duration::MAX));
        tokio::select! {
            biased;
            () = store.roster_changed() => {}
            () = stopping.cancelled(), if !was_stopping => {}
            () = clock.sleep_until(next) => {}
        }
    }

    async fn beat_patiently(
        &mut self,
        mut aim: impl FnMut(Time) -> Aim,
    ) -> Result<Lease, NodeError> {
        let cluster = self.cluster.clone();
        loop {
            let error = match self.beat(aim(cluster.store.now().time)).await {
                Err(NodeError::Store(error @ StoreError::Unavailable(_))) => error,
                outcome => return outcome,
            };
            if !(cluster.view).update(|view| std::mem::replace(&mut view.is_database_away, true)) {
                tracing::warn!(%error, "nothing is fetched or served until the database is back");
            }
            let clock = cluster.clock();
            clock.sleep_until(clock.elapsed() + RETRY_PAUSE).await;
        }
    }

    async fn beat(&mut self, aim: Aim) -> Result<Lease, NodeError> {
        let cluster = self.cluster.clone();
        let (me, is_stopping) = (cluster.me.clone(), cluster.stopping.is_cancelled());
        let sight = (cluster.store).write(move |tx| commit(tx, me, aim, is_stopping));
        let Sight {
            mut members,
            lease,
            clock,
            keys,
        } = sight.await?;

        if self.watched.is_none_or(|(watched, _)| watched != lease) {
            self.watched = Some((lease, cluster.clock().elapsed()));
        }
        let leads = matches!(aim, Aim::Renew { epoch, .. } if epoch == lease.epoch);
        if self.clock.replace(clock) != Some(clock) && !leads {
            cluster.store.follow_clock(clock);
        }
        if let Some(stored) = keys.as_ref().filter(|_| keys != self.keys) {
            cluster.keys.keyring().reload(stored)?;
        }
        self.keys = keys;

        let fetching = members.iter().filter(|it| it.role.sends(Lane::Scheduled));
        let published = fetching.flat_map(|it| it.published.clone()).collect();
        let now = cluster.store.now().time;
        members.retain(|member| member.is_alive(now) || member.id == cluster.me.id);
        cluster.links.keep_only(&members);
        cluster.view.update(|view| {
            if std::mem::take(&mut view.is_database_away) {
                tracing::info!("the database is back");
            }
            (view.members, view.published) = (members.into(), published);
            view.holder = lease.holder;
        });
        Ok(lease)
    }
}

fn commit(
    tx: &mut Transaction,
    me: Member,
    aim: Aim,
    is_stopping: bool,
) -> Result<Sight, NodeError> {
    let (id, is_daemon, identity) = (me.id, me.is_daemon(), me.identity.clone());
    let keys = keys::stored(tx)?;
    let members = roster::check_in(tx, me, is_stopping)?;
    let now = tx.now().time;
    let mut daemons = members
        .iter()
        .filter(|it| it.is_daemon() && it.is_alive(now));
    if let Some(other) = (daemons.clone()).find(|it| is_daemon && it.identity != identity) {
        return Err(NodeError::OtherIdentity(
            other.address.clone().unwrap_or_default(),
        ));
    }
    let may_lead = !is_stopping && (is_daemon || daemons.next().is_none());
    let lease = Lease::of(tx)?;
    let lease = match aim {
        Aim::Renew { epoch, began } if epoch == lease.epoch => lease.renew(tx, began)?,
        Aim::Take { expired } if may_lead && (lease.holder.is_none() || expired == Some(lease)) => {
            lease.take(tx, id)?
        }
        _ => lease,
    };
    Ok(Sight {
        members,
        lease,
        clock: tx.need(CLOCK, ())?,
        keys,
    })
}
