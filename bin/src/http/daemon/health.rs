//! `/healthz`: whether a reader who asked now would get an answer.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::StatusCode;
use axum::http::header::CACHE_CONTROL;
use axum::routing::get;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout};

use crate::app::App;

/// A reader who has waited for this long is not being served.
const TIME_LIMIT: Duration = Duration::from_secs(3);
/// Anyone may ask, so all who ask within this time share one probe.
const VERDICT_LIFETIME: Duration = Duration::from_secs(1);

pub fn router(app: App) -> Router {
    let health = Arc::new(Health::default());
    let answer = async move || {
        let probe = async { app.service.check_health().await.is_ok() };
        let (status, text) = match health.check(probe).await {
            true => (StatusCode::OK, "ok\n"),
            false => (
                StatusCode::SERVICE_UNAVAILABLE,
                "the database or the bot does not answer; see the log\n",
            ),
        };
        (status, [(CACHE_CONTROL, "no-store")], text)
    };
    Router::new().route("/healthz", get(answer))
}

/// The latest verdict, and when it was reached.
#[derive(Default)]
struct Health(Mutex<Option<(bool, Instant)>>);

impl Health {
    async fn check(&self, probe: impl Future<Output = bool>) -> bool {
        let mut latest = self.0.lock().await;
        if let Some((is_healthy, _)) = latest.filter(|(_, at)| at.elapsed() < VERDICT_LIFETIME) {
            return is_healthy;
        }
        let is_healthy = timeout(TIME_LIMIT, probe).await.unwrap_or(false);
        if !is_healthy {
            tracing::warn!(limit = ?TIME_LIMIT, "a health check failed or got no answer in time");
        }
        *latest = Some((is_healthy, Instant::now()));
        is_healthy
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_probe_that_hangs_fails_for_all_who_wait_until_one_answers() {
        let health = Health::default();
        let (hanging, waiting) = (std::future::pending(), async { true });
        let verdicts = tokio::join!(biased; health.check(hanging), health.check(waiting));
        assert_eq!(verdicts, (false, false));
        tokio::time::sleep(VERDICT_LIFETIME).await;
        assert!(health.check(async { true }).await);
    }
}
