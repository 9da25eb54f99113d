//! What webhooks and shared lists have in common: both let an account's entries out to whoever
//! set them up.

use super::{AccountId, shared_lists, webhooks};
use crate::storage::{Result, Table, Transaction};

/// The last id that an account gave a webhook, and the last that it gave a shared list.
const LAST_IDS: Table<AccountId, [u32; 2]> = Table::new("outlet_ids");

#[derive(Clone, Copy)]
pub(super) enum Outlet {
    Webhook,
    SharedList,
}

/// An id is never given twice, so an old page or script cannot remove a later outlet. `taken` are
/// those in use, in case damage has taken the counter.
pub(super) fn next_id(
    tx: &mut Transaction,
    account: AccountId,
    outlet: Outlet,
    taken: &[u32],
) -> Result<u32> {
    let mut ids = tx.get(LAST_IDS, account)?.unwrap_or_default();
    let id = &mut ids[outlet as usize];
    *id = taken.iter().copied().fold(*id, u32::max) + 1;
    tx.put(LAST_IDS, account, &ids)?;
    Ok(ids[outlet as usize])
}

pub fn has_any(tx: &Transaction, account: AccountId) -> Result<bool> {
    Ok(tx.has_any_under(webhooks::WEBHOOKS, account)?
        || !shared_lists::all(tx, account)?.is_empty())
}

pub fn close_all(tx: &mut Transaction, account: AccountId) -> Result<()> {
    shared_lists::revoke_all(tx, account)?;
    tx.delete_under(webhooks::WEBHOOKS, account)
}

pub(super) fn account_removed(tx: &mut Transaction, account: AccountId) -> Result<()> {
    tx.delete(LAST_IDS, account);
    close_all(tx, account)
}
