//! The calling end of a connection to another node.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::Bytes;
use serene_core::bot::http::Head;
use tokio::sync::{Notify, mpsc, oneshot};

use super::Cluster;
use super::observable::Observable;
use super::roster::{Member, NodeId};
use super::wire::{self, Call, Message, Outbox, Response};
use crate::env::{BoxFuture, Clock, Stream};
use crate::lock;

/// A node that has not been heard for this long is pinged before it is given anything, so that
/// little is lost with one that has just fallen silent.
const FRESH: Duration = Duration::from_secs(1);
/// How long such a ping may take before the work goes elsewhere.
const PING_PATIENCE: Duration = Duration::from_millis(400);
/// How often a node that owes responses is pinged.
const KEEPALIVE: Duration = Duration::from_secs(5);
/// A node that leaves a ping unanswered for this long has its connection closed.
const SILENCE_LIMIT: Duration = Duration::from_secs(10);
/// The least time between two connections to one node.
const RECONNECT_PAUSE: Duration = Duration::from_secs(1);
/// No conversation has this id.
const PING: u64 = 0;

/// The latest connection to each node.
#[derive(Default)]
pub(super) struct Links(Mutex<BTreeMap<NodeId, Arc<Link>>>);

pub(super) struct Link {
    clock: Arc<dyn Clock>,
    opened: Duration,
    outbox: Outbox,
    state: Observable<State>,
    calls: Mutex<Calls>,
    called: Notify,
}

#[derive(Default)]
struct State {
    heard: Option<Clocks>,
    /// When the ping was sent that nothing has come after.
    pinged: Option<Duration>,
    is_closed: bool,
}

#[derive(Default)]
struct Calls {
    last_id: u64,
    waiting: BTreeMap<u64, oneshot::Sender<Response>>,
}

/// Our monotonic clock when a message arrived, and the other node's before it left.
#[derive(Clone, Copy)]
pub(super) struct Clocks {
    ours: Duration,
    theirs: Duration,
}

impl Clocks {
    /// A reading that their clock reaches no later than ours reaches `ours`.
    pub fn theirs_at(self, ours: Duration) -> Duration {
        (self.theirs + ours).saturating_sub(self.ours)
    }
}

/// Calls that belong together. Dropping it ends the other node's work on them.
pub(super) struct Conversation {
    link: Arc<Link>,
    id: u64,
    /// Whether the other node may still hold something for it.
    is_open: bool,
}

impl Links {
    /// An open connection stays, since a node that is stopping still answers on it.
    pub fn keep_only(&self, members: &[Member]) {
        lock(&self.0)
            .retain(|id, link| members.iter().any(|member| member.id == *id) || !link.is_closed());
    }
}

impl Cluster {
    /// The connection to a daemon, which may be opening or may have failed just now.
    pub(super) fn link_to(&self, member: &Member) -> Arc<Link> {
        let (mut links, now) = (lock(&self.links.0), self.clock().elapsed());
        if let Some(link) = links.get(&member.id)
            && (!link.is_closed() || now < link.opened + RECONNECT_PAUSE)
        {
            return link.clone();
        }
        let (outbox, queue) = Outbox::new();
        let link = Arc::new(Link {
            clock: self.clock().clone(),
            opened: now,
            outbox,
            state: Default::default(),
            calls: Mutex::default(),
            called: Notify::new(),
        });
        let stream = (self.network).connect(member.address.as_deref().unwrap_or_default());
        let stream = self.credentials.connect(stream, &member.certificate);
        tokio::spawn(link.clone().run(stream, queue));
        links.insert(member.id, link.clone());
        link
    }
}

impl Link {
    pub fn is_closed(&self) -> bool {
        self.state.lock().is_closed
    }

    /// Both clocks, unless the node fails to show promptly that it is there.
    pub async fn clocks(&self) -> Option<Clocks> {
        self.probe(PING_PATIENCE).await
    }

    pub fn converse(self: &Arc<Self>) -> Conversation {
        let mut calls = lock(&self.calls);
        calls.last_id += 1;
        Conversation {
            link: self.clone(),
            id: calls.last_id,
            is_open: false,
        }
    }

    /// All who ask meanwhile share one ping, and its time limit.
    async fn probe(&self, patience: Duration) -> Option<Clocks> {
        let now = self.clock.elapsed();
        let pinged = {
            let mut state = self.state.lock();
            if state.is_closed || state.heard.is_some_and(|heard| now < heard.ours + FRESH) {
                return state.heard.filter(|_| !state.is_closed);
            }
            *state.pinged.get_or_insert_with(|| {
                self.outbox.send(PING, &*self.clock, Call::Ping);
                self.called.notify_one();
                now
            })
        };
        let answered = self.state.wait_for(|state| {
            let is_over = state.is_closed || state.pinged != Some(pinged);
            is_over.then(|| state.heard.filter(|_| !state.is_closed))
        });
        self.clock.before(pinged + patience, answered).await?
    }

    async fn run(
        self: Arc<Self>,
        stream: BoxFuture<std::io::Result<Box<dyn Stream>>>,
        queue: mpsc::UnboundedReceiver<Bytes>,
    ) {
        let carried = async {
            match stream.await {
                Ok(stream) => wire::carry(stream, &*self.clock, queue, |it| self.receive(it)).await,
                Err(error) => tracing::debug!(%error, "cannot reach another node"),
            }
        };
        tokio::select! {
            biased;
            () = carried => {}
            () = self.until_silent() => {}
        }
        self.state.update(|state| state.is_closed = true);
        lock(&self.calls).waiting.clear();
    }

    fn receive(&self, message: Message<Response>) {
        let clocks = Clocks {
            ours: self.clock.elapsed(),
            theirs: message.clock,
        };
        (self.state).update(|state| (state.heard, state.pinged) = (Some(clocks), None));
        if let Some(caller) = lock(&self.calls).waiting.remove(&message.id) {
            drop(caller.send(message.content));
        }
    }

    /// An idle connection sends nothing, and wakes nobody.
    async fn until_silent(&self) {
        let is_owed =
            || !lock(&self.calls).waiting.is_empty() || self.state.lock().pinged.is_some();
        loop {
            if !is_owed() {
                self.called.notified().await;
            }
            self.clock
                .sleep_until(self.clock.elapsed() + KEEPALIVE)
                .await;
            if is_owed() && self.probe(SILENCE_LIMIT).await.is_none() {
                return;
            }
        }
    }
}

impl Conversation {
    /// `None` if the connection broke, which says nothing about what the other node did.
    pub async fn ask(&mut self, call: Call) -> Option<Response> {
        let (link, (sender, response)) = (&*self.link, oneshot::channel());
        lock(&link.calls).waiting.insert(self.id, sender);
        if link.is_closed() {
            return None;
        }
        self.is_open = true;
        link.outbox.send(self.id, &*link.clock, call);
        link.called.notify_one();
        let response = response.await.ok()?;
        self.is_open = match &response {
            Response::Fetched(outcome) => (**outcome).as_ref().is_ok_and(Head::is_success),
            _ => false,
        };
        Some(response)
    }

    /// Whether the other node has kept a body for it.
    pub fn has_body(&self) -> bool {
        self.is_open
    }
}

impl Drop for Conversation {
    fn drop(&mut self) {
        lock(&self.link.calls).waiting.remove(&self.id);
        if self.is_open {
            (self.link.outbox).send(self.id, &*self.link.clock, Call::Forget);
        }
    }
}
