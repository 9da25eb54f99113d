//! The readers' side of the library, which both modes run.

use serene_core::bot::records::FeedId;
use serene_core::library::loader::EntryLoader;
use serene_core::library::{AccountId, EntryQuery, Filter, Scope, accounts, feeds, lists};
use serene_core::storage::{Result, Transaction};
use url::Url;

use crate::scenario::READERS;
use crate::web::Post;

pub fn account(reader: usize) -> AccountId {
    AccountId(reader as u64 + 1)
}

/// The first reader is the owner, who exists from the start.
pub fn create_accounts(tx: &mut Transaction) -> Result<()> {
    (1..READERS)
        .try_for_each(|reader| accounts::add(tx, &format!("reader{reader}"), None).map(drop))
}

/// A subscription as its reader is shown it.
pub struct Shown {
    pub reader: usize,
    pub id: FeedId,
    pub url: Url,
    pub state: &'static str,
    /// Each with whether it has an image.
    pub entries: Vec<(Post, bool)>,
}

/// Every reader opens every subscription.
pub fn look(tx: &Transaction) -> Result<Vec<Shown>> {
    let mut shown = Vec::new();
    for reader in 0..READERS {
        let account = account(reader);
        for subscription in feeds::subscriptions(tx, account, None, usize::MAX)? {
            let query = EntryQuery {
                filter: Filter {
                    scope: Scope::Feed(subscription.id),
                    ..Filter::default()
                },
                limit: EntryQuery::MAX_IDS,
                ..EntryQuery::default()
            };
            let page = lists::page(tx, account, &query)?.expect("the feed is the reader's");
            let entries = EntryLoader::new(tx, account)
                .page(page, EntryLoader::entry)?
                .items;
            let entries = entries.into_iter().map(|entry| {
                let post = entry.title.as_deref().and_then(Post::from_title);
                (
                    post.expect("somebody wrote the entry"),
                    entry.image.is_some(),
                )
            });
            shown.push(Shown {
                reader,
                id: subscription.id,
                url: subscription.url,
                state: subscription.state.name(),
                entries: entries.collect(),
            });
        }
    }
    Ok(shown)
}
