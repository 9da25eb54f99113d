//! Rules and saved searches.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serene_core::library::feeds::{self, Access};
use serene_core::library::rules::saved::{self, SavedSearch};
use serene_core::library::rules::{self, Action, Preview, Sweep};
use serene_core::library::{AccountId, EntryId, Label, LabelId, RuleId, Scope, labels};
use serene_core::query::Query;
use serene_core::storage::Transaction;

use super::labels::{label_name, make_label};
use super::{Missing, Objection, Result, Service, ServiceError};

/// Stands for a label that is not made until its rule is saved. No label has this id.
const UNMADE_LABEL: LabelId = LabelId(0);

/// A rule as a reader states it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NewRule {
    pub query: String,
    pub scope: Scope,
    pub then: Then,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Then {
    Hide,
    Read,
    Star,
    Label(String),
    /// Lists the matches, as a saved search of this name.
    List(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleInfo {
    pub id: RuleId,
    pub rule: NewRule,
    /// The stored entries that it has matched.
    pub matches: u64,
}

impl FromStr for Then {
    type Err = ServiceError;

    fn from_str(text: &str) -> Result<Then> {
        match text.split_once(':').unwrap_or((text, "")) {
            ("hide", "") => Ok(Then::Hide),
            ("read", "") => Ok(Then::Read),
            ("star", "") => Ok(Then::Star),
            ("label", name) => label_name(name).map(Then::Label),
            _ => Err(ServiceError::Invalid(
                "a rule can do one of: hide, read, star, label:NAME".into(),
            )),
        }
    }
}

impl fmt::Display for Then {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Then::Hide => f.write_str("hide"),
            Then::Read => f.write_str("read"),
            Then::Star => f.write_str("star"),
            Then::Label(name) => write!(f, "label:{name}"),
            Then::List(name) => write!(f, "list:{name}"),
        }
    }
}

impl Service {
    /// What a rule would do to the stored entries. It changes nothing.
    pub async fn preview_rule(&self, account: AccountId, rule: NewRule) -> Result<Preview> {
        Ok(self.sweep(account, rule).await?.preview())
    }

    /// Stores a rule, and applies it to the stored entries in the same commit. A rule that the
    /// account has already is not added again.
    pub async fn add_rule(&self, account: AccountId, rule: NewRule) -> Result<(RuleId, Preview)> {
        let then = rule.then.clone();
        let mut sweep = self.sweep(account, rule).await?;
        let preview = sweep.preview();
        let save = move |tx: &mut Transaction| {
            if let Then::Label(name) = &then {
                sweep.set_action(Action::Label(make_label(tx, account, name)?.id));
            }
            let rule = sweep
                .save(tx)?
                .ok_or(ServiceError::Conflict(Objection::TooManyRules))?;
            if let Action::List(name) = &rule.action {
                ensure_unique(tx, account, rule.id, name)?;
            }
            Ok::<_, ServiceError>(rule.id)
        };
        let id = self.write(account, save).await?;
        self.catch_up(account).await?;
        Ok((id, preview))
    }

    async fn sweep(&self, account: AccountId, rule: NewRule) -> Result<Sweep> {
        let mut sweep = self
            .read(account, move |tx| begin(tx, account, rule))
            .await?;
        let other_half = sweep.split();
        let finish = async |mut sweep: Sweep| loop {
            let step = move |tx: &Transaction| sweep.step(tx).map(|more| (more, sweep));
            match self.read(account, step).await? {
                (true, unfinished) => sweep = unfinished,
                (false, finished) => return Ok::<_, ServiceError>(finished),
            }
        };
        let (mut sweep, other_half) = tokio::try_join!(finish(sweep), finish(other_half))?;
        sweep.join(other_half);
        Ok(sweep)
    }

    /// Oldest first, without the saved searches.
    pub async fn rules(&self, account: AccountId) -> Result<Vec<RuleInfo>> {
        let describe_all = move |tx: &Transaction| {
            let (labels, counts) = (labels::all(tx, account)?, rules::match_counts(tx, account)?);
            let describe = |rule: rules::Rule| {
                let (then, query, scope) =
                    (then_of(&rule.action, &labels)?, rule.query, rule.scope);
                let matches = counts.get(&rule.id).copied().unwrap_or_default();
                Some(RuleInfo {
                    id: rule.id,
                    rule: NewRule { query, scope, then },
                    matches,
                })
            };
            Ok::<_, ServiceError>(
                rules::all(tx, account)?
                    .into_iter()
                    .filter_map(describe)
                    .collect(),
            )
        };
        self.read(account, describe_all).await
    }

