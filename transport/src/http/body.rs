//! A response's body, read within its limits of size and time (S3).

use http::{HeaderMap, Response, Version, header};
use http_body_util::BodyExt;
use hyper::body::{Body as _, Incoming};
use serene_core::bot::http::{Failure, FailureKind, Head, Request};
use serene_core::bot::lane::{Kind, Limits};

use super::budget::Lease;
use super::coding::Coding;
use super::deadline::Deadline;
use super::failure;
use crate::env::{Env, Pool};

/// The most that is set aside on a server's word, before the bytes have come.
const TRUSTED_LENGTH: usize = 256 << 10;
/// A body that decompresses to more than this is left to [`Pool::Bulk`].
const BULKY_BYTES: usize = 2 << 20;
/// Reading this much takes microseconds, whatever it says.
const TINY_BYTES: usize = 2 << 10;

/// A body as it came, and its share of the budget.
pub(crate) struct Body {
    encoded: Encoded,
    wire_bytes: usize,
    lease: Lease,
}

/// Bytes that may still be compressed.
#[derive(Clone)]
pub(crate) struct Encoded {
    pub(crate) content_type: Option<String>,
    bytes: Vec<u8>,
    codings: Vec<Coding>,
    kind: Kind,
    limits: Limits,
}

impl Body {
    pub(super) fn new(request: &Request, head: &Head, headers: &HeaderMap, lease: Lease) -> Body {
        let encoded = Encoded {
            content_type: head.content_type.clone(),
            bytes: Vec::new(),
            codings: Coding::of(headers),
            kind: request.kind,
            limits: request.limits,
        };
        Body {
            encoded,
            wire_bytes: 0,
            lease,
        }
    }

    pub(super) fn wire_bytes(&self) -> usize {
        self.wire_bytes
    }

    pub(crate) fn into_parts(self) -> (Encoded, Lease) {
        (self.encoded, self.lease)
    }

    pub(super) async fn read(
        &mut self,
        response: Response<Incoming>,
        deadline: Deadline<'_>,
        env: &Env,
    ) -> Result<(), Failure> {
        let given_up = self.lease.given_up();
        tokio::select! {
            biased;
            () = given_up.cancelled() => Err(failure::crowded_out()),
            outcome = self.receive(response, deadline, env) => outcome,
        }
    }

    async fn receive(
        &mut self,
        response: Response<Incoming>,
        mut deadline: Deadline<'_>,
        env: &Env,
    ) -> Result<(), Failure> {
        let ends_at_close = ends_at_close(&response);
        let mut incoming = response.into_body();
        let (kind, limits) = (self.encoded.kind, self.encoded.limits);
        let announced = usize::try_from(incoming.size_hint().lower()).unwrap_or(usize::MAX);
        if announced > limits.max_bytes && !limits.cut_off {
            return Err(failure::too_large(kind, limits.max_bytes));
        }
        self.encoded.bytes.reserve(announced.min(TRUSTED_LENGTH));
        self.lease.expect(announced.min(limits.max_bytes));
        let mut next_look = 0;
        while limits.max_bytes > 0 && !incoming.is_end_stream() {
            if !self.lease.has_room() {
                deadline.queue(self.lease.room()).await?;
            }
            let chunk = match deadline.listen(incoming.frame()).await? {
                None => break,
                Some(Ok(frame)) => frame.into_data().unwrap_or_default(),
                // Many servers end TLS without saying so. A feed's parser notices a real cut.
                Some(Err(error)) if ends_at_close && failure::is_eof(&error) => break,
                Some(Err(error)) => return Err(failure::broken(&error)),
            };
            self.encoded.bytes.extend_from_slice(&chunk);
            self.wire_bytes += chunk.len();
            self.lease.grow_to(self.wire_bytes);
            if limits.cut_off && self.wire_bytes >= limits.max_bytes {
                break;
            } else if self.wire_bytes > limits.max_bytes {
                return Err(failure::too_large(kind, limits.max_bytes));
            }
            // Looking only when the size has doubled keeps the work linear, and needs no
            // decoder, with its window, to live as long as the connection.
            let may_be_enough = limits.cut_off && !self.encoded.codings.is_empty();
            if may_be_enough && self.wire_bytes >= next_look && !incoming.is_end_stream() {
                next_look = 2 * self.wire_bytes;
                if deadline.excuse(self.is_enough(env)).await {
                    break;
                }
            }
        }
        self.lease.settle_at(self.wire_bytes);
        Ok(())
    }

    /// Whether what has come already decompresses to the limit, so that the rest is not needed.
    async fn is_enough(&self, env: &Env) -> bool {
        let so_far = self.encoded.clone();
        let limit = so_far.limits.max_bytes;
        let look = move || so_far.decode().is_ok_and(|bytes| bytes.len() >= limit);
        env.run(Pool::Cpu, look).await.unwrap_or(true)
    }
}

fn ends_at_close<B>(response: &Response<B>) -> bool {
    let framing = [header::CONTENT_LENGTH, header::TRANSFER_ENCODING];
    let is_framed = framing.iter().any(|it| response.headers().contains_key(it));
    response.version() < Version::HTTP_2 && !is_framed
}

impl Encoded {
    /// Whether the body is surely too short to hold up a thread.
    pub(crate) fn is_tiny(&self) -> bool {
        self.codings.is_empty() && self.bytes.len() <= TINY_BYTES
    }

    /// Whether the body is for [`Pool::Bulk`]. This is blocking work, since only decompressing
    /// tells. A body that proves small stays decompressed.
    pub(crate) fn is_bulky(&mut self) -> bool {
        let may_swell = !self.codings.is_empty() && self.limits.max_bytes > BULKY_BYTES;
        if self.bytes.len() > BULKY_BYTES || !may_swell {
            return self.bytes.len() > BULKY_BYTES;
        }
        let mut trial = self.clone();
        (trial.limits.max_bytes, trial.limits.cut_off) = (BULKY_BYTES, false);
        match trial.decode() {
            Ok(bytes) => {
                (self.bytes, self.codings) = (bytes, Vec::new());
                false
            }
            Err(failure) => failure.kind == FailureKind::TooLarge,
        }
    }

    /// The body, cut off or refused at its limit. This is blocking work.
    pub(crate) fn decode(self) -> Result<Vec<u8>, Failure> {
        let Limits {
            max_bytes, cut_off, ..
        } = self.limits;
        let mut bytes = self.bytes;
        let (mut is_cut, mut damage) = (cut_off && bytes.len() >= max_bytes, None);
        for coding in self.codings {
            let (decoded, outcome) = coding.undo(&bytes, max_bytes + 1);
            if decoded.len() > max_bytes && !cut_off {
                return Err(failure::too_large(self.kind, max_bytes));
            }
            is_cut |= cut_off && decoded.len() >= max_bytes;
            damage = damage.or(outcome.err().map(|it| failure::damaged(coding.name(), &it)));
            bytes = decoded;
        }
        bytes.truncate(max_bytes);
        // A stream that we cut off ourselves has no proper end.
        damage.filter(|_| !is_cut).map_or(Ok(bytes), Err)
    }
}
