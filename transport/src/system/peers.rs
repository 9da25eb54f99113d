//! Real sockets between the nodes of a cluster.

use std::io;
use std::net::SocketAddr;

use futures_util::StreamExt;
use futures_util::stream::unfold;
use tokio::net::{TcpListener, TcpStream};

use crate::cluster::{Incoming, Network};
use crate::env::{BoxFuture, Stream};

pub struct Peers {
    pub listen: Option<SocketAddr>,
}

impl Network for Peers {
    fn listen(&self) -> BoxFuture<io::Result<Incoming>> {
        let address = self.listen.ok_or(io::ErrorKind::AddrNotAvailable);
        Box::pin(async move {
            let accept = async |listener: TcpListener| {
                let stream = listener.accept().await.and_then(|(it, _)| prompt(it));
                Some((stream, listener))
            };
            Ok(unfold(TcpListener::bind(address?).await?, accept).boxed())
        })
    }

    fn connect(&self, address: &str) -> BoxFuture<io::Result<Box<dyn Stream>>> {
        let address = address.to_owned();
        Box::pin(async move { prompt(TcpStream::connect(address).await?) })
    }
}

fn prompt(stream: TcpStream) -> io::Result<Box<dyn Stream>> {
    stream.set_nodelay(true)?;
    Ok(Box::new(stream))
}
