//! DNS without threads: a name that never answers holds a socket, and delays no other name.

use std::io;
use std::net::IpAddr;
use std::sync::OnceLock;
use std::time::Duration;

use hickory_resolver::config::{LookupIpStrategy, ResolveHosts};
use hickory_resolver::net::NetError;
use hickory_resolver::proto::op::Query;
use hickory_resolver::proto::rr::{Name, RecordType};
use hickory_resolver::{Hosts, TokioResolver};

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
        let answer = self.resolver().map_err(plain)?.lookup_ip(name).await;
        Ok(answer.map_err(plain)?.iter().collect())
    }

    /// A failure is not remembered: the network may not be configured yet.
    fn resolver(&self) -> Result<&TokioResolver, NetError> {
        if let Some(resolver) = self.resolver.get() {
            return Ok(resolver);
        }
        let mut builder = TokioResolver::builder_tokio()?;
        let options = builder.options_mut();
        options.ip_strategy = LookupIpStrategy::Ipv6AndIpv4;
        options.use_hosts_file = ResolveHosts::Never;
        options.timeout = QUERY_TIME_LIMIT;
        options.attempts = 1;
        options.max_active_requests = MAX_QUERIES;
        options.cache_size = CACHED_ANSWERS;
        let resolver = builder.build()?;
        Ok(self.resolver.get_or_init(|| resolver))
    }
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
    use super::*;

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
