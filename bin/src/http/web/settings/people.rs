//! The owner adds and removes accounts, and resets their passwords.

use crate::app::{Account, Credential};
use askama::Template;
use axum::extract::{Form, Path};
use serde::Deserialize;
use serene_core::library::AccountId;

use crate::http::web::language::{Translate, t};
use crate::http::web::problem::{self, Problem, Result};
use crate::http::web::reader::Reader;
use crate::http::web::view::{Spot, When};

#[derive(Template)]
#[template(path = "settings/people.html")]
struct People<'a> {
    reader: &'a Reader,
    accounts: Vec<Account>,
    name: &'a str,
    error: Option<Problem>,
}

#[derive(Template)]
#[template(path = "settings/person.html")]
struct Person<'a> {
    reader: &'a Reader,
    account: &'a Account,
    tokens: Vec<Credential>,
    error: Option<Problem>,
}

#[derive(Deserialize)]
pub struct Details {
    #[serde(default)]
    name: String,
    password: String,
}

pub async fn list(reader: Reader) -> Result {
    page(&reader, "", None).await
}

pub async fn add(reader: Reader, Form(details): Form<Details>) -> Result {
    let name = details.name.trim();
    match reader
        .service()
        .add_account(reader.id(), name, &details.password)
        .await
    {
        Ok(account) => Ok(reader.done("/people", t("account-added").with("name", account.name))),
        Err(error) => page(&reader, name, Some(error.into())).await,
    }
}

pub async fn show(reader: Reader, Path(id): Path<AccountId>) -> Result {
    person(&reader, &other(&reader, id).await?, None).await
}

pub async fn set_password(
    reader: Reader,
    Path(id): Path<AccountId>,
    Form(details): Form<Details>,
) -> Result {
    let account = other(&reader, id).await?;
    match reader
        .service()
        .set_password(reader.id(), id, &details.password)
        .await
    {
        Ok(()) => Ok(reader.done("/people", t("account-was-reset").with("name", account.name))),
        Err(error) => person(&reader, &account, Some(error.into())).await,
    }
}

pub async fn revoke_tokens(reader: Reader, Path(id): Path<AccountId>) -> Result {
    let account = other(&reader, id).await?;
    reader.service().revoke_tokens(account.id).await?;
    Ok(reader.done(format!("/people/{}", id.0), t("tokens-revoked")))
}

pub async fn remove(reader: Reader, Path(id): Path<AccountId>) -> Result {
    let account = other(&reader, id).await?;
    reader.service().remove_account(reader.id(), id).await?;
    Ok(reader.done("/people", t("account-removed").with("name", account.name)))
}

/// Never the owner's own account, whose password changes only with the current one.
async fn other(reader: &Reader, id: AccountId) -> Result<Account> {
    reader.must_be_owner()?;
    if id == reader.id() {
        return Err(Problem::not_found());
    }
    Ok(reader.service().account(id).await?)
}

async fn page(reader: &Reader, name: &str, error: Option<Problem>) -> Result {
    let people = People {
        reader,
        accounts: reader.service().accounts(reader.id()).await?,
        name,
        error,
    };
    let page = reader.show(t("accounts"), Spot::Settings, &people).await?;
    Ok(problem::answer(page, people.error.as_ref()))
}

async fn person(reader: &Reader, account: &Account, error: Option<Problem>) -> Result {
    let tokens = reader.service().tokens(account.id).await?;
    let person = Person {
        reader,
        account,
        tokens,
        error,
    };
    let page = reader.show(&account.name, Spot::Settings, &person).await?;
    Ok(problem::answer(page, person.error.as_ref()))
}
