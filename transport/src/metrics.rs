//! Figures for Prometheus. Every label is one of a few fixed words, so none can hold an address.

use std::sync::Arc;
use std::time::Duration;

use prometheus_client::encoding::text::{encode, encode_registry};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Registry, Unit};
use serene_core::bot::http::{Failure, FailureKind, Head};
use serene_core::bot::lane::{Kind, Lane};
use serene_core::bot::records::FeedState;
use serene_core::library::Status;

use crate::cluster::{NodeRole, Report};

const PREFIX: &str = "serene";

type Labels<const N: usize> = [(&'static str, &'static str); N];

/// Clones count into the same figures.
#[derive(Clone)]
pub struct Metrics {
    registry: Arc<Registry>,
    requests: Family<Labels<3>, Counter>,
    bytes: Family<Labels<2>, Counter>,
    latency: Family<Labels<2>, Histogram>,
    commits: Histogram,
}

impl Metrics {
    pub const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

    /// Counts one exchange. `bytes` is its body as it came, before decompression.
    pub fn request(
        &self,
        kind: Kind,
        lane: Lane,
        result: &Result<Head, Failure>,
        bytes: usize,
        latency: Duration,
    ) {
        let labels @ [kind, lane] = [("kind", kind.name()), ("lane", lane.name())];
        let outcome = ("outcome", outcome(result));
        self.requests.get_or_create(&[kind, lane, outcome]).inc();
        self.bytes.get_or_create(&labels).inc_by(bytes as u64);
        let seconds = latency.as_secs_f64();
        self.latency.get_or_create(&labels).observe(seconds);
    }

    /// Counts one durable commit.
    pub fn commit(&self, took: Duration) {
        self.commits.observe(took.as_secs_f64());
    }

    /// Everything counted so far, and the present state, as [`Metrics::MEDIA_TYPE`]. A cluster
    /// without a leader has no `status`.
    pub fn render(&self, status: Option<&Status>, cluster: Option<&Report>) -> String {
        let mut state = Registry::with_prefix(PREFIX);
        status.inspect(|status| add_status(&mut state, status));
        cluster.inspect(|report| add_cluster(&mut state, report));
        let mut text = String::new();
        encode_registry(&mut text, &self.registry)
            .and_then(|()| encode(&mut text, &state))
            .expect("a String takes any text");
        text
    }
}

impl Default for Metrics {
    fn default() -> Metrics {
        let requests = Family::default();
        let bytes = Family::default();
        let latency: Family<_, _> =
            Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.01, 2.0, 14)));
        let commits = Histogram::new(exponential_buckets(0.0005, 2.0, 14));

        let mut registry = Registry::with_prefix(PREFIX);
        registry.register("requests", "Requests to publishers", requests.clone());
        let help = "Response bodies received, before decompression";
        registry.register_with_unit("response", help, Unit::Bytes, bytes.clone());
        let help = "Time from the start of a request to the end of its response";
        registry.register_with_unit("request_duration", help, Unit::Seconds, latency.clone());
        let help = "Time to make one transaction durable";
        registry.register_with_unit("commit_duration", help, Unit::Seconds, commits.clone());
        Metrics {
            registry: Arc::new(registry),
            requests,
            bytes,
            latency,
            commits,
        }
    }
}

fn outcome(result: &Result<Head, Failure>) -> &'static str {
    match result {
        Ok(head) if head.is_success() => "ok",
        Ok(head) if head.is_throttle() => "throttled",
        Ok(head) => match head.status {
            304 => "not_modified",
            300..=399 => "redirect",
            400..=499 => "client_error",
            _ => "server_error",
        },
        Err(failure) => match failure.kind {
            FailureKind::Refused => "not_public",
            FailureKind::Dns => "dns",
            FailureKind::Connect => "connect",
            FailureKind::Certificate => "certificate",
            FailureKind::Timeout => "timeout",
            FailureKind::Broken | FailureKind::Redirect => "broken",
            FailureKind::TooLarge => "too_large",
            FailureKind::Local => "local",
            FailureKind::Lost => "lost",
        },
    }
}

