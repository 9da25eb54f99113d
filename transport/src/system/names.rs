//! DNS without threads: a name that never answers holds a socket, and delays no other name.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::OnceLock;
use std::time::Duration;

use hickory_resolver::config::{LookupIpStrategy, ResolveHosts};
use hickory_resolver::net::NetError;
use hickory_resolver::net::runtime::TokioRuntimeProvider;
use hickory_resolver::proto::op::Query;
use hickory_resolver::proto::rr::{Name, RecordType};
use hickory_resolver::{Hosts, ResolverBuilder, TokioResolver};

/// Two tries of this length leave time to connect within S3's limit.
const QUERY_TIME_LIMIT: Duration = Duration::from_secs(4);
/// Far more than there are requests in flight, so that dead names cannot take every place.
const MAX_QUERIES: usize = 1 << 15;
const CACHED_ANSWERS: u64 = 1 << 14;

#[derive(Default)]
pub(super) struct Names {
    hosts: OnceLock<Hosts>,
    resolver: OnceLock<TokioResolver>,
}

impl Names {
    pub(super) async fn resolve(&self, name: &str) -> io::Result<Vec<IpAddr>> {
        let name = Name::from_ascii(name).map_err(io::Error::other)?;
        let hosts = self
            .hosts
            .get_or_init(|| Hosts::from_system().unwrap_or_default());
        let listed = listed(hosts, &name);
        if !listed.is_empty() {
            return Ok(listed);
        }
        // RFC 6761: these never reach DNS, and work on a machine that has none.
        if name.is_localhost() {
            return Ok(vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]);
        }
        let answer = self.resolver().map_err(plain)?.lookup_ip(name).await;
        Ok(answer.map_err(plain)?.iter().collect())
    }

    /// A failure is not remembered: the network may not be configured yet.
    fn resolver(&self) -> Result<&TokioResolver, NetError> {
        if let Some(resolver) = self.resolver.get() {
            return Ok(resolver);
        }
        let resolver = tuned(TokioResolver::builder_tokio()?)?;
        Ok(self.resolver.get_or_init(|| resolver))
    }
}

fn tuned(mut builder: ResolverBuilder<TokioRuntimeProvider>) -> Result<TokioResolver, NetError> {
    let options = builder.options_mut();
    options.ip_strategy = LookupIpStrategy::Ipv6AndIpv4;
    options.use_hosts_file = ResolveHosts::Never;
    options.timeout = QUERY_TIME_LIMIT;
    options.attempts = 1;
    options.max_active_requests = MAX_QUERIES;
    options.cache_size = CACHED_ANSWERS;
    builder.build()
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

    use hickory_resolver::config::{NameServerConfig, ResolverConfig};
    use hickory_resolver::proto::op::{Message, ResponseCode};
    use hickory_resolver::proto::rr::{RData, Record};
    use tokio::net::UdpSocket;
    use tokio::task::JoinSet;

    use super::*;

    /// Knows `blog.test`, denies `missing.test`, and never answers for any other name.
    async fn serve_names(socket: UdpSocket) -> io::Result<()> {
        let mut packet = [0; 1500];
        loop {
            let (length, asker) = socket.recv_from(&mut packet).await?;
            let mut message = Message::from_vec(&packet[..length])
                .unwrap()
                .into_response();
            let query = message.queries[0].clone();
            match (&*query.name().to_ascii(), query.query_type()) {
                ("blog.test.", RecordType::A) => {
                    let address = RData::from(IpAddr::from([127, 0, 0, 7]));
                    message.add_answer(Record::from_rdata(query.name().clone(), 60, address));
                }
                ("blog.test.", _) => {}
                ("missing.test.", _) => message.metadata.response_code = ResponseCode::NXDomain,
                _ => continue,
            }
            socket.send_to(&message.to_vec().unwrap(), asker).await?;
        }
    }

    #[tokio::test]
    async fn dead_names_delay_no_other() {
        let socket = UdpSocket::bind("127.0.0.1:0").await.unwrap();
        let address = socket.local_addr().unwrap();
        tokio::spawn(serve_names(socket));
        let mut server = NameServerConfig::udp(address.ip());
        server.connections[0].port = address.port();
        let config = ResolverConfig::from_parts(None, Vec::new(), vec![server]);
        let builder = TokioResolver::builder_with_config(config, TokioRuntimeProvider::default());
        let names = Arc::new(Names {
            hosts: Hosts::default().into(),
            resolver: tuned(builder).unwrap().into(),
        });

        let mut dead = JoinSet::new();
        for number in 0..64 {
            let names = names.clone();
            dead.spawn(async move { names.resolve(&format!("dead{number}.test")).await });
            tokio::task::yield_now().await;
        }
        let found = names.resolve("blog.test").await.unwrap();
        assert_eq!(found, [IpAddr::from([127, 0, 0, 7])]);
        let own = names.resolve("demo.localhost").await.unwrap();
        assert!(own.len() == 2 && own.iter().all(IpAddr::is_loopback));
        let missing = names.resolve("missing.test").await.unwrap_err();
        assert_eq!(missing.to_string(), "no such name");
        assert!(dead.try_join_next().is_none(), "they are all still waiting");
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
