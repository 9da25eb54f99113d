//! DNS without threads: a name that never answers holds a socket, and delays no other name.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, UdpSocket};
use std::pin::pin;
use std::time::Duration;

use futures_util::future::{Either, select};
use hickory_resolver::config::{ResolveHosts, ResolverConfig, ResolverOpts};
use hickory_resolver::net::NetError;
use hickory_resolver::net::runtime::TokioRuntimeProvider;
use hickory_resolver::proto::op::Query;
use hickory_resolver::proto::rr::{Name, RecordType};
use hickory_resolver::{Hosts, TokioResolver, system_conf};

use super::watched::Watched;

/// Two tries of this length leave time to connect within the limit for connecting.
const QUERY_TIME_LIMIT: Duration = Duration::from_secs(4);
/// How long IPv6 addresses are awaited once IPv4 has an answer, since some networks drop those
/// queries. RFC 8305 says 50 ms, but we cannot add a late answer to a race that has begun.
const IPV6_PATIENCE: Duration = Duration::from_millis(250);
/// The reverse is longer, because IPv4 is the way out where IPv6 is broken.
const IPV4_PATIENCE: Duration = Duration::from_secs(2);
/// Far more than there are requests in flight, so that dead names cannot take every place.
const MAX_QUERIES: usize = 1 << 15;
const CACHED_ANSWERS: u64 = 1 << 14;

type Answer = Result<Vec<IpAddr>, NetError>;

/// Follows the system's files as they change, as when a laptop joins another network.
pub(super) struct Names {
    hosts: Watched<Hosts>,
    dns: Watched<Dns>,
}

impl Default for Names {
    fn default() -> Names {
        Names {
            hosts: Watched::new("/etc/hosts"),
            dns: Watched::new("/etc/resolv.conf"),
        }
    }
}

impl Names {
    pub(super) async fn resolve(&self, name: &str) -> io::Result<Vec<IpAddr>> {
        let name = Name::from_ascii(name).map_err(io::Error::other)?;
        let hosts = self.hosts.get(Hosts::from_system).unwrap_or_default();
        let listed = listed(&hosts, &name);
        if !listed.is_empty() {
            return Ok(listed);
        }
        // RFC 6761: these never reach DNS, and work on a machine that has none.
        if name.is_localhost() {
            return Ok(vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]);
        }
        let dns = self.dns.get(|| {
            let (config, options) = system_conf::read_system_conf()?;
            Dns::new(config, options)
        });
        dns.map_err(plain)?.search(&name).await.map_err(plain)
    }
}

struct Dns {
    resolver: TokioResolver,
    /// The domains in which a name may be meant.
    search: Vec<Name>,
}

impl Dns {
    fn new(config: ResolverConfig, mut options: ResolverOpts) -> Result<Dns, NetError> {
        options.use_hosts_file = ResolveHosts::Never;
        options.timeout = QUERY_TIME_LIMIT;
        options.attempts = 1;
        options.max_active_requests = MAX_QUERIES;
        options.cache_size = CACHED_ANSWERS;
        let search = config.search().iter().chain(config.domain());
        let search = search.filter(|domain| !domain.is_root()).cloned().collect();
        let builder = TokioResolver::builder_with_config(config, TokioRuntimeProvider::default());
        let resolver = builder.with_options(options).build()?;
        Ok(Dns { resolver, search })
    }

