//! A request to a reader's own service (O1). Whether to try again is its caller's decision.

use crate::bot::command::{Answer, Call, Refusal, Reply};
use crate::bot::fetch::{self, FetchError};
use crate::bot::runtime::Cx;

pub async fn call(cx: &Cx, call: Call) -> Answer {
    match fetch::call(cx, call).await {
        Ok(response) => Ok(Reply::Called(response)),
        Err(FetchError::Deferred(wait)) => Err(cx.refusal(wait)),
        Err(FetchError::Failed(failure)) => Err(Refusal::Failed(failure.message)),
        Err(FetchError::Disallowed(_)) => Err(Refusal::Blocked),
    }
}
