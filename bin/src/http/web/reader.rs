//! The reader who is signed in: how a request proves to be theirs, and what handlers do for them.

use std::fmt::Display;
use std::net::IpAddr;
use std::ops::Deref;
use std::sync::Arc;

use crate::app::limit::Limit;
use crate::app::{
    Account, Entry, EntryQuery, Overview, Page, Scope, Service, ServiceError, Subscription,
};
use crate::http::origin;
use askama::Template;
use axum::Extension;
use axum::extract::{FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Redirect, Response};
use serene_core::library::AccountId;
use tokio::sync::OnceCell;

use super::Web;
use super::guard::{Back, cookies, secret};
use super::language::{self, Language, Message};
use super::problem::{self, Problem, Result};
use super::undo::{self, Undo};
use super::view::{Preferences, Shell, Spot, query};
use crate::app::ClientIp;

/// A notice must fit in a cookie, whatever a publisher put in it.
const MAX_NOTICE_CHARS: usize = 240;

#[derive(Clone)]
pub struct Reader(Arc<Visit>);

/// One request of a reader.
pub struct Visit {
    pub web: Web,
    pub account: Account,
    pub session: u64,
    pub csrf: String,
    pub client: IpAddr,
    pub origin: String,
    /// The path and query.
    pub here: String,
    pub preferences: Preferences,
    /// The one that was chosen in the settings.
    pub language: Option<Language>,
    pub notice: Option<String>,
    /// Names what the notice offers to undo.
    pub undo: Option<String>,
    subscriptions: OnceCell<Vec<Subscription>>,
    overview: OnceCell<Overview>,
}

/// Sends anyone without a session to the sign-in page, and shows the others' failures as pages.
pub async fn admit(
    State(web): State<Web>,
    Extension(ClientIp(client)): Extension<ClientIp>,
    mut request: Request,
    next: Next,
) -> Result {
    let headers = request.headers();
    let here = request.uri().path_and_query().map_or("/", |it| it.as_str());
    let session = cookies::SESSION.read(headers).unwrap_or_default();
    let Some(caller) = web.app.service.session(&session).await? else {
        let back = (request.method().is_safe() && here != "/").then(|| here.to_owned());
        return Ok(Redirect::to(&format!("/sign-in{}", query([("back", back)]))).into_response());
    };
    let reader = Reader(Arc::new(Visit {
        account: caller.account,
        session: caller.credential,
        csrf: secret::digest(&session),
        client,
        origin: origin::of(headers, web.app.settings.reader_url.as_ref()),
        here: here.to_owned(),
        preferences: Preferences::of(headers),
        language: language::chosen(headers),
        notice: cookies::NOTICE.read(headers),
        undo: cookies::UNDO.read(headers),
        subscriptions: OnceCell::new(),
        overview: OnceCell::new(),
        web,
    }));
    request.extensions_mut().insert(reader.clone());
    let response = next.run(request).await;
    let Some(problem) = Problem::behind(&response) else {
        return Ok(response);
    };
    let page = reader
        .show(problem.title(), Spot::Nowhere, &problem)
        .await?;
    Ok(problem::redress(response, page))
}

impl Visit {
    pub fn id(&self) -> AccountId {
        self.account.id
    }

    pub fn service(&self) -> &Service {
        &self.web.app.service
    }

    /// Takes one of the account's turns, or says that there were `too_many`.
    pub async fn take_turn(&self, limit: Limit, too_many: Message) -> Result<()> {
        let turn = self.service().scratch.take_turn(limit, self.id().0).await?;
        turn.map_err(|wait| Problem::wait(too_many, wait))
    }

    pub fn must_be_owner(&self) -> Result<()> {
        match self.account.is_owner() {
            true => Ok(()),
            false => Err(ServiceError::OwnerOnly.into()),
        }
    }

    pub fn is_under(&self, path: &str) -> bool {
        self.here.starts_with(path)
    }

    /// By folder, with those in none last, then by title.
    pub async fn subscriptions(&self) -> Result<&[Subscription]> {
        let load = async || {
            let mut feeds = self.service().subscriptions(self.id()).await?;
            feeds.sort_by_cached_key(|feed| {
                let folder = feed.folder.as_ref();
                let folder = folder.map(|name| (name.to_lowercase(), name.clone()));
                (folder.is_none(), folder, feed.title.to_lowercase())
            });
            Ok::<_, Problem>(feeds)
        };
        Ok(self.subscriptions.get_or_try_init(load).await?)
    }

    /// What the sidebar shows, read once for it and the page.
    pub async fn overview(&self, in_use: &Scope) -> Result<&Overview> {
        let load = || self.service().overview(self.id(), in_use.clone());
        Ok(self.overview.get_or_try_init(load).await?)
    }

    /// A page of a list. The overview comes with it, for next to nothing.
    pub async fn entries(&self, query: EntryQuery) -> Result<Page<Entry>> {
        let read = self.service().overview_with_entries(self.id(), query);
        let (overview, page) = read.await?;
        drop(self.overview.set(overview));
        Ok(page)
    }

    pub async fn folders(&self) -> Result<Vec<&str>> {
        let feeds = self.subscriptions().await?.iter();
        let mut folders: Vec<_> = feeds.filter_map(|feed| feed.folder.as_deref()).collect();
        folders.dedup();
        Ok(folders)
    }

    /// A whole page around `body`.
    pub async fn show(
        &self,
        title: impl Display,
        spot: Spot,
        body: &(impl Template + Sync),
    ) -> Result {
        let title = title.to_string();
        let overview = self.overview(spot.scope()).await?;
        let page = Shell::new(self, &title, spot, overview, body.render()?).render()?;
        let shown = self.notice.as_ref();
        let forget = shown.map(|_| cookies::NOTICE.write("", &self.origin));
        let withdraw = self.undo.as_ref();
        let withdraw = withdraw.map(|_| cookies::UNDO.write("", &self.origin));
        Ok((forget, withdraw, Html(page)).into_response())
    }

    /// Ends a form: goes on to a page, which says what was done.
    pub fn done(&self, next: impl Into<Back>, notice: impl Display) -> Response {
        let notice: String = notice.to_string().chars().take(MAX_NOTICE_CHARS).collect();
        let cookie = cookies::NOTICE.write(&notice, &self.origin);
        (cookie, next.into().go()).into_response()
    }

    /// As [`Visit::done`], with a button that undoes it.
    pub async fn done_for_now(
        &self,
        next: impl Into<Back>,
        notice: Message,
        undo: Undo,
    ) -> Response {
        let done = self.done(next, notice);
        // What was done stands, even if its undoing cannot be kept.
        match undo::LATEST.leave(self, undo).await {
            Ok(ticket) => (cookies::UNDO.write(&ticket, &self.origin), done).into_response(),
            Err(_) => done,
        }
    }
}

impl Deref for Reader {
    type Target = Visit;

    fn deref(&self) -> &Visit {
        &self.0
    }
}

impl<S: Sync> FromRequestParts<S> for Reader {
    type Rejection = Redirect;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> std::result::Result<Reader, Redirect> {
        let reader = parts.extensions.get().cloned();
        reader.ok_or_else(|| Redirect::to("/sign-in"))
    }
}
