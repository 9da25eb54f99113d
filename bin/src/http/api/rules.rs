//! The caller's rules.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::entries::scope;
use super::input::{Body, Path, Query};
use super::problem::Result;
use super::token::Caller;
use super::wire::{Entry, List};
use crate::app::{self, App, EntryId, Preview, RuleId, RuleInfo};

#[derive(Serialize, ToSchema)]
pub struct Rule {
    id: u32,
    query: String,
    /// `hide`, `read`, `star` or `label:NAME`.
    then: String,
    feed: Option<u64>,
    folder: Option<String>,
    /// The stored entries that it has matched.
    matches: u64,
}

impl From<RuleInfo> for Rule {
    fn from(RuleInfo { id, rule, matches }: RuleInfo) -> Rule {
        Rule {
            id: id.0,
            then: rule.then.to_string(),
            feed: rule.scope.feed().map(|feed| feed.0),
            folder: rule.scope.folder().map(str::to_owned),
            query: rule.query,
            matches,
        }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewRule {
    /// In the search language.
    query: String,
    /// `hide`, `read`, `star` or `label:NAME`.
    then: String,
    /// Only in this feed.
    feed: Option<u64>,
    /// Only in this folder, and those below it.
    folder: Option<String>,
}

impl NewRule {
    fn checked(self) -> Result<app::NewRule> {
        Ok(app::NewRule {
            query: self.query,
            scope: scope(self.feed, self.folder)?,
            then: self.then.parse()?,
        })
    }
}

/// What a rule did, or would do, to the stored entries.
#[derive(Serialize, ToSchema)]
pub struct RuleOutcome {
    /// Null in a preview.
    id: Option<u32>,
    /// The entries in its feed, folder or account.
    entries: u64,
    matches: u64,
    /// The matches that it changes. The others have its mark already, or the reader's own.
    changes: u64,
    /// Some of the newest matches.
    samples: Vec<Entry>,
}

async fn outcome(
    app: &App,
    caller: &Caller,
    id: Option<RuleId>,
    preview: Preview,
) -> Result<Json<RuleOutcome>> {
    let samples = app
        .service
        .entries_by_id(caller.id(), preview.samples)
        .await?;
    Ok(Json(RuleOutcome {
        id: id.map(|id| id.0),
        entries: preview.entries,
        matches: preview.matches,
        changes: preview.changes,
        samples: samples.into_iter().map(Into::into).collect(),
    }))
}

/// List the rules, oldest first
#[utoipa::path(get, path = "/rules", responses((status = OK, body = List<Rule>)))]
pub async fn list_rules(State(app): State<App>, caller: Caller) -> Result<Json<List<Rule>>> {
    Ok(Json(app.service.rules(caller.id()).await?.into()))
}

/// Add a rule, for stored and future entries
#[utoipa::path(post, path = "/rules", request_body = NewRule, responses((status = CREATED, body = RuleOutcome)))]
pub async fn add_rule(
    State(app): State<App>,
    caller: Caller,
    Body(rule): Body<NewRule>,
) -> Result<(StatusCode, Json<RuleOutcome>)> {
    let (id, preview) = app.service.add_rule(caller.id(), rule.checked()?).await?;
    Ok((
        StatusCode::CREATED,
        outcome(&app, &caller, Some(id), preview).await?,
    ))
}

/// Show what a rule would do, and change nothing
#[utoipa::path(post, path = "/rules/preview", request_body = NewRule, responses((status = OK, body = RuleOutcome)))]
pub async fn preview_rule(
    State(app): State<App>,
    caller: Caller,
    Body(rule): Body<NewRule>,
) -> Result<Json<RuleOutcome>> {
    let preview = app
        .service
        .preview_rule(caller.id(), rule.checked()?)
        .await?;
    outcome(&app, &caller, None, preview).await
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Removal {
    /// Also take back the read marks, stars or labels that it set.
    undo: Option<bool>,
}

/// Remove a rule, which brings back what it hid
#[utoipa::path(delete, path = "/rules/{id}", params(Removal), responses((status = NO_CONTENT)))]
pub async fn remove_rule(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<u32>,
    Query(removal): Query<Removal>,
) -> Result<StatusCode> {
    app.service
        .remove_rule(caller.id(), RuleId(id), removal.undo == Some(true))
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Show a hidden entry, whatever the rules say
#[utoipa::path(post, path = "/entries/{id}/unhide", responses((status = NO_CONTENT)))]
pub async fn unhide_entry(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<u64>,
) -> Result<StatusCode> {
    if app.service.unhide(caller.id(), vec![EntryId(id)]).await? == 0 {
        // An entry that shows already is as the caller wants it, but one that is not theirs is an error.
        app.service.article(caller.id(), EntryId(id)).await?;
    }
    Ok(StatusCode::NO_CONTENT)
}
