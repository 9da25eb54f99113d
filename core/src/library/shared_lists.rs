//! Lists that anyone who knows a secret address may read as an Atom feed.

use serde::{Deserialize, Serialize};

use super::credentials::SecretHash;
use super::outlets::{self, Outlet};
use super::{AccountId, accounts};
use crate::storage::{Result, Table, Transaction};

const LISTS: Table<(AccountId, u32), SharedList> = Table::new("shared_lists");
const SECRETS: Table<SecretHash, (AccountId, u32)> = Table::new("shared_list_secrets");

/// For one account.
pub const MAX_SHARED_LISTS: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SharedList {
    pub id: u32,
    pub query: String,
    hash: SecretHash,
}

pub fn all(tx: &Transaction, account: AccountId) -> Result<Vec<SharedList>> {
    tx.under(LISTS, account)?.map(|row| Ok(row?.1)).collect()
}

/// `None` if it would be one more than [`MAX_SHARED_LISTS`].
pub fn add(
    tx: &mut Transaction,
    account: AccountId,
    query: String,
    hash: SecretHash,
) -> Result<Option<u32>> {
    let ids = tx.keys_under(LISTS, account)?;
    if ids.len() >= MAX_SHARED_LISTS || !accounts::exists(tx, account)? {
        return Ok(None);
    }
    let id = outlets::next_id(tx, account, Outlet::SharedList, &ids)?;
    tx.put(LISTS, (account, id), &SharedList { id, query, hash })?;
    tx.put(SECRETS, hash, &(account, id))?;
    Ok(Some(id))
}

/// Says whether there was such a list.
pub fn revoke(tx: &mut Transaction, account: AccountId, id: u32) -> Result<bool> {
    let Some(list) = tx.get(LISTS, (account, id))? else {
        return Ok(false);
    };
    tx.delete(LISTS, (account, id));
    tx.delete(SECRETS, list.hash);
    Ok(true)
}

pub(super) fn revoke_all(tx: &mut Transaction, account: AccountId) -> Result<()> {
    for id in tx.keys_under(LISTS, account)? {
        revoke(tx, account, id)?;
    }
    Ok(())
}

pub(super) fn rewrite_queries(
    tx: &mut Transaction,
    account: AccountId,
    rewrite: impl Fn(&str) -> Option<String>,
) -> Result<()> {
    for list in all(tx, account)? {
        if let Some(query) = rewrite(&list.query) {
            tx.put(LISTS, (account, list.id), &SharedList { query, ..list })?;
        }
    }
    Ok(())
}

/// The list that a secret leads to, and whose it is.
pub fn find(tx: &Transaction, hash: SecretHash) -> Result<Option<(AccountId, SharedList)>> {
    let Some((account, id)) = tx.get(SECRETS, hash)? else {
        return Ok(None);
    };
    let list = tx
        .get(LISTS, (account, id))?
        .filter(|list| list.hash == hash);
    Ok(list.map(|list| (account, list)))
}
