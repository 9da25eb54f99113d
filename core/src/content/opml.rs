//! Subscription lists, in and out.

use url::Url;

use crate::address::{Address, BadAddress};

/// One feed of a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outline {
    pub address: Address,
    pub title: Option<String>,
    /// Nested folders are joined, as in `Science / Oceans`.
    pub folder: Option<String>,
    pub site_url: Option<Url>,
}

/// What a file holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct List {
    /// In document order, each address once.
    pub feeds: Vec<Outline>,
    pub skipped: Vec<Skipped>,
    /// False if the file was cut short, so that feeds may be missing.
    pub complete: bool,
}

/// An outline that gave no subscription.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    pub line: usize,
    pub title: Option<String>,
    pub reason: SkipReason,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SkipReason {
    #[error(transparent)]
    Address(BadAddress),
    #[error("it names a site but no feed")]
    NoFeed,
    #[error("the same feed is listed earlier in the file")]
    Repeated,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OpmlError {
    #[error("this is not an OPML file; export your subscriptions as OPML and import that")]
    NotOpml,
    #[error("this is a feed, not an OPML list of feeds; add it by its address instead")]
    Feed,
    #[error(
        "the outlines are nested deeper than the limit of {}",
        crate::policy::FEED_MAX_DEPTH
    )]
    TooDeep,
}

/// Reads a list as tolerantly as a feed is read.
pub fn read(_file: &[u8]) -> Result<List, OpmlError> {
    todo!()
}

/// An OPML 2.0 document that [`read`] gives back with the same titles and folders.
pub fn write(_title: &str, _feeds: &[Outline]) -> String {
    todo!()
}
