//! The `subscriptions.csv` of Google Takeout. Its header is in the account's language, so the
//! columns are known by what they hold.

use super::file::Fault;
use super::{Importer, Subscription};
use crate::address::Address;
use crate::content::link::web_url;
use crate::content::text;

pub(super) fn read(importer: &mut Importer, table: &str) -> Result<(), Fault> {
    // A spreadsheet saves with the separator of its own language, which follows the first id.
    let separator = table.lines().take(8).find_map(|line| {
        let (id, rest) = line.trim_start_matches('"').split_at_checked(24)?;
        let rest = rest.trim_start_matches('"');
        let has_address = rest.contains("youtube.com/channel/");
        rest.bytes()
            .next()
            .filter(|_| is_channel(id) && has_address)
    });
    let mut rows = csv::ReaderBuilder::new()
        .delimiter(separator.ok_or(Fault::Unknown)?)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(table.as_bytes());
    let mut is_in_header = true;
    for (row, number) in rows.records().zip(1..) {
        let row = row.map_err(|error| Fault::Damaged(error.to_string()))?;
        let id = row.get(0).filter(|id| is_channel(id));
        let address = id.and_then(|id| {
            let feed = format!("https://www.youtube.com/feeds/videos.xml?channel_id={id}");
            Address::new(web_url(None, &feed)?).ok()
        });
        if let Some(address) = address {
            is_in_header = false;
            importer.subscribe(Subscription {
                title: row.get(2).and_then(text::line),
                site_url: row.get(1).and_then(|site| web_url(None, site)),
                ..Subscription::new(address)
            });
        } else if !is_in_header && row.iter().any(|field| !field.is_empty()) {
            let reason = "it does not start with a channel's id";
            importer
                .export
                .omissions
                .skip(format!("row {number}"), reason);
        }
    }
    importer.check_feeds()
}

fn is_channel(id: &str) -> bool {
    let is_legal = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_';
    id.len() == 24 && id.starts_with("UC") && id.bytes().all(is_legal)
}
