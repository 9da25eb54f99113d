//! The readers' side of the library, which both modes run.

use std::collections::{BTreeMap, BTreeSet};

use serene_core::bot::records::FeedId;
use serene_core::library::full_text::{self, Standing};
use serene_core::library::loader::EntryLoader;
use serene_core::library::rules::{self, Action, Judge, RuleId, Sweep, follow};
use serene_core::library::upkeep::Step;
use serene_core::library::{
    self, AccountId, EntryId, EntryQuery, EntryRef, Filter, LabelId, Page, Scope, accounts, feeds,
    labels, lists, marks, options,
};
use serene_core::storage::{Result, Transaction};
use url::Url;

use crate::log::{Account, Entry};
use crate::scenario::{Mark, READERS, Rule, Setting};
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
    /// `number` is its position in the log, and `feed` the id of the feed that it names.
    Set {
        number: usize,
        setting: Setting,
        feed: Option<FeedId>,
    },
    /// To learn whether the bot may be asked for this entry's article.
    WantArticle(u64),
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

/// By account, for those that have rules.
type Glimpses = BTreeMap<AccountId, BTreeSet<u64>>;

impl Visit {
    /// Also says whether what the reader wanted was accepted.
    pub fn carry_out(&self, tx: &mut Transaction) -> Result<(bool, Sight)> {
        let glimpses = glimpse(tx)?;
        apply_rules(tx)?;
        let account = account(tx, self.reader)?;
        let accepted = match self.purpose {
            Purpose::Browse(_) => true,
            Purpose::Mark { id, mark, on, .. } => set_mark(tx, account, EntryId(id), mark, on)?,
            Purpose::Set { setting, feed, .. } => set(tx, account, setting, feed)?,
            Purpose::WantArticle(id) => {
                let standing = full_text::standing(tx, account, EntryId(id))?;
                full_text::owner_allows(tx)? && matches!(standing, Some(Standing::Unread(..)))
            }
            Purpose::StartOver => {
                accounts::remove(tx, account)?;
                create_accounts(tx)?;
                true
            }
        };
        apply_rules(tx)?;
        Ok((accepted, survey(tx, &self.held, glimpses)?))
    }
}

fn set_mark(
    tx: &mut Transaction,
    account: AccountId,
    id: EntryId,
    mark: Mark,
    on: bool,
) -> Result<bool> {
    let mark = match mark {
        Mark::Read => library::Mark::Read,
        Mark::Starred => library::Mark::Starred,
        Mark::Labelled => library::Mark::Label(label(tx, account)?),
        Mark::Hidden => return Ok(!on && rules::unhide(tx, account, &[id])? > 0),
    };
    Ok(marks::set(tx, account, &[id], mark, on)? > 0)
}

/// Says whether there was anything to change.
fn set(
    tx: &mut Transaction,
    account: AccountId,
    setting: Setting,
    feed: Option<FeedId>,
) -> Result<bool> {
    match setting {
        Setting::AddRule(rule) => {
            let is_new = !rules_of(tx, account)?.contains_key(&rule);
            let action = match rule.mark {
                Mark::Read => Action::Read,
                Mark::Starred => Action::Star,
                Mark::Labelled => Action::Label(label(tx, account)?),
                Mark::Hidden => Action::Hide,
            };
            let mut sweep = Sweep::new(tx, account, rule.posts.query(), Scope::All, action)?;
            while sweep.step(tx)? {}
            Ok(sweep.save(tx)?.is_some() && is_new)
        }
        Setting::RemoveRule { rule, undo } => match rules_of(tx, account)?.get(&rule) {
            Some(&id) => Ok(rules::remove(tx, account, id, undo)?.is_some()),
            None => Ok(false),
        },
        Setting::AllowArticles(on) => full_text::set_owner_allows(tx, on).map(|()| true),
        Setting::FeedArticles { on, .. } => {
            feed.map_or(Ok(false), |feed| options::full_text(tx, account, feed, on))
        }
    }
}

fn rules_of(tx: &Transaction, account: AccountId) -> Result<BTreeMap<Rule, RuleId>> {
    let recognise = |stored: rules::Rule| {
        let mark = match stored.action {
            Action::Read => Mark::Read,
            Action::Star => Mark::Starred,
            Action::Label(_) => Mark::Labelled,
            Action::Hide | Action::List(_) => Mark::Hidden,
        };
        let rule = Rule::all().find(|rule| rule.mark == mark && rule.posts.query() == stored.query);
        (rule.expect("a reader made the rule"), stored.id)
    };
    Ok(rules::all(tx, account)?
        .into_iter()
        .map(recognise)
        .collect())
}

