//! Real sockets and the system's certificates.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use tokio::net::TcpSocket;

use super::names::Names;
use crate::env::{BoxFuture, Dial, Stream};

#[derive(Default)]
pub(super) struct Sockets {
    names: Arc<Names>,
}

impl Dial for Sockets {
    fn resolve(&self, name: &str) -> BoxFuture<io::Result<Vec<IpAddr>>> {
        let (names, name) = (self.names.clone(), name.to_owned());
        Box::pin(async move { names.resolve(&name).await })
    }

    fn connect(
        &self,
        to: SocketAddr,
        from: Option<IpAddr>,
    ) -> BoxFuture<io::Result<Box<dyn Stream>>> {
        Box::pin(async move {
            let socket = from.map_or_else(|| socket_for(to.ip()), bound_to)?;
            socket.set_nodelay(true)?;
            Ok(Box::new(socket.connect(to).await?) as Box<dyn Stream>)
        })
    }

    fn check_source(&self, from: IpAddr) -> io::Result<()> {
        // These can be bound, but then the system chooses the source.
        if from.is_unspecified() || from.is_multicast() {
            return Err(io::Error::other("it names no single interface"));
        }
        bound_to(from).map(drop)
    }

    /// `SSL_CERT_FILE` and `SSL_CERT_DIR` replace the system's store.
    fn roots(&self) -> rustls::RootCertStore {
        let found = rustls_native_certs::load_native_certs();
        for error in found.errors {
            tracing::warn!(%error, "could not read trusted certificates");
        }
        let mut roots = rustls::RootCertStore::empty();
        roots.add_parsable_certificates(found.certs);
        roots
    }
}

fn socket_for(address: IpAddr) -> io::Result<TcpSocket> {
    match address {
        IpAddr::V4(_) => TcpSocket::new_v4(),
        IpAddr::V6(_) => TcpSocket::new_v6(),
    }
}

fn bound_to(address: IpAddr) -> io::Result<TcpSocket> {
    let socket = socket_for(address)?;
    socket.bind(SocketAddr::new(address, 0))?;
    Ok(socket)
}
