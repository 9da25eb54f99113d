//! Every check, with the rule that it belongs to.

macro_rules! checks {
    ($($rule:ident $name:ident: $promise:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Check {
            $($name,)*
        }

        impl Check {
            pub const ALL: &[Check] = &[$(Check::$name,)*];

            /// The rule's id in `docs/bot.md`.
            pub fn rule(self) -> &'static str {
                match self {
                    $(Check::$name => stringify!($rule),)*
                }
            }

            pub fn promise(self) -> &'static str {
                match self {
                    $(Check::$name => $promise,)*
                }
            }
        }
    };
}

checks! {
    I1 UserAgent: "every request names the bot, and has no Referer",
    I1 CookieKept: "a cookie goes only to the host that set it, and only in a chain of redirects",
    I1 CookieReturned: "a redirect's cookie comes back for the rest of its chain",
    I2 Signature: "every request has a fresh signature that holds",
    I3 KeyPublished: "the key in use is in every copy of the directory that is under a day old",
    I4 Source: "a request leaves from the addresses of its lane",
    I5 NothingElse: "only feeds, pages, icons, robots.txt and readers' services are requested",
    I5 LinkOnce: "a feed that a page leads to is tried once for each reading of the page",
    I5 ImportedPage: "an imported page is read only until its feed works, and 15 minutes apart",
    F1 Subscribed: "a feed is refreshed only while it has a subscriber",
    F1 PageWanted: "a page is fetched only while a feed that links to it has a subscriber",
    F2 Validators: "a refresh sends the validators that came with the stored entries",
    F3 Interval: "a healthy feed is left alone for 15 minutes",
    F3 Freshness: "max-age, Expires and ttl lengthen the wait",
    F3 RegularMet: "a post at a regular time is met within half an hour, or an hour after a long silence",
    F3 BusyMet: "a feed that keeps its pace is met before an entry drops out",
    F3 SilentSpared: "a feed that has been silent for a year gets at most 4 requests a day",
    F3 OnTime: "a feed is fetched once it is due and its host is free",
    F4 Backoff: "each failure doubles the wait",
    F5 RetryAfter: "nothing asks for a feed before its Retry-After is over",
    F6 Address: "only a permanent chain that ends in a feed changes the address",
    F6 MoveUnconditional: "a permanent redirect is followed without validators",
    F6 IdLeads: "an id that was handed out leads to the surviving entry",
    F7 Gone: "a feed that is gone is tried once in 30 days",
    F8 StoredOnce: "an entry is shown once, to the subscribers of a feed that had it",
    F8 NothingLost: "an entry that was delivered or shown stays",
    F8 MarksKept: "an entry has the marks that its reader or their rules gave it, and no others",
    F8 RulesKept: "an account has the rules that its reader made, and no others",
    F8 NeverFlickers: "an entry is not shown before the rules have seen it, nor withheld after",
    F8 UnreadOnce: "an article in several of a reader's feeds is unread once, and is read in all at once",
    F8 ListsAgree: "unread counts and the lists of stars and labels agree with the entries",
    F9 FirstAdd: "an add sends one check, and none if the feed has a subscriber and has been read",
    F9 Subscription: "a subscription lasts from its acknowledgement until its removal",
    F10 AskedRarely: "readers cause at most one refresh of a feed in 15 minutes",
    F10 StateShown: "subscribers see whether a feed is well, failing or gone",
    F11 CatchesUp: "a host that the bot's own outage kept it from is tried again within half an hour",
    P1 PageOnce: "a page that was read is not requested again",
    P1 PageOnTime: "a page is fetched or retried once it is due and its host is free",
    P1 PreviewStored: "the preview image of a page that was read is shown",
    P2 PageCutOff: "at most 1 MB of a page is read",
    P3 PageRemembered: "a page's permanent failure is remembered for 30 days",
    P4 PageRetry: "a page is retried after 30 seconds, 1 minute and 2 minutes",
    P4 PageRest: "after four attempts a page rests for an hour, doubling",
    P5 PageThrottled: "after a 429 or 503 a page rests as asked, or for 7 days",
    P6 PageRedelivered: "a rested page waits until a refresh delivers its entry again",
    P7 PageQueued: "a page is among the newest 50 of a refresh in the last 7 days",
    P8 PagesSampled: "after 10 pages in a row without an image, one in 20 is tried",
    A1 ArticleOnce: "a page that was read for its article is not requested again",
    A1 ArticleOnTime: "a page whose article a reader asks for is fetched once its host is free",
    A2 ArticleWanted: "a page that no preview needs is requested only for an article, while those are on",
    C1 IconOrder: "an icon is requested only when the better ones have failed",
    C1 IconSought: "the icon of a feed that has been read is looked for",
    C2 IconObeys: "scheduled icons obey Disallow",
    C3 IconRecheck: "an icon is checked after 30 days, a miss after 7",
    C3 IconConditional: "a stored icon is checked conditionally",
    R1 RobotsRead: "robots.txt has been read in the last 24 hours",
    R1 RobotsKept: "robots.txt is not read again while it is fresh",
    R2 Disallow: "pages obey Disallow",
    R3 Blocked: "feeds obey a group that names the bot",
    R4 CrawlDelay: "scheduled requests wait for the crawl-delay",
    R5 RobotsFailed: "a robots.txt that failed is read again after an hour",
    R6 HopObeys: "a redirect obeys the robots.txt of its own origin",
    H1 OneInFlight: "the scheduled lane has one request in flight per host",
    H2 PageSpacing: "page requests to a host are a second apart",
    H3 Hold: "a 429, a 503 with Retry-After or a used-up limit holds the host's other scheduled requests",
    H5 Survives: "the bot restarts after any stop, answers what it is asked, and never panics",
    H6 PaceLearnt: "a host that allows one request in a fixed time refuses under one in ten",
    H7 Paused: "a paused host gets no request, in any lane",
    H7 Slowed: "every lane waits for the operator's delay",
    H8 Resent: "a request that was turned away is sent once more, on a connection that takes it",
    D1 PreviewOnce: "a preview fetches only what is not stored, once in 15 minutes",
    D2 Vetted: "a feed enters the catalogue after one fetch in the admin lane",
    O1 CallAsked: "a call is one request, to the service that its reader named",
    O1 CallAlone: "a service has one call in flight",
    O1 CallRate: "a reader's calls come five a second at most",
    O1 CallWaits: "a call waits for its service's Retry-After, and its host's hold",
    S1 Public: "no connection goes to a private address or past a bad certificate",
    S2 Credentials: "credentials go to their own origin, and nowhere else",
    S2 OwnEntries: "a reader opens and marks only their own entries, and the catalogue's",
    S3 TimeLimit: "a slow or silent server is left in time",
    S3 Redirects: "at most 10 redirects are followed",
}

impl Check {
    /// Whether it needs requests that crossed a network, which the leap mode has not.
    pub fn needs_wire(self) -> bool {
        use Check::{KeyPublished, PageCutOff, Signature, TimeLimit, UserAgent};
        matches!(
            self,
            UserAgent | Signature | KeyPublished | PageCutOff | TimeLimit
        )
    }
}