fn label(tx: &mut Transaction, account: AccountId) -> Result<LabelId> {
    let label = labels::find_or_create(tx, account, LABEL)?;
    Ok(label.expect("one label is not too many").id)
}

/// The daemon does this as entries arrive. Here it waits until somebody looks, so that entries
/// which are still withheld meet moves, merges and kills.
fn apply_rules(tx: &mut Transaction) -> Result<()> {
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

pub fn look(tx: &mut Transaction, held: &[u64]) -> Result<Sight> {
    let glimpses = glimpse(tx)?;
    apply_rules(tx)?;
    survey(tx, held, glimpses)
}

/// What readers are shown while their rules have yet to see the latest entries.
fn glimpse(tx: &Transaction) -> Result<Glimpses> {
    let mut glimpses = Glimpses::new();
    for reader in 0..READERS {
        let account = account(tx, reader)?;
        if rules::has_any(tx, account)? {
            let listed = page(tx, account, Filter::default())?.items;
            glimpses.insert(account, listed.iter().map(|entry| entry.id.0).collect());
        }
    }
    Ok(glimpses)
}

fn page(tx: &Transaction, account: AccountId, filter: Filter) -> Result<Page<EntryRef>> {
    let query = EntryQuery {
        filter,
        limit: EntryQuery::MAX_IDS,
        ..EntryQuery::default()
    };
    Ok(lists::page(tx, account, &query)?.expect("the list is the reader's"))
}

/// Every reader opens every subscription, their stars and their label, and each id in `held`.
fn survey(tx: &Transaction, held: &[u64], mut glimpses: Glimpses) -> Result<Sight> {
    let (mut subscriptions, mut accounts) = (Vec::new(), Vec::new());
    for reader in 0..READERS {
        let account = account(tx, reader)?;
        let rules = BTreeSet::from_iter(rules_of(tx, account)?.into_keys());
        let hides = rules.iter().any(|rule| rule.mark == Mark::Hidden);
        let mut loader = EntryLoader::new(tx, account);
        let mut list = |filter: Filter| -> Result<Vec<Entry>> {
            let is_hidden = filter.hidden;
            let entries = loader
                .page(page(tx, account, filter)?, EntryLoader::entry)?
                .items;
            Ok(Vec::from_iter(
                entries.into_iter().map(|entry| seen(entry, is_hidden)),
            ))
        };
        for subscription in feeds::subscriptions(tx, account, None, usize::MAX)? {
            let filter = |hidden| Filter {
                scope: Scope::Feed(subscription.id),
                hidden,
                ..Filter::default()
            };
            let mut entries = list(filter(false))?;
            // An entry that is hidden without a rule then counts as lost.
            if hides {
                entries.extend(list(filter(true))?);
            }
            subscriptions.push(Shown {
                reader,
                id: subscription.id,
                url: subscription.url,
                state: subscription.state.name(),
                unread: subscription.unread,
                entries,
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
        let ids = Vec::from_iter(BTreeSet::from_iter(held.iter().copied().map(EntryId)));
        let hiding = match hides {
            true => rules::hiding(tx, account, &ids)?,
            false => vec![Vec::new(); ids.len()],
        };
        let open = |(&id, hiding): (&EntryId, Vec<RuleId>)| {
            Ok((
                id.0,
                loader
                    .entry(id)?
                    .map(|entry| seen(entry, !hiding.is_empty())),
            ))
        };
        accounts.push(Account {
            id: account.0,
            rules,
            glimpsed: glimpses.remove(&account),
            starred,
            labelled,
            opened: ids.iter().zip(hiding).map(open).collect::<Result<_>>()?,
        });
    }
    Ok(Sight {
        subscriptions,
        accounts,
    })
}

fn seen(entry: library::Entry, is_hidden: bool) -> Entry {
    let post = entry.title.as_deref().and_then(Post::from_title);
    let marks = [
        entry.read.then_some(Mark::Read),
        entry.starred.then_some(Mark::Starred),
        entry.labels.first().map(|_| Mark::Labelled),
        is_hidden.then_some(Mark::Hidden),
    ];
    Entry {
        id: entry.id.0,
        post: post.expect("somebody wrote the entry"),
        has_image: entry.image.is_some(),
        marks: marks.into_iter().flatten().collect(),
    }
}
