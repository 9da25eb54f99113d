//! What passes over the control socket: blocks of a kind byte, a length and a body.
//!
//! The holder greets, the command sends its request and input, and the holder sends output and
//! events up to [`Event::End`]. Nothing is sent before the greeting, so a command that got none
//! may safely try again, and one that got it does so only after [`Event::HandedOver`].

use std::io::{self, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use crate::cli::Task;
use crate::cli::terminal::Screen;
use crate::config::Given;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
const MAX_BLOCK_BYTES: usize = 64 << 20;

/// Every version must be able to read this from every other.
#[derive(Serialize, Deserialize)]
pub struct Greeting {
    pub version: String,
    pub pid: u32,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Daemon,
    Command,
}

/// The answer to a greeting.
#[derive(Serialize, Deserialize)]
pub enum Ask<R> {
    Run(R),
    /// From `serve`, to a command that holds the data.
    HandOver,
}

/// How a `refresh` ends when its holder makes way for `serve`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct HandedOver {
    /// Whether its pass had begun.
    pub begun: bool,
}

impl std::fmt::Display for HandedOver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("`serene serve` is taking over the data")
    }
}

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub task: Task,
    pub given: Vec<Given>,
    pub screen: Screen,
    /// The length of the file or password that follows the request, outside any block.
    pub input_bytes: u64,
}

#[derive(Serialize, Deserialize)]
pub enum Event {
    /// A line for standard error.
    Note(String),
    Progress(Progress),
    End(Result<(), String>),
    /// In place of the end: the request is to be sent again, to the daemon.
    HandedOver(HandedOver),
}

#[derive(Serialize, Deserialize)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
    pub detail: String,
}

pub enum Block {
    /// Bytes for standard output.
    Output(Vec<u8>),
    /// Anything else, as JSON.
    Message(Vec<u8>),
}

impl Block {
    pub fn message(value: &impl Serialize) -> io::Result<Block> {
        Ok(Block::Message(serde_json::to_vec(value)?))
    }

    pub fn decode<T: DeserializeOwned>(&self) -> io::Result<T> {
        Ok(serde_json::from_slice(self.body())?)
    }

    pub fn read(from: &mut impl Read) -> io::Result<Block> {
        let mut head = [0; 5];
        from.read_exact(&mut head)?;
        let mut block = Block::blank(head)?;
        from.read_exact(block.body_mut())?;
        Ok(block)
    }

    pub async fn receive(from: &mut (impl AsyncRead + Unpin)) -> io::Result<Block> {
        let mut head = [0; 5];
        from.read_exact(&mut head).await?;
        let mut block = Block::blank(head)?;
        from.read_exact(block.body_mut()).await?;
        Ok(block)
    }

    pub fn write(&self, to: &mut impl Write) -> io::Result<()> {
        to.write_all(&self.head()?)?;
        to.write_all(self.body())
    }

    pub async fn send(&self, to: &mut (impl AsyncWrite + Unpin)) -> io::Result<()> {
        to.write_all(&self.head()?).await?;
        to.write_all(self.body()).await
    }

    fn head(&self) -> io::Result<[u8; 5]> {
        let [a, b, c, d] = (within_limit(self.body().len())? as u32).to_be_bytes();
        Ok([u8::from(matches!(self, Block::Message(_))), a, b, c, d])
    }

    fn blank([kind, length @ ..]: [u8; 5]) -> io::Result<Block> {
        let body = vec![0; within_limit(u32::from_be_bytes(length) as usize)?];
        Ok(match kind {
            0 => Block::Output(body),
            _ => Block::Message(body),
        })
    }

    fn body(&self) -> &[u8] {
        let (Block::Output(body) | Block::Message(body)) = self;
        body
    }

    fn body_mut(&mut self) -> &mut [u8] {
        let (Block::Output(body) | Block::Message(body)) = self;
        body
    }
}

fn within_limit(length: usize) -> io::Result<usize> {
    match length {
        0..=MAX_BLOCK_BYTES => Ok(length),
        _ => Err(io::Error::other(format!(
            "a message between commands is over {} MiB",
            MAX_BLOCK_BYTES >> 20
        ))),
    }
}
