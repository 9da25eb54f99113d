//! What Miniflux's API answers: entries, feeds and the account.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;
use std::sync::LazyLock;

use base64::prelude::{BASE64_URL_SAFE, Engine};
use regex::{Captures, Regex};
use serde_json::Value;
use url::Url;

use super::fields::Fields;
use super::file::{ExportError, Fault};
use super::{Export, FilterKind, Importer, Item, Origin, Scope, Subscription, outlines};
use crate::address::Address;
use crate::content::Entry;
use crate::content::link::web_url;
use crate::time::Wall;

/// The fields of a feed that are settings, with their names in Miniflux's OPML.
const SETTINGS: [(&str, &str); 20] = [
    ("disabled", "disabled"),
    ("crawler", "crawler"),
    ("hide_globally", "hideGlobally"),
    ("category/hide_globally", "hideGlobally"),
    ("blocklist_rules", "blocklistRules"),
    ("keeplist_rules", "keeplistRules"),
    ("block_filter_entry_rules", "blockFilterEntryRules"),
    ("keep_filter_entry_rules", "keepFilterEntryRules"),
    ("scraper_rules", "scraperRules"),
    ("rewrite_rules", "rewriteRules"),
    ("urlrewrite_rules", "urlRewriteRules"),
    ("user_agent", "userAgent"),
    ("cookie", "cookie"),
    ("proxy_url", "proxyURL"),
    ("webhook_url", "webhookURL"),
    ("fetch_via_proxy", "fetchViaProxy"),
    ("ignore_http_cache", "ignoreHTTPCache"),
    (
        "allow_self_signed_certificates",
        "allowSelfSignedCertificates",
    ),
    ("disable_http2", "disableHTTP2"),
    ("ignore_entry_updates", "ignoreEntryUpdates"),
];

/// What can be used only once every file has been read.
#[derive(Default)]
pub(super) struct Notes {
    /// By each feed's address without a password, which is all that the OPML has.
    feeds: BTreeMap<Address, FeedNotes>,
    /// The entries of the document that is being read.
    page: MinifluxPage,
    last_page: MinifluxPage,
    /// The ids of all entries, in any file.
    seen: BTreeSet<i64>,
    /// The length of the longest list that had unread entries and was not a list of stars.
    unread_list: Option<u64>,
    /// How many entries the pages of such lists held.
    listed: u64,
}

struct FeedNotes {
    with_password: Option<Address>,
    /// When Miniflux last fetched it, unless that failed.
    checked: Option<Wall>,
}

/// What one answer of `/v1/entries` held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MinifluxPage {
    pub entries: u64,
    /// How many the list has from this page on.
    pub total: u64,
    /// The greatest id, after which the next page starts.
    pub last_id: i64,
    has_plain_unread: bool,
}

impl Importer {
    /// Reads one answer of a running Miniflux.
    pub fn read_miniflux(
        &mut self,
        path: &str,
        answer: &[u8],
    ) -> Result<MinifluxPage, ExportError> {
        self.read(path, Cursor::new(answer))?;
        Ok(self.miniflux.last_page)
    }

    /// Says that every unread entry of Miniflux has been read, though there may have been none.
    pub fn have_all_unread(&mut self) {
        self.miniflux.unread_list = Some(0);
    }
}

pub(super) fn entry(importer: &mut Importer, record: &Value) -> Result<(), Fault> {
    let (status, starred) = (
        record.string("status"),
        record.flag("starred") == Some(true),
    );
    let (notes, id) = (
        &mut importer.miniflux,
        record.number("id").unwrap_or_default(),
    );
    notes.page.entries += 1;
    notes.page.last_id = notes.page.last_id.max(id);
    notes.page.has_plain_unread |= status == Some("unread") && !starred;
    // An unread star is in two lists.
    if id > 0 && !notes.seen.insert(id) || status == Some("removed") && !starred {
        importer.recognised += 1;
        return Ok(());
    }
    let origin = importer.origin(Origin {
        address: record.address("feed/feed_url"),
        site_url: record.url("feed/site_url"),
        title: record.line("feed/title"),
        ..Origin::default()
    })?;
    importer.miniflux.note(record.at("feed"));
    let enclosures = record.list("enclosures").iter().filter_map(|file| {
        let mut file = file.enclosure("url", "mime_type", "size")?;
        file.url = web_url(None, &unproxied(file.url.as_str()))?;
        Some(file)
    });
    let item = Item {
        origin,
        entry: Entry {
            url: record.url("url"),
            title: record.line("title"),
            author: record.line("author"),
            published: record.date("published_at"),
            enclosures: enclosures.collect(),
            categories: record.lines("tags"),
            comments: record.url("comments_url"),
            ..Entry::default()
        },
        id_hash: record.string("hash").and_then(digest),
        read: status.map(|status| status != "unread"),
        starred,
        ..Item::default()
    };
    importer.keep(
        item,
        &unproxied(record.string("content").unwrap_or_default()),
    )
}

