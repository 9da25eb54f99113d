//! Webhooks, and lists that are shared as Atom feeds.

use askama::Template;
use axum::extract::{Form, Path, Query};
use axum::response::{IntoResponse, Redirect};
use serde::{Deserialize, Serialize};
use serene_core::library::shared_lists::SharedList;
use serene_core::library::webhooks::{Trigger, Webhook};

use crate::app::scratch::NoteKind;
use crate::http::web::handover::Handover;
use crate::http::web::language::{Message, Translate, t};
use crate::http::web::problem::{self, Problem, Result};
use crate::http::web::reader::Reader;
use crate::http::web::view::{Spot, When};

#[derive(Template)]
#[template(path = "rules/outlets.html")]
struct Outlets<'a> {
    reader: &'a Reader,
    webhooks: Vec<Webhook>,
    lists: Vec<SharedList>,
    made: Option<Made>,
    /// What the forms hold, and what was wrong with the one that was sent.
    webhook: NewWebhook,
    webhook_error: Option<Problem>,
    list: NewList,
    list_error: Option<Problem>,
}

/// A secret that was just made, until its page has shown it.
const NEW: Handover<Made> = Handover::new(NoteKind::NewOutlet);

#[derive(Serialize, Deserialize)]
enum Made {
    WebhookSecret(String),
    ListAddress(String),
}

#[derive(Deserialize)]
pub struct NewWebhook {
    url: String,
    on: Trigger,
    q: String,
}

#[derive(Deserialize)]
pub struct NewList {
    q: String,
}

#[derive(Deserialize)]
pub struct Ticket {
    #[serde(default)]
    made: String,
}

impl<'a> Outlets<'a> {
    async fn of(reader: &'a Reader) -> Result<Outlets<'a>> {
        Ok(Outlets {
            reader,
            webhooks: reader.service().webhooks(reader.id()).await?,
            lists: reader.service().shared_lists(reader.id()).await?,
            made: None,
            webhook: NewWebhook {
                url: String::new(),
                on: Trigger::Starred,
                q: String::new(),
            },
            webhook_error: None,
            list: NewList {
                q: "is:starred".into(),
            },
            list_error: None,
        })
    }

    async fn show(self) -> Result {
        let page = self.reader.show(t("outlets"), Spot::Rules, &self).await?;
        let error = self.webhook_error.or(self.list_error);
        Ok(problem::answer(page, error.as_ref()))
    }

    /// The heading and the text of a secret that was just made.
    fn secret(&self) -> Option<(Message, &str)> {
        Some(match self.made.as_ref()? {
            Made::WebhookSecret(secret) => (t("webhook-secret"), secret),
            Made::ListAddress(address) => (t("shared-address"), address),
        })
    }
}

pub async fn show(reader: Reader, Query(ticket): Query<Ticket>) -> Result {
    let mut page = Outlets::of(&reader).await?;
    page.made = NEW.take(&reader, &ticket.made).await?;
    page.show().await
}

/// The secret is in no address or cookie, and reloading the page that shows it makes no other.
async fn reveal(reader: &Reader, made: Made) -> Result {
    let ticket = NEW.leave(reader, made).await?;
    Ok(Redirect::to(&format!("/outlets?made={ticket}")).into_response())
}

pub async fn add_webhook(reader: Reader, Form(new): Form<NewWebhook>) -> Result {
    let added = (reader.service()).add_webhook(reader.id(), &new.url, new.on, Some(&new.q));
    match added.await {
        Ok((_, secret)) => reveal(&reader, Made::WebhookSecret(secret)).await,
        Err(error) => {
            let mut page = Outlets::of(&reader).await?;
            (page.webhook, page.webhook_error) = (new, Some(error.into()));
            page.show().await
        }
    }
}

pub async fn test_webhook(reader: Reader, Path(id): Path<u32>) -> Result {
    let attempt = reader.service().test_webhook(reader.id(), id).await?;
    let verdict = match attempt.ok {
        true => t("webhook-test-passed"),
        false => t("webhook-test-failed"),
    };
    Ok(reader.done("/outlets", verdict.with("text", &attempt.outcome)))
}

pub async fn remove_webhook(reader: Reader, Path(id): Path<u32>) -> Result {
    reader.service().remove_webhook(reader.id(), id).await?;
    Ok(reader.done("/outlets", t("webhook-removed")))
}

pub async fn share(reader: Reader, Form(new): Form<NewList>) -> Result {
    match reader.service().share_list(reader.id(), &new.q).await {
        Ok((_, path)) => reveal(&reader, Made::ListAddress(reader.origin.clone() + &path)).await,
        Err(error) => {
            let mut page = Outlets::of(&reader).await?;
            (page.list, page.list_error) = (new, Some(error.into()));
            page.show().await
        }
    }
}

pub async fn revoke(reader: Reader, Path(id): Path<u32>) -> Result {
    reader.service().revoke_shared_list(reader.id(), id).await?;
    Ok(reader.done("/outlets", t("shared-revoked")))
}
