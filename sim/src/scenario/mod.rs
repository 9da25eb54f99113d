//! One run, as data: the web, its faults, and what readers and fate do to the bot.

mod generate;
mod rules;
mod shrink;
pub mod stories;
mod troubles;

use std::ops::Range;

pub use self::generate::Shape;
pub use self::rules::{Posts, Rule};
pub use self::shrink::shrink;
pub use self::troubles::{NODES, Trigger, Trouble, TroubleKind, Victim};
use crate::publisher::Fault;
use crate::time::{Millis, SECOND};
use crate::web::{Post, Web};

/// Every scenario has this many readers, numbered from 0.
pub const READERS: usize = 2;

/// How much longer a commit takes on a slow disk.
pub const SLOW_COMMIT: Millis = 3 * SECOND;

#[derive(Clone, Debug, Default)]
pub struct Scenario {
    /// Decides what the scenario leaves open: latencies, jitter and torn writes.
    pub seed: u64,
    pub web: Web,
    pub faults: Vec<Fault>,
    /// In order of time. One that comes while the bot is down waits for it.
    pub steps: Vec<(Millis, Step)>,
    /// When the bot's disk is slow.
    pub slow_disk: Vec<Range<Millis>>,
    /// In order of time. Only a cluster has these, and it has no stops or jumps of the clock.
    pub troubles: Vec<Trouble>,
    /// How long entries are kept, if not for good.
    pub retention: Option<Millis>,
    pub end: Millis,
}

#[derive(Clone, Debug)]
pub enum Step {
    Ask(UserAction),
    /// The reader notes the ids of up to three of a feed's entries.
    Browse {
        reader: usize,
        feed: usize,
    },
    Set {
        reader: usize,
        setting: Setting,
    },
    /// The reader wants the full article of an entry, by an id that any reader has noted.
    WantArticle {
        reader: usize,
        nth_latest: usize,
    },
    /// Sets or clears a mark, with an id that any reader has noted.
    Mark {
        reader: usize,
        nth_latest: usize,
        mark: Mark,
        on: bool,
    },
    /// Strikes once the bot has done `after` more small things, such as a write or a request.
    Stop {
        how: Stop,
        after: u32,
        downtime: Millis,
    },
    /// Sets the bot's wall clock forward or back.
    JumpClock(i64),
    RotateKey,
}

/// A change that a reader makes in the library alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    AddRule(Rule),
    /// With `undo`, the marks that it set go too.
    RemoveRule {
        rule: Rule,
        undo: bool,
    },
    /// The owner's switch for full articles.
    AllowArticles(bool),
    /// The reader's switch for the full articles of a feed.
    FeedArticles {
        feed: usize,
        on: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UserAction {
    /// With `by_page`, the reader types the address of the blog in place of its feed.
    Add {
        reader: usize,
        feed: usize,
        by_page: bool,
    },
    Import {
        reader: usize,
        feeds: Vec<usize>,
    },
    /// The reader imports the address of the blog in place of its feed.
    ImportPage {
        reader: usize,
        feed: usize,
    },
    Remove {
        reader: usize,
        feed: usize,
    },
    /// The reader's account is removed, and they get a new one. Reader 0 is the owner, who cannot.
    StartOver(usize),
    Retry(usize),
    RefreshAll,
    Vet(usize),
    Preview(usize),
    /// The operator replaces a host's pause and delay with these.
    Control {
        host: usize,
        paused: bool,
        delay: Millis,
    },
    /// What comes of [`Step::WantArticle`] if the library lets the reader ask, for this feed's sake.
    Article {
        post: Post,
        feed: usize,
    },
    /// One POST to the service on this site.
    Call {
        reader: usize,
        site: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Read,
    Starred,
    Labelled,
    /// Only a rule sets this one.
    Hidden,
}

impl Mark {
    pub const ALL: [Mark; 4] = [Mark::Read, Mark::Starred, Mark::Labelled, Mark::Hidden];

    /// Whether it saves an entry from retention, and from its feed being left.
    pub fn keeps(self) -> bool {
        matches!(self, Mark::Starred | Mark::Labelled)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Clean,
    Kill,
    /// Writes that were not synced are lost, or torn.
    PowerCut,
    /// Writes fail until the bot gives up.
    DiskError,
}

impl Step {
    pub const CLOCK_BACK: &str = "bot: wall clock set back";
    pub const CLOCK_FORWARD: &str = "bot: wall clock set forward";
    pub const ROTATION: &str = "bot: key rotated";
}

impl Stop {
    pub const ALL: [Stop; 4] = [Stop::Clean, Stop::Kill, Stop::PowerCut, Stop::DiskError];

    pub fn name(self) -> &'static str {
        match self {
            Stop::Clean => "bot: stopped",
            Stop::Kill => "bot: killed",
            Stop::PowerCut => "bot: power cut",
            Stop::DiskError => "bot: disk error",
        }
    }
}

impl UserAction {
    /// The feeds that it names.
    pub fn feeds(&self) -> &[usize] {
        match self {
            UserAction::Add { feed, .. }
            | UserAction::ImportPage { feed, .. }
            | UserAction::Remove { feed, .. }
            | UserAction::Retry(feed)
            | UserAction::Vet(feed)
            | UserAction::Preview(feed) => std::slice::from_ref(feed),
            UserAction::Import { feeds, .. } => feeds,
            UserAction::RefreshAll
            | UserAction::StartOver(_)
            | UserAction::Control { .. }
            | UserAction::Article { .. }
            | UserAction::Call { .. } => &[],
        }
    }

    /// The reader whom it unsubscribes.
    pub fn leaver(&self) -> Option<usize> {
        match self {
            UserAction::Remove { reader, .. } | UserAction::StartOver(reader) => Some(*reader),
            _ => None,
        }
    }

    /// The reader whom it subscribes.
    pub fn joiner(&self) -> Option<usize> {
        match self {
            UserAction::Add { reader, .. }
            | UserAction::ImportPage { reader, .. }
            | UserAction::Import { reader, .. } => Some(*reader),
            _ => None,
        }
    }
}
