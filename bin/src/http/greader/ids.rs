//! The protocol's names for entries, feeds, folders and states.

use crate::app::EntryId;
use serene_core::bot::records::FeedId;

use crate::http::api::problem::{Problem, Result};

const ITEM_PREFIX: &str = "tag:google.com,2005:reader/item/";

pub const READING_LIST: &str = "user/-/state/com.google/reading-list";
pub const READ: &str = "user/-/state/com.google/read";
pub const STARRED: &str = "user/-/state/com.google/starred";

/// A set of entries, which also serves as a tag on one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stream {
    All,
    Read,
    Unread,
    Starred,
    Folder(String),
    /// By id or address.
    Feed(String),
    /// A state that we do not keep, such as "liked" or "shared". No entry has it.
    Unkept,
}

impl Stream {
    pub fn parse(text: &str) -> Result<Stream> {
        if let Some(feed) = text.strip_prefix("feed/") {
            return Ok(Stream::Feed(feed.to_owned()));
        }
        // The user may be `-`, an id or a name. It always means the caller.
        let own = text
            .strip_prefix("user/")
            .and_then(|rest| rest.split_once('/'));
        let tag = own.map_or(text, |(_user, tag)| tag);
        if let Some(name) = tag
            .strip_prefix("label/")
            .filter(|name| !name.trim().is_empty())
        {
            return Ok(Stream::Folder(name.to_owned()));
        }
        Ok(match tag.strip_prefix("state/com.google/").unwrap_or(tag) {
            "reading-list" => Stream::All,
            "read" => Stream::Read,
            "unread" | "kept-unread" | "fresh" => Stream::Unread,
            "starred" => Stream::Starred,
            _ if tag.starts_with("state/") => Stream::Unkept,
            _ => {
                return Err(Problem::bad_request(format!(
                    "a stream or tag looks like feed/1, user/-/label/News or {STARRED}"
                )));
            }
        })
    }
}

pub fn parse_folder(text: &str) -> Result<String> {
    match Stream::parse(text) {
        Ok(Stream::Folder(name)) => Ok(name),
        _ => Err(Problem::bad_request(
            "a folder looks like user/-/label/News",
        )),
    }
}

/// The id or address in a feed's name.
pub fn parse_feed(text: &str) -> Result<String> {
    match Stream::parse(text) {
        Ok(Stream::Feed(feed)) => Ok(feed),
        _ => Err(Problem::bad_request(
            "a feed looks like feed/1, or feed/ and its address",
        )),
    }
}

/// The long form is hexadecimal and the short one decimal. Some apps drop the long form's prefix,
/// and then its 16 digits give it away; others drop its leading zeros.
pub fn parse_item(text: &str) -> Result<EntryId> {
    let id = match text.strip_prefix(ITEM_PREFIX) {
        Some(digits) => u64::from_str_radix(digits, 16),
        None if text.len() == 16 => u64::from_str_radix(text, 16),
        None => text.parse(),
    };
    id.map(EntryId).map_err(|_| {
        Problem::bad_request(format!("an item id looks like 42 or {}", item(EntryId(42))))
    })
}

pub fn item(id: EntryId) -> String {
    format!("{ITEM_PREFIX}{:016x}", id.0)
}

pub fn feed(id: FeedId) -> String {
    format!("feed/{id}")
}

pub fn folder(name: &str) -> String {
    format!("user/-/label/{name}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_an_item_id_names_the_same_entry() {
        let unpadded = format!("{ITEM_PREFIX}120");
        for form in [&item(EntryId(288)), &unpadded, "0000000000000120", "288"] {
            assert_eq!(parse_item(form).unwrap(), EntryId(288), "{form}");
        }
    }

    #[test]
    fn a_folder_may_have_any_name() {
        for name in [
            "Science / Oceans",
            "starred",
            "state/com.google/read",
            "feed/1",
        ] {
            assert_eq!(parse_folder(&folder(name)).unwrap(), name);
        }
    }
}
