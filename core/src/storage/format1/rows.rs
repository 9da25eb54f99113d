//! The rows of format 1, which were serialised by position with postcard. These never change.
//!
//! Most are converted by the names of their fields and variants, so those names are today's.

use std::time::Duration;

use roaring::RoaringBitmap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::bot::records::{FeedId, HostKey, UrlKey};
use crate::library::{AccountId, EntryId};
use crate::storage::table::unreadable;
use crate::storage::{Result, StoreError};
use crate::time::{Now, Time, Wall};

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(unreadable)
}

/// Fills today's type from the fields of the same names. Others take their defaults.
pub fn convert<New: DeserializeOwned>(old: &impl Serialize) -> Result<New> {
    let named = rmp_serde::to_vec_named(old).map_err(|_| StoreError::Bug)?;
    rmp_serde::from_slice(&named).map_err(unreadable)
}

macro_rules! rows {
    ($($row:item)*) => {$(#[derive(Serialize, Deserialize)] $row)*};
}

rows! {
    pub struct State {
        pub database: u64,
        pub now: Now,
        pub last_entry: EntryId,
        pub entries: u64,
        pub last_edit: u64,
        pub trimmed_edit: u64,
        pub last_account: u64,
        pub last_credential: u64,
        pub setup_token: Option<[u8; 32]>,
        pub last_housekeeping: Time,
    }

    pub struct Feed {
        slot: Slot,
        address: String,
        title: Option<String>,
        site_url: Option<String>,
        icon: FeedIcon,
        subscribers: Vec<AccountId>,
        pub category: Option<String>,
        validators: Validators,
        interval: Duration,
        ttl: Option<Duration>,
        failures: u32,
        last_error: Option<String>,
        next_fetch: Time,
        reason: Reason,
        retry_after: Option<Time>,
        last_success: Option<Time>,
        last_asked: Option<Time>,
        preview_expires: Option<Time>,
        redirects: Option<Redirects>,
        merged_into: Option<FeedId>,
        history: Vec<Attempt>,
    }
    struct Slot { host: HostKey, due: Option<Time>, state: FeedState, subscribed: bool, icon_host: Option<HostKey> }
    #[serde(rename_all = "lowercase")]
    enum FeedState { New, Ok, Failing, Blocked, Gone }
    struct FeedIcon { declared: Option<String>, shown: Option<UrlKey>, search_after: Time }
    struct Validators { etag: Option<Vec<u8>>, last_modified: Option<Vec<u8>>, body_hash: u64, gzip_blind: bool }
    struct Redirects { url: String, hops: u8, permanent: bool }
    enum Reason {
        Imported, Schedule, Freshness, Backoff, RetryAfter, Gone, Blocked, Asked, AskedLately,
        Redirected, NoSubscriber, CrawlDelay, Hold, HostBusy, Resources, PageQueued, PageRetry,
        PageRest, PageThrottled, PageFailed, PageDisallowed, PageDropped, PageDone, PreviewsOff,
        IconKept, IconMissing,
    }
    struct Attempt { at: Wall, lane: Lane, millis: u32, outcome: Outcome }
    enum Lane { Scheduled, FirstAdd, Admin }
    enum Outcome {
        Entries(u32), NotModified, Image, NoImage, Status(u16), Failed(FailureKind), NotAFeed,
        Disallowed, Interrupted,
    }
    enum FailureKind { Refused, Dns, Connect, Certificate, Timeout, Broken, TooLarge, Redirect, Local }

    pub struct Address { feed: Option<FeedId>, retry_after: Option<Time> }
    pub struct Host { last_request: Option<Time>, last_page: Option<Time>, holds: Vec<Hold> }
    struct Hold { until: Time, page: Option<UrlKey> }
    pub struct Robots { expires: Time, rules: Rules, in_force: bool }
    struct Rules { names_us: bool, rules: String, delay_millis: Option<u64> }
    pub struct Page { url: String, state: PageState, rests: u8, history: Vec<Attempt> }
    enum PageState {
        Queued { due: Time, failures: u8, throttle: Option<Throttle>, redirects: Option<Redirects> },
        Resting { until: Time, reason: Reason },
        Done { image: Option<String> },
    }
    struct Throttle { retry_after: Option<Duration> }
    pub struct Icon {
        url: String,
        found: bool,
        next_check: Time,
        validators: Validators,
        redirects: Option<Redirects>,
        history: Vec<Attempt>,
    }
    pub struct Intent { subject: Subject, host: HostKey, lane: Lane, at: Time }
    enum Subject { Feed(FeedId), Page(UrlKey), Icon(UrlKey), Candidate }

    pub struct Account { name: String, password: Option<String>, created: Wall }
    pub struct Credential { kind: CredentialKind, hash: [u8; 32], label: String, created: Now, last_used: Option<Now> }
    enum CredentialKind { Session, Token }

    pub struct Subscription { pub settings: Settings, pub own: Holding, pub inherited: Vec<Holding> }
    pub struct Settings { title: Option<String>, folder: Option<String> }
    pub struct Holding { pub feed: FeedId, pub hidden: RoaringBitmap, pub read: RoaringBitmap }
    pub struct Stars { pub starred: RoaringBitmap, pub ever: RoaringBitmap }

    pub struct Shelf {
        pub revision: u64,
        pub len: u32,
        pub live: RoaringBitmap,
        pub foreign: RoaringBitmap,
        pub spans: Vec<Span>,
        pub last_arrival: Option<Wall>,
        subscribers: Vec<AccountId>,
        starred_by: Vec<AccountId>,
        pub merged_into: Option<FeedId>,
    }
    pub struct Span { earliest: Wall, latest: Wall, last_id: EntryId }
    pub struct Line { pub id: EntryId, pub date: Wall, pub page: Option<u32> }
    pub struct Identity { pub key: [u8; 16], pub whole: u64, pub traits: [u32; 4], pub rank: u32 }
    pub struct PackHead { pub feed: FeedId, pub first_place: u32, pub count: u32, pub arrived: Now, pub bytes: usize }
    pub struct Body {
        pub url: Option<url::Url>,
        pub title: Option<String>,
        pub author: Option<String>,
        pub published: Option<Wall>,
        pub updated: Option<Wall>,
        pub image: Option<url::Url>,
        pub enclosures: Vec<Enclosure>,
        pub language: Option<String>,
        pub content: Content,
    }
    pub struct Enclosure { url: String, r#type: Option<String>, length: Option<u64> }
    pub struct Content { base: String, html: String }
    pub struct Edited { at: Time, ids: Vec<EntryId> }
}
