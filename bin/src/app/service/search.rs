//! The library's half of a search.

use std::sync::Arc;

use serene_core::library::search::{self, Candidates};
use serene_core::library::{AccountId, Cursor, EntryQuery, EntryRef, Filter, Page};
use serene_core::query::{Problem, Query};
use serene_core::storage::Transaction;

use super::entries::missing;
use super::{Result, Service, ServiceError};

/// A query, and the entries of one account that it may find.
pub struct Question {
    account: AccountId,
    pub query: Query,
    pub candidates: Candidates,
}

impl Service {
    pub async fn question(
        &self,
        account: AccountId,
        text: &str,
        filter: Filter,
    ) -> Result<Arc<Question>> {
        let text = text.to_owned();
        let prepare = move |tx: &Transaction| {
            let query = Query::parse(&text);
            let candidates =
                Candidates::of(tx, account, &filter, &query)?.ok_or(missing(&filter))?;
            Ok::<_, ServiceError>(Arc::new(Question {
                account,
                query,
                candidates,
            }))
        };
        self.read(account, prepare).await
    }

    /// The next candidates in the order of a list, for a search without an index.
    pub async fn propose(&self, question: &Arc<Question>, list: EntryQuery) -> Result<Vec<Cursor>> {
        let question = Arc::clone(question);
        self.read(question.account, move |tx| {
            question.candidates.page(tx, &list)
        })
        .await
    }

    /// As [`Candidates::judge`].
    pub async fn judge_proposed(
        &self,
        question: &Arc<Question>,
        proposed: Vec<Cursor>,
        limit: usize,
    ) -> Result<Page<EntryRef>> {
        let question = Arc::clone(question);
        let account = question.account;
        let judge = move |tx: &Transaction| {
            question
                .candidates
                .judge(tx, &question.query, &proposed, limit)
        };
        self.read(account, judge).await
    }

    /// The likely reason that a search found nothing, if there is one besides the entries' words.
    pub async fn why_empty(&self, account: AccountId, text: &str) -> Result<Option<Problem>> {
        let text = text.to_owned();
        self.read(account, move |tx| {
            search::why_empty(tx, account, &Query::parse(&text))
        })
        .await
    }
}
