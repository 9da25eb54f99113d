//! Lists in the order in which entries reached an account, or of their ids. Sync apps need these:
//! they ask only for what came after the last entry that they have.

use super::lists::{Sorting, page_of};
use super::selection::{Selected, select};
use super::state::State;
use super::subscriptions::SUBSCRIPTIONS;
use super::view::VIEWS;
use super::{AccountId, EntryId, EntryQuery, EntryRef, Label, Page, labels};
use crate::storage::{Result, Transaction, Unread};

#[derive(Clone, Debug)]
pub struct Listing {
    pub query: EntryQuery,
    pub sorting: Sorting,
    /// Only the stars of feeds that the account does not subscribe to.
    pub only_kept: bool,
}

impl Listing {
    /// All entries. An app takes one that is not listed as unread for read, so this includes the
    /// feeds that are kept out of Unread.
    pub fn new(sorting: Sorting) -> Listing {
        let mut query = EntryQuery::default();
        query.filter.with_kept_out = true;
        Listing {
            query,
            sorting,
            only_kept: false,
        }
    }
}

fn selection(
    tx: &Transaction,
    account: AccountId,
    listing: &Listing,
) -> Result<Option<Vec<Selected>>> {
    let mut filter = listing.query.filter.clone();
    if listing.only_kept {
        filter.starred.get_or_insert(true);
    }
    let mut selection = select(tx, account, &filter)?;
    if let Some(selection) = selection.as_mut().filter(|_| listing.only_kept) {
        selection.retain(|selected| selected.view.subscription.is_none());
    }
    Ok(selection)
}

pub fn count(tx: &Transaction, account: AccountId, listing: &Listing) -> Result<u64> {
    let selection = selection(tx, account, listing)?.unwrap_or_default();
    Ok(selection.iter().map(|selected| selected.seqs.len()).sum())
}

/// One page of a list; `None` if its scope is not the account's.
pub fn page(
    tx: &Transaction,
    account: AccountId,
    listing: &Listing,
) -> Result<Option<Page<EntryRef>>> {
    let selection = selection(tx, account, listing)?;
    let page = selection.map(|it| page_of(tx, account, &it, &listing.query, listing.sorting));
    page.transpose()
}

/// Whether the account has starred or labelled entries in feeds that it does not subscribe to.
pub fn has_kept(tx: &Transaction, account: AccountId) -> Result<bool> {
    let mut keys = Vec::new();
    for row in tx.under(VIEWS, account)? {
        let (feed, row) = row?;
        if row.inherited_by.is_none() && !row.kept().is_empty() {
            keys.push((account, feed));
        }
    }
    let subscriptions = tx.get_many(SUBSCRIPTIONS.read_as::<Unread>(), keys)?;
    Ok(subscriptions.iter().any(Option::is_none))
}

/// What an app is told beside its entries.
pub struct Names {
    pub labels: Vec<Label>,
    /// The last entry from before Google Reader's ids had 16 digits.
    pub last_plain: EntryId,
}

pub fn names(tx: &Transaction, account: AccountId) -> Result<Names> {
    Ok(Names {
        labels: labels::all(tx, account)?,
        last_plain: State::of(tx)?.last_plain_entry,
    })
}
