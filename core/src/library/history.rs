//! What an account has read lately, and which of its feeds it reads at all.

use std::collections::BTreeSet;

use super::subscriptions::SUBSCRIPTIONS;
use super::view::Views;
use super::{AccountId, EntryId, accounts};
use crate::storage::{Result, Table, Transaction};

/// The latest first.
pub(super) const HISTORY: Table<AccountId, Vec<EntryId>> = Table::new("history");

const LENGTH: usize = 200;
/// More entries than this in one go were swept aside, and would push out those that were read.
const MOST_READ_AT_ONCE: usize = 20;

pub fn recently_read(tx: &Transaction, account: AccountId) -> Result<Vec<EntryId>> {
    Ok(tx.get(HISTORY, account)?.unwrap_or_default())
}

/// Notes that the reader has marked these entries as read, or as unread.
pub fn note(tx: &mut Transaction, account: AccountId, ids: &[EntryId], read: bool) -> Result<()> {
    if !accounts::exists(tx, account)? {
        return Ok(());
    }
    let (mut views, mut own, mut feeds) = (Views::new(account), Vec::new(), BTreeSet::new());
    for at in views.locate_each(tx, ids)?.into_iter().flatten() {
        own.push(at.id);
        feeds.extend(views.get(tx, at.feed)?.subscription.filter(|_| read));
    }
    for feed in feeds {
        let mut row = tx.need(SUBSCRIPTIONS, (account, feed))?;
        if !std::mem::replace(&mut row.opened, true) {
            tx.put(SUBSCRIPTIONS, (account, feed), &row)?;
        }
    }
    if own.is_empty() || read && own.len() > MOST_READ_AT_ONCE {
        return Ok(());
    }
    let mut history = recently_read(tx, account)?;
    let mut noted = BTreeSet::new();
    own.retain(|id| noted.insert(*id));
    history.retain(|id| !noted.contains(id));
    if read {
        history.splice(..0, own.into_iter().rev());
        history.truncate(LENGTH);
    }
    tx.put(HISTORY, account, &history)
}
