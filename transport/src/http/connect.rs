//! From an address to an open HTTP connection: DNS, the guard, the source address, TCP and TLS.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use ipnet::IpNet;
use serene_core::bot::http::{Failure, Request, Unhandled};
use serene_core::bot::lane::Lane;
use serene_core::bot::records::HostKey;
use url::{Host, Url};

use super::connection::Connection;
use super::tls::{HTTP2, Tls};
use super::{failure, guard};
use crate::env::{Env, Stream};
use crate::node::{Egress, NodeConfig};

/// RFC 8305: the head start that each address gets on the next.
const HEAD_START: Duration = Duration::from_millis(250);
/// How many of one name's addresses are tried, and how many of them at once.
const MAX_ROUTES: usize = 8;
const MAX_RACING: usize = 3;

pub(super) struct Connector {
    env: Env,
    tls: Tls,
    allow_networks: Vec<IpNet>,
    egress: Egress,
}

#[derive(Clone, Copy)]
struct Route {
    to: SocketAddr,
    from: Option<IpAddr>,
}

impl Connector {
    pub(super) fn new(config: &NodeConfig, env: Env) -> Connector {
        Connector {
            tls: Tls::new(env.clone()),
            env,
            allow_networks: config.allow_networks.clone(),
            egress: config.egress.clone(),
        }
    }

    pub(super) async fn connect(&self, request: &Request) -> Result<Connection, Failure> {
        let url = &request.url;
        let offers_http2 = request.resend != Some(Unhandled::NeedsHttp1);
        let routes = self.routes(url, request.lane, self.resolve(url).await?)?;
        let stream = self.race(url, routes).await?;
        let opened = if url.scheme() == "https" {
            let stream = Box::pin(self.tls.secure(url, stream, offers_http2)).await?;
            if stream.get_ref().1.alpn_protocol() == Some(HTTP2) {
                Box::pin(Connection::http2(Box::new(stream))).await
            } else {
                Connection::http1(Box::new(stream)).await
            }
        } else {
            Connection::http1(stream).await
        };
        opened.map_err(|error| failure::broken(&error))
    }

    async fn resolve(&self, url: &Url) -> Result<Vec<IpAddr>, Failure> {
        match url.host() {
            Some(Host::Ipv4(address)) => Ok(vec![address.into()]),
            Some(Host::Ipv6(address)) => Ok(vec![address.into()]),
            _ => {
                let answer = self.env.dial.resolve(url.domain().unwrap_or_default());
                let answer = answer.await;
                answer.map_err(|error| failure::unresolved(url, &error))
            }
        }
    }

    /// The addresses that we may and can reach, with the two families taking turns.
    fn routes(&self, url: &Url, lane: Lane, found: Vec<IpAddr>) -> Result<Vec<Route>, Failure> {
        let port = url.port_or_known_default().unwrap_or_default();
        let sources = self.egress.of(lane);
        let (mut v6, mut v4, mut objection, mut stranded) = (Vec::new(), Vec::new(), None, false);
        for address in found.iter().map(IpAddr::to_canonical) {
            if let Some(class) = guard::objection(address, &self.allow_networks) {
                objection = Some(class);
                continue;
            }
            let from = source(sources, url, address);
            if from.is_none() && !sources.is_empty() {
                stranded = true;
                continue;
            }
            let family = if address.is_ipv6() { &mut v6 } else { &mut v4 };
            let to = SocketAddr::new(address, port);
            family.push(Route { to, from });
        }
        let turns = (0..MAX_ROUTES).flat_map(|turn| [v6.get(turn), v4.get(turn)]);
        let routes: Vec<Route> = turns.flatten().copied().take(MAX_ROUTES).collect();
        match objection {
            _ if !routes.is_empty() => Ok(routes),
            _ if stranded => Err(failure::no_source(url, lane)),
            Some(class) => Err(failure::not_public(url, class)),
            None => Err(failure::unresolved(url, &io::ErrorKind::NotFound.into())),
        }
    }

    /// Happy Eyeballs: the next route starts when one fails or has had its head start.
    async fn race(&self, url: &Url, routes: Vec<Route>) -> Result<Box<dyn Stream>, Failure> {
        let clock = &self.env.clock;
        let dial = |route: Route| async move {
            let stream = self.env.dial.connect(route.to, route.from).await;
            stream.map_err(|error| (route, error))
        };
        let (mut routes, mut racing) = (routes.into_iter(), FuturesUnordered::new());
        let mut errors = Vec::new();
        loop {
            racing.extend(routes.next().map(dial));
            let first = if routes.len() > 0 && racing.len() < MAX_RACING {
                let deadline = clock.elapsed() + HEAD_START;
                clock.before(deadline, racing.next()).await
            } else {
                Some(racing.next().await)
            };
            match first {
                Some(Some(Ok(stream))) => return Ok(stream),
                Some(Some(Err(error))) => errors.push(error),
                Some(None) => return Err(blame(url, &errors)),
                None => {}
            }
        }
    }
}

/// A host always sees the same one of our addresses, so that its rate limiter sees one client.
fn source(sources: &[IpAddr], url: &Url, to: IpAddr) -> Option<IpAddr> {
    let mut fitting = sources.iter().filter(|it| it.is_ipv6() == to.is_ipv6());
    let count = std::num::NonZeroU64::new(fitting.clone().count() as u64)?;
    let choice = u64::from_le_bytes(HostKey::of(url).0) % count;
    fitting.nth(choice as usize).copied()
}

/// A shortage of ours outweighs the rest, and IPv4 says more than IPv6, which many machines lack.
fn blame(url: &Url, errors: &[(Route, io::Error)]) -> Failure {
    let ours = errors.iter().find_map(|(route, error)| {
        let has_source = route.from.is_some() || route.to.is_ipv4();
        let no_port = has_source && error.kind() == io::ErrorKind::AddrNotAvailable;
        let no_port = no_port.then(|| failure::short_of("source addresses or ports"));
        no_port.or_else(|| failure::shortage(error))
    });
    ours.unwrap_or_else(|| {
        let telling = errors.iter().min_by_key(|(route, _)| route.to.is_ipv6());
        let (_, error) = telling.expect("there was a route");
        failure::unconnected(url, error)
    })
}
