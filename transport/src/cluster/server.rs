//! The called end of the connections from other nodes.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use serene_core::bot::http::Permit;
use serene_core::bot::protocol::{ParseAs, Parsed};
use tokio::sync::oneshot;
use tokio::task::{AbortHandle, JoinSet};

use super::permits::{lost, unsent};
use super::wire::{self, Call, Message, Outbox, Response};
use super::{Cluster, Incoming, roster};
use crate::env::{Pool, Stream};
use crate::http::Fetched;

/// Bounds what strangers can hold open. A node needs one.
const MAX_CONNECTIONS: usize = 256;
const HANDSHAKE_TIME_LIMIT: Duration = Duration::from_secs(5);
/// After a failed accept, which usually means that files have run out.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

pub(super) async fn serve(cluster: &Arc<Cluster>, incoming: Option<Incoming>) -> Infallible {
    let (clock, mut connections) = (cluster.clock(), JoinSet::new());
    let mut incoming = incoming.unwrap_or_else(|| futures_util::stream::pending().boxed());
    loop {
        let accepted = incoming.next().await;
        while connections.try_join_next().is_some() {}
        match accepted {
            Some(Ok(_)) if connections.len() >= MAX_CONNECTIONS => {}
            Some(Ok(stream)) => drop(connections.spawn(converse(cluster.clone(), stream))),
            _ => clock.sleep_until(clock.elapsed() + ACCEPT_PAUSE).await,
        }
    }
}

async fn converse(cluster: Arc<Cluster>, stream: Box<dyn Stream>) {
    let clock = cluster.clock().clone();
    let admit = async {
        let members = cluster.store.read_on(Pool::Load, roster::members).await;
        let members = members.map_err(io::Error::other)?;
        let trusted = members.iter().map(|member| &member.certificate[..]);
        cluster.credentials.accept(stream, trusted.collect()).await
    };
    let stream = match clock
        .before(clock.elapsed() + HANDSHAKE_TIME_LIMIT, admit)
        .await
    {
        Some(Ok(stream)) => stream,
        Some(Err(error)) => return tracing::debug!(%error, "a connection for nodes was refused"),
        None => return,
    };
    let (outbox, queue) = Outbox::new();
    let mut session = Session {
        cluster,
        outbox,
        tasks: JoinSet::new(),
        open: BTreeMap::new(),
    };
    wire::carry(stream, &*clock, queue, |call| session.receive(call)).await;
}

/// One connection's calls. Dropping it ends their exchanges.
struct Session {
    cluster: Arc<Cluster>,
    outbox: Outbox,
    /// Each gives its call's id.
    tasks: JoinSet<u64>,
    open: BTreeMap<u64, Open>,
}

struct Open {
    task: AbortHandle,
    parse: Option<oneshot::Sender<ParseAs>>,
}

/// Responds to one call.
struct Responder {
    cluster: Arc<Cluster>,
    outbox: Outbox,
    id: u64,
}

impl Session {
    fn receive(&mut self, Message { id, content, .. }: Message<Call>) {
        while let Some(ended) = self.tasks.try_join_next() {
            ended.ok().map(|id| self.open.remove(&id));
        }
        let responder = Responder {
            cluster: self.cluster.clone(),
            outbox: self.outbox.clone(),
            id,
        };
        let (task, parse) = match content {
            Call::Ping => return responder.send(Response::Nothing),
            Call::Ask(_, void_at) if void_at <= self.cluster.clock().elapsed() => {
                return responder.send(Response::Nothing);
            }
            Call::Ask(command, _) => {
                let task = self.tasks.spawn(async move {
                    let answer = responder.cluster.answer_as_leader(&command).await;
                    responder
                        .send(answer.map_or(Response::Nothing, |it| Response::Answer(it.into())));
                    id
                });
                (task, None)
            }
            Call::Fetch(permit, void_at) => {
                let (parse, parse_as) = oneshot::channel();
                let task = self
                    .tasks
                    .spawn(responder.fetch(*permit, void_at, parse_as));
                (task, Some(parse))
            }
            Call::Parse(parse_as) => {
                let parse = self.open.get_mut(&id).and_then(|open| open.parse.take());
                if parse.is_none_or(|parse| parse.send(parse_as).is_err()) {
                    responder.send(Response::Nothing);
                }
                return;
            }
            Call::Forget => return self.open.remove(&id).map_or((), |open| open.task.abort()),
        };
        self.open.insert(id, Open { task, parse });
    }
}

impl Responder {
    fn send(&self, response: Response) {
        self.outbox.send(self.id, &**self.cluster.clock(), response);
    }

    async fn fetch(
        self,
        permit: Permit,
        void_at: Duration,
        parse_as: oneshot::Receiver<ParseAs>,
    ) -> u64 {
        let (cluster, _busy) = (&self.cluster, self.cluster.busy.subscribe());
        let Fetched { outcome, body } = match cluster.stopping.is_cancelled() {
            true => Fetched::failed(unsent()),
            false => cluster.spend(permit, void_at).await,
        };
        self.send(Response::Fetched(outcome.into()));
        if let Some(body) = body
            && let Ok(parse_as) = parse_as.await
        {
            let (encoded, _lease) = body.into_parts();
            let parsed = cluster.fetcher.parse(encoded, parse_as).await;
            let parsed = parsed.unwrap_or_else(|error| {
                tracing::warn!(%error, "a response could not be read");
                (Parsed::Failed(lost()), None)
            });
            self.send(Response::Parsed(parsed.into()));
        }
        self.id
    }
}
