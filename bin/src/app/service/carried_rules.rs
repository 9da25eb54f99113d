//! Rules and saved searches, in an import and in the archive.

use serene_core::address::Address;
use serene_core::bot::records::FeedId;
use serene_core::content::exports::archive::{Rule, Search, Settings};
use serene_core::library::rules::MAX_RULES;
use serene_core::library::{AccountId, Scope, feeds};
use serene_core::query::{self, Field};
use serene_core::storage::{StoreError, Transaction};

use super::{ImportReport, Missing, NewRule, Result, Service, ServiceError, Then};

impl Service {
    /// Adds those that the account lacks, and names those that cannot be added.
    pub(super) async fn carry_rules(
        &self,
        account: AccountId,
        own: Settings,
        report: &mut ImportReport,
    ) -> Result<()> {
        if own.rules.is_empty() && own.searches.is_empty() {
            return Ok(());
        }
        let before = self.count_rules(account).await?;
        let mut outcomes = Vec::new();
        let surplus = [own.rules.len(), own.searches.len()].map(|it| it.saturating_sub(MAX_RULES));
        report.omissions.skip_surplus_rules(surplus.iter().sum());
        for rule in own.rules.into_iter().take(MAX_RULES) {
            let what = format!("the rule {:.200}", rule.query);
            outcomes.push((what, self.carry_rule(account, rule).await));
        }
        for Search { name, query } in own.searches.into_iter().take(MAX_RULES) {
            let saved = self.save_search(account, &name, &query).await;
            outcomes.push((format!("the saved search {name:.200}"), saved.map(drop)));
        }
        for (what, outcome) in outcomes {
            match outcome {
                Ok(()) => {}
                Err(error @ ServiceError::Store(_)) => return Err(error),
                Err(why) => report.omissions.skip(what, why),
            }
        }
        let after = self.count_rules(account).await?;
        report.rules = after.0.saturating_sub(before.0);
        report.searches = after.1.saturating_sub(before.1);
        Ok(())
    }

    async fn carry_rule(&self, account: AccountId, rule: Rule) -> Result<()> {
        let scope = match (rule.feed, rule.folder) {
            (Some(url), _) => {
                let feed = self.feed_at(account, Address::new(url)?).await?;
                Scope::Feed(feed.ok_or(Missing::Feed)?)
            }
            (None, Some(folder)) => Scope::Folder(folder),
            (None, None) => Scope::All,
        };
        let (query, then): (_, Then) = (rule.query, rule.then.parse()?);
        self.add_rule(account, NewRule { query, scope, then })
            .await?;
        Ok(())
    }

    /// The rules, and the saved searches.
    async fn count_rules(&self, account: AccountId) -> Result<(u64, u64)> {
        let rules = self.rules(account).await?.len() as u64;
        Ok((rules, self.saved_searches(account).await?.len() as u64))
    }

    /// A feed's id means nothing elsewhere, so a rule names its feed by address.
    pub(super) async fn describe_rules(
        &self,
        account: AccountId,
        settings: &mut Settings,
    ) -> Result<()> {
        for info in self.rules(account).await? {
            let NewRule { query, scope, then } = info.rule;
            let (feed, folder) = match scope {
                Scope::All => (None, None),
                Scope::Folder(name) | Scope::FolderTree(name) => (None, Some(name)),
                Scope::Feed(feed) => {
                    let address = self.read(account, move |tx| feeds::address(tx, feed));
                    (Some(address.await?.expose().clone()), None)
                }
            };
            let (query, then) = (self.without_ids(account, query).await?, then.to_string());
            settings.rules.push(Rule {
                query,
                then,
                feed,
                folder,
            });
        }
        for search in self.saved_searches(account).await? {
            let (name, query) = (search.name, self.without_ids(account, search.query).await?);
            settings.searches.push(Search { name, query });
        }
        Ok(())
    }

    /// With each `feed:ID` of a subscription turned into its address.
    async fn without_ids(&self, account: AccountId, query: String) -> Result<String> {
        let rewrite = move |tx: &Transaction| -> Result<_, StoreError> {
            let mut failure = Ok(());
            let portable = query::rename(&query, Field::Feed, |id| {
                let feed = feeds::subscription(tx, account, FeedId(id.parse().ok()?));
                Some(feed.map_err(|error| failure = Err(error)).ok()??.url.into())
            });
            failure.map(|()| portable.unwrap_or(query))
        };
        self.read(account, rewrite).await
    }
}
