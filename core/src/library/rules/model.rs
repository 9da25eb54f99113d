//! What a rule is.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::library::matching::fixed_parts;
use crate::library::{EntryId, LabelId, Mark, Scope};
use crate::query::{Field, Node, Query};
use crate::storage::keys;

/// Counts from 1 within its account, and is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RuleId(pub u32);

keys! {
    RuleId: |RuleId(id)| id, RuleId;
}

impl fmt::Display for RuleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rule {
    pub id: RuleId,
    pub query: String,
    /// A folder includes those below it.
    pub scope: Scope,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    Hide,
    Read,
    Star,
    Label(LabelId),
    /// Nothing but keeping track of the matches, as a saved search of this name.
    List(String),
}

/// What a rule can do to an entry, and a reader can undo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Effect {
    Hidden,
    Read,
    Starred,
    Label(LabelId),
}

/// What a rule does, or would do, to the stored entries.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preview {
    /// The entries in its scope, hidden ones too.
    pub entries: u64,
    pub matches: u64,
    /// The matches that it changes. The others have its mark already, or the reader's own.
    pub changes: u64,
    /// Some of the newest matches.
    pub samples: Vec<EntryId>,
}

impl Action {
    pub(super) fn effect(&self) -> Option<Effect> {
        match self {
            Action::Hide => Some(Effect::Hidden),
            Action::Read => Some(Effect::Read),
            Action::Star => Some(Effect::Starred),
            Action::Label(label) => Some(Effect::Label(*label)),
            Action::List(_) => None,
        }
    }
}

impl Effect {
    /// Being hidden is no mark of its own: it lasts only as long as a rule that hides.
    pub(super) fn mark(self) -> Option<Mark> {
        match self {
            Effect::Hidden => None,
            Effect::Read => Some(Mark::Read),
            Effect::Starred => Some(Mark::Starred),
            Effect::Label(label) => Some(Mark::Label(label)),
        }
    }

    pub(super) fn of(mark: Mark) -> Option<Effect> {
        match mark {
            Mark::Read => Some(Effect::Read),
            Mark::Starred => Some(Effect::Starred),
            Mark::Label(label) => Some(Effect::Label(label)),
            _ => None,
        }
    }
}

impl Rule {
    /// The rule's scope, as a test.
    pub(super) fn reach(&self) -> Node {
        match &self.scope {
            Scope::All => Node::All(Vec::new()),
            Scope::Folder(name) | Scope::FolderTree(name) => {
                Node::Name(Field::Folder, name.to_lowercase())
            }
            Scope::Feed(feed) => Node::FeedId(feed.0),
        }
    }

    /// The query within the scope.
    pub(super) fn test(&self) -> Node {
        Node::All(vec![self.reach(), Query::parse(&self.query).root().clone()])
    }

    /// The tests whose matches are stored, each under [`Mark::Matches`] with its position here.
    pub(super) fn parts(&self) -> Vec<Node> {
        match self.action {
            Action::List(_) => fixed_parts(&self.test()).into_iter().cloned().collect(),
            _ => vec![self.test()],
        }
    }

    /// Hiding is decided once, or an entry would show and then vanish.
    pub(super) fn is_aging(&self) -> bool {
        !matches!(self.action, Action::Hide | Action::List(_))
            && Query::parse(&self.query).depends_on_time()
    }
}
