//! Being told to stop. Ending the process at any moment loses nothing that was acknowledged.

use std::time::Duration;

use anyhow::Result;
use tokio::signal::unix::{SignalKind, signal};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::Role;

/// Longer than all the grace that a clean stop gives, and shorter than Docker's patience.
const STOP_TIME_LIMIT: Duration = Duration::from_secs(8);
/// The log may be the very thing that is stuck.
const LOG_TIME_LIMIT: Duration = Duration::from_millis(200);

/// A token that SIGTERM or Ctrl-C cancels. Once it is cancelled, by whomever, the process ends at
/// the next signal or at the time limit. This has a thread of its own, which no work can hold up.
pub fn on_signal(role: Role) -> Result<CancellationToken> {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_all().build()?;
    let (mut terminate, mut interrupt) = {
        let _inside = runtime.enter();
        let terminate = signal(SignalKind::terminate())?;
        (terminate, signal(SignalKind::interrupt())?)
    };
    let token = CancellationToken::new();
    let shutdown = token.clone();
    let watch = async move {
        let mut next_signal = async || {
            tokio::select! {
                _ = terminate.recv() => {}
                _ = interrupt.recv() => {}
            }
        };
        let was_asked = shutdown.run_until_cancelled(next_signal()).await.is_some();
        shutdown.cancel();
        tokio::select! {
            () = next_signal() => std::process::exit(1),
            () = sleep(STOP_TIME_LIMIT) => {}
        }
        let warn = || tracing::warn!("stopped without waiting for work that had not finished");
        let _ = timeout(LOG_TIME_LIMIT, tokio::task::spawn_blocking(warn)).await;
        // A daemon that stops when told has done its job. A command that is cut short has not.
        let has_failed = !was_asked || role != Role::Daemon;
        std::process::exit(has_failed.into())
    };
    let thread = std::thread::Builder::new().name("signals".into());
    thread.spawn(move || runtime.block_on(watch))?;
    Ok(token)
}
