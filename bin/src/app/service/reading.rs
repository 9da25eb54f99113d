//! What a reader's page shows, each from one snapshot and with few requests to the database.

use serene_core::library::full_text::{self, Standing};
use serene_core::library::loader::EntryLoader;
use serene_core::library::overview::Overview;
use serene_core::library::{
    AccountId, Article, Entry, EntryId, EntryQuery, EntryRef, Label, Page, RuleId, Scope,
    duplicates, labels, marks, rules,
};
use serene_core::storage::Transaction;

use super::entries::{at_most, missing};
use super::{Missing, Result, Service};

/// An entry, with all that is shown around it.
pub struct Opened {
    pub article: Article,
    pub standing: Standing,
    pub full_text_is_on: bool,
    /// All of the account's.
    pub labels: Vec<Label>,
    /// The same article, as the account's other feeds carry it.
    pub copies: Vec<Entry>,
    pub hidden_by: Vec<RuleId>,
}

/// What an open page asks, to learn what has changed.
pub struct Changes {
    pub overview: Overview,
    /// For each entry, whether it is read and whether it is starred, if the account still has it.
    pub marks: Vec<Option<(bool, bool)>>,
    /// `None` if none was asked for, or if its feed or folder has gone.
    pub list: Option<Page<EntryRef>>,
}

impl Service {
    /// `in_use` says which feeds are named, if there are many.
    pub async fn overview(&self, account: AccountId, in_use: Scope) -> Result<Overview> {
        self.read(account, move |tx| Overview::of(tx, account, Some(&in_use)))
            .await
    }

    pub async fn overview_with_entries(
        &self,
        account: AccountId,
        mut query: EntryQuery,
    ) -> Result<(Overview, Page<Entry>)> {
        query.limit = query.limit.clamp(1, EntryQuery::MAX_ENTRIES);
        self.read(account, move |tx| {
            overview_with_entries(tx, account, &query)
        })
        .await
    }

    pub async fn changes(
        &self,
        account: AccountId,
        shown: Vec<EntryId>,
        list: Option<EntryQuery>,
    ) -> Result<Changes> {
        at_most(&shown, EntryQuery::MAX_IDS)?;
        self.read(account, move |tx| changes(tx, account, &shown, list))
            .await
    }

    pub async fn open(&self, account: AccountId, id: EntryId) -> Result<Opened> {
        let opened = self.read_content(account, move |tx| open(tx, account, id));
        let mut opened = opened.await?;
        opened.full_text_is_on |= self.config.full_text;
        Ok(opened)
    }
}

pub(super) fn overview_with_entries(
    tx: &Transaction,
    account: AccountId,
    query: &EntryQuery,
) -> Result<(Overview, Page<Entry>)> {
    let (overview, page) = Overview::with_page(tx, account, Some(&query.filter.scope), query)?;
    let page = page.ok_or(missing(&query.filter))?;
    let page = EntryLoader::new(tx, account).page(page, EntryLoader::entry)?;
    Ok((overview, page))
}

pub(super) fn changes(
    tx: &Transaction,
    account: AccountId,
    shown: &[EntryId],
    list: Option<EntryQuery>,
) -> Result<Changes> {
    let (overview, list) = match list {
        Some(mut query) => {
            query.limit = query.limit.clamp(1, EntryQuery::MAX_IDS);
            Overview::with_page(tx, account, None, &query)?
        }
        None => (Overview::of(tx, account, None)?, None),
    };
    Ok(Changes {
        overview,
        marks: marks::of(tx, account, shown)?,
        list,
    })
}

pub(super) fn open(tx: &Transaction, account: AccountId, id: EntryId) -> Result<Opened> {
    let mut loader = EntryLoader::new(tx, account);
    Ok(Opened {
        article: loader.open(id)?.ok_or(Missing::Entry)?,
        standing: full_text::standing(tx, account, id)?.ok_or(Missing::Entry)?,
        full_text_is_on: full_text::owner_allows(tx)?,
        labels: labels::all(tx, account)?,
        copies: loader.many(&duplicates::of(tx, account, id)?, EntryLoader::entry)?,
        hidden_by: rules::hiding(tx, account, &[id])?.concat(),
    })
}
