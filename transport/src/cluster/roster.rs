//! The rows in which nodes find each other, and the lease.

use std::net::IpAddr;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serene_core::bot::lane::Lane;
use serene_core::storage::{CLOCK, FirstField, Result, StoreError, Table, Transaction};
use serene_core::time::{Now, Time, Wall};

use super::LEASE;

/// Every version must be able to read this row, and the first field of a [`Member`].
const VERSION: Table<(), String> = Table::new("transient_version");
const MEMBERS: Table<NodeId, Member> = Table::new("transient_members");
const LEASES: Table<(), Lease> = Table::new("transient_lease");
/// Counts the changes that every node should hear of at once.
pub(crate) const CHANGES: Table<(), u64> = Table::new("transient_changes");

/// How long a node counts as alive after its last heartbeat.
const ALIVE: Duration = Duration::from_secs(30);
/// How long a daemon stays listed after that, so that a restart takes no address off the bot page.
const REMEMBERED: Duration = Duration::from_hours(24);

/// Random, and new at each start.
pub(super) type NodeId = u64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum NodeRole {
    #[default]
    Both,
    Web,
    Fetch,
}

impl NodeRole {
    pub const ALL: [NodeRole; 3] = [NodeRole::Both, NodeRole::Web, NodeRole::Fetch];

