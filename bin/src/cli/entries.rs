//! `entries`.

use std::num::NonZeroUsize;

use crate::app::search::Search;
use crate::app::{Entry, EntryQuery, Label, Missing, RuleId, Scope};
use anyhow::Result;
use clap::Args;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;
use serene_core::time::Wall;

use super::table::{Column, List, Row};
use super::{Context, Who, show};

/// How many entries a terminal shows unless asked for more.
const SCREENFUL: usize = 50;

/// List your entries, newest first
#[derive(Args, Serialize, Deserialize)]
#[command(after_help = "\
Examples:
  serene entries --unread --folder Science
  serene entries --search 'title:tide* after:7d'
  serene entries 12 --json | jq -r '.[].url'")]
pub struct Entries {
    /// Only this feed's, by its address or id
    feed: Option<String>,
    /// Only this folder's
    #[arg(long, value_name = "NAME", conflicts_with = "feed")]
    folder: Option<String>,
    /// Only unread ones
    #[arg(long)]
    unread: bool,
    /// Only starred ones
    #[arg(long)]
    starred: bool,
    /// Only those that match, in the language that `serene help search` describes
    #[arg(long, value_name = "QUERY", allow_hyphen_values = true)]
    search: Option<String>,
    /// Only those with this label
    #[arg(long, value_name = "NAME")]
    label: Option<String>,
    /// Only the matches of this saved search
    #[arg(long, value_name = "NAME")]
    saved: Option<String>,
    /// The entries that rules hide, each with its rules
    #[arg(long)]
    hidden: bool,
    /// At most this many [default: a screenful on a terminal, else all]
    #[arg(long, short = 'n', value_name = "COUNT")]
    limit: Option<NonZeroUsize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    who: Who,
}

impl Entries {
    pub async fn run(self, cx: &mut Context) -> Result<()> {
        let account = self.who.account(cx).await?;
        let mut query = EntryQuery::default();
        query.filter.read = self.unread.then_some(false);
        query.filter.starred = self.starred.then_some(true);
        query.filter.scope = match (&self.feed, self.folder) {
            (Some(feed), _) => Scope::Feed(cx.service.resolve(account, feed).await?),
            (None, Some(folder)) => Scope::Folder(folder),
            (None, None) => Scope::All,
        };
        query.filter.hidden = self.hidden;
        if let Some(name) = &self.label {
            query.filter.label = Some(cx.service.label_named(account, name).await?.id);
        }
        if let Some(name) = &self.saved {
            let search = cx.service.search_named(account, name).await?;
            query.filter.search = Some(search.ok_or(Missing::Search)?);
        }
        let labels = cx.service.label_names(account).await?;
        let (search, mut is_empty) = (Search::new(cx.service.clone(), None), true);
        let is_glance = self.limit.is_none() && !self.json && cx.screen.columns.is_some();
        let most = if is_glance { SCREENFUL } else { usize::MAX };
        let mut left = self.limit.map_or(most, NonZeroUsize::get);
        let mut list = List::new::<Listed>(cx, self.json);
        loop {
            query.limit = left.min(EntryQuery::MAX_ENTRIES);
            let page = match &self.search {
                Some(text) => search.find(account, text, &query).await?.page,
                None => cx.service.entries(account, query.clone()).await?,
            };
            left = left.saturating_sub(page.items.len());
            is_empty &= page.items.is_empty();
            let ids = page
                .items
                .iter()
                .filter(|_| self.hidden)
                .map(|entry| entry.id);
            let mut hiding = cx
                .service
                .rules_hiding(account, ids.collect())
                .await?
                .into_iter();
            let listed = |entry| Listed::new(entry, &labels, hiding.next().unwrap_or_default());
            list.page(cx, &Vec::from_iter(page.items.into_iter().map(listed)))
                .await?;
            query.after = page.next;
            if left == 0 || query.after.is_none() {
                break;
            }
        }
        if is_glance && query.after.is_some() {
            cx.note(format!(
                "These are the newest {SCREENFUL}; --limit shows more."
            ))
            .await?;
        }
        if let Some(text) = self.search.as_ref().filter(|_| is_empty)
            && let Some(problem) = cx.service.why_empty(account, text).await?
        {
            cx.note(format!("Nothing matches: {problem}")).await?;
        }
        list.end(cx, "No entries.").await
    }
}

/// An entry with the names of its labels, and the rules that hide it.
#[derive(Serialize)]
struct Listed {
    #[serde(flatten, serialize_with = "as_row")]
    entry: Entry,
    labels: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hidden_by: Vec<RuleId>,
}

fn as_row<S: Serializer>(entry: &Entry, out: S) -> Result<S::Ok, S::Error> {
    entry.json().serialize(out)
}

impl Listed {
    fn new(entry: Entry, labels: &[Label], hidden_by: Vec<RuleId>) -> Listed {
        let labels = labels
            .iter()
            .filter(|label| entry.labels.contains(&label.id));
        Listed {
            labels: labels.map(|label| label.name.clone()).collect(),
            entry,
            hidden_by,
        }
    }
}

impl Row<5> for Listed {
    fn columns() -> [Column; 5] {
        Entry::columns()
    }

    fn cells(&self, now: Wall) -> [String; 5] {
        let mut cells = self.entry.cells(now);
        if !self.hidden_by.is_empty() {
            let rules = Vec::from_iter(self.hidden_by.iter().map(RuleId::to_string));
            cells[0] = format!("{}: rule {}", self.entry.id, rules.join(", "));
        }
        cells
    }

    fn json(&self) -> impl Serialize {
        self
    }
}

impl Row<5> for Entry {
    fn columns() -> [Column; 5] {
        [
            Column::text(""),
            Column::number("WHEN"),
            Column::loose("FEED"),
            Column::loose("TITLE"),
            Column::loose("ADDRESS"),
        ]
    }

    fn cells(&self, now: Wall) -> [String; 5] {
        let mark = match (self.starred, self.read) {
            (true, _) => "★",
            (_, false) => "•",
            _ => "",
        };
        [
            mark.into(),
            show::relative(self.date, now),
            self.feed_title.clone(),
            self.title.as_ref().unwrap_or(&self.excerpt).clone(),
            self.url
                .as_ref()
                .map(ToString::to_string)
                .unwrap_or_default(),
        ]
    }

    fn json(&self) -> impl Serialize {
        json!({
            "id": self.id,
            "feed": self.feed,
            "url": self.url,
            "title": self.title,
            "author": self.author,
            "published": self.published.map(|time| time.to_string()),
            "image": self.image,
            "read": self.read,
            "starred": self.starred,
        })
    }
}
