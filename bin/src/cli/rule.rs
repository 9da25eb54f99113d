//! `rule`.

use anyhow::Result;
use clap::{Args, Subcommand};
use serde::{Deserialize, Serialize};
use serde_json::json;
use serene_core::time::Wall;

use super::table::{self, Column, Row};
use super::{Context, Who, show};
use crate::app::{NewRule, RuleId, RuleInfo, Scope, Then};

/// Hide, read, star or label the entries that match a search
///
/// A rule applies to the entries that are stored and to those that arrive. Your own marks always
/// win: it hides nothing that you starred, and sets no mark that you took off.
#[derive(Subcommand, Serialize, Deserialize)]
#[command(after_help = "\
Examples:
  serene rule add 'title:sponsored' --then hide --dry-run
  serene rule add 'url:youtube.com/shorts' --then hide
  serene rule add 'arrived-before:30d' --then read --folder News
  serene rule add 'rust OR /\\bcargo\\b/' --then label:Rust
  serene entries --hidden

`serene help search` describes the language.")]
pub enum Rule {
    /// Add a rule, and apply it to the stored entries
    Add(Add),
    /// List an account's rules
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        who: Who,
    },
    /// Remove a rule, which brings back what it hid
    Remove {
        /// Its id, from `rule list`
        id: u32,
        /// Also take back the read marks, stars or labels that it set
        #[arg(long)]
        undo: bool,
        #[command(flatten)]
        who: Who,
    },
    /// Show hidden entries, whatever the rules say
    Unhide {
        /// Their ids, from `entries --hidden`
        #[arg(required = true)]
        ids: Vec<u64>,
        #[command(flatten)]
        who: Who,
    },
}

#[derive(Args, Serialize, Deserialize)]
pub struct Add {
    /// Which entries, in the search language
    #[arg(allow_hyphen_values = true)]
    query: String,
    /// What to do: hide, read, star or label:NAME
    #[arg(long, value_name = "ACTION")]
    then: Then,
    /// Only in this feed, by its address or id
    #[arg(long)]
    feed: Option<String>,
    /// Only in this folder, and those below it
    #[arg(long, value_name = "NAME", conflicts_with = "feed")]
    folder: Option<String>,
    /// Show what it would do, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    who: Who,
}

impl Rule {
    pub async fn run(self, cx: &mut Context) -> Result<()> {
        match self {
            Rule::Add(add) => add.run(cx).await,
            Rule::List { json, who } => {
                let rules = cx.service.rules(who.account(cx).await?).await?;
                table::list(cx, json, &rules, "No rules. Try `serene help rule`.").await
            }
            Rule::Remove { id, undo, who } => {
                cx.service
                    .remove_rule(who.account(cx).await?, RuleId(id), undo)
                    .await?;
                cx.line(format!("Removed rule {id}")).await
            }
            Rule::Unhide { ids, who } => {
                let ids = ids.into_iter().map(crate::app::EntryId).collect();
                let shown = cx.service.unhide(who.account(cx).await?, ids).await?;
                anyhow::ensure!(
                    shown > 0,
                    "none of those entries is hidden; check the ids with `serene entries --hidden`"
                );
                cx.line(format!("Brought back {}", show::count(shown, "entry")))
                    .await
            }
        }
    }
}

impl Add {
    async fn run(self, cx: &mut Context) -> Result<()> {
        let (service, account) = (cx.service.clone(), self.who.account(cx).await?);
        let scope = match (&self.feed, self.folder) {
            (Some(feed), _) => Scope::Feed(service.resolve(account, feed).await?),
            (None, Some(folder)) => Scope::Folder(folder),
            (None, None) => Scope::All,
        };
        let rule = NewRule {
            query: self.query.clone(),
            scope,
            then: self.then.clone(),
        };
        let (id, preview) = match self.dry_run {
            true => (None, service.preview_rule(account, rule).await?),
            false => service
                .add_rule(account, rule)
                .await
                .map(|(id, preview)| (Some(id), preview))?,
        };
        let samples = service.entries_by_id(account, preview.samples).await?;
        if preview.matches == 0
            && let Some(problem) = service.why_empty(account, &self.query).await?
        {
            cx.note(format!("warning: {problem}")).await?;
        }
        if self.json {
            let samples = Vec::from_iter(samples.iter().map(Row::json));
            let answer = json!({
                "id": id,
                "matches": preview.matches,
                "changes": preview.changes,
                "entries": preview.entries,
                "samples": samples,
            });
            return cx.write(show::json_line(&answer)?).await;
        }
        let (verb, done) = match self.then {
            Then::Hide => ("hide", "hid"),
            Then::Read => ("mark as read", "marked as read"),
            Then::Star => ("star", "starred"),
            Then::Label(_) | Then::List(_) => ("label", "labelled"),
        };
        let start = id.map_or(format!("This rule would {verb}"), |id| {
            format!("Rule {id} {done}")
        });
        let spared = match preview.matches - preview.changes {
            0 => String::new(),
            spared => format!(
                "; it leaves {} as marked already",
                show::count(spared, "other matching entry")
            ),
        };
        cx.line(format!(
            "{start} {} of {}{spared}",
            preview.changes,
            show::count(preview.entries, "entry")
        ))
        .await?;
        match self.dry_run && !samples.is_empty() {
            true => table::list(cx, false, &samples, "").await,
            false => Ok(()),
        }
    }
}

impl Row<5> for RuleInfo {
    fn columns() -> [Column; 5] {
        [
            Column::number("ID"),
            Column::loose("THEN"),
            Column::loose("IN"),
            Column::number("MATCHES"),
            Column::loose("QUERY"),
        ]
    }

    fn cells(&self, _: Wall) -> [String; 5] {
        let scope = match &self.rule.scope {
            Scope::All => "all feeds".into(),
            Scope::Folder(name) | Scope::FolderTree(name) => name.clone(),
            Scope::Feed(feed) => format!("feed {feed}"),
        };
        [
            self.id.to_string(),
            self.rule.then.to_string(),
            scope,
            self.matches.to_string(),
            self.rule.query.clone(),
        ]
    }

    fn json(&self) -> impl Serialize {
        json!({
            "id": self.id,
            "query": self.rule.query,
            "then": self.rule.then.to_string(),
            "feed": self.rule.scope.feed(),
            "folder": self.rule.scope.folder(),
            "matches": self.matches,
        })
    }
}
