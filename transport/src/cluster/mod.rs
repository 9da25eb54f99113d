//! Several nodes on one database, as one bot. `docs/cluster.md` says what an operator sees.
//!
//! The node with the lease runs the one engine, and hands its permits to whichever node should
//! send them. Every other node passes its commands on to that leader.
//!
//! No node trusts another's clock. A leader counts its lease from before it asked for it, and
//! whoever would take over counts from when it saw that lease stop changing, so the two cannot
//! overlap unless one's monotonic clock stands still.

mod commands;
mod heartbeat;
mod leader;
mod life;
mod link;
mod observable;
mod permits;
pub(crate) mod roster;
mod server;
mod tls;
mod wire;

use std::collections::BTreeSet;
use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use futures_util::stream::BoxStream;
use serene_core::bot::policy::FEED_TIME_LIMIT;
use serene_core::storage::StoreError;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

pub(crate) use self::leader::Leader;
use self::leader::Term;
pub(crate) use self::life::join;
use self::link::Links;
use self::observable::Observable;
pub(crate) use self::permits::RemoteBody;
use self::roster::{Member, NodeId};
pub use self::roster::{NodeReport, NodeRole, Report};
use self::tls::Credentials;
use crate::db::Store;
use crate::db::remote::Remote;
use crate::driver::{Bot, Fetcher};
use crate::env::{BoxFuture, Clock, Stream};
use crate::keys::Keys;

/// How often a node says that it is alive, and the leader renews its lease.
const HEARTBEAT: Duration = Duration::from_secs(5);
/// How long after a renewal began the leader's permits may be used.
const LEASE: Duration = Duration::from_secs(15);
/// How long after the engine issued it a permit may be used.
const PERMIT_LIFETIME: Duration = Duration::from_secs(2);
/// Covers an exchange that runs a little over its limit, and clocks that tick at different rates.
const MARGIN: Duration = Duration::from_secs(4);
/// How long a lease must stand still before another node takes it. By then every permit of its
/// holder is void, and every exchange over.
const TAKEOVER: Duration = LEASE.saturating_add(FEED_TIME_LIMIT).saturating_add(MARGIN);

pub type Incoming = BoxStream<'static, io::Result<Box<dyn Stream>>>;

/// The connections between nodes. TLS sits above it, so simulation runs that.
pub trait Network: Send + Sync {
    fn listen(&self) -> BoxFuture<io::Result<Incoming>>;

    fn connect(&self, address: &str) -> BoxFuture<io::Result<Box<dyn Stream>>>;
}

/// What a node brings to a cluster.
pub struct Joining {
    pub database: Arc<dyn Remote>,
    pub network: Arc<dyn Network>,
    /// Where the others reach a daemon. A command has none: it joins only when it needs the bot,
    /// and leads only while no daemon runs.
    pub address: Option<String>,
    pub role: NodeRole,
    /// The addresses that publishers see its scheduled requests come from.
    pub published: Vec<IpAddr>,
    /// Nodes of different versions do not run together.
    pub version: &'static str,
}

/// This node's part in a cluster.
pub struct Cluster {
    me: Member,
    store: Store,
    keys: Keys,
    fetcher: Arc<Fetcher>,
    network: Arc<dyn Network>,
    credentials: Credentials,
    links: Links,
    view: Observable<View>,
    /// Cancelled once this node takes part, which a command puts off.
    needed: CancellationToken,
    stopping: CancellationToken,
    /// Each piece of work for another node's engine holds a receiver.
    busy: watch::Sender<()>,
}

/// What the latest heartbeat showed.
#[derive(Default)]
struct View {
    /// The nodes that are alive.
    members: Arc<[Member]>,
    /// Those of every fetching node that was alive lately.
    published: BTreeSet<IpAddr>,
    holder: Option<NodeId>,
    /// While this node leads.
    term: Option<Arc<Term>>,
    is_database_away: bool,
}

impl Cluster {
    pub fn role(&self) -> NodeRole {
        self.me.role
    }

    /// The nodes and the lease, as the database has them now.
    pub async fn report(&self) -> Result<Report, StoreError> {
        let me = self.me.id;
        self.store.read(move |tx| roster::report(tx, me)).await
    }

    /// The addresses of all fetching nodes together.
    pub fn published_addresses(&self) -> Vec<IpAddr> {
        self.view.lock().published.iter().copied().collect()
    }

    /// Ends once this command finds that it must wait for the lease of a node that it cannot ask.
    pub async fn waits_for_lease(&self) {
        let waits = |view: &View| {
            view.holder.is_some_and(|holder| holder != self.me.id) && self.leader(view).is_none()
        };
        self.view.wait_for(|view| waits(view).then_some(())).await;
    }

    /// Waits until this node leads. Gives its engine, and what is cancelled when that is over.
    pub(crate) async fn next_term(&self) -> (Bot, CancellationToken) {
        let current = |view: &View| view.term.clone().filter(|term| !term.ended.is_cancelled());
        let term = self.view.wait_for(current).await;
        (term.bot.clone(), term.ended.clone())
    }

    /// The other daemon that has the lease.
    fn leader(&self, view: &View) -> Option<Member> {
        let leads = |it: &&Member| Some(it.id) == view.holder && it.id != self.me.id;
        (view.members.iter().find(leads).filter(|it| it.is_daemon())).cloned()
    }

    fn clock(&self) -> &Arc<dyn Clock> {
        &self.store.env().clock
    }
}
