//! The `subscriptions.csv` of Google Takeout. Its header is in the account's language, so the
//! columns are known by what they hold.

use super::file::Fault;
use super::{Importer, Subscription};
use crate::address::Address;
use crate::content::link::web_url;
use crate::content::text;

/// The first channel is among this many rows.
const HEAD_ROWS: usize = 8;

pub(super) fn read(importer: &mut Importer, table: &str) -> Result<(), Fault> {
    let rows = |separator| {
        csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(table.as_bytes())
            .into_records()
    };
    // A spreadsheet saves with the separator of its own language.
    let fits = |separator: &u8| {
        rows(*separator)
            .take(HEAD_ROWS)
            .flatten()
            .any(|row| channel(&row).is_some())
    };
    let separator = b",;\t|".iter().copied().find(fits).ok_or(Fault::Unknown)?;
    let mut is_in_header = true;
    for (row, number) in rows(separator).zip(1..) {
        let row = row.map_err(|error| Fault::Damaged(error.to_string()))?;
        if let Some(feed) = channel(&row) {
            is_in_header = false;
            importer.subscribe(feed);
        } else if !is_in_header && row.iter().any(|field| !field.is_empty()) {
            let reason = "it lacks a channel's id or address";
            (importer.export.omissions).skip(format!("row {number}"), reason);
        }
    }
    importer.check_feeds()
}

/// Takeout's other tables have channels' ids too, but not their addresses.
fn channel(row: &csv::StringRecord) -> Option<Subscription> {
    let id = row.iter().find(|field| is_channel(field))?;
    let site = row
        .iter()
        .find(|field| field.contains("youtube.com/channel/"))?;
    let feed = format!("https://www.youtube.com/feeds/videos.xml?channel_id={id}");
    let mut others = row.iter().filter(|field| ![id, site].contains(field));
    Some(Subscription {
        title: others.find_map(text::line),
        site_url: web_url(None, site),
        ..Subscription::new(Address::new(web_url(None, &feed)?).ok()?)
    })
}

fn is_channel(id: &str) -> bool {
    let is_legal = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_';
    id.len() == 24 && id.starts_with("UC") && id.bytes().all(is_legal)
}
