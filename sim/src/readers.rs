//! The readers' side of the library, which both modes run.

use serene_core::bot::records::FeedId;
use serene_core::library::loader::EntryLoader;
use serene_core::library::rules::{self, Action, Judge, Sweep, follow};
use serene_core::library::upkeep::Step;
use serene_core::library::{
    self, AccountId, EntryId, EntryQuery, Filter, LabelId, Scope, accounts, feeds, labels, lists,
    marks,
};
use serene_core::query::Field;
use serene_core::storage::{Result, Transaction};
use url::Url;

use crate::log::{Account, Entry};
use crate::scenario::{Mark, READERS};
use crate::web::Post;

const LABEL: &str = "Later";

/// What a reader does in one commit. Everybody then looks at everything, in that same commit.
pub struct Visit {
    pub reader: usize,
    pub purpose: Purpose,
    /// The ids that readers have been handed, and keep trying.
    pub held: Vec<u64>,
}

#[derive(Clone, Copy)]
pub enum Purpose {
    /// To note the ids of some of this feed's entries.
    Browse(usize),
    /// To set or clear a mark. `number` is its position in the log.
    Mark {
        number: usize,
        id: u64,
        mark: Mark,
        on: bool,
    },
    /// To add the rule that labels every post with an odd number.
    AddRule,
    /// To have the account removed, and sign up again under the same name.
    StartOver,
}

/// What all readers are shown.
pub struct Sight {
    pub subscriptions: Vec<Shown>,
    pub accounts: Vec<Account>,
}

/// A subscription as its reader is shown it.
pub struct Shown {
    pub reader: usize,
    pub id: FeedId,
    pub url: Url,
    pub state: &'static str,
    pub unread: u64,
    pub entries: Vec<Entry>,
}

impl Visit {
    /// Also says whether a mark was accepted.
    pub fn carry_out(&self, tx: &mut Transaction) -> Result<(bool, Sight)> {
        apply_rules(tx)?;
        let account = account(tx, self.reader)?;
        let mut accepted = false;
        match self.purpose {
            Purpose::Browse(_) => {}
            Purpose::Mark { id, mark, on, .. } => {
                let mark = match mark {
                    Mark::Read => library::Mark::Read,
                    Mark::Starred => library::Mark::Starred,
                    Mark::Labelled => library::Mark::Label(label(tx, account)?),
                };
                accepted = marks::set(tx, account, &[EntryId(id)], mark, on)? > 0;
            }
            Purpose::AddRule => {
                let action = Action::Label(label(tx, account)?);
                let query = Field::Title.regex("[13579]$");
                let mut sweep = Sweep::new(tx, account, query, Scope::All, action)?;
                while sweep.step(tx)? {}
                sweep.save(tx)?;
            }
            Purpose::StartOver => {
                accounts::remove(tx, account)?;
                create_accounts(tx)?;
            }
        }
        Ok((accepted, look(tx, &self.held)?))
    }
}

fn label(tx: &mut Transaction, account: AccountId) -> Result<LabelId> {
    let label = labels::find_or_create(tx, account, LABEL)?;
    Ok(label.expect("one label is not too many").id)
}

/// The daemon does this as entries arrive. Here it waits until somebody looks, so that entries
/// which are still withheld meet moves, merges and kills.
fn apply_rules(tx: &mut Transaction) -> Result<()> {
    let mut has_rules = false;
    for reader in 0..READERS {
        has_rules |= rules::has_any(tx, account(tx, reader)?)?;
    }
    if !has_rules {
        return Ok(());
    }
    while let Some(write) = follow::dispatch(tx)? {
        write(tx)?;
    }
    for account in follow::accounts_with_work(tx)? {
        let mut judge = Judge::new(account);
        while let Some(step) = judge.next(tx)? {
            if let Step::Write(write) = step {
                write(tx)?;
            }
        }
    }
    Ok(())
}

/// The first reader is the owner, who exists from the start.
fn name(reader: usize) -> String {
    match reader {
        0 => "owner".to_owned(),
        _ => format!("reader{reader}"),
    }
}

fn account(tx: &Transaction, reader: usize) -> Result<AccountId> {
    let named = accounts::named(tx, &name(reader))?;
    Ok(named.expect("every reader has an account").0.id)
}

pub fn create_accounts(tx: &mut Transaction) -> Result<()> {
    (1..READERS).try_for_each(|reader| accounts::add(tx, &name(reader), None).map(drop))
}

/// Every reader opens every subscription, their stars and their label, and each id in `held`.
pub fn look(tx: &mut Transaction, held: &[u64]) -> Result<Sight> {
    apply_rules(tx)?;
    let tx = &*tx;
    let (mut subscriptions, mut accounts) = (Vec::new(), Vec::new());
    for reader in 0..READERS {
        let account = account(tx, reader)?;
        let mut loader = EntryLoader::new(tx, account);
        let mut list = |filter| -> Result<Vec<Entry>> {
            let query = EntryQuery {
                filter,
                limit: EntryQuery::MAX_IDS,
                ..EntryQuery::default()
            };
            let page = lists::page(tx, account, &query)?.expect("the list is the reader's");
            let entries = loader.page(page, EntryLoader::entry)?.items;
            Ok(entries.into_iter().map(seen).collect())
        };
        for subscription in feeds::subscriptions(tx, account, None, usize::MAX)? {
            subscriptions.push(Shown {
                reader,
                id: subscription.id,
                url: subscription.url,
                state: subscription.state.name(),
                unread: subscription.unread,
                entries: list(Filter {
                    scope: Scope::Feed(subscription.id),
                    ..Filter::default()
                })?,
            });
        }
        let starred = list(Filter {
            starred: Some(true),
            ..Filter::default()
        })?;
        let labelled = labels::named(tx, account, LABEL)?.map(|label| {
            list(Filter {
                label: Some(label.id),
                ..Filter::default()
            })
        });
        let labelled = labelled.transpose()?.unwrap_or_default();
        let open = |&id| Ok((id, loader.entry(EntryId(id))?.map(seen)));
        accounts.push(Account {
            id: account.0,
            has_rule: rules::has_any(tx, account)?,
            starred,
            labelled,
            opened: held.iter().map(open).collect::<Result<_>>()?,
        });
    }
    Ok(Sight {
        subscriptions,
        accounts,
    })
}

fn seen(entry: library::Entry) -> Entry {
    let post = entry.title.as_deref().and_then(Post::from_title);
    let marks = [
        entry.read.then_some(Mark::Read),
        entry.starred.then_some(Mark::Starred),
        entry.labels.first().map(|_| Mark::Labelled),
    ];
    Entry {
        id: entry.id.0,
        post: post.expect("somebody wrote the entry"),
        has_image: entry.image.is_some(),
        marks: marks.into_iter().flatten().collect(),
    }
}
