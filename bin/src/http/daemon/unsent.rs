//! One budget for the answers that clients have yet to take. Past it, the connections whose
//! answers have held the most memory for the longest time are cut off.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::{Body, Bytes, HttpBody};
use futures_util::TryStreamExt;
use tokio_util::sync::CancellationToken;

use crate::app::lock;

/// The largest answer does not count, so that one large download is never cut off by itself.
const BUDGET_BYTES: usize = 48 << 20;
/// A smaller answer goes straight into the socket's buffer.
const SMALL_BYTES: usize = 32 << 10;
/// The time that any client gets to take an answer, and how often the budget is looked at.
pub const GRACE: Duration = Duration::from_millis(500);

#[derive(Clone, Default)]
pub struct Unsent(Arc<Mutex<Ledger>>);

#[derive(Default)]
struct Ledger {
    answers: BTreeMap<u64, Answer>,
    issued: u64,
}

struct Answer {
    bytes: usize,
    since: Instant,
    cut_off: CancellationToken,
}

/// Bytes that are in the ledger for exactly as long as they are in memory.
struct Counted {
    bytes: Bytes,
    unsent: Unsent,
    number: u64,
}

impl Unsent {
    /// The same body, counted. Its connection must end when `cut_off` is cancelled.
    pub fn count(&self, body: Body, cut_off: CancellationToken) -> Body {
        if (body.size_hint().upper()).is_some_and(|bytes| bytes <= SMALL_BYTES as u64) {
            return body;
        }
        let (unsent, chunks) = (self.clone(), body.into_data_stream());
        Body::from_stream(chunks.map_ok(move |chunk| unsent.count_chunk(chunk, &cut_off)))
    }

    fn count_chunk(&self, bytes: Bytes, cut_off: &CancellationToken) -> Bytes {
        if bytes.len() <= SMALL_BYTES {
            return bytes;
        }
        let answer = Answer {
            bytes: bytes.len(),
            since: Instant::now(),
            cut_off: cut_off.clone(),
        };
        let mut ledger = lock(&self.0);
        ledger.issued += 1;
        let number = ledger.issued;
        ledger.answers.insert(number, answer);
        Bytes::from_owner(Counted {
            bytes,
            unsent: self.clone(),
            number,
        })
    }

    pub fn enforce(&self, now: Instant) {
        let ledger = lock(&self.0);
        let mut answers: Vec<_> = ledger.answers.values().collect();
        let sizes = answers.iter().map(|answer| answer.bytes);
        let allowed = BUDGET_BYTES + sizes.clone().max().unwrap_or_default();
        let mut held: usize = sizes.sum();
        answers.retain(|answer| now - answer.since >= GRACE);
        answers.sort_by_key(|answer| (now - answer.since).as_millis() * answer.bytes as u128);
        while held > allowed
            && let Some(costliest) = answers.pop()
        {
            costliest.cut_off.cancel();
            held -= costliest.bytes;
        }
    }
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        lock(&self.unsent.0).answers.remove(&self.number);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_past_the_budget_are_the_costliest_answers_cut_off() {
        let unsent = Unsent::default();
        let hold = |mebibytes: usize| {
            let cut_off = CancellationToken::new();
            let bytes = unsent.count_chunk(vec![0; mebibytes << 20].into(), &cut_off);
            // Its last byte keeps the whole answer in memory.
            (bytes.slice(bytes.len() - 1..), cut_off)
        };
        let later = Instant::now() + Duration::from_secs(60);
        let alone = hold(100);
        unsent.enforce(later);
        assert!(!alone.1.is_cancelled());
        drop(alone);

        let answers = [1, 30, 25, 22, 20].map(hold);
        let cut_off = || answers.each_ref().map(|(_, token)| token.is_cancelled());
        unsent.enforce(Instant::now() - GRACE);
        assert_eq!(cut_off(), [false; 5]);
        unsent.enforce(later);
        assert_eq!(cut_off(), [false, true, false, false, false]);
        drop(answers);
        assert!(lock(&unsent.0).answers.is_empty());
    }
}
