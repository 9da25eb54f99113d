//! Asking after the bot, and looking after the install.

use std::io::Write;

use serene_core::command::{Explanation, Pass, PassReport};
use serene_core::reason::Attempt;
use serene_core::records::{AccountId, FeedId};

use super::{Result, Service, Status};
use crate::store::{BackupReport, CheckReport};

impl Service {
    /// Explains one of the account's feeds or the catalogue's, by id or address, or a page or
    /// icon of theirs, by address.
    pub async fn why(&self, account: AccountId, target: &str) -> Result<Explanation> {
        todo!()
    }

    /// Explains anything that the bot knows, whoever subscribes to it. For the command line.
    pub async fn why_any(&self, by: AccountId, target: &str) -> Result<Explanation> {
        todo!()
    }

    /// F10: asks for a feed now. Gives the attempt, and how it failed if it did.
    pub async fn retry(
        &self,
        account: AccountId,
        feed: FeedId,
    ) -> Result<(Attempt, Option<String>)> {
        todo!()
    }

    /// One pass over what is due, then the housekeeping if there has been none for a day.
    /// [`Service::status`] shows its progress.
    pub async fn refresh(&self, by: AccountId, pass: Pass) -> Result<PassReport> {
        todo!()
    }

    /// Counts that name no feed and no reader.
    pub async fn status(&self) -> Result<Status> {
        todo!()
    }

    /// Streams one moment's state of everything stored, keys included, to `out`, and flushes it.
    pub async fn backup(
        &self,
        by: AccountId,
        out: impl Write + Send + 'static,
    ) -> Result<BackupReport> {
        todo!()
    }

    /// Verifies every page and row. All other work pauses while the pages are read.
    pub async fn check(&self, by: AccountId) -> Result<CheckReport> {
        todo!()
    }

    /// Gives free space back to the file system. All other work pauses meanwhile.
    pub async fn compact(&self, by: AccountId) -> Result<()> {
        todo!()
    }

    /// Does the housekeeping every hour. It ends only with the store.
    pub async fn keep_house(&self) {
        todo!()
    }
}