fn add_status(registry: &mut Registry, status: &Status) {
    let (status, pages_queued) = (&status.bot, status.pages_queued);
    let feeds = [
        (FeedState::New, status.new),
        (FeedState::Ok, status.ok),
        (FeedState::Failing, status.failing),
        (FeedState::Blocked, status.blocked),
        (FeedState::Gone, status.gone),
    ];
    let feeds = by_label("state", feeds.map(|(state, count)| (state.name(), count)));
    registry.register("feeds", "Feeds with a subscriber", feeds);
    let queues = [
        (Kind::Feed.name(), status.feeds_due),
        (Kind::Page.name(), pages_queued),
        (Kind::Icon.name(), status.icons_queued),
    ];
    let help = "Requests that wait for their turn";
    registry.register("queue_length", help, by_label("kind", queues));
    let in_flight = ConstGauge::new(status.in_flight);
    registry.register("requests_in_flight", "Requests under way", in_flight);
    let holds = ConstGauge::new(status.hosts_on_hold);
    registry.register("hosts_on_hold", "Hosts that asked us to wait", holds);
    let paused = ConstGauge::new(status.hosts_paused);
    registry.register("hosts_paused", "Hosts that the operator has paused", paused);
    let offline = ConstGauge::new(u64::from(status.offline_since.is_some()));
    registry.register("offline", "Whether this server reaches no host", offline);
    let lateness = ConstGauge::new(status.lateness.as_secs_f64());
    let help = "The longest that a request which is free to go has waited for us";
    registry.register_with_unit("lateness", help, Unit::Seconds, lateness);
}

fn add_cluster(registry: &mut Registry, report: &Report) {
    let alive = || report.nodes.iter().filter(|node| node.is_alive);
    let count = |role: NodeRole| alive().filter(|node| node.role == role).count() as u64;
    let roles = NodeRole::ALL.map(|role| (role.name(), count(role)));
    registry.register("nodes", "Nodes that are alive", by_label("role", roles));
    let leads = ConstGauge::new(u64::from(alive().any(|node| node.is_this && node.leads)));
    registry.register("leader", "Whether this node holds the lease", leads);
    let is_valid = ConstGauge::new(u64::from(report.is_lease_valid));
    registry.register(
        "lease_valid",
        "Whether any node may send requests",
        is_valid,
    );
    let epoch = ConstGauge::new(report.epoch);
    registry.register("lease_epoch", "How often the lease has been taken", epoch);
}

fn by_label(
    label: &'static str,
    counts: impl IntoIterator<Item = (&'static str, u64)>,
) -> Family<Labels<1>, Gauge> {
    let family = Family::<_, Gauge>::default();
    for (value, count) in counts {
        let count = count.cast_signed();
        family.get_or_create(&[(label, value)]).set(count);
    }
    family
}

#[cfg(test)]
mod tests {
    use serene_core::bot::command::BotStatus;

    use super::*;

    #[test]
    fn requests_commits_and_state_are_rendered_without_a_failures_text() {
        let metrics = Metrics::default();
        let record = |result, bytes| {
            let latency = Duration::from_millis(250);
            metrics.request(Kind::Feed, Lane::Scheduled, &result, bytes, latency);
        };
        for (status, bytes) in [(200, 700), (200, 300), (304, 0), (429, 0)] {
            let head = Head {
                status,
                ..Head::default()
            };
            record(Ok(head), bytes);
        }
        record(Err(Failure::new(FailureKind::Dns, "no blog.example")), 0);
        metrics.commit(Duration::from_millis(4));

        let bot = BotStatus {
            failing: 3,
            lateness: Duration::from_millis(1500),
            ..BotStatus::default()
        };
        let text = metrics.render(
            Some(&Status {
                bot,
                ..Status::default()
            }),
            None,
        );
        for line in [
            r#"serene_requests_total{kind="feed",lane="scheduled",outcome="ok"} 2"#,
            r#"serene_requests_total{kind="feed",lane="scheduled",outcome="not_modified"} 1"#,
            r#"serene_requests_total{kind="feed",lane="scheduled",outcome="throttled"} 1"#,
            r#"serene_requests_total{kind="feed",lane="scheduled",outcome="dns"} 1"#,
            r#"serene_response_bytes_total{kind="feed",lane="scheduled"} 1000"#,
            r#"serene_request_duration_seconds_sum{kind="feed",lane="scheduled"} 1.25"#,
            "serene_commit_duration_seconds_count 1",
            r#"serene_feeds{state="failing"} 3"#,
            "serene_lateness_seconds 1.5",
        ] {
            assert!(text.lines().any(|found| found == line), "{line}\n{text}");
        }
        assert!(text.ends_with("# EOF\n") && !text.contains("blog.example"));
    }
}
