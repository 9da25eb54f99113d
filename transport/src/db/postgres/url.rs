//! The address of a PostgreSQL database, and how the way there is secured.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use serene_core::storage::{Result, StoreError};
use tokio_postgres::config::{Config, Host, SslMode, TargetSessionAttrs};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::http::crypto_provider;

/// How long a server may leave a connection or a packet unacknowledged.
pub(super) const NETWORK_TIME_LIMIT: Duration = Duration::from_secs(5);

/// It prints without its password.
#[derive(Clone, PartialEq, Eq)]
pub struct DatabaseUrl {
    pub(super) config: Config,
    /// The certificates to trust in place of the system's.
    roots: Option<PathBuf>,
}

/// It never repeats the text, which may hold a password.
#[derive(Debug, thiserror::Error)]
pub enum BadDatabaseUrl {
    #[error("give an address such as postgres://serene:PASSWORD@db.example/serene")]
    Malformed,
    #[error("{0}; give an address such as postgres://serene:PASSWORD@db.example/serene")]
    Option(String),
    #[error(
        "sslmode must be verify-full or disable, since the other modes let a stranger listen in"
    )]
    SslMode,
    #[error("write each @ in the password as %40")]
    BareAt,
}

impl FromStr for DatabaseUrl {
    type Err = BadDatabaseUrl;

    fn from_str(text: &str) -> Result<DatabaseUrl, BadDatabaseUrl> {
        if !text.starts_with("postgres://") && !text.starts_with("postgresql://") {
            return Err(BadDatabaseUrl::Malformed);
        }
        // The client library knows nothing of certificates, so those two options are ours.
        let (place, options) = text.split_once('?').unwrap_or((text, ""));
        let (mut mode, mut roots, mut others) = (None, None, Vec::new());
        for option in options.split('&').filter(|option| !option.is_empty()) {
            match option.split_once('=') {
                Some(("sslmode", "disable")) => mode = Some(SslMode::Disable),
                Some(("sslmode", "require" | "verify-ca" | "verify-full")) => {
                    mode = Some(SslMode::Require);
                }
                Some(("sslmode", _)) => return Err(BadDatabaseUrl::SslMode),
                Some(("sslrootcert", "system")) => mode = mode.or(Some(SslMode::Require)),
                Some(("sslrootcert", path)) => {
                    roots = Some(PathBuf::from(
                        &*percent_decode_str(path).decode_utf8_lossy(),
                    ));
                }
                _ => others.push(option),
            }
        }
        let parsed = format!("{place}?{}", others.join("&")).parse::<Config>();
        let mut config = parsed.map_err(|error| BadDatabaseUrl::Option(super::cause(&error)))?;
        // The rest of a password with a bare `@` is taken for the host, and would be shown.
        let is_password = |host: &Host| matches!(host, Host::Tcp(name) if name.contains('@'));
        if config.get_hosts().iter().any(is_password) {
            return Err(BadDatabaseUrl::BareAt);
        }
        if config.get_hosts().is_empty() {
            return Err(BadDatabaseUrl::Malformed);
        }
        let is_local = config.get_hostaddrs().is_empty() && config.get_hosts().iter().all(is_local);
        let usual = match is_local && roots.is_none() {
            true => SslMode::Disable,
            false => SslMode::Require,
        };
        (config.ssl_mode(mode.unwrap_or(usual)))
            .application_name("serene")
            .target_session_attrs(TargetSessionAttrs::ReadWrite)
            .connect_timeout(NETWORK_TIME_LIMIT)
            .tcp_user_timeout(NETWORK_TIME_LIMIT)
            .keepalives_idle(NETWORK_TIME_LIMIT)
            .keepalives_interval(NETWORK_TIME_LIMIT);
        Ok(DatabaseUrl { config, roots })
    }
}

fn is_local(host: &Host) -> bool {
    match host {
        Host::Tcp(name) => {
            name == "localhost"
                || name
                    .parse()
                    .is_ok_and(|ip: std::net::IpAddr| ip.is_loopback())
        }
        Host::Unix(_) => true,
    }
}

impl DatabaseUrl {
    /// TLS always checks the server's certificate and name.
    pub(super) fn tls(&self, system: impl FnOnce() -> RootCertStore) -> Result<MakeRustlsConnect> {
        let mut roots = RootCertStore::empty();
        match &self.roots {
            _ if self.config.get_ssl_mode() == SslMode::Disable => {}
            None => roots = system(),
            Some(path) => {
                let read = CertificateDer::pem_file_iter(path).and_then(Iterator::collect);
                let certificates: Vec<_> = read.map_err(|error| {
                    StoreError::Io(format!("sslrootcert {}: {error}", path.display()))
                })?;
                roots.add_parsable_certificates(certificates);
            }
        }
        let config = ClientConfig::builder_with_provider(crypto_provider())
            .with_safe_default_protocol_versions()
            .expect("aws-lc-rs supports the default versions")
            .with_root_certificates(roots);
        Ok(MakeRustlsConnect::new(config.with_no_client_auth()))
    }
}

impl fmt::Display for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { config, .. } = self;
        let hosts = config
            .get_hosts()
            .iter()
            .zip(config.get_ports().iter().cycle());
        let hosts = hosts.map(|(host, port)| match host {
            Host::Tcp(name) if name.contains(':') => format!("[{name}]:{port}"),
            Host::Tcp(name) => format!("{name}:{port}"),
            Host::Unix(folder) => folder.display().to_string(),
        });
        let user = config.get_user().map(|user| format!("{user}@"));
        let (user, name) = (user.unwrap_or_default(), config.get_dbname().unwrap_or(""));
        write!(
            f,
            "postgres://{user}{}/{name}",
            Vec::from_iter(hosts).join(",")
        )
    }
}

impl fmt::Debug for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_local_database_goes_without_tls_unasked() {
        let mode = |text: &str| Some(text.parse::<DatabaseUrl>().ok()?.config.get_ssl_mode());
        for (text, expected) in [
            ("postgres://db.example/serene", Some(SslMode::Require)),
            ("postgres://127.0.0.1,db.example/s", Some(SslMode::Require)),
            (
                "postgres://localhost/s?sslrootcert=ca",
                Some(SslMode::Require),
            ),
            ("postgres://localhost/serene", Some(SslMode::Disable)),
            ("postgres://%2Frun%2Fpostgresql/s", Some(SslMode::Disable)),
            ("postgres://db/s?sslmode=disable", Some(SslMode::Disable)),
            ("postgres://db/s?sslmode=prefer", None),
            ("mysql://db/serene", None),
            ("postgres:///serene", None),
            ("postgres://ann:p@ss@db/serene", None),
        ] {
            assert_eq!(mode(text), expected, "{text}");
        }
    }

    #[test]
    fn the_password_is_never_shown() {
        let url: DatabaseUrl = "postgres://ann:hunter2@a,b:6432/feeds".parse().unwrap();
        assert_eq!(format!("{url:?}"), "postgres://ann@a:5432,b:6432/feeds");
        let error = "postgres://ann:hunter2@a/s?colour=red".parse::<DatabaseUrl>();
        let error = error.unwrap_err().to_string();
        assert!(
            error.contains("colour") && !error.contains("hunter2"),
            "{error}"
        );
    }
}
