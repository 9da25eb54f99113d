//! The report of an import, of whatever kind.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use crate::app::ImportReport;

#[derive(Serialize, ToSchema)]
pub struct Imported {
    pub added: u64,
    /// Subscribed before, and left as they were.
    already: u64,
    skipped: Vec<Skipped>,
    /// The file ends early, so feeds may be missing.
    cut_short: bool,
    /// The file is not all in the encoding that it states, so names may hold `�`.
    garbled: bool,
    /// How many were skipped, of which `skipped` lists the first 10,000.
    skipped_count: u64,
    /// Of the feeds that were added.
    paused: u64,
    entries: ImportedEntries,
    rules: u64,
    searches: u64,
    /// The settings that SereneReader lacks, each with how often it was met.
    lacking: BTreeMap<String, u64>,
    /// Feeds that ask for full articles, while those are off on this server.
    full_text_waiting: u64,
}

#[derive(Serialize, ToSchema)]
struct ImportedEntries {
    added: u64,
    starred: u64,
    unread: u64,
    labelled: u64,
    /// Imported before, and left as they were.
    already: u64,
    /// They have no star or label, and show once their feed is subscribed to.
    waiting: u64,
}

#[derive(Serialize, ToSchema)]
struct Skipped {
    /// Where to find it in the file.
    what: String,
    reason: String,
}

impl From<ImportReport> for Imported {
    fn from(report: ImportReport) -> Imported {
        let (omissions, entries) = (report.omissions, report.entries);
        let skipped = omissions.skipped.into_iter().map(|skipped| Skipped {
            what: skipped.what,
            reason: skipped.reason,
        });
        Imported {
            added: report.added,
            already: report.already,
            skipped: skipped.collect(),
            cut_short: omissions.cut_short,
            garbled: omissions.garbled,
            skipped_count: omissions.skipped_count,
            paused: report.paused,
            entries: ImportedEntries {
                added: entries.entries,
                starred: entries.starred,
                unread: entries.unread,
                labelled: entries.labelled,
                already: entries.already,
                waiting: entries.waiting,
            },
            rules: report.rules,
            searches: report.searches,
            lacking: omissions.lacking,
            full_text_waiting: report.full_text_waiting,
        }
    }
}