    pub fn name(self) -> &'static str {
        match self {
            NodeRole::Both => "both",
            NodeRole::Web => "web",
            NodeRole::Fetch => "fetch",
        }
    }

    pub fn serves_readers(self) -> bool {
        self != NodeRole::Fetch
    }

    /// Whether requests of this lane leave from such a node.
    pub fn sends(self, lane: Lane) -> bool {
        match lane {
            Lane::Scheduled => self != NodeRole::Web,
            Lane::FirstAdd | Lane::Admin => self.serves_readers(),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Member {
    pub alive_until: Time,
    pub id: NodeId,
    /// A command has none.
    pub address: Option<String>,
    pub certificate: Vec<u8>,
    pub role: NodeRole,
    pub published: Vec<IpAddr>,
    /// The scheduled requests that it can have open.
    pub max_jobs: usize,
    /// What its requests say about who sent them.
    pub identity: String,
    pub last_seen: Time,
}

impl Member {
    pub fn is_daemon(&self) -> bool {
        self.address.is_some()
    }

    pub fn is_alive(&self, now: Time) -> bool {
        now < self.alive_until
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Lease {
    /// Counts the times that it has been taken.
    pub epoch: u64,
    pub holder: Option<NodeId>,
    /// Makes each renewal a change.
    renewals: u64,
    /// How many commits the holder's engine has made.
    pub commits: u64,
}

impl Lease {
    pub fn of(tx: &Transaction) -> Result<Lease> {
        Ok(tx.get(LEASES, ())?.unwrap_or_default())
    }

    /// Also stores the leader's clock, as it was before this commit `began`. So whoever resumes
    /// from that is behind the leader, and knows by when its last request left.
    pub fn renew(mut self, tx: &mut Transaction, began: Time) -> Result<Lease> {
        self.renewals += 1;
        let wall = tx.now().wall;
        tx.put(CLOCK, (), &Now { time: began, wall })?;
        tx.put(LEASES, (), &self).map(|()| self)
    }

    pub fn take(self, tx: &mut Transaction, holder: NodeId) -> Result<Lease> {
        let taken = Lease {
            epoch: self.epoch + 1,
            holder: Some(holder),
            ..Lease::default()
        };
        announce_change(tx)?;
        tx.put(LEASES, (), &taken).map(|()| taken)
    }
}

/// Makes `version` the install's, unless a node of another is alive.
pub(crate) fn claim_version(tx: &mut Transaction, version: &str, now: Time) -> Result<()> {
    let current = tx.get(VERSION, ())?;
    if current.as_deref() == Some(version) {
        return Ok(());
    }
    let lives = MEMBERS.read_as::<FirstField<Time>>();
    tx.for_each(lives, |tx, id, FirstField(alive_until)| {
        tx.delete(MEMBERS, id);
        match &current {
            Some(other) if now < alive_until => Err(StoreError::OtherVersion(other.clone())),
            _ => Ok(()),
        }
    })?;
    tx.put(VERSION, (), &version.to_owned())
}

/// Fails for a node that stood still while those of another version took over.
pub(crate) fn check_version(tx: &Transaction, version: &str) -> Result<()> {
    match tx.get(VERSION, ())? {
        Some(other) if other != version => Err(StoreError::OtherVersion(other)),
        _ => Ok(()),
    }
}

pub(super) fn members(tx: &Transaction) -> Result<Vec<Member>> {
    tx.range(MEMBERS, ..)?.map(|row| Ok(row?.1)).collect()
}

/// Notes that `me` is alive, or that it is stopping, and gives all members.
pub(super) fn check_in(
    tx: &mut Transaction,
    mut me: Member,
    is_stopping: bool,
) -> Result<Vec<Member>> {
    let now = tx.now().time;
    (me.last_seen, me.alive_until) = (now, if is_stopping { Time(0) } else { now + ALIVE });
    let (mut others, mut was_alive) = (Vec::new(), false);
    for member in members(tx)? {
        let kept_for = if member.is_daemon() {
            REMEMBERED
        } else {
            ALIVE
        };
        // Two processes cannot listen at one address, so the other is an earlier life of this node.
        let is_replaced = me.is_daemon() && member.address == me.address;
        if member.id == me.id {
            was_alive = member.is_alive(now);
        } else if is_replaced || member.last_seen + kept_for < now {
            tx.delete(MEMBERS, member.id);
        } else {
            others.push(member);
        }
    }
    if me.is_daemon() && was_alive != me.is_alive(now) {
        announce_change(tx)?;
    }
    tx.put(MEMBERS, me.id, &me)?;
    others.push(me);
    Ok(others)
}

/// Ends a node's part. With `frees_lease`, another may lead at once.
pub(super) fn leave(tx: &mut Transaction, me: Member, frees_lease: bool) -> Result<()> {
    let lease = Lease::of(tx)?;
    if frees_lease && lease.holder == Some(me.id) {
        let holder = None;
        tx.put(LEASES, (), &Lease { holder, ..lease })?;
        announce_change(tx)?;
    }
    match me.is_daemon() {
        true => check_in(tx, me, true).map(drop),
        false => {
            tx.delete(MEMBERS, me.id);
            Ok(())
        }
    }
}

fn announce_change(tx: &mut Transaction) -> Result<()> {
    let changes = tx.get(CHANGES, ())?.unwrap_or(0);
    tx.put(CHANGES, (), &(changes + 1))
}

/// The cluster, for an operator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// The daemons, in the order of their addresses.
    pub nodes: Vec<NodeReport>,
    /// How often the lease has been taken.
    pub epoch: u64,
    /// When it ends unless it is renewed, if anybody holds it. That may have passed.
    pub lease_ends: Option<Wall>,
    pub is_lease_valid: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeReport {
    pub address: String,
    pub role: NodeRole,
    pub is_alive: bool,
    /// Whether it holds the lease, valid or not.
    pub leads: bool,
    /// Whether it is the node that made this report.
    pub is_this: bool,
    pub last_seen: Wall,
}

pub(super) fn report(tx: &Transaction, me: NodeId) -> Result<Report> {
    let (now, lease) = (tx.now(), Lease::of(tx)?);
    let describe = |member: Member| {
        Some(NodeReport {
            role: member.role,
            is_alive: member.is_alive(now.time),
            leads: lease.holder == Some(member.id),
            is_this: member.id == me,
            last_seen: now.wall_at(member.last_seen.min(now.time)),
            address: member.address?,
        })
    };
    let mut nodes = Vec::from_iter(members(tx)?.into_iter().filter_map(describe));
    nodes.sort_by(|one, other| one.address.cmp(&other.address));
    let ends = lease.holder.and(Some(tx.need(CLOCK, ())?.time + LEASE));
    Ok(Report {
        nodes,
        epoch: lease.epoch,
        lease_ends: ends.map(|ends| now.wall_at(ends)),
        is_lease_valid: ends.is_some_and(|ends| now.time < ends),
    })
}

#[cfg(test)]
mod tests {
    use serene_core::storage::Memory;

    use super::*;

    #[test]
    fn another_version_waits_until_no_node_is_alive_and_then_shuts_the_old_one_out() {
        let old = Member {
            alive_until: Time::default(),
            id: 1,
            address: Some("old:8081".into()),
            certificate: Vec::new(),
            role: NodeRole::Both,
            published: Vec::new(),
            max_jobs: 1,
            identity: String::new(),
            last_seen: Time::default(),
        };
        let (mut rows, now) = (Memory::default(), Now::default());
        rows.write(now, |tx| claim_version(tx, "1.0", now.time))
            .unwrap();
        rows.write(now, |tx| check_in(tx, old, false)).unwrap();
        let mut claim = |version, time| rows.write(now, |tx| claim_version(tx, version, time));
        let refusal = |version: &str| Err(StoreError::OtherVersion(version.into()));
        assert_eq!(claim("1.0", now.time), Ok(()));
        assert_eq!(claim("1.1", now.time + ALIVE / 2), refusal("1.0"));
        assert_eq!(claim("1.1", now.time + ALIVE), Ok(()));
        assert_eq!(
            rows.write(now, |tx| check_version(tx, "1.0")),
            refusal("1.1")
        );
    }
}
