//! The one place that issues permits. A request that the server never began to handle gets a
//! second one, for a new connection (H8).

use crate::bot::http::{Failure, FailureKind, FetchId, Head, Permit, Request};
use crate::bot::protocol::Output;
use crate::bot::runtime::{Cx, Event};

/// Sends the request. The id names the body of a 2xx, which the driver keeps.
pub(super) async fn exchange(cx: &Cx, mut request: Request) -> (FetchId, Result<Head, Failure>) {
    let deadline = cx.time() + request.limits.time;
    let (id, result) = permit(cx, request.clone()).await;
    let Some(unhandled) = result.as_ref().err().and_then(|failure| failure.unhandled) else {
        return (id, result);
    };
    // The server has done nothing wrong, so the request goes back to its queue.
    if cx.is_stopping() {
        let failure = Failure::new(FailureKind::Local, "SereneReader is stopping");
        return (id, Err(failure));
    }
    // Both tries share one time limit, which recovery after a kill relies on.
    request.limits.time = deadline.since(cx.time());
    request.resend = Some(unhandled);
    if request.limits.time.is_zero() {
        return (id, result);
    }
    permit(cx, request).await
}

async fn permit(cx: &Cx, request: Request) -> (FetchId, Result<Head, Failure>) {
    let id = cx.traffic.borrow_mut().begin();
    cx.emit(Output::Fetch(Permit { id, request }));
    let ended = || cx.traffic.borrow_mut().end(id);
    (id, cx.wait_for(Event::Arrived(id), ended).await)
}