    /// Brings back what the rule hid. With `undo`, the other marks that it set go too.
    pub async fn remove_rule(&self, account: AccountId, id: RuleId, undo: bool) -> Result<()> {
        let remove = move |tx: &mut Transaction| match saved::get(tx, account, id)? {
            Some(_) => Ok(None),
            None => rules::remove(tx, account, id, undo),
        };
        self.write(account, remove).await?.ok_or(Missing::Rule)?;
        Ok(())
    }

    /// For each entry, the rules that hide it.
    pub async fn rules_hiding(
        &self,
        account: AccountId,
        ids: Vec<EntryId>,
    ) -> Result<Vec<Vec<RuleId>>> {
        self.read(account, move |tx| rules::hiding(tx, account, &ids))
            .await
    }

    /// Shows entries whatever the rules say, and says how many were hidden.
    pub async fn unhide(&self, account: AccountId, ids: Vec<EntryId>) -> Result<u64> {
        self.write(account, move |tx| rules::unhide(tx, account, &ids))
            .await
    }

    pub async fn save_search(
        &self,
        account: AccountId,
        name: &str,
        query: &str,
    ) -> Result<SavedSearch> {
        let (query, then) = (query.to_owned(), Then::List(name.to_owned()));
        let (id, _) = self
            .add_rule(
                account,
                NewRule {
                    query,
                    scope: Scope::All,
                    then,
                },
            )
            .await?;
        let mut all = self.saved_searches(account).await?.into_iter();
        Ok(all.find(|search| search.id == id).ok_or(Missing::Search)?)
    }

    /// In the order of their names.
    pub async fn saved_searches(&self, account: AccountId) -> Result<Vec<SavedSearch>> {
        self.read(account, move |tx| saved::all(tx, account)).await
    }

    /// Names match in any case.
    pub async fn search_named(&self, account: AccountId, name: &str) -> Result<Option<RuleId>> {
        let name = name.to_owned();
        Ok(self
            .read(account, move |tx| saved::named(tx, account, &name))
            .await?
            .pop())
    }

    pub async fn rename_search(&self, account: AccountId, id: RuleId, name: &str) -> Result<()> {
        let name = label_name(name)?;
        let rename = move |tx: &mut Transaction| match saved::rename(tx, account, id, name.clone())?
        {
            true => ensure_unique(tx, account, id, &name),
            false => Err(Missing::Search.into()),
        };
        self.write(account, rename).await
    }

    pub async fn remove_search(&self, account: AccountId, id: RuleId) -> Result<()> {
        let remove = move |tx: &mut Transaction| match saved::get(tx, account, id)? {
            Some(_) => rules::remove(tx, account, id, false),
            None => Ok(None),
        };
        self.write(account, remove).await?.ok_or(Missing::Search)?;
        Ok(())
    }
}

fn begin(tx: &Transaction, account: AccountId, rule: NewRule) -> Result<Sweep> {
    let query = rule.query.trim().to_owned();
    Query::strict(&query).map_err(|problem| ServiceError::Invalid(Objection::Query(problem)))?;
    let scope = match rule.scope {
        Scope::All => Scope::All,
        Scope::Feed(feed) => {
            Scope::Feed(feeds::by_id(tx, Access::Subscribed(account), feed)?.ok_or(Missing::Feed)?)
        }
        Scope::Folder(name) | Scope::FolderTree(name) => {
            match rules::has_folder(tx, account, &name)? {
                true => Scope::Folder(name),
                false => return Err(Missing::Folder.into()),
            }
        }
    };
    let action = match rule.then {
        Then::Hide => Action::Hide,
        Then::Read => Action::Read,
        Then::Star => Action::Star,
        Then::Label(name) => {
            let label = labels::named(tx, account, &label_name(&name)?)?;
            Action::Label(label.map_or(UNMADE_LABEL, |label| label.id))
        }
        Then::List(name) => Action::List(label_name(&name)?),
    };
    Ok(Sweep::new(tx, account, query, scope, action)?)
}

fn then_of(action: &Action, labels: &[Label]) -> Option<Then> {
    Some(match action {
        Action::Hide => Then::Hide,
        Action::Read => Then::Read,
        Action::Star => Then::Star,
        Action::Label(id) => Then::Label(labels.iter().find(|label| label.id == *id)?.name.clone()),
        Action::List(_) => return None,
    })
}

/// Sync apps know a saved search only by its name.
fn ensure_unique(tx: &Transaction, account: AccountId, id: RuleId, name: &str) -> Result<()> {
    match saved::named(tx, account, name)? == [id] {
        true => Ok(()),
        false => Err(ServiceError::Conflict(Objection::SearchTaken)),
    }
}
