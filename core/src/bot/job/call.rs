//! A request to a reader's own service (O1). Whether to try again is its caller's decision.

use std::time::Duration;

use crate::bot::command::{Answer, Call, Refusal, Reply};
use crate::bot::fetch::{self, FetchError};
use crate::bot::reason::{Outcome, Reason};
use crate::bot::runtime::Cx;

/// How soon a caller should look whether a paused host has been resumed.
const PAUSE_RECHECK: Duration = Duration::from_secs(10);

pub async fn call(cx: &Cx, call: Call) -> Answer {
    match fetch::call(cx, call).await {
        Ok(response) => Ok(Reply::Called(response)),
        // A pause has no end to name, and a caller must keep what it has to send.
        Err(FetchError::Deferred(wait)) if wait.reason == Reason::Paused => Err(Refusal::Wait {
            until: cx.now().wall_at(cx.time() + PAUSE_RECHECK),
            reason: wait.reason,
        }),
        Err(FetchError::Deferred(wait)) => Err(cx.refusal(wait)),
        Err(FetchError::Failed(failure)) => Err(Refusal::Failed(
            Some(Outcome::Failed(failure.kind)),
            failure.message,
        )),
        Err(FetchError::Disallowed(_)) => Err(Refusal::Blocked),
    }
}
