//! One node's machine. A pause holds up all that can wake its tasks, and a partition what they read.

use std::future::poll_fn;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::pin::{Pin, pin};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::unfold;
use serene_core::time::Wall;
use serene_transport::cluster::{Incoming, Network};
use serene_transport::env::{BoxFuture, Clock, Dial, Offload, Pool, Stream};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use turmoil::net::{TcpListener, TcpStream};

use super::{Fleet, HOSTS};
use crate::scenario::TroubleKind::{CutFromBoth, CutFromNodes, Pause};
use crate::time::{DAY, MINUTE, SECOND, wall};
use crate::world::Stage;

const PORT: u16 = 8081;

#[derive(Clone)]
pub struct Machine {
    pub stage: Stage,
    pub(super) fleet: Fleet,
    pub node: usize,
    /// How long it had been up when the run began.
    uptime: Duration,
    /// How far ahead its own wall clock is, which must not matter.
    skew: i64,
}

/// A connection to a publisher, or to the node `peer`.
struct Socket {
    stream: Box<dyn Stream>,
    machine: Machine,
    peer: Option<usize>,
}

impl Machine {
    pub(super) fn new(stage: Stage, fleet: Fleet, node: usize) -> Machine {
        let mut state = stage.state();
        let uptime = Duration::from_millis(state.rng.u64(..DAY));
        let most = [SECOND, 10 * MINUTE, 400 * DAY][node].cast_signed();
        let skew = state.rng.i64(-most..most);
        drop(state);
        Machine {
            stage,
            fleet,
            node,
            uptime,
            skew,
        }
    }

    /// Ready unless this node stands still, or is cut off from `peer`.
    fn poll_open(&self, context: &Context, peer: Option<usize>) -> Poll<()> {
        let mut fleet = self.fleet.state();
        let is_cut = |node| fleet.suffers(node, &[CutFromNodes, CutFromBoth]);
        if fleet.suffers(self.node, &[Pause])
            || peer.is_some_and(|it| is_cut(it) || is_cut(self.node))
        {
            fleet.held.push(context.waker().clone());
            return Poll::Pending;
        }
        Poll::Ready(())
    }

    pub fn when_open<T: 'static>(
        &self,
        peer: Option<usize>,
        future: impl Future<Output = T> + Send + 'static,
    ) -> BoxFuture<T> {
        let machine = self.clone();
        Box::pin(async move {
            let mut future = pin!(future);
            poll_fn(|context| {
                ready!(machine.poll_open(context, peer));
                future.as_mut().poll(context)
            })
            .await
        })
    }

    fn socket(&self, stream: Box<dyn Stream>, peer: Option<usize>) -> Box<dyn Stream> {
        let machine = self.clone();
        Box::new(Socket {
            stream,
            machine,
            peer,
        })
    }
}

impl Clock for Machine {
    fn elapsed(&self) -> Duration {
        self.stage.clock.elapsed() + self.uptime
    }

    fn wall(&self) -> Wall {
        Wall(wall(self.stage.clock.now(), self.skew))
    }

    fn sleep_until(&self, elapsed: Duration) -> BoxFuture<()> {
        let sleep = (self.stage.clock).sleep_until(elapsed.saturating_sub(self.uptime));
        self.when_open(None, sleep)
    }
}

impl Offload for Machine {
    fn run(&self, pool: Pool, work: Box<dyn FnOnce() + Send>) -> BoxFuture<()> {
        let (now, mut state) = (self.stage.clock.now(), self.stage.state());
        let latest = [
            state.log.exchanges.last().map(|exchange| exchange.end),
            state.log.asks.last().map(|ask| ask.at),
            state.log.strikes.last().map(|strike| strike.during.end),
        ];
        // Most of a run is heartbeats with nothing else going on, and each delay costs a step.
        let is_quiet = latest.into_iter().flatten().all(|at| at + 2 * SECOND < now);
        if is_quiet && state.rng.u32(..8) > 0 {
            state.beats += 1;
            return self.when_open(None, async { work() });
        }
        drop(state);
        self.when_open(None, self.stage.run(pool, work))
    }
}

impl Dial for Machine {
    fn resolve(&self, name: &str) -> BoxFuture<io::Result<Vec<IpAddr>>> {
        self.when_open(None, self.stage.resolve(name))
    }

    fn connect(
        &self,
        to: SocketAddr,
        from: Option<IpAddr>,
    ) -> BoxFuture<io::Result<Box<dyn Stream>>> {
        let (machine, stream) = (self.clone(), self.stage.connect(to, from));
        self.when_open(None, async move { Ok(machine.socket(stream.await?, None)) })
    }

    fn check_source(&self, from: IpAddr) -> io::Result<()> {
        self.stage.check_source(from)
    }

    fn roots(&self) -> rustls::RootCertStore {
        self.stage.roots()
    }
}

impl Network for Machine {
    fn listen(&self) -> BoxFuture<io::Result<Incoming>> {
        let accept = async |(machine, listener): (Machine, TcpListener)| {
            let stream = listener.accept().await.map(|(stream, from)| {
                let peer = HOSTS
                    .iter()
                    .position(|host| turmoil::lookup(*host) == from.ip());
                machine.socket(Box::new(stream), peer)
            });
            Some((stream, (machine, listener)))
        };
        let machine = self.clone();
        Box::pin(async move {
            let listener = TcpListener::bind(("0.0.0.0", PORT)).await?;
            Ok(unfold((machine, listener), accept).boxed())
        })
    }

    fn connect(&self, address: &str) -> BoxFuture<io::Result<Box<dyn Stream>>> {
        let peer = HOSTS.iter().position(|host| *host == address);
        let (machine, address) = (self.clone(), (address.to_owned(), PORT));
        self.when_open(peer, async move {
            Ok(machine.socket(Box::new(TcpStream::connect(address).await?), peer))
        })
    }
}

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        ready!(self.machine.poll_open(context, self.peer));
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for Socket {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        ready!(self.machine.poll_open(context, None));
        if let Some(peer) = self.peer {
            self.machine.fleet.state().addressee = peer;
            self.machine.stage.state().beats += 1;
        }
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
