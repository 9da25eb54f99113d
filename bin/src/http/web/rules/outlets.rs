//! Webhooks, and lists that are shared as Atom feeds.

use askama::Template;
use axum::extract::{Form, Path};
use serde::Deserialize;
use serene_core::library::shared_lists::SharedList;
use serene_core::library::webhooks::{Trigger, Webhook};

use super::words;
use crate::http::web::language::{Translate, t};
use crate::http::web::problem::{self, Problem, Result};
use crate::http::web::reader::Reader;
use crate::http::web::view::{Spot, When};

#[derive(Template)]
#[template(path = "rules/outlets.html")]
struct Outlets<'a> {
    reader: &'a Reader,
    webhooks: Vec<Webhook>,
    lists: Vec<SharedList>,
    /// A signing secret or an address that was just made.
    secret: Option<String>,
    error: Option<Problem>,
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

pub async fn show(reader: Reader) -> Result {
    page(&reader, Ok(None)).await
}

/// Answers with the page itself, so that the secret is in no address or cookie.
async fn page(reader: &Reader, made: Result<Option<String>>) -> Result {
    let outlets = Outlets {
        reader,
        webhooks: reader.service().webhooks(reader.id()).await?,
        lists: reader.service().shared_lists(reader.id()).await?,
        secret: made.clone().ok().flatten(),
        error: made.err(),
    };
    let page = reader.show(t("outlets"), Spot::Rules, &outlets).await?;
    Ok(problem::answer(page, outlets.error.as_ref()))
}

pub async fn add_webhook(reader: Reader, Form(new): Form<NewWebhook>) -> Result {
    let made = async {
        if !new.q.trim().is_empty() {
            words::check(&new.q).await?;
        }
        let added =
            reader
                .service()
                .add_webhook(reader.id(), &new.url, new.on, Some(new.q.as_str()));
        Ok::<_, Problem>(Some(added.await?.1))
    };
    page(&reader, made.await).await
}

pub async fn test_webhook(reader: Reader, Path(id): Path<u32>) -> Result {
    let attempt = reader.service().test_webhook(reader.id(), id).await?;
    Ok(reader.done(
        "/outlets",
        t("webhook-tested").with("text", &attempt.outcome),
    ))
}

pub async fn remove_webhook(reader: Reader, Path(id): Path<u32>) -> Result {
    reader.service().remove_webhook(reader.id(), id).await?;
    Ok(reader.done("/outlets", t("webhook-removed")))
}

pub async fn share(reader: Reader, Form(new): Form<NewList>) -> Result {
    let made = async {
        words::check(&new.q).await?;
        let (_, path) = reader.service().share_list(reader.id(), &new.q).await?;
        Ok::<_, Problem>(Some(format!("{}{path}", reader.origin)))
    };
    page(&reader, made.await).await
}

pub async fn revoke(reader: Reader, Path(id): Path<u32>) -> Result {
    reader.service().revoke_shared_list(reader.id(), id).await?;
    Ok(reader.done("/outlets", t("shared-revoked")))
}
