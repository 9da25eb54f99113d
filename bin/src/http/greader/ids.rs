//! The protocol's names for entries, feeds, folders and states.

use crate::app::EntryId;
use serene_core::bot::records::FeedId;

use crate::http::api::problem::{Problem, Result};

const ITEM_PREFIX: &str = "tag:google.com,2005:reader/item/";
/// Added to an entry's id. Readrops matches its ids only if they have 16 decimal digits.
const ITEM_OFFSET: u64 = 10_u64.pow(15);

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
    /// A folder, or else a label on entries: the protocol has one name for both.
    Tag(String),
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
            return Ok(Stream::Tag(name.to_owned()));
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

pub fn parse_tag(text: &str) -> Result<String> {
    match Stream::parse(text) {
        Ok(Stream::Tag(name)) => Ok(name),
        _ => Err(Problem::bad_request(
            "a folder or label looks like user/-/label/News",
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
/// and then its leading zeros or its letters give it away; others drop those zeros.
pub fn parse_item(text: &str) -> Result<EntryId> {
    let hex = |digits| u64::from_str_radix(digits, 16);
    let number = match text.strip_prefix(ITEM_PREFIX) {
        Some(digits) => hex(digits),
        None if text.len() == 16 && text.starts_with('0') => hex(text),
        None => text
            .parse()
            .or_else(|error| hex(text).ok().filter(|&id| id > ITEM_OFFSET).ok_or(error)),
    };
    let number = number.map_err(|_| {
        Problem::bad_request(format!("an item id looks like 42 or {}", long_form(42)))
    })?;
    Ok(EntryId(number.checked_sub(ITEM_OFFSET).unwrap_or(number)))
}

/// An entry's number in this protocol. Those up to `last_plain` were given to apps without the
/// offset, and apps would take another number for another entry.
pub fn item(id: EntryId, last_plain: EntryId) -> u64 {
    if id <= last_plain {
        id.0
    } else {
        id.0 + ITEM_OFFSET
    }
}

pub fn long_form(number: u64) -> String {
    format!("{ITEM_PREFIX}{number:016x}")
}

pub fn feed(id: FeedId) -> String {
    format!("feed/{id}")
}

pub fn tag(name: &str) -> String {
    format!("user/-/label/{name}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_an_item_id_names_the_same_entry() {
        for last_plain in [0, 288].map(EntryId) {
            let number = item(EntryId(288), last_plain);
            let unpadded = format!("{ITEM_PREFIX}{number:x}");
            for form in [
                long_form(number),
                unpadded,
                format!("{number:016x}"),
                number.to_string(),
            ] {
                assert_eq!(parse_item(&form).unwrap(), EntryId(288), "{form}");
            }
        }
    }

    #[test]
    fn only_an_id_that_no_app_holds_yet_has_sixteen_digits() {
        assert_eq!(
            [7, 8].map(|id| item(EntryId(id), EntryId(7))),
            [7, 1_000_000_000_000_008]
        );
    }

    #[test]
    fn a_folder_may_have_any_name() {
        for name in [
            "Science / Oceans",
            "starred",
            "state/com.google/read",
            "feed/1",
        ] {
            assert_eq!(parse_tag(&tag(name)).unwrap(), name);
        }
    }
}
