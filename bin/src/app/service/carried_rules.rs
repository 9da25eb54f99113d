//! Rules, saved searches and full-text flags, in an import and in the archive.

use serene_core::address::Address;
use serene_core::content::exports::archive::Settings;
use serene_core::library::AccountId;

use super::{ImportReport, Result, Service};

impl Service {
    pub(super) async fn carry_rules(
        &self,
        account: AccountId,
        own: Settings,
        full_text: Vec<Address>,
        report: &mut ImportReport,
    ) -> Result<()> {
        own.rules
            .iter()
            .for_each(|_| report.omissions.lack("filter rules"));
        for address in full_text {
            if self.feed_at(account, address).await?.is_some() {
                report.omissions.lack("full articles");
            }
        }
        Ok(())
    }
}
