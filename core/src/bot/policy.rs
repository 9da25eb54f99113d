//! Every published number, defined once, and the few things an operator may set.
//!
//! The rule ids are those of `docs/bot.md`.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::bot::records::HostKey;
use crate::bot::websub::WebSub;

const fn days(count: u64) -> Duration {
    Duration::from_hours(24 * count)
}

/// The name that robots.txt knows us by.
pub const BOT_NAME: &str = "SereneReader";
/// The version in the User-Agent. It counts changes to the promises, not releases.
pub const BOT_VERSION: &str = "1.0";
/// The default origin of the bot page and the key directory.
pub const DEFAULT_PUBLIC_URL: &str = "https://serenereader.com";

/// I1: the User-Agent of an install whose bot page is at `origin`.
pub fn user_agent(origin: &str) -> String {
    format!("{BOT_NAME}/{BOT_VERSION} (+{origin}/bot)")
}

/// F3: the first wait of a feed whose dates say nothing.
pub const FEED_FIRST_INTERVAL: Duration = Duration::from_hours(1);
/// F3: the shortest wait between refreshes.
pub const FEED_MIN_INTERVAL: Duration = Duration::from_mins(15);
/// F3: the longest wait for a healthy feed.
pub const FEED_MAX_INTERVAL: Duration = days(1);
/// F3: a feed that has not posted for this long is silent.
pub const FEED_SILENT_AFTER: Duration = days(270);
/// F3: the wait of a silent feed.
pub const FEED_SILENT_INTERVAL: Duration = Duration::from_hours(8);
/// F4: the wait after one failure. It doubles with each further one.
pub const BACKOFF_FIRST: Duration = Duration::from_mins(15);
/// F4: where the doubling stops.
pub const BACKOFF_MAX: Duration = days(1);
/// F5: a longer `Retry-After` is a mistake, usually a Unix time.
pub const RETRY_AFTER_PLAUSIBLE: Duration = days(365);
/// F5: what such a mistake counts as.
pub const RETRY_AFTER_MISTAKEN: Duration = days(30);
/// F7: the wait between tries of a feed that is gone.
pub const GONE_INTERVAL: Duration = days(30);
/// F10, D1: the least time between two requests that readers ask for, per feed.
pub const ASKED_INTERVAL: Duration = Duration::from_mins(15);
/// F11: how many hosts must fall silent together before we take ourselves to be offline.
pub const OFFLINE_HOSTS: u32 = 5;
/// F11: how often each host with work is tried while we are offline.
pub const OFFLINE_RETRY: Duration = Duration::from_mins(5);

/// P3, P6: how long a page's permanent failure is remembered.
pub const PAGE_FAILURE_MEMORY: Duration = days(30);
/// P4: the waits before each retry of a page.
pub const PAGE_RETRIES: [Duration; 3] = [
    Duration::from_secs(30),
    Duration::from_mins(1),
    Duration::from_mins(2),
];
/// P4: a page's first rest. Each further one is twice as long.
pub const PAGE_REST: Duration = Duration::from_hours(1);
/// P6: where that doubling stops.
pub const PAGE_REST_MAX: Duration = days(30);
/// P5: the rest after a 429 or 503 without `Retry-After`, and the longest that one may ask for.
pub const PAGE_THROTTLED_REST: Duration = days(7);
/// P7: how many of one response's imageless entries get a page fetch.
pub const PAGES_PER_RESPONSE: usize = 50;
/// P7: how long a page may wait for its first turn.
pub const PAGE_QUEUE_PATIENCE: Duration = days(7);
/// P8: after this many pages in a row without an image, a host's pages are only sampled.
pub const PAGE_MISSES: u8 = 10;
/// P8: one in this many of its untried pages is then tried.
pub const PAGE_SAMPLE: u8 = 20;
/// H2: the least time between page requests to one host.
pub const PAGE_SPACING: Duration = Duration::from_secs(1);

/// How many of the feeds that a web page leads to are tried (I5).
pub const FEEDS_TRIED_PER_PAGE: usize = 3;

/// W1: the lease that we ask a hub for, and the longest that we rely on.
pub const HUB_LEASE: Duration = days(10);
/// W1: the wait after a hub's refusal, and where the doubling after its failures stops.
pub const HUB_BACKOFF_MAX: Duration = days(7);
/// W1: how often we try to unsubscribe.
pub const HUB_FAREWELLS: u8 = 3;
/// W2: the least time between two refreshes that pushes cause.
pub const PUSH_INTERVAL: Duration = Duration::from_mins(1);
/// W2: the wait of a feed whose hub announces its entries.
pub const HUB_POLL_INTERVAL: Duration = Duration::from_hours(6);
/// W2: how many entries in a row a hub must announce after it has missed one.
pub const HUB_PROBATION: u8 = 10;

