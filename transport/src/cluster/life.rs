//! A node's life in a cluster: joining, following and leading in turn, and leaving.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use serene_core::bot::Engine;
use serene_core::time::Time;
use tokio::sync::{mpsc, watch};
use tokio_util::sync::CancellationToken;

use super::heartbeat::Heartbeat;
use super::leader::Term;
use super::roster::{self, Member};
use super::tls::Credentials;
use super::{Cluster, Incoming, Joining, Leader, commands, server};
use crate::driver::{Bot, Driver, Fetcher, GRACE, Question};
use crate::keys::Keys;
use crate::node::{NodeConfig, NodeError, Running};

/// How long a stop waits for its last commit. Without that, the others notice a little later.
const FAREWELL: Duration = Duration::from_secs(2);

pub(crate) async fn join(
    joining: Joining,
    config: NodeConfig,
    fetcher: Arc<Fetcher>,
    keys: Keys,
    questions: mpsc::UnboundedReceiver<Question>,
) -> Result<(Arc<Cluster>, Running), NodeError> {
    let (id, identity) = (config.seed, &config.identity);
    let credentials = Credentials::new(id)?;
    let cluster = Arc::new(Cluster {
        me: Member {
            alive_until: Time::default(),
            id,
            published: Vec::from_iter(
                joining
                    .address
                    .iter()
                    .flat_map(|_| joining.published.clone()),
            ),
            address: joining.address,
            certificate: credentials.certificate(),
            role: joining.role,
            max_jobs: config.affordable_policy().max_jobs,
            identity: format!("{} {}", identity.signs(), identity.signature_agent()),
            last_seen: Time::default(),
        },
        store: fetcher.store.clone(),
        keys,
        fetcher,
        network: joining.network,
        credentials,
        links: Default::default(),
        view: Default::default(),
        needed: CancellationToken::new(),
        stopping: CancellationToken::new(),
        busy: watch::Sender::new(()),
    });
    let (mut heartbeat, mut incoming) = (Heartbeat::new(cluster.clone()), None);
    if cluster.me.is_daemon() {
        incoming = Some(cluster.network.listen().await.map_err(NodeError::Listen)?);
        heartbeat.introduce().await?;
        cluster.needed.cancel();
    }
    let running = run(cluster.clone(), config, heartbeat, incoming, questions);
    Ok((cluster, Box::pin(running)))
}

async fn run(
    cluster: Arc<Cluster>,
    config: NodeConfig,
    heartbeat: Heartbeat,
    incoming: Option<Incoming>,
    mut questions: mpsc::UnboundedReceiver<Question>,
) -> Result<(), NodeError> {
    let hear = async {
        cluster.needed.cancelled().await;
        cluster.store.hear_other_nodes().await
    };
    let live = async {
        tokio::select! {
            biased;
            () = wind_down(&cluster) => {}
            failed = take_part(&cluster, config, heartbeat) => failed?,
        }
        leave(&cluster).await;
        Ok(())
    };
    tokio::select! {
        biased;
        failure = cluster.store.failed() => Err(failure.into()),
        ended = live => ended,
        () = commands::answer_all(&cluster, &mut questions) => Ok(()),
        never = server::serve(&cluster, incoming) => match never {},
        never = hear => match never {},
    }
}

/// Follows until it is elected and leads until it is deposed, over and over.
async fn take_part(
    cluster: &Arc<Cluster>,
    config: NodeConfig,
    mut heartbeat: Heartbeat,
) -> Result<(), NodeError> {
    cluster.needed.cancelled().await;
    loop {
        let (bot, questions) = Bot::channel();
        let term = Arc::new(Term::new(heartbeat.until_elected().await?, bot));
        if !heartbeat.renew(&term).await? {
            continue;
        }
        tracing::info!(epoch = term.epoch, "this node leads");
        let leader = Leader {
            cluster: cluster.clone(),
            term: term.clone(),
        };
        let engine = Engine::new(config.affordable_policy(), config.seed ^ term.epoch);
        let driver = Driver::new(engine, cluster.fetcher.clone(), questions, Some(leader));
        cluster.view.update(|view| view.term = Some(term.clone()));
        tokio::select! {
            biased;
            () = term.ended.cancelled() => {}
            deposed = heartbeat.keep(&term) => deposed?,
            stopped = driver.run() => {
                stopped?;
                return std::future::pending().await;
            }
        }
        tracing::warn!("another node has taken the lease, so this one follows");
        term.ended.cancel();
        cluster.view.update(|view| view.term = None);
    }
}

/// Ends once a stop has been asked for, and the requests in flight are over or have had their grace.
async fn wind_down(cluster: &Cluster) {
    cluster.stopping.cancelled().await;
    let term = cluster.view.lock().term.clone();
    let drained = async {
        if let Some(term) = term {
            term.bot.stop().await;
        }
        cluster.busy.closed().await;
    };
    let clock = cluster.clock();
    clock.before(clock.elapsed() + GRACE, drained).await;
}

/// The lease is freed only if no other node may still be sending for us.
async fn leave(cluster: &Cluster) {
    if !cluster.needed.is_cancelled() {
        return;
    }
    let term = cluster.view.lock().term.clone();
    let is_settled = term.is_none_or(|term| {
        term.ended.cancel();
        term.unsettled.load(Ordering::SeqCst) == 0
    });
    let (clock, me) = (cluster.clock(), cluster.me.clone());
    let left = (cluster.store).write(move |tx| roster::leave(tx, me, is_settled));
    clock.before(clock.elapsed() + FAREWELL, left).await;
}