pub(super) fn feed(importer: &mut Importer, record: &Value) {
    let Some(address) = record.address("feed_url") else {
        importer.recognised += 1;
        let what = record.line("title").unwrap_or_else(|| "a feed".into());
        return (importer.export.omissions).skip(what, "it has no http or https address");
    };
    importer.miniflux.note(record);
    let index = importer.subscribe(Subscription {
        title: record.line("title"),
        folder: record.line("category/title"),
        site_url: record.url("site_url"),
        ..Subscription::new(address)
    });
    for (field, name) in SETTINGS {
        let flag = record
            .at(field)
            .as_bool()
            .map(|on| if on { "true" } else { "false" });
        if let Some(value) = flag.or(record.string(field)) {
            outlines::set(importer, &Scope::Feed(index), name, value);
        }
    }
}

/// `head` has the fields of a document that are not its entries.
pub(super) fn end_of_document(importer: &mut Importer, head: &Value) {
    for (field, kind) in [
        ("block_filter_entry_rules", FilterKind::BlockLines),
        ("keep_filter_entry_rules", FilterKind::KeepLines),
    ] {
        if let Some(lines) = head[field].as_str() {
            importer.recognised += 1;
            importer.filter(Scope::Account, kind, lines);
        }
    }
    let notes = &mut importer.miniflux;
    notes.page.total = head["total"].as_u64().unwrap_or_default();
    notes.last_page = std::mem::take(&mut notes.page);
    if let (true, Some(total)) = (notes.last_page.has_plain_unread, head["total"].as_u64()) {
        notes.unread_list = notes.unread_list.max(Some(total));
        notes.listed += notes.last_page.entries;
    }
}

impl Notes {
    fn note(&mut self, feed: &Value) {
        let Some(address) = feed.address("feed_url") else {
            return;
        };
        let with_password = || {
            let (name, password) = (feed.string("username")?, feed.string("password"));
            address.with_credentials(Some(name), password).ok()
        };
        let is_sound = feed.number("parsing_error_count").unwrap_or(0) == 0;
        self.feeds
            .entry(address.clone())
            .or_insert_with(|| FeedNotes {
                with_password: with_password(),
                checked: feed.date("checked_at").filter(|_| is_sound),
            });
    }

    /// Miniflux forgets what was read, so its read state is "these are unread, and all else that
    /// it had fetched is read". That holds only if the list of unread entries came whole.
    pub fn settle(&self, export: &mut Export) {
        let has_all_unread = self.unread_list.is_some_and(|total| self.listed >= total);
        if self.unread_list.is_some() && !has_all_unread {
            let reason = "the files hold only a part of it; save its other pages too";
            export.omissions.skip("the rest of Miniflux's list", reason);
        }
        let earliest = self.feeds.values().filter_map(|feed| feed.checked).min();
        let read_before = |address: &Address| match self.feeds.get(address) {
            _ if !has_all_unread => None,
            Some(feed) => feed.checked,
            None => earliest,
        };
        for origin in &mut export.origins {
            origin.read_before = origin.address.as_ref().and_then(read_before);
        }
        for feed in &mut export.feeds {
            feed.read_before = read_before(&feed.address);
            let notes = self.feeds.get(&feed.address);
            if let Some(address) = notes.and_then(|notes| notes.with_password.clone()) {
                feed.address = address;
            }
        }
    }
}

pub(super) fn digest(hex: &str) -> Option<[u8; 32]> {
    let half = |digits| u128::from_str_radix(digits, 16).ok().map(u128::to_be_bytes);
    let (high, low) = hex.split_at_checked(32).filter(|_| hex.len() == 64)?;
    [half(high)?, half(low)?].concat().try_into().ok()
}

/// With the publisher's addresses in place of those of the old server's media proxy.
fn unproxied(text: &str) -> Cow<'_, str> {
    static PROXIED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"[^\s"'<>=,]*/proxy/[A-Za-z0-9_=-]{43,44}/([A-Za-z0-9_-]+=*)"#)
            .expect("it is a sound expression")
    });
    if !text.contains("/proxy/") {
        return text.into();
    }
    PROXIED.replace_all(text, |found: &Captures<'_>| {
        let original = || -> Option<Url> {
            web_url(
                None,
                str::from_utf8(&BASE64_URL_SAFE.decode(&found[1]).ok()?).ok()?,
            )
        };
        original().map_or_else(|| found[0].to_owned(), String::from)
    })
}
