//! The bot's machine: its names, sockets and threads.

use std::future::pending;
use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use serene_transport::env::{BoxFuture, Dial, Offload, Pool, Stream};
use tokio::io::AsyncWriteExt;
use turmoil::net::TcpStream;

use super::{Stage, State, certificates, server};
use crate::disk;
use crate::log::FailedConnect;
use crate::publisher::{DialFault, PRIVATE_ADDRESS, PRIVATE_NAME};
use crate::web::host_named;

/// Where publishers live. These ranges are for documentation, so the bot is told to allow them.
pub const PUBLISHER_NETWORKS: [&str; 2] = ["203.0.113.0/24", "2001:db8:1::/48"];

/// What a publisher knows of a connection. All sites share one turmoil host, so this travels aside.
#[derive(Clone, Copy)]
pub struct Connection {
    pub site: usize,
    pub source: IpAddr,
    pub bad_certificate: bool,
}

/// Every other host has IPv6 too.
fn addresses(host: usize) -> Vec<IpAddr> {
    let v4 = Ipv4Addr::new(203, 0, 113, host as u8).into();
    let v6 = Ipv6Addr::new(0x2001, 0xdb8, 1, 0, 0, 0, 0, host as u16).into();
    if host.is_multiple_of(2) {
        vec![v4]
    } else {
        vec![v4, v6]
    }
}

impl Stage {
    /// The fault that a new connection to a host meets, if it is one of these.
    fn meets(&self, host: usize, faults: &[DialFault]) -> Option<DialFault> {
        let (at, mut state) = (self.clock.now(), self.state());
        let fault = state
            .publishers
            .dial(at, host)
            .filter(|fault| faults.contains(fault))?;
        state.log.fire(fault.name());
        state.log.failed_connects.push(FailedConnect {
            at,
            host: Some(host),
            cause: fault.name(),
        });
        Some(fault)
    }

    async fn open(self, to: SocketAddr, from: Option<IpAddr>) -> io::Result<Box<dyn Stream>> {
        let web = &*self.web;
        let Some(host) = (0..web.sites.len()).find(|&host| addresses(host).contains(&to.ip()))
        else {
            let failed_connect = FailedConnect {
                at: self.clock.now(),
                host: None,
                cause: "a private address",
            };
            self.state().log.failed_connects.push(failed_connect);
            return Err(ErrorKind::ConnectionRefused.into());
        };
        let site = web
            .site_at(host, to.port())
            .ok_or(ErrorKind::ConnectionRefused)?;
        match self.meets(host, &[DialFault::Refused, DialFault::Partition]) {
            Some(DialFault::Partition) => return pending().await,
            Some(_) => return Err(ErrorKind::ConnectionRefused.into()),
            None => {}
        }
        let connection = Connection {
            site,
            source: from.unwrap_or(Ipv4Addr::UNSPECIFIED.into()),
            bad_certificate: web.sites[site].is_tls()
                && self.meets(host, &[DialFault::BadCertificate]).is_some(),
        };
        let number = self.state().connections.len();
        self.state().connections.push(connection);
        let mut stream = TcpStream::connect((server::HOST, server::PORT)).await?;
        stream.write_u64(number as u64).await?;
        Ok(Box::new(stream))
    }
}

impl Dial for Stage {
    fn resolve(&self, name: &str) -> BoxFuture<io::Result<Vec<IpAddr>>> {
        let found = match host_named(name) {
            Some(host) => match self.meets(
                host,
                &[DialFault::Dns, DialFault::Offline, DialFault::Rebound],
            ) {
                Some(DialFault::Dns | DialFault::Offline) => None,
                Some(_) => Some(vec![PRIVATE_ADDRESS]),
                None => Some(addresses(host)),
            },
            None => (name == PRIVATE_NAME).then(|| vec![PRIVATE_ADDRESS]),
        };
        let latency = self.clock.sleep(self.state().rng.u64(..40));
        Box::pin(async {
            latency.await;
            found.ok_or(ErrorKind::NotFound.into())
        })
    }

    fn connect(
        &self,
        to: SocketAddr,
        from: Option<IpAddr>,
    ) -> BoxFuture<io::Result<Box<dyn Stream>>> {
        Box::pin(self.clone().open(to, from))
    }

    fn check_source(&self, _: IpAddr) -> io::Result<()> {
        Ok(())
    }

    fn roots(&self) -> rustls::RootCertStore {
        certificates::roots()
    }
}

/// Work runs inline, between two delays. A crash can thus fall between a commit and its
/// acknowledgement, and a load can return after a later commit.
impl Offload for Stage {
    fn run(&self, pool: Pool, work: Box<dyn FnOnce() + Send>) -> BoxFuture<()> {
        let mut state = self.state();
        state.beats += 1;
        let most = if state.rng.u32(..8) == 0 { 60 } else { 4 };
        let before = state.rng.u64(..most) * u64::from(pool == Pool::Write || state.rng.bool());
        let after = state.rng.u64(1..most);
        let State { slow_disk, log, .. } = &mut *state;
        let slowness = match pool {
            Pool::Write => disk::commit_delay(slow_disk, self.clock.now(), log),
            _ => 0,
        };
        let clock = self.clock.clone();
        Box::pin(async move {
            clock.sleep(before + slowness).await;
            work();
            clock.sleep(after).await;
        })
    }
}