/// C1: where to look when a feed declares no icon that works, in order.
pub const ICON_PATHS: [&str; 3] = [
    "/favicon.ico",
    "/apple-touch-icon.png",
    "/apple-touch-icon-precomposed.png",
];
/// C3: when an icon is checked again.
pub const ICON_RECHECK: Duration = days(30);
/// C3: when an address that gave no icon is tried again.
pub const ICON_MISS_MEMORY: Duration = days(7);
/// The longest that icons may delay adding a feed.
pub const ICON_ADD_PATIENCE: Duration = Duration::from_secs(5);

/// R1: how long a robots.txt is kept.
pub const ROBOTS_LIFETIME: Duration = days(1);
/// R5: when one that could not be read is tried again.
pub const ROBOTS_RETRY: Duration = Duration::from_hours(1);
/// R4: the longest crawl-delay that a feed request waits for.
pub const FEED_CRAWL_DELAY_MAX: Duration = Duration::from_mins(1);
/// R4: the longest that anything waits for. It is also how long a host's last request is remembered.
pub const CRAWL_DELAY_MAX: Duration = days(365);

/// H2: of this many turns that a feed contests with an icon or page, one is not the feed's.
pub const FAIR_TURN: u8 = 4;
/// H3: the hold after a 429 without `Retry-After`.
pub const HOLD_DEFAULT: Duration = Duration::from_mins(1);
/// H3: the longest hold.
pub const HOLD_MAX: Duration = Duration::from_hours(1);
/// H6: the longest gap between requests that refusals can teach us.
pub const PACE_MAX: Duration = Duration::from_mins(1);
/// H6: the fewest requests that a host accepts before its pace begins to relax.
pub const PACE_PATIENCE: u32 = 20;
/// H6: how long a pace outlasts the last refusal. Each relapse doubles that.
pub const PACE_MEMORY: Duration = days(1);
/// H6: where that doubling stops.
pub const PACE_MEMORY_MAX: Duration = days(32);
/// H6: two hosts of a domain that refuse us within this time refuse us together.
pub const PACE_TOGETHER: Duration = Duration::from_mins(5);
/// H4: the most that jitter adds to a wait.
pub const JITTER_PERCENT: u32 = 10;

/// D1: how long entries are kept only for previews.
pub const PREVIEW_LIFETIME: Duration = days(7);
/// D1: the longest that a preview waits for its turn.
pub const PREVIEW_PATIENCE: Duration = Duration::from_secs(10);

/// O1: the least time between one account's requests to its own services.
pub const CALL_SPACING: Duration = Duration::from_millis(200);

/// S3: the largest feed, after decompression.
pub const FEED_MAX_BYTES: usize = 64 << 20;
/// S3: the most entries in one feed.
pub const FEED_MAX_ENTRIES: usize = 50_000;
/// S3: the deepest nesting of elements in a feed.
pub const FEED_MAX_DEPTH: usize = 256;
/// S3: the time for a whole feed request.
pub const FEED_TIME_LIMIT: Duration = Duration::from_mins(1);
/// P2: how much of a page is read, after decompression.
pub const PAGE_MAX_BYTES: usize = 1_000_000;
/// S3: the largest icon.
pub const ICON_MAX_BYTES: usize = 1_000_000;
/// R1: how much of a robots.txt is read.
pub const ROBOTS_MAX_BYTES: usize = 512 << 10;
/// S3: the time for a whole page, icon or robots.txt request.
pub const SMALL_TIME_LIMIT: Duration = Duration::from_secs(15);
/// S3: the time to resolve a name, connect and finish the TLS handshake.
pub const CONNECT_TIME_LIMIT: Duration = Duration::from_secs(10);
/// S3: how long a server may say nothing.
pub const SILENCE_LIMIT: Duration = Duration::from_secs(20);
/// S3: the most redirects that one fetch follows.
pub const MAX_REDIRECTS: u8 = 10;
/// S3: the bytes of response bodies in memory at once.
pub const BODY_BUDGET_BYTES: usize = 256 << 20;

/// What an operator may set. Nothing here weakens a promise.
#[derive(Clone, Debug)]
pub struct Policy {
    /// Whether work starts when it falls due. If not, only commands cause requests.
    pub background: bool,
    /// Whether article pages are read for preview images.
    pub previews: bool,
    /// Whether the operator has turned full articles on (A2).
    pub full_text: bool,
    /// Without this, no hub is asked or heard.
    pub websub: Option<WebSub>,
    /// H1: hosts that may have more than one scheduled request in flight.
    pub host_concurrency: BTreeMap<HostKey, usize>,
    /// The most scheduled jobs at once. Each needs an open file. The default leaves room for
    /// work while 5,000 hosts hang.
    pub max_jobs: usize,
}

impl Policy {
    /// H1: how many scheduled requests `host` may have in flight.
    pub fn concurrency(&self, host: HostKey) -> usize {
        self.host_concurrency
            .get(&host)
            .map_or(1, |limit| *limit.max(&1))
    }
}

impl Default for Policy {
    fn default() -> Self {
        Policy {
            background: true,
            previews: true,
            full_text: false,
            websub: None,
            host_concurrency: BTreeMap::new(),
            max_jobs: 8192,
        }
    }
}
