//! Listing, previewing, adding and removing rules.

use askama::Template;
use axum::extract::{Form, Path, Query};
use serde::Deserialize;
use serene_core::bot::records::FeedId;

use super::words;
use crate::app::{Entry, Label, NewRule, Preview, RuleId, RuleInfo, Scope, Subscription, Then};
use crate::http::web::language::{Message, Translate, t};
use crate::http::web::problem::{self, Problem, Result};
use crate::http::web::reader::Reader;
use crate::http::web::view::{Spot, When};

const SHORTS: &str = "url:youtube.com/shorts";

#[derive(Template)]
#[template(path = "rules/editor.html")]
struct Editor<'a> {
    reader: &'a Reader,
    draft: &'a Draft,
    trial: Option<Trial>,
    error: Option<Problem>,
    rules: Vec<RuleInfo>,
    feeds: &'a [Subscription],
    folders: Vec<&'a str>,
    labels: Vec<Label>,
}

/// What the form holds.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Draft {
    q: String,
    then: Choice,
    label: String,
    /// Empty, `feed:7` or `folder:News`.
    within: String,
    /// In place of a query: the entries that have been here for this many days.
    days: Option<u32>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Choice {
    #[default]
    Hide,
    Read,
    Star,
    Label,
}

/// What a draft would do.
struct Trial {
    preview: Preview,
    samples: Vec<Entry>,
    why_empty: Option<Message>,
}

#[derive(Deserialize)]
pub struct Removal {
    #[serde(default)]
    undo: bool,
}

pub async fn show(reader: Reader, Query(mut draft): Query<Draft>) -> Result {
    if let Some(days) = draft.days {
        (draft.q, draft.then) = (format!("is:unread arrived-before:{days}d"), Choice::Read);
    }
    if draft.q.trim().is_empty() {
        return page(&reader, &draft, None, None).await;
    }
    match draft.try_out(&reader).await {
        Ok(trial) => page(&reader, &draft, Some(trial), None).await,
        Err(error) => page(&reader, &draft, None, Some(error)).await,
    }
}

pub async fn add(reader: Reader, Form(draft): Form<Draft>) -> Result {
    let added = async {
        Ok(reader
            .service()
            .add_rule(reader.id(), draft.rule()?)
            .await?)
    };
    match added.await {
        Ok((_, preview)) => {
            Ok(reader.done("/rules", t("rule-added").with("count", preview.changes)))
        }
        Err(error) => page(&reader, &draft, None, Some(error)).await,
    }
}

pub async fn remove(
    reader: Reader,
    Path(id): Path<RuleId>,
    Form(removal): Form<Removal>,
) -> Result {
    reader
        .service()
        .remove_rule(reader.id(), id, removal.undo)
        .await?;
    Ok(reader.done("/rules", t("rule-removed")))
}

async fn page(
    reader: &Reader,
    draft: &Draft,
    trial: Option<Trial>,
    error: Option<Problem>,
) -> Result {
    let editor = Editor {
        reader,
        draft,
        trial,
        error,
        rules: reader.service().rules(reader.id()).await?,
        feeds: reader.subscriptions().await?,
        folders: reader.folders().await?,
        labels: reader.service().label_names(reader.id()).await?,
    };
    let page = reader.show(t("rules"), Spot::Rules, &editor).await?;
    Ok(problem::answer(page, editor.error.as_ref()))
}

impl Draft {
    fn scope(&self) -> Scope {
        match self.within.split_once(':') {
            Some(("folder", name)) => Scope::Folder(name.to_owned()),
            Some((_, id)) => Scope::Feed(FeedId(id.parse().unwrap_or_default())),
            None => Scope::All,
        }
    }

    fn rule(&self) -> Result<NewRule> {
        let then = match self.then {
            Choice::Hide => Then::Hide,
            Choice::Read => Then::Read,
            Choice::Star => Then::Star,
            Choice::Label if self.label.trim().is_empty() => {
                return Err(Problem::invalid(t("rule-needs-label")));
            }
            Choice::Label => Then::Label(self.label.clone()),
        };
        Ok(NewRule {
            query: self.q.clone(),
            scope: self.scope(),
            then,
        })
    }

    async fn try_out(&self, reader: &Reader) -> Result<Trial> {
        let (service, account) = (reader.service(), reader.id());
        let preview = service.preview_rule(account, self.rule()?).await?;
        let why_empty = match preview.matches {
            0 => service.why_empty(account, &self.q).await?,
            _ => None,
        };
        Ok(Trial {
            samples: service
                .entries_by_id(account, preview.samples.clone())
                .await?,
            why_empty: why_empty.as_ref().map(words::problem),
            preview,
        })
    }
}

impl Choice {
    fn name(self) -> &'static str {
        match self {
            Choice::Hide => "hide",
            Choice::Read => "read",
            Choice::Star => "star",
            Choice::Label => "label",
        }
    }
}

impl Editor<'_> {
    fn headline(&self, trial: &Trial) -> Message {
        let message = match self.draft.then {
            Choice::Hide => t("rule-would-hide"),
            Choice::Read => t("rule-would-read"),
            Choice::Star => t("rule-would-star"),
            Choice::Label => t("rule-would-label"),
        };
        message
            .with("count", trial.preview.changes)
            .with("total", trial.preview.entries)
    }

    fn is_within_folder(&self, name: &str) -> bool {
        self.draft.within.strip_prefix("folder:") == Some(name)
    }

    fn is_within_feed(&self, feed: &Subscription) -> bool {
        self.draft.scope() == Scope::Feed(feed.id)
    }

    fn hides_shorts(&self) -> bool {
        self.rules.iter().any(|info| info.rule.query == SHORTS)
    }
}