    /// Walks the search list here, so that both families are asked about the same full name.
    async fn search(&self, name: &Name) -> Answer {
        let domains = self.search.iter().filter(|_| !name.is_fqdn());
        let completed = domains.filter_map(|domain| name.clone().append_domain(domain).ok());
        let mut candidates: Vec<Name> = completed.collect();
        let is_first = usize::from(name.num_labels()) > self.resolver.options().ndots;
        candidates.insert(if is_first { 0 } else { candidates.len() }, name.clone());
        let mut first_error = None;
        for mut candidate in candidates {
            candidate.set_fqdn(true);
            match self.both_families(&candidate).await {
                Ok(addresses) => return Ok(addresses),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Err(first_error.expect("the name itself was tried"))
    }

    async fn both_families(&self, name: &Name) -> Answer {
        let v4 = pin!(self.one_family(name, RecordType::A));
        let v6 = pin!(self.one_family(name, RecordType::AAAA));
        let (first, other, patience) = match select(v4, v6).await {
            Either::Left((first, other)) => (first, other, IPV6_PATIENCE),
            Either::Right((first, other)) => (first, other, IPV4_PATIENCE),
        };
        let is_enough = match &first {
            Ok(addresses) => addresses.first().is_some_and(has_route),
            Err(error) => error.is_nx_domain(),
        };
        let patience = if is_enough { patience } else { Duration::MAX };
        match (first, tokio::time::timeout(patience, other).await) {
            (Ok(first), Ok(Ok(second))) => Ok([first, second].concat()),
            (Err(_), Ok(Ok(second))) => Ok(second),
            // That one family has no address says less than why the other gave no answer.
            (Err(error), Ok(second)) if error.is_no_records_found() => second,
            (first, _) => first,
        }
    }

    async fn one_family(&self, name: &Name, family: RecordType) -> Answer {
        let found = self.resolver.lookup(name.clone(), family).await?;
        let records = found.answers().iter();
        Ok(records.filter_map(|it| it.data.ip_addr()).collect())
    }
}

/// Connecting a UDP socket sends nothing. It only consults this machine's routes.
fn has_route(address: &IpAddr) -> bool {
    let any: IpAddr = match address {
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    UdpSocket::bind((any, 0)).is_ok_and(|socket| socket.connect((*address, 443)).is_ok())
}

/// A name in the hosts file is settled there. hickory would still ask DNS for the other family.
fn listed(hosts: &Hosts, name: &Name) -> Vec<IpAddr> {
    let mut addresses = Vec::new();
    for family in [RecordType::AAAA, RecordType::A] {
        if let Some(found) = hosts.lookup_static_host(&Query::query(name.clone(), family)) {
            addresses.extend(found.answers().iter().filter_map(|it| it.data.ip_addr()));
        }
    }
    addresses
}

/// Keeps the system's error number, by which the client knows a shortage of our own.
fn plain(error: NetError) -> io::Error {
    match &error {
        NetError::Io(cause) if let Some(number) = cause.raw_os_error() => {
            io::Error::from_raw_os_error(number)
        }
        _ if error.is_nx_domain() => io::Error::new(io::ErrorKind::NotFound, "no such name"),
        _ if error.is_no_records_found() => {
            io::Error::new(io::ErrorKind::NotFound, "the name has no address")
        }
        _ => io::Error::other(error),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use hickory_resolver::config::NameServerConfig;
    use hickory_resolver::proto::op::{Message, ResponseCode};
    use hickory_resolver::proto::rr::{RData, Record};
    use tokio::net::UdpSocket;
    use tokio::task::JoinSet;

    use super::*;

    /// Knows `blog.test` and, for IPv4 queries only, `half.test`. It denies names that begin with
    /// `missing`, and never answers any other query.
    async fn serve_names(socket: UdpSocket) -> io::Result<()> {
        let mut packet = [0; 1500];
        loop {
            let (length, asker) = socket.recv_from(&mut packet).await?;
            let mut message = Message::from_vec(&packet[..length])
                .unwrap()
                .into_response();
            let query = message.queries[0].clone();
            match (&*query.name().to_ascii(), query.query_type()) {
                ("blog.test." | "half.test.", RecordType::A) => {
                    let address = RData::from(IpAddr::from([127, 0, 0, 7]));
                    message.add_answer(Record::from_rdata(query.name().clone(), 60, address));
                }
                ("blog.test.", _) => {}
                (name, _) if name.starts_with("missing") => {
                    message.metadata.response_code = ResponseCode::NXDomain;
                }
                _ => continue,
            }
            socket.send_to(&message.to_vec().unwrap(), asker).await?;
        }
    }

    async fn dns() -> Arc<Dns> {
        let socket = UdpSocket::bind("127.0.0.1:0").await.unwrap();
        let address = socket.local_addr().unwrap();
        tokio::spawn(serve_names(socket));
        let mut server = NameServerConfig::udp(address.ip());
        server.connections[0].port = address.port();
        let search = vec![Name::from_ascii("test").unwrap()];
        let config = ResolverConfig::from_parts(None, search, vec![server]);
        Arc::new(Dns::new(config, ResolverOpts::default()).unwrap())
    }

    async fn find(dns: Arc<Dns>, name: String) -> io::Result<Vec<IpAddr>> {
        let name = Name::from_ascii(name).unwrap();
        dns.search(&name).await.map_err(plain)
    }

    #[tokio::test]
    async fn dead_names_and_dropped_ipv6_queries_delay_nothing() {
        let (dns, mut dead) = (dns().await, JoinSet::new());
        for number in 0..64 {
            dead.spawn(find(dns.clone(), format!("dead{number}.test.")));
            tokio::task::yield_now().await;
        }
        for name in ["blog.test", "blog", "half.test"] {
            let found = find(dns.clone(), name.into()).await.unwrap();
            assert_eq!(found, [IpAddr::from([127, 0, 0, 7])]);
        }
        let missing = find(dns, "missing.test".into()).await.unwrap_err();
        assert_eq!(missing.to_string(), "no such name");
        assert!(dead.try_join_next().is_none(), "they are all still waiting");
    }

    #[tokio::test]
    async fn names_under_localhost_need_no_dns() {
        let own = Names::default().resolve("demo.localhost").await.unwrap();
        assert!(own.len() == 2 && own.iter().all(IpAddr::is_loopback));
    }

    #[test]
    fn the_hosts_file_settles_a_name_in_either_family() {
        let mut hosts = Hosts::default();
        let file = "10.0.0.7 nas.home nas\nfd00::7 nas.home\n";
        hosts.read_hosts_conf(file.as_bytes()).unwrap();
        let find = |name| format!("{:?}", listed(&hosts, &Name::from_ascii(name).unwrap()));
        assert_eq!(find("nas.home"), "[fd00::7, 10.0.0.7]");
        assert_eq!(find("nas.home."), "[fd00::7, 10.0.0.7]");
        assert_eq!(find("nas"), "[10.0.0.7]");
        assert_eq!(find("other.home"), "[]");
    }
}
