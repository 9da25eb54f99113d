//! Lets the queries that an account has stored follow a feed, folder or label to its new id or name.

use super::{AccountId, rules, shared_lists, webhooks};
use crate::query::{self, Field, Query};
use crate::storage::{Result, Transaction};

/// `renamed` is given each id or name in that field, and says what it has become.
pub(super) fn follow(
    tx: &mut Transaction,
    account: AccountId,
    field: Field,
    renamed: impl Fn(&str) -> Option<String>,
) -> Result<()> {
    // A query that went over a limit would stop working as a whole, so it keeps the old name.
    let rewrite =
        |text: &str| query::rename(text, field, &renamed).filter(|it| Query::strict(it).is_ok());
    rules::rewrite_queries(tx, account, rewrite)?;
    webhooks::rewrite_queries(tx, account, rewrite)?;
    shared_lists::rewrite_queries(tx, account, rewrite)
}
