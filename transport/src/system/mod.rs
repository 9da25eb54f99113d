//! The real machine: its sockets, names, clocks and threads.
//!
//! Everything here starts on first use, so that a short command costs only what it needs.

mod clock;
mod dial;
mod names;
mod peers;
mod pools;
mod watched;

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use tokio::sync::oneshot;

pub use self::peers::Peers;
use crate::env::Env;
use crate::node::{Database, Node, NodeConfig, NodeError};

/// The environment of production.
pub fn env() -> Env {
    Env {
        dial: Arc::new(dial::Sockets::default()),
        clock: Arc::new(clock::SystemClock::start()),
        offload: Arc::new(pools::Threads::default()),
    }
}

/// Starts a node on threads of its own, so that no web request can delay the bot: one for the
/// engine, and one on each core for connections, TLS and signatures.
pub async fn spawn(
    config: NodeConfig,
    database: Database,
) -> Result<(Node, NodeThread), NodeError> {
    let (report_start, started) = oneshot::channel();
    let (report_end, ended) = oneshot::channel();
    let run = async move || {
        let (node, running) = Node::start(config, env(), database).await?;
        drop(report_start.send(node));
        running.await
    };
    let runtime = || {
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        builder.worker_threads(pools::cores()).thread_name("net");
        builder.enable_all().build().map_err(NodeError::Thread)
    };
    std::thread::Builder::new()
        .name("bot".into())
        .spawn(move || drop(report_end.send(runtime().and_then(|it| it.block_on(run())))))
        .map_err(NodeError::Thread)?;
    let thread = NodeThread(ended);
    match started.await {
        Ok(node) => Ok((node, thread)),
        Err(_) => Err(thread.await.err().unwrap_or(NodeError::Panicked)),
    }
}

/// Ends when the node's thread does: after [`Bot::stop`](crate::driver::Bot::stop), or with the
/// error that stopped it.
pub struct NodeThread(oneshot::Receiver<Result<(), NodeError>>);

impl Future for NodeThread {
    type Output = Result<(), NodeError>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let ended = Pin::new(&mut self.0).poll(context);
        ended.map(|outcome| outcome.unwrap_or(Err(NodeError::Panicked)))
    }
}
