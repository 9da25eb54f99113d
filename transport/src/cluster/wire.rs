//! What nodes say to each other. Both ends have the same version, so it need not be stable.

use std::time::Duration;

use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::stream::poll_fn;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serene_core::bot::command::{Answer, Command};
use serene_core::bot::http::{Failure, Head, Permit};
use serene_core::bot::policy::FEED_MAX_BYTES;
use serene_core::bot::protocol::ParseAs;
use tokio::sync::mpsc;
use tokio_util::codec::LengthDelimitedCodec;

use crate::driver::ParsedBody;
use crate::env::{Clock, Stream};

/// Room for the largest feed, and what is noted about its entries.
const MAX_MESSAGE_BYTES: usize = 4 * FEED_MAX_BYTES;
/// A connection that has brought nothing for this long is closed, and its bodies are forgotten.
const IDLE_LIMIT: Duration = Duration::from_mins(2);

/// A `Duration` in a call is the reading of the callee's monotonic clock from which the call is void.
#[derive(Serialize, Deserialize)]
pub(super) enum Call {
    Ping,
    Ask(Box<Command>, Duration),
    Fetch(Box<Permit>, Duration),
    /// Follows a fetch that brought a 2xx, under the same id.
    Parse(ParseAs),
    /// The caller wants nothing more under this id. It gets no response.
    Forget,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Response {
    /// To a ping, and to a command that was not carried out.
    Nothing,
    Answer(Box<Answer>),
    Fetched(Box<Result<Head, Failure>>),
    Parsed(Box<ParsedBody>),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Message<T> {
    /// Pairs a response with its call.
    pub id: u64,
    /// The sender's monotonic clock, before it sent this.
    pub clock: Duration,
    pub content: T,
}

/// The messages that wait for one connection.
#[derive(Clone)]
pub(super) struct Outbox(mpsc::UnboundedSender<Bytes>);

impl Outbox {
    pub fn new() -> (Outbox, mpsc::UnboundedReceiver<Bytes>) {
        let (sender, queue) = mpsc::unbounded_channel();
        (Outbox(sender), queue)
    }

    pub fn send(&self, id: u64, clock: &dyn Clock, content: impl Serialize) {
        let clock = clock.elapsed();
        let bytes = postcard::to_stdvec(&Message { id, clock, content });
        drop(
            self.0
                .send(bytes.expect("every message can be encoded").into()),
        );
    }
}

/// Sends what is queued and passes on what arrives, until the connection breaks or is idle.
pub(super) async fn carry<T: DeserializeOwned>(
    stream: impl Stream,
    clock: &(dyn Clock + 'static),
    mut queue: mpsc::UnboundedReceiver<Bytes>,
    mut receive: impl FnMut(Message<T>),
) {
    let mut codec = LengthDelimitedCodec::builder();
    let (sink, mut frames) = (codec.max_frame_length(MAX_MESSAGE_BYTES).new_framed(stream)).split();
    let sending = poll_fn(|context| queue.poll_recv(context))
        .map(Ok)
        .forward(sink);
    let receiving = async {
        loop {
            let frame = clock.before(clock.elapsed() + IDLE_LIMIT, frames.next());
            receive(postcard::from_bytes(&frame.await??.ok()?).ok()?);
        }
    };
    tokio::select! {
        biased;
        None::<()> = receiving => {}
        _ = sending => {}
    }
}
